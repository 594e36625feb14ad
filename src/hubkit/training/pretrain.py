"""`hubkit train`: pretraining a masked language model within a budget."""

import json
import shutil
import signal
import time
from contextlib import nullcontext
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.compute as pc
import torch

from hubkit.artifact import (
    LOCAL,
    Artifact,
    StrPath,
    check_destination,
    exclusive,
    replace_file,
    up_to_date,
    work_folder,
    writing,
)
from hubkit.cards.write import write_card
from hubkit.corpus.view import DatasetView, open_dataset
from hubkit.errors import HubkitError
from hubkit.manifest import Manifest, Measured
from hubkit.measures.record import Input
from hubkit.measures.training import TokenizerMeasures, TrainingMeasures
from hubkit.progress import say
from hubkit.tokenizer.encode import TokenStream
from hubkit.tokenizer.loading import load_tokenizer
from hubkit.tokenizer.train import train_tokenizer
from hubkit.training import sizing
from hubkit.training.architectures import initialise, set_dropout, stock_model
from hubkit.training.blocks import MaskedBatches, SpecialIds, token_stream
from hubkit.training.checkpoints import restore_checkpoint
from hubkit.training.forward import summed_masked_loss
from hubkit.training.hardware import Hardware, choose_hardware, processes
from hubkit.training.held_out import fixed_masks, measure_held_out
from hubkit.training.loading import load_model, save_model
from hubkit.training.loop import Plan, State, fit, new_state
from hubkit.training.run_record import RunRecord
from hubkit.training.settings import TrainSettings
from hubkit.training.watch import Watch, stopping_on_signals

CURVE_POINTS = 100
WATCHED_TOKENS = 8192


@dataclass(frozen=True)
class Paused:
    """A run that stopped with budget left. The same call goes on."""

    step: int
    spent: float  # the share of the budget
    checkpoints: Path
    status: str = "paused"


@dataclass(frozen=True)
class _Start:
    """What a run starts from: a tokenizer, and a model where one goes on training."""

    tokenizer: Any
    tokenizer_measures: TokenizerMeasures | None
    inputs: dict[str, Input]
    shape: sizing.Shape
    model: Any = None


def train(dataset: Any, *, out: StrPath, **options: Any) -> Artifact | Paused | None:
    """Pretrain on a dataset's train split. The options are those of `TrainSettings`.

    Under `accelerate launch`, processes other than the main one return None.
    """
    began = time.monotonic()
    paths = {key: str(Path(options[key])) for key in options if isinstance(options[key], Path | Artifact)}
    settings = TrainSettings.parse(options | paths)
    check_destination(out, "model")
    view, hardware, work = open_dataset(dataset), choose_hardware(settings.precision), work_folder(out, "training")
    main = processes().is_main_process
    with exclusive(out, "training-lock") if main else nullcontext():
        unfinished = RunRecord.find(work)
        try:
            with processes().main_process_first():
                start = _start(settings, view, hardware, unfinished, Path(out), work)
                if not unfinished and (found := up_to_date(out, settings.recorded(), start.inputs)):
                    return found if main else None
                stream = token_stream(view, "train", start.tokenizer)
            return _run(settings, view, hardware, start, stream, unfinished, Path(out), work, began)
        finally:
            if main and not any(work.glob("step-*")):
                shutil.rmtree(work, ignore_errors=True)


def _start(
    settings: TrainSettings, view: DatasetView, hardware: Hardware, unfinished: RunRecord | None, out: Path, work: Path
) -> _Start:
    inputs = {"dataset": view.identity}
    if unfinished:
        unfinished.refuse_changes(work, settings.recorded(), {"dataset": view.identity.sha256})
    if settings.from_model:
        base = load_model(settings.from_model)
        if (settings.length or 0) > base.max_length:
            raise HubkitError(f"{base.identity.name} reads at most {base.max_length} tokens: lower the length.")
        config, length = base.model.config, settings.length or min(base.max_length, 512)
        shape = sizing.Shape(config.num_hidden_layers, config.hidden_size, config.vocab_size, length)
        measures = base.artifact.manifest.measured.tokenizer if base.artifact else None
        return _Start(base.tokenizer, measures, {**inputs, "base_model": base.identity}, shape, base.model)
    shape = unfinished.shape if unfinished else sizing.choose_shape(settings, hardware, _corpus_bytes(view))
    own = work / "tokenizer"
    if not settings.tokenizer and not (unfinished and Artifact.find(own)):
        train_tokenizer(view, out=own, vocab_size=shape.vocab_size)
    loaded = load_tokenizer(settings.tokenizer or own)
    measures = loaded.artifact.manifest.measured.tokenizer if loaded.artifact else None
    shape = replace(shape, vocab_size=max(loaded.tokenizer.get_vocab().values()) + 1)
    return _Start(loaded.tokenizer, measures, {**inputs, "tokenizer": loaded.identity}, shape)


def _corpus_bytes(view: DatasetView) -> int:
    """Estimated from the first rows, which is enough to choose a size."""
    first = next(view.batches("train", ["text"]))
    return int((pc.mean(pc.binary_length(first[0])).as_py() or 0) * view.rows("train"))


def _run(
    settings: TrainSettings,
    view: DatasetView,
    hardware: Hardware,
    start: _Start,
    stream: TokenStream,
    unfinished: RunRecord | None,
    out: Path,
    work: Path,
    began: float,
) -> Artifact | Paused | None:
    shape, special, main = start.shape, SpecialIds.of(start.tokenizer), processes().is_main_process
    if len(stream.ids) < shape.length - 2:
        raise HubkitError(
            f"The train split of {view.identity.name} has {len(stream.ids)} tokens, less than one block of "
            f"{shape.length}: add more text."
        )
    hashes = {role: read.sha256 for role, read in start.inputs.items()}
    choices = unfinished.choices if unfinished else sizing.choose(settings, shape, hardware, len(stream.ids))
    record = unfinished or RunRecord(settings=settings.recorded(), inputs=hashes, shape=shape, choices=choices)
    record.refuse_changes(work, settings.recorded(), hashes)
    if main:
        record.save(work)

    batch_tokens = choices.batch_size * shape.length
    steps = max(1, settings.tokens // batch_tokens) if settings.tokens else settings.steps
    micro_batch = sizing.micro_batch(shape, hardware)
    plan = Plan(choices.learning_rate, steps, settings.time, seed=settings.seed, micro_batch=micro_batch)
    torch.manual_seed(settings.seed)
    model = start.model or stock_model(settings.architecture, shape, special)
    set_dropout(model, choices.dropout)
    held_out = token_stream(view, "validation", start.tokenizer) if "validation" in view.files else None
    watch = Watch(
        model,
        plan,
        work,
        settings.checkpoint_every,
        deadline=began + settings.stop_after if settings.stop_after else None,
        frequency_loss=float(-(stream.counts * stream.log_frequencies()).sum() / len(stream.ids)),
        steps_per_pass=len(stream.ids) / batch_tokens,
        validation=fixed_masks(held_out, special, shape.length, WATCHED_TOKENS) if held_out else None,
    )
    if start.model is None:
        initialise(model, stream, shape.length)
    state = new_state(model, plan, hardware)
    if restore_checkpoint(work, model, state, watch.best):
        say(f"Going on from step {state.step:,}.")
    say(
        f"Training a {shape.layers}×{shape.width} {model.config.model_type} on {len(stream.ids):,} tokens ({hardware.name})."
    )

    batches = MaskedBatches(stream, special, shape.length, choices.batch_size, sizing.MASK_RATE, settings.seed)
    with stopping_on_signals(state) as signals:
        if not watch.overfitted(state):
            fit(model, batches, summed_masked_loss, plan, hardware, watch, state)
        watch.save(state)  # also of a finished run, in case what follows fails
    if signal.SIGINT in signals:
        say(f"Saved step {state.step:,}: the same command goes on from there.")
        raise KeyboardInterrupt
    spent = plan.spent(state.step, state.seconds)
    if not main:
        return None
    if spent < 1 and not watch.overfitted(state):
        return Paused(state.step, spent, work)
    kept_step = watch.keep_best(state)
    if kept_step < state.step:
        say(f"The corpus ran out of things to teach, so the weights of step {kept_step:,} are kept: add more text.")
    measures = _measure(model, view, hardware, start, stream, choices, state, kept_step)
    _write(model, view, settings, start, state, measures, out)
    shutil.rmtree(work)
    return Artifact.open(out)


def _measure(
    model: Any,
    view: DatasetView,
    hardware: Hardware,
    start: _Start,
    stream: TokenStream,
    choices: sizing.Choices,
    state: State,
    kept_step: int,
) -> TrainingMeasures:
    shape, batch_tokens = start.shape, choices.batch_size * start.shape.length
    spans = np.array_split(np.arange(state.step), min(CURVE_POINTS, state.step))
    losses = np.array(state.losses)
    measures = TrainingMeasures(
        architecture=model.config.model_type,
        parameters=model.num_parameters(),
        layers=shape.layers,
        width=shape.width,
        length=shape.length,
        steps=state.step,
        kept_step=kept_step,
        tokens_seen=state.step * batch_tokens,
        corpus_tokens=len(stream.ids),
        seconds=round(state.seconds, 1),
        hardware=hardware.name,
        device=hardware.device.type,
        processors=hardware.processors,
        precision=hardware.precision,
        loss_curve=[((int(span[-1]) + 1) * batch_tokens, round(float(losses[span].mean()), 4)) for span in spans],
        **asdict(choices),
    )
    if "validation" in view.files:
        score = measure_held_out(model, start.tokenizer, view, "validation", shape.length)
        measures.held_out_loss, measures.held_out_accuracy = score.loss, score.accuracy
        measures.baseline_loss, measures.baseline_accuracy = score.baseline_loss, score.baseline_accuracy
    return measures


def _write(
    model: Any,
    view: DatasetView,
    settings: TrainSettings,
    start: _Start,
    state: State,
    measures: TrainingMeasures,
    out: Path,
) -> None:
    manifest = Manifest(
        kind="model",
        language=view.language,
        license=view.identity.license,
        settings=settings.recorded(),
        inputs=start.inputs,
        measured=Measured(tokenizer=start.tokenizer_measures, training=measures),
    )
    lines = (json.dumps({"step": step, "loss": round(loss, 4)}) + "\n" for step, loss in enumerate(state.losses, 1))
    longest = min(start.tokenizer.model_max_length, model.config.max_position_embeddings)
    with writing(out, "model") as draft:
        save_model(model, start.tokenizer, draft.path, longest if start.model else start.shape.length)
        replace_file(draft.path / LOCAL / "losses.jsonl", "".join(lines))
        write_card(draft.seal(manifest))
