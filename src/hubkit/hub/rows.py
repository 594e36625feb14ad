"""Which rows of a published dataset a folder still has, judged by their text."""

import glob
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

import polars as pl
import pyarrow.parquet as pq

_NOT_TEXT = {"source", "variety", "domain", "license", "label", "tags", "id"}
_PLACEHOLDER = r"\[[A-Z_]+\]"
_ENDS = {"start": (0, 40), "end": (-40, 40), "short_start": (0, 10), "short_end": (-10, 10)}  # slices of its letters
_LINE_END = 20  # letters
_MOST_LINES = 100_000  # of the changed rows, to look for in the old ones

# How a row may have changed and still count as kept. Each allows what those before it do.
Change = Literal["redacted", "corrected", "read anew"]


class RowCounts(NamedTuple):
    kept: int
    lost: int


def count_rows(theirs: Sequence[Path], ours: Sequence[Path], dropped: Path, change: Change) -> RowCounts:
    """How many rows of `theirs` are in `ours` or among the rows that its build dropped, and how many are not."""
    text = _text(theirs[0], ours[0]) if theirs and ours else None
    if text is None:
        return RowCounts(0, sum(pq.read_metadata(file).num_rows for file in theirs))
    old, new = (pl.scan_parquet(list(files), glob=False).select(text=text) for files in (theirs, ours))
    rows, now = _keys(old), _keys(new)
    with suppress(OSError, pl.exceptions.PolarsError):  # a copy of a folder may lack the file
        now = pl.concat([now, _keys(pl.scan_ndjson(glob.escape(str(dropped)), schema={"text": pl.String}))])
    changed = now.join(rows, on="whole", how="anti")
    rows = rows.with_columns(kept=pl.col("whole").is_in(now["whole"].implode()))
    corrected = change != "redacted" and 2 * len(rows.filter("kept")) >= len(rows)
    for end in _ENDS:
        same = pl.col("now") > pl.col("placeholders")
        if corrected and not end.startswith("short"):  # an end that rows share, such as a greeting, tells nothing
            same |= pl.col("now").is_not_null() & pl.col(end).is_unique()
        rows = rows.join(changed.group_by(end).agg(now=pl.col("placeholders").max()), on=end, how="left")
        rows = rows.with_columns(pl.col("kept") | same.fill_null(False)).drop("now")
    lost = rows.filter(kept=False)
    count = len(lost) - (_read_anew(_among(old, lost), _among(new, changed)) if change == "read anew" else 0)
    return RowCounts(len(rows) - count, count)


def _text(*files: Path) -> pl.Expr | None:
    old, new = (pl.scan_parquet(file, glob=False).collect_schema() for file in files)
    shared = [name for name, kind in old.items() if kind == new.get(name) and kind in (pl.String, pl.List(pl.String))]
    name = "text" if "text" in shared else next((name for name in shared if name not in _NOT_TEXT), None)
    if name is None:
        return None
    return (pl.col(name) if old[name] == pl.String else pl.col(name).list.join(" ")).fill_null("")


def _letters() -> pl.Expr:
    return pl.col("text").str.to_lowercase().str.replace_all(r"\W+", "")


def _keys(rows: pl.LazyFrame) -> pl.DataFrame:
    keys = {"whole": _letters().hash()} | {end: _letters().str.slice(*span).hash() for end, span in _ENDS.items()}
    return rows.select(**keys, placeholders=pl.col("text").str.count_matches(_PLACEHOLDER)).collect(engine="streaming")


def _among(rows: pl.LazyFrame, keys: pl.DataFrame) -> pl.LazyFrame:
    return rows.filter(_letters().hash().is_in(keys["whole"].implode()))


def _read_anew(lost: pl.LazyFrame, changed: pl.LazyFrame) -> int:
    """Another reader cuts a file into other rows, as when a chat loses its times. Their lines still end alike."""
    lines = changed.select(pl.col("text").str.split("\n").explode()).select(_letters().str.tail(_LINE_END))
    ends = lines.filter(pl.col("text").str.len_chars() == _LINE_END).head(_MOST_LINES).collect()["text"]
    return int(lost.select(_letters().str.contains_any(ends.to_list()).sum()).collect().item()) if len(ends) else 0
