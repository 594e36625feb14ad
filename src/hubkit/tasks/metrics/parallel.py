"""chrF, BLEU and ROUGE, for any script, as an `evaluate` module."""

import datasets
import evaluate

from hubkit.tasks.metrics.scores import ALL_ROWS
from hubkit.tasks.metrics.texts import text_scores


class Parallel(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        features = datasets.Features(predictions=datasets.Value("string"), references=datasets.Value("string"))
        return evaluate.MetricInfo(description=__doc__, citation="", features=features)

    def _compute(self, predictions: list[str], references: list[str]) -> dict[str, float]:
        return text_scores(predictions, references)(ALL_ROWS)
