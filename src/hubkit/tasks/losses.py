"""The targets and the loss of each task."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from hubkit.models.forward import task_logits
from hubkit.tasks.data import TaskData
from hubkit.tasks.metrics.scores import ALL_ROWS, regression_scores
from hubkit.tasks.windows import Window, WindowCollator

MIN_ROWS_TO_CALIBRATE = 10


class Objective:
    def __init__(self, data: TaskData, encoder: WindowCollator) -> None:
        self.data, self.encoder = data, encoder
        self.number_of = {name: number for number, name in enumerate(data.labels)}
        # A regression is learnt in standard units, so that prices train as well as ratings.
        values = [example.target for example in data.train] if data.task == "regression" else [0]
        self.mean, self.spread = float(np.mean(values)), float(np.std(values)) or 1.0

    def batch(self, windows: Sequence[Window]) -> dict[str, Tensor]:
        batch = self.encoder.batch(windows)
        if self.data.task != "tagging":
            labels = torch.tensor([self._target(window) for window in windows])
            return {**batch, "labels": labels, "label_counts": torch.ones(len(windows))}
        tags = np.zeros(batch["read"].shape, np.int64)
        for row, window in enumerate(windows):
            names = self.data.train[window.example].target
            tags[row, window.read[::-1]] = [self.number_of[names[word]] for word in window.words[::-1]]
        return {**batch, "labels": torch.from_numpy(tags), "label_counts": batch["read"].sum(1)}

    def _target(self, window: Window) -> Any:
        example = self.data.train[window.example]
        if self.data.task == "regression":
            return (example.target - self.mean) / self.spread
        if self.data.task == "qa":
            return answer_positions(window, example.spans, example.second or "")
        return self.number_of[example.target]

    def summed_loss(self, model: Any, batch: dict[str, Tensor]) -> Tensor:
        task, read, labels = self.data.task, batch["read"], batch["labels"]
        logits = task_logits(model, batch)
        if task == "regression":
            return functional.mse_loss(logits[:, 0], labels, reduction="sum")
        if task == "qa":
            # Only the first token and the context compete, so padding takes no probability.
            padded = logits.new_full((*read.shape, 2), -torch.inf).index_put((read,), logits)
            return functional.cross_entropy(padded, labels, reduction="sum") / 2
        return functional.cross_entropy(logits, labels[read] if task == "tagging" else labels, reduction="sum")

    def restore_units(self, model: Any, on_validation: Sequence[float]) -> None:
        """Fold into the last layer the line that best turns the model's outputs into the validation labels.

        A correlation ignores scale, so the epoch that it picks may answer nearly the same to all, or far too boldly.
        """
        wanted, slope, offset = [example.target for example in self.data.validation], self.spread, self.mean
        if len(wanted) >= MIN_ROWS_TO_CALIBRATE and regression_scores(on_validation, wanted)(ALL_ROWS)["pearson"] > 0:
            slope, offset = np.polyfit(on_validation, wanted, 1).tolist()
        *_, last = (layer for layer in model.modules() if isinstance(layer, nn.Linear) and layer.out_features == 1)
        last.weight.data *= slope
        last.bias.data = last.bias.data * slope + offset


def answer_positions(window: Window, spans: Sequence[tuple[int, int]], context: str) -> tuple[int, int]:
    """The answer's first and last token, or the window's first token where it does not hold the whole answer."""
    if not spans or not len(window.offsets):
        return 0, 0
    (start, end), (begins, ends) = spans[0], window.offsets.T
    inside = np.flatnonzero((ends > start) & (begins < end))
    if not len(inside) or context[start : begins[0]].strip() or context[ends[-1] : end].strip():
        return 0, 0
    return int(window.read[1 + inside[0]]), int(window.read[1 + inside[-1]])
