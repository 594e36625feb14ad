"""openpyxl's parsers, with a quicker reading of strings that also keeps the colours of their parts."""

from collections.abc import Iterator
from io import BytesIO
from typing import Any, NamedTuple

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.colors import Color
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
from openpyxl.xml.functions import iterparse

_SHARED, _INLINE, _RUN, _TEXT, _FONT, _COLOUR = (
    f"{{{SHEET_MAIN_NS}}}{name}" for name in ("si", "is", "r", "t", "rPr", "color")
)

Cells = dict[int, tuple[Any, int]]  # by column, from 0: the value, and the number of its style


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
