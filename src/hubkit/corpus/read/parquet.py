"""Parquet, a few rows at a time."""

import json
from collections.abc import Iterator
from typing import Any

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from hubkit.core.errors import HubkitError
from hubkit.core.messages import msg
from hubkit.corpus.names import distinct_names
from hubkit.corpus.read.files import SourceFile
from hubkit.corpus.read.limits import BLOCK, MAX_ROW, check_columns, check_expansion, row_too_long
from hubkit.corpus.read.notes import Notes
from hubkit.corpus.read.records import as_cell
from hubkit.corpus.read.settings import ReadSettings

MOST_ROWS = 512  # a batch
WORST_BATCH = 200_000_000  # bytes


def read_parquet(file: SourceFile, settings: ReadSettings, header: bool, notes: Notes) -> Iterator[pl.DataFrame]:
    try:
        with pq.ParquetFile(file.path, buffer_size=1 << 20, pre_buffer=False) as parquet:
            check_columns(file.name, len(parquet.schema_arrow))
            classes = _class_names(parquet.schema_arrow)
            for table in _tables(parquet, file, settings):
                named = zip(distinct_names(table.column_names), table.columns, strict=True)
                columns = [_strings(name, column, classes.get(name)) for name, column in named if _is_text(column.type)]
                if table.nbytes > MAX_ROW and any((column.str.len_chars() > MAX_ROW).any() for column in columns):
                    raise row_too_long(msg("A value in {file}", file.name))
                yield pl.DataFrame(columns)
    except (pa.ArrowException, OSError, UnicodeError):
        raise HubkitError("{file} is damaged, or is not Parquet: copy or export it again.", file.name) from None


def _tables(parquet: pq.ParquetFile, file: SourceFile, settings: ReadSettings) -> Iterator[pa.Table]:
    groups = [parquet.metadata.row_group(index) for index in range(parquet.num_row_groups)]
    check_expansion(file.name, file.bytes, sum(group.total_byte_size for group in groups), settings.max_expansion)
    waiting: list[pa.RecordBatch] = []
    size = total = 0
    for index, group in enumerate(groups):
        for batch in parquet.iter_batches(_batch_rows(group), row_groups=[index], use_threads=False):
            waiting.append(batch)
            size += batch.get_total_buffer_size()
            if size >= BLOCK:
                total += size
                check_expansion(file.name, file.bytes, total, settings.max_expansion)
                yield pa.Table.from_batches(waiting)
                waiting, size = [], 0
    if waiting:
        yield pa.Table.from_batches(waiting)


def _batch_rows(group: pq.RowGroupMetaData) -> int:
    # A repeated value is stored once, so one row may be as long as its column's whole dictionary.
    dictionaries = sum(
        chunk.total_uncompressed_size
        for chunk in map(group.column, range(group.num_columns))
        if chunk.has_dictionary_page
        and 2 * (chunk.data_page_offset - chunk.dictionary_page_offset) > chunk.total_compressed_size
    )
    on_average = BLOCK * group.num_rows // max(group.total_byte_size, 1)
    return max(1, min(MOST_ROWS, on_average, WORST_BATCH // max(dictionaries, 1)))


def _is_text(kind: pa.DataType) -> bool:
    """False for the pictures and sounds that `datasets` stores beside text."""
    return not (pa.types.is_struct(kind) and {field.name for field in kind} == {"bytes", "path"})


def _class_names(schema: pa.Schema) -> dict[str, list[str]]:
    """The names that `datasets` records for a column of class numbers, or of lists of them."""
    try:
        features = json.loads((schema.metadata or {})[b"huggingface"])["info"]["features"]
        inner = {
            name: kind[0] if isinstance(kind, list) else kind.get("feature", kind) for name, kind in features.items()
        }
        return {name: kind["names"] for name, kind in inner.items() if kind.get("_type") == "ClassLabel"}
    except (KeyError, ValueError, TypeError, AttributeError):
        return {}


def _named(value: Any, names: list[str]) -> Any:
    if isinstance(value, list):
        return [_named(item, names) for item in value]
    return names[value] if isinstance(value, int) and 0 <= value < len(names) else None  # -1 is "no label"


def _strings(name: str, column: pa.ChunkedArray, classes: list[str] | None) -> pl.Series:
    if classes:
        return pl.Series(name, [as_cell(_named(value, classes)) for value in column.to_pylist()], pl.String)
    if pa.types.is_nested(column.type):
        return pl.Series(name, [as_cell(value) for value in column.to_pylist()], pl.String)
    try:
        return pl.Series(name, column.cast(pa.large_string()))
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):  # bytes that are not text
        return pl.Series(name, [as_cell(value) for value in column.to_pylist()], pl.String)
