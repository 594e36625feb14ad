"""Held-out text: the loss under fixed masks, and bits per byte, which can be compared across tokenizers."""

import math
import random
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from hubkit.corpus.view import DatasetView
from hubkit.errors import HubkitError
from hubkit.evaluation.engine import Scorer, Span, chain
from hubkit.evaluation.intervals import Sample
from hubkit.evaluation.sentences import tidy
from hubkit.measures.evaluation import HeldOut
from hubkit.training.held_out import measure_held_out

CONTEXT_CHARACTERS = 80  # on each side of a hidden word
LONGEST_WORD = 40  # scripts without spaces make a whole clause one word
FEWEST_WORDS_OF_A_GROUP = 30
LONGEST_BLOCK = 512


@dataclass(frozen=True)
class HiddenWord:
    passage: str
    span: Span
    row: int
    source: str | None
    variety: str | None

    @property
    def bytes(self) -> int:
        """With one for its space."""
        return len(self.passage[slice(*self.span)].encode()) + 1


@dataclass(frozen=True)
class WordCosts:
    sample: Sample  # bits a byte, word by word
    unknown: int  # words that the tokenizer cannot spell
    varieties: dict[str, Sample]
    sources: dict[str, Sample]


def held_out_split(view: DatasetView, asked: str | None) -> str:
    split = next((name for name in ([asked] if asked else ["test", "validation"]) if name in view.files), None)
    if split is None:
        raise HubkitError(
            f"{view.identity.name} has no {asked or 'test or validation'} split, only {', '.join(view.files)}: "
            "name one that the model never saw with --split."
        )
    next(view.batches(split, ["text"]))  # refuses a dataset without the column before any slow work
    return split


def measure_words(scorer: Scorer, view: DatasetView, split: str, count: int) -> WordCosts:
    """Hide each sampled word whole. Words and bytes are the same under every tokenizer, as tokens are not."""
    words = list(sample_words(view, split, count))
    if not words:
        raise HubkitError(f"The {split} split of {view.identity.name} holds no words: give a corpus with --data.")
    queries, unknown = [], 0
    for word, passage in zip(words, scorer.encode([word.passage for word in words]), strict=True):
        positions = passage.positions(word.span)
        unknown += not positions or any(passage.ids[at] == scorer.tokenizer.unk_token_id for at in positions)
        queries.append(chain(passage.ids, passage.content, positions))
    sizes = [word.bytes for word in words]
    bits = -scorer.sums(queries, "Scoring held-out words") / math.log(2)
    sample = Sample.of(bits / sizes, [word.row for word in words], weights=sizes)
    varieties, sources = _by(sample, [word.variety for word in words]), _by(sample, [word.source for word in words])
    return WordCosts(sample, unknown, varieties, sources)


def measure_text(scorer: Scorer, view: DatasetView, split: str, count: int) -> HeldOut:
    words = measure_words(scorer, view, split, count)
    masked = measure_held_out(scorer.model, scorer.tokenizer, view, split, min(scorer.loaded.max_length, LONGEST_BLOCK))
    return HeldOut(
        dataset=view.identity,
        split=split,
        masked_tokens=masked.masked_tokens,
        loss=masked.loss,
        accuracy=masked.accuracy,
        baseline_loss=masked.baseline_loss,
        baseline_accuracy=masked.baseline_accuracy,
        bits_per_byte=words.sample.mean(0),
        sampled_words=len(words.sample.values),
        unknown_words=words.unknown,
        by_variety={name: part.mean(0) for name, part in words.varieties.items()},
        by_source={name: part.mean(0) for name, part in words.sources.items()},
    )


def sample_words(view: DatasetView, split: str, count: int) -> Iterator[HiddenWord]:
    """Words chosen evenly from the whole split. The text alone decides them, so every model gets the same ones."""
    total = sum(len(words) for words, _ in _rows(view, split))
    chosen = deque(sorted(random.Random(0).sample(range(total), min(count, total))))
    passed = 0
    for number, (words, row) in enumerate(_rows(view, split)):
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
            yield HiddenWord(before + word + after, span, number, row.get("source"), row.get("variety"))
        passed += len(words)


def _rows(view: DatasetView, split: str) -> Iterator[tuple[list[str], dict[str, Any]]]:
    columns = ["text", *(name for name in ("source", "variety") if name in view.columns(split))]
    for batch in view.batches(split, columns):
        for row in batch.to_pylist():
            yield str(row["text"] or "").split(), row


def _by(sample: Sample, labels: list[str | None]) -> dict[str, Sample]:
    groups = sample.by([None if label is None else str(label) for label in labels])
    return {name: part for name, part in sorted(groups.items()) if len(part.values) >= FEWEST_WORDS_OF_A_GROUP}
