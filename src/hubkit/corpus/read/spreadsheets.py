"""xlsx workbooks, with each cell as the text that a person sees in it."""

import re
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from io import BytesIO
from itertools import chain
from typing import Any

import openpyxl
import polars as pl
from openpyxl.utils.escape import unescape

from hubkit.corpus.read.columns import TEXT_NAMES, fold
from hubkit.corpus.read.files import SourceFile, whole_bytes
from hubkit.corpus.read.grids import Row, grid_frames
from hubkit.corpus.read.limits import MAX_COLUMNS, check_columns, check_whole
from hubkit.corpus.read.packages import open_package, read_part
from hubkit.corpus.read.records import as_cell
from hubkit.corpus.read.settings import ReadSettings
from hubkit.errors import HubkitError
from hubkit.progress import say

LAST_ROW = 1_048_576  # Excel's own


def read_spreadsheet(file: SourceFile, settings: ReadSettings, header: bool = True) -> Iterator[pl.DataFrame]:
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
            sheets = {
                sheet.title: list(grid_frames(_rows(sheet, file), file.name, settings, header, ragged=True))
                for sheet in book.worksheets
                if sheet.sheet_state == "visible"
            }
    except HubkitError:
        raise
    except Exception:  # openpyxl has no error of its own for a malformed part
        raise HubkitError(f"{file.name} is damaged: open it in a spreadsheet program and save it again.") from None
    return chain.from_iterable(
        _sheets_of_data({name: frames for name, frames in sheets.items() if frames}, file, settings)
    )


def _sheets_of_data(
    sheets: dict[str, list[pl.DataFrame]], file: SourceFile, settings: ReadSettings
) -> Iterator[list[pl.DataFrame]]:
    """Those with a text column or, failing that, the largest and those headed like it. The others hold notes."""
    names = {fold(settings.text_column)} if settings.text_column else set(TEXT_NAMES)
    headers = {title: {fold(column) for column in frames[0].columns} for title, frames in sheets.items()}
    largest = max(sheets, key=lambda title: sum(frame.estimated_size() for frame in sheets[title]), default="")
    with_text = [title for title in sheets if headers[title] & names]
    for title, frames in sheets.items():
        if title in with_text if with_text else headers[title] == headers[largest]:
            yield frames
        else:
            say(f"{file.name}: the sheet {title} is not used, because it has other columns. Save it apart to use it.")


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
