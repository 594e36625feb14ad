"""The one step that sees all shards at once: deciding which copy of a text stays."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from hubkit.core.errors import HubkitError
from hubkit.corpus.duplicates import BANDS, near_copies, repeats
from hubkit.corpus.selection import NO_CONSENT
from hubkit.corpus.settings import DatasetSettings
from hubkit.corpus.shards import Shard
from hubkit.corpus.words import Counts, Hashes

_REASONS = [None, "exact_duplicate", "near_duplicate"]
# The lowest rank stays, and among equals the first row: a published row, then one that was given as held out.
_PUBLISHED, _RANK_OF_SPLIT, _ORDINARY, _DROPPED = 0, {"test": 1, "validation": 2}, 3, 4


def write_verdicts(old: list[Shard], new: list[Shard], settings: DatasetSettings) -> None:
    """Write each shard's `verdict`: its index, with the copies of other rows dropped. No `old` row is."""
    withdrawn = _copies_of_refused(old, new)
    shards = old + new
    ranks, signed = zip(*(_ranks(shard, number < len(old)) for number, shard in enumerate(shards)), strict=True)
    starts = np.cumsum([0, *map(len, ranks)])
    copies = _copies(shards, ranks, signed, settings, by_side=False)
    with_side = np.concatenate([_column(shard, "_side") != 0 for shard in shards])
    # The senses of a word in a dictionary are no copies: rows that differ in a chosen column stay.
    spared = with_side & (copies > 0)
    if spared.any():
        copies[spared] = _copies(shards, ranks, signed, settings, by_side=True)[spared]
    copies[: starts[len(old)]] = 0
    spared &= copies == 0
    for shard, start, end in zip(shards, starts, starts[1:], strict=False):
        reasons = pl.Series(_REASONS, dtype=pl.String).gather(copies[start:end])
        shard.write(
            "verdict",
            shard.read("index").with_columns(
                _drop=pl.when(withdrawn).then(pl.lit(NO_CONSENT)).otherwise(pl.col("_drop").fill_null(reasons))
            ),
        )
    if spared.any() and not settings.group_column:
        keys = [
            _column(shard, "_key")[spared[start:end]]
            for shard, start, end in zip(shards, starts, starts[1:], strict=False)
        ]
        _keep_together(shards, pl.Series(np.concatenate(keys)))


def _copies_of_refused(old: list[Shard], new: list[Shard]) -> pl.Expr:
    """Whoever sends a text again with a no has withdrawn their yes."""
    refusals = (pl.col("_drop") == NO_CONSENT) & (pl.col("_bytes") > 0)
    refused = pl.concat(
        pl.read_ipc(shard.file("index"), columns=["_key", "_drop", "_bytes"]).filter(refusals) for shard in old + new
    )["_key"]
    copy = pl.col("_key").is_in(refused.implode()) & pl.col("_drop").is_null()
    if refused.is_empty():
        return pl.lit(False)
    if published := sum(shard.read("index").filter(copy).height for shard in old):
        raise HubkitError(
            "The sources refuse consent for {count:,} [row|rows] of the dataset that they extend: "
            "give it as a source instead of --extends, and [it is|they are] left out.",
            published,
        )
    return copy


def _copies(
    shards: list[Shard],
    ranks: Sequence[np.ndarray],
    signed: Sequence[np.ndarray],
    settings: DatasetSettings,
    by_side: bool,
) -> np.ndarray:
    """A place in _REASONS for each row. With `by_side`, only rows with the same chosen columns are compared."""
    starts = np.cumsum([0, *map(len, ranks)])
    copies = np.zeros(starts[-1], np.uint8)
    side = np.concatenate([_column(shard, "_side") for shard in shards]) if by_side else None

    def salted(hashes: Hashes, rows: Counts) -> Hashes:
        return hashes if side is None else hashes ^ side[rows]

    def keys() -> Iterator[tuple[Counts, Hashes]]:
        for wanted in range(_DROPPED):
            for shard, rank, start in zip(shards, ranks, starts, strict=False):
                if len(rows := np.flatnonzero(rank == wanted)):
                    yield rows + start, salted(_column(shard, "_key")[rows], rows + start)

    if settings.duplicates == "near":
        rows = np.flatnonzero(np.concatenate(signed))
        order = np.argsort(np.concatenate(ranks)[rows], kind="stable")
        rows = rows[order]
        found = near_copies(lambda number: salted(_band(shards, number)[order], rows), len(rows), settings.similarity)
        copies[rows[found]] = _REASONS.index("near_duplicate")
    if settings.duplicates != "keep":
        for later in repeats(keys, len(copies)):
            copies[later] = _REASONS.index("exact_duplicate")
    return copies


def _keep_together(shards: list[Shard], keys: pl.Series) -> None:
    """Put the rows of each key in one split, so that no text is both trained and tested on."""
    wanted = pl.col("_key").is_in(keys.implode()) & pl.col("_drop").is_null()
    rows = pl.concat(shard.read("verdict").filter(wanted) for shard in shards)
    firsts = rows.group_by("_key").agg(pl.col("_group").first(), pl.col("_split").drop_nulls().first())
    for shard in shards:
        frame = shard.read("verdict").join(firsts, on="_key", how="left", maintain_order="left")
        frame = frame.with_columns(
            _group=pl.coalesce("_group_right", "_group"), _split=pl.coalesce("_split", "_split_right")
        )
        shard.write("verdict", frame.drop("_group_right", "_split_right"))


def _column(shard: Shard, name: str) -> Hashes:
    return pl.read_ipc(shard.file("index"), columns=[name])[name].to_numpy()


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
