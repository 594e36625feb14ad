"""Extractive questions, from SQuAD files or tables. Every answer stays at its offset through each change."""

import re
import unicodedata
from collections import Counter
from typing import Any

import polars as pl

from hubkit.core.errors import HubkitError
from hubkit.core.messages import msg
from hubkit.corpus.labelled.settings import LabelledSettings
from hubkit.corpus.labelled.table import Table, with_other_columns
from hubkit.corpus.personal.find import Span, find_spans
from hubkit.corpus.personal.redact import move_range, replace_spans
from hubkit.corpus.read.notes import omit
from hubkit.corpus.read.records import as_cell, parse_json

ANSWERS = pl.Struct({"text": pl.List(pl.String), "answer_start": pl.List(pl.Int32)})
_MALFORMED = (AttributeError, KeyError, OverflowError, TypeError, ValueError)


def question_examples(table: Table, settings: LabelledSettings) -> tuple[pl.DataFrame, Counter[str]]:
    """The examples, and how many answers were `empty`, or `moved` to where their words are."""
    if table.find(["paragraphs"]):
        table = _flatten_squad(table)
    parts = {
        "question": table.chosen(settings.pair_column, "--pair-column") or table.find(["question", "pregunta"]),
        "context": table.chosen(settings.text_column, "--text-column") or table.find(["context", "contexto"]),
        "answers": table.chosen(settings.label_column, "--label-column")
        or table.find(["answers", "answer", "respuestas", "respuesta"]),
    }
    columns = [column for column in parts.values() if column]
    if len(set(columns)) < len(parts):
        raise HubkitError(
            "{name} is not in SQuAD's form, and its columns ({columns}) are not question, context and answers: "
            "name them with --pair-column, --text-column and --label-column.",
            table.name,
            table.listed(),
        )
    questions, contexts, cells = (table.frame[column] for column in columns)
    table.refuse(questions.is_null() | contexts.is_null(), msg("has no question or no context: mend that row"))
    start_column, id_column = table.find(["answer_start"]), table.find(["id"])
    starts = table.frame[start_column] if start_column else [None] * len(cells)
    faults: Counter[str] = Counter()
    answers = []
    for row, (context, cell, start) in enumerate(zip(contexts, cells, starts, strict=True)):
        try:
            answers.append(_aligned(context, _given_answers(cell or "", start, table.name), faults))
        except _MALFORMED:
            raise HubkitError(
                "{place} has answers without a text and an answer_start: mend it.", table.place(row)
            ) from None
        except LookupError as missing:
            raise HubkitError("{place} has an answer that {missing}.", table.place(row), missing) from None
    ids = table.frame[id_column] if id_column else pl.Series([None] * len(cells), dtype=pl.String)
    examples = pl.DataFrame(
        {"id": ids, "question": questions, "context": contexts, "answers": pl.Series(answers, dtype=ANSWERS)}
    )
    return with_other_columns(table, examples, [*columns, *filter(None, [start_column, id_column])], settings), faults


def _flatten_squad(table: Table) -> Table:
    rows = []
    for number, article in enumerate(table.frame.iter_rows(named=True), 1):
        article = {key.lower(): value for key, value in article.items()}
        try:
            for paragraph in parse_json(article.pop("paragraphs"), table.name):
                if not paragraph["qas"]:
                    omit(table.notes.skipped_rows, "empty", msg("article {number}", number))
                for question in paragraph["qas"]:
                    fields = {**article, "context": paragraph["context"], **question, "answers": question["answers"]}
                    rows.append({key: as_cell(value) for key, value in fields.items()})
        except _MALFORMED:
            raise HubkitError(
                "{name}, article {number}, lacks a paragraph's context or qas, or a question's answers: mend it.",
                table.name,
                number,
            ) from None
    keys = dict.fromkeys(["question", "context", "answers", *(key for row in rows for key in row)])
    return Table(pl.DataFrame(rows, schema=dict.fromkeys(keys, pl.String)), table.name)


def _given_answers(cell: str, start: str | None, name: str) -> list[tuple[str, int | None]]:
    if not re.match(r'\{\s*"|\[\s*[{\]]', cell):
        return [(cell, int(float(start)) if start else None)] if cell.strip() else []
    value = parse_json(cell, name)
    if isinstance(value, dict):
        return list(zip(value["text"], map(int, value["answer_start"]), strict=True))
    return [(answer["text"], int(answer["answer_start"])) for answer in value]


def _nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _aligned(context: str, answers: list[tuple[str, int | None]], faults: Counter[str]) -> dict[str, list[Any]]:
    """Offsets into the context as NFC."""
    normal = _nfc(context)
    texts, starts = [], []
    for given, start in answers:
        text = _nfc(given)
        if not text.strip():
            faults["empty"] += 1
            continue
        if start is not None and normal != context and context.startswith(given, start):
            start = len(_nfc(context[:start]))
        if start is None or start < 0 or not normal.startswith(text, start):
            places = [match.start() for match in re.finditer(re.escape(text), normal)]
            if not places:
                raise LookupError(msg("is not in its context: copy it from there"))
            if start is None and len(places) > 1:
                raise LookupError(msg("occurs more than once in its context: give its answer_start"))
            faults["moved"] += start is not None
            start = min(places, key=lambda place: abs(place - (start or 0)))
        texts.append(text)
        starts.append(start)
    return {"text": texts, "answer_start": starts}


def redact_contexts(frame: pl.DataFrame) -> tuple[pl.DataFrame, Counter[str]]:
    """Redact each context, and take its answers from the result."""
    counts: Counter[str] = Counter()
    found = list(find_spans(frame["context"]))
    if not found:
        return frame, counts
    contexts, answers = frame["context"].to_list(), frame["answers"].to_list()
    for row, context, spans in found:
        counts.update(span.kind for span in spans)
        contexts[row] = replace_spans(context, spans)
        answers[row] = _moved(answers[row], contexts[row], spans)
    return frame.with_columns(context=pl.Series(contexts), answers=pl.Series(answers, dtype=ANSWERS)), counts


def _moved(answers: dict[str, list[Any]], context: str, spans: list[Span]) -> dict[str, list[Any]]:
    given = zip(answers["text"], answers["answer_start"], strict=True)
    ranges = [move_range(start, start + len(text), spans) for text, start in given]
    return {"text": [context[start:end] for start, end in ranges], "answer_start": [start for start, _ in ranges]}
