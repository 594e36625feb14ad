"""Reformer, trained by ordinary backpropagation.

Its own reversible layers seed themselves from the system's entropy, so no run could be repeated or resumed, and
compute their backward pass outside autocast. They also refuse to train on a length that is not a multiple of the
chunk's, and let padding change a row's states. Here each row gets the states that the stock model gives it alone.

Shapes: B rows, H heads, T tokens, K chosen positions, D width, d a head's width.
"""

from collections.abc import Mapping
from typing import Any

import torch
import transformers
from torch import Tensor
from torch.nn import functional as F

from hubkit.models import initialise as init
from hubkit.models.architecture import HEAD_WIDTH, Architecture, Corpus, Shape
from hubkit.models.attention import Chunks, checkpointed_if_large, select, split_heads, to_autocast_dtype
from hubkit.models.kinds import Kind
from hubkit.tokenizer.loading import SpecialIds

CHUNK = 64
STATE_SIZE = 1.0  # nothing normalises its embeddings, and random layers would drown the usual 0.04
REACH = 128  # its local heads need tell no farther positions apart


def build(shape: Shape, special: SpecialIds) -> Any:
    chunks = -(-shape.length // CHUNK)
    config = transformers.ReformerConfig(
        attn_layers=[("local", "lsh")[depth % 2] for depth in range(shape.layers)],
        attention_head_size=HEAD_WIDTH,
        feed_forward_size=4 * shape.width,
        hidden_act="gelu",
        layer_norm_eps=1e-5,
        axial_pos_embds=False,  # axial positions can be fine-tuned at the full length only
        max_position_embeddings=chunks * CHUNK,  # transformers pads a text to whole chunks
        local_attn_chunk_length=CHUNK,
        lsh_attn_chunk_length=CHUNK,
        local_num_chunks_after=1,  # the default looks only backwards
        lsh_num_chunks_after=1,
        num_buckets=2 * chunks,  # else the first text read would decide it
        hash_seed=0,  # else no two answers to one text would agree
        use_cache=False,
        num_attention_heads=shape.width // HEAD_WIDTH,
        **shape.config(special),
    )
    return transformers.ReformerForMaskedLM(config)


def initialise(model: Any, corpus: Corpus) -> None:
    """Only local layers can be aimed: a hashed one's queries are also its keys."""
    config, encoder, width = model.config, model.reformer.encoder, model.config.hidden_size
    table, counts = init.embeddings_and_bias(model, corpus.stream, init.POSITION_DIMENSIONS)
    local = {
        depth: layer.attention for depth, layer in enumerate(encoder.layers) if config.attn_layers[depth] == "local"
    }
    places = model.reformer.embeddings.position_embeddings.embedding.weight
    attentions = {depth: init.query_and_key(one.self_attention) for depth, one in local.items()}
    init.aim_by_position_table(places, attentions, config, REACH)
    last = local[max(local)]
    values = last.self_attention.value.weight, torch.zeros(width), last.output.dense.weight
    mean = init.predict_from_neighbours(values, table, counts, init.POSITION_DIMENSIONS, config)
    last.layer_norm.bias[init.POSITION_DIMENSIONS :] = -mean  # its projections have no bias
    last.output.dense.weight *= STATE_SIZE
    # The output layer is not tied to the embeddings. The prediction is in the first of two residual streams.
    model.lm_head.decoder.weight.copy_(F.pad(table, (0, width)))
    encoder.layer_norm.weight.fill_(init.logit_gain(width) / 2)  # the other stream is nearly empty at a mask
    scale = STATE_SIZE / (init.COUNTED_SCALE * config.initializer_range)
    table *= scale
    places *= scale


def is_plain_reformer(config: Any) -> bool:
    """Whether `hidden_states` serves it, as it does all that hubkit makes."""
    return (
        config.model_type == "reformer"
        and not (config.is_decoder or config.axial_pos_embds)
        and config.num_hashes == 1
        and isinstance(config.num_buckets, int)
        and config.lsh_attn_chunk_length == config.local_attn_chunk_length
    )


def masked_logits(model: Any, ids: Tensor, positions: Tensor, visible: Tensor | None) -> Tensor:
    return model.lm_head(hidden_states(model.reformer, ids, positions, visible))


def task_logits(model: Any, kind: Kind, batch: Mapping[str, Tensor]) -> Tensor:
    states = hidden_states(model.reformer, batch["input_ids"], None, batch["attention_mask"])
    return model.qa_outputs(states[batch["read"]]) if kind == "span" else model.classifier(states)


def hidden_states(encoder: Any, input_ids: Tensor, positions: Tensor | None, visible: Tensor | None) -> Tensor:
    """(B, K, 2D) at `positions`, or (B, T, 2D). `visible` (B, T) is false on the padding, which is on the right."""
    config, (rows, length), layers = encoder.config, input_ids.shape, encoder.encoder.layers
    lengths = input_ids.new_full((rows,), length) if visible is None else visible.sum(1)
    attended = hidden = encoder.embeddings(input_ids=input_ids)
    if length > config.local_attn_chunk_length:
        attended = hidden = F.pad(hidden, (0, 0, 0, -length % config.local_attn_chunk_length))
    run = checkpointed_if_large(_layer, config, length)
    for layer in layers:
        attended, hidden = run(layer, config, attended, hidden, lengths, positions if layer is layers[-1] else None)
    states = encoder.encoder.layer_norm(torch.cat([attended, hidden], -1))
    return F.dropout(states[:, :length] if positions is None else states, encoder.encoder.dropout, encoder.training)


def _layer(
    layer: Any, config: Any, attended: Tensor, hidden: Tensor, lengths: Tensor, positions: Tensor | None
) -> tuple[Tensor, Tensor]:
    """A reversible residual layer: attention adds to one stream from the other, and the feed-forward adds back."""
    attention, normed = layer.attention.self_attention, to_autocast_dtype(layer.attention.layer_norm(hidden))
    mixed = (_hashed if hasattr(attention, "query_key") else _local)(attention, config, normed, lengths)
    attended = select(attended, positions) + layer.attention.output(select(mixed, positions))
    return attended, select(hidden, positions) + layer.feed_forward(attended)


def _chunks(attention: Any, length: int, lengths: Tensor) -> Chunks:
    size = min(length, attention.chunk_length)
    before, after = (attention.num_chunks_before, attention.num_chunks_after) if length > size else (0, 0)
    return Chunks.in_rings(size, length // size, (-(-lengths // size)).clamp(min=1), before, after)


def _local(attention: Any, config: Any, states: Tensor, lengths: Tensor) -> Tensor:
    parts = (attention.query, attention.key, attention.value)
    query, key, value = (split_heads(part(states), config.num_attention_heads) for part in parts)
    chunks = _chunks(attention, states.shape[1], lengths)
    real = torch.arange(states.shape[1], device=states.device) < lengths[:, None]
    allowed = chunks.around(real[:, None, :, None]).mT
    return chunks.attend(query, key, value, allowed, attention.dropout * attention.training)


def _hashed(attention: Any, config: Any, states: Tensor, lengths: Tensor) -> Tensor:
    """Tokens are sorted by the direction of their query, so that like ones share a chunk."""
    heads, length = config.num_attention_heads, states.shape[1]
    query, value = (split_heads(part(states), heads) for part in (attention.query_key, attention.value))
    real = (torch.arange(length, device=states.device) < lengths[:, None])[:, None]
    order = _buckets(query.detach(), config, attention.training).masked_fill(~real, config.num_buckets)
    order = order.argsort(dim=-1, stable=True)[..., None]  # (B, H, T, 1), with the padding still last
    query, value = (part.gather(2, order.expand_as(part)) for part in (query, value))
    key = F.rms_norm(query.to(torch.promote_types(query.dtype, torch.float32)), query.shape[-1:], eps=1e-6)
    chunks = _chunks(attention, length, lengths)
    places = torch.arange(length, device=states.device).expand(len(states), 1, -1)[..., None]
    # A token is most like itself, and would attend to nothing else.
    others = chunks.own(places) != chunks.around(places).mT
    allowed = others & chunks.around(real[..., None]).mT
    allowed = torch.where(allowed.any(-1, keepdim=True), allowed, ~others)
    mixed = chunks.attend(query, key.to(query.dtype), value, allowed, attention.dropout * attention.training)
    mixed = mixed.unflatten(-1, (heads, -1))
    return mixed.gather(1, order.argsort(dim=2).transpose(1, 2).expand_as(mixed)).flatten(2)


def _buckets(query: Tensor, config: Any, training: bool) -> Tensor:
    """(B, H, T). Training draws new directions each time, since another device draws others from the saved seed."""
    seeded = config.hash_seed is not None and not training
    generator = torch.Generator(query.device).manual_seed(config.hash_seed) if seeded else None
    shape = (config.num_attention_heads, query.shape[-1], config.num_buckets // 2)
    dtype = torch.promote_types(query.dtype, torch.float32)
    along = query @ torch.randn(shape, generator=generator, device=query.device, dtype=dtype).to(query.dtype)
    return torch.cat([along, -along], -1).argmax(-1)


REFORMER = Architecture(build, initialise, hidden_states, masked_logits, task_logits, is_plain_reformer)
