"""Gates decide whether a model may be published. One that cannot be judged fails."""

import operator

from hubkit.evaluation.figures import figures
from hubkit.evaluation.phrases import gate
from hubkit.evaluation.reload import reloads
from hubkit.evaluation.settings import THRESHOLD
from hubkit.evaluation.subject import Subject
from hubkit.manifest import Measured
from hubkit.measures.evaluation import EvaluationMeasures, Gate, HeldOut
from hubkit.measures.tasks import COPY, TaskResult
from hubkit.measures.training import TrainingMeasures

SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def judge(subject: Subject, measures: EvaluationMeasures, beat_frequencies: bool) -> list[Gate]:
    made = subject.loaded.artifact.manifest.measured if subject.loaded.artifact else Measured()
    gates = [reloads(subject)]
    if beat_frequencies and subject.scorer and (measures.held_out or subject.loaded.artifact):
        gates.append(beats_frequencies(measures.held_out, made.training))
    if made.finetuning:
        gates += learnt_its_task(made.finetuning)
    measured = figures(measures, made)
    return gates + [meets(threshold, measured) for threshold in measures.thresholds]


def beats_frequencies(held_out: HeldOut | None, training: TrainingMeasures | None) -> Gate:
    name = "beats word frequencies"
    if held_out:
        loss, baseline, split = held_out.loss, held_out.baseline_loss, held_out.split
    elif training and training.held_out_loss is not None and training.baseline_loss is not None:
        loss, baseline, split = training.held_out_loss, training.baseline_loss, "validation"
    else:
        return gate(name, False, "no_loss")
    return gate(name, loss < baseline, "frequencies", split=split, loss=loss, baseline=baseline)


def learnt_its_task(tuned: TaskResult) -> list[Gate]:
    """What a push also asks of a fine-tuned model."""
    collapsed = tuned.saved_run_collapsed
    gates = [gate("has not collapsed", not collapsed, "collapsed" if collapsed else "varied")]
    if COPY in tuned.baselines:
        scores = {"score": tuned.scores[tuned.metric].value, "baseline": tuned.baselines[COPY]}
        gates.append(gate("beats copying the input", tuned.beats_copying, "copying", **scores))
    return gates


def meets(threshold: str, measured: dict[str, float]) -> Gate:
    match = THRESHOLD.fullmatch(threshold)
    if match is None or match["figure"] not in measured:
        return gate(threshold, False, "unmeasured", figures=", ".join(measured) or "-")
    value, limit = measured[match["figure"]], float(match["limit"]) / (100 if match["percent"] else 1)
    return gate(threshold, SIGNS[match["sign"]](value, limit), "value", value=value)
