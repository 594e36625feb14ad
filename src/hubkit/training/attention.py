"""Attention, for the fast forward passes. Shapes: B rows, H heads, T tokens, D width."""

import torch
from torch import Tensor
from torch.nn import functional as F


def split_heads(states: Tensor, heads: int) -> Tensor:
    return states.unflatten(-1, (heads, -1)).transpose(1, 2)  # (B, H, T, D / H)


def attend(query: Tensor, key: Tensor, value: Tensor, allowed: Tensor | None, dropout: float) -> Tensor:
    # On a CPU the fused kernel's backward pass is slower than two plain products.
    if query.device.type == "cpu" and query.requires_grad:
        scores = (query * query.shape[-1] ** -0.5) @ key.transpose(-1, -2)
        if allowed is not None:
            scores = scores + scores.new_zeros(allowed.shape).masked_fill(~allowed, torch.finfo(scores.dtype).min / 2)
        mixed = F.dropout(scores.softmax(-1), dropout) @ value
    else:
        mixed = F.scaled_dot_product_attention(query, key, value, allowed, dropout)
    return mixed.transpose(1, 2).flatten(2)
