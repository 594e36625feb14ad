"""CSV and TSV, and what they share with spreadsheets: finding the header under a title."""

import csv
import io
import re
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

import polars as pl

from hubkit.core.errors import HubkitError
from hubkit.core.messages import msg
from hubkit.corpus.names import distinct_names, fold
from hubkit.corpus.read.files import SourceFile, line_blocks
from hubkit.corpus.read.limits import BLOCK, MAX_ROW, check_columns, row_too_long
from hubkit.corpus.read.notes import Notes, omit, quoted
from hubkit.corpus.read.settings import ReadSettings
from hubkit.corpus.read.tables import known_names, names_the_text

SAMPLE_ROWS = 200
MOST_TITLE_ROWS = 20
_QUOTED_CELL = re.compile(r'"[^"]*(?:""[^"]*)*"')
_CELL_LIMIT = threading.Lock()
_BLANK = " \t\xa0\x1a"
_NO_ROW = {"", "```", "```csv", "```tsv"}  # a table copied from a chat brings its fence

Row = tuple[int, list[str]]  # its line, and its cells


def read_delimited(file: SourceFile, settings: ReadSettings, header: bool, notes: Notes) -> Iterator[pl.DataFrame]:
    frames = _delimited_frames(file, settings, header, notes)
    while True:
        # The csv module has one limit on a cell for the whole process, so the caller's is put back after each frame.
        with _CELL_LIMIT:
            before = csv.field_size_limit(MAX_ROW)
            try:
                frame = next(frames, None)
            finally:
                csv.field_size_limit(before)
        if frame is None:
            return
        yield frame


def _delimited_frames(file: SourceFile, settings: ReadSettings, header: bool, notes: Notes) -> Iterator[pl.DataFrame]:
    blocks = (block for _, block in line_blocks(file, settings))
    opening = next(blocks, "")
    if declared := re.match(r'"?sep=(.)"?[,;\t]*(?=\n)', opening, re.IGNORECASE):  # a hint for Excel
        opening = opening[declared.end() :]
    sample = list(islice(io.StringIO(opening, newline="\n"), 5 * SAMPLE_ROWS))
    usual = "," if file.suffix == ".csv" else "\t"
    separator = declared[1] if declared else _separator(sample, usual, settings.text_column)
    has_quotes = _is_quoted(sample, separator, usual)
    lines = chain.from_iterable(map(_lines, chain([opening], blocks)))
    rows = _rows(lines, separator, file.name) if has_quotes else _unquoted_rows(lines, separator)
    yield from grid_frames(rows, file.name, settings, header, notes)


def _lines(block: str) -> Iterable[str]:
    return io.StringIO(block, newline="\n")


def _reader(lines: Iterable[str], separator: str) -> Any:
    return csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)


def _sample_rows(sample: list[str], separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        for row in islice(_reader(sample, separator), SAMPLE_ROWS):
            if any(row):
                rows.append(row)
    return rows


def _separator(sample: list[str], usual: str, text_column: str | None) -> str:
    """The one that lays a known column name bare, or else cuts most rows into the same number of cells."""
    names = known_names(text_column)

    def evidence(separator: str) -> tuple[bool, float, int]:
        rows = [line.split("\t") for line in sample if line.strip()] if separator == "\t" else None
        rows = rows or _sample_rows(sample, separator) or [[""]]
        width, count = Counter(map(len, rows)).most_common(1)[0]
        named = any(len(row) > 1 and fold(cell.strip('"')) in names for row in rows[:5] for cell in row)
        return named, round(count / len(rows), 1) if width > 1 else 0, width

    best = max(dict.fromkeys([usual, "\t", ";", ",", "|"]), key=evidence)
    named, agreement, _ = evidence(best)
    alone = any(fold(line).strip('"') in names for line in sample[:5])
    if not named and (alone or agreement < 0.8):
        # One column: its commas are punctuation. Where quoting hides them, any separator reads it alike.
        if alone or all(len(row) == 1 for row in _sample_rows(sample, usual)):
            return "\x1f"
        return best if agreement else usual
    return best if usual == "," or not evidence(usual)[1] or (named and not evidence(usual)[0]) else usual


def _is_quoted(sample: list[str], separator: str, usual: str) -> bool:
    """In a TSV a quotation mark is text, unless the file shows that a spreadsheet quoted its cells."""
    if separator == "\x1f" and usual == ",":
        return not any(re.match(r'"[^"]*"[^"\n]', line) for line in sample)
    if separator not in "\t\x1f":
        return True
    cut = [line.rstrip("\n").split(separator) for line in sample if line.strip()]
    with_quotes = [cell for row in cut for cell in row if '"' in cell]
    if not with_quotes:
        return False
    if all(map(_QUOTED_CELL.fullmatch, with_quotes)):
        return any('""' in cell for cell in with_quotes) or all(cell.startswith('"') for cell in cut[0] if cell)
    # Cells with line breaks: only quoting makes the rows even.
    rows = _sample_rows(sample, separator)
    return len(rows) > 1 and len(set(map(len, rows[1:]))) == 1 and len({len(row) for row in cut[1:]}) > 1


def _unquoted_rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    return ((number, line.rstrip("\n").split(separator)) for number, line in enumerate(lines, 1))


def _rows(lines: Iterable[str], separator: str, name: str) -> Iterator[Row]:
    reader, line = _reader(lines, separator), 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise row_too_long(msg("{file}, line {line},", name, line)) from None
        raise HubkitError(
            "{name}, line {line}, has a quotation mark or a line break out of place: "
            "put the whole cell in quotes, and double the quotes inside it.",
            name,
            line,
        ) from None


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def header_position(rows: list[Row], text_column: str | None) -> int:
    """Titles and notes above a header fill fewer cells than it does."""
    counts = [_filled(cells) for _, cells in rows]
    for position, (line, cells) in enumerate(rows[:MOST_TITLE_ROWS]):
        after_gap = position > 0 and line > rows[position - 1][0] + 1
        # In a list of words, "frase" is one more word.
        in_list = all(len("".join(above).split()) == 1 for _, above in rows[:position]) and position > 1
        under_notes = position <= 4 and (after_gap or (max(counts) == 1 and not in_list))
        stands_out = under_notes or counts[position] > max(counts[:position], default=0)
        if stands_out and names_the_text(cells, text_column):
            return position
    usual = Counter(counts).most_common(1)[0][0]
    for position, (_, cells) in enumerate(rows[:MOST_TITLE_ROWS]):
        unnamed_index = not cells[0].strip() and counts[position] == usual - 1  # as pandas writes
        if 2 * counts[position] > usual or unnamed_index:
            return position
    return 0


def grid_frames(
    rows: Iterator[Row], name: str, settings: ReadSettings, header: bool, notes: Notes, ragged: bool = False
) -> Iterator[pl.DataFrame]:
    """`ragged` is for spreadsheets, whose rows stop at their last filled cell but cannot slip out of their columns."""
    sample: list[Row] = []
    size = 0
    for row in islice((row for row in rows if "".join(row[1]).strip(_BLANK) not in _NO_ROW), SAMPLE_ROWS):
        sample.append(row)
        if (size := size + sum(map(len, row[1])) + len(row[1])) > BLOCK and len(sample) > 1:
            break
    if not sample:
        return
    position = header_position(sample, settings.text_column) if header else 0
    unit, places = "row" if ragged else "line", notes.places
    for line, cells in sample[:position]:
        omit(notes.skipped_rows, "title", f"{unit} {line}: {quoted(*cells)}")
    top = sample[position][1]
    body = sample[position + header :]
    if ragged:
        top = top + [""] * (max(len(cells) for _, cells in sample) - len(top))
    width = len(top)
    while width > 1 and not top[width - 1].strip() and not any(_filled(cells[width - 1 : width]) for _, cells in body):
        width -= 1  # spreadsheets save columns that were only ever formatted
    check_columns(name, width)
    names = distinct_names(top[:width] if header else [""] * width)
    waiting: list[str] = []  # flat, since a list for each row keeps the garbage collector busy
    size = 0
    for line, cells in chain(body, rows):
        if (joined := "".join(cells)).strip(_BLANK) in _NO_ROW:
            continue
        if ragged and _filled(cells[width:]):  # a remark beside the table
            if waiting:
                yield _frame(waiting, names)
            waiting, size, width = [], 0, len(cells)
            names = distinct_names(names + [""] * (width - len(names)))
        elif ragged:
            cells = cells + [""] * (width - len(cells))
        if len(cells) != width:
            if len(cells) < width or _filled(cells[width:]):
                raise HubkitError(
                    "{name}, line {line}, has {count} cell(s), and line {sample} has {width}: "
                    "mend that row, or put quotes around a cell that holds the separator.",
                    name,
                    line,
                    len(cells),
                    sample[position][0],
                    width,
                )
            cells = cells[:width]
        if header and cells[0] == top[0] and cells == top[:width]:
            omit(notes.skipped_rows, "repeated_header", f"{unit} {line}")  # of files joined end to end
            continue
        waiting += cells
        if places is not None:
            places.append((None, line))
        if (size := size + len(joined) + 16 * width) > BLOCK:
            yield _frame(waiting, names)
            waiting, size = [], 0
    if waiting:
        yield _frame(waiting, names)


def _frame(cells: list[str], names: list[str]) -> pl.DataFrame:
    return pl.DataFrame([pl.Series(name, cells[at :: len(names)], pl.String) for at, name in enumerate(names)])
