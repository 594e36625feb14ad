"""Pairs as batches of nearly equal lengths, so that almost no work goes to padding, and their loss."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from torch import Tensor

from hubkit.models.forward import IGNORED
from hubkit.training.loop import Batch
from hubkit.training.losses import summed_cross_entropy

_BATCHES_SORTED_TOGETHER = 200
_TEXTS_AT_ONCE = 4096


def token_ids(tokenizer: Any, texts: Sequence[str], **options: Any) -> list[list[int]]:
    """A "</s>" in someone's text is text."""
    parts = (list(texts[start : start + _TEXTS_AT_ONCE]) for start in range(0, len(texts), _TEXTS_AT_ONCE))
    quietly = {"split_special_tokens": True, "return_attention_mask": False, "verbose": False}
    return [ids for part in parts for ids in tokenizer(part, **quietly, **options)["input_ids"]]


def padded(rows: Sequence[Sequence[int]], filler: int) -> Tensor:
    table = np.full((len(rows), max(map(len, rows))), filler)
    for place, row in enumerate(rows):
        table[place, : len(row)] = row
    return torch.from_numpy(table)


def source_batch(sources: Sequence[Sequence[int]], pad: int) -> Batch:
    ids, sizes = padded(sources, pad), torch.tensor([len(row) for row in sources])
    return {"input_ids": ids, "attention_mask": (torch.arange(ids.shape[1]) < sizes[:, None]).long()}


class PairBatches:
    """A step's batch depends on the seed and the step alone. Each target ends with the end token."""

    def __init__(
        self, sources: list[list[int]], targets: list[list[int]], start: int, pad: int, size: int, seed: int
    ) -> None:
        self.sources, self.targets, self.start, self.pad, self.size, self.seed = (
            sources,
            targets,
            start,
            pad,
            size,
            seed,
        )
        self.epoch_steps = math.ceil(len(sources) / size)
        self._epoch = lru_cache(1)(self._shuffled)

    def __call__(self, step: int) -> Batch:
        epoch, place = divmod(step, self.epoch_steps)
        rows = self._epoch(epoch)[place]
        targets = [self.targets[row] for row in rows]
        return {
            **source_batch([self.sources[row] for row in rows], self.pad),
            "decoder_input_ids": padded([[self.start, *target[:-1]] for target in targets], self.pad),  # the one shift
            "labels": padded(targets, IGNORED),
            "label_counts": torch.tensor([len(target) for target in targets]),
        }

    def _shuffled(self, epoch: int) -> list[np.ndarray]:
        chance = np.random.default_rng([self.seed, epoch])
        reading, writing = (np.array([len(row) for row in side]) for side in (self.sources, self.targets))
        order, pool = chance.permutation(len(reading)), self.size * _BATCHES_SORTED_TOGETHER
        pools = np.split(order, range(pool, len(order), pool))
        longer = np.maximum(reading, writing)
        order = np.concatenate([rows[np.lexsort((writing[rows] - reading[rows], longer[rows]))] for rows in pools])
        batches = np.split(order, range(self.size, len(order), self.size))
        return [batches[place] for place in chance.permutation(len(batches))]


def summed_loss(model: Any, batch: Batch) -> Tensor:
    """The decoder needs no mask of its own: no token sees the padding to its right."""
    inputs = {name: batch[name] for name in ("input_ids", "attention_mask", "decoder_input_ids")}
    return summed_cross_entropy(model(**inputs, use_cache=False).logits, batch["labels"])
