"""Measuring a pretrained model and writing it as an artifact."""

from dataclasses import asdict
from typing import Any

from hubkit.artifact import LOCAL, Artifact, StrPath, replace_file, writing
from hubkit.cards.write import write_card
from hubkit.manifest import Manifest, Measured
from hubkit.measures.training import TrainingMeasures
from hubkit.models.hardware import Hardware
from hubkit.training.batches import CausalBatches, MaskedBatches
from hubkit.training.held_out import measure_held_out
from hubkit.training.logs import LOSSES, loss_curve, loss_lines
from hubkit.training.loop import State
from hubkit.training.run_record import RunRecord
from hubkit.training.start import Start


def export(
    model: Any,
    start: Start,
    batches: MaskedBatches | CausalBatches,
    record: RunRecord,
    state: State,
    kept_step: int,
    hardware: Hardware,
    out: StrPath,
) -> Artifact:
    view, shape = start.given.view, start.shape
    measures = TrainingMeasures(
        architecture=model.config.model_type,
        objective=start.settings.objective,
        parameters=model.num_parameters(),
        layers=shape.layers,
        width=shape.width,
        length=shape.length,
        steps=state.step,
        kept_step=kept_step,
        tokens_seen=batches.tokens_read(state.step),
        corpus_tokens=len(start.stream.ids),
        seconds=round(state.seconds, 1),
        hardware=hardware.name,
        device=hardware.device.type,
        processors=hardware.processors,
        precision=hardware.precision,
        loss_curve=[(batches.tokens_read(step), loss) for step, loss in loss_curve(state.losses)],
        **asdict(record.choices),
    )
    if isinstance(batches, CausalBatches):
        measures.documents, measures.dropped_tokens = start.settings.documents or "joined", batches.dropped_tokens()
    if "validation" in view.files:
        score = measure_held_out(model, start.tokenizer, view, "validation", shape.length)
        measures.held_out_loss, measures.held_out_accuracy = score.loss, score.accuracy
        measures.baseline_loss, measures.baseline_accuracy = score.baseline_loss, score.baseline_accuracy
        measures.bits_per_byte, measures.baseline_bits_per_byte = score.bits_per_byte, score.baseline_bits_per_byte
    manifest = Manifest(
        kind="model",
        language=view.language,
        license=start.given.license,
        settings=record.settings,
        inputs=start.given.inputs,
        measured=Measured(tokenizer=start.tokenizer_measures, training=measures),
    )
    with writing(out, "model") as draft:
        start.save(model, draft.path)
        replace_file(draft.path / LOCAL / LOSSES, loss_lines(state.losses))
        write_card(draft.seal(manifest))
    return Artifact.open(out)
