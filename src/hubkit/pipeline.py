"""`hubkit run`: a recipe's stages in order. Each skips its own work when that is up to date."""

import time
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import hubkit
from hubkit.artifact import Artifact, StrPath
from hubkit.cards.write import write_card
from hubkit.corpus.view import open_dataset
from hubkit.errors import CheckFailed, HubkitError
from hubkit.evaluation.settings import EvaluationSettings
from hubkit.measures.about import About
from hubkit.measures.evaluation import EvaluationMeasures
from hubkit.progress import say
from hubkit.recipe import DatasetStage, ModelStage, PushStage, Recipe
from hubkit.run_settings import RunSettings
from hubkit.settings import Settings
from hubkit.yaml_files import beside, read_yaml

if TYPE_CHECKING:
    from hubkit.hub.commit import Pushed
    from hubkit.training.pretrain import Paused


@dataclass
class RunResult:
    dataset: Artifact | None = None
    tokenizer: Artifact | None = None
    model: Artifact | None = None
    paused: "Paused | None" = None
    evaluation: EvaluationMeasures | None = None
    pushed: "dict[str, Pushed]" = field(default_factory=dict)


def run_recipe(recipe: StrPath, **options: Any) -> RunResult:
    """Run a recipe's file. The options are those of `RunSettings`. A failed gate raises `CheckFailed`."""
    settings, file, began = RunSettings.parse(options), Path(recipe), time.monotonic()
    stages, home = read_yaml(file, Recipe), file.parent
    out = settings.out or Path("out") / file.stem
    if settings.push and stages.push is None:
        raise HubkitError(f"{file} has no push section: add one that names the repos, as org/name.")
    if stages.model:
        _ = hubkit.train  # looked up now, so that a missing extra is reported before any work

    result = RunResult()
    if stages.dataset:
        result.dataset = build_stage(stages.dataset, home, out / "dataset")
    data = result.dataset or beside(home, stages.model.data if stages.model else None)
    tasks = build_tasks(stages, home, out)
    if stages.model:
        check_evaluation(stages, home, data, tasks)
    result.tokenizer = tokenizer_stage(stages, data, out)
    if stages.model:
        deadline = began + settings.stop_after if settings.stop_after else None
        trained = train_stage(stages.model, home, data, result.tokenizer, out, deadline)
        if not isinstance(trained, Artifact):
            result.paused = trained
            return result
        result.evaluation = evaluate_stage(stages, home, trained, data, tasks)
        result.model = Artifact.open(trained)
    if settings.push and stages.push:
        _push(stages.push, result)
    return result


def build_tasks(stages: Recipe, home: Path, out: Path) -> list[Artifact]:
    return [build_stage(stage, home, out / "tasks" / name) for name, stage in stages.tasks.items()]


def tokenizer_stage(stages: Recipe, data: Any, out: Path) -> Artifact | None:
    stage = stages.tokenizer
    return hubkit.train_tokenizer(data, out=out / "tokenizer", **_given(stage)) if stage else None


def train_stage(
    stage: ModelStage, home: Path, data: Any, tokenizer: Artifact | None, out: Path, deadline: float | None = None
) -> "Artifact | Paused | None":
    """`deadline` is on the monotonic clock."""
    options = _training_options(stage, home, tokenizer)
    if deadline is not None:
        options["stop_after"] = max(0.001, deadline - time.monotonic())
    trained: Artifact | Paused | None = hubkit.train(data, out=out / "model", **options)
    if isinstance(trained, Artifact):
        describe(trained, stage.about)
    return trained


def _given(stage: Settings, but: Collection[str] = ()) -> dict[str, Any]:
    return {name: getattr(stage, name) for name in stage.model_fields_set if name not in but}


def build_stage(stage: DatasetStage, home: Path, out: Path) -> Artifact:
    sources = [source.model_copy(update={"path": beside(home, source.path)}) for source in stage.sources]
    settings = _given(stage, but={"sources", "about"})
    if "exclude" in settings:
        settings["exclude"] = [beside(home, reference) for reference in settings["exclude"]]
    dataset = hubkit.build_dataset(sources, out=out, **settings)
    describe(dataset, stage.about)
    return dataset


def describe(artifact: Artifact, about: About | None) -> None:
    if about and (merged := artifact.manifest.about.model_copy(update=_given(about))) != artifact.manifest.about:
        artifact.manifest.about = merged
        write_card(artifact)


def _training_options(stage: ModelStage, home: Path, tokenizer: Artifact | None) -> dict[str, Any]:
    paths = {"tokenizer": tokenizer or beside(home, stage.tokenizer), "from_model": beside(home, stage.from_model)}
    return _given(stage, but={"data", "about"}) | paths


def _evaluation_options(stages: Recipe, home: Path, data: Any, tasks: list[Artifact]) -> dict[str, Any]:
    wanted = stages.evaluation
    paths = {
        "data": beside(home, wanted.data) or data,
        "task": [*tasks, *(beside(home, task) for task in wanted.task)],
        "probe": [beside(home, probe) for probe in wanted.probe],
        "lexicon": beside(home, wanted.lexicon),
        "suite_folder": beside(home, wanted.suite_folder),
        "gates": wanted.gates or [],  # else a threshold deleted from the recipe would stay with the model
    }
    return _given(wanted) | paths


def check_evaluation(stages: Recipe, home: Path, data: Any, tasks: list[Artifact]) -> None:
    """A misspelt probe or path is reported before hours of training."""
    from hubkit.evaluation.request import Request

    settings = EvaluationSettings.parse(_evaluation_options(stages, home, data, tasks))
    Request.read(settings, settings.language or open_dataset(data).language)


def evaluate_stage(stages: Recipe, home: Path, model: Artifact, data: Any, tasks: list[Artifact]) -> EvaluationMeasures:
    measures = hubkit.evaluate(model, **_evaluation_options(stages, home, data, tasks))
    if failed := [gate for gate in measures.gates if not gate.passed]:
        detail = failed[0].detail.rstrip(".")
        raise CheckFailed(
            f"The model in {model.path} failed the gate {failed[0].name} ({detail}), so nothing is pushed."
        )
    return measures


def push_options(stage: PushStage) -> dict[str, Any]:
    return _given(stage, but={"dataset", "model"})


def _push(stage: PushStage, result: RunResult) -> None:
    options = push_options(stage)
    if stage.dataset and result.dataset:
        say(f"Pushing the dataset to {stage.dataset}.")
        result.pushed["dataset"] = hubkit.push(result.dataset, stage.dataset, **options)
    if stage.model and result.model:
        say(f"Pushing the model to {stage.model}.")
        result.pushed["model"] = hubkit.push(result.model, stage.model, **options)
        result.model = Artifact.open(result.model)  # the push linked its inputs
