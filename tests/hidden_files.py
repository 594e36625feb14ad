"""Writers of files with a hidden part, one for each format and way of hiding.

Each takes `(path, visible, secret)`. A reader must give every sentence of `visible`, and never `secret`.
"""

from functools import partial

import openpyxl
from openpyxl.styles import Font, PatternFill
from openpyxl.styles.colors import Color


def _workbook(hide, path, visible, secret):
    book = openpyxl.Workbook()
    for text in ["texto", *visible]:
        book.active.append([text])
    hide(book.active, secret)
    book.save(path)


def _row(**dimension):
    def hide(sheet, secret):
        sheet.insert_rows(3)
        sheet["A3"] = secret
        for name, value in dimension.items():
            setattr(sheet.row_dimensions[3], name, value)

    return hide


def _filtered_row(sheet, secret):
    _row(hidden=True)(sheet, secret)
    sheet.auto_filter.ref = sheet.dimensions
    sheet.auto_filter.add_filter_column(0, [cell.value for cell in sheet["A"][1:] if cell.value != secret])


def _first_row(sheet, secret):
    sheet.insert_rows(1)
    sheet["A1"] = secret
    sheet.row_dimensions[1].hidden = True


def _rows_of_no_height(sheet, secret):
    for row in range(1, sheet.max_row + 1):
        sheet.row_dimensions[row].height = 15
    sheet.append([secret])
    sheet.sheet_format.zeroHeight, sheet.sheet_format.defaultRowHeight = True, 0


def _columns(hide_them):
    def hide(sheet, secret):
        for row in range(1, sheet.max_row + 1):
            for column, heading in {"B": "notas", "C": "apuntes"}.items():
                sheet[f"{column}{row}"] = heading if row == 1 else secret
        hide_them(sheet)

    return hide


def _each_column(**dimension):
    def hide(sheet):
        for column in "BC":
            for name, value in dimension.items():
                setattr(sheet.column_dimensions[column], name, value)

    return _columns(hide)


def _columns_of_no_width(sheet):
    sheet.column_dimensions["A"].width = 40
    sheet.sheet_format.defaultColWidth = 0


def _cell(**style):
    def hide(sheet, secret):
        _row()(sheet, secret)
        for name, value in style.items():
            setattr(sheet["A3"], name, value)

    return hide


def _under_a_merge(sheet, secret):
    _row()(sheet, secret)
    sheet.merged_cells.add("A2:A3")


def _sheet(state):
    def hide(sheet, secret):
        other = sheet.parent.create_sheet("Aparte")
        other["A1"], other["A2"], other.sheet_state = "texto", secret, state

    return hide


_XLSX = {
    "row": _row(hidden=True),
    "flat-row": _row(height=0.1),
    "grouped-row": _row(hidden=True, outlineLevel=1),
    "filtered-row": _filtered_row,
    "first-row": _first_row,
    "default-rows": _rows_of_no_height,
    "column": _each_column(hidden=True),
    "narrow-column": _each_column(width=0.1),
    "grouped-columns": _columns(lambda sheet: sheet.column_dimensions.group("B", "C", hidden=True)),
    "default-columns": _columns(_columns_of_no_width),
    "format": _cell(number_format=";;;"),
    "masked": _cell(number_format=';;;"***"'),
    "white": _cell(font=Font(color="FFFFFF")),
    "theme-white": _cell(font=Font(color=Color(theme=0))),
    "blacked-out": _cell(font=Font(color="000000"), fill=PatternFill("solid", fgColor="000000")),
    "merged": _under_a_merge,
    "sheet": _sheet("hidden"),
    "very-hidden-sheet": _sheet("veryHidden"),
}

HIDDEN_FILES = {
    f"{way}.{suffix}": partial(write, hide)
    for suffix, write, ways in [
        ("xlsx", _workbook, _XLSX),
    ]
    for way, hide in ways.items()
}
