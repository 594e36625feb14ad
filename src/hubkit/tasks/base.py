"""What a task defines. Each has a subclass in a file of its own, and a line in core/task_schemas.py."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from typing import Any, ClassVar

import numpy as np
import polars as pl
import torch
from torch import Tensor
from torch.nn import functional

from hubkit.core.measures.tasks import Finetuning
from hubkit.core.task_schemas import SCHEMAS
from hubkit.corpus.view import DatasetView
from hubkit.corpus.words import exact_key
from hubkit.tasks.windows import Example, Tokens, Window, WindowCollator, WindowLogits

Scores = Callable[[Any], dict[str, float]]  # from row numbers to those rows' scores, so that a bootstrap is cheap
ALL_ROWS = slice(None)
COLLAPSED_BELOW = 0.05  # of the variety in the right answers
# Scripts without spaces are compared by character, as MLQA does for Chinese.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"


@dataclass(frozen=True)
class Prediction:
    """A label, a value, a stretch of the text, or a text that was written. What a task does not give is None."""

    label: str | None = None
    probability: float | None = None
    value: float | None = None
    text: str | None = None
    start: int | None = None  # in characters
    end: int | None = None


@dataclass(frozen=True)
class Decoded:
    value: Any  # in the form of `Example.target`, except that a question gets one answer
    probabilities: np.ndarray = field(default_factory=lambda: np.zeros(0))  # of each label, or of each word's tag
    span: tuple[int, int] | None = None  # of the answer


class Task(ABC):
    # The Arrow types of a prediction and its reference that the metrics take; a list stands for a list of that type.
    metric_inputs: ClassVar[list[tuple[Any, Any]]] = [("string", "string")]
    metric_ranges: ClassVar[dict[str, tuple[float, float]]] = {}  # of those that do not run from 0 to 1

    def __init__(self, name: str, labels: Sequence[str] = (), language: str | None = None) -> None:
        self.name, self.schema, self.labels, self.language = name, SCHEMAS[name], list(labels), language

    @abstractmethod
    def example(self, row: dict[str, Any]) -> Example:
        """From the schema's columns."""

    def examples(self, view: DatasetView, split: str) -> list[Example]:
        return [self.example(row) for row in view.table(split, self.columns(view.columns(split))).to_pylist()]

    def columns(self, present: Sequence[str]) -> list[str]:
        return [column for column in (*self.schema.inputs, *self.schema.answers) if column != "id"]

    def document(self, example: Example) -> str:
        """The text whose examples stay in one split, and which is looked for in the pretraining corpus."""
        return example.text

    def without_leaks(self, train: list[Example], held_out: list[Example], name: str) -> list[Example]:
        """`name` is the dataset's. By default, rows that the splits share are counted and kept."""
        return train

    def flat(self, targets: Iterable[Any]) -> list[Any]:
        """The single labels or values in some targets or predictions."""
        return list(targets)

    @property
    def main_metric(self) -> str:
        return self.schema.metrics[0]

    @abstractmethod
    def scorer(self, predictions: Sequence[Any], references: Sequence[Any]) -> Scores:
        """The schema's metrics. It counts each row once, before it returns."""

    @abstractmethod
    def baselines(self, train: list[Example], test: list[Example]) -> dict[str, list[Any]]:
        """Each simple method's predictions for the test rows."""

    def collapsed(self, predictions: Sequence[Any], references: Sequence[Any]) -> bool:
        """Whether a model gives nearly every row the same answer."""
        given, wanted = Counter(self.flat(predictions)), Counter(self.flat(references))
        return given.total() - max(given.values()) < COLLAPSED_BELOW * (wanted.total() - max(wanted.values()))


class EncoderTask(Task):
    """A task for a head on an encoder. By default the head reads each window's first token and picks one class."""

    recipe: Finetuning | None = None  # how its model was trained, where that is known

    def head_config(self) -> dict[str, Any]:
        """What a new head's configuration changes. `id2label` names its outputs."""
        return {"id2label": dict(enumerate(self.labels))}

    def prepare(self, train: list[Example]) -> dict[str, Any]:
        """Called before training. It returns the fields of `Finetuning` that depend on the training rows."""
        return {"paired": train[0].second is not None}

    def encode(
        self, collator: WindowCollator, number: int, example: Example, first: Tokens, second: Tokens
    ) -> Iterator[Window]:
        return collator.whole(number, example, first, second)

    def targets(self, windows: Sequence[Window], examples: Sequence[Example], read: Tensor) -> dict[str, Tensor]:
        """A batch's `labels`, and the `label_counts` of its rows, by which the summed loss is divided."""
        labels = [self.target(window, examples[window.example]) for window in windows]
        return {"labels": torch.tensor(labels), "label_counts": torch.ones(len(windows))}

    def target(self, window: Window, example: Example) -> Any:
        return self.label_ids[example.target]

    @cached_property
    def label_ids(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.labels)}

    def summed_loss(self, logits: Tensor, batch: dict[str, Tensor]) -> Tensor:
        """`logits` is (positions read, outputs)."""
        return functional.cross_entropy(logits, batch["labels"], reduction="sum")

    def calibrate(self, model: Any, predict: Callable[[], list[Any]], references: Sequence[Any]) -> None:
        """Called after training, with the validation rows' predictions and references."""

    @abstractmethod
    def decode(self, example: Example, parts: WindowLogits) -> Decoded:
        """One answer from the logits of all an example's windows."""

    def unlabelled(self, text: str, second: str | None) -> Example:
        return Example(text, second)

    @abstractmethod
    def predictions(self, text: str, decoded: Decoded) -> list[Prediction]:
        """What `hubkit predict` shows."""


def task_for(name: str, labels: Sequence[str] = (), language: str | None = None) -> Task:
    """Its file is imported only now, since a task's baselines and metrics may bring libraries that are slow to load."""
    module, _, defined = SCHEMAS[name].code.partition(".")
    return getattr(import_module(f"hubkit.tasks.{module}"), defined)(name, labels, language)


def share(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0


def text_keys(examples: list[Example]) -> pl.Series:
    """Equal for rows whose inputs differ only in case, spacing or composition."""
    texts = pl.DataFrame({"text": [f"{example.text} {example.second or ''}" for example in examples]})
    return texts.select(exact_key(pl.col("text"))).to_series()
