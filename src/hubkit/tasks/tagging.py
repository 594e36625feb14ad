"""A tag for each word: named entities, parts of speech."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, ClassVar

import numpy as np
import regex
import torch
from scipy.special import softmax
from torch import Tensor
from torch.nn import functional

from hubkit.core.errors import HubkitError
from hubkit.core.words import join_words, word_spans
from hubkit.tasks.base import (
    Decoded,
    EncoderTask,
    Prediction,
    Scores,
    share,
)
from hubkit.tasks.windows import Example, Tokens, Window, WindowCollator, WindowLogits, window_starts

_ENTITY_TAG = regex.compile(r"[BIESLU]-.+")


class Tagging(EncoderTask):
    metric_inputs: ClassVar = [(["string"], ["string"])]

    def example(self, row: dict[str, Any]) -> Example:
        text, spans = join_words(row["tokens"])
        return Example(text, None, [self.labels[tag] for tag in row["tags"]], spans)

    def flat(self, targets: Iterable[Any]) -> list[str]:
        return [tag for tags in targets for tag in tags]

    def encode(
        self, collator: WindowCollator, number: int, example: Example, first: Tokens, second: Tokens
    ) -> Iterator[Window]:
        """Each word is read once, at its first token, in the window where it has the most context."""
        room, size = collator.room(1), len(first.ids)
        begins = np.array([begin for begin, _ in example.spans], int)
        # A word that the tokenizer drops, such as a lone soft hyphen, borrows its neighbour's token.
        heads = np.searchsorted(first.offsets[:, 1], begins, side="right").clip(max=max(size - 1, 0))
        starts = window_starts(size, room)
        borders = [0, *((before + room + after) // 2 for before, after in pairwise(starts)), size + 1]
        for start, (low, high) in zip(starts, pairwise(np.searchsorted(heads, borders)), strict=True):
            if high > low:
                ids, types, shift = collator.framed(first.ids[start : start + room])
                yield Window(number, ids, types, heads[low:high] - start + shift, words=np.arange(low, high))

    def targets(self, windows: Sequence[Window], examples: Sequence[Example], read: Tensor) -> dict[str, Tensor]:
        tags = np.zeros(read.shape, np.int64)
        for row, window in enumerate(windows):
            names = examples[window.example].target
            # Backwards, so that the first of two words that share a token gives it its tag.
            tags[row, window.read[::-1]] = [self.label_ids[names[word]] for word in window.words[::-1]]
        return {"labels": torch.from_numpy(tags), "label_counts": read.sum(1)}

    def summed_loss(self, logits: Tensor, batch: dict[str, Tensor]) -> Tensor:
        return functional.cross_entropy(logits, batch["labels"][batch["read"]], reduction="sum")

    def decode(self, example: Example, parts: WindowLogits) -> Decoded:
        if not parts:
            return Decoded([])
        logits = np.concatenate([part for _, part in parts])
        return Decoded([self.labels[number] for number in logits.argmax(-1).tolist()], softmax(logits, -1).max(-1))

    def unlabelled(self, text: str, second: str | None) -> Example:
        joined, spans = join_words([text[start:end] for start, end in word_spans(text)])
        return Example(joined, spans=spans)

    def predictions(self, text: str, decoded: Decoded) -> list[Prediction]:
        tags, spans, found = decoded.value, word_spans(text), []
        words = [(tag, word, word + 1) for word, tag in enumerate(tags)]
        for label, first, after in entities(tags) if marks_entities(self.labels) else words:
            start, end = spans[first][0], spans[after - 1][1]
            probability = float(decoded.probabilities[first:after].mean())
            found.append(Prediction(label, probability, text=text[start:end], start=start, end=end))
        return found

    @property
    def main_metric(self) -> str:
        return "f1_conll" if marks_entities(self.labels) else "accuracy"

    def scorer(self, predictions: Sequence[Sequence[str]], references: Sequence[Sequence[str]]) -> Scores:
        pairs = list(zip(predictions, references, strict=True))
        if any(len(given) != len(wanted) for given, wanted in pairs):
            raise HubkitError("A predicted sentence and its reference differ in length: give one tag for every word.")
        names = {tag for tags in [self.labels, *predictions, *references] for tag in tags}
        counts = {}  # of each sentence: a numerator and a denominator
        if marks_entities(names):
            counts["f1_conll"] = np.array([_entity_counts(*pair, strict=False) for pair in pairs])
            if all(name[0] in "BIO" for name in names):
                counts["f1_strict_iob2"] = np.array([_entity_counts(*pair, strict=True) for pair in pairs])
        counts["accuracy"] = np.array(
            [(sum(a == b for a, b in zip(*pair, strict=True)), len(pair[1])) for pair in pairs]
        )
        return lambda rows: {name: share(*table[rows].sum(0)) for name, table in counts.items()}

    def baselines(self, train: list[Example], test: list[Example]) -> dict[str, list[Any]]:
        majority = Counter(self.flat(example.target for example in train)).most_common(1)[0][0]
        counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for example in train:
            for (start, end), tag in zip(example.spans, example.target, strict=True):
                counts[example.text[start:end]][tag] += 1
        best = {word: tags.most_common(1)[0][0] for word, tags in counts.items()}
        usual = [[best.get(example.text[start:end], majority) for start, end in example.spans] for example in test]
        return {"majority": [[majority] * len(example.spans) for example in test], "most frequent tag": usual}


def marks_entities(tags: Iterable[str]) -> bool:
    names = set(tags) - {"O"}
    return bool(names) and all(_ENTITY_TAG.fullmatch(name) for name in names)


def entities(tags: Sequence[str], strict: bool = False) -> list[tuple[str, int, int]]:
    """Kind, first word and the word after the last. By the CoNLL rule I- may open an entity; in strict IOB2 only B-."""
    found: list[tuple[str, int, int]] = []
    open_kind = None
    for place, tag in enumerate(tags):
        mark, _, kind = tag.partition("-")
        if kind == open_kind and mark in "IEL":
            found[-1] = (kind, found[-1][1], place + 1)
        elif kind and (mark == "B" or not strict):
            found.append((kind, place, place + 1))
        else:
            open_kind = None
            continue
        open_kind = kind if mark in "BI" else None
    return found


def _entity_counts(given: Sequence[str], wanted: Sequence[str], strict: bool) -> tuple[int, int]:
    said, held = set(entities(given, strict)), set(entities(wanted, strict))
    return 2 * len(said & held), len(said) + len(held)
