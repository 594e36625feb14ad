"""Cutting a token stream into masked or next-token blocks. A batch depends on the seed and its step alone.

For a causal model the end token stands before a document as well as after it, so it learns to begin a text and to stop.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import torch
from torch import Tensor

from hubkit.models.forward import IGNORED
from hubkit.tokenizer.encode import COUNTED_AT_ONCE, TokenStream
from hubkit.tokenizer.loading import SpecialIds


def mask_blocks(bodies: np.ndarray, special: SpecialIds, rate: float, random: np.random.Generator) -> dict[str, Tensor]:
    """Frame (B, T - 2) ids and hide the same number of positions in every row, so that shapes are fixed."""
    ids = np.pad(bodies.astype(np.int64), [(0, 0), (1, 1)], constant_values=[(0, 0), (special.start, special.end)])
    is_text = (ids != special.start) & (ids != special.end)
    count = max(1, round(rate * bodies.shape[1]))
    positions = np.argsort(random.random(ids.shape) - is_text, axis=1)[:, :count]
    original, scored = np.take_along_axis(ids, positions, 1), np.take_along_axis(is_text, positions, 1)
    np.put_along_axis(ids, positions, np.where(scored, special.mask, original), 1)
    arrays = {"input_ids": ids, "positions": positions, "labels": np.where(scored, original, IGNORED)}
    return {name: torch.from_numpy(array) for name, array in {**arrays, "label_counts": scored.sum(1)}.items()}


@lru_cache(maxsize=2)
def _shuffle(seed: int, epoch: int, blocks: int, body: int) -> tuple[np.ndarray, int]:
    """The order of an epoch's blocks, and how far its cuts are shifted."""
    random = np.random.default_rng([seed, 0, epoch])
    return random.permutation(blocks), int(random.integers(body))


@dataclass(frozen=True)
class Passes:
    """Which blocks each step reads: every block once an epoch."""

    blocks: int
    batch_size: int
    seed: int

    def order(self, epoch: int) -> np.ndarray:
        return _shuffle(self.seed, epoch, self.blocks, 1)[0]

    def blocks_of(self, step: int) -> np.ndarray:
        return self.starts_of(step, 1)

    def starts_of(self, step: int, body: int) -> np.ndarray:
        """Each epoch cuts a stream at other places. A reader wraps round its end, so no token is ever dropped."""
        starts = []
        for sample in range(step * self.batch_size, (step + 1) * self.batch_size):
            order, shift = _shuffle(self.seed, sample // self.blocks, self.blocks, body)
            starts.append(order[sample % self.blocks] * body + shift)
        return np.array(starts)


@dataclass(frozen=True)
class MaskedBatches:
    stream: TokenStream
    special: SpecialIds
    length: int
    batch_size: int
    mask_rate: float
    seed: int

    @property
    def passes(self) -> Passes:
        return Passes(-(-len(self.stream.ids) // (self.length - 2)), self.batch_size, self.seed)

    def __call__(self, step: int) -> dict[str, Tensor]:
        ids, body = self.stream.ids, self.length - 2
        bodies = ids[(self.passes.starts_of(step, body)[:, None] + np.arange(body)) % len(ids)]
        return mask_blocks(bodies, self.special, self.mask_rate, np.random.default_rng([self.seed, 1, step]))

    def tokens_read(self, steps: int) -> int:
        return steps * self.batch_size * self.length


def next_token_rows(ids: np.ndarray, starts: np.ndarray, sizes: np.ndarray, pad: int) -> dict[str, Tensor]:
    """A row predicts `size` tokens from `start` on. Padding is hidden by position, so end tokens keep labels."""
    places = np.arange(sizes.max())
    tokens = ids[(starts[:, None] + np.arange(-1, len(places))) % len(ids)].astype(np.int64)
    real = places < sizes[:, None]
    arrays = {"input_ids": np.where(real, tokens[:, :-1], pad), "labels": np.where(real, tokens[:, 1:], IGNORED)}
    return {name: torch.from_numpy(array) for name, array in {**arrays, "label_counts": sizes}.items()}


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
