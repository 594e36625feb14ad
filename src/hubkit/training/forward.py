"""A stock model's logits at chosen positions, without the work for the others.

Shapes: B rows, T tokens, K chosen positions, D width, H heads, V vocabulary.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from hubkit.training.attention import attend, split_heads

IGNORED = -100  # the label of a position that is not scored


def masked_logits(model: Any, input_ids: Tensor, positions: Tensor, attention_mask: Tensor | None = None) -> Tensor:
    """(B, K, V) logits at `positions` (B, K). Rows are padded on the right."""
    config = model.config
    visible = None if attention_mask is None else attention_mask.bool()[:, None, None, :]
    if config.model_type in ("bert", "roberta", "xlm-roberta", "camembert") and not config.is_decoder:
        head = model.cls if config.model_type == "bert" else model.lm_head
        return head(_bert_states(model.base_model, input_ids, positions, visible))
    if config.model_type == "modernbert":
        return model.decoder(model.head(_modernbert_states(model.model, input_ids, positions, visible)))
    return _select(model(input_ids=input_ids, attention_mask=attention_mask).logits, positions)


def summed_masked_loss(model: Any, batch: dict[str, Tensor]) -> Tensor:
    logits = masked_logits(model, batch["input_ids"], batch["positions"], batch.get("attention_mask"))
    # Autocast would leave the softmax in bf16, which is five times slower on a CPU, and coarser.
    logits = logits.to(torch.promote_types(logits.dtype, torch.float32))
    return F.cross_entropy(logits.flatten(0, 1), batch["labels"].flatten(), ignore_index=IGNORED, reduction="sum")


def _select(states: Tensor, positions: Tensor) -> Tensor:
    return states.gather(1, positions[..., None].expand(-1, -1, states.shape[-1]))


def _bert_states(encoder: Any, input_ids: Tensor, positions: Tensor, visible: Tensor | None) -> Tensor:
    states = encoder.embeddings(input_ids=input_ids)  # (B, T, D)
    for layer in encoder.encoder.layer:
        attention, heads = layer.attention.self, encoder.config.num_attention_heads
        asking = _select(states, positions) if layer is encoder.encoder.layer[-1] else states
        lowered = _lowered(states)
        query = split_heads(attention.query(lowered if asking is states else asking), heads)
        key, value = split_heads(attention.key(lowered), heads), split_heads(attention.value(lowered), heads)
        mixed = attend(query, key, value, visible, attention.dropout.p * layer.training)
        states = layer.attention.output(mixed, asking)
        states = layer.output(layer.intermediate(states), states)
    return states  # (B, K, D)


def _modernbert_states(encoder: Any, input_ids: Tensor, positions: Tensor, visible: Tensor | None) -> Tensor:
    config, states = encoder.config, encoder.embeddings(input_ids=input_ids)
    everywhere = torch.arange(input_ids.shape[1], device=input_ids.device)[None]  # (1, T)
    for layer in encoder.layers:
        last = layer is encoder.layers[-1]
        asked = positions if last else everywhere
        query, key, value = layer.attn.Wqkv(layer.attn_norm(states)).chunk(3, dim=-1)
        if last:
            query, states = _select(query, positions), _select(states, positions)
        query, key, value = (split_heads(part, config.num_attention_heads) for part in (query, key, value))
        query = _rotate(query, *encoder.rotary_emb(query, asked, layer.attention_type))
        key = _rotate(key, *encoder.rotary_emb(key, everywhere, layer.attention_type))
        allowed = visible
        if layer.attention_type == "sliding_attention":
            near = ((asked[..., None] - everywhere).abs() <= config.sliding_window)[:, None]
            allowed = near if visible is None else near & visible
        mixed = attend(query, key, value, allowed, layer.attn.attention_dropout * layer.training)
        states = states + layer.attn.out_drop(layer.attn.Wo(mixed))
        states = states + layer.mlp(layer.mlp_norm(states))
    return encoder.final_norm(states)


def _lowered(states: Tensor) -> Tensor:
    """Cast once, where autocast would cast for each projection."""
    device = states.device.type
    return states.to(torch.get_autocast_dtype(device)) if torch.is_autocast_enabled(device) else states


def _rotate(states: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    first, second = states.chunk(2, dim=-1)
    return states * cos[:, None] + torch.cat([-second, first], dim=-1) * sin[:, None]
