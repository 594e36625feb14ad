"""ModernBERT. Its stock forward pass holds a mask of the length squared, and this one skips the far blocks.

Shapes: B rows, T tokens, K chosen positions, D width.
"""

from collections.abc import Mapping
from typing import Any

import torch
import transformers
from torch import Tensor

from hubkit.models import initialise as init
from hubkit.models.architecture import HEAD_WIDTH, Architecture, Corpus, Shape
from hubkit.models.attention import attend, attend_nearby, checkpointed_if_large, select, split_heads
from hubkit.models.kinds import Kind
from hubkit.tokenizer.loading import SpecialIds

ROTARY_PAIRS, ROTARY_GAIN = 12, 5.0
FEW_QUERIES = 4  # times a local layer's reach: up to here, one masked product is less work than chunks


def build(shape: Shape, special: SpecialIds) -> Any:
    config = transformers.ModernBertConfig(
        num_hidden_layers=shape.layers,
        intermediate_size=2 * shape.width,  # its gate doubles this, to four times the width
        max_position_embeddings=shape.length,
        cls_token_id=special.start,
        sep_token_id=special.end,
        classifier_pooling="mean",
        attention_bias=True,  # these two biases carry the starting values
        classifier_bias=True,
        num_attention_heads=shape.width // HEAD_WIDTH,
        **shape.config(special),
    )
    return transformers.ModernBertForMaskedLM(config)


def initialise(model: Any, corpus: Corpus) -> None:
    table, counts = init.embeddings_and_bias(model, corpus.stream, 0)
    _aim_by_rotation(model.model)
    last = model.model.layers[-1].attn
    values = last.Wqkv.weight.chunk(3)[2], last.Wqkv.bias.chunk(3)[2], last.Wo.weight
    init.predict_from_neighbours(values, table, counts, 0, model.config)
    init.identity_head(model.head.dense, model.head.norm, 0)


def _aim_by_rotation(encoder: Any) -> None:
    """Rotary attention turns constant queries and keys by position, so a bias alone aims a head."""
    for depth, row, offset, _ in init.aimed_heads(encoder.config, range(len(encoder.layers))):
        layer = encoder.layers[depth]
        frequencies = getattr(encoder.rotary_emb, f"{layer.attention_type}_inv_freq")
        rows, angles = row + torch.arange(ROTARY_PAIRS), offset * frequencies[:ROTARY_PAIRS]
        query, key, _ = layer.attn.Wqkv.bias.chunk(3)
        query[rows], query[rows + len(frequencies)] = ROTARY_GAIN * angles.cos(), ROTARY_GAIN * angles.sin()
        key[rows] = ROTARY_GAIN


def masked_logits(model: Any, ids: Tensor, positions: Tensor, visible: Tensor | None) -> Tensor:
    return model.decoder(model.head(hidden_states(model.model, ids, positions, visible)))


def task_logits(model: Any, kind: Kind, batch: Mapping[str, Tensor]) -> Tensor:
    visible = batch["attention_mask"]
    states = hidden_states(model.model, batch["input_ids"], None, visible)
    pooled = kind == "classifier" and model.config.classifier_pooling == "mean"
    states = (states * visible[..., None]).sum(1) / visible.sum(1, keepdim=True) if pooled else states[batch["read"]]
    return model.classifier(model.drop(model.head(states)))


def hidden_states(encoder: Any, input_ids: Tensor, positions: Tensor | None, visible: Tensor | None) -> Tensor:
    states = encoder.embeddings(input_ids=input_ids)
    run = checkpointed_if_large(_layer, encoder.config, input_ids.shape[1])
    for layer in encoder.layers:
        states = run(encoder, layer, states, positions if layer is encoder.layers[-1] else None, visible)
    return encoder.final_norm(states)


def _layer(encoder: Any, layer: Any, states: Tensor, positions: Tensor | None, visible: Tensor | None) -> Tensor:
    config, dropout = encoder.config, layer.attn.attention_dropout * layer.training
    local, reach = layer.attention_type == "sliding_attention", config.sliding_window
    everywhere = torch.arange(states.shape[1], device=states.device)[None]  # (1, T)
    asked = everywhere if positions is None else positions
    chunked = local and asked.shape[1] > FEW_QUERIES * reach > 0
    query, key, value = layer.attn.Wqkv(layer.attn_norm(states)).chunk(3, dim=-1)
    if not chunked:
        query = select(query, positions)
    query, key, value = (split_heads(part, config.num_attention_heads) for part in (query, key, value))
    turn = encoder.rotary_emb(key, everywhere, layer.attention_type)
    query_turn = turn if chunked or positions is None else encoder.rotary_emb(query, asked, layer.attention_type)
    query, key = _rotate(query, *query_turn), _rotate(key, *turn)
    if chunked:
        mixed = select(attend_nearby(query, key, value, reach, visible, dropout), positions)
    else:
        allowed = None if visible is None else visible[:, None, None]
        if local:
            near = ((asked[..., None] - everywhere).abs() <= reach)[:, None]
            allowed = near if allowed is None else near & allowed
        mixed = attend(query, key, value, allowed, dropout)
    states = select(states, positions) + layer.attn.out_drop(layer.attn.Wo(mixed))
    return states + layer.mlp(layer.mlp_norm(states))


def _rotate(states: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    first, second = states.chunk(2, dim=-1)
    return states * cos[:, None] + torch.cat([-second, first], dim=-1) * sin[:, None]


MODERNBERT = Architecture(build, initialise, hidden_states, masked_logits, task_logits)
