"""Gates decide whether a model may be published. `evaluate`, `card check`, `push` and the catalog all ask here.

A gate that cannot be judged fails. The one that needs torch is in `evaluation/reloading.py`.
"""

import difflib
import operator
import re
from collections.abc import Iterable

from hubkit.core.errors import HubkitError
from hubkit.core.manifest import Measured
from hubkit.core.measures.evaluation import EvaluationMeasures, Gate, HeldOut, gate
from hubkit.core.measures.tasks import COPY, TaskResult
from hubkit.core.measures.training import TrainingMeasures
from hubkit.core.task_schemas import metric_names

THRESHOLD = re.compile(r"(?P<figure>[^<>=]*[^<>=\s])\s*(?P<sign>[<>]=?)\s*(?P<limit>\d*\.?\d+)\s*(?P<percent>%?)")
SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def judge(made: Measured, evaluation: EvaluationMeasures, beat_frequencies: bool) -> list[Gate]:
    """What an evaluation records. `made` is what was measured when the model was made."""
    gates = [beats_frequencies(evaluation.held_out, made.training)] if beat_frequencies else []
    gates += learnt_its_task(made.finetuning)
    # Of two results with one name, the evaluation's counts and not training's.
    results = sorted(made.results("gates", evaluation), key=lambda result: result.stage == "held_out")
    figures = {name: result.score.value for result in results for name in result.gate_names or [result.metric]}
    return gates + [meets(threshold, figures) for threshold in evaluation.thresholds]


def failed_without_evaluating(made: Measured) -> list[Gate]:
    """The gates that stop a push whether or not `evaluate` has recorded any."""
    gates = learnt_its_task(made.finetuning)
    if run := made.training:
        never_measured = run.held_out_loss is None and not (made.evaluation and made.evaluation.held_out)
        if never_measured or None not in (run.held_out_loss, run.baseline_loss):
            gates.append(beats_frequencies(None, run))
    return [gate for gate in gates if not gate.passed]


def beats_frequencies(held_out: HeldOut | None, training: TrainingMeasures | None) -> Gate:
    name = "beats word frequencies"
    if held_out:
        loss, baseline, split = held_out.loss, held_out.baseline_loss, held_out.split
    elif training and training.held_out_loss is not None and training.baseline_loss is not None:
        loss, baseline, split = training.held_out_loss, training.baseline_loss, "validation"
    else:
        return gate(name, False, "no_loss")
    return gate(name, loss < baseline, "frequencies", split=split, loss=loss, baseline=baseline)


def learnt_its_task(tuned: TaskResult | None) -> list[Gate]:
    if tuned is None:
        return []
    collapsed = tuned.saved_run_collapsed
    gates = [gate("has not collapsed", not collapsed, "collapsed" if collapsed else "varied")]
    if COPY in tuned.baselines:
        scores = {"score": tuned.scores[tuned.metric].value, "baseline": tuned.baselines[COPY]}
        gates.append(gate("beats copying the input", tuned.beats_copying, "copying", **scores))
    return gates


def meets(threshold: str, figures: dict[str, float]) -> Gate:
    match = THRESHOLD.fullmatch(threshold)
    if match is None or match["figure"] not in figures:
        return gate(threshold, False, "unmeasured", figures=", ".join(figures) or "-")
    value, limit = figures[match["figure"]], float(match["limit"]) / (100 if match["percent"] else 1)
    return gate(threshold, SIGNS[match["sign"]](value, limit), "value", value=value)


def task_figures(dataset_name: str, task: str | None) -> list[str]:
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
