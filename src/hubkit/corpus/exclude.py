"""Finding the rows that overlap a test set, whatever their letter case and punctuation."""

from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hubkit.artifact import json_sha256
from hubkit.corpus.keys import composed, folded
from hubkit.corpus.personal.redact import redact_column
from hubkit.corpus.words import Hashes, Words, find_words
from hubkit.measures.record import Input

LONG_RUN = 13  # words; so long a run seldom recurs by chance
SHORTEST_INSIDE = 8  # a test text with fewer words counts only where it is the whole row


def save_test_set(texts: pl.Series, name: str, language: str, path: Path) -> Input:
    """Store the hashes that `overlapping` looks for."""
    texts = composed(texts.drop_nulls().unique())
    # Rows are compared after redaction, or without it, so both forms are looked for.
    words = find_words(folded(pl.concat([texts, redact_column(texts, language)[0]])))
    wanted = {"whole": np.unique(_whole_rows(words)[words.counts > 0])}
    for length in range(SHORTEST_INSIDE, LONG_RUN + 1):
        runs, rows = words.runs(length)
        wanted[str(length)] = np.unique(runs[np.minimum(words.counts, LONG_RUN)[rows] == length])
    with path.open("wb") as file:
        np.savez(file, allow_pickle=False, **wanted)
    return Input(name=name, sha256=json_sha256(wanted["whole"].tolist()))


def overlapping(words: Words, path: Path) -> NDArray[np.bool_]:
    """Rows that are a test text, hold one of 8 to 12 words, or share 13 words in a row with a longer one."""
    with np.load(path) as wanted:
        found = _among(_whole_rows(words), wanted["whole"])
        for length in range(SHORTEST_INSIDE, LONG_RUN + 1):
            if len(known := wanted[str(length)]):
                runs, rows = words.runs(length)
                found[rows[_among(runs, known)]] = True
    return found


def _among(hashes: Hashes, known: Hashes) -> NDArray[np.bool_]:
    return pl.Series(hashes).is_in(pl.Series(known).implode()).to_numpy(writable=True)


def _whole_rows(words: Words) -> Hashes:
    ends = np.cumsum(words.counts)
    places = np.arange(len(words.hashes)) - np.repeat(ends - words.counts, words.counts)
    sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(words.hashes * (2 * places + 1).view(np.uint64))])
    return sums[ends] - sums[ends - words.counts]
