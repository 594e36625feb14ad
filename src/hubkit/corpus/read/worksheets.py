"""The cells of a worksheet, and which rows, columns and cells a spreadsheet program does not show."""

import re
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from typing import Any, NamedTuple

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.colors import COLOR_INDEX, Color
from openpyxl.utils import range_boundaries
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
from openpyxl.xml.functions import iterparse

from hubkit.corpus.read.limits import MAX_COLUMNS
from hubkit.corpus.read.markup import BLACK, WHITE

_SHARED, _INLINE, _RUN, _TEXT, _FONT, _COLOUR = (
    f"{{{SHEET_MAIN_NS}}}{name}" for name in ("si", "is", "r", "t", "rPr", "color")
)

Cells = dict[int, tuple[Any, int]]  # by column, from 0: the value, and the number of its style

NARROWEST = 0.5  # characters of a column's width, or points of a row's height
_TAG = re.compile(rb"<(?:\w+:)?(row|col|sheetFormatPr|mergeCell)\b([^<>]*)>")
_ATTRIBUTE = re.compile(rb"""(\w+)\s*=\s*["']([^"']*)""")
# Each of these can put a colour behind a cell that has no fill.
_BACKDROP = re.compile(rb"<(?:\w+:)?(?:tablePart|conditionalFormatting|picture)\b")


class RichText(NamedTuple):
    runs: list[tuple[str, Any]]  # each with its colour, or None where it has the cell's

    def __str__(self) -> str:
        return "".join(text for text, _ in self.runs)


def open_workbook(data: bytes) -> Any:
    reader = _Workbook(BytesIO(data), read_only=True, data_only=True)
    reader.read()
    return reader.wb


def filled_cells(sheet: Any) -> Iterator[tuple[int, Cells]]:
    """With the number of each row that the file lists."""
    book = sheet.parent
    with sheet._get_source() as xml:
        parser = _Worksheet(xml, sheet._shared_strings, True, book.epoch, book._date_formats, book._timedelta_formats)
        for number, cells in parser.parse():
            yield number, {c["column"] - 1: (c["value"], c["style_id"] or 0) for c in cells if c["value"] is not None}


class _Workbook(ExcelReader):
    def read_strings(self) -> None:
        if (part := self.package.find(SHARED_STRINGS)) is not None:
            with self.archive.open(part.PartName[1:]) as xml:
                self.shared_strings = [_take_string(item) for _, item in iterparse(xml) if item.tag == _SHARED]


class _Worksheet(WorkSheetParser):
    def parse_cell(self, element: Any) -> Any:
        if element.get("t") != "inlineStr" or (item := element.find(_INLINE)) is None:
            return super().parse_cell(element)
        element.remove(item)
        return super().parse_cell(element) | {"value": _take_string(item)}


def _take_string(item: Any) -> str | RichText:
    plain, runs = item.findtext(_TEXT, ""), item.findall(_RUN)
    item.clear()
    return RichText([(plain, None), *map(_run, runs)]) if runs else plain


def _run(run: Any) -> tuple[str, Any]:
    colour = run.find(f"{_FONT}/{_COLOUR}")
    return run.findtext(_TEXT, ""), None if colour is None else Color.from_tree(colour)


class HiddenCells:
    """openpyxl's streaming mode gives no sizes of rows or columns, so they are taken from the sheet's XML."""

    def __init__(self, sheet: Any) -> None:
        with sheet._get_source() as source:
            xml = source.read()
        self.style = cache(lambda number: ReadOnlyCell(sheet, 1, 1, None, style_id=number))
        self.rows: set[int] = set()
        self.columns: set[int] = set()  # from 0
        self._merges: list[tuple[int, int, int, int]] = []  # the topmost last
        self._merged: dict[int, tuple[int, Any]] = {}  # by column: the range's last row, and the value that it shows
        self._styles: dict[tuple[int, type], bool] = {}
        self._on_white = not _BACKDROP.search(xml)
        row, height = 0, b"15"
        for tag, attributes in _TAG.findall(xml):
            given = dict(_ATTRIBUTE.findall(attributes))
            hidden = given.get(b"hidden") in (b"1", b"true")
            if tag == b"row":
                row = int(float(given.get(b"r", row + 1)))
                if hidden or float(given.get(b"ht", height)) < NARROWEST:
                    self.rows.add(row)
            elif tag == b"col":
                span = range(int(given[b"min"]) - 1, min(int(given.get(b"max", given[b"min"])), MAX_COLUMNS))
                hidden = hidden or float(given.get(b"width", 1)) < NARROWEST
                (self.columns.update if hidden else self.columns.difference_update)(span)
            elif tag == b"mergeCell":
                left, top, right, bottom = range_boundaries(given[b"ref"].decode())
                self._merges.append((top or 1, (left or 1) - 1, min(right or MAX_COLUMNS, MAX_COLUMNS), bottom or 1))
            else:
                # By itself, zeroHeight hides only the rows that the file does not list, which are empty.
                if given.get(b"zeroHeight") in (b"1", b"true"):
                    height = given.get(b"defaultRowHeight", height)
                if float(given.get(b"defaultColWidth", 1)) < NARROWEST:
                    self.columns.update(range(MAX_COLUMNS))
        self._merges.sort(reverse=True)

    def in_row(self, row: int, cells: Cells) -> Iterator[tuple[int, str]]:
        """The position of each cell that is not wholly shown, and what is shown of it. Rows must come in order."""
        while self._merges and self._merges[-1][0] <= row:
            top, left, right, bottom = self._merges.pop()
            shown = cells[left][0] if top == row and left in cells else None
            self._merged |= dict.fromkeys(range(left, right), (bottom, shown))
        for at, (value, style) in cells.items():
            if (key := (style, type(value))) not in self._styles:
                hides = _format_hides(self.style(style).number_format or "", isinstance(value, str | RichText))
                self._styles[key] = hides or (not isinstance(value, RichText) and self._blends_in(style))
            covered = at in self._merged and row <= self._merged[at][0] and value != self._merged[at][1]
            if covered or self._styles[key] or at in self.columns:
                yield at, ""
            elif isinstance(value, RichText):
                parts = (
                    " " * (text != text.strip()) if text.strip() and self._blends_in(style, colour) else text
                    for text, colour in value.runs
                )
                if (rest := "".join(parts)) != str(value):
                    yield at, rest.strip()

    def _blends_in(self, style: int, colour: Any = None) -> bool:
        cell = self.style(style)
        text, pattern = _colour(colour or cell.font.color), getattr(cell.fill, "patternType", "gradient")
        if pattern is None:
            return self._on_white and text == WHITE
        return pattern == "solid" and text == _colour(cell.fill.fgColor) is not None


def _format_hides(number_format: str, is_text: bool) -> bool:
    """A format has up to three sections for numbers, then one for text, where `@` stands for the text."""
    sections = re.sub(r'"[^"]*"', "", number_format).split(";")
    if is_text:
        return len(sections) == 4 and not re.search("@|General", sections[3])
    return len(sections) > 1 and not re.search(r'[^;"*\\ ]', ";".join(number_format.split(";")[:3]))


def _colour(colour: Any) -> str | None:
    """None where the program chooses it, to stand out."""
    if colour is None or colour.type == "auto":
        return None
    if colour.type == "indexed":
        return COLOR_INDEX[colour.indexed][-6:] if colour.indexed < 64 else None
    name = {0: WHITE, 1: BLACK}.get(colour.theme, str(colour.theme)) if colour.type == "theme" else colour.rgb[-6:]
    return f"{name.upper()}{colour.tint or ''}"
