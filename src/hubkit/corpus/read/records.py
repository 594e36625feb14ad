"""JSON and JSONL."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any

import polars as pl

from hubkit.core.errors import HubkitError
from hubkit.core.messages import msg
from hubkit.corpus.names import distinct_names, fold
from hubkit.corpus.read.files import SourceFile, line_blocks, open_text, whole_text
from hubkit.corpus.read.limits import BLOCK, FRAME, MAX_ROW, Unusable, check_columns, check_whole, row_too_long
from hubkit.corpus.read.notes import Notes, omit
from hubkit.corpus.read.settings import ReadSettings
from hubkit.corpus.read.tables import PROSE_WORDS, TEXT_NAMES, listed

_parse = json.JSONDecoder(strict=False).decode  # a raw tab in a string has only one meaning
_encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")  # left where a message was cut inside an emoji


def as_cell(value: Any) -> str | None:
    if value is None:
        return None
    return _HALF_CHARACTER.sub("\ufffd", value if isinstance(value, str) else _encode(value))


def parse_json(text: str, name: str, first_line: int = 1, check_keys: bool = False) -> Any:
    """A JSON value, or an error that names the line."""
    check_whole(name, len(text), text.count("{") + text.count("["))
    try:
        return json.loads(text, strict=False, object_pairs_hook=partial(_object, name)) if check_keys else _parse(text)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").lower()
        place = msg("{file}, line {line},", name, first_line + error.lineno - 1)
        raise HubkitError(
            "{place} is not valid JSON ({cause} at column {column}): mend that line.", place, cause, error.colno
        ) from None
    except (RecursionError, ValueError):
        raise HubkitError(
            "{name}, line {line}, is nested too deeply or holds an endless number.", name, first_line
        ) from None


def _object(name: str, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        for key, item in pairs:
            if item != fields[key] and (isinstance(item, dict | list) or fold(key) in TEXT_NAMES):
                raise HubkitError(
                    "{name} has the key {cell} twice in one object: rename or join the two.", name, as_cell(key)
                )
    return fields


def read_json_lines(file: SourceFile, settings: ReadSettings, header: bool, notes: Notes) -> Iterator[pl.DataFrame]:
    for first_line, block in line_blocks(file, settings):
        if first_line == 1 and re.match(r"\s*(\[\s*\{|\{ *\n)", block):  # one JSON value under the wrong suffix
            yield from _read_value(file, settings, notes)
            return
        lines = block.split("\n")
        rows = _parse_together(list(filter(None, lines)), file.name)
        if rows is None:
            rows = [row for number, line in enumerate(lines, first_line) for row in _parse_line(line, file, number)]
        if notes.places is not None:
            notes.places += [(None, number) for number, line in enumerate(lines, first_line) if _bare(line).strip()]
        yield from _frames(rows, file.name, len(block), notes)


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
    return [_as_row(parse_json(line, file.name, number), msg("{file}, line {line},", file.name, number))]


def _as_row(value: Any, place: str) -> dict[str, Any]:
    if isinstance(value, str):
        return {"text": value}
    if not isinstance(value, dict):
        raise HubkitError('{place} is not a record such as {{"text": "..."}}: mend or remove it.', place)
    return value


def read_json(file: SourceFile, settings: ReadSettings, header: bool, notes: Notes) -> Iterator[pl.DataFrame]:
    with open_text(file, settings) as text:
        opening = text.read(BLOCK)
    # `datasets` writes one record a line under this suffix too.
    if re.match(r"\s*\{[^\n]*\}[ \t]*\n\s*\{", opening):
        return read_json_lines(file, settings, header, notes)
    return _read_value(file, settings, notes) if opening.strip() else iter(())


def _read_value(file: SourceFile, settings: ReadSettings, notes: Notes) -> Iterator[pl.DataFrame]:
    text = whole_text(file, settings)
    # Only an object can lose records to a repeated key, and the check slows the parser.
    value = parse_json(text, file.name, check_keys=bool(re.match(r"\s*\{", text)))
    if isinstance(value, dict):
        value = _records_in(value, file.name, settings.text_column, notes)
    if not isinstance(value, list):
        raise Unusable(file.name, msg("it holds no records"))
    rows = [_as_row(item, msg("{file}, item {number},", file.name, number)) for number, item in enumerate(value, 1)]
    return _frames(rows, file.name, len(text), notes)


def _records_in(value: dict[str, Any], name: str, wanted: str | None, notes: Notes) -> list[Any]:
    """The rows of an object: it is one record, a set of columns, records by id, or a wrapper around lists."""
    names = [fold(wanted)] if wanted else TEXT_NAMES

    def has_text(item: Any) -> bool:
        return isinstance(item, dict) and any(isinstance(item[key], str) and fold(key) in names for key in item)

    if has_text(value):
        return [value]
    items = list(value.values())
    columns = [item for item in items if isinstance(item, list) and item and not isinstance(item[0], dict)]
    texts = [item for key, item in value.items() if fold(key) in names]
    if len(columns) == len(items) > 1 and len(set(map(len, columns))) == 1:
        return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
    lists = dict(_lists_in(value, has_text))
    records = {path: found for path, found in lists.items() if any(isinstance(item, dict) for item in found)}
    if all(isinstance(item, dict) for item in items):
        if (
            texts
            and not any(map(has_text, items))
            and not any(isinstance(cell, dict | list) for cell in texts[0].values())
        ):
            # As pandas writes.
            check_columns(name, len(value))
            keys = dict.fromkeys(chain.from_iterable(items))
            return [{column: cells.get(key) for column, cells in value.items()} for key in keys]
        if any(map(has_text, items)) or not lists or (len(items) > 1 and not records):
            return [{"id": key, **item} for key, item in value.items()]
    named = [path for path in lists if path not in records and {fold(path), fold(path.split(".")[-1])} & {*names}]
    with_text = [path for path in records if any(map(has_text, records[path]))]
    used = with_text + named or list(records)
    prose = [path for path in lists if path not in records and path not in named and _is_prose(lists[path])]
    if prose and not (wanted and used) and len(used + prose) > 1:
        fields = dict.fromkeys(key for path in used for item in lists[path][:1] for key in _as_row(item, name))
        raise HubkitError(
            "{name} has texts in several lists ({used}): join them into one, or give --text-column one of {value}.",
            name,
            listed(used + prose),
            listed([*fields, *prose]),
        )
    if not (used := used or prose or (list(lists) if len(items) == 1 else [])):
        return [value]
    for path in sorted(lists.keys() - used):
        notes.unused[msg("{name}, list {path}", name, path)] = msg("it has other columns; save it apart to use it")
    column = next((key for path in with_text for key in records[path][0] if fold(key) in names), names[0])
    return [{column: item} if path in named else item for path in used for item in lists[path]]


def _lists_in(value: dict[str, Any], has_text: Callable[[Any], bool]) -> Iterator[tuple[str, list[Any]]]:
    """Each list, or set of records by id, under any depth of objects, with a path such as `data.items`."""
    waiting = [("", value)]
    for prefix, fields in waiting:
        for key, item in fields.items():
            path = f"{prefix}{as_cell(key)}"
            if isinstance(item, list) and item:
                yield path, item
            elif isinstance(item, dict) and item and all(map(has_text, item.values())):
                yield path, [{"id": key, **record} for key, record in item.items()]
            elif isinstance(item, dict):
                waiting.append((f"{path[-200:]}.", item))


def _is_prose(items: list[Any]) -> bool:
    return sum(len(item.split()) for item in items[:100] if isinstance(item, str)) >= PROSE_WORDS * len(items[:100])


def _frames(rows: list[dict[str, Any]], name: str, characters: int, notes: Notes) -> Iterator[pl.DataFrame]:
    keys = list(dict.fromkeys(chain.from_iterable(rows)))
    check_columns(name, len(keys))
    if not keys:
        omit(notes.skipped_rows, "empty", "{}", len(rows))
    names = distinct_names(as_cell(key) or "" for key in keys)
    # Even an empty cell takes 16 bytes.
    step = max(1, len(rows) * FRAME // max(characters, 16 * len(rows) * len(keys), 1))
    for start in range(0, len(rows) if keys else 0, step):
        part = rows[start : start + step]
        try:
            columns = [_column(column, [row.get(key) for row in part]) for column, key in zip(names, keys, strict=True)]
        except RecursionError:
            raise HubkitError("{name} holds a value that is nested too deeply: flatten it.", name) from None
        if characters > MAX_ROW and any((column.str.len_chars() > MAX_ROW).any() for column in columns):
            raise row_too_long(msg("A value in {file}", name))
        yield pl.DataFrame(columns)


def _column(name: str, values: list[Any]) -> pl.Series:
    kinds = set(map(type, values)) - {type(None)}
    if kinds <= {str}:
        with suppress(UnicodeError):
            return pl.Series(name, values, pl.String)
    elif kinds <= {int, float, bool}:  # one call of the encoder for them all
        return pl.Series(name, _encode(values)[1:-1].split(", "), pl.String).replace("null", None)
    return pl.Series(name, [as_cell(value) for value in values], pl.String)
