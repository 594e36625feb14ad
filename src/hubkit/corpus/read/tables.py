"""Any table as frames of strings."""

from collections.abc import Iterator

import polars as pl

from hubkit.core.messages import msg
from hubkit.core.progress import say
from hubkit.corpus.read.files import SourceFile
from hubkit.corpus.read.formats import TABLES, load_reader
from hubkit.corpus.read.limits import Unusable
from hubkit.corpus.read.notes import Notes
from hubkit.corpus.read.omissions import quoted
from hubkit.corpus.read.settings import ReadSettings


def say_header(name: str, columns: list[str]) -> None:
    say(
        "{name}: the first row, {value}, is taken for the header. If it is not, give --no-header.",
        name,
        quoted(*columns),
    )


def read_table(
    file: SourceFile, settings: ReadSettings, header: bool = True, notes: Notes | None = None
) -> Iterator[pl.DataFrame]:
    """Every cell is a string or null: lists and objects are JSON text, and class numbers are their names.

    Without `header`, the columns of a CSV, TSV or spreadsheet are `column_1`, `column_2` and so on.
    A field that first appears late in a JSON file is absent from the frames before it.
    """
    if file.suffix not in TABLES:
        raise Unusable(file.name, msg("it is not a table (CSV, TSV, xlsx, JSON, JSONL or Parquet)"))
    own = notes or Notes()
    own.skipped_rows.clear()  # of an earlier reading, with or without a header
    own.removed_parts.clear()
    frames: Iterator[pl.DataFrame] = load_reader(TABLES[file.suffix])(file, settings, header, own)
    if notes is None:  # the caller keeps no list of them
        for part, reason in own.unused.items():
            say("Not used: {name}: {reason}.", part, reason)
        for omission in own.skipped_rows + own.removed_parts:
            if omission.kind.startswith("hidden"):
                say("{file} has a hidden part, which is not used: {place}.", file.name, omission.place)
    return frames
