"""The text of a split, as tokenizers learn from it and models read it."""

from collections.abc import Iterator

import polars as pl

from hubkit.corpus.view import DatasetView


def text_columns(view: DatasetView) -> list[str]:
    """Each cell of these is a document. A model that will translate must know both languages."""
    return ["text", "target"] if view.task == "parallel" else ["text"]


def documents(view: DatasetView, split: str, rows: int = 1024) -> Iterator[pl.DataFrame]:
    """Columns `text` and `variety`, from `rows` rows at a time and in their order."""
    texts, has_variety = text_columns(view), split in view.files and "variety" in view.columns(split)
    variety = (pl.col("variety") if has_variety else pl.lit(None)).cast(pl.String).alias("variety")
    for batch in view.batches(split, [*texts, "variety"] if has_variety else texts, rows):
        frame = pl.DataFrame(batch).with_columns(variety).with_row_index()
        cells = pl.concat(frame.select("index", "variety", text=pl.col(column)) for column in texts)
        yield cells.sort("index", maintain_order=True).select("text", "variety").drop_nulls("text")
