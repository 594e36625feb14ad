"""`hubkit run` and `hubkit demo`: a recipe's stages in order. Each skips its own work when that is up to date."""

import json
import shutil
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import hubkit
from hubkit.cards.check import check_card
from hubkit.cards.write import write_card
from hubkit.core.artifact import LOCAL, Artifact, StrPath, replace_file
from hubkit.core.display import as_html
from hubkit.core.errors import CheckFailed, HubkitError
from hubkit.core.measures.about import About
from hubkit.core.measures.evaluation import EvaluationMeasures
from hubkit.core.messages import msg, user_language
from hubkit.core.progress import say
from hubkit.core.resources import shipped
from hubkit.core.settings import Settings
from hubkit.core.task_schemas import metric_names
from hubkit.core.yaml_files import beside, read_yaml
from hubkit.corpus.view import open_dataset
from hubkit.evaluation.settings import EvaluationSettings
from hubkit.languages import pack_path
from hubkit.recipe import SECTION_OF, DatasetStage, FinetuneStage, ModelMaking, ModelStage, PushStage, Recipe
from hubkit.run_settings import RunSettings

if TYPE_CHECKING:
    from hubkit.hub.commit import Pushed
    from hubkit.training.run import Paused

_RECIPE_ANSWERS = f"{LOCAL}/recipe-answers.json"
_PATHS = ("from_model", "tokenizer", "teacher", "corpus", "suite_folder")  # among the settings that make a model

DEFAULT_FOLDER = "hubkit-demo"


@dataclass
class RunResult:
    dataset: Artifact | None = None
    tokenizer: Artifact | None = None
    trimmed: Artifact | None = None
    model: Artifact | None = None
    finetuned: Artifact | None = None
    paused: "Paused | None" = None
    evaluation: EvaluationMeasures | None = None  # of the pretrained model, or else the trimmed or fine-tuned one
    pushed: "dict[str, Pushed]" = field(default_factory=dict)

    def _repr_html_(self) -> str:
        shown = [made._repr_html_() for made in vars(self).values() if isinstance(made, Artifact)]
        return "".join([*shown, as_html(*(pushed.url for pushed in self.pushed.values()))])


@dataclass(frozen=True)
class RecipeRun:
    """A recipe, with the data that its models read and the folder that they go in."""

    recipe: Recipe
    home: Path  # the recipe's folder
    data: Any
    out: Path

    def tokenizer(self) -> Artifact | None:
        stage = self.recipe.tokenizer
        out = self.out / "tokenizer"
        return hubkit.train_tokenizer(self.data, out=out, replace=True, **_given(stage)) if stage else None

    def labelled(self, stage: FinetuneStage) -> Any:
        if stage.dataset:
            return build_stage(stage.dataset, self.home, self.out / "labelled")
        return beside(self.home, stage.data) or self.data

    def make_models(self, tokenizer: Artifact | None, deadline: float | None = None) -> "Artifact | Paused | None":
        """The last model, or where one of them paused. `deadline` is on the monotonic clock."""
        made: Artifact | Paused | None = None
        for name, stage in self.recipe.models.items():
            earlier = {"from_model": made, "tokenizer": tokenizer if isinstance(stage, ModelStage) else None}
            options = _given(stage, but={"data", "dataset", "about", "evaluation"})
            options |= {key: beside(self.home, options[key]) for key in _PATHS if key in options}
            options |= {key: artifact for key, artifact in earlier.items() if artifact}
            if deadline is not None and "stop_after" in type(stage).model_fields:
                options["stop_after"] = max(0.001, deadline - time.monotonic())
            made = self._make(stage, self.out / name, options | {"replace": "finished"})
            if not isinstance(made, Artifact):
                break
            describe(made, stage.about)
        return made

    def _make(self, stage: ModelMaking, out: Path, options: dict[str, Any]) -> "Artifact | Paused | None":
        if isinstance(stage, ModelStage):
            return hubkit.train(self.data, out=out, **options)
        start = options.pop("from_model")
        if isinstance(stage, FinetuneStage):
            corpus = {"corpus": self.data} if self.recipe.model else {}
            return hubkit.finetune(start, self.labelled(stage), out=out, **corpus | options)
        return hubkit.trim_vocabulary(start, self.data, out=out, **options)

    def check(self, language: str | None = None) -> None:
        """A misspelt probe or path is reported before hours of training."""
        from hubkit.core.gates import check_figures, task_figures
        from hubkit.evaluation.request import Request
        from hubkit.tasks.suite import open_tasks

        tuned = self.recipe.finetune
        if language is None and (self.recipe.model or self.recipe.trim):
            language = open_dataset(self.data).language
        for name, options in self._evaluations().items():
            settings = EvaluationSettings.parse(options)
            if not (tuned and name == "finetuned"):
                Request.read(settings, settings.language or language)
                continue
            own = open_tasks([self.labelled(tuned)], language, beside(self.home, tuned.suite_folder))
            request = Request.read(settings.model_copy(update={"gates": []}), settings.language or own[0].language)
            if request.text or any(probe.kind != "sentiment" for probe in request.probes):
                raise HubkitError(
                    "A fine-tuned model fills no gaps: move its data and probes to the evaluation section."
                )
            known = [
                figure for view in [*own, *request.tasks] for figure in task_figures(view.identity.name, view.task)
            ]
            known += [*metric_names(own[0].task), *(probe.name for probe in request.probes)]
            check_figures(settings.gates or [], known)

    def evaluate(self) -> EvaluationMeasures:
        """The measures of the first model that is evaluated. A failed gate of any raises `CheckFailed`."""
        found = []
        for name, options in self._evaluations().items():
            found.append(hubkit.evaluate(self.out / name, **options))
            if failed := [gate for gate in found[-1].gates if not gate.passed]:
                folder, gate = self.out / name, failed[0]
                raise CheckFailed(
                    "The model in {folder} failed the gate {gate}, so nothing is pushed. {detail}",
                    folder,
                    msg(gate.name),
                    gate.worded_detail,
                )
        return found[0]

    def _evaluations(self) -> dict[str, dict[str, Any]]:
        recipe, found = self.recipe, {}
        if recipe.model or recipe.trim:
            tasks = [build_stage(stage, self.home, self.out / "tasks" / name) for name, stage in recipe.tasks.items()]
            found["model" if recipe.model else "trimmed"] = self._evaluation(recipe.evaluation, self.data, tasks)
        if recipe.finetune:
            found["finetuned"] = self._evaluation(recipe.finetune.evaluation, None, [])
        return found

    def _evaluation(self, wanted: EvaluationSettings, data: Any, tasks: list[Artifact]) -> dict[str, Any]:
        paths = {
            "data": beside(self.home, wanted.data) or data,
            "task": [*tasks, *(beside(self.home, task) for task in wanted.task)],
            "probe": [beside(self.home, probe) for probe in wanted.probe],
            "lexicon": beside(self.home, wanted.lexicon),
            "suite_folder": beside(self.home, wanted.suite_folder),
            "gates": wanted.gates or [],  # else a threshold deleted from the recipe would stay with the model
        }
        return _given(wanted) | paths


def run_recipe(recipe: StrPath, **options: Any) -> RunResult:
    """Run a recipe's file. The options are those of `RunSettings`. A failed gate raises `CheckFailed`."""
    settings, file, began = RunSettings.parse(options), Path(recipe), time.monotonic()
    stages, home = read_yaml(file, Recipe), file.parent
    out = settings.out or Path("out") / file.stem
    if settings.push and stages.push is None:
        raise HubkitError("{file} has no push section: add one that names the repos, as org/name.", file)
    if stages.models:
        _ = hubkit.train  # looked up now, so that a missing extra is reported before any work

    result = RunResult()
    if stages.dataset:
        result.dataset = build_stage(stages.dataset, home, out / "dataset")
    recipe_run = RecipeRun(stages, home, result.dataset or beside(home, stages.ready_data), out)
    if stages.models:
        recipe_run.check()
    result.tokenizer = recipe_run.tokenizer()
    if stages.models:
        made = recipe_run.make_models(result.tokenizer, began + settings.stop_after if settings.stop_after else None)
        if not isinstance(made, Artifact):
            result.paused = made
            return result
        result.evaluation = recipe_run.evaluate()
    if settings.push and stages.push:
        result.pushed = push_all(stages.push.targets(), out, push_options(stages.push))
    for name in stages.models:  # only now, since evaluating and pushing add to their manifests
        setattr(result, name, Artifact.open(out / name))
    return result


def _given(stage: Settings, but: Collection[str] = ()) -> dict[str, Any]:
    return {name: getattr(stage, name) for name in stage.model_fields_set if name not in but}


def build_stage(stage: DatasetStage, home: Path, out: Path) -> Artifact:
    sources = [source.model_copy(update={"path": beside(home, source.path)}) for source in stage.sources]
    settings = _given(stage, but={"sources", "about"})
    if "exclude" in settings:
        settings["exclude"] = [beside(home, reference) for reference in settings["exclude"]]
    dataset = hubkit.build_dataset(sources, out=out, replace=True, **settings)
    describe(dataset, stage.about)
    return dataset


def describe(artifact: Artifact, about: About | None) -> None:
    """The answers follow the recipe: one that it no longer gives is cleared, and those given by hand stay."""
    given, record = _given(about) if about else {}, artifact.path / _RECIPE_ANSWERS
    before = json.loads(record.read_bytes()) if record.is_file() else []
    cleared = {name: getattr(About(), name) for name in before}
    if (merged := artifact.manifest.about.model_copy(update=cleared | given)) != artifact.manifest.about:
        artifact.manifest.about = merged
        write_card(artifact)
    if before != sorted(given):
        replace_file(record, json.dumps(sorted(given)))


def push_options(stage: PushStage) -> dict[str, Any]:
    return _given(stage, but=SECTION_OF)


def refuse_blocked(names: Collection[str], out: Path) -> None:
    for name in names:
        report = check_card(out / name, language=user_language())
        if blocking := [finding for finding in report.findings if finding.blocking]:
            raise CheckFailed(
                "Nothing was pushed, since {folder} cannot be published. {blocking}", out / name, blocking[0]
            )


def push_all(targets: Mapping[str, str], out: Path, options: dict[str, Any]) -> "dict[str, Pushed]":
    """Inputs go first, so that the cards of what was made from them name their revisions."""
    refuse_blocked(targets.keys() - {"dataset"}, out)
    pushed = {}
    for name, repo_id in targets.items():
        say("Pushing {folder} to {repo}.", out / name, repo_id)
        pushed[name] = hubkit.push(out / name, repo_id, **options)
    return pushed


def run_demo(folder: StrPath = DEFAULT_FOLDER) -> RunResult:
    """Copy the sample and its recipe into `folder`, where they can be edited, and run the recipe there."""
    home, sample = Path(folder), pack_path("es", "sample")
    assert sample is not None
    copies = {home / "recipe.yaml": shipped("recipes") / "demo.yaml"}
    copies |= {home / "sample" / file.name: file for file in sample.iterdir()}
    for copy, original in copies.items():
        if copy.exists() and copy.read_bytes() != original.read_bytes():
            raise HubkitError("{path} is not the demo's own file: choose another folder, or use `hubkit run`.", copy)
    for copy, original in copies.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(original, copy)
    return run_recipe(home / "recipe.yaml", out=home)
