"""Gates decide whether a model may be published. One that cannot be judged fails."""

import math
import operator

import torch
import transformers

from hubkit.evaluation.request import Subject
from hubkit.evaluation.settings import THRESHOLD
from hubkit.measures.evaluation import EvaluationMeasures, Gate, HeldOut
from hubkit.measures.training import TrainingMeasures
from hubkit.training.forward import masked_logits

SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
RELOAD_TEXT = "a b"


def figures(measures: EvaluationMeasures, training: TrainingMeasures | None = None) -> dict[str, float]:
    """Each figure that a threshold can name."""
    found: dict[str, float | None] = {}
    if training:
        found |= {"loss": training.held_out_loss, "accuracy": training.held_out_accuracy}
    for task in measures.tasks:
        found[task.dataset.name] = task.scores[task.metric].value
        found |= {f"{task.dataset.name}.{metric}": score.value for metric, score in task.scores.items()}
    for probe in measures.probes:
        found[probe.name] = probe.score.value
        found[f"{probe.name}.competence"] = probe.competence.value if probe.competence else None
    if held_out := measures.held_out:
        bits = held_out.bits_per_byte.value if held_out.bits_per_byte else None
        found |= {"loss": held_out.loss, "accuracy": held_out.accuracy, "bits_per_byte": bits}
    return {name: value for name, value in found.items() if value is not None}


def judge(subject: Subject, measures: EvaluationMeasures, beat_frequencies: bool) -> list[Gate]:
    training = subject.loaded.artifact.manifest.measured.training if subject.loaded.artifact else None
    gates = [reloads(subject)]
    if beat_frequencies and subject.scorer and (measures.held_out or training):
        gates.append(beats_frequencies(measures.held_out, training))
    measured = figures(measures, training)
    return gates + [meets(threshold, measured) for threshold in measures.thresholds]


def beats_frequencies(held_out: HeldOut | None, training: TrainingMeasures | None) -> Gate:
    name = "beats word frequencies"
    if held_out:
        loss, baseline, split = held_out.loss, held_out.baseline_loss, held_out.split
    elif training and training.held_out_loss is not None and training.baseline_loss is not None:
        loss, baseline, split = training.held_out_loss, training.baseline_loss, "validation"
    else:
        return Gate(name=name, passed=False, detail="No held-out loss was measured: evaluate with --data.")
    detail = f"The loss on the {split} split is {loss:.3f}, and word frequencies alone give {baseline:.3f}."
    return Gate(name=name, passed=loss < baseline, detail=detail)


def meets(threshold: str, measured: dict[str, float]) -> Gate:
    match = THRESHOLD.fullmatch(threshold)
    if match is None or match["figure"] not in measured:
        detail = f"This figure was not measured; those that were: {', '.join(measured) or 'none'}."
        return Gate(name=threshold, passed=False, detail=detail)
    value, limit = measured[match["figure"]], float(match["limit"]) / (100 if match["percent"] else 1)
    return Gate(name=threshold, passed=SIGNS[match["sign"]](value, limit), detail=f"It is {value:.4f}.")


def reloads(subject: Subject) -> Gate:
    """Open the folder as a stranger would, and compare the answer with the one that hubkit gets."""
    name = "reloads in stock transformers"
    task = "fill-mask" if subject.scorer else "text-classification"
    try:
        pipeline = transformers.pipeline(
            task, str(subject.loaded.path), device="cpu", dtype=torch.float32, trust_remote_code=False
        )
        text = f"{RELOAD_TEXT} {pipeline.tokenizer.mask_token}" if subject.scorer else RELOAD_TEXT
        theirs = pipeline(text, **({} if subject.scorer else {"function_to_apply": "softmax"}))[0]["score"]
    except Exception as error:  # whatever stops it here would stop a user; the message may hold a local path
        return Gate(name=name, passed=False, detail=f"The {task} pipeline fails with {type(error).__name__}.")
    ours = _top_probability(subject, text)
    if not math.isclose(theirs, ours, rel_tol=0.01):
        return Gate(
            name=name, passed=False, detail=f"The {task} pipeline gives {theirs:.3g} where {ours:.3g} was measured."
        )
    return Gate(name=name, passed=True, detail=f"The {task} pipeline loads it and gives the same answer.")


@torch.inference_mode()
def _top_probability(subject: Subject, text: str) -> float:
    tokenizer, model = subject.loaded.tokenizer, subject.loaded.model
    ids = tokenizer(text, return_tensors="pt")["input_ids"].to(model.device)
    logits = (
        masked_logits(model, ids, (ids == tokenizer.mask_token_id).nonzero()[:1, 1:])
        if subject.scorer
        else model(ids).logits
    )
    return float(logits.softmax(-1).max())
