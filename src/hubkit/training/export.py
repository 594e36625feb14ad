"""Measuring a pretrained model and writing it as an artifact."""

import json
from dataclasses import asdict
from typing import Any

import numpy as np

from hubkit.artifact import LOCAL, Artifact, StrPath, replace_file, writing
from hubkit.cards.write import write_card
from hubkit.corpus.licenses import inherited_license
from hubkit.manifest import Manifest, Measured
from hubkit.measures.training import TrainingMeasures
from hubkit.training.hardware import Hardware
from hubkit.training.held_out import measure_held_out
from hubkit.training.loading import save_model
from hubkit.training.loop import State
from hubkit.training.run_record import RunRecord
from hubkit.training.start import Start

CURVE_POINTS = 100


def export(
    model: Any, start: Start, record: RunRecord, state: State, kept_step: int, hardware: Hardware, out: StrPath
) -> Artifact:
    view, shape, base = start.given.view, start.shape, start.given.base
    batch_tokens, losses = record.choices.batch_size * shape.length, np.array(state.losses)
    spans = np.array_split(np.arange(state.step), min(CURVE_POINTS, state.step))
    measures = TrainingMeasures(
        architecture=model.config.model_type,
        parameters=model.num_parameters(),
        layers=shape.layers,
        width=shape.width,
        length=shape.length,
        steps=state.step,
        kept_step=kept_step,
        tokens_seen=state.step * batch_tokens,
        corpus_tokens=len(start.stream.ids),
        seconds=round(state.seconds, 1),
        hardware=hardware.name,
        device=hardware.device.type,
        processors=hardware.processors,
        precision=hardware.precision,
        loss_curve=[((int(span[-1]) + 1) * batch_tokens, round(float(losses[span].mean()), 4)) for span in spans],
        **asdict(record.choices),
    )
    if "validation" in view.files:
        score = measure_held_out(model, start.tokenizer, view, "validation", shape.length)
        measures.held_out_loss, measures.held_out_accuracy = score.loss, score.accuracy
        measures.baseline_loss, measures.baseline_accuracy = score.baseline_loss, score.baseline_accuracy
    manifest = Manifest(
        kind="model",
        language=view.language,
        license=inherited_license(base.identity.license, view.identity.license) if base else view.identity.license,
        settings=record.settings,
        inputs=start.given.inputs,
        measured=Measured(tokenizer=start.tokenizer_measures, training=measures),
    )
    lines = (json.dumps({"step": step, "loss": round(loss, 4)}) + "\n" for step, loss in enumerate(state.losses, 1))
    with writing(out, "model") as draft:
        save_model(model, start.tokenizer, draft.path, base.max_length if base else shape.length)
        replace_file(draft.path / LOCAL / "losses.jsonl", "".join(lines))
        write_card(draft.seal(manifest))
    return Artifact.open(out)
