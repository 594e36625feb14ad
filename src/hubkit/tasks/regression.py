"""A number for a text or for a pair of texts."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np
from scipy.stats import rankdata
from torch import Tensor, nn
from torch.nn import functional

from hubkit.tasks.base import COLLAPSED_BELOW, Decoded, EncoderTask, Prediction, Scores
from hubkit.tasks.classification import second_text, tf_idf
from hubkit.tasks.windows import Example, Window, WindowLogits

MIN_ROWS_TO_CALIBRATE = 10


class Regression(EncoderTask):
    metric_inputs: ClassVar = [("float64", "float64")]
    metric_ranges: ClassVar = {"pearson": (-1, 1), "spearman": (-1, 1), "rmse": (0, np.inf)}

    def columns(self, present: Sequence[str]) -> list[str]:
        return super().columns(present) + ["text_pair"] * ("text_pair" in present)

    def example(self, row: dict[str, Any]) -> Example:
        return Example(row["text"], second_text(row), row["label"])

    def head_config(self) -> dict[str, Any]:
        return {"id2label": {0: "value"}, "problem_type": "regression"}

    def prepare(self, train: list[Example]) -> dict[str, Any]:
        """Targets are standardised, so that prices train as well as ratings."""
        values = [example.target for example in train]
        self.mean, self.std = float(np.mean(values)), float(np.std(values)) or 1.0
        return super().prepare(train)

    def target(self, window: Window, example: Example) -> float:
        return (example.target - self.mean) / self.std

    def summed_loss(self, logits: Tensor, batch: dict[str, Tensor]) -> Tensor:
        return functional.mse_loss(logits[:, 0], batch["labels"], reduction="sum")

    def calibrate(self, model: Any, predict: Callable[[], list[Any]], references: Sequence[Any]) -> None:
        """Fold into the last layer the line that best turns the model's outputs into the validation labels.

        A correlation ignores scale, so the epoch that it picks may give values that vary far too little or too much.
        """
        outputs, slope, offset = predict(), self.std, self.mean
        if len(references) >= MIN_ROWS_TO_CALIBRATE and _correlation(outputs, references) > 0:
            slope, offset = np.polyfit(outputs, references, 1).tolist()
        *_, last = (layer for layer in model.modules() if isinstance(layer, nn.Linear) and layer.out_features == 1)
        last.weight.data *= slope
        last.bias.data = last.bias.data * slope + offset

    def decode(self, example: Example, parts: WindowLogits) -> Decoded:
        return Decoded(float(np.concatenate([logits for _, logits in parts]).mean()))

    def predictions(self, text: str, decoded: Decoded) -> list[Prediction]:
        return [Prediction(value=decoded.value)]

    def scorer(self, predictions: Sequence[float], references: Sequence[float]) -> Scores:
        predicted, true = np.asarray(predictions, float), np.asarray(references, float)

        def scores(rows: Any) -> dict[str, float]:
            given, wanted = predicted[rows], true[rows]
            return {
                "pearson": _correlation(given, wanted),
                "spearman": _correlation(rankdata(given), rankdata(wanted)),
                "rmse": float(np.sqrt(np.mean((given - wanted) ** 2))),
            }

        return scores

    def baselines(self, train: list[Example], test: list[Example]) -> dict[str, list[Any]]:
        from sklearn.linear_model import Ridge

        mean = float(np.mean([example.target for example in train]))
        return {"mean": [mean] * len(test), "tf-idf": tf_idf(train, test, Ridge())}

    def collapsed(self, predictions: Sequence[Any], references: Sequence[Any]) -> bool:
        return bool(np.std(predictions) < COLLAPSED_BELOW * np.std(references))


def _correlation(first: Any, second: Any) -> float:
    return float(np.corrcoef(first, second)[0, 1]) if np.ptp(first) and np.ptp(second) else 0.0
