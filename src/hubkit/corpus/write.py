"""Writing prepared shards as the Parquet files of each split, and counting what was written."""

import os
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from hubkit.core.measures.dataset import Size, SplitPlan
from hubkit.corpus.identify import identify
from hubkit.corpus.personal.columns import replace_cells
from hubkit.corpus.shards import Shard
from hubkit.corpus.split import split_of

SHARDS_IN_A_FILE = 32
MOST_DOMAINS = 30  # past that, the column holds something else, such as the names of web sites
SAMPLES = 3
SAMPLE_CHARACTERS = 300


@dataclass(frozen=True)
class Layout:
    schema: pa.Schema
    plan: SplitPlan
    language: str
    text: str  # the column that is measured
    identify_one_in: int  # language identification costs more than all the rest, so it sees a sample
    personal: dict[str, str]  # the kind of each column that is a person's, decided once for all shards
    licenses: dict[int, str]  # by `_origin`, for the rows that state none


@dataclass
class Tally:
    sizes: Counter[tuple[str, Any, str]] = field(default_factory=Counter)  # by (column, value, unit)
    dropped: Counter[str] = field(default_factory=Counter)
    redacted: Counter[str] = field(default_factory=Counter)
    licensed: Counter[tuple[int, str]] = field(default_factory=Counter)  # rows, by `_origin` and their licence
    lengths: Counter[int] = field(default_factory=Counter)
    languages: Counter[str] = field(default_factory=Counter)
    samples: list[tuple[str, str]] = field(default_factory=list)  # (reason, text)
    examples: list[tuple[int, dict[str, Any]]] = field(default_factory=list)  # (key, row)

    def add(self, other: "Tally") -> None:
        for part in fields(self):
            setattr(self, part.name, getattr(self, part.name) + getattr(other, part.name))

    def sizes_by(self, column: str) -> dict[Any, Size]:
        values = sorted({value for name, value, _ in self.sizes if name == column})
        return {
            value: Size(**{unit: self.sizes[column, value, unit] for unit in Size.model_fields}) for value in values
        }


def write_part(part: Shard, shards: list[Shard], layout: Layout) -> Tally:
    """Write `part.file(split)` for each split that these shards have rows of, and their dropped rows."""
    tally = Tally()
    writers: dict[str, pq.ParquetWriter] = {}
    aside = f".{os.getpid()}"
    with ExitStack() as open_files:
        dropped_file = open_files.enter_context(part.file(f"dropped{aside}").open("wb"))
        for shard in shards:
            frame = shard.read("rows").hstack(shard.read("verdict")).with_columns(split_of(layout.plan))
            absent = [name for name in layout.schema.names if name not in frame.columns]
            frame = frame.with_columns(pl.lit(None, pl.String).alias(name) for name in absent)
            kept = frame.filter(pl.col("_drop").is_null())
            if "license" in kept.columns:
                of_source = pl.col("_origin").replace_strict(layout.licenses, return_dtype=pl.String)
                kept = kept.with_columns(pl.col("license").fill_null(of_source))
            for name, kind in layout.personal.items():
                cells, count = replace_cells(kept[name], kind)
                kept = kept.with_columns(cells)
                tally.redacted[kind] += count
            for (split,), rows in kept.partition_by("_split", as_dict=True).items():
                if split not in writers:
                    writers[split] = open_files.enter_context(_writer(part.file(f"{split}{aside}"), layout))
                writers[split].write_table(rows.select(layout.schema.names).to_arrow().cast(layout.schema))
            dropped = frame.filter(pl.col("_drop").is_not_null())
            dropped.select(reason="_drop", source="source", text=_text(frame, layout)).write_ndjson(dropped_file)
            tally.add(_tally(kept, dropped, layout))
    for name in ["dropped", *writers]:
        part.file(f"{name}{aside}").replace(part.file(name))
    return tally


def _writer(path: Path, layout: Layout) -> pq.ParquetWriter:
    repetitive = [name for name in layout.schema.names if name != "text"]
    return pq.ParquetWriter(
        path,
        layout.schema,
        compression="zstd",
        use_dictionary=repetitive,
        write_statistics=False,
        write_page_index=True,
    )


def _text(frame: pl.DataFrame, layout: Layout) -> pl.Expr:
    column = pl.col(layout.text)
    return column if frame.schema[layout.text] == pl.String else column.list.join(" ")


def _tally(kept: pl.DataFrame, dropped: pl.DataFrame, layout: Layout) -> Tally:
    tally = Tally(dropped=Counter(dict(dropped["_drop"].value_counts().iter_rows())))
    for column in {"_split", "_origin", "variety", "domain", "license"} & set(kept.columns):
        sums = kept.group_by(column).agg(rows=pl.len(), bytes=pl.col("_bytes").sum(), words=pl.col("_words").sum())
        sums = sums.drop_nulls().sort(column)
        for row in (sums.head(MOST_DOMAINS + 1) if column in ("domain", "license") else sums).iter_rows(named=True):
            tally.sizes.update({(column, row[column], unit): row[unit] for unit in Size.model_fields})
    if "license" in kept.columns:
        tally.licensed.update(
            {(one, name): rows for one, name, rows in kept.group_by("_origin", "license").len().rows()}
        )
    text = _text(kept, layout)
    characters = kept.select(text.str.len_chars().clip(1).alias("n")).to_series()
    for zeros, count in characters.bitwise_leading_zeros().value_counts().iter_rows():
        tally.lengths[2 ** (31 - zeros)] = count
    sampled = kept.filter(pl.col("_key") % layout.identify_one_in == 0).select(text.str.head(1000)).to_series()
    tally.languages.update(identify(sampled, layout.language))
    first = dropped.filter(pl.int_range(pl.len()).over("_drop") < SAMPLES)
    tally.samples = list(first.select("_drop", text).iter_rows())
    chosen = kept.filter(pl.col("_split") == "train").bottom_k(SAMPLES, by="_key").sort("_key")
    tally.examples = list(zip(chosen["_key"], chosen.select(layout.schema.names).to_dicts(), strict=True))
    return tally
