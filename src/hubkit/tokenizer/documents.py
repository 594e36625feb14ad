"""The text of a split as tokenizers and models read it, and a seeded sample spread over all of it."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from hubkit.core.task_schemas import SCHEMAS, input_columns
from hubkit.corpus.view import DatasetView

PIECE_CHARACTERS = 4000
SHARES = 32


def text_columns(view: DatasetView) -> list[str]:
    """Each cell of these is a document. A model that will translate must know both languages."""
    return list(input_columns(view.task)) if view.task and SCHEMAS[view.task].generates else ["text"]


def documents(view: DatasetView, split: str, rows: int = 1024) -> Iterator[pl.DataFrame]:
    """Columns `text` and `variety`, from `rows` rows at a time and in their order."""
    texts, has_variety = text_columns(view), split in view.files and "variety" in view.columns(split)
    variety = (pl.col("variety") if has_variety else pl.lit(None)).cast(pl.String).alias("variety")
    for batch in view.batches(split, [*texts, "variety"] if has_variety else texts, rows):
        frame = pl.DataFrame(batch).with_columns(variety).with_row_index()
        cells = pl.concat(frame.select("index", "variety", text=pl.col(column)) for column in texts)
        yield cells.sort("index", maintain_order=True).select("text", "variety").drop_nulls("text")


def sample_text(view: DatasetView, split: str, budget: int, seed: int = 0) -> pl.DataFrame:
    """Columns `text` and `variety`: the whole split if it fits in `budget` bytes, else about that much of it."""
    total = sum(int(frame["text"].str.len_bytes().cast(pl.Int64).sum()) for frame in documents(view, split))
    random = np.random.default_rng(seed)
    kept = [frame.filter(random.random(len(frame)) * total <= budget) for frame in _pieces(view, split)]
    return pl.concat(kept)


def thinned(texts: pl.Series, most_distinct_bytes: int) -> pl.Series:
    """The largest even share of `texts` whose distinct words fit in so many bytes."""
    if texts.str.len_bytes().sum() <= most_distinct_bytes:
        return texts
    share_of, words = pl.int_range(len(texts), eager=True) % SHARES, pl.Series(dtype=pl.String)
    for share in range(SHARES):
        found = texts.filter(share_of == share).str.extract_all(r"[\p{L}\p{M}\p{N}]+").explode(empty_as_null=False)
        words = pl.concat([words, found]).unique()
        if words.str.len_bytes().sum() > most_distinct_bytes:
            return texts.filter(share_of < max(share, 1))
    return texts


def _pieces(view: DatasetView, split: str) -> Iterator[pl.DataFrame]:
    """Rows, with long ones cut at a space, so that a sample never hangs on one book."""
    for frame in documents(view, split):
        rows = []
        for text, name in frame.iter_rows():
            start = 0
            while start < len(text):
                limit = start + PIECE_CHARACTERS
                space = text.rfind(" ", start + 1, limit) if limit < len(text) else -1
                end = space if space > 0 else limit
                rows.append((text[start:end], name))
                start = end
        yield pl.DataFrame(rows, schema={"text": pl.String, "variety": pl.String}, orient="row")
