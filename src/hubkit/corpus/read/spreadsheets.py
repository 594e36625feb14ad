"""xlsx workbooks, with each cell as the text that a person sees in it."""

import re
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from io import BytesIO
from typing import Any

import openpyxl
import polars as pl
from openpyxl.utils.escape import unescape

from hubkit.corpus.names import fold
from hubkit.corpus.read.columns import TEXT_NAMES
from hubkit.corpus.read.files import SourceFile, whole_bytes
from hubkit.corpus.read.grids import Row, grid_frames
from hubkit.corpus.read.limits import MAX_COLUMNS, check_columns, check_whole
from hubkit.corpus.read.notes import Notes
from hubkit.corpus.read.packages import open_package, read_part
from hubkit.corpus.read.records import as_cell
from hubkit.corpus.read.settings import ReadSettings
from hubkit.errors import HubkitError

LAST_ROW = 1_048_576  # Excel's own


def read_spreadsheet(file: SourceFile, settings: ReadSettings, header: bool, notes: Notes) -> Iterator[pl.DataFrame]:
    with open_package(file, settings) as package:
        package.getinfo("[Content_Types].xml")
        for part in package.namelist():
            if part.endswith((".xml", ".rels")):
                data = read_part(package, part, file)
                # Sheets are streamed, but a row at a time; the other parts are held whole.
                runs = re.split(rb"</(?:\w+:)?row>", data) if "worksheets/" in part else [data]
                check_whole(file.name, len(data), max(run.count(b"<") - run.count(b"</") for run in runs))
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            book = openpyxl.load_workbook(BytesIO(whole_bytes(file, settings)), read_only=True, data_only=True)
            places: dict[str, list[str]] = {s.title: [] for s in book.worksheets if s.sheet_state == "visible"}
            sheets = {
                title: list(grid_frames(_rows(book[title], file), file.name, settings, header, rows, ragged=True))
                for title, rows in places.items()
            }
    except HubkitError:
        raise
    except Exception:  # openpyxl has no error of its own for a malformed part
        raise HubkitError(f"{file.name} is damaged: open it in a spreadsheet program and save it again.") from None
    used = _sheets_of_data({title: frames for title, frames in sheets.items() if frames}, settings)
    for number, sheet in enumerate(book.worksheets, 1):
        title = sheet.title
        # A hidden sheet goes by its number, since these notes are published.
        part = f"{file.name}, sheet {title if title in sheets else number}"
        notes.unused.pop(part, None)  # from a first reading, with a header
        if title not in sheets:
            notes.unused[part] = "it is hidden; show it to use it"
        elif title in used:
            if notes.places is not None:
                notes.places += [f"sheet {title}, {place}" for place in places[title]]
        elif sheets[title]:
            notes.unused[part] = "it has other columns; save it apart to use it"
    return (frame for title in used for frame in sheets[title])


def _sheets_of_data(sheets: dict[str, list[pl.DataFrame]], settings: ReadSettings) -> list[str]:
    """Those with a text column or, failing that, the largest and those headed like it. The others hold notes."""
    names = {fold(settings.text_column)} if settings.text_column else set(TEXT_NAMES)
    headers = {title: {fold(column) for column in frames[0].columns} for title, frames in sheets.items()}
    largest = max(sheets, key=lambda title: sum(frame.estimated_size() for frame in sheets[title]), default="")
    with_text = [title for title in sheets if headers[title] & names]
    return with_text or [title for title in sheets if headers[title] == headers[largest]]


def _rows(sheet: Any, file: SourceFile) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs record a size that is too small
    for number, cells in enumerate(sheet.iter_rows(), 1):
        if number > LAST_ROW:
            raise HubkitError(f"{file.name} has more rows than a spreadsheet can hold: save it as CSV.")
        if len(cells) > MAX_COLUMNS and any(cell.value is not None for cell in cells[MAX_COLUMNS:]):
            check_columns(file.name, len(cells))
        yield number, [_shown(cell) for cell in cells[:MAX_COLUMNS]]


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return (as_cell(unescape(value)) or "").replace("\r\n", "\n")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, int | float):
        if re.fullmatch("00+", cell.number_format or ""):  # a postcode keeps its zeros in its format
            return f"{value:0{len(cell.number_format)}.0f}"
        return str(value) if isinstance(value, int) else f"{value:.15g}"
    return str(value)
