"""A recipe: the stages' settings put together in one YAML file, which holds no code."""

import json
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from hubkit.core.errors import HubkitError
from hubkit.core.measures.about import About
from hubkit.core.messages import msg
from hubkit.core.settings import Settings
from hubkit.corpus.settings import DatasetSettings, Source
from hubkit.evaluation.settings import EvaluationSettings
from hubkit.hub.settings import PushSettings
from hubkit.tasks.settings import TaskSettings
from hubkit.tokenizer.settings import TokenizerSettings
from hubkit.training.settings import TrainSettings
from hubkit.trimming.settings import TrimSettings

RepoId = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*/[A-Za-z0-9_][A-Za-z0-9_.-]*$")]
FolderName = Annotated[str, StringConstraints(pattern=r"^\w[\w-]*$")]

# What a recipe makes, in order. Each name is that of a folder and of a key under `push`.
SECTION_OF = {"dataset": "dataset", "trimmed": "trim", "model": "model", "finetuned": "finetune"}
MODELS = ("trimmed", "model", "finetuned")
_FIX_THE_VOCABULARY = ("tokenizer", "from_model", "teacher", "kind", "vocab_size")


def _as_sources(value: Any) -> Any:
    entries = value if isinstance(value, list) else [value]
    return [{"path": entry} if isinstance(entry, str) else entry for entry in entries]


class DatasetStage(DatasetSettings):
    sources: Annotated[list[Source], BeforeValidator(_as_sources, json_schema_input_type=str | list[str | Source])] = (
        Field(min_length=1, description="Files, folders, globs, archives, URLs or Hub ids.")
    )
    about: About | None = Field(None, description="What only you know, for the card.")


class _ModelSection(Settings):
    about: About | None = Field(None, description="What only you know, for the card.")


class TrimStage(_ModelSection, TrimSettings):
    from_model: str = Field(alias="from", description="The multilingual model to trim: folder or Hub id.")
    data: str | None = Field(None, description="A ready dataset, folder or Hub id, instead of a dataset section.")


class ModelStage(_ModelSection, TrainSettings):
    data: str | None = Field(None, description="A ready dataset, folder or Hub id, instead of a dataset section.")


class FinetuneStage(_ModelSection, TaskSettings):
    from_model: str | None = Field(None, alias="from", description="The model to fine-tune, if not the recipe's own.")
    data: str | None = Field(None, description="A ready labelled dataset, folder or Hub id, if not the recipe's own.")
    dataset: DatasetStage | None = Field(None, description="A labelled dataset to build, if not the recipe's own.")
    evaluation: EvaluationSettings = Field(EvaluationSettings(), description="The fine-tuned model's probes and gates.")


ModelMaking = TrimStage | ModelStage | FinetuneStage


class PushStage(PushSettings):
    dataset: RepoId | None = Field(None, description="The dataset's repo, as org/name.")
    trimmed: RepoId | None = Field(None, description="The trimmed model's repo, as org/name.")
    model: RepoId | None = Field(None, description="The pretrained model's repo, as org/name.")
    finetuned: RepoId | None = Field(None, description="The fine-tuned model's repo, as org/name.")

    def targets(self) -> dict[str, str]:
        """By the name of what goes there, inputs first."""
        return {name: repo_id for name in SECTION_OF if (repo_id := getattr(self, name))}


class Recipe(Settings):
    """A hubkit recipe. Paths are relative to the recipe's file."""

    dataset: DatasetStage | None = Field(None, description="The corpus to build.")
    tokenizer: TokenizerSettings | None = Field(None, description="Leave it out, and training makes its own.")
    trim: TrimStage | None = Field(None, description="A multilingual model to cut down to the corpus's tokens.")
    model: ModelStage | None = Field(None, description="The model to pretrain. It goes on from a trimmed one.")
    finetune: FinetuneStage | None = Field(None, description="Fine-tune the recipe's model, or another, on a task.")
    tasks: dict[FolderName, DatasetStage] = Field({}, description="Labelled datasets to build and evaluate on.")
    evaluation: EvaluationSettings = Field(EvaluationSettings(), description="What to measure, and the gates.")
    push: PushStage | None = Field(None, description="Where `hubkit run --push` publishes.")

    @property
    def models(self) -> dict[str, ModelMaking]:
        """The stages that make a model, by its name. Each starts from the one before."""
        return {name: stage for name in MODELS if (stage := getattr(self, SECTION_OF[name]))}

    @property
    def ready_data(self) -> str | None:
        """What stands in for a dataset section."""
        return None if self.dataset else next((stage.data for stage in self.models.values() if stage.data), None)

    @model_validator(mode="before")
    @classmethod
    def _empty_sections_are_absent(cls, sections: Any) -> Any:
        if not isinstance(sections, dict):
            return sections
        return {name: body for name, body in sections.items() if body is not None or name not in cls.model_fields}

    @model_validator(mode="after")
    def _stages_fit_together(self) -> Self:
        model, tuned = self.model, self.finetune
        ready = [stage.data for stage in (self.trim, model) if stage]
        if not ready and tuned:
            if tuned.dataset:
                raise ValueError(msg("With no model or trim section, put finetune.dataset at the top, as dataset"))
            ready = [tuned.data]
        if sum(source is not None for source in [self.dataset, *ready]) != 1:
            raise ValueError(msg("A recipe takes its texts from one place: a dataset section, or one data setting"))
        if self.tokenizer and model and any(getattr(model, name) for name in _FIX_THE_VOCABULARY):
            raise ValueError(
                msg("With a tokenizer section, the model takes no tokenizer, from, teacher, kind or vocab_size")
            )
        if self.tokenizer and (self.trim or (tuned and not model)):
            raise ValueError(msg("A trimmed or fine-tuned model keeps its own tokenizer: remove the tokenizer section"))
        if self.trim and model:
            _check_goes_on(model)
        if model and model.causal and (tuned or self.tasks or self.evaluation.task):
            raise ValueError(
                msg("Only encoders are fine-tuned on tasks: remove the objective, or the tasks and finetune")
            )
        if tuned:
            self._check_finetune(tuned)
        if not (model or self.trim) and (self.tasks or self.evaluation.model_fields_set):
            advice = msg("; those of a fine-tuned model go under finetune.evaluation") if tuned else ""
            raise ValueError(msg("Tasks and evaluation need a model section{advice}", advice))
        for name, stage in self.tasks.items():
            if stage.task is None:
                raise ValueError(msg("tasks.{name} needs a task, such as classification", name))
        if self.push:
            self._check_targets(self.push.targets())
        return self

    def _check_finetune(self, stage: FinetuneStage) -> None:
        if (stage.from_model is None) != bool(self.trim or self.model):
            raise ValueError(msg("Fine-tuning starts from one model: finetune.from, or a model or trim section"))
        if stage.data and stage.dataset:
            raise ValueError(msg("Fine-tuning takes its rows from one place: finetune.data, or finetune.dataset"))
        labelled = None if stage.data else stage.dataset or self.dataset
        if labelled and labelled.task is None:
            raise ValueError(
                msg("Fine-tuning needs labelled rows: give its dataset a task, or name one in finetune.data")
            )

    def _check_targets(self, targets: dict[str, str]) -> None:
        made = [name for name, section in SECTION_OF.items() if getattr(self, section)]
        if not targets:
            raise ValueError(msg("The push section needs a dataset or a model, as org/name"))
        for name in targets.keys() - made:
            raise ValueError(
                msg(
                    "push.{name} needs a {section} section; this recipe can push {made}",
                    name,
                    SECTION_OF[name],
                    ", ".join(made),
                )
            )
        repos = [repo_id.lower() for name, repo_id in targets.items() if name in MODELS]
        if len(set(repos)) < len(repos):
            raise ValueError(msg("Two models of the push section have the same repo: give each its own"))


def _check_goes_on(model: ModelStage) -> None:
    if model.from_model:
        raise ValueError(msg("The model goes on from the trimmed one: remove model.from"))
    given = model.model_dump(exclude_unset=True, include=set(TrainSettings.model_fields))
    try:
        TrainSettings.parse(given | {"from_model": "trimmed"})
    except HubkitError as error:
        raise ValueError(msg(error)) from None


def write_schema(path: Path) -> None:
    """The JSON Schema that editors use to complete and check a recipe."""
    path.write_text(json.dumps(Recipe.model_json_schema(), indent=1) + "\n", encoding="utf-8", newline="\n")
