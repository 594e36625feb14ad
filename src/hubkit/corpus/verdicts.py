"""The one step that sees all shards at once: deciding which copy of a text stays."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from hubkit.corpus.duplicates import BANDS, near_copies, repeats
from hubkit.corpus.settings import DatasetSettings
from hubkit.corpus.shards import Shard
from hubkit.corpus.words import Counts, Hashes

_REASONS = [None, "exact_duplicate", "near_duplicate"]
# The lowest rank stays, and among equals the first row: a published row, then one that was given as held out.
_PUBLISHED, _RANK_OF_SPLIT, _ORDINARY, _DROPPED = 0, {"test": 1, "validation": 2}, 3, 4


def write_verdicts(old: list[Shard], new: list[Shard], settings: DatasetSettings) -> None:
    """Write each shard's `verdict`: its index, with the copies of other rows dropped. No `old` row is."""
    shards = old + new
    ranks, signed = zip(*(_ranks(shard, number < len(old)) for number, shard in enumerate(shards)), strict=True)
    starts = np.cumsum([0, *map(len, ranks)])
    copies = np.zeros(starts[-1], np.uint8)  # a place in _REASONS, by row

    def keys() -> Iterator[tuple[Counts, Hashes]]:
        for wanted in range(_DROPPED):
            for shard, rank, start in zip(shards, ranks, starts, strict=False):
                if len(rows := np.flatnonzero(rank == wanted)):
                    yield rows + start, pl.read_ipc(shard.file("index"), columns=["_key"])["_key"].to_numpy()[rows]

    if settings.duplicates == "near":
        rows = np.flatnonzero(np.concatenate(signed))
        order = np.argsort(np.concatenate(ranks)[rows], kind="stable")
        found = near_copies(lambda number: _band(shards, number)[order], len(rows), settings.similarity)
        copies[rows[order[found]]] = _REASONS.index("near_duplicate")
    if settings.duplicates != "keep":
        for later in repeats(keys, len(copies)):
            copies[later] = _REASONS.index("exact_duplicate")
    copies[: starts[len(old)]] = 0
    for shard, start, end in zip(shards, starts, starts[1:], strict=False):
        reasons = pl.Series(_REASONS, dtype=pl.String).gather(copies[start:end])
        shard.write("verdict", shard.read("index").with_columns(pl.col("_drop").fill_null(reasons)))


def _ranks(shard: Shard, published: bool) -> tuple[np.ndarray, np.ndarray]:
    """Each row's rank, and whether it has a signature."""
    index = shard.read("index")
    given = pl.col("_split").replace_strict(_RANK_OF_SPLIT, default=_ORDINARY)
    rank = pl.when(pl.col("_drop").is_null()).then(_PUBLISHED if published else given).otherwise(_DROPPED)
    return index.select(rank.cast(pl.UInt8)).to_series().to_numpy(), index["_signed"].to_numpy()


def _band(shards: list[Shard], number: int) -> Hashes:
    parts = []
    for shard in shards:
        rows = shard.file("bands").stat().st_size // (8 * BANDS)
        parts.append(np.fromfile(shard.file("bands"), "<u8", count=rows, offset=8 * rows * number))
    return np.concatenate(parts)
