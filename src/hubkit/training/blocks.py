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
    def of(cls, tokenizer: Any) -> "SpecialIds":
        ids = {role: getattr(tokenizer, f"{role}_token_id") for role in ("cls", "sep", "pad", "mask")}
        if missing := [role for role, token in ids.items() if token is None]:
            raise HubkitError(f"The tokenizer has no {missing[0]} token: train one with `hubkit tokenizer train`.")
        return cls(*ids.values())


def token_stream(view: DatasetView, split: str, tokenizer: Any) -> TokenStream:
    return encode_split(view, split, tokenizer.backend_tokenizer, SpecialIds.of(tokenizer).end)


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
def _epoch_starts(seed: int, epoch: int, blocks: int, body: int) -> np.ndarray:
    random = np.random.default_rng([seed, 0, epoch])
    return random.permutation(blocks) * body + random.integers(body)


@dataclass(frozen=True)
class MaskedBatches:
    """Each epoch cuts the stream at other places and wraps round its end, so no token is ever dropped."""

    stream: TokenStream
    special: SpecialIds
    length: int
    batch_size: int
    mask_rate: float
    seed: int

    def __call__(self, step: int) -> dict[str, Tensor]:
        ids, body = self.stream.ids, self.length - 2
        blocks = -(-len(ids) // body)
        samples = (divmod(sample, blocks) for sample in range(step * self.batch_size, (step + 1) * self.batch_size))
        starts = np.array([_epoch_starts(self.seed, epoch, blocks, body)[index] for epoch, index in samples])
        bodies = ids[(starts[:, None] + np.arange(body)) % len(ids)]
        return mask_blocks(bodies, self.special, self.mask_rate, np.random.default_rng([self.seed, 1, step]))
