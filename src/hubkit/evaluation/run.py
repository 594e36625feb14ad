"""`hubkit evaluate` for one model."""

from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from hubkit.cards.write import write_card
from hubkit.core.artifact import Artifact, StrPath, exclusive, json_sha256
from hubkit.core.errors import HubkitError
from hubkit.core.gates import judge
from hubkit.core.manifest import Measured
from hubkit.core.measures.evaluation import EvaluationMeasures, Fill, Writing
from hubkit.core.progress import say
from hubkit.core.yaml_files import read_yaml
from hubkit.evaluation.held_out import measure_text
from hubkit.evaluation.reloading import reloads
from hubkit.evaluation.request import EvaluatedModel, Request
from hubkit.evaluation.samples import TEMPERATURES, reason_to_withhold, write_samples
from hubkit.evaluation.settings import EvaluationSettings
from hubkit.inference.fill_mask import fill_mask
from hubkit.inference.scorer import Scorer
from hubkit.languages import pack_path
from hubkit.models.hardware import isolated
from hubkit.tasks.data import pretraining_corpus


class Prompts(BaseModel):
    prompts: list[str]


@isolated()
def evaluate(model: StrPath, **options: Any) -> EvaluationMeasures:
    """Measure a model, and judge its gates. A failed gate is recorded, not raised.

    A folder that hubkit made keeps the results in its manifest and card, beside earlier ones of the same weights.
    """
    settings = EvaluationSettings.parse(options)
    subject = EvaluatedModel.open(model)
    artifact = subject.loaded.artifact if Path(model).is_dir() else None
    if artifact and (changed := artifact.changed_files()):
        raise HubkitError(
            "{changed} of {name} changed after training: restore it, or train again.", changed[0], subject.name
        )
    request = Request.open(settings, subject)
    weights = subject.loaded.identity.sha256
    stored = artifact.manifest.measured.evaluation if artifact else None
    fresh = EvaluationMeasures(weights_sha256=weights)
    measures = stored.model_copy(deep=True) if stored and stored.weights_sha256 == weights else fresh
    if settings.gates is not None:
        measures.thresholds = settings.gates
    _measure(subject, request, measures)
    if subject.kind == "causal":
        _sample(subject, request, measures, stored=artifact is not None)
    own = subject.loaded.artifact
    has_loss = bool(subject.scorer and (measures.held_out or own))
    made = own.manifest.measured if own else Measured()
    measures.gates = [reloads(subject), *judge(made, measures, settings.beat_frequencies and has_loss)]
    if artifact and measures != stored:
        _store(artifact, measures)
    return measures


def _measure(subject: EvaluatedModel, request: Request, measures: EvaluationMeasures) -> None:
    """Add to `measures` each result that is missing or out of date."""
    settings, causal = request.settings, subject.kind == "causal"

    def is_due(name: str, *inputs: Any) -> bool:
        before = measures.fingerprints.get(name)
        measures.fingerprints[name] = json_sha256([version("hubkit"), *inputs])
        return measures.fingerprints[name] != before

    if request.text:
        view, split = request.text
        if is_due("held-out", view.identity.sha256, split, settings.characters if causal else settings.words):
            say("Measuring {name} on the {split} split of {other_name}.", subject.name, split, view.identity.name)
            measures.held_out = measure_text(subject.language_model(), view, split, settings)
    for probe in request.probes:
        if is_due(f"probe {probe.name}", request.probe_inputs(probe)) or (
            settings.show_hurtful and probe.kind == "honest"
        ):
            say("Running the probe {probe} ({count:,} [item|items]).", probe.name, len(probe.items))
            result = request.run_probe(subject, probe).result
            measures.probes = list({entry.name: entry for entry in [*measures.probes, result]}.values())
    for task in request.tasks:
        if is_due(f"task {task.identity.name}", task.identity.sha256, settings.task_options()):
            assessed = request.run_task(subject, task)
            measures.tasks = list({entry.dataset.name: entry for entry in [*measures.tasks, assessed]}.values())
    prompts = pack_path(settings.language or subject.language, "prompts.yaml")
    if subject.scorer and not causal and prompts and is_due("fills", texts := read_yaml(prompts, Prompts).prompts):
        measures.fills = [_fill(subject.scorer, text) for text in texts]


def _sample(subject: EvaluatedModel, request: Request, measures: EvaluationMeasures, stored: bool) -> None:
    """Samples that are stored will be published, so they are written only where they can be checked, or on request."""
    asked, done = request.settings.samples, measures.fingerprints.get("samples")
    if asked is False:
        measures.samples, measures.fingerprints["samples"] = [], "declined"
    if asked is False or done == "checked" or (asked is None and done == "declined"):
        return
    given = request.text[0] if request.text else None
    recorded = subject.loaded.artifact and subject.loaded.artifact.manifest.inputs.get("dataset")
    is_own = given and recorded and recorded.sha256 == given.identity.sha256
    corpus = pretraining_corpus(subject.loaded, given if is_own else None)
    reason = reason_to_withhold(subject.loaded, corpus) if stored and not asked and done != "unchecked" else None
    if reason:
        measures.samples = [Writing(temperature=temperature, withheld=reason) for temperature in TEMPERATURES]
    elif corpus or done is None or done == "declined":
        say("Writing samples with {name}.", subject.name)
        measures.samples = write_samples(subject.loaded, corpus)
        measures.fingerprints["samples"] = "checked" if corpus else "unchecked"


def _fill(scorer: Scorer, text: str) -> Fill:
    return Fill(text=text, fills=[(filled.word, filled.probability) for filled in fill_mask(scorer, text)])


def _store(measured: Artifact, measures: EvaluationMeasures) -> None:
    with exclusive(measured.path):
        artifact = Artifact.open(measured.path)  # anew: a person may have answered the card's questions meanwhile
        if artifact.digest != measured.digest:
            raise HubkitError("{path} was trained again during the evaluation: run this again.", measured.path)
        artifact.manifest.measured.evaluation = measures
        write_card(artifact)
