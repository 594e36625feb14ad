"""A target text for each text: translation, titles, summaries. An encoder-decoder (seq2seq.py) writes it."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import regex
from sacrebleu.metrics import BLEU, CHRF

from hubkit.core.errors import HubkitError
from hubkit.core.measures.tasks import COPY
from hubkit.core.progress import say
from hubkit.corpus.view import DatasetView
from hubkit.tasks.base import UNSPACED, Scores, Task, text_keys
from hubkit.tasks.windows import Example

_WORD = regex.compile(rf"[{UNSPACED}]\p{{M}}*|[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]+", regex.V1)
_UNSPACED_LETTER = regex.compile(rf"[{UNSPACED}]\p{{M}}*")


class ParallelText(Task):
    def example(self, row: dict[str, Any]) -> Example:
        return Example(row["text"] or "", None, row["target"] or "")

    def examples(self, view: DatasetView, split: str) -> list[Example]:
        examples = super().examples(view, split)
        whole = [example for example in examples if example.text.strip() and example.target.strip()]
        if not whole:
            raise HubkitError(
                "No row of {split} in {name} has both a text and a target: fill them in.", split, view.identity.name
            )
        if len(whole) < len(examples):
            say(
                "{count} [row|rows] of {split} [lacks|lack] a text or a target, so [it is|they are] left out.",
                len(examples) - len(whole),
                split,
            )
        return whole

    def without_leaks(self, train: list[Example], held_out: list[Example], name: str) -> list[Example]:
        """A sentence often has several translations, and splits that were made row by row share it."""
        shared = text_keys(train).is_in(text_keys(held_out).implode())
        if shared.all():
            raise HubkitError("Every text of train in {name} is also held out: give each split its own texts.", name)
        if shared.any():
            say(
                "{count} [row|rows] of train in {name} [has|have] a text that is held out, so [it is|they are] not "
                "trained on.",
                shared.sum(),
                name,
            )
        return [example for example, found in zip(train, shared, strict=True) if not found]

    def scorer(self, predictions: Sequence[str], references: Sequence[str]) -> Scores:
        """chrF, BLEU and ROUGE, as shares from 0 to 1."""
        given, wanted = ([unicodedata.normalize("NFC", text) for text in texts] for texts in (predictions, references))
        # The usual 13a leaves "¿" and "«" stuck to their words.
        bleu = BLEU(tokenize="intl", force=True)
        corpus = {"chrf": _of_rows(CHRF(), given, wanted), "bleu": _of_rows(bleu, _spaced(given), _spaced(wanted))}
        rouge = np.array([_rouge(*pair) for pair in zip(given, wanted, strict=True)])

        def scores(rows: Any) -> dict[str, float]:
            found = {name: min(1.0, score(rows).score / 100) for name, score in corpus.items()}
            return found | dict(zip(("rouge1", "rouge2", "rougeL"), rouge[rows].mean(0).tolist(), strict=True))

        return scores

    def baselines(self, train: list[Example], test: list[Example]) -> dict[str, list[Any]]:
        return {COPY: [example.text for example in test]}

    def collapsed(self, predictions: Sequence[Any], references: Sequence[Any]) -> bool:
        # One text for half the rows, where the right texts vary, is as useless as one label for all.
        most_given, most_wanted = (max(Counter(texts).values()) for texts in (predictions, references))
        return most_given > max(len(predictions) / 2, 2 * most_wanted)


def _of_rows(metric: Any, given: list[str], wanted: list[str]) -> Callable[[Any], Any]:
    """sacrebleu counts each row once only through private methods. Without them, each resample is counted anew."""
    if hasattr(metric, "_extract_corpus_statistics") and hasattr(metric, "_compute_score_from_stats"):
        table = np.array(metric._extract_corpus_statistics(given, [wanted]))
        return lambda rows: metric._compute_score_from_stats(table[rows].sum(0).tolist())
    texts = np.array([given, wanted], object)
    return lambda rows: metric.corpus_score(texts[0, rows].tolist(), [texts[1, rows].tolist()])


def _spaced(texts: list[str]) -> list[str]:
    """In a script without spaces, each character counts as a word."""
    return [_UNSPACED_LETTER.sub(r" \g<0> ", text) for text in texts]


def _rouge(prediction: str, reference: str) -> tuple[float, float, float]:
    """F1 of words, of pairs of words and of the longest common subsequence. rouge-score would drop all but a to z."""
    given, wanted = _WORD.findall(prediction.lower()), _WORD.findall(reference.lower())
    words = (Counter(given) & Counter(wanted)).total()
    pairs = (Counter(pairwise(given)) & Counter(pairwise(wanted))).total()
    total = len(given) + len(wanted)
    return 2 * words / max(total, 1), 2 * pairs / max(total - 2, 1), 2 * _lcs_length(given, wanted) / max(total, 1)


def _lcs_length(first: list[str], second: list[str]) -> int:
    above = [0] * (len(second) + 1)
    for word in first:
        row = [0]
        for place, other in enumerate(second):
            row.append(above[place] + 1 if word == other else max(row[-1], above[place + 1]))
        above = row
    return above[-1]
