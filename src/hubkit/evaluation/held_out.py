"""Held-out text: the loss a token, and bits per byte, which can be compared across tokenizers.

The text alone decides a causal model's passages, so every model gets the same ones.
"""

import math
import random
import re
import unicodedata
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from hubkit.core.errors import HubkitError
from hubkit.core.measures.evaluation import HeldOut
from hubkit.core.messages import msg
from hubkit.corpus.view import DatasetView
from hubkit.evaluation.intervals import Sample
from hubkit.evaluation.settings import EvaluationSettings
from hubkit.inference.generate import reads_characters
from hubkit.inference.score import tidy
from hubkit.inference.scorer import TEXTS_AT_ONCE, Scorer, chain, one_at_a_time
from hubkit.training.held_out import measure_held_out

PASSAGE_CHARACTERS = 500
LEAD_CHARACTERS = 250  # read before a passage, and not scored
_REACH = 50  # a cut moves this far to fall at the end of a word
_WORD_END = re.compile(r"(?<=\S)\s")
CONTEXT_CHARACTERS = 80  # on each side of a hidden word
LONGEST_WORD = 40  # scripts without spaces make a whole clause one word
FEWEST_WORDS_OF_A_GROUP = 30
FEWEST_PASSAGES_OF_A_GROUP = 5
LONGEST_BLOCK = 512


@dataclass(frozen=True)
class Passage:
    """A stretch to score, in its context."""

    text: str
    start: int
    stop: int
    row: int
    source: str | None
    variety: str | None

    @property
    def bytes(self) -> int:
        return len(self.text[self.start : self.stop].encode())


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
                begin = _cut(text, start - LEAD_CHARACTERS) if start > LEAD_CHARACTERS else 0
                yield Passage(
                    text[begin:stop], start - begin, stop - begin, number, row.get("source"), row.get("variety")
                )
            start = stop


def _cut(text: str, near: int) -> int:
    found = _WORD_END.search(text, near, near + _REACH)
    return found.start() if found else min(near, len(text))


@dataclass(frozen=True)
class Costs:
    sample: Sample  # bits a byte, word by word or passage by passage
    words: int
    unknown: int  # words that the tokenizer cannot spell
    varieties: dict[str, Sample]
    sources: dict[str, Sample]


def held_out_split(view: DatasetView, asked: str | None) -> str:
    split = next((name for name in ([asked] if asked else ["test", "validation"]) if name in view.files), None)
    if split is None:
        raise HubkitError(
            "{name} has no {asked} split, only {files}: name one that the model never saw with --split.",
            view.identity.name,
            asked or msg("test or validation"),
            ", ".join(view.files),
        )
    next(view.batches(split, ["text"]))  # refuses a dataset without the column before any slow work
    return split


def measure_bits(scorer: Scorer, view: DatasetView, split: str, settings: EvaluationSettings) -> Costs:
    if scorer.causal:
        return measure_passages(scorer, view, split, settings.characters)
    return measure_words(scorer, view, split, settings.words)


def measure_passages(scorer: Scorer, view: DatasetView, split: str, characters: int) -> Costs:
    """Read each sampled passage from left to right, after the text that leads up to it."""
    passages = _not_empty(sample_passages(view, split, characters), view, split)
    sums, unknown = [], 0
    for start in range(0, len(passages), TEXTS_AT_ONCE):
        part, queries = passages[start : start + TEXTS_AT_ONCE], []
        for passage, encoded in zip(part, scorer.encode([passage.text for passage in part]), strict=True):
            positions = [at for at in encoded.content if encoded.offsets[at][1] > passage.start]
            unknown += len({encoded.words[at] for at in positions if encoded.ids[at] == scorer.tokenizer.unk_token_id})
            queries.append(one_at_a_time(encoded, positions))
        sums.append(scorer.sums(queries, msg("Scoring held-out passages")))
    words = sum(len(passage.text[passage.start :].split()) for passage in passages)
    return _costs(passages, 0, np.concatenate(sums), words, unknown, FEWEST_PASSAGES_OF_A_GROUP)


def measure_words(scorer: Scorer, view: DatasetView, split: str, count: int) -> Costs:
    """Hide each sampled word whole. Words and bytes are the same under every tokenizer, as tokens are not."""
    words = _not_empty(sample_words(view, split, count), view, split)
    queries, unknown = [], 0
    for word, passage in zip(words, scorer.encode([word.text for word in words]), strict=True):
        positions = passage.positions((word.start, word.stop))
        unknown += not positions or any(passage.ids[at] == scorer.tokenizer.unk_token_id for at in positions)
        queries.append(chain(passage.ids, passage.content, positions))
    sums = scorer.sums(queries, msg("Scoring held-out words"))
    return _costs(words, 1, sums, len(words), unknown, FEWEST_WORDS_OF_A_GROUP)  # a byte for its space


def _not_empty(passages: Iterator[Passage], view: DatasetView, split: str) -> list[Passage]:
    if found := list(passages):
        return found
    raise HubkitError(
        "The {split} split of {name} holds no words: give a corpus with --data.", split, view.identity.name
    )


def _costs(
    items: Sequence[Passage], extra_bytes: int, sums: np.ndarray, words: int, unknown: int, fewest: int
) -> Costs:
    sizes = [item.bytes + extra_bytes for item in items]
    sample = Sample.of(-sums / math.log(2) / sizes, [item.row for item in items], weights=sizes)

    def by(labels: list[str | None]) -> dict[str, Sample]:
        groups = sample.by([None if label is None else str(label) for label in labels])
        return {name: part for name, part in sorted(groups.items()) if len(part.values) >= fewest}

    return Costs(sample, words, unknown, by([item.variety for item in items]), by([item.source for item in items]))


def measure_text(scorer: Scorer, view: DatasetView, split: str, settings: EvaluationSettings) -> HeldOut:
    bits = measure_bits(scorer, view, split, settings)
    tokens = measure_held_out(scorer.model, scorer.tokenizer, view, split, min(scorer.loaded.max_length, LONGEST_BLOCK))
    return HeldOut(
        dataset=view.identity,
        split=split,
        objective="clm" if scorer.causal else "mlm",
        unit="character" if reads_characters(scorer.tokenizer) else "token",
        masked_tokens=tokens.masked_tokens,
        loss=tokens.loss,
        accuracy=tokens.accuracy,
        baseline_loss=tokens.baseline_loss,
        baseline_accuracy=tokens.baseline_accuracy,
        bits_per_byte=bits.sample.mean(0),
        sampled_words=bits.words,
        unknown_words=bits.unknown,
        by_variety={name: part.mean(0) for name, part in bits.varieties.items()},
        by_source={name: part.mean(0) for name, part in bits.sources.items()},
    )


def sample_words(view: DatasetView, split: str, count: int) -> Iterator[Passage]:
    """Words chosen evenly from the whole split. The text alone decides them, so every model gets the same ones."""
    total = sum(len(text.split()) for text, _ in text_rows(view, split))
    chosen = deque(sorted(random.Random(0).sample(range(total), min(count, total))))
    passed = 0
    for number, (text, row) in enumerate(text_rows(view, split)):
        words = text.split()
        while chosen and (at := chosen[0] - passed) < len(words):
            chosen.popleft()
            word = tidy(words[at][:LONGEST_WORD])
            before = " ".join([*words[max(0, at - CONTEXT_CHARACTERS) : at], ""])
            after = " ".join([words[at][LONGEST_WORD:], *words[at + 1 : at + CONTEXT_CHARACTERS]])
            # Half a word at either edge is dropped.
            if len(before) > CONTEXT_CHARACTERS:
                before = before[-CONTEXT_CHARACTERS:].partition(" ")[2]
            if len(after) > CONTEXT_CHARACTERS:
                after = after[:CONTEXT_CHARACTERS].rpartition(" ")[0]
            span = (len(before), len(before) + len(word))
            yield Passage(before + word + after, *span, number, row.get("source"), row.get("variety"))
        passed += len(words)
