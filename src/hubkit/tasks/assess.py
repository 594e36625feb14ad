"""How well a model learns a task: several seeds, an interval, and the baselines that it has to beat."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from hubkit.core.artifact import Artifact, StrPath
from hubkit.core.measures.tasks import COPY, Effort, Finetuning, TaskResult
from hubkit.core.messages import msg
from hubkit.core.progress import say
from hubkit.core.task_schemas import SCHEMAS
from hubkit.corpus.view import DatasetView
from hubkit.hub.fetch import locate
from hubkit.models.hardware import isolated
from hubkit.models.loading import Loaded
from hubkit.tasks.base import ALL_ROWS, Scores, task_for
from hubkit.tasks.data import (
    TaskData,
    open_task,
    pretraining_corpus,
    pretraining_overlap,
    read_task,
    sample,
    train_overlap,
)
from hubkit.tasks.metrics import estimates, measure
from hubkit.tasks.seq2seq import Writer, load_base
from hubkit.tasks.seq2seq_tuner import Seq2SeqTuner
from hubkit.tasks.settings import TaskSettings
from hubkit.tasks.tuner import Trained, Trial, Tuner, load_encoder
from hubkit.training.run import Run, Stopped


@dataclass(frozen=True)
class FinetuneInputs:
    """A model and a dataset that suit each other."""

    loaded: Loaded
    view: DatasetView
    settings: TaskSettings
    language: str | None  # the model's

    @classmethod
    def open(cls, model: StrPath, dataset: Any, settings: TaskSettings) -> "FinetuneInputs":
        artifact = Artifact.find(locate(model, "model").path)
        language = artifact.manifest.language if artifact else None
        view = open_task(dataset, settings, language)
        settings = settings.suited_to(view.task)
        generates = view.task and SCHEMAS[view.task].generates
        return cls(load_base(model) if generates else load_encoder(model), view, settings, language)

    def data(self) -> TaskData:
        return read_task(self.view, self.settings, self.language)

    def tuner(self) -> Tuner | Seq2SeqTuner:
        data = self.data()
        return (Seq2SeqTuner if data.task.schema.generates else Tuner)(self.loaded, data, self.settings)


@dataclass(frozen=True)
class Tested:
    methods: dict[str, Scores]  # by method of decoding; the first is the model's own
    collapsed: bool
    on_validation: float

    @classmethod
    def of(cls, data: TaskData, predictions: dict[str, list[Any]], on_validation: float = 0.0) -> "Tested":
        methods = {method: measure(data.task, found, data.references) for method, found in predictions.items()}
        return cls(methods, data.task.collapsed(next(iter(predictions.values())), data.references), on_validation)

    @property
    def scores(self) -> Scores:
        return next(iter(self.methods.values()))


@dataclass(frozen=True)
class Assessed:
    result: TaskResult
    best: Trained | None  # the trial that did best on validation, where one was asked for


@isolated()
def assess_task(model: StrPath, dataset: Any, **options: Any) -> TaskResult:
    """Fine-tune once for each seed and report the mean on the test split. Nothing is saved.

    A model that hubkit has fine-tuned on parallel text is measured as it is.
    """
    job = FinetuneInputs.open(model, dataset, TaskSettings.parse(options))
    own = job.loaded.artifact.manifest.measured.finetuning if job.loaded.artifact else None
    if own and SCHEMAS[own.task].generates:
        return _without_training(job, own)
    return run_seeds(job.tuner(), pretraining_corpus(job.loaded, job.settings.corpus)).result


def run_seeds(tuner: Tuner | Seq2SeqTuner, corpus: Any, run: Run | None = None) -> Assessed:
    """With a `run`, the trials can stop and resume, and the best one is kept and reported."""
    data, settings = tuner.data, tuner.settings
    trials = _trials(settings, data.identity.name, run)
    tested: list[Tested] = []
    efforts: list[Effort] = []
    best, kept = 0, None
    for number, trial in enumerate(trials):
        try:
            trained = tuner.run(trial)
        except Stopped as stopped:
            raise Stopped(
                stopped.step + sum(one.steps for one in efforts), (number + stopped.spent) / len(trials)
            ) from None
        tested.append(Tested.of(data, tuner.predict_test(trained.model), trained.on_validation))
        efforts.append(trained.effort)
        if trial.pretrained and (number == 0 or trained.on_validation > tested[best].on_validation):
            best, kept = number, replace(trained, model=trained.model.cpu()) if run else None
        del trained
    effort = efforts[best].model_copy(update={"total_seconds": round(sum(one.seconds for one in efforts), 1)})
    recipe = tuner.recipe.model_copy(update={"effort": effort})
    if settings.time or settings.steps:
        recipe.epochs = round(effort.steps / tuner.epoch_steps, 2)
    seeds = sum(trial.pretrained for trial in trials)
    result = _result(data, tested[:seeds], tested[seeds:], best, bool(run), recipe)
    result.pretraining_overlap, result.train_overlap = pretraining_overlap(corpus, data), train_overlap(data)
    for warning in warnings_of(result):
        say("Warning: {warning}", warning)
    return Assessed(result, kept)


def _trials(settings: TaskSettings, name: str, run: Run | None) -> list[Trial]:
    seeds = range(settings.seed, settings.seed + (settings.seeds or 1))
    trials = [
        Trial(seed, msg("Fine-tuning on {name}, run {count} of {seeds}", name, n, len(seeds)))
        for n, seed in enumerate(seeds, 1)
    ]
    if settings.untrained:
        trials += [Trial(seed, msg("Training random weights on {name}", name), pretrained=False) for seed in seeds]
    return [replace(trial, run=replace(run, number=n)) if run else trial for n, trial in enumerate(trials, 1)]


def _result(
    data: TaskData, seeds: list[Tested], untrained: list[Tested], best: int, only_best: bool, recipe: Finetuning | None
) -> TaskResult:
    task, metric, reported = data.task, data.task.main_metric, [seeds[best]] if only_best else seeds
    simple = {
        name: measure(task, found, data.references)(ALL_ROWS)
        for name, found in task.baselines(data.train, data.test).items()
    }
    of_random = _means(untrained)
    baselines = {name: scores[metric] for name, scores in simple.items()}
    if of_random:
        baselines["untrained"] = next(iter(of_random.values()))[metric]
    compared = _means(reported) | simple | {f"untrained, {name}": scores for name, scores in of_random.items()}
    return TaskResult(
        dataset=data.identity,
        task=task.name,
        split=data.tested_on,
        rows=len(data.test),
        metric=metric,
        scores=estimates(task, [run.scores for run in reported], len(data.test)),
        by_seed=[run.scores(ALL_ROWS)[metric] for run in seeds],
        baselines=baselines,
        collapsed_runs=sum(run.collapsed for run in seeds),
        collapsed=seeds[best].collapsed,
        labels=task.labels,
        training=recipe,
        compared=compared if task.schema.generates else {},
    )


def _means(runs: Sequence[Tested]) -> dict[str, dict[str, float]]:
    means = {}
    for method in runs[0].methods if runs else ():
        found = [run.methods[method](ALL_ROWS) for run in runs]
        means[method] = {name: float(np.mean([scores[name] for scores in found])) for name in found[0]}
    return means


def _without_training(job: FinetuneInputs, own: TaskResult) -> TaskResult:
    view = job.view
    if view.identity.sha256 == own.dataset.sha256:
        data = job.data()
    else:
        split = next(name for name in ("test", "validation", *view.files) if name in view.files)
        task = task_for(own.task, language=view.language)
        data = TaskData(
            view.identity, task, [], [], sample(task.examples(view, split), job.settings.test_rows), "", split
        )
    tested = Tested.of(data, Writer.of(job.loaded).by_method([row.text for row in data.test]))
    return _result(data, [tested], [], 0, True, None)


def warnings_of(result: TaskResult) -> list[str]:
    name, found = result.dataset.name, []
    if result.collapsed_runs:
        found.append(
            msg(
                "{runs} of {count} [run|runs] on {name} collapsed, and [gives|give] nearly every row the same answer: "
                "try a lower learning rate, more epochs or a model that has trained for longer.",
                result.collapsed_runs,
                len(result.by_seed),
                name,
            )
        )
    if not result.beats_copying:
        found.append(
            msg(
                "On {name} the model does no better than {baseline}: add rows, train for longer, or start from T5.",
                name,
                msg(COPY),
            )
        )
    for count, place in (
        (result.train_overlap, msg("train split")),
        (result.pretraining_overlap, msg("pretraining corpus")),
    ):
        if count:
            found.append(
                msg(
                    "{count} of the {rows} test rows of {name} [is|are] in the {place}, which flatters the score.",
                    count,
                    result.rows,
                    name,
                    place,
                )
            )
    return found
