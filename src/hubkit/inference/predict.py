"""`hubkit predict`: a fine-tuned model's answer, or any model's choice among labels, for a text or a dataset."""

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.special import softmax

from hubkit.core.artifact import StrPath
from hubkit.core.display import Rows, Table, as_html
from hubkit.core.errors import HubkitError
from hubkit.core.measures.record import Estimate
from hubkit.core.messages import msg, numeral
from hubkit.corpus.view import DatasetView
from hubkit.inference.batches import Report, unreported
from hubkit.inference.columns import annotated, check_out, open_rows, part_of, save
from hubkit.inference.score import tidy
from hubkit.inference.settings import DatasetLabelSettings, LabelSettings
from hubkit.inference.zero_shot import open_labeller, words_by_label
from hubkit.models.hardware import isolated
from hubkit.tasks.base import ALL_ROWS, Prediction, task_for
from hubkit.tasks.metrics import estimates, measure
from hubkit.tasks.predict import check_text
from hubkit.tasks.predict import predict as predict_task
from hubkit.tasks.settings import PredictSettings

COLUMNS = ["predicted_label", "predicted_probability"]
PAIRS_AT_ONCE = 4096  # of a text and a label


@isolated()
def predict(model: StrPath, text: str, **options: Any) -> list[Prediction]:
    """Every label, likeliest first; or one value; or each entity or tagged word; or the answer, if there is one."""
    given = {name: value for name, value in options.items() if value is not None}
    if given.keys().isdisjoint(LabelSettings.model_fields):
        return Rows(predict_task(model, text, **given))
    if other := [name for name in given if name in PredictSettings.model_fields]:
        raise HubkitError("Labels of your own are chosen for one text alone: leave out --{other}.", other[0])
    return Rows(Prediction(*choice) for choice in label_text(model, text, LabelSettings.parse(given)))


@dataclass(frozen=True)
class Labelled:
    rows: dict[str, int]  # by split
    predicted: dict[str, int]  # rows, by label
    path: Path | None
    # Where the dataset has these labels itself:
    scored_on: str | None
    scores: dict[str, Estimate]
    majority: dict[str, float]  # the scores of always giving the commonest label of train

    def tables(self) -> Iterator[Table]:
        yield Table([msg("Label"), msg("Rows")], list(self.predicted.items()))
        if self.scored_on:
            rows = [
                (
                    name,
                    numeral(score.value, ".3f"),
                    msg("{low:.3f} to {high:.3f}", score.low, score.high),
                    numeral(self.majority[name], ".3f"),
                )
                for name, score in self.scores.items()
            ]
            where = msg("On {count} [row|rows] of {split}", self.rows[self.scored_on], self.scored_on)
            yield Table([where, msg("Score"), msg("95% interval"), msg("Majority baseline")], rows)

    def _repr_html_(self) -> str:
        return as_html(*self.tables())


def label_text(model: StrPath, text: str, settings: LabelSettings) -> list[tuple[str, float]]:
    """Each label with its share of the probability, likeliest first."""
    check_text(text)
    words = words_by_label(settings.labels)
    shares = softmax(open_labeller(model, settings, list(words.values()), None)([tidy(text)], unreported)[0])
    return sorted(zip(words, shares.tolist(), strict=True), key=lambda pair: -pair[1])


@isolated()
def label_dataset(model: StrPath, dataset: Any, *, out: StrPath | None = None, **options: Any) -> Labelled:
    """Label each row, save the rows in `out` if it is given, and score them where the dataset has the labels."""
    settings = DatasetLabelSettings.parse(options)
    view, splits = open_rows(dataset, settings)
    own = list(view.labels) if view.task == "classification" else []
    words = words_by_label(settings.labels or own)
    scored_on = _scored_split(view, splits, own, list(words), saves=out is not None)
    if out is not None:
        check_out(out, view, splits, COLUMNS)
    labeller, names = open_labeller(model, settings, list(words.values()), view.language), np.array(list(words))
    predicted: Counter[str] = Counter()
    given: list[str] = []

    def columns(texts: list[str], report: Report) -> dict[str, pa.Array]:
        size, found = max(1, PAIRS_AT_ONCE // len(names)), []
        for start in range(0, len(texts), size):
            some = [tidy(text) for text in texts[start : start + size]]
            found.append(labeller(some, part_of(report, start / len(texts), len(some) / len(texts))))
        shares = softmax(np.concatenate(found), 1)
        return dict(zip(COLUMNS, [pa.array(names[shares.argmax(1)].tolist()), pa.array(shares.max(1))], strict=True))

    def tables(split: str) -> Iterator[pa.Table]:
        for table in annotated(view, split, columns, msg("Labelling {split}", split)):
            predicted.update(labels := table[COLUMNS[0]].to_pylist())
            given.extend(labels if split == scored_on else [])
            yield table

    if out is None:
        splits = [split for split in splits if split == scored_on]
        deque(tables(splits[0]), maxlen=0)
    else:
        save(out, {split: tables(split) for split in splits})
    scores, majority = _score(view, scored_on, given) if scored_on else ({}, {})
    rows, counts = {split: view.rows(split) for split in splits}, {name: predicted[name] for name in words}
    return Labelled(rows, counts, None if out is None else Path(out), scored_on, scores, majority)


def _scored_split(view: DatasetView, splits: list[str], own: list[str], labels: list[str], saves: bool) -> str | None:
    missing = [name for name in own if name not in labels]
    if own and not missing:
        return next((split for split in ("test", "validation") if split in splits), splits[0])
    if saves:
        return None
    if missing:
        raise HubkitError(
            "{name} has the label {missing}, which --labels lacks: "
            "for a score, give it as {missing}=WORD; to save other labels, add --out.",
            view.identity.name,
            missing[0],
        )
    raise HubkitError("{name} has no labels to score against: save the model's with --out.", view.identity.name)


def _score(view: DatasetView, split: str, given: list[str]) -> tuple[dict[str, Estimate], dict[str, float]]:
    def labels_of(split: str) -> list[str]:
        return [view.labels[number] for number in view.table(split, ["label"])["label"].to_pylist()]

    wanted = labels_of(split)
    commonest = Counter(labels_of("train") if "train" in view.files else wanted).most_common(1)[0][0]
    task = task_for("classification")
    majority = measure(task, [commonest] * len(wanted), wanted)(ALL_ROWS)
    return estimates(task, [measure(task, given, wanted)], len(wanted)), majority
