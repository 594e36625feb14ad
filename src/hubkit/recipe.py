"""A recipe: the stages' settings put together in one YAML file, which holds no code."""

import json
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from hubkit.corpus.settings import DatasetSettings, Source
from hubkit.evaluation.settings import EvaluationSettings
from hubkit.hub.settings import PushSettings
from hubkit.measures.about import About
from hubkit.settings import Settings
from hubkit.tokenizer.settings import TokenizerSettings
from hubkit.training.settings import TrainSettings

RepoId = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*/[A-Za-z0-9_][A-Za-z0-9_.-]*$")]
FolderName = Annotated[str, StringConstraints(pattern=r"^\w[\w-]*$")]


def _as_sources(value: Any) -> Any:
    entries = value if isinstance(value, list) else [value]
    return [{"path": entry} if isinstance(entry, str) else entry for entry in entries]


class DatasetStage(DatasetSettings):
    sources: Annotated[list[Source], BeforeValidator(_as_sources, json_schema_input_type=str | list[str | Source])] = (
        Field(min_length=1, description="Files, folders, globs, archives, URLs or Hub ids.")
    )
    about: About | None = Field(None, description="What only you know, for the card.")


class ModelStage(TrainSettings):
    data: str | None = Field(None, description="A ready dataset, folder or Hub id, instead of a dataset section.")
    about: About | None = Field(None, description="What only you know, for the card.")


class PushStage(PushSettings):
    dataset: RepoId | None = Field(None, description="The dataset's repo, as org/name.")
    model: RepoId | None = Field(None, description="The model's repo, as org/name.")


class Recipe(Settings):
    """A hubkit recipe. Paths are relative to the recipe's file."""

    dataset: DatasetStage | None = Field(None, description="The corpus to build.")
    tokenizer: TokenizerSettings | None = Field(None, description="Leave it out, and training makes its own.")
    model: ModelStage | None = Field(None, description="The model to pretrain.")
    tasks: dict[FolderName, DatasetStage] = Field({}, description="Labelled datasets to build and evaluate on.")
    evaluation: EvaluationSettings = Field(EvaluationSettings(), description="What to measure, and the gates.")
    push: PushStage | None = Field(None, description="Where `hubkit run --push` publishes.")

    @model_validator(mode="before")
    @classmethod
    def _empty_sections_are_absent(cls, sections: Any) -> Any:
        if not isinstance(sections, dict):
            return sections
        return {name: body for name, body in sections.items() if body is not None or name not in cls.model_fields}

    @model_validator(mode="after")
    def _stages_fit_together(self) -> Self:
        model = self.model
        if (self.dataset is None) == (model is None or model.data is None):
            raise ValueError("A recipe takes its texts from one place: a dataset section, or model.data")
        if self.tokenizer and model and (model.tokenizer or model.from_model or model.vocab_size):
            raise ValueError("With a tokenizer section, the model takes no tokenizer, from or vocab_size")
        if model is None and (self.tasks or self.evaluation.model_fields_set):
            raise ValueError("Tasks and evaluation need a model section")
        for name, stage in self.tasks.items():
            if stage.task is None:
                raise ValueError(f"tasks.{name} needs a task, such as classification")
        if self.push and not (self.push.dataset or self.push.model):
            raise ValueError("The push section needs a dataset or a model, as org/name")
        for kind in ("dataset", "model"):
            if getattr(self.push, kind, None) and getattr(self, kind) is None:
                raise ValueError(f"push.{kind} needs a {kind} section")
        return self


def write_schema(path: Path) -> None:
    """The JSON Schema that editors use to complete and check a recipe."""
    path.write_text(json.dumps(Recipe.model_json_schema(), indent=1) + "\n", encoding="utf-8", newline="\n")
