"""A stock model's logits at chosen positions, without the work for the others.

Shapes: B rows, T tokens, K chosen positions, D width, H heads, V vocabulary.
"""

from typing import Any

import torch
from torch import Tensor

from hubkit.training.attention import attend, attend_nearby, lowered, select, sparing_memory, split_heads
from hubkit.training.reformer import is_plain_reformer, reformer_states

IGNORED = -100  # the label of a position that is not scored
FEW_QUERIES = 4  # times a local layer's reach: up to here, one masked product is less work than chunks


def masked_logits(model: Any, input_ids: Tensor, positions: Tensor, attention_mask: Tensor | None = None) -> Tensor:
    """(B, K, V) logits at `positions` (B, K). Rows are padded on the right."""
    config = model.config
    visible = None if attention_mask is None else attention_mask.bool()
    if config.model_type in ("bert", "roberta", "xlm-roberta", "camembert") and not config.is_decoder:
        head = model.cls if config.model_type == "bert" else model.lm_head
        return head(_bert_states(model.base_model, input_ids, positions, visible))
    if config.model_type == "modernbert":
        return model.decoder(model.head(modernbert_states(model.model, input_ids, positions, visible)))
    if is_plain_reformer(config):
        return model.lm_head(reformer_states(model.reformer, input_ids, positions, visible))
    return select(model(input_ids=input_ids, attention_mask=attention_mask).logits, positions)


def _bert_states(encoder: Any, input_ids: Tensor, positions: Tensor, visible: Tensor | None) -> Tensor:
    states, layers = encoder.embeddings(input_ids=input_ids), encoder.encoder.layer  # (B, T, D)
    run = sparing_memory(_bert_layer, encoder.config, input_ids.shape[1])
    for layer in layers:
        states = run(layer, states, positions if layer is layers[-1] else None, visible)
    return states  # (B, K, D)


def _bert_layer(layer: Any, states: Tensor, positions: Tensor | None, visible: Tensor | None) -> Tensor:
    attention, asking, cast = layer.attention.self, select(states, positions), lowered(states)
    heads, allowed = attention.num_attention_heads, None if visible is None else visible[:, None, None]
    query = split_heads(attention.query(cast if positions is None else asking), heads)
    key, value = split_heads(attention.key(cast), heads), split_heads(attention.value(cast), heads)
    states = layer.attention.output(attend(query, key, value, allowed, attention.dropout.p * layer.training), asking)
    return layer.output(layer.intermediate(states), states)


def modernbert_states(encoder: Any, input_ids: Tensor, positions: Tensor | None, visible: Tensor | None) -> Tensor:
    """(B, K, D) at `positions`, or (B, T, D). `visible` (B, T) is false on the padding."""
    states = encoder.embeddings(input_ids=input_ids)
    run = sparing_memory(_modernbert_layer, encoder.config, input_ids.shape[1])
    for layer in encoder.layers:
        states = run(encoder, layer, states, positions if layer is encoder.layers[-1] else None, visible)
    return encoder.final_norm(states)


def _modernbert_layer(
    encoder: Any, layer: Any, states: Tensor, positions: Tensor | None, visible: Tensor | None
) -> Tensor:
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
