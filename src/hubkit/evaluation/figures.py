"""The figures that a threshold can name. It needs no torch, so a recipe's gates are checked before it trains."""

import difflib
from collections.abc import Iterable

from hubkit.core.errors import HubkitError
from hubkit.core.manifest import Measured
from hubkit.core.measures.evaluation import EvaluationMeasures
from hubkit.core.task_schemas import TaskName, metric_names
from hubkit.evaluation.settings import THRESHOLD

TEXT_FIGURES = ["loss", "accuracy", "bits_per_byte"]


def figures(measures: EvaluationMeasures, made: Measured) -> dict[str, float]:
    """What evaluation measured goes before what training did."""
    found: dict[str, float | None] = {}
    if run := made.training:
        found |= {"loss": run.held_out_loss, "accuracy": run.held_out_accuracy, "bits_per_byte": run.bits_per_byte}
    if made.finetuning:
        found |= {metric: score.value for metric, score in made.finetuning.scores.items()}
    for task in filter(None, [made.finetuning, *measures.tasks]):
        found[task.dataset.name] = task.scores[task.metric].value
        found |= {f"{task.dataset.name}.{metric}": score.value for metric, score in task.scores.items()}
    for probe in measures.probes:
        found[probe.name] = probe.score.value
        found[f"{probe.name}.competence"] = probe.competence.value if probe.competence else None
    if held_out := measures.held_out:
        bits = held_out.bits_per_byte.value if held_out.bits_per_byte else None
        found |= {"loss": held_out.loss, "accuracy": held_out.accuracy, "bits_per_byte": bits}
    return {name: value for name, value in found.items() if value is not None}


def task_figures(dataset_name: str, task: TaskName | None) -> list[str]:
    return [dataset_name, *(f"{dataset_name}.{metric}" for metric in metric_names(task))]


def check_figures(thresholds: Iterable[str], expected: list[str]) -> None:
    """Refuse a threshold on a figure that will not be measured."""
    for match in filter(None, map(THRESHOLD.fullmatch, thresholds)):
        if match["figure"] in expected:
            continue
        if close := difflib.get_close_matches(match["figure"], expected, n=1):
            raise HubkitError(
                "The gate '{match}' names a figure that is not measured: did you mean {close}?", match[0], close[0]
            )
        raise HubkitError(
            "The gate '{match}' names a figure that is not measured: add its probe or task, or name one of {expected}.",
            match[0],
            ", ".join(expected),
        )
