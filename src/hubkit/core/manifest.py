"""`hubkit.json`. It is published, so nothing in it may be a local path, a secret or unredacted text."""

from importlib.metadata import version
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from hubkit.core.measures.about import About
from hubkit.core.measures.dataset import DatasetMeasures
from hubkit.core.measures.evaluation import EvaluationMeasures
from hubkit.core.measures.record import Input, Record
from hubkit.core.measures.results import Result, View, task_results
from hubkit.core.measures.tasks import TaskResult
from hubkit.core.measures.training import TokenizerMeasures, TrainingMeasures, TrimmingMeasures

FORMAT_VERSION = 2  # the latest that can be read

Kind = Literal["dataset", "tokenizer", "model"]


class FileRecord(Record):
    sha256: str
    bytes: int


class Measured(Record):
    dataset: DatasetMeasures | None = None
    tokenizer: TokenizerMeasures | None = None
    training: TrainingMeasures | None = None
    trimming: TrimmingMeasures | None = None
    finetuning: TaskResult | None = None
    evaluation: EvaluationMeasures | None = None

    def results(self, view: View, evaluation: EvaluationMeasures | None, corpus: Input | None = None) -> list[Result]:
        """The table of results. The evaluation is given, since the stored one may be of other weights."""
        found = [*(self.training.results(corpus) if self.training else ())]
        found += task_results(self.finetuning, "finetuning") if self.finetuning else ()
        found += evaluation.results() if evaluation else ()
        return [result for result in found if view in result.views]


class Manifest(Record):
    """It holds no date, so the same inputs and settings give the same file on any day."""

    format_version: int = 1
    hubkit_version: str = Field(default_factory=lambda: version("hubkit"))
    kind: Kind
    language: str | None = None  # an ISO 639 code; varieties are in the measures
    license: str | None = None  # a Hub licence id; a model inherits its data's
    settings: dict[str, Any] = Field(default_factory=dict)
    inputs: dict[str, Input] = Field(default_factory=dict)  # by role: dataset, tokenizer, base_model, sources
    files: dict[str, FileRecord] = Field(default_factory=dict)
    card_files: list[str] = Field(default_factory=list)  # not hashed: people edit cards
    measured: Measured = Field(default_factory=Measured)
    about: About = Field(default_factory=About)

    @model_validator(mode="after")
    def _datasets_are_of_format_2(self) -> Self:
        """It counts what format 1 named. Tokenizers and models are the same in both, so earlier releases open them."""
        if self.measured.dataset:
            self.format_version = 2
        return self
