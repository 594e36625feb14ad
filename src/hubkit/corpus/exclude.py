"""Finding the rows that overlap a test set. It finds all that `dataset check` does, and shared passages too."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hubkit.core.artifact import json_sha256
from hubkit.core.measures.record import Input
from hubkit.corpus.overlap import TextSearch, among, comparable, frames, input_texts, unique_ids
from hubkit.corpus.personal.redact import redact_column
from hubkit.corpus.view import open_dataset
from hubkit.corpus.words import find_words

PASSAGE = 13  # words; so long a run seldom recurs by chance


def save_test_sets(references: Sequence[str], path: Path) -> Input:
    """Store what `overlapping` looks for: each set's held-out splits, or all of it where it has none."""
    views = [open_dataset(reference) for reference in references]
    parts = []
    for view in views:
        for split in view.held_out_splits or view.files:
            for frame in frames(view, split):
                parts += [pl.DataFrame({"text": texts, "id": unique_ids(frame)}) for texts in input_texts(view, frame)]
                # Rows are compared after redaction, so a test text is looked for in that form too.
                raw = (frame[texts.name] for texts in input_texts(view, frame) if frame[texts.name].dtype == pl.String)
                parts += [pl.DataFrame({"text": comparable(redact_column(texts)[0])}) for texts in raw]
    pl.concat(parts, how="diagonal").unique().write_parquet(path)
    return Input(
        name=", ".join(view.identity.name for view in views),
        sha256=json_sha256(sorted(view.identity.sha256 for view in views)),
    )


def overlapping(frame: pl.DataFrame, columns: Sequence[pl.Series], path: Path) -> NDArray[np.bool_]:
    """Rows with a test row's id, or whose comparable `columns` are a test text, hold one, or share a passage."""
    tests = pl.read_parquet(path)
    search = TextSearch(tests["text"].filter(tests["text"] != "").unique())
    passages = pl.Series(find_words(search.texts).runs(PASSAGE)[0])
    found = among(unique_ids(frame), tests["id"]).copy()
    for texts in columns:
        found |= among(texts, search.texts)
        runs, rows = find_words(texts).runs(PASSAGE)
        found[rows[among(pl.Series(runs), passages)]] = True
        if search.by_anchor:
            anchors = texts.str.extract_many(list(search.by_anchor), overlapping=True)
            for row in np.flatnonzero((anchors.list.len() > 0).to_numpy() & ~found).tolist():
                found[row] = any(test in texts[row] for anchor in anchors[row] for test in search.by_anchor[anchor])
    return found
