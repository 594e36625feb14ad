"""BERT and RoBERTa, and the one forward pass that pretrains, fine-tunes and embeds them.

Shapes: B rows, T tokens, K chosen positions, N tokens of all rows, D width.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import torch
import transformers
from torch import Tensor, nn
from torch.nn import functional as F

from hubkit.models import initialise as init
from hubkit.models.architecture import HEAD_WIDTH, Architecture, Corpus, Shape
from hubkit.models.attention import attend, checkpointed_if_large, select, split_heads, to_autocast_dtype
from hubkit.models.kinds import Kind
from hubkit.tokenizer.loading import SpecialIds

PACKED_MULTIPLE = 32


def _config(shape: Shape, special: SpecialIds) -> dict[str, Any]:
    sizes = {"num_hidden_layers": shape.layers, "num_attention_heads": shape.width // HEAD_WIDTH}
    return {**shape.config(special), **sizes, "intermediate_size": 4 * shape.width, "layer_norm_eps": 1e-5}


def build_roberta(shape: Shape, special: SpecialIds) -> Any:
    positions = shape.length + special.pad + 1  # they start after the padding id
    config = transformers.RobertaConfig(max_position_embeddings=positions, type_vocab_size=1, **_config(shape, special))
    return transformers.RobertaForMaskedLM(config)


def build_bert(shape: Shape, special: SpecialIds) -> Any:
    config = transformers.BertConfig(max_position_embeddings=shape.length, **_config(shape, special))
    model = transformers.BertForMaskedLM(config)
    # Pretraining reads only the first type. If that one moved, a pair's second text would be foreign to the model.
    model.bert.embeddings.token_type_embeddings.requires_grad_(False)
    return model


def _is_bert(model: Any) -> bool:
    return bool(model.config.model_type == "bert")


def initialise(model: Any, corpus: Corpus) -> None:
    embeddings, layers, reserved = model.base_model.embeddings, model.base_model.encoder.layer, init.POSITION_DIMENSIONS
    table, counts = init.embeddings_and_bias(model, corpus.stream, reserved)
    attentions = {depth: init.query_and_key(layer.attention.self) for depth, layer in enumerate(layers)}
    init.aim_by_position_table(embeddings.position_embeddings.weight, attentions, model.config, corpus.length)
    types = embeddings.token_type_embeddings.weight
    types[0], types[:, :reserved] = 0, 0
    types *= init.RANDOM_SHARE
    last = layers[-1].attention
    values = last.self.value.weight, last.self.value.bias, last.output.dense.weight
    init.predict_from_neighbours(values, table, counts, reserved, model.config)
    if _is_bert(model):
        init.identity_head(model.cls.predictions.transform.dense, model.cls.predictions.transform.LayerNorm, reserved)
    else:
        init.identity_head(model.lm_head.dense, model.lm_head.layer_norm, reserved)


def masked_logits(model: Any, ids: Tensor, positions: Tensor, visible: Tensor | None) -> Tensor:
    return (model.cls if _is_bert(model) else model.lm_head)(hidden_states(model.base_model, ids, positions, visible))


def task_logits(model: Any, kind: Kind, batch: Mapping[str, Tensor]) -> Tensor:
    ids, visible, read = batch["input_ids"], batch["attention_mask"], batch["read"]
    types = batch["token_type_ids"].long() if "token_type_ids" in batch else torch.zeros_like(ids)
    if ids.device.type == "cpu":  # attention row by row suits a CPU; a GPU is better off with one padded call
        states = _packed_states(model.base_model, ids, read, visible, types)
    else:
        states = hidden_states(model.base_model, ids, None, visible, types)[read]
    if kind == "span":
        return model.qa_outputs(states)
    if kind == "tagger":
        return model.classifier(model.dropout(states))
    if _is_bert(model):
        return model.classifier(model.dropout(model.base_model.pooler(states[:, None])))
    return model.classifier(states[:, None])


def hidden_states(
    encoder: Any, ids: Tensor, positions: Tensor | None, visible: Tensor | None, types: Tensor | None = None
) -> Tensor:
    states = encoder.embeddings(input_ids=ids, token_type_ids=types)  # (B, T, D)
    attention = partial(_padded_attention, None if visible is None else visible[:, None, None])
    *layers, last = encoder.encoder.layer
    run = checkpointed_if_large(_layer, encoder.config, ids.shape[1])
    for layer in layers:
        states = run(layer, attention, states, None)
    return run(last, attention, states, None if positions is None else select(states, positions))


def _packed_states(encoder: Any, ids: Tensor, read: Tensor, visible: Tensor, types: Tensor) -> Tensor:
    """The states where `read` (B, T) is true. The rows' tokens lie end to end, so that padding costs nothing."""
    embeddings, start = encoder.embeddings, 0 if _is_bert(encoder) else encoder.config.pad_token_id + 1
    states = embeddings.word_embeddings(ids[visible]) + embeddings.token_type_embeddings(types[visible])
    states = embeddings.LayerNorm(states + embeddings.position_embeddings(visible.nonzero()[:, 1] + start))  # (N, D)
    states, sizes = _rounded_up(fast_dropout([states], embeddings.dropout)[0], visible)
    *layers, last = encoder.encoder.layer
    run = checkpointed_if_large(_layer, encoder.config, ids.shape[1])
    for layer in layers:
        states = run(layer, partial(_packed_attention, sizes, sizes), states, None)
    wanted, wanted_sizes = _rounded_up(states[read[visible].nonzero()[:, 0]], read)
    return run(last, partial(_packed_attention, wanted_sizes, sizes), states, wanted)[: -wanted_sizes[-1]]


def _rounded_up(states: Tensor, places: Tensor) -> tuple[Tensor, list[int]]:
    """Add a dummy row that rounds N up, since bf16 kernels are compiled anew for each shape. Also each row's size."""
    extra = PACKED_MULTIPLE - len(states) % PACKED_MULTIPLE
    return F.pad(states, (0, 0, 0, extra)), [*places.sum(1).tolist(), extra]


def _layer(layer: Any, attention: Callable[..., Tensor], states: Tensor, wanted: Tensor | None) -> Tensor:
    """One layer's output for the `wanted` tokens, or for all. The states are padded (B, T, D), or packed (N, D)."""
    own, cast = layer.attention.self, to_autocast_dtype(states)
    mixed = attention(own, own.query(cast if wanted is None else wanted), own.key(cast), own.value(cast))
    attended = _residual(layer.attention.output, mixed, states if wanted is None else wanted)
    return _residual(layer.output, layer.intermediate(attended), attended)


def _residual(output: Any, states: Tensor, residual: Tensor) -> Tensor:
    if states.ndim == 3:
        return output(states, residual)
    return output.LayerNorm(fast_dropout([output.dense(states)], output.dropout)[0] + residual)


def _padded_attention(allowed: Tensor | None, own: Any, *projected: Tensor) -> Tensor:
    query, key, value = (split_heads(part, own.num_attention_heads) for part in projected)
    return attend(query, key, value, allowed, own.dropout.p * own.training)


def _packed_attention(
    query_sizes: list[int], sizes: list[int], own: Any, query: Tensor, key: Tensor, value: Tensor
) -> Tensor:
    def rows(projected: Tensor, row_sizes: list[int]) -> tuple[Tensor, ...]:  # each (heads, tokens, head width)
        return projected.float().unflatten(1, (own.num_attention_heads, -1)).transpose(0, 1).split(row_sizes, 1)

    queries, keys = rows(query * own.attention_head_size**-0.5, query_sizes), rows(key, sizes)
    with torch.autocast("cpu", enabled=False):
        weights = [asking.bmm(asked.mT).softmax(-1) for asking, asked in zip(queries, keys, strict=True)]
        pairs = zip(fast_dropout(weights, own.dropout), rows(value, sizes), strict=True)
        return torch.cat([weight.bmm(values).transpose(0, 1) for weight, values in pairs]).flatten(1)


def fast_dropout(parts: list[Tensor], module: nn.Dropout) -> list[Tensor]:
    """Four 16-bit draws from each random number: one number for each value is slow on a CPU."""
    if not (module.training and module.p):
        return parts
    sizes = [part.numel() for part in parts]
    draws = torch.empty(sum(sizes) // 4 + 1, dtype=torch.int64).random_(-(2**63), None).view(torch.int16)[: sum(sizes)]
    kept = draws.ge_(int((module.p - 0.5) * 2**16)).float().mul_(1 / (1 - module.p))
    return [part * mask.view(part.shape) for part, mask in zip(parts, kept.split(sizes), strict=True)]


BERT = Architecture(
    build_bert, initialise, hidden_states, masked_logits, task_logits, lambda config: not config.is_decoder
)
ROBERTA = replace(BERT, build=build_roberta)
