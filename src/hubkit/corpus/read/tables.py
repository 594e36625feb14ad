"""Any table as frames of strings: whether it has a header, and which column holds the text."""

import re
from collections.abc import Iterator, Sequence

import polars as pl

from hubkit.core.errors import HubkitError
from hubkit.core.formats import (
    load_function,
)
from hubkit.core.messages import msg
from hubkit.core.progress import say
from hubkit.corpus.forms import asks_for_consent
from hubkit.corpus.names import fold
from hubkit.corpus.personal.columns import may_be_personal, personal_columns
from hubkit.corpus.read.files import SourceFile
from hubkit.corpus.read.limits import Unusable
from hubkit.corpus.read.notes import Notes, quoted
from hubkit.corpus.read.settings import ReadSettings

TEXT_NAMES = ("text", "texto", "textos", "texte", "testo", "testua")
LIKELY_NAMES = ("content", "contenido", "body", "cuerpo", "sentence", "frase", "oracion", "document", "documento")
PROSE_WORDS = 3  # in an average cell
UNNAMED = re.compile(r"column_\d+")
_FIGURES = r"^[\s+-]*\d[\d\s.,:/-]*$"  # a number, a date or a time
_STOPS = (".", "!", "。", "…")
CLEAR_LEAD = 3  # times the words of the next column
LONGEST_NAME = 200  # characters shown; a form's question must be whole, to be typed after an option


def say_header(name: str, columns: list[str]) -> None:
    say(
        "{name}: the first row, {value}, is taken for the header. If it is not, give --no-header.",
        name,
        quoted(*columns),
    )


def read_table(
    file: SourceFile, settings: ReadSettings, header: bool = True, notes: Notes | None = None
) -> Iterator[pl.DataFrame]:
    """Every cell is a string or null: lists and objects are JSON text, and class numbers are their names.

    Without `header`, the columns of a CSV, TSV or spreadsheet are `column_1`, `column_2` and so on.
    A field that first appears late in a JSON file is absent from the frames before it.
    """
    if not file.is_table:
        raise Unusable(file.name, msg("it is not a table (CSV, TSV, xlsx, JSON, JSONL or Parquet)"))
    own = notes or Notes()
    own.skipped_rows.clear()  # of an earlier reading, with or without a header
    own.removed_parts.clear()
    frames: Iterator[pl.DataFrame] = load_function(file.format.reader)(file, settings, header, own)
    if notes is None:  # the caller keeps no list of them
        for part, reason in own.unused.items():
            say("Not used: {name}: {reason}.", part, reason)
        for omission in own.skipped_rows + own.removed_parts:
            if omission.kind.startswith("hidden"):
                say("{file} has a hidden part, which is not used: {place}.", file.name, omission.place)
    return frames


def find_column(columns: Sequence[str], wanted: str | None) -> str | None:
    """The column of that name, or else the first that differs from it only in case, accents or surrounding space."""
    if wanted is None or wanted in columns:
        return wanted
    return next((column for column in columns if fold(column) == fold(wanted)), None)


def find_text_column(frame: pl.DataFrame, name: str, wanted: str | None) -> str:
    for spelling in [wanted] if wanted else TEXT_NAMES:
        if column := find_column(frame.columns, spelling):
            return column
    words = _mean_words(frame)
    ranked = sorted(words, key=lambda column: -words[column])
    if wanted:
        raise HubkitError(
            "{name} has no column {wanted}: give --text-column one of {ranked}.", name, wanted, listed(ranked)
        )
    filled = [column for column in ranked if words[column]]
    if not filled:
        raise Unusable(name, msg("none of its columns holds text"))
    private = never_guessed(frame)
    prose = [column for column in filled if words[column] >= PROSE_WORDS and column not in private]
    candidates = prose or [column for column in filled if column not in private]
    if not candidates:
        raise HubkitError(
            "The text column of {name} is unclear: give --text-column one of {filled}.", name, listed(filled)
        )
    best = candidates[0]
    if len(candidates) == 1 or (prose and words[best] >= CLEAR_LEAD * words[candidates[1]]):
        return best
    if [column for column in candidates if fold(column) in LIKELY_NAMES] == [best]:
        return best
    raise HubkitError(
        "The text column of {name} is unclear: give --text-column one of {filled}.", name, listed(candidates)
    )


def never_guessed(frame: pl.DataFrame) -> set[str]:
    """The columns about a person or their consent, which become the text or the label only when named."""
    short = {name for name in frame.columns if len(name.split()) <= PROSE_WORDS and may_be_personal(name)}
    return {*short, *personal_columns(frame.head(1000), frame.columns), *filter(asks_for_consent, frame.columns)}


def _mean_words(frame: pl.DataFrame) -> dict[str, float]:
    """By column, over the cells that are filled. Addresses and JSON are not prose."""
    words = {}
    for column in frame.head(1000).iter_columns():
        cells = column.filter(column != "").str.head(5000).str.replace_all(r'\S+://\S+|^\[?[\[{]"(?s:.*)', "")
        # Scripts without spaces count a word for every few letters.
        mean = cells.str.count_matches(r"[\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|[\p{L}\p{M}]{1,12}").mean()
        words[column.name] = mean if isinstance(mean, float) else 0.0
    return words


def listed(columns: list[str]) -> str:
    return ", ".join(column if len(column) <= LONGEST_NAME else f"{column[:LONGEST_NAME]}…" for column in columns)


def known_names(wanted: str | None) -> set[str]:
    return {*TEXT_NAMES, *LIKELY_NAMES, *([fold(wanted)] if wanted else [])}


def names_the_text(cells: list[str], wanted: str | None) -> bool:
    return not known_names(wanted).isdisjoint(map(fold, cells))


def lacks_header(names: list[str], wanted: str | None) -> bool:
    """Whether the supposed names of the columns are really the first row."""
    if names_the_text(names, wanted):
        return False
    if wanted:
        return bool(UNNAMED.fullmatch(wanted))
    if len(names) == 1:
        return len(names[0].split()) >= PROSE_WORDS or names[0].endswith(_STOPS)
    return any(" " in name and reads_like_a_sentence(name) for name in names) or all(map(reads_like_a_sentence, names))


def stands_out(column: pl.Series) -> bool:
    """Whether a column's name is unlike its cells: words above figures, or above a few repeated answers."""
    cells = column.filter(column != "")
    if cells.is_empty() or column.name in cells or UNNAMED.fullmatch(column.name):
        return False
    if cells.str.contains(_FIGURES).all():
        return not re.search(_FIGURES, column.name)
    distinct = cells.n_unique()
    if len(column.name.split()) >= PROSE_WORDS and distinct < len(cells):
        return not (2 * cells.str.len_chars() > len(column.name)).any()
    return len(cells) >= 4 * distinct and cells.unique_counts().min() != 1


def above_sentences(column: pl.Series) -> bool:
    return " " not in column.name and bool(column.str.contains(r"\S \S").all())


def reads_like_a_sentence(name: str) -> bool:
    """A form's questions are long too, but they are names."""
    return not name.endswith(("?", ":")) and (len(name.split()) >= 7 or name.endswith(_STOPS))
