"""A labelled dataset as three lists of examples, with one numbering of its labels."""

import math
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from hubkit.core.errors import HubkitError
from hubkit.core.measures.dataset import Task
from hubkit.core.measures.record import Input
from hubkit.core.progress import say
from hubkit.core.words import join_words
from hubkit.corpus.view import DatasetView
from hubkit.corpus.words import exact_key
from hubkit.tasks.settings import TaskSettings
from hubkit.tasks.suite import open_tasks

COLUMNS: dict[Task, list[str]] = {
    "qa": ["question", "context", "answers"],
    "tagging": ["tokens", "tags"],
    "pairs": ["text", "text_pair", "label"],
    "classification": ["text", "label"],
    "regression": ["text", "label"],
    "parallel": ["text", "target"],
}
HELD_OUT_SHARE = 0.1


@dataclass(frozen=True)
class Example:
    text: str
    second: str | None = None  # the other text of a pair, or a question's context
    target: Any = None  # a label's name, a number, a tag for each word, the answers' texts, or a text
    spans: Sequence[tuple[int, int]] = ()  # in characters: the words of `text`, or the first answer in `second`


@dataclass(frozen=True)
class TaskData:
    identity: Input
    language: str | None
    task: Task
    labels: list[str]
    train: list[Example]
    validation: list[Example]
    test: list[Example]
    selected_on: str
    tested_on: str


def open_task(dataset: Any, settings: TaskSettings, language: str | None = None) -> DatasetView:
    view, *others = open_tasks([dataset], language, settings.suite_folder)
    if others:
        raise HubkitError("A model learns one task at a time: name one, such as suite:topic.")
    return view


def read_task(dataset: Any, settings: TaskSettings, language: str | None = None) -> TaskData:
    """`language` is the model's. It stands in for the dataset's, where that is unknown."""
    view = open_task(dataset, settings, language)
    name = view.identity.name
    task = view.task
    if task is None:
        raise HubkitError("{name} has no labels: build it with `hubkit dataset build --task KIND`.", name)
    splits: dict[str, list[Example]] = {
        split: examples_of(view, split, task) for split in view.files if split in ("train", "validation", "test")
    }
    if "train" not in splits and "validation" in splits:
        say("{name} has no train split, so its validation split is trained on.", name)
        splits["train"] = splits.pop("validation")
    if "train" not in splits:
        raise HubkitError("{name} has no train split, only {files}: add rows to train on.", name, ", ".join(view.files))
    train = splits.pop("train")
    labels = _labels(view, task, train, splits)
    # The rows that choose an epoch are never the rows that are reported.
    tested_on = next((split for split in ("test", "validation") if splits.get(split)), "part of train")
    test = splits.pop(tested_on, None)
    if not test:
        train, test = _hold_out(train, task, name)
    validation, selected_on = splits.get("validation"), "validation"
    if not validation:
        (train, validation), selected_on = _hold_out(train, task, name), "part of train"
    if task == "parallel":
        train = _without_texts_of(train, validation + test, name)
    validation, test = sample(validation, settings.test_rows), sample(test, settings.test_rows)
    train = sample(train, settings.train_rows)
    return TaskData(
        view.identity, view.language or language, task, labels, train, validation, test, selected_on, tested_on
    )


def examples_of(view: DatasetView, split: str, task: Task) -> list[Example]:
    paired = task == "regression" and "text_pair" in view.columns(split)
    rows = view.table(split, COLUMNS["pairs" if paired else task]).to_pylist()
    examples = [_example(row, task, view.labels) for row in rows]
    if task != "parallel":
        return examples
    whole = [example for example in examples if example.text.strip() and example.target.strip()]
    if not whole:
        raise HubkitError(
            "No row of {split} in {name} has both a text and a target: fill them in.", split, view.identity.name
        )
    if len(whole) < len(examples):
        say(
            "{count} [row|rows] of {split} [lacks|lack] a text or a target, so [it is|they are] left out.",
            len(examples) - len(whole),
            split,
        )
    return whole


def _example(row: dict[str, Any], task: Task, names: Sequence[str]) -> Example:
    if task == "qa":
        texts, starts = row["answers"]["text"], row["answers"]["answer_start"]
        spans = [(starts[0], starts[0] + len(texts[0]))] if texts else []
        return Example(row["question"], row["context"], texts, spans)
    if task == "parallel":
        return Example(row["text"] or "", None, row["target"] or "")
    if task == "tagging":
        text, spans = join_words(row["tokens"])
        return Example(text, None, [names[tag] for tag in row["tags"]], spans)
    second = (row["text_pair"] or "") if "text_pair" in row else None
    return Example(row["text"], second, row["label"] if task == "regression" else names[row["label"]])


def flat_targets(targets: Iterable[Any], task: Task) -> list[Any]:
    return [tag for tags in targets for tag in tags] if task == "tagging" else list(targets)


def _labels(view: DatasetView, task: Task, train: list[Example], others: dict[str, list[Example]]) -> list[str]:
    if task in ("qa", "parallel"):
        return []
    name = view.identity.name
    seen = set(flat_targets((example.target for example in train), task))
    if len(seen) < 2:
        raise HubkitError("Every row of train in {name} has the same label: a model needs at least two to learn.", name)
    if task == "regression":
        return []
    for split, examples in others.items():
        if unseen := set(flat_targets((example.target for example in examples), task)) - seen:
            raise HubkitError(
                "The label {unseen} is in {split} of {name} but never in train: "
                "correct its spelling, or add training rows for it.",
                repr(min(unseen)),
                split,
                name,
            )
    return list(view.labels)


def _hold_out(examples: list[Example], task: Task, name: str) -> tuple[list[Example], list[Example]]:
    """Rows of one text, or questions on one context, stay together."""
    keys = [(example.second or "") if task == "qa" else example.text for example in examples]
    groups = sorted(set(keys), key=lambda key: (zlib.crc32(key.encode()), key))
    if len(groups) < 2:
        raise HubkitError("{name} has too few different rows to train, select and test on: add more.", name)
    held = set(groups[: math.ceil(HELD_OUT_SHARE * len(groups))])
    pairs = list(zip(examples, keys, strict=True))
    return [example for example, key in pairs if key not in held], [example for example, key in pairs if key in held]


def text_keys(examples: list[Example]) -> pl.Series:
    """Equal for rows whose inputs differ only in case, spacing or composition."""
    texts = pl.DataFrame({"text": [f"{example.text} {example.second or ''}" for example in examples]})
    return texts.select(exact_key(pl.col("text"))).to_series()


def _without_texts_of(train: list[Example], held_out: list[Example], name: str) -> list[Example]:
    """A sentence often has several translations, and splits that were made row by row share it."""
    shared = text_keys(train).is_in(text_keys(held_out).implode())
    if shared.all():
        raise HubkitError("Every text of train in {name} is also held out: give each split its own texts.", name)
    if shared.any():
        say(
            "{count} [row|rows] of train in {name} [has|have] a text that is held out, so [it is|they are] not trained "
            "on.",
            shared.sum(),
            name,
        )
    return [example for example, found in zip(train, shared, strict=True) if not found]


def sample(examples: list[Example], rows: int | None) -> list[Example]:
    return [examples[row] for row in sorted(np.random.default_rng(0).permutation(len(examples))[:rows])]
