"""chrF, BLEU and ROUGE of written texts, as shares from 0 to 1. Each row is counted once, so resampling is cheap."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import regex
from sacrebleu.metrics import BLEU, CHRF

from hubkit.tasks.metrics.scores import UNSPACED, Scores

_WORD = regex.compile(rf"[{UNSPACED}]\p{{M}}*|[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]+", regex.V1)
_UNSPACED_LETTER = regex.compile(rf"[{UNSPACED}]\p{{M}}*")


def text_scores(predictions: Sequence[str], references: Sequence[str]) -> Scores:
    given, wanted = ([unicodedata.normalize("NFC", text) for text in texts] for texts in (predictions, references))
    # The usual 13a leaves "¿" and "«" stuck to their words.
    bleu = BLEU(tokenize="intl", force=True)
    corpus = {"chrf": _of_rows(CHRF(), given, wanted), "bleu": _of_rows(bleu, _spaced(given), _spaced(wanted))}
    rouge = np.array([_rouge(*pair) for pair in zip(given, wanted, strict=True)])

    def scores(rows: Any) -> dict[str, float]:
        found = {name: min(1.0, score(rows).score / 100) for name, score in corpus.items()}
        return found | dict(zip(("rouge1", "rouge2", "rougeL"), rouge[rows].mean(0).tolist(), strict=True))

    return scores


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
    return 2 * words / max(total, 1), 2 * pairs / max(total - 2, 1), 2 * _in_common(given, wanted) / max(total, 1)


def _in_common(first: list[str], second: list[str]) -> int:
    above = [0] * (len(second) + 1)
    for word in first:
        row = [0]
        for place, other in enumerate(second):
            row.append(above[place] + 1 if word == other else max(row[-1], above[place + 1]))
        above = row
    return above[-1]
