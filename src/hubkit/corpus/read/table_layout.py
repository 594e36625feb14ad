"""Tables saved as text, as a web page or as a document. Read as prose, a form would publish its names and refusals."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import polars as pl

from hubkit.core.formats import (
    load_function,
)
from hubkit.core.messages import msg
from hubkit.corpus.forms import asks_for_consent
from hubkit.corpus.personal.columns import may_be_personal
from hubkit.corpus.read.files import SourceFile
from hubkit.corpus.read.limits import Unusable
from hubkit.corpus.read.plain import SENTENCE_ENDS
from hubkit.corpus.read.settings import ReadSettings
from hubkit.corpus.read.tables import names_the_text, reads_like_a_sentence, stands_out

SAMPLE_ROWS = 200
TOP_ROWS = 8  # among which the header stands
LONGEST_TITLE = 500  # characters beside a table, however small it is

Rows = list[list[str]]


@dataclass(frozen=True)
class _TextTable(SourceFile):
    separator: str = "\t"

    @property
    def suffix(self) -> str:
        return ".tsv" if self.separator == "\t" else ".csv"


def as_table(file: SourceFile, opening: str, text_column: str | None) -> SourceFile | None:
    """The text file as a CSV or TSV, if it is plainly a table with a header."""
    top = "\n".join(opening.split("\n", 2 * TOP_ROWS)[: 2 * TOP_ROWS])
    for separator in "\t;,|":
        # Punctuation has a space after it, so most prose is spared the parsing.
        may_part = separator in top and (separator in "\t|" or _may_be_header(top, separator))
        if may_part and _is_table(io.StringIO(opening), separator, text_column):
            return _TextTable(**vars(file), separator=separator)
    return None


def _may_be_header(top: str, mark: str) -> bool:
    return bool(
        re.search(rf"{mark}\S", top) or re.search(rf"\n[^\n.{mark}]{{1,40}}{mark} [^\n.]{{1,200}}\n", f"\n{top}")
    )


def _is_table(lines: Iterable[str], separator: str, text_column: str | None) -> bool:
    rows: Rows = []
    with suppress(csv.Error):
        rows += islice((row for row in csv.reader(lines, delimiter=separator) if "".join(row).strip()), SAMPLE_ROWS)
    if len(rows) < 2:
        return False
    width = max((count, width) for width, count in Counter(map(len, rows)).items())[1]
    start = next((at for at, row in enumerate(rows) if len(row) == width and 2 * sum(map(bool, row)) > width), TOP_ROWS)
    if width < 2 or start >= min(TOP_ROWS, len(rows)):
        return False
    header, body = rows[start], [row for row in rows[start + 1 :] if len(row) >= width]
    if not body or len(rows) - start - 1 - len(body) > max(min(2, len(body) - 1), len(body) / 4):  # notes under it
        return False
    names = [cell.strip() for cell in header]
    # A long opening is prose, and a time or a speaker's label opens a turn.
    if _size(rows[:start]) > LONGEST_TITLE or re.fullmatch(r"[\W\d]+", names[0]) or (width == 2 and ":" in names[0]):
        return False
    if names_the_text(names, text_column):
        return True
    if all(name.endswith((".", "!")) for name in names[:2]):  # a sentence and its translation
        return False
    if separator in ",;" and all(cell.startswith(" ") for cell in header[1:]):  # as punctuation is
        return width > 2 and _form_headings(names, body) > 1
    if _form_headings(names, body):
        return True
    plain_names = not any(reads_like_a_sentence(name) or name[:1].isdigit() for name in names)
    columns = (pl.Series(name, cells) for name, *cells in zip(names, *body, strict=False))
    return len(body) > 2 and plain_names and any(map(stands_out, columns))


def _size(rows: Rows) -> int:
    return sum(len(cell) for row in rows for cell in row)


def _form_headings(names: list[str], body: Rows) -> int:
    """How many ask who someone is, or for consent. "What is your name?" above other sentences is one more of them."""

    def is_sentence(cell: str) -> bool:
        return cell.strip().endswith(SENTENCE_ENDS) or len(cell.split()) > 5

    return sum(
        (may_be_personal(name) or asks_for_consent(name))
        and (not is_sentence(name.rstrip(":")) or 2 * sum(map(is_sentence, cells)) < len(cells) or _repeats(cells))
        for name, *cells in zip(names, *body, strict=False)
    )


def _repeats(cells: list[str]) -> bool:
    return 2 * len(set(cells)) <= len(cells)


def refuse_form(file: SourceFile, settings: ReadSettings, prose: str) -> None:
    """Raise `Unusable` for a page or document whose prose is mostly tables with a personal or consent heading."""
    size = 0
    for rows in load_function(file.format.tables)(file, settings) if file.format.tables else ():
        for at, names in enumerate(rows[:TOP_ROWS]):
            body = [row for row in rows[at + 1 :] if len(row) >= len(names)]
            # Above the header stand only titles, and a sheet's column letters.
            if sum(len(name) > 2 for name in names) > 1 and body:
                size += _size(rows) if _form_headings(names, body[:SAMPLE_ROWS]) else 0
                break
    if 2 * size > len(prose):
        raise Unusable(file.name, msg("it is a table with a column about people or consent; save the table as CSV"))
