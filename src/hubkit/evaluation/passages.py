"""Passages of held-out text for a causal model. The text alone decides them, so every model gets the same ones."""

import random
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from hubkit.corpus.view import DatasetView

PASSAGE_CHARACTERS = 500
CONTEXT_CHARACTERS = 250
_REACH = 50  # a cut moves this far to fall at the end of a word
_WORD_END = re.compile(r"(?<=\S)\s")


@dataclass(frozen=True)
class Passage:
    text: str  # what comes before it in its document, then the passage
    start: int
    row: int
    source: str | None
    variety: str | None

    @property
    def bytes(self) -> int:
        return len(self.text[self.start :].encode())


def text_rows(view: DatasetView, split: str) -> Iterator[tuple[str, dict[str, Any]]]:
    columns = ["text", *(name for name in ("source", "variety") if name in view.columns(split))]
    for batch in view.batches(split, columns):
        for row in batch.to_pylist():
            yield str(row["text"] or ""), row


def sample_passages(view: DatasetView, split: str, characters: int) -> Iterator[Passage]:
    """About so many characters. Each passage has the same chance, so each byte has."""
    share = characters / max(1, sum(len(text) for text, _ in text_rows(view, split)))
    chooser = random.Random(0)
    for number, (raw, row) in enumerate(text_rows(view, split)):
        text, start = unicodedata.normalize("NFC", raw).strip(), 0
        while start < len(text):
            stop = _cut(text, start + PASSAGE_CHARACTERS)
            if chooser.random() < share:
                begin = _cut(text, start - CONTEXT_CHARACTERS) if start > CONTEXT_CHARACTERS else 0
                yield Passage(text[begin:stop], start - begin, number, row.get("source"), row.get("variety"))
            start = stop


def _cut(text: str, near: int) -> int:
    found = _WORD_END.search(text, near, near + _REACH)
    return found.start() if found else min(near, len(text))
