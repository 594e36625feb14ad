"""Macro F1, accuracy and Matthews correlation, as an `evaluate` module."""

from typing import Any

import datasets
import evaluate

from hubkit.tasks.metrics.scores import ALL_ROWS, classification_scores


class Classification(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        features = [
            datasets.Features(predictions=datasets.Value(kind), references=datasets.Value(kind))
            for kind in ("string", "int64")
        ]
        return evaluate.MetricInfo(description=__doc__, citation="", features=features)

    def _compute(self, predictions: list[Any], references: list[Any]) -> dict[str, float]:
        return classification_scores(predictions, references)(ALL_ROWS)
