"""Attention for the fast forward passes, in memory that grows with the length and not with its square.

Shapes: B rows, H heads, T tokens, D width, d a head's width, N chunks of C tokens, S chunks that each one sees.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F
from torch.utils.checkpoint import checkpoint

QUERIES_AT_ONCE = 1024
STATES_KEPT = 2**25  # a row's tokens x layers x width: about 2 GB of activations


def split_heads(states: Tensor, heads: int) -> Tensor:
    return states.unflatten(-1, (heads, -1)).transpose(1, 2)  # (B, H, T, d)


def select(states: Tensor, positions: Tensor | None) -> Tensor:
    """(B, K, D) of (B, T, D), at `positions` (B, K); None is all of them."""
    return states if positions is None else states.gather(1, positions[..., None].expand(-1, -1, states.shape[-1]))


def to_autocast_dtype(states: Tensor) -> Tensor:
    """Cast once, where autocast would cast for each projection."""
    device = states.device.type
    return states.to(torch.get_autocast_dtype(device)) if torch.is_autocast_enabled(device) else states


def checkpointed_if_large(layer: Callable[..., Any], config: Any, length: int) -> Callable[..., Any]:
    """Activation checkpointing, where even one row's activations would fill a laptop."""
    too_many = length * config.num_hidden_layers * config.hidden_size > STATES_KEPT
    return partial(checkpoint, layer, use_reentrant=False) if too_many and torch.is_grad_enabled() else layer


def attend(query: Tensor, key: Tensor, value: Tensor, allowed: Tensor | None, dropout: float) -> Tensor:
    """(B, T, D) from (B, H, T, d). `allowed` broadcasts to (B, H, queries, keys)."""
    # On a CPU the fused kernel's backward pass is slower than two plain products.
    if query.device.type != "cpu" or not query.requires_grad:
        mixed = F.scaled_dot_product_attention(query, key, value, allowed, dropout)
    elif key.shape[2] <= QUERIES_AT_ONCE:
        mixed = _two_products(query, key, value, allowed, dropout)
    else:
        mixed = _piece_by_piece(query, key, value, allowed, dropout)
    return mixed.transpose(1, 2).flatten(2)


def _two_products(query: Tensor, key: Tensor, value: Tensor, allowed: Tensor | None, dropout: float) -> Tensor:
    scores = (query * query.shape[-1] ** -0.5) @ key.transpose(-1, -2)
    if allowed is not None:
        scores = scores + scores.new_zeros(allowed.shape).masked_fill(~allowed, torch.finfo(scores.dtype).min / 2)
    return F.dropout(scores.softmax(-1), dropout) @ value


def _piece_by_piece(query: Tensor, key: Tensor, value: Tensor, allowed: Tensor | None, dropout: float) -> Tensor:
    """Some queries of one head at a time. Their scores are not kept: the backward pass computes them again."""
    masks = None if allowed is None else allowed.expand(*query.shape[:2], -1, -1)
    heads = []
    for head, (queries, keys, values) in enumerate(zip(query.unbind(1), key.unbind(1), value.unbind(1), strict=True)):
        keys, values, pieces = keys.contiguous(), values.contiguous(), []
        for number, asking in enumerate(queries.split(QUERIES_AT_ONCE, 1)):
            mask = None if masks is None else masks[:, head]
            if mask is not None and mask.shape[1] > 1:
                mask = mask.split(QUERIES_AT_ONCE, 1)[number]
            pieces.append(checkpoint(_two_products, asking, keys, values, mask, dropout, use_reentrant=False))
        heads.append(torch.cat(pieces, 1))
    return torch.stack(heads, 1)


@dataclass(frozen=True)
class Chunks:
    """Rows cut into chunks of `size` tokens, of which each attends to a few and to no other."""

    size: int
    seen: Tensor  # (S, B * N): the chunks that each one attends to

    @classmethod
    def in_rings(cls, size: int, count: int, ring_sizes: Tensor, before: int, after: int) -> "Chunks":
        """Each sees its neighbours, in a ring of its row's first `ring_sizes` (B,) chunks out of `count`."""
        numbers = partial(torch.arange, device=ring_sizes.device)
        within = (numbers(-before, after + 1)[:, None, None] + numbers(count)) % ring_sizes[:, None]
        return cls(size, (within + count * numbers(len(ring_sizes))[:, None]).flatten(1))

    def own(self, states: Tensor) -> Tensor:
        return states.unflatten(2, (-1, self.size)).transpose(1, 2).flatten(0, 1)  # (B * N, H, C, d)

    def around(self, states: Tensor) -> Tensor:
        own = self.own(states).contiguous()
        return torch.cat([own.index_select(0, chunks) for chunks in self.seen], 2)  # (B * N, H, S * C, d)

    def attend(self, query: Tensor, key: Tensor, value: Tensor, allowed: Tensor, dropout: float) -> Tensor:
        mixed = attend(self.own(query), self.around(key), self.around(value), allowed, dropout)
        return mixed.reshape(len(query), query.shape[2], -1)


def attend_nearby(
    query: Tensor, key: Tensor, value: Tensor, reach: int, visible: Tensor | None, dropout: float
) -> Tensor:
    """Each token attends to the `visible` (B, T) ones within `reach`. The far ones' scores are never computed."""
    rows, length, device = len(query), query.shape[2], query.device
    count = max(3, -(-length // reach))  # in a smaller ring, a chunk would be seen twice
    extra = count * reach - length
    chunks = Chunks.in_rings(reach, count, torch.full((rows,), count, device=device), 1, 1)
    places = torch.arange(count * reach, device=device, dtype=torch.int32).expand(rows, 1, -1)[..., None]
    real = F.pad(query.new_ones(rows, length, dtype=torch.bool) if visible is None else visible, (0, extra))
    allowed = ((chunks.own(places) - chunks.around(places).mT).abs() <= reach) & chunks.around(
        real[:, None, :, None]
    ).mT
    if extra:
        query, key, value = (F.pad(part, (0, 0, 0, extra)) for part in (query, key, value))
    return chunks.attend(query, key, value, allowed, dropout)[:, :length]
