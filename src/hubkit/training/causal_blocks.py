"""Cutting a token stream into blocks whose labels are the next tokens. A batch depends on the seed and its step alone.

The end token stands before a document as well as after it, so a model learns to begin a text and to stop.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from hubkit.tokenizer.encode import COUNTED_AT_ONCE, TokenStream
from hubkit.training.blocks import Passes, SpecialIds
from hubkit.training.forward import IGNORED


def next_token_rows(ids: np.ndarray, starts: np.ndarray, sizes: np.ndarray, pad: int) -> dict[str, Tensor]:
    """A row predicts `size` tokens from `start` on. Padding is hidden by position, so end tokens keep labels."""
    places = np.arange(sizes.max())
    tokens = ids[(starts[:, None] + np.arange(-1, len(places))) % len(ids)].astype(np.int64)
    real = places < sizes[:, None]
    arrays = {"input_ids": np.where(real, tokens[:, :-1], pad), "labels": np.where(real, tokens[:, 1:], IGNORED)}
    return {name: torch.from_numpy(array) for name, array in {**arrays, "targets": sizes}.items()}


def chunk_documents(ids: np.ndarray, end: int, length: int) -> tuple[np.ndarray, np.ndarray]:
    """The start and size of each chunk, where every document is cut by itself and keeps its short last chunk."""
    parts = range(0, len(ids), COUNTED_AT_ONCE)
    ends = np.concatenate([start + 1 + np.flatnonzero(ids[start : start + COUNTED_AT_ONCE] == end) for start in parts])
    begins = np.concatenate([[0], ends[:-1]])
    chunks = -((begins - ends) // length)
    within = np.arange(chunks.sum()) - np.repeat(chunks.cumsum() - chunks, chunks)
    starts = np.repeat(begins, chunks) + within * length
    return starts, np.minimum(length, np.repeat(ends, chunks) - starts)


@dataclass(frozen=True)
class CausalBatches:
    stream: TokenStream
    special: SpecialIds
    length: int
    batch_size: int
    separate: bool  # whether a block holds text of one document alone
    seed: int

    @cached_property
    def _chunks(self) -> tuple[np.ndarray, np.ndarray]:
        return chunk_documents(self.stream.ids, self.special.end, self.length)

    @cached_property
    def passes(self) -> Passes:
        blocks = len(self._chunks[0]) if self.separate else -(-len(self.stream.ids) // self.length)
        return Passes(blocks, self.batch_size, self.seed)

    def __call__(self, step: int) -> dict[str, Tensor]:
        if self.separate:
            starts, sizes = (column[self.passes.blocks_of(step)] for column in self._chunks)
        else:
            starts, sizes = self.passes.starts_of(step, self.length), np.full(self.batch_size, self.length)
        return next_token_rows(self.stream.ids, starts, sizes, self.special.pad)

    def tokens_read(self, steps: int) -> int:
        if not self.separate:
            return steps * self.batch_size * self.length
        whole, rest = divmod(steps * self.batch_size, self.passes.blocks)
        return whole * len(self.stream.ids) + int(self._chunks[1][self.passes.order(whole)[:rest]].sum())

    def dropped_tokens(self) -> dict[str, int]:
        """The tokens that a whole pass leaves unpredicted, for each way of cutting."""
        tokens = len(self.stream.ids)
        covered = {"joined": -(-tokens // self.length) * self.length, "separate": int(self._chunks[1].sum())}
        return {way: max(0, tokens - count) for way, count in covered.items()}
