"""Tagged tokens, from CoNLL and CoNLL-U files or from a table's lists."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

import polars as pl

from hubkit.core.errors import HubkitError
from hubkit.core.formats import (
    CONLL,
)
from hubkit.core.messages import msg
from hubkit.corpus.labelled.settings import LabelledSettings
from hubkit.corpus.labelled.table import Table, with_other_columns
from hubkit.corpus.names import fold
from hubkit.corpus.read.files import SourceFile, line_blocks
from hubkit.corpus.read.limits import Unusable
from hubkit.corpus.read.records import parse_json

SCHEMA = {"tokens": pl.List(pl.String), "tags": pl.List(pl.String)}
TOKEN_NAMES = ("tokens", "token", "words", "word", "palabras", "palabra", "form")
TAG_NAMES = ("tags", "ner_tags", "labels", "etiquetas", "upos", "pos_tags", "tag", "label", "etiqueta", "ner")
_CONLLU_COLUMNS = ["id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"]
_CONLL_SUFFIXES = {*CONLL, ".tsv"}
_SAMPLE_LINES = 500


def holds_lists(file: SourceFile, settings: LabelledSettings) -> bool:
    """Whether a file has a sentence a row. A TSV more often has a token a line, as CoNLL does."""
    if file.suffix != ".tsv":
        return file.is_table
    _, opening = next(line_blocks(file, settings), (1, ""))
    rows = [line for line in opening.split("\n", _SAMPLE_LINES)[1:_SAMPLE_LINES] if "\t" in line.strip()]
    return 2 * sum(row.count(" ") >= 2 for row in rows) > len(rows)


def table_sentences(table: Table, settings: LabelledSettings) -> pl.DataFrame:
    tokens = table.chosen(settings.text_column, "--text-column") or table.find(TOKEN_NAMES)
    if tokens is None:
        raise table.unclear(msg("tokens"), "--text-column")
    tags = table.chosen(settings.label_column, "--label-column") or table.find(TAG_NAMES)
    if tags is None:
        raise table.unclear(msg("tags"), "--label-column", [tokens])
    sentences = pl.DataFrame({"tokens": _lists(table, tokens), "tags": _lists(table, tags)}, schema=SCHEMA)
    lengths = sentences["tokens"].list.len()
    table.refuse(lengths != sentences["tags"].list.len(), msg("does not have one tag for each token: mend that row"))
    if len(lengths) > 1 and (lengths <= 1).all():
        raise HubkitError(
            "{name} has one token a row: save it as CoNLL, with an empty line after each sentence.", table.name
        )
    return with_other_columns(table, sentences, [tokens, tags], settings)


def _lists(table: Table, column: str) -> Iterator[list[str]]:
    for row, cell in enumerate(table.frame[column].fill_null("")):
        items = parse_json(cell, table.name, row + 1) if re.match(r'\[\s*["\d\]n-].*(?<=\])$', cell) else cell.split()
        if not all(isinstance(item, str | int) for item in items) or cell.startswith("['"):
            raise HubkitError(
                '{place} has no list such as ["a", "b"] under {column}: mend that row.', table.place(row), column
            )
        yield [str(item) for item in items]


def _is_comment(line: str) -> bool:
    return line.startswith("#") and "\t" not in line and bool(re.match(r"# ?[\w. ]+ ?[=:]|# new(doc|par)", line))


def _cells(line: str, tabs: bool) -> list[str]:
    line = line.strip(" \t\x1a")
    return [cell.strip(" ") for cell in line.split("\t")] if tabs else re.split("[ \t]+", line)


def conll_sentences(file: SourceFile, settings: LabelledSettings) -> pl.DataFrame:
    lines = (
        (number, line)
        for first, block in line_blocks(file, settings)
        for number, line in enumerate(block.removesuffix("\n").split("\n"), first)
    )
    opening = list(islice(lines, _SAMPLE_LINES))
    sample = [line for _, line in opening if line.strip() and not line.startswith(("#", "-DOCSTART-"))]
    tabs = 2 * sum("\t" in line.strip() for line in sample) > len(sample)
    rows = [_cells(line, tabs) for line in sample]
    width, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
    if not rows or (file.suffix not in _CONLL_SUFFIXES and (width < 2 or count < 0.8 * len(rows) or _is_prose(rows))):
        raise Unusable(file.name, msg("it is not CoNLL (a token and its tag on each line), or BRAT text with its .ann"))
    if width < 2:
        raise HubkitError(
            "{file} has no tags: put each token's tag after it, with a space or a tab between.", file.name
        )
    header = [fold(cell) for cell in rows[0]]
    header = header if set(header) & set(TOKEN_NAMES) and set(header) & set(TAG_NAMES) else []
    numbered = width > 2 and all(re.fullmatch(r"\d+([-.]\d+)?", row[0]) for row in rows[bool(header) :])
    names = header or (_CONLLU_COLUMNS if numbered and width == len(_CONLLU_COLUMNS) else [])
    token = _position(settings.text_column, names, TOKEN_NAMES, int(numbered), width, file.name)
    tag = _position(settings.label_column, names, TAG_NAMES, width - 1, width, file.name)

    sentences: list[tuple[list[str], list[str]]] = [([], [])]
    for number, line in chain(opening, lines):
        cells = _cells(line, tabs)
        if cells == [""] or line.startswith("-DOCSTART-"):
            sentences.append(([], []))
        elif line.startswith("#") and (numbered or _is_comment(line) or len(cells) != width) and not sentences[-1][0]:
            continue
        elif len(cells) != width:
            raise HubkitError(
                "{file}, line {number}, has {count} [column|columns] where the others have {width}.",
                file.name,
                number,
                len(cells),
                width,
            )
        elif header and [fold(cell) for cell in cells] == header:
            continue
        elif not (numbered and re.fullmatch(r"\d+[-.]\d+", cells[0])):  # "del" is tagged as its words, "de" and "el"
            sentences[-1][0].append(cells[token])
            sentences[-1][1].append(cells[tag])
    return pl.DataFrame([sentence for sentence in sentences if sentence[0]], schema=SCHEMA, orient="row")


def _is_prose(rows: list[list[str]]) -> bool:
    """Tags repeat, or look like tags. The last words of lines of prose do neither."""
    last = [row[-1] for row in rows]
    return 2 * len(set(last)) > len(last) and not all(re.fullmatch(r"[A-Z_]+([-_].+)?|.*=.*", tag) for tag in last)


def _position(wanted: str | None, names: list[str], usual: tuple[str, ...], default: int, width: int, name: str) -> int:
    if wanted is None:
        return next((names.index(known) for known in usual if known in names), default)
    if fold(wanted) in names:
        return names.index(fold(wanted))
    if wanted.isdecimal() and 0 < int(wanted) <= width:
        return int(wanted) - 1
    raise HubkitError(
        "{name} has no column {wanted}: give one of {names}.", name, wanted, ", ".join(names) or f"1 to {width}"
    )
