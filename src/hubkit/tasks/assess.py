"""How well a model learns a task: several seeds, an interval, and the baselines that it has to beat."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from hubkit.artifact import StrPath
from hubkit.measures.tasks import TaskResult
from hubkit.progress import say
from hubkit.tasks.baselines import baseline_predictions, collapsed
from hubkit.tasks.data import read_task
from hubkit.tasks.metrics.intervals import estimates
from hubkit.tasks.metrics.scores import ALL_ROWS
from hubkit.tasks.overlap import pretraining_corpus, pretraining_overlap, train_overlap
from hubkit.tasks.settings import TaskSettings
from hubkit.tasks.tuner import Tuner, language_of, load_encoder


@dataclass(frozen=True)
class Assessed:
    result: TaskResult
    model: Any  # the run that did best on validation, where one was asked for


def assess_task(model: StrPath, dataset: Any, **options: Any) -> TaskResult:
    """Fine-tune once for each seed and report the mean on the test split. Nothing is saved."""
    settings = TaskSettings.parse(options)
    loaded = load_encoder(model)
    data = read_task(dataset, settings, language_of(loaded))
    corpus = pretraining_corpus(loaded, settings.corpus)
    return run_seeds(Tuner(loaded, data, settings), settings, corpus).result


def run_seeds(tuner: Tuner, settings: TaskSettings, corpus: Any, keep_best: bool = False) -> Assessed:
    data, name = tuner.data, tuner.data.identity.name
    overlap = pretraining_overlap(corpus, data)
    baselines = {kind: tuner.main_score(found, data.test) for kind, found in baseline_predictions(data).items()}
    seeds = range(settings.seed, settings.seed + settings.seeds)
    runs, selection, collapses, best = [], [], 0, None
    for number, seed in enumerate(seeds, 1):
        model, on_validation = tuner.run(seed, f"Fine-tuning on {name}, run {number} of {len(seeds)}")
        predictions = tuner.predict_test(model)
        runs.append(tuner.scores(predictions, data.test))
        selection.append(on_validation)
        collapses += collapsed(data.task, predictions, data.test)
        if keep_best and np.argmax(selection) == number - 1:
            best = model.cpu()
        del model
    if settings.untrained:
        blank = (tuner.run(seed, f"Training random weights on {name}", pretrained=False)[0] for seed in seeds)
        baselines["untrained"] = float(np.mean([tuner.main_score(tuner.predict_test(one), data.test) for one in blank]))
    result = TaskResult(
        dataset=data.identity,
        task=data.task,
        split=data.tested_on,
        rows=len(data.test),
        metric=tuner.metric,
        scores=estimates([runs[int(np.argmax(selection))]] if keep_best else runs, len(data.test)),
        by_seed=[run(ALL_ROWS)[tuner.metric] for run in runs],
        baselines=baselines,
        collapsed_runs=collapses,
        pretraining_overlap=overlap,
        train_overlap=train_overlap(data),
        labels=data.labels,
        training=tuner.recipe,
    )
    for warning in warnings_of(result):
        say(f"Warning: {warning}")
    return Assessed(result, best)


def warnings_of(result: TaskResult) -> list[str]:
    name, found = result.dataset.name, []
    if result.collapsed_runs:
        found.append(
            f"{result.collapsed_runs} of {len(result.by_seed)} runs on {name} collapsed, and give nearly every row the "
            "same answer: try a lower learning rate, more epochs or a model that has trained for longer."
        )
    for count, place in ((result.train_overlap, "train split"), (result.pretraining_overlap, "pretraining corpus")):
        if count:
            found.append(
                f"{count} of the {result.rows} test rows of {name} are in the {place}, which flatters the score."
            )
    return found
