"""One label for a text or for a pair of texts."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from scipy.special import softmax

from hubkit.tasks.base import Decoded, EncoderTask, Prediction, Scores, share
from hubkit.tasks.windows import Example, WindowLogits


class Classification(EncoderTask):
    metric_inputs: ClassVar = [("string", "string"), ("int64", "int64")]
    metric_ranges: ClassVar = {"matthews": (-1, 1)}

    def example(self, row: dict[str, Any]) -> Example:
        return Example(row["text"], second_text(row), self.labels[row["label"]])

    def decode(self, example: Example, parts: WindowLogits) -> Decoded:
        logits = np.concatenate([part for _, part in parts]).mean(0)
        return Decoded(self.labels[int(logits.argmax())], softmax(logits))

    def predictions(self, text: str, decoded: Decoded) -> list[Prediction]:
        ranked = np.argsort(-decoded.probabilities).tolist()
        return [Prediction(self.labels[label], float(decoded.probabilities[label])) for label in ranked]

    def scorer(self, predictions: Sequence[Any], references: Sequence[Any]) -> Scores:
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
                "accuracy": share(hits.sum(), total),
                "matthews": share(hits.sum() * total - said @ held, spread),
            }

        return scores

    def baselines(self, train: list[Example], test: list[Example]) -> dict[str, list[Any]]:
        from sklearn.linear_model import LogisticRegression

        counts = Counter(example.target for example in train)
        found = {"majority": [counts.most_common(1)[0][0]] * len(test)}
        if len(counts) > 1:
            found["tf-idf"] = tf_idf(train, test, LogisticRegression(C=10, class_weight="balanced", max_iter=1000))
        return found


def second_text(row: dict[str, Any]) -> str | None:
    return (row["text_pair"] or "") if "text_pair" in row else None


def tf_idf(train: list[Example], test: list[Example], learner: Any) -> list[Any]:
    from sklearn.feature_extraction.text import TfidfVectorizer

    # Character n-grams need no word splitter, so they serve any script, and they match inflected forms.
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True, max_features=100_000)
    paired = train[0].second is not None

    def texts(examples: list[Example]) -> list[str]:
        return [example.text for example in examples] + [example.second or "" for example in examples if paired]

    def features(vectors: Any) -> Any:
        if not paired:
            return vectors
        first, second = vectors[: vectors.shape[0] // 2], vectors[vectors.shape[0] // 2 :]
        shared = first.multiply(second)
        return sparse.hstack([abs(first - second), shared, shared.sum(1)]).tocsr()

    learner.fit(features(vectorizer.fit_transform(texts(train))), [example.target for example in train])
    return learner.predict(features(vectorizer.transform(texts(test)))).tolist()
