"""What fine-tuning on a labelled dataset measured."""

from hubkit.measures.dataset import Task
from hubkit.measures.record import Estimate, Input, Record


class Finetuning(Record):
    """How each run was trained."""

    train_rows: int
    epochs: int
    batch_size: int
    learning_rate: float
    length: int  # tokens in a window
    selected_on: str  # the rows that chose the epoch: validation, or part of train
    paired: bool = False  # whether it reads two texts, for pairs or a regression on them
    abstains: bool = False  # for QA: whether it learnt that some questions have no answer


class TaskResult(Record):
    """Scores are shares from 0 to 1, except the correlations and `rmse` of a regression."""

    dataset: Input
    task: Task
    split: str
    rows: int
    metric: str  # the main one, a key of `scores`
    scores: dict[str, Estimate]  # the mean of the seeds; for a fine-tuned model, of the saved weights alone
    by_seed: list[float]
    baselines: dict[str, float]  # the main metric, by the baseline's name
    collapsed_runs: int = 0
    pretraining_overlap: int | None = None  # test rows found in the pretraining corpus; None where not checked
    train_overlap: int = 0  # test rows that the train split also holds
    labels: list[str] = []
    training: Finetuning | None = None
