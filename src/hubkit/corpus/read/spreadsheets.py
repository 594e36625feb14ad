"""xlsx workbooks, with each cell as the text that a person sees in it."""

import re
import warnings
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, time
from itertools import chain, groupby, islice
from typing import Any

import polars as pl
from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape

from hubkit.core.errors import HubkitError
from hubkit.core.messages import msg
from hubkit.corpus.names import fold
from hubkit.corpus.read.files import SourceFile, whole_bytes
from hubkit.corpus.read.grids import SAMPLE_ROWS, Row, grid_frames, header_position
from hubkit.corpus.read.limits import check_columns, check_whole
from hubkit.corpus.read.notes import Notes, Omission, omit
from hubkit.corpus.read.packages import open_package, read_part
from hubkit.corpus.read.records import as_cell
from hubkit.corpus.read.settings import ReadSettings
from hubkit.corpus.read.tables import TEXT_NAMES, lacks_header, names_the_text
from hubkit.corpus.read.worksheets import HiddenCells, RichText, filled_cells, open_workbook

LAST_ROW = 1_048_576  # Excel's own
_COLUMN_OPTIONS = ("text_column", "label_column", "pair_column", "split_column", "group_column", "consent_column")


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
            book = open_workbook(whole_bytes(file, settings))
            sheets = {s.title: _Sheet(s, file.name, settings) for s in book.worksheets if s.sheet_state == "visible"}
            frames = {title: sheet.frames(header) for title, sheet in sheets.items()}
    except HubkitError:
        raise
    except Exception:  # openpyxl has no error of its own for a malformed part
        raise HubkitError("{file} is damaged: open it in a spreadsheet program and save it again.", file.name) from None
    used = _sheets_of_data({title: found for title, found in frames.items() if found}, settings)
    headings = {heading for sheet in sheets.values() for heading in sheet.hidden_headings}
    headings -= {fold(column) for title in used for column in frames[title][0].columns}
    for option in _COLUMN_OPTIONS:
        if (wanted := getattr(settings, option, None)) and fold(wanted) in headings:
            raise HubkitError("The column {wanted} of {file} is hidden: show it to use it.", wanted, file.name)
    for number, title in enumerate((sheet.title for sheet in book.worksheets), 1):
        part = msg("{file}, sheet {title}", file.name, title)
        notes.unused.pop(part, None)  # from a first reading, with a header
        if title not in sheets:
            omit(notes.removed_parts, "hidden_sheet", msg("sheet {number}", number))  # its name is hidden too
        elif frames[title] and title not in used:
            notes.unused[part] = msg("it has other columns; save it apart to use it")
        else:
            own = sheets[title].notes
            if notes.places is not None:
                notes.places += [(title, line) for _, line in own.places or []]
            for kind, place, count in own.skipped_rows:
                omit(notes.skipped_rows, kind, msg("sheet {title}, {place}", title, place), count)
            notes.removed_parts += [
                found._replace(place=msg("sheet {title}, {place}", title, found.place)) for found in own.removed_parts
            ]
    return (frame for title in used for frame in frames[title])


def _sheets_of_data(sheets: dict[str, list[pl.DataFrame]], settings: ReadSettings) -> list[str]:
    """Those with a text column or, failing that, the largest and those headed like it. The others hold notes."""
    names = {fold(settings.text_column)} if settings.text_column else set(TEXT_NAMES)
    headers = {title: {fold(column) for column in frames[0].columns} for title, frames in sheets.items()}
    largest = max(sheets, key=lambda title: sum(frame.estimated_size() for frame in sheets[title]), default="")
    with_text = [title for title in sheets if headers[title] & names]
    return with_text or [title for title in sheets if headers[title] == headers[largest]]


class _Sheet:
    """A visible sheet, read without its hidden rows, columns and cells."""

    def __init__(self, sheet: Any, name: str, settings: ReadSettings) -> None:
        self.sheet, self.name, self.settings = sheet, name, settings
        self.hidden = HiddenCells(sheet)
        self.notes = Notes(places=[])
        self.hidden_headings: list[str] = []
        self.opening: dict[int, list[str]] = {}  # the first rows with their hidden cells, where the headings are
        self.hidden_cells: Counter[int] = Counter()  # by column

    def frames(self, header: bool) -> list[pl.DataFrame]:
        rows = self._rows()
        sample = list(islice(rows, SAMPLE_ROWS))
        top = self._header_line(sample, header)
        self.hidden.rows.discard(top)
        hidden_rows: list[int] = []

        def shown() -> Iterator[Row]:
            for row in chain(sample, rows):
                if row[0] in self.hidden.rows:
                    hidden_rows.append(row[0])
                else:
                    yield row

        frames = list(grid_frames(shown(), self.name, self.settings, header, self.notes, ragged=True))
        for _, run in groupby(enumerate(hidden_rows), key=lambda pair: pair[1] - pair[0]):
            lines = [line for _, line in run]
            place = msg("rows {line}-{lines}", lines[0], lines[-1]) if len(lines) > 1 else msg("row {line}", lines[0])
            omit(self.notes.skipped_rows, "hidden_row", place, len(lines))
        for at in sorted(self.hidden_cells):
            heading = self._heading(at, top, header)
            place = msg("column {letter} ({heading})", get_column_letter(at + 1), heading)
            if at in self.hidden.columns:
                self.hidden_headings.append(fold(heading))
                self.notes.removed_parts.append(Omission("hidden_column", place))
            else:
                self.notes.removed_parts.append(Omission("hidden_text", place, self.hidden_cells[at]))
        return frames

    def _rows(self) -> Iterator[Row]:
        """Each filled row, hidden or not, without its hidden cells."""
        for number, cells in filled_cells(self.sheet):
            if number > LAST_ROW:
                raise HubkitError("{name} has more rows than a spreadsheet can hold: save it as CSV.", self.name)
            check_columns(self.name, width := max(cells, default=0) + 1)
            texts = [""] * width
            for at, (value, style) in cells.items():
                texts[at] = _shown(value, self.hidden.style(style))
            concealed = list(self.hidden.in_row(number, cells))
            if not any(map(str.strip, texts)):
                continue
            if len(self.opening) < SAMPLE_ROWS:
                self.opening[number] = texts.copy()
            for at, rest in concealed:
                self.hidden_cells[at] += 1
                texts[at] = _shown(rest, None)
            if concealed and not any(map(str.strip, texts)):
                self.hidden.rows.add(number)
            if self.hidden.columns:
                texts = [text for at, text in enumerate(texts) if at not in self.hidden.columns]
            yield number, texts or [""]

    def _header_line(self, sample: list[Row], header: bool) -> int:
        """A hidden header still names the columns: without it, one that asks for consent would go unseen."""
        wanted = self.settings.text_column
        shown = [row for row in sample if row[0] not in self.hidden.rows]
        if not shown or not header:
            return shown[0][0] if shown else 0
        line, cells = shown[header_position(shown, wanted)]
        first, names = sample[header_position(sample, wanted)]
        if first >= line or first not in self.hidden.rows or names_the_text(cells, wanted) or not any(names):
            return line
        if names_the_text(names, wanted) or getattr(self.settings, "header", None):
            return first
        if lacks_header(names, None):
            return line
        raise HubkitError(
            "Row {first} of {name} is hidden, and may be the header: show it, or delete it.", first, self.name
        )

    def _heading(self, at: int, top: int, header: bool) -> str:
        cells = {line: "".join(row[at : at + 1]).strip() for line, row in self.opening.items()}
        heading, below = cells.get(top, ""), [cell for line, cell in cells.items() if line > top and cell]
        # Without a header the top cell is hidden text, unless it stands out above a few repeated answers.
        return heading if header or (heading not in below and len(set(below)) < len(below)) else ""


def _shown(value: Any, style: Any) -> str:
    if isinstance(value, str | RichText):
        text = str(value)
        return ((as_cell(unescape(text)) or "") if "_x" in text else text).replace("\r\n", "\n")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, int | float):
        if re.fullmatch("00+", style.number_format or ""):  # a postcode keeps its zeros in its format
            return f"{value:0{len(style.number_format)}.0f}"
        return str(value) if isinstance(value, int) else f"{value:.15g}"
    return str(value)
