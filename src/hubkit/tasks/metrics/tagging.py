"""Word accuracy, and entity F1 by the CoNLL rule and by strict IOB2, as an `evaluate` module."""

from typing import Any

import datasets
import evaluate

from hubkit.tasks.metrics.scores import ALL_ROWS, tagging_scores


class Tagging(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        features = datasets.Features(
            predictions=datasets.List(datasets.Value("string")), references=datasets.List(datasets.Value("string"))
        )
        return evaluate.MetricInfo(description=__doc__, citation="", features=features)

    def _compute(self, predictions: list[Any], references: list[Any]) -> dict[str, float]:
        return tagging_scores(predictions, references)(ALL_ROWS)
