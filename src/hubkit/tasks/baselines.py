"""What simple methods score, and whether a run gave up and answers the same to everything."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np
import regex
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge

from hubkit.core.measures.dataset import Task
from hubkit.core.measures.tasks import COPY
from hubkit.core.words import word_spans
from hubkit.tasks.data import Example, TaskData, flat_targets
from hubkit.tasks.metrics.scores import answer_words

COLLAPSED_BELOW = 0.05  # of the variety in the right answers
_SENTENCE_END = regex.compile(r"(?<=\p{Sentence_Terminal})\s+")


def baseline_predictions(data: TaskData) -> dict[str, list[Any]]:
    """Each baseline's predictions for the test rows, learnt from the rows that the model trains on."""
    if data.task == "parallel":
        return {COPY: [example.text for example in data.test]}
    if data.task == "qa":
        return {"word overlap": [_nearest_phrase(example) for example in data.test]}
    targets = flat_targets((example.target for example in data.train), data.task)
    if data.task == "regression":
        return {"mean": [float(np.mean(targets))] * len(data.test), "tf-idf": _tf_idf(data, Ridge())}
    majority = Counter(targets).most_common(1)[0][0]
    if data.task == "tagging":
        constant = [[majority] * len(example.spans) for example in data.test]
        return {"majority": constant, "most frequent tag": _most_frequent_tags(data, majority)}
    found = {"majority": [majority] * len(data.test)}
    if len(set(targets)) > 1:
        found["tf-idf"] = _tf_idf(data, LogisticRegression(C=10, class_weight="balanced", max_iter=1000))
    return found


def _tf_idf(data: TaskData, learner: Any) -> list[Any]:
    # Pieces of words need no word splitter, so they serve any script, and they match inflected forms.
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True, max_features=100_000)
    paired = data.train[0].second is not None

    def texts(examples: list[Example]) -> list[str]:
        return [example.text for example in examples] + [example.second or "" for example in examples if paired]

    def features(vectors: Any) -> Any:
        if not paired:
            return vectors
        first, second = vectors[: vectors.shape[0] // 2], vectors[vectors.shape[0] // 2 :]
        shared = first.multiply(second)
        return sparse.hstack([abs(first - second), shared, shared.sum(1)]).tocsr()

    learner.fit(features(vectorizer.fit_transform(texts(data.train))), [example.target for example in data.train])
    return learner.predict(features(vectorizer.transform(texts(data.test)))).tolist()


def _most_frequent_tags(data: TaskData, fallback: str) -> list[list[str]]:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for example in data.train:
        for (start, end), tag in zip(example.spans, example.target, strict=True):
            counts[example.text[start:end]][tag] += 1
    best = {word: tags.most_common(1)[0][0] for word, tags in counts.items()}
    return [[best.get(example.text[start:end], fallback) for start, end in example.spans] for example in data.test]


def _nearest_phrase(example: Example) -> str:
    """In the sentence that shares most words with the question, the longest stretch that the question lacks."""
    asked = set(answer_words(example.text))
    sentence = max(_SENTENCE_END.split(example.second or ""), key=lambda text: len(asked & set(answer_words(text))))
    stretches = groupby(word_spans(sentence), lambda span: set(answer_words(sentence[slice(*span)])) <= asked)
    longest = max((list(spans) for known, spans in stretches if not known), key=len, default=[(0, 0)])
    return sentence[longest[0][0] : longest[-1][1]]


def collapsed(task: Task, predictions: Sequence[Any], examples: Sequence[Example]) -> bool:
    references = [example.target for example in examples]
    if task == "regression":
        return bool(np.std(predictions) < COLLAPSED_BELOW * np.std(references))
    if task == "parallel":
        # One text for half the rows, where the right texts vary, is as useless as one label for all.
        most_given, most_wanted = (max(Counter(texts).values()) for texts in (predictions, references))
        return most_given > max(len(predictions) / 2, 2 * most_wanted)
    if task == "qa":
        references = [answers[0] if answers else "" for answers in references]
    given, wanted = Counter(flat_targets(predictions, task)), Counter(flat_targets(references, task))
    return given.total() - max(given.values()) < COLLAPSED_BELOW * (wanted.total() - max(wanted.values()))
