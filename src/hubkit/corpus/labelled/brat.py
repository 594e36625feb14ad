"""BRAT standoff: a text and its `.ann` file become one row of tokens with IOB2 tags."""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import polars as pl

from hubkit.core.errors import HubkitError
from hubkit.core.words import word_spans
from hubkit.corpus.labelled.settings import LabelledSettings
from hubkit.corpus.labelled.tagging import SCHEMA
from hubkit.corpus.personal.find import Span, find_spans
from hubkit.corpus.personal.redact import placeholder
from hubkit.corpus.read.files import SourceFile, whole_text

_ENTITY = re.compile(r"T\S*\s+(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)\s(.*)")


@dataclass(frozen=True)
class _Entity:
    line: int
    kind: str
    ranges: list[tuple[int, int]]
    quoted: str

    def is_in(self, text: str) -> bool:
        found = " ".join(text[start:end] for start, end in self.ranges)
        return unicodedata.normalize("NFC", found).split() == unicodedata.normalize("NFC", self.quoted).split()


def brat_document(
    text_file: SourceFile, marks: SourceFile, settings: LabelledSettings, redact: bool
) -> tuple[pl.DataFrame, Counter[str], int]:
    """The row, what was redacted in it, and how many entities lay inside or across a longer one."""
    entities = _entities(marks, settings)
    text = _as_annotated(whole_text(text_file, settings), entities, marks.name)
    found = find_spans(pl.Series([text], dtype=pl.String)) if redact else ()
    personal = [span for _, _, spans in found for span in spans]
    edges = {edge for entity in entities for pair in entity.ranges for edge in pair}
    ranges = _token_ranges(text, edges | {edge for span in personal for edge in span[:2]})
    starts = [start for start, _ in ranges]
    tags, overlapping = _tags(entities, starts)
    tokens = [text[start:end] for start, end in ranges]
    for span in reversed(personal):
        _replace(tokens, tags, starts, span)
    row = pl.DataFrame({"tokens": [tokens], "tags": [tags]}, schema=SCHEMA)
    return row, Counter(span.kind for span in personal), overlapping


def _entities(file: SourceFile, settings: LabelledSettings) -> list[_Entity]:
    entities = []
    for number, line in enumerate(whole_text(file, settings).split("\n") if file.bytes else [], 1):
        if not line.lstrip().startswith("T"):
            continue  # relations, events and notes
        match = _ENTITY.fullmatch(line.strip())
        if match is None:
            raise HubkitError(
                "{file}, line {number}, is not written like `T1<tab>PER 0 3<tab>Ana`: mend it.", file.name, number
            )
        ranges = [(int(pair.split()[0]), int(pair.split()[1])) for pair in match[2].split(";")]
        entities.append(_Entity(number, match[1], sorted(ranges), match[3]))
    return entities


def _as_annotated(text: str, entities: list[_Entity], name: str) -> str:
    """The form of the text that the offsets count: tools differ over byte-order marks and CRLF."""
    forms = [text, text.replace("\n", "\r\n"), *(unicodedata.normalize(form, text) for form in ("NFC", "NFD"))]
    misses = []
    for form in (mark + form for form in forms for mark in ("", "\ufeff")):
        misses.append([entity.line for entity in entities if not entity.is_in(form)])
        if not misses[-1]:
            return form
    raise HubkitError(
        "{name}, line {miss}, quotes words that are not at its offsets: "
        "restore the text that was annotated, or mend that line.",
        name,
        min(misses, key=len)[0],
    )


def _token_ranges(text: str, edges: set[int]) -> list[tuple[int, int]]:
    """The words that `predict` will find, also cut at each of `edges`."""
    return [
        piece
        for start, end in word_spans(text)
        for piece in pairwise([start, *sorted(edges.intersection(range(start + 1, end))), end])
    ]


def _tags(entities: list[_Entity], starts: list[int]) -> tuple[list[str], int]:
    tags, overlapping = ["O"] * len(starts), 0
    for entity in sorted(entities, key=lambda entity: (-len(entity.quoted), entity.ranges, entity.kind)):
        runs = [range(bisect_left(starts, start), bisect_left(starts, end)) for start, end in entity.ranges]
        places = [place for run in runs for place in run]
        if any(tags[place] != "O" for place in places):
            overlapping += 1
            continue
        for previous, place in zip([-2, *places], places, strict=False):
            tags[place] = f"{'I' if place == previous + 1 else 'B'}-{entity.kind}"
    return tags, overlapping


def _replace(tokens: list[str], tags: list[str], starts: list[int], span: Span) -> None:
    """One placeholder for each entity, or run outside one, that the span touches."""
    first, last = bisect_left(starts, span.start), bisect_left(starts, span.end)
    opening = [tags[first]] + [
        tags[place]
        for place in range(first + 1, last)
        if tags[place].startswith("B-") or (tags[place] == "O" and tags[place - 1] != "O")
    ]
    tokens[first:last], tags[first:last] = [placeholder(span.kind)] * len(opening), opening
