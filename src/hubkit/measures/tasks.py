"""What fine-tuning on a labelled dataset measured."""

from hubkit.measures.dataset import Task
from hubkit.measures.record import Estimate, Input, Record


class TaskResult(Record):
    dataset: Input
    task: Task
    split: str
    rows: int
    metric: str  # the main one, a key of `scores`
    scores: dict[str, Estimate]
    by_seed: list[float]
    baselines: dict[str, float]  # the main metric, by the baseline's name
    collapsed_runs: int = 0
    pretraining_overlap: int | None = None  # test rows found in the pretraining corpus
