"""Pearson and Spearman correlation and root mean squared error, as an `evaluate` module."""

from typing import Any

import datasets
import evaluate

from hubkit.tasks.metrics.scores import ALL_ROWS, regression_scores


class Regression(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        features = datasets.Features(predictions=datasets.Value("float64"), references=datasets.Value("float64"))
        return evaluate.MetricInfo(description=__doc__, citation="", features=features)

    def _compute(self, predictions: list[Any], references: list[Any]) -> dict[str, float]:
        return regression_scores(predictions, references)(ALL_ROWS)
