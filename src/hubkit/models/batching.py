"""Batching by length for inference: rows of nearly one length go through a model together."""

from collections.abc import Iterator, Mapping, Sequence

import torch

MIN_SHARE = 0.85  # a little padding costs less than many small matrix products do


def tokens_per_batch(device: torch.device) -> int:
    return 2048 if device.type == "cpu" else 16384  # more falls out of a processor's cache


def length_batches(
    lengths: Sequence[int] | Mapping[int, int], max_tokens: int, max_rows: int | None = None, min_share: float = 0
) -> Iterator[list[int]]:
    """Row numbers, longest first and else in their order. Rows of length 0 are left out.

    A batch has at most `max_tokens` once it is padded to its first row, unless that row alone is longer.
    No row is shorter than `min_share` of the first, so 1 gives batches that need no padding.
    """
    rows = lengths if isinstance(lengths, Mapping) else range(len(lengths))
    order, start = sorted((row for row in rows if lengths[row]), key=lambda row: (-lengths[row], row)), 0
    while start < len(order):
        longest = lengths[order[start]]
        limit = min(len(order), start + min(max_tokens // longest, max_rows or len(order)))
        stop = start + 1
        while stop < limit and lengths[order[stop]] >= min_share * longest:
            stop += 1
        yield order[start:stop]
        start = stop
