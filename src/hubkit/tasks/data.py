"""A labelled dataset as three lists of examples, and the test rows that a model may have seen before the test."""

import math
import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from hubkit.core.artifact import Artifact
from hubkit.core.errors import HubkitError
from hubkit.core.measures.record import Input
from hubkit.core.progress import say
from hubkit.corpus.overlap import count_overlap
from hubkit.corpus.view import DatasetView, open_dataset
from hubkit.models.loading import Loaded
from hubkit.tasks.base import Task, task_for, text_keys
from hubkit.tasks.settings import TaskSettings
from hubkit.tasks.suite import open_tasks
from hubkit.tasks.windows import Example

HELD_OUT_SHARE = 0.1


@dataclass(frozen=True)
class TaskData:
    identity: Input
    task: Task
    train: list[Example]
    validation: list[Example]
    test: list[Example]
    selected_on: str
    tested_on: str

    @property
    def references(self) -> list[Any]:
        return [example.target for example in self.test]


def open_task(dataset: Any, settings: TaskSettings, language: str | None = None) -> DatasetView:
    view, *others = open_tasks([dataset], language, settings.suite_folder)
    if others:
        raise HubkitError("A model learns one task at a time: name one, such as suite:topic.")
    return view


def read_task(dataset: Any, settings: TaskSettings, language: str | None = None) -> TaskData:
    """`language` is the model's. It stands in for the dataset's, where that is unknown."""
    view = open_task(dataset, settings, language)
    name = view.identity.name
    if view.task is None:
        raise HubkitError("{name} has no labels: build it with `hubkit dataset build --task KIND`.", name)
    task = task_for(view.task, view.labels, view.language or language)
    splits = {split: task.examples(view, split) for split in view.files if split in ("train", "validation", "test")}
    if "train" not in splits and "validation" in splits:
        say("{name} has no train split, so its validation split is trained on.", name)
        splits["train"] = splits.pop("validation")
    if "train" not in splits:
        raise HubkitError("{name} has no train split, only {files}: add rows to train on.", name, ", ".join(view.files))
    train = splits.pop("train")
    if task.schema.head in ("classifier", "tagger"):
        _check_labels(task, train, splits, name)
    # The rows that choose an epoch are never the rows that are reported.
    tested_on = next((split for split in ("test", "validation") if splits.get(split)), "part of train")
    test = splits.pop(tested_on, None)
    if not test:
        train, test = _hold_out(train, task, name)
    validation, selected_on = splits.get("validation"), "validation"
    if not validation:
        (train, validation), selected_on = _hold_out(train, task, name), "part of train"
    train = task.without_leaks(train, validation + test, name)
    validation, test = sample(validation, settings.test_rows), sample(test, settings.test_rows)
    train = sample(train, settings.train_rows)
    return TaskData(view.identity, task, train, validation, test, selected_on, tested_on)


def _check_labels(task: Task, train: list[Example], others: dict[str, list[Example]], name: str) -> None:
    seen = set(task.flat(example.target for example in train))
    if len(seen) < 2:
        raise HubkitError("Every row of train in {name} has the same label: a model needs at least two to learn.", name)
    for split, examples in others.items() if task.labels else ():
        if unseen := set(task.flat(example.target for example in examples)) - seen:
            raise HubkitError(
                "The label {unseen} is in {split} of {name} but never in train: "
                "correct its spelling, or add training rows for it.",
                repr(min(unseen)),
                split,
                name,
            )


def _hold_out(examples: list[Example], task: Task, name: str) -> tuple[list[Example], list[Example]]:
    """Rows of one text, or questions on one context, stay together."""
    keys = [task.document(example) for example in examples]
    groups = sorted(set(keys), key=lambda key: (zlib.crc32(key.encode()), key))
    if len(groups) < 2:
        raise HubkitError("{name} has too few different rows to train, select and test on: add more.", name)
    held = set(groups[: math.ceil(HELD_OUT_SHARE * len(groups))])
    pairs = list(zip(examples, keys, strict=True))
    return [example for example, key in pairs if key not in held], [example for example, key in pairs if key in held]


def sample(examples: list[Example], rows: int | None) -> list[Example]:
    return [examples[row] for row in sorted(np.random.default_rng(0).permutation(len(examples))[:rows])]


def pretraining_corpus(loaded: Loaded, given: Any) -> DatasetView | None:
    """The corpus that was given, or else the model's own, where its folder lies beside the model's."""
    manifest = loaded.artifact.manifest if loaded.artifact else None
    recorded = manifest.inputs.get("dataset") if manifest and manifest.measured.training else None
    if given is not None:
        view = open_dataset(given)
        if recorded is None or recorded.sha256 == view.identity.sha256:
            return view
        say(
            "{name} was not pretrained on this {other_name}, so no overlap is counted.",
            loaded.identity.name,
            view.identity.name,
        )
    if recorded is None:
        return None
    beside = Artifact.find(loaded.path.resolve().parent / recorded.name)
    return open_dataset(beside) if beside and beside.digest == recorded.sha256 and not beside.changed_files() else None


def pretraining_overlap(corpus: DatasetView | None, data: TaskData) -> int | None:
    texts = [data.task.document(example) for example in data.test]
    return None if corpus is None else count_overlap(corpus, texts)


def train_overlap(data: TaskData) -> int:
    return int(text_keys(data.test).is_in(text_keys(data.train).implode()).sum())
