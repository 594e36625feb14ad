"""Finding test examples in other data: as a whole row, inside a longer text, or by their id."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import polars as pl

from hubkit.core.task_schemas import input_columns
from hubkit.corpus.view import DatasetView
from hubkit.corpus.words import composed, folded, stable_hash

FRAME_BYTES = 16_000_000
SHORTEST_INSIDE = 40  # bytes; a shorter text turns up in any book by chance, so it must be a whole row
ANCHOR = 48  # characters of each text that the search holds
# A counter names different examples in different datasets. A hash or a UUID survives even translation.
_UNIQUE_ID = r"^[0-9a-f]{20,}$|^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$"


def frames(view: DatasetView, split: str) -> Iterator[pl.DataFrame]:
    """A split in frames of bounded size. Its files may differ in their extra columns."""
    waiting: list[pl.DataFrame] = []
    size = 0
    for batch in view.batches(split):
        waiting.append(pl.DataFrame(batch))
        if (size := size + batch.nbytes) > FRAME_BYTES:
            yield pl.concat(waiting, how="diagonal_relaxed", rechunk=True)
            waiting, size = [], 0
    if waiting:
        yield pl.concat(waiting, how="diagonal_relaxed", rechunk=True)


def comparable(texts: pl.Series) -> pl.Series:
    """Texts, or lists of tokens, without the differences of case, spacing and composition."""
    if texts.dtype == pl.List:
        texts = texts.list.join(" ").str.replace_all(r" ([,.;:!?)»])|([(¿¡«]) ", "$1$2")
    return folded(composed(texts.fill_null("").str.strip_chars("\ufeff")))


def input_texts(view: DatasetView, frame: pl.DataFrame) -> list[pl.Series]:
    return [comparable(frame[column]) for column in input_columns(view.task)]


def example_keys(texts: Sequence[pl.Series]) -> pl.Series:
    return stable_hash(pl.select(pl.concat_str(*texts, separator="\x1f")).to_series())


def unique_ids(frame: pl.DataFrame) -> pl.Series:
    """Each row's id, where it is one that no other dataset would use by chance."""
    ids = frame["id"].cast(pl.String).str.to_lowercase() if "id" in frame else pl.repeat("", frame.height, eager=True)
    return ids.set(~(ids.str.contains(_UNIQUE_ID) & ids.str.contains("[a-f]")).fill_null(False), None)


def among(values: pl.Series, others: pl.Series) -> np.ndarray:
    return values.is_in(others.drop_nulls().implode()).fill_null(False).to_numpy()


class TextSearch:
    """Which of some comparable texts occur in the data that `scan` is shown."""

    def __init__(self, texts: pl.Series) -> None:
        self.texts = texts
        self.seen: set[str] = set()
        self.by_anchor: dict[str, list[str]] = {}
        for text in texts.filter(texts.str.len_bytes() >= SHORTEST_INSIDE).unique().to_list():
            # The middle, because formulaic texts share their openings.
            offset = max(0, (len(text) - ANCHOR) // 2)
            self.by_anchor.setdefault(text[offset : offset + ANCHOR], []).append(text)

    def scan(self, rows: pl.Series) -> None:
        self.seen.update(self.texts.filter(among(self.texts, rows) & (self.texts != "").to_numpy()))
        if not self.by_anchor:
            return
        hits = rows.str.extract_many(list(self.by_anchor), overlapping=True).list.unique()
        some = hits.list.len() > 0
        for row, anchors in zip(rows.filter(some), hits.filter(some).to_list(), strict=True):
            for anchor in anchors:
                self.seen.update(text for text in self.by_anchor[anchor] if text not in self.seen and text in row)

    def take_found(self) -> np.ndarray:
        """For each text, whether it was seen since the last call."""
        seen, self.seen = self.seen, set()
        return among(self.texts, pl.Series(list(seen), dtype=pl.String))


def count_overlap(view: DatasetView, test_texts: Iterable[str]) -> int:
    """How many of the texts are in the training split (or, lacking one, anywhere), as a row or inside one."""
    search = TextSearch(comparable(pl.Series(list(test_texts), dtype=pl.String)))
    for split in ["train"] if "train" in view.files else view.files:
        for frame in frames(view, split):
            for texts in input_texts(view, frame):
                search.scan(texts)
    return int(search.take_found().sum())
