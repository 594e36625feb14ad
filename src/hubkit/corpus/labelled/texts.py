"""Examples that are one or two texts: classification, regression, pairs and parallel text."""

from collections.abc import Collection

import polars as pl

from hubkit.core.errors import HubkitError
from hubkit.core.messages import msg
from hubkit.core.progress import say
from hubkit.core.task_schemas import TaskSchema
from hubkit.corpus.labelled.settings import LabelledSettings
from hubkit.corpus.labelled.table import (
    LABEL_NAMES,
    LABEL_NAMES_TOO,
    PAIR_NAMES,
    SCORE_NAMES,
    SPLIT_NAMES,
    Table,
    with_other_columns,
)
from hubkit.corpus.read.files import SourceFile, line_blocks
from hubkit.corpus.read.limits import Unusable
from hubkit.corpus.read.notes import Notes, omit
from hubkit.corpus.read.records import as_cell, parse_json
from hubkit.corpus.read.tables import find_text_column, never_guessed

NO_LABELS = msg("its label column is empty")


def table_examples(table: Table, schema: TaskSchema, settings: LabelledSettings) -> pl.DataFrame:
    if schema.layout == "bitext" and table.find(["translation"]):
        table = _spread_translations(table)
    text = table.chosen(settings.text_column, "--text-column")
    label = _label_column(table, schema, settings, text) if schema.answers else None
    taken = [label] if label else []
    if len(schema.inputs) == 2:
        both = _two_texts(table, text, table.chosen(settings.pair_column, "--pair-column"), taken)
        parts = dict(zip(schema.inputs, both, strict=True))
    else:
        parts = {"text": text or find_text_column(table.frame.drop(taken), table.name, None)}
    if len({*parts.values(), *taken}) < len(parts) + len(taken):
        raise HubkitError(
            "One column of {name} is given for two parts: choose among {columns}.", table.name, table.listed()
        )
    examples = pl.DataFrame({part: table.frame[column] for part, column in parts.items()})
    for part, column in parts.items():
        table.refuse(examples[part].is_null(), msg("has no {column}: fill it in, or remove the row", column))
    _refuse_title_and_total(table, examples)
    if label:
        examples = examples.with_columns(label=_labels(table, label, schema))
    return with_other_columns(table, examples, [*parts.values(), *taken], settings)


def _refuse_title_and_total(table: Table, texts: pl.DataFrame) -> None:
    """A spreadsheet's title or total must not become an example."""
    row = pl.int_range(pl.len())
    title = (row == 0) & (pl.nth(-1).str.strip_chars() == "") & (not table.header)
    total = (row == pl.len() - 1) & pl.col("text").str.contains(r"^\s*(Total|TOTAL)(es|ES)?:?\s*$")
    table.refuse(texts.select(title).to_series(), msg("looks like a title: remove the rows above the first example"))
    table.refuse(texts.select(total).to_series(), msg("looks like a spreadsheet's total: remove it, or move it up"))


def _label_column(table: Table, schema: TaskSchema, settings: LabelledSettings, text: str | None) -> str:
    if column := table.chosen(settings.label_column, "--label-column"):
        return column
    names = [*LABEL_NAMES] if schema.label_column else [*LABEL_NAMES[:4], *SCORE_NAMES]
    taken = [column for column in (text, table.find(SPLIT_NAMES), table.find(["source"])) if column]
    if column := table.find(names, taken):
        return column
    free = table.frame.drop([*taken, *never_guessed(table.frame) - {*taken}], strict=False)
    if not schema.label_column:  # a score, not a class
        likely = [cells.name for cells in free.iter_columns() if _numbers(cells).is_not_null().any()]
    else:
        likely = [column for name in (*LABEL_NAMES_TOO, *SCORE_NAMES) if (column := table.find([name], taken))]
        likely = likely or [cells.name for cells in free.iter_columns() if _looks_like_labels(cells)]
    if len(likely) != 1:
        raise table.unclear(msg("label"), "--label-column", taken if table.frame.width > 1 else table.frame.columns)
    say(
        "{name}: the labels are taken from the column {likely}. Name another with --label-column.",
        table.name,
        likely[0],
    )
    return likely[0]


def _looks_like_labels(cells: pl.Series) -> bool:
    return 1 < cells.n_unique() <= min(200, max(2, len(cells) * 2 // 3)) and not (cells.str.len_chars() > 60).any()


def _numbers(cells: pl.Series) -> pl.Series:
    return cells.str.strip_chars().str.replace(",", ".").str.replace("−", "-").cast(pl.Float64, strict=False)


def _labels(table: Table, column: str, schema: TaskSchema) -> pl.Series:
    cells = table.frame[column].fill_null("").str.strip_chars()
    if (cells == "").all():
        raise Unusable(table.name, NO_LABELS)
    table.refuse(cells == "", msg("has nothing under {column}: label it, or remove the row", column))
    if schema.label_column:
        table.refuse(
            cells.str.contains(r'^\[\s*["\d].*\]$'), msg("has a list under {column}: give one label a row", column)
        )
        return cells.str.replace(r"^(-?\d+)[.,]0+$", "$1")  # a spreadsheet writes the label 1 as 1.0
    numbers = _numbers(cells)
    table.refuse(
        ~numbers.is_finite().fill_null(False), msg("has no plain number under {column}: write it like 1234.5", column)
    )
    # A comma before three digits is a decimal mark only if another row shows it; likewise a point among whole numbers.
    for mark in ",.":
        marked, grouped = cells.str.contains(mark, literal=True), cells.str.contains(rf"^-?[1-9]\d?\d?[{mark}]\d{{3}}$")
        others = cells.filter(~marked)
        if (marked == grouped).all() and (mark == "," or others.str.contains(r",|^\d{3}$").any()):
            table.refuse(
                grouped,
                msg(
                    "has a number under {column} whose '{mark}' may mark thousands: write it like 1234.5", column, mark
                ),
            )
    return numbers


def _two_texts(table: Table, first: str | None, second: str | None, taken: Collection[str]) -> tuple[str, str]:
    if first and second:
        return first, second
    for names in PAIR_NAMES:
        one, other = (table.find([name], taken) for name in names)
        if one and other and first in (None, one) and second in (None, other):
            return one, other
    free = table.frame.drop([column for column in (first, second, *taken) if column], strict=False).head(1000)
    needed = 2 - bool(first) - bool(second)
    prose = [
        cells.name for cells in free.drop(never_guessed(free)).iter_columns() if cells.str.contains(r"\p{L}").any()
    ]
    if len(prose) > needed:
        prose = [name for name in prose if free[name].str.contains(r"\S \S|[\p{Han}\p{Thai}]").any()]
    if len(prose) != needed:
        part, option = (
            (msg("second text"), "--pair-column")
            if first
            else (msg("text"), msg("--text-column and --pair-column each"))
        )
        raise table.unclear(part, option, taken)
    return first or prose[0], second or prose[-1]


def _spread_translations(table: Table) -> Table:
    """The Hub keeps parallel text as one column of `{"en": ..., "es": ...}`."""
    column = table.find(["translation"]) or ""
    cells = table.frame[column].fill_null("")
    if not cells.str.starts_with('{"').all():
        return table
    rows = [parse_json(cell, table.name) for cell in cells]
    sides = {side: [as_cell(row.get(side)) for row in rows] for side in rows[0]}
    return Table(table.frame.drop(column).with_columns(pl.DataFrame(sides)), table.name, notes=table.notes)


def aligned_examples(
    first: SourceFile, second: SourceFile, settings: LabelledSettings, notes: Notes | None = None
) -> pl.DataFrame:
    """Two files whose lines translate each other."""
    texts, targets = (_lines(file, settings) for file in (first, second))
    if len(texts) != len(targets):
        raise HubkitError(
            "{name} has {count} [line|lines] and {second_name} has {targets}: each line must face its translation.",
            first.name,
            len(texts),
            second.name,
            len(targets),
        )
    pairs = pl.DataFrame({"text": texts, "target": targets}, schema={"text": pl.String, "target": pl.String})
    empty = (pairs["text"] == "") & (pairs["target"] == "")
    if notes and empty.any():
        omit(notes.skipped_rows, "empty", msg("line {line}", empty.arg_true()[0] + 1), int(empty.sum()))
    return pairs.filter(~empty)


def _lines(file: SourceFile, settings: LabelledSettings) -> list[str]:
    lines = [line for _, block in line_blocks(file, settings) for line in block.removesuffix("\n").split("\n")]
    while lines and not lines[-1].strip():
        lines.pop()
    return lines
