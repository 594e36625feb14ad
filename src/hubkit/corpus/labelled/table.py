"""A table of examples: whether it has a header, and which column plays which part."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import polars as pl

from hubkit.core.errors import HubkitError
from hubkit.core.messages import msg
from hubkit.corpus.labelled.settings import LabelledSettings
from hubkit.corpus.labelled.splits import SPLIT_OF_WORD
from hubkit.corpus.names import fold
from hubkit.corpus.read.files import SourceFile
from hubkit.corpus.read.limits import Unusable
from hubkit.corpus.read.notes import Notes
from hubkit.corpus.read.tables import (
    LIKELY_NAMES,
    TEXT_NAMES,
    above_sentences,
    find_column,
    lacks_header,
    listed,
    read_table,
    say_header,
    stands_out,
)

LABEL_NAMES = ("label", "etiqueta", "labels", "gold_label", "class", "clase", "category", "categoria")
LABEL_NAMES_TOO = ("sentiment", "sentimiento", "polarity", "polaridad", "topic", "tema", "target")
SCORE_NAMES = ("score", "puntuacion", "rating", "rank", "stars", "estrellas", "nota", "similarity")
SPLIT_NAMES = ("split", "particion", "partition", "conjunto")
PAIR_NAMES = [
    ("text", "text_pair"),
    ("text", "target"),
    ("source", "target"),
    ("src", "tgt"),
    ("input", "output"),
    ("premise", "hypothesis"),
    ("premisa", "hipotesis"),
    ("original", "traduccion"),
    ("origen", "destino"),
    *[
        (stem + first, stem + second)
        for stem in ("sentence", "text", "question", "texto", "frase", "oracion")
        for first, second in (("1", "2"), ("_1", "_2"), (" 1", " 2"), ("_a", "_b"))
    ],
]
_KNOWN = {*TEXT_NAMES, *LIKELY_NAMES, *LABEL_NAMES, *SCORE_NAMES, "id", "tokens", "question", "es", "en"}
_KNOWN |= {name for pair in PAIR_NAMES for name in pair}


@dataclass(frozen=True)
class Table:
    frame: pl.DataFrame
    name: str
    header: bool = True
    notes: Notes = field(default_factory=Notes)

    def find(self, names: Sequence[str], taken: Collection[str] = ()) -> str | None:
        free = [column for column in self.frame.columns if column not in taken]
        return next((column for name in names for column in free if fold(column) == name), None)

    def chosen(self, wanted: str | None, option: str) -> str | None:
        """The column that an option names, by its name or its number."""
        if (column := find_column(self.frame.columns, wanted)) or wanted is None:
            return column
        if wanted.isdecimal() and 0 < int(wanted) <= self.frame.width:
            return self.frame.columns[int(wanted) - 1]
        raise HubkitError(
            "{name} has no column {wanted}: give {option} one of {columns}.", self.name, wanted, option, self.listed()
        )

    def listed(self, taken: Collection[str] = ()) -> str:
        return listed([column for column in self.frame.columns if column not in taken])

    def unclear(self, part: str, option: str, taken: Collection[str] = ()) -> HubkitError:
        if not self.listed(taken):
            return HubkitError("{name} has no {part} column, only {columns}: add one.", self.name, part, self.listed())
        return HubkitError(
            "The {part} column of {name} is unclear: give {option} one of {taken}.",
            part,
            self.name,
            option,
            self.listed(taken),
        )

    def place(self, row: int) -> str:
        place = msg("example {number}", row + 1)
        if self.notes.places:
            sheet, line = self.notes.places[row]
            place = msg("sheet {title}, {place}", sheet, msg("row {line}", line)) if sheet else msg("line {line}", line)
        return msg("{name}, {place},", self.name, place)

    def refuse(self, wrong: pl.Series, problem: str) -> None:
        if wrong.any():
            problem = msg("{problem} ({count} rows are like it)", problem, wrong.sum()) if wrong.sum() > 1 else problem
            raise HubkitError("{place} {problem}.", self.place(wrong.arg_true()[0]), problem)


def load_table(file: SourceFile, settings: LabelledSettings) -> Table:
    if file.format.kind == "records" or settings.header is not None:
        return _read(file, settings, settings.header is not False)
    try:
        table = _read(file, settings, header=True)
    except Unusable:  # its one row may be an example
        table = _read(file, settings, header=False)
        if not lacks_header([cell or "" for cell in table.frame.row(0)], None):
            raise
        return table
    return table if _has_header(table, settings) else _read(file, settings, header=False)


def _read(file: SourceFile, settings: LabelledSettings, header: bool) -> Table:
    # Naming the text column by its number must not make a row that holds that number look like the header.
    hint = None if (settings.text_column or "").isdecimal() else settings.text_column
    notes = Notes(places=[], table=True)
    frames = list(read_table(file, settings.model_copy(update={"text_column": hint}), header, notes))
    if not any(frame.height for frame in frames):
        raise Unusable(file.name, msg("it has no rows"))
    return Table(pl.concat(frames, how="diagonal"), file.name, header, notes)


def _has_header(table: Table, settings: LabelledSettings) -> bool:
    names = table.frame.columns
    wanted = [settings.text_column, settings.label_column, settings.pair_column]
    if table.find([fold(name) for name in wanted if name and not name.removeprefix("column_").isdecimal()]):
        return True
    if any(name in table.frame[name] for name in names):
        return False
    if table.find(sorted(_KNOWN)):
        return True
    if lacks_header(names, None):
        return False
    if any(re.fullmatch(r"-?\d+([.,]\d+)?", name) for name in names):
        return False
    if any(map(stands_out, table.frame.iter_columns())):
        return True
    if any(map(above_sentences, table.frame.iter_columns())):
        say_header(table.name, names)
        return True
    raise HubkitError(
        "The first row of {name} may be a header or an example: give --header or --no-header.", table.name
    )


def with_other_columns(
    table: Table, examples: pl.DataFrame, used: Collection[str], settings: LabelledSettings
) -> pl.DataFrame:
    """Add the table's split, group, source and remaining columns to its examples."""
    used = {*used}
    if group := table.chosen(settings.group_column, "--group-column"):
        examples = examples.with_columns(_group=table.frame[group].str.strip_chars().replace("", None))
    if split := table.chosen(settings.split_column, "--split-column") or _split_column(table, used):
        examples = examples.with_columns(_split=_splits(table, split))
        used.add(split)
    if source := table.find(["source"], used):
        examples = examples.with_columns(source=table.frame[source].replace("", None))
        used.add(source)
    for column in table.frame.drop(used).iter_columns():
        name = column.name
        while name.startswith("_") or fold(name) in {"source", *map(fold, examples.columns)}:
            name = f"original_{name.lstrip('_')}"
        examples = examples.with_columns(column.alias(name))
    return examples


def _split_column(table: Table, used: Collection[str]) -> str | None:
    column = table.find(SPLIT_NAMES, used)
    return column if column and any(fold(v or "") in SPLIT_OF_WORD for v in table.frame[column].unique()) else None


def _splits(table: Table, column: str) -> pl.Series:
    cells = table.frame[column].fill_null("")
    known = {value: SPLIT_OF_WORD.get(fold(value)) for value in cells.unique()}
    splits = cells.replace_strict(known, return_dtype=pl.String)
    table.refuse(
        splits.is_null() & (cells.str.strip_chars() != ""),
        msg("has an unknown value under {column}: write train, validation or test", column),
    )
    return splits
