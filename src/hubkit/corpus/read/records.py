"""JSON and JSONL."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import polars as pl

from hubkit.corpus.names import fold
from hubkit.corpus.read.columns import TEXT_NAMES, distinct_names
from hubkit.corpus.read.files import SourceFile, line_blocks, open_text, whole_text
from hubkit.corpus.read.limits import BLOCK, FRAME, MAX_ROW, Unusable, check_columns, check_whole, row_too_long
from hubkit.corpus.read.notes import Notes
from hubkit.corpus.read.settings import ReadSettings
from hubkit.errors import HubkitError

_parse = json.JSONDecoder(strict=False).decode  # a raw tab in a string has only one meaning
_encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")  # left where a message was cut inside an emoji


def as_cell(value: Any) -> str | None:
    if value is None:
        return None
    return _HALF_CHARACTER.sub("\ufffd", value if isinstance(value, str) else _encode(value))


def parse_json(text: str, name: str, first_line: int = 1) -> Any:
    """A JSON value, or an error that names the line."""
    check_whole(name, len(text), text.count("{") + text.count("["))
    try:
        return _parse(text)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").lower()
        place = f"{name}, line {first_line + error.lineno - 1},"
        raise HubkitError(f"{place} is not valid JSON ({cause} at column {error.colno}): mend that line.") from None
    except (RecursionError, ValueError):
        raise HubkitError(f"{name}, line {first_line}, is nested too deeply or holds an endless number.") from None


def read_json_lines(file: SourceFile, settings: ReadSettings, header: bool, notes: Notes) -> Iterator[pl.DataFrame]:
    for first_line, block in line_blocks(file, settings):
        if first_line == 1 and re.match(r"\s*(\[\s*\{|\{ *\n)", block):  # one JSON value under the wrong suffix
            yield from _read_value(file, settings)
            return
        lines = block.split("\n")
        rows = _parse_together([line for line in lines if line], file.name)
        if rows is None:
            rows = [row for number, line in enumerate(lines, first_line) for row in _parse_line(line, file, number)]
        if notes.places is not None:
            notes.places += [f"line {number}" for number, line in enumerate(lines, first_line) if _bare(line).strip()]
        yield from _frames(rows, file.name, len(block))


def _parse_together(lines: list[str], name: str) -> list[dict[str, Any]] | None:
    """One call for a whole block is three times as fast on short rows. None where a line needs a closer look."""
    try:
        rows = parse_json(f"[{','.join(lines)}]", name)
    except HubkitError:
        return None
    return rows if len(rows) == len(lines) and set(map(type, rows)) == {dict} else None


def _bare(line: str) -> str:
    return line.lstrip("\ufeff").rstrip("\x1a")  # files joined end to end bring their marks along


def _parse_line(line: str, file: SourceFile, number: int) -> list[dict[str, Any]]:
    line = _bare(line)
    if not line.strip():
        return []
    return [_as_row(parse_json(line, file.name, number), f"{file.name}, line {number},")]


def _as_row(value: Any, place: str) -> dict[str, Any]:
    if isinstance(value, str):
        return {"text": value}
    if not isinstance(value, dict):
        raise HubkitError(f'{place} is not a record such as {{"text": "..."}}: mend or remove it.')
    return value


def read_json(file: SourceFile, settings: ReadSettings, header: bool, notes: Notes) -> Iterator[pl.DataFrame]:
    with open_text(file, settings) as text:
        opening = text.read(BLOCK)
    # `datasets` writes one record a line under this suffix too.
    if re.match(r"\s*\{[^\n]*\}[ \t]*\n\s*\{", opening):
        return read_json_lines(file, settings, header, notes)
    return _read_value(file, settings) if opening.strip() else iter(())


def _read_value(file: SourceFile, settings: ReadSettings) -> Iterator[pl.DataFrame]:
    text = whole_text(file, settings)
    value = parse_json(text, file.name)
    if isinstance(value, dict):
        value = _records_in(value, file.name, settings.text_column)
    if not isinstance(value, list):
        raise Unusable(file.name, "it holds no records")
    rows = [_as_row(item, f"{file.name}, item {number},") for number, item in enumerate(value, 1)]
    return _frames(rows, file.name, len(text))


def _records_in(value: dict[str, Any], name: str, wanted: str | None) -> list[Any]:
    """The rows of an object: it is one record, a set of columns, records by id, or a wrapper around lists."""
    names = [fold(wanted)] if wanted else TEXT_NAMES
    texts = [item for key, item in value.items() if fold(key) in names]
    if texts and isinstance(texts[0], str):
        return [value]
    lists = [item for item in value.values() if isinstance(item, list) and item]
    if records := [item for item in lists if isinstance(item[0], dict)]:
        return list(chain.from_iterable(records))
    if len(lists) == len(value) > 1 and len(set(map(len, lists))) == 1:
        return [dict(zip(value, row, strict=True)) for row in zip(*lists, strict=True)]
    if all(isinstance(item, dict) for item in value.values()):
        if not texts:
            return [{"id": key, **item} for key, item in value.items()]
        check_columns(name, len(value))
        return [{column: cells.get(key) for column, cells in value.items()} for key in texts[0]]  # as pandas writes
    if texts and isinstance(texts[0], list):
        return [{names[0]: item} for item in texts[0]]
    return lists[0] if len(lists) == len(value) == 1 else [value]


def _frames(rows: list[dict[str, Any]], name: str, characters: int) -> Iterator[pl.DataFrame]:
    keys = list(dict.fromkeys(chain.from_iterable(rows)))
    check_columns(name, len(keys))
    names = distinct_names(as_cell(key) or "" for key in keys)
    # Even an empty cell takes 16 bytes.
    step = max(1, len(rows) * FRAME // max(characters, 16 * len(rows) * len(keys), 1))
    for start in range(0, len(rows) if keys else 0, step):
        part = rows[start : start + step]
        try:
            columns = [_column(column, [row.get(key) for row in part]) for column, key in zip(names, keys, strict=True)]
        except RecursionError:
            raise HubkitError(f"{name} holds a value that is nested too deeply: flatten it.") from None
        if characters > MAX_ROW and any((column.str.len_chars() > MAX_ROW).any() for column in columns):
            raise row_too_long(f"A value in {name}")
        yield pl.DataFrame(columns)


def _column(name: str, values: list[Any]) -> pl.Series:
    if set(map(type, values)) <= {str, type(None)}:
        try:
            return pl.Series(name, values, pl.String)
        except UnicodeError:
            pass
    return pl.Series(name, [as_cell(value) for value in values], pl.String)
