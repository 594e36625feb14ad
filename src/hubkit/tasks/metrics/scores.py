"""The arithmetic of the metrics.

Each function counts once, and returns a function from row numbers to scores, so that resampling is cheap.
"""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import regex
from scipy.stats import rankdata

from hubkit.core.errors import HubkitError
from hubkit.languages import pack_path

Scores = Callable[[Any], dict[str, float]]
ALL_ROWS = slice(None)

_ENTITY_TAG = regex.compile(r"[BIESLU]-.+")
# Scripts without spaces are compared by character, as MLQA does for Chinese.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_ANSWER_WORD = regex.compile(rf"[{UNSPACED}]\p{{M}}*|[^\s{UNSPACED}]+")
_PUNCTUATION = regex.compile(r"[\p{P}$+<=>^`|~]")


def _share(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0


def classification_scores(predictions: Sequence[Any], references: Sequence[Any]) -> Scores:
    names, numbers = np.unique([*predictions, *references], return_inverse=True)
    predicted, true = numbers.reshape(2, -1)

    def scores(rows: Any) -> dict[str, float]:
        given, wanted = predicted[rows], true[rows]
        hits, said, held = (
            np.bincount(labels, minlength=len(names)).astype(float)
            for labels in (given[given == wanted], given, wanted)
        )
        present, total = said + held > 0, len(wanted)
        spread = np.sqrt((total**2 - said @ said) * (total**2 - held @ held))
        return {
            "macro_f1": float(np.mean(2 * hits[present] / (said + held)[present])),
            "accuracy": _share(hits.sum(), total),
            "matthews": _share(hits.sum() * total - said @ held, spread),
        }

    return scores


def regression_scores(predictions: Sequence[float], references: Sequence[float]) -> Scores:
    predicted, true = np.asarray(predictions, float), np.asarray(references, float)

    def scores(rows: Any) -> dict[str, float]:
        given, wanted = predicted[rows], true[rows]
        return {
            "pearson": _correlation(given, wanted),
            "spearman": _correlation(rankdata(given), rankdata(wanted)),
            "rmse": float(np.sqrt(np.mean((given - wanted) ** 2))),
        }

    return scores


def _correlation(first: np.ndarray, second: np.ndarray) -> float:
    return float(np.corrcoef(first, second)[0, 1]) if np.ptp(first) and np.ptp(second) else 0.0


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


def tagging_scores(
    predictions: Sequence[Sequence[str]], references: Sequence[Sequence[str]], labels: Sequence[str] = ()
) -> Scores:
    pairs = list(zip(predictions, references, strict=True))
    if any(len(given) != len(wanted) for given, wanted in pairs):
        raise HubkitError("A predicted sentence and its reference differ in length: give one tag for every word.")
    names = {tag for tags in [labels, *predictions, *references] for tag in tags}
    counts = {}  # of each sentence: a numerator and a denominator
    if marks_entities(names):
        counts["f1_conll"] = np.array([_entity_counts(*pair, strict=False) for pair in pairs])
        if all(name[0] in "BIO" for name in names):
            counts["f1_strict_iob2"] = np.array([_entity_counts(*pair, strict=True) for pair in pairs])
    counts["accuracy"] = np.array([(sum(a == b for a, b in zip(*pair, strict=True)), len(pair[1])) for pair in pairs])
    return lambda rows: {name: _share(*table[rows].sum(0)) for name, table in counts.items()}


def _entity_counts(given: Sequence[str], wanted: Sequence[str], strict: bool) -> tuple[int, int]:
    said, held = set(entities(given, strict)), set(entities(wanted, strict))
    return 2 * len(said & held), len(said) + len(held)


def answer_words(text: str, articles: frozenset[str] = frozenset()) -> list[str]:
    bare = _PUNCTUATION.sub("", unicodedata.normalize("NFC", text).lower())
    return [word for word in _ANSWER_WORD.findall(bare) if word not in articles]


def articles_of(language: str | None) -> frozenset[str]:
    path = pack_path(language, "articles.txt")
    return frozenset(path.read_text(encoding="utf-8").split() if path else ())


def qa_scores(predictions: Sequence[str], references: Sequence[Sequence[str]], language: str | None = None) -> Scores:
    """A question with no reference answer is answered rightly by the empty text."""
    articles = articles_of(language)
    table = np.zeros((len(references), 2))
    for row, (prediction, answers) in enumerate(zip(predictions, references, strict=True)):
        given = answer_words(prediction, articles)
        wanted = [words for answer in answers if (words := answer_words(answer, articles))] or [[]]
        table[row] = max(_word_f1(given, words) for words in wanted), given in wanted
    return lambda rows: dict(zip(("f1", "exact_match"), table[rows].mean(0).tolist(), strict=True))


def _word_f1(given: list[str], wanted: list[str]) -> float:
    return 1.0 if given == wanted else 2 * (Counter(given) & Counter(wanted)).total() / (len(given) + len(wanted))
