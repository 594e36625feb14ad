"""What is known of each task without torch: its columns, its metrics' names, and what its cards show."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal


@dataclass(frozen=True)
class TaskSchema:
    code: str  # its `Task`, as file.Class in hubkit.tasks
    metrics: tuple[str, ...]  # the first is the main one, unless its `Task` says otherwise
    inputs: tuple[str, ...] = ("text",)  # the columns whose texts identify an example
    answers: tuple[str, ...] = ("label",)  # its other columns
    label_column: str | None = "label"  # the one that holds numbered classes, if any
    group_column: str | None = "text"  # rows that share it stay in one split; None for all inputs together
    length_column: str = "text"  # the one whose lengths and language the dataset's card reports
    layout: Literal["table", "tokens", "squad", "bitext"] = "table"  # how its files are read
    head: Literal["classifier", "tagger", "span", "seq2seq"] = "classifier"  # a `Kind` of models/kinds.py
    hub_task: str = "text-classification"
    pipeline_arguments: str = ""  # in the card's snippet, for `pipeline(...)`
    call_arguments: str = ""  # and for the call of that pipeline

    @property
    def generates(self) -> bool:
        return self.head == "seq2seq"


_OF_CLASSES = ("macro_f1", "accuracy", "matthews")

SCHEMAS = {
    "classification": TaskSchema("classification.Classification", _OF_CLASSES),
    "pairs": TaskSchema("classification.Classification", _OF_CLASSES, inputs=("text", "text_pair")),
    "regression": TaskSchema(
        "regression.Regression",
        ("pearson", "spearman", "rmse"),
        label_column=None,
        call_arguments=', function_to_apply="none"',
    ),
    "tagging": TaskSchema(
        "tagging.Tagging",
        ("f1_conll", "f1_strict_iob2", "accuracy"),
        inputs=("tokens",),
        answers=("tags",),
        label_column="tags",
        group_column=None,
        length_column="tokens",
        layout="tokens",
        head="tagger",
        hub_task="token-classification",
        pipeline_arguments=', aggregation_strategy="first"',  # only a word's first token is trained
    ),
    "qa": TaskSchema(
        "qa.QuestionAnswering",
        ("f1", "exact_match"),
        inputs=("question", "context"),
        answers=("id", "answers"),
        label_column=None,
        group_column="context",
        length_column="context",
        layout="squad",
        head="span",
        hub_task="question-answering",
    ),
    "parallel": TaskSchema(
        "parallel.ParallelText",
        ("chrf", "bleu", "rouge1", "rouge2", "rougeL"),
        inputs=("text", "target"),
        answers=(),
        label_column=None,
        length_column="target",
        layout="bitext",
        head="seq2seq",
        hub_task="text-generation",  # unless a person says that it is translation or summarization
    ),
}

if TYPE_CHECKING:
    TaskName = str
else:
    TaskName = Literal[*SCHEMAS]  # so that settings, options and the recipe's schema list the choices


def input_columns(task: str | None) -> tuple[str, ...]:
    """None stands for a corpus, here and below."""
    return SCHEMAS[task].inputs if task else ("text",)


def label_column(task: str | None) -> str | None:
    return SCHEMAS[task].label_column if task else None


def metric_names(task: str | None) -> tuple[str, ...]:
    return SCHEMAS[task].metrics if task else ()
