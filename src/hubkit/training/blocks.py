"""Cutting a token stream into framed, masked blocks. A batch depends on the seed and its step alone."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from torch import Tensor

from hubkit.corpus.view import DatasetView
from hubkit.errors import HubkitError
from hubkit.tokenizer.encode import TokenStream, encode_split
from hubkit.training.forward import IGNORED


@dataclass(frozen=True)
class SpecialIds:
    start: int
    end: int
    pad: int
    mask: int

    @classmethod
    def of(cls, tokenizer: Any, causal: bool = False) -> "SpecialIds":
        if causal:
            end = end_id(tokenizer)
            return cls(end, end, end if tokenizer.pad_token_id is None else tokenizer.pad_token_id, end)
        ids = {role: getattr(tokenizer, f"{role}_token_id") for role in ("cls", "sep", "pad", "mask")}
        if missing := [role for role, token in ids.items() if token is None]:
            raise HubkitError(f"The tokenizer has no {missing[0]} token: train one with `hubkit tokenizer train`.")
        return cls(*ids.values())


def end_id(tokenizer: Any) -> int:
    """The token that parts documents."""
    for token in (tokenizer.sep_token_id, tokenizer.eos_token_id):
        if token is not None:
            return token
    raise HubkitError("The tokenizer has no end token: train one with `hubkit tokenizer train`.")


def token_stream(view: DatasetView, split: str, tokenizer: Any) -> TokenStream:
    return encode_split(view, split, tokenizer.backend_tokenizer, end_id(tokenizer))


def mask_blocks(bodies: np.ndarray, special: SpecialIds, rate: float, random: np.random.Generator) -> dict[str, Tensor]:
    """Frame (B, T - 2) ids and hide the same number of positions in every row, so that shapes are fixed."""
    ids = np.pad(bodies.astype(np.int64), [(0, 0), (1, 1)], constant_values=[(0, 0), (special.start, special.end)])
    is_text = (ids != special.start) & (ids != special.end)
    count = max(1, round(rate * bodies.shape[1]))
    positions = np.argsort(random.random(ids.shape) - is_text, axis=1)[:, :count]
    original, scored = np.take_along_axis(ids, positions, 1), np.take_along_axis(is_text, positions, 1)
    np.put_along_axis(ids, positions, np.where(scored, special.mask, original), 1)
    arrays = {"input_ids": ids, "positions": positions, "labels": np.where(scored, original, IGNORED)}
    return {name: torch.from_numpy(array) for name, array in {**arrays, "targets": scored.sum(1)}.items()}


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
