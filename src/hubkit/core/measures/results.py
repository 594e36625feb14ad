"""A row of the table of results. Each record lists its own in `results()`, and every view of them reads those."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from hubkit.core.measures.record import Estimate, Input
from hubkit.core.measures.tasks import TaskResult
from hubkit.core.messages import joined, msg, numeral

# The terminal's results are a notebook's too, and the card's are the review's.
View = Literal["terminal", "card", "model-index", "gates"]
Stage = Literal["training", "finetuning", "held_out", "task", "probe"]

FREQUENCIES = msg("word frequencies")  # the baseline of a language model


@dataclass(frozen=True)
class Result:
    stage: Stage
    dataset: Input | None
    split: str
    metric: str  # in `model-index`, and for the card's phrase `column.<metric>`; of a probe, its name
    score: Estimate
    baselines: Mapping[str, float] = field(default_factory=dict)
    label: str = ""  # in the terminal, where that is not the metric
    note: str = ""
    digits: int = 3
    is_share: bool = False  # a card gives it as a percentage
    gate_names: tuple[str, ...] = ()  # what a threshold calls it, where that is not the metric
    views: tuple[View, ...] = get_args(View)
    task: TaskResult | None = None

    def row(self) -> tuple[str, str, str]:
        beside = [*self.worded_baselines(), *filter(None, [self.note])]
        return self.label or msg(self.metric), with_interval(self.score), joined("; ", beside)

    def worded_baselines(self) -> list[str]:
        return [msg("{name} {score:.3f}", msg(name), value) for name, value in self.baselines.items()]


def perplexity(loss: float) -> float:
    return math.inf if loss > 700 else math.exp(loss)  # more would overflow


def task_results(task: TaskResult, stage: Stage) -> Iterator[Result]:
    """The other metrics than the main one are only for machines."""
    notes = [msg("{count:,} [row|rows], {seeds}", task.rows, msg("{count} [seed|seeds]", len(task.by_seed)))]
    if task.collapsed_runs:
        notes.append(msg("{runs} COLLAPSED", task.collapsed_runs))
    if task.pretraining_overlap:
        notes.append(msg("{count:,} [row was|rows were] in the pretraining corpus", task.pretraining_overlap))
    if task.train_overlap:
        notes.append(msg("{count:,} [row is|rows are] also in the train split", task.train_overlap))
    name, note, own = task.dataset.name, joined("; ", notes), stage == "finetuning"
    for metric, score in task.scores.items():
        main = metric == task.metric
        yield Result(
            *(stage, task.dataset, task.split, metric, score),
            baselines=task.baselines if main else {},
            label=metric if own else f"{name} ({metric})",
            note=note,
            gate_names=(*[metric] * own, *[name] * main, f"{name}.{metric}"),
            views=get_args(View) if main else ("model-index", "gates"),
            task=task,
        )


def with_interval(estimate: Estimate, sign: str = "") -> str:
    value, low, high = (numeral(one or 0, f"{sign}.3f") for one in (estimate.value, estimate.low, estimate.high))
    return value if estimate.low is None else msg("{value} [{low}, {high}]", value, low, high)
