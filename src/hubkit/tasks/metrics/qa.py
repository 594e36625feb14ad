"""F1 and exact match by the SQuAD rule, for any script, as an `evaluate` module."""

from typing import Any

import datasets
import evaluate

from hubkit.tasks.metrics.scores import ALL_ROWS, qa_scores


class Qa(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        features = datasets.Features(
            predictions=datasets.Value("string"), references=datasets.List(datasets.Value("string"))
        )
        return evaluate.MetricInfo(description=__doc__, citation="", features=features)

    def _compute(self, predictions: list[Any], references: list[Any], language: str | None = None) -> dict[str, float]:
        return qa_scores(predictions, references, language)(ALL_ROWS)
