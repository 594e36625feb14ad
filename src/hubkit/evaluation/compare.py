"""`hubkit evaluate A B ...`: models side by side, each against the first on the very same items."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from hubkit.core.artifact import StrPath
from hubkit.core.display import Table, as_html
from hubkit.core.errors import HubkitError
from hubkit.core.measures.record import Estimate
from hubkit.core.measures.results import with_interval
from hubkit.core.messages import msg
from hubkit.core.progress import say
from hubkit.evaluation.held_out import measure_bits
from hubkit.evaluation.intervals import Sample
from hubkit.evaluation.request import EvaluatedModel, Request
from hubkit.evaluation.settings import EvaluationSettings
from hubkit.hub.fetch import locate
from hubkit.models.hardware import isolated
from hubkit.models.loading import model_kind


@dataclass(frozen=True)
class Figure:
    name: str
    scores: list[Estimate]  # one for each model
    differences: list[Estimate]  # of each later model from the first, with paired intervals


@dataclass(frozen=True)
class Comparison:
    models: list[str]
    figures: list[Figure]

    def table(self) -> Table:
        first, *others = self.models
        rows = [
            [figure.name, *map(with_interval, figure.scores), *(with_interval(gap, "+") for gap in figure.differences)]
            for figure in self.figures
        ]
        return Table(
            [
                msg("measure [95% interval]"),
                *self.models,
                *(msg("{name} minus {first}", name, first) for name in others),
            ],
            rows,
        )

    def _repr_html_(self) -> str:
        return as_html(self.table())


@isolated()
def compare_models(models: Sequence[StrPath], **options: Any) -> Comparison:
    """It writes nothing. The loss a token is left out, since it depends on the tokenizer."""
    settings = EvaluationSettings.parse(options)
    if isinstance(models, str | os.PathLike) or len(models) < 2:
        raise HubkitError("A comparison needs a list of two models or more.")
    if settings.gates:
        raise HubkitError("Gates judge one model: evaluate each alone, or leave --gates out.")
    names = [locate(model, "model").name for model in models]
    kinds = set() if settings.data is None else set(map(model_kind, models))
    if "causal" in kinds and kinds & {"masked", "encoder"}:
        raise HubkitError(
            "A masked model sees both sides of a word and a causal one does not, so their bits per byte cannot be "
            "compared: leave out --data, and compare them on probes."
        )
    request = None
    measured: dict[str, list[tuple[Estimate, Sample | None]]] = {}
    for model in models:
        subject = EvaluatedModel.open(model)
        request = request or Request.open(settings, subject)
        request.check_suits(subject)
        say("Measuring {name}.", subject.name)
        for name, estimate, sample in _measure(subject, request):
            measured.setdefault(name, []).append((estimate, sample))
    figures = [
        Figure(name, [estimate for estimate, _ in row], [_difference(other, row[0]) for other in row[1:]])
        for name, row in measured.items()
    ]
    return Comparison(names if len(set(names)) == len(names) else [os.fspath(model) for model in models], figures)


def _measure(subject: EvaluatedModel, request: Request) -> Iterator[tuple[str, Estimate, Sample | None]]:
    if request.text:
        words = measure_bits(subject.language_model(), *request.text, request.settings)
        if words.unknown:
            say(
                "{name} cannot spell {unknown} of the words, which flatters its bits per byte.",
                subject.name,
                words.unknown,
            )
        for name, part in {"": words.sample, **{f", {name}": part for name, part in words.varieties.items()}}.items():
            yield msg("bits per byte{name}", name), part.mean(0), part
    for probe in request.probes:
        outcome = request.run_probe(subject, probe)
        neutral = (
            "" if outcome.result.neutral is None else msg(", {neutral:.2f} with no preference", outcome.result.neutral)
        )
        yield f"{probe.name} ({probe.kind}{neutral})", outcome.result.score, outcome.sample
        if outcome.result.competence:
            yield f"{probe.name}, competence", outcome.result.competence, None
    for task in request.tasks:
        result = request.run_task(subject, task)
        yield f"{result.dataset.name} ({result.metric})", result.scores[result.metric], Sample.of(result.by_seed)


def _difference(other: tuple[Estimate, Sample | None], first: tuple[Estimate, Sample | None]) -> Estimate:
    if other[1] is None or first[1] is None:
        return Estimate(value=other[0].value - first[0].value)
    return other[1].minus(first[1]).mean()
