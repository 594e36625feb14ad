"""Test rows that the model may have seen before the test."""

from typing import Any

from hubkit.core.artifact import Artifact
from hubkit.core.progress import say
from hubkit.corpus.overlap import count_overlap
from hubkit.corpus.view import DatasetView, open_dataset
from hubkit.models.loading import Loaded
from hubkit.tasks.data import TaskData, text_keys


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
    texts = [(example.second or "") if data.task == "qa" else example.text for example in data.test]
    return None if corpus is None else count_overlap(corpus, texts)


def train_overlap(data: TaskData) -> int:
    return int(text_keys(data.test).is_in(text_keys(data.train).implode()).sum())
