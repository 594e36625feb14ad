"""`hubkit predict --labels`: labels of the user's choice, for a text or for a dataset, with no fine-tuning."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pydantic import BaseModel
from scipy.special import softmax

from hubkit.core.artifact import StrPath
from hubkit.core.display import Table, as_html
from hubkit.core.errors import HubkitError
from hubkit.core.measures.record import Estimate
from hubkit.core.messages import msg, numeral
from hubkit.core.progress import say
from hubkit.core.yaml_files import read_yaml
from hubkit.corpus.view import DatasetView
from hubkit.evaluation.columns import annotated, check_out, open_rows, part_of, save
from hubkit.evaluation.labellers import Labeller, by_entailment, by_filling
from hubkit.evaluation.products import Report, unreported
from hubkit.evaluation.sentences import tidy
from hubkit.evaluation.settings import LABEL_SLOT, DatasetLabelSettings, LabelSettings
from hubkit.evaluation.subject import EvaluatedModel
from hubkit.languages import pack_path
from hubkit.models.hardware import isolated
from hubkit.tasks.given_text import check_text
from hubkit.tasks.metrics.intervals import estimates
from hubkit.tasks.metrics.scores import ALL_ROWS, classification_scores

COLUMNS = ["predicted_label", "predicted_probability"]
PAIRS_AT_ONCE = 4096  # of a text and a label


class _Pack(BaseModel):
    """A language without a pack gets the label alone, after texts that belong to no language."""

    hypothesis: str = "{label}"
    gap: str = "{label}"
    neutral: list[str] = ["1.", "12, 34.", "..."]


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
    words = _words_by_label(settings.labels)
    shares = softmax(_open_labeller(model, settings, list(words.values()), None)([tidy(text)], unreported)[0])
    return sorted(zip(words, shares.tolist(), strict=True), key=lambda pair: -pair[1])


@isolated()
def label_dataset(model: StrPath, dataset: Any, *, out: StrPath | None = None, **options: Any) -> Labelled:
    """Label each row, save the rows in `out` if it is given, and score them where the dataset has the labels."""
    settings = DatasetLabelSettings.parse(options)
    view, splits = open_rows(dataset, settings)
    own = list(view.labels) if view.task == "classification" else []
    words = _words_by_label(settings.labels or own)
    scored_on = _scored_split(view, splits, own, list(words), saves=out is not None)
    if out is not None:
        check_out(out, view, splits, COLUMNS)
    labeller, names = _open_labeller(model, settings, list(words.values()), view.language), np.array(list(words))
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


def _words_by_label(labels: Sequence[str]) -> dict[str, str]:
    """`sports=deportes` is the label sports, which the model reads as deportes."""
    pairs = [(tidy(name), tidy(word if sign else name)) for name, sign, word in (one.partition("=") for one in labels)]
    if len(pairs) < 2 or not all(name and word for name, word in pairs):
        raise HubkitError("Two labels or more are needed, none of them empty: give them as --labels deportes,salud.")
    for side in zip(*pairs, strict=True):
        if (commonest := Counter(side).most_common(1)[0])[1] > 1:
            raise HubkitError("{commonest} stands twice among the labels: give each one once.", repr(commonest[0]))
    return dict(pairs)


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
    majority = classification_scores([commonest] * len(wanted), wanted)(ALL_ROWS)
    return estimates([classification_scores(given, wanted)], len(wanted)), majority


def _open_labeller(model: StrPath, settings: LabelSettings, words: list[str], language: str | None) -> Labeller:
    subject = EvaluatedModel.open(model)
    if not (subject.scorer or subject.kind == "classifier"):
        raise HubkitError("{name} cannot choose among labels: use an entailment, masked or causal model.", subject.name)
    path = pack_path(settings.language or language or subject.language or "es", "labels.yaml")
    pack = read_yaml(path, _Pack) if path else _Pack()
    template = settings.template or (pack.gap if subject.scorer else pack.hypothesis)
    before, after = LABEL_SLOT.split(tidy(template))
    if subject.scorer:
        labeller = by_filling(subject.scorer, (before, after), words, [*map(tidy, settings.neutral or pack.neutral)])
    else:
        labeller = by_entailment(subject.loaded, (before, after), words, settings.entailment_label)
    if not settings.template:
        say("Each label is tried in the sentence '{template}', which --language or --template changes.", template)
    return labeller
