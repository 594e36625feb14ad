"""What fine-tuning on a labelled dataset measured."""

from hubkit.core.measures.record import Estimate, Input, Record
from hubkit.core.task_schemas import TaskName

COPY = "copying the input"  # the baseline of parallel text


class Effort(Record):
    """What the run that did best on validation took, and how its loss fell."""

    parameters: int
    steps: int
    kept_step: int  # the step that validation chose
    seconds: float
    total_seconds: float  # of every seed and untrained baseline together
    hardware: str
    device: str  # cpu, cuda or mps
    processors: int  # CPU threads, or GPUs
    precision: str
    rollbacks: int = 0  # returns to a checkpoint after diverging, each of which halved the rate
    loss_curve: list[tuple[int, float]]  # step, training loss


class Seq2Seq(Record):
    """What is particular to a model that writes a target for a text."""

    architecture: str  # encoder-decoder, bart, t5, ...
    warm_started: bool  # whether both halves began as one encoder
    shared_weights: bool  # whether the halves were trained as one; the file holds a copy for each
    beams: int
    max_new_tokens: int
    cut_sources: int = 0  # training texts that were read only up to the length
    long_targets: int = 0  # training rows left out, since their target is over the length
    added_characters: str = ""  # those that the tokenizer lacked and was given


class Finetuning(Record):
    """How each run was trained."""

    train_rows: int
    epochs: int | float  # a fraction where the budget was time or steps
    batch_size: int
    learning_rate: float
    length: int  # tokens in a window
    selected_on: str  # the rows that chose the epoch: validation, or part of train
    paired: bool = False  # whether it reads two texts, for pairs or a regression on them
    abstains: bool = False  # for QA: whether it learnt that some questions have no answer
    effort: Effort | None = None
    seq2seq: Seq2Seq | None = None


class TaskResult(Record):
    """Scores are shares from 0 to 1, except the correlations and `rmse` of a regression."""

    dataset: Input
    task: TaskName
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
    # For parallel text, every metric by method: beam search (as in `scores`), greedy, copying the input and,
    # where asked for, "untrained, beam search" and "untrained, greedy".
    compared: dict[str, dict[str, float]] = {}
    collapsed: bool = False  # whether the run that did best on validation, which is the one saved, collapsed

    @property
    def saved_run_collapsed(self) -> bool:
        return self.collapsed or self.collapsed_runs >= len(self.by_seed) > 0

    @property
    def beats_copying(self) -> bool:
        return COPY not in self.baselines or self.scores[self.metric].value > self.baselines[COPY]
