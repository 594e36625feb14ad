"""Exact and near copies across all shards, in memory that grows by a few bytes a row.

A signature is one-permutation MinHash over five-word runs, cut to a byte a value, so a band of eight values is one
64-bit integer. Rows that share a band are candidates, and the whole signatures decide.
"""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from hubkit.corpus.words import Counts, Hashes

RUN = 5
BANDS = 16
VALUES = 8 * BANDS
FEWEST_RUNS = 20  # in a shorter text one changed word is a change of meaning, so only exact copies count
ROWS_AT_ONCE = 4_000_000
_EMPTY = np.iinfo(np.uint32).max

# Yields, shard by shard, the numbers of some rows and a key for each. A row yielded sooner counts as earlier.
Keyed = Callable[[], Iterable[tuple[Counts, Hashes]]]


def long_enough(words: Counts) -> NDArray[np.bool_]:
    return words - RUN + 1 >= FEWEST_RUNS


def signatures(runs: Hashes, rows: Counts, wanted: NDArray[np.bool_]) -> Hashes:
    """The bands, shaped (BANDS, rows), of the `wanted` rows. Each of those needs at least one run."""
    count = int(wanted.sum())
    place = np.where(wanted, np.cumsum(wanted) - 1, count) * VALUES  # the other rows share one spare signature
    lowest = np.full((count + 1) * VALUES, _EMPTY, np.uint32)
    bins = (runs >> np.uint64(57)).view(np.int64)
    np.minimum.at(lowest, place[rows] + bins, (runs >> np.uint64(25)).astype(np.uint32))
    lowest = np.ascontiguousarray(lowest.reshape(-1, VALUES)[:count].T)  # (VALUES, rows)
    # A short text leaves bins empty. Each borrows from the bin before it, around the circle.
    for position in [*range(VALUES)] * 2:
        np.copyto(lowest[position], lowest[position - 1], where=lowest[position] == _EMPTY)
    # A band takes bins that lie far apart, since neighbours may hold the same borrowed value.
    values = lowest.astype(np.uint8).reshape(8, BANDS, count).transpose(1, 2, 0)
    return np.ascontiguousarray(values).view("<u8").reshape(BANDS, count)


def repeats(keyed: Keyed, total: int) -> Iterable[Counts]:
    """The rows whose key came earlier. A large input takes several passes, each over a part of the keys."""
    passes = total // ROWS_AT_ONCE + 1
    for part in range(passes):
        rows, keys = [np.empty(0, np.int64)], [np.empty(0, np.uint64)]
        for shard_rows, shard_keys in keyed():
            here = shard_keys % np.uint64(passes) == part
            rows.append(shard_rows[here])
            keys.append(shard_keys[here])
        yield _repeats_among(np.concatenate(rows), np.concatenate(keys))[0]


def _repeats_among(rows: Counts, keys: Hashes) -> tuple[Counts, Counts, Counts]:
    """Rows whose key came earlier, with the first and the latest row that had it."""
    order = np.argsort(keys, kind="stable")
    rows, keys = rows[order], keys[order]
    again = np.flatnonzero(keys[1:] == keys[:-1]) + 1
    return rows[again], rows[np.searchsorted(keys, keys[again])], rows[again - 1]


def near_copies(band: Callable[[int], Hashes], total: int, similarity: float) -> NDArray[np.bool_]:
    """Which of `total` signatures are close to an earlier one. `band(n)` gives that band of them all."""
    found = np.zeros(total, np.bool_)
    pairs = np.empty(0, np.int64)  # later * total + earlier
    for number in range(BANDS):
        later, first, latest = _repeats_among(np.arange(total), band(number))
        pairs = np.union1d(pairs, np.concatenate([later * total + first, later * total + latest]))
        if len(pairs) and (len(pairs) > ROWS_AT_ONCE or number == BANDS - 1):
            later, earlier = np.divmod(pairs[~found[pairs // total]], total)
            found[later[_agreement(band, later, earlier) >= similarity * VALUES]] = True
            pairs = pairs[:0]
    return found


def _agreement(band: Callable[[int], Hashes], later: Counts, earlier: Counts) -> NDArray[np.uint8]:
    equal = np.zeros(len(later), np.uint8)
    for number in range(BANDS):
        keys = band(number)
        equal += np.bitwise_count((keys[later].view(np.uint8) == keys[earlier].view(np.uint8)).view(np.uint64))
    return equal
