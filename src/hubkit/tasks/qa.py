"""Extractive question answering: the answer is a span of the context, or nothing."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, ClassVar

import numpy as np
import regex
import torch
from torch import Tensor
from torch.nn import functional

from hubkit.core.words import word_spans
from hubkit.languages import pack_path
from hubkit.tasks.base import UNSPACED, Decoded, EncoderTask, Prediction, Scores
from hubkit.tasks.windows import Example, Tokens, Window, WindowCollator, WindowLogits, window_starts

MAX_ANSWER_TOKENS = 50
_ANSWER_WORD = regex.compile(rf"[{UNSPACED}]\p{{M}}*|[^\s{UNSPACED}]+")
_PUNCTUATION = regex.compile(r"[\p{P}$+<=>^`|~]")
_SENTENCE_END = regex.compile(r"(?<=\p{Sentence_Terminal})\s+")


class QuestionAnswering(EncoderTask):
    metric_inputs: ClassVar = [("string", ["string"])]

    def example(self, row: dict[str, Any]) -> Example:
        texts, starts = row["answers"]["text"], row["answers"]["answer_start"]
        spans = [(starts[0], starts[0] + len(texts[0]))] if texts else []
        return Example(row["question"], row["context"], texts, spans)

    def document(self, example: Example) -> str:
        return example.second or ""

    def head_config(self) -> dict[str, Any]:
        return {"id2label": {0: "start", 1: "end"}}

    def prepare(self, train: list[Example]) -> dict[str, Any]:
        return {"abstains": any(not example.target for example in train)}

    def encode(
        self, collator: WindowCollator, number: int, example: Example, first: Tokens, second: Tokens
    ) -> Iterator[Window]:
        asked = first.ids[: collator.room(2) // 2]
        room = collator.room(2) - len(asked)
        for start in window_starts(len(second.ids), room):
            ids, types, shift = collator.framed(asked, second.ids[start : start + room])
            offsets = second.offsets[start : start + room]
            yield Window(number, ids, types, np.array([0, *range(shift, shift + len(offsets))]), offsets=offsets)

    def target(self, window: Window, example: Example) -> tuple[int, int]:
        """The answer's first and last token, or the window's first token where it does not hold the whole answer."""
        spans, context = example.spans, example.second or ""
        if not spans or not len(window.offsets):
            return 0, 0
        (start, end), (begins, ends) = spans[0], window.offsets.T
        inside = np.flatnonzero((ends > start) & (begins < end))
        if not len(inside) or context[start : begins[0]].strip() or context[ends[-1] : end].strip():
            return 0, 0
        return int(window.read[1 + inside[0]]), int(window.read[1 + inside[-1]])

    def summed_loss(self, logits: Tensor, batch: dict[str, Tensor]) -> Tensor:
        # Only the first token and the context compete, so padding takes no probability.
        padded = logits.new_full((*batch["read"].shape, 2), -torch.inf).index_put((batch["read"],), logits)
        return functional.cross_entropy(padded, batch["labels"], reduction="sum") / 2

    def decode(self, example: Example, parts: WindowLogits) -> Decoded:
        context, abstains = example.second or "", self.recipe and self.recipe.abstains
        best, span = -np.inf, None
        for window, logits in parts:
            if not len(window.offsets):
                continue
            joint = logits[1:, 0, None] + logits[None, 1:, 1]  # (start, end); position 0 stands for "not here"
            joint[~np.triu(np.tril(np.ones(joint.shape, bool), MAX_ANSWER_TOKENS - 1))] = -np.inf
            first, last = np.unravel_index(joint.argmax(), joint.shape)
            if joint[first, last] > best:
                best, span = joint[first, last], (int(window.offsets[first, 0]), int(window.offsets[last, 1]))
        if span is None or (abstains and min(logits[0].sum() for _, logits in parts) > best):
            return Decoded("")
        start, end = _whole_words(context, *span)
        return Decoded(context[start:end], span=(start, end))

    def predictions(self, text: str, decoded: Decoded) -> list[Prediction]:
        return [Prediction(text=decoded.value, start=decoded.span[0], end=decoded.span[1])] if decoded.span else []

    def scorer(self, predictions: Sequence[str], references: Sequence[Sequence[str]]) -> Scores:
        """By the SQuAD rule. The empty text is the right answer to a question that has none."""
        path = pack_path(self.language, "articles.txt")
        articles = frozenset(path.read_text(encoding="utf-8").split() if path else ())
        table = np.zeros((len(references), 2))
        for row, (prediction, answers) in enumerate(zip(predictions, references, strict=True)):
            given = answer_words(prediction, articles)
            wanted = [words for answer in answers if (words := answer_words(answer, articles))] or [[]]
            table[row] = max(_word_f1(given, words) for words in wanted), given in wanted
        return lambda rows: dict(zip(("f1", "exact_match"), table[rows].mean(0).tolist(), strict=True))

    def baselines(self, train: list[Example], test: list[Example]) -> dict[str, list[Any]]:
        return {"word overlap": [_nearest_phrase(example) for example in test]}

    def collapsed(self, predictions: Sequence[Any], references: Sequence[Any]) -> bool:
        return super().collapsed(predictions, [answers[0] if answers else "" for answers in references])


def _whole_words(text: str, start: int, end: int) -> tuple[int, int]:
    def inside_word(place: int) -> bool:
        # Letters with case alone: in a script without spaces, any two letters may belong to different words.
        pair = text[place - 1 : place + 1] if place else ""
        return len(pair) == 2 and (pair.isdigit() or all(letter.lower() != letter.upper() for letter in pair))

    while start < end and text[start].isspace():
        start += 1
    while inside_word(start):
        start -= 1
    while inside_word(end):
        end += 1
    return start, end


def answer_words(text: str, articles: frozenset[str] = frozenset()) -> list[str]:
    bare = _PUNCTUATION.sub("", unicodedata.normalize("NFC", text).lower())
    return [word for word in _ANSWER_WORD.findall(bare) if word not in articles]


def _word_f1(given: list[str], wanted: list[str]) -> float:
    return 1.0 if given == wanted else 2 * (Counter(given) & Counter(wanted)).total() / (len(given) + len(wanted))


def _nearest_phrase(example: Example) -> str:
    """In the sentence that shares most words with the question, the longest stretch that the question lacks."""
    asked = set(answer_words(example.text))
    sentence = max(_SENTENCE_END.split(example.second or ""), key=lambda text: len(asked & set(answer_words(text))))
    stretches = groupby(word_spans(sentence), lambda span: set(answer_words(sentence[slice(*span)])) <= asked)
    longest = max((list(spans) for known, spans in stretches if not known), key=len, default=[(0, 0)])
    return sentence[longest[0][0] : longest[-1][1]]
