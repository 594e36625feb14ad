"""`hubkit train`: pretraining a masked language model within a budget."""

import shutil
import signal
import time
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from hubkit.artifact import Artifact, StrPath, check_destination, exclusive, up_to_date, work_folder
from hubkit.corpus.view import open_dataset
from hubkit.errors import HubkitError
from hubkit.progress import say
from hubkit.settings import path_as_text
from hubkit.training import sizing
from hubkit.training.architectures import set_dropout, stock_model
from hubkit.training.blocks import MaskedBatches, SpecialIds, token_stream
from hubkit.training.checkpoints import has_checkpoint, restore_checkpoint
from hubkit.training.export import export
from hubkit.training.forward import summed_masked_loss
from hubkit.training.hardware import Hardware, choose_hardware, processes
from hubkit.training.held_out import fixed_masks
from hubkit.training.initialise import initialise
from hubkit.training.loop import Plan, fit, new_state
from hubkit.training.run_record import RunRecord
from hubkit.training.settings import TrainSettings
from hubkit.training.start import Given, Start, prepare
from hubkit.training.watch import Watch, stopping_on_signals

WATCHED_TOKENS = 8192


@dataclass(frozen=True)
class Paused:
    """A run that stopped with budget left. The same call goes on."""

    step: int
    spent: float  # the share of the budget
    checkpoints: Path
    status: str = "paused"


def train(dataset: Any, *, out: StrPath, **options: Any) -> Artifact | Paused | None:
    """Pretrain on a dataset's train split. The options are those of `TrainSettings`.

    Under `accelerate launch`, processes other than the main one return None.
    """
    began = time.monotonic()
    settings = TrainSettings.parse({key: path_as_text(value) for key, value in options.items()})
    check_destination(out, "model")
    _refuse_losing_an_input(settings, Path(out))
    given, hardware = Given.load(open_dataset(dataset), settings), choose_hardware(settings.precision)
    work, main = work_folder(out, "training"), processes().is_main_process
    hashes = {role: read.sha256 for role, read in given.inputs.items()}
    with exclusive(out, "training-lock") if main else nullcontext():
        record = RunRecord.find(work)
        if record:
            record.refuse_changes(work, settings.recorded(), hashes)
        elif found := up_to_date(out, settings.recorded(), given.inputs):
            return found if main else None
        try:
            with processes().main_process_first():
                start = prepare(given, settings, hardware, record.shape if record else None, work)
            if record is None:
                choices = sizing.choose(settings, start.shape, hardware, len(start.stream.ids))
                record = RunRecord(settings=settings.recorded(), inputs=hashes, shape=start.shape, choices=choices)
                if main:
                    record.save(work)
            deadline = began + settings.stop_after if settings.stop_after else None
            return _run(settings, start, record, hardware, deadline, out, work)
        finally:
            if main and not has_checkpoint(work):
                shutil.rmtree(work, ignore_errors=True)


def _refuse_losing_an_input(settings: TrainSettings, out: Path) -> None:
    for role, given in {"model": settings.from_model, "tokenizer": settings.tokenizer}.items():
        if given and out.exists() and Path(given).exists() and out.samefile(given):
            raise HubkitError(f"{out} holds the {role} to start from, and would be replaced: choose another folder.")


def _run(
    settings: TrainSettings,
    start: Start,
    record: RunRecord,
    hardware: Hardware,
    deadline: float | None,
    out: StrPath,
    work: Path,
) -> Artifact | Paused | None:
    shape, stream, choices, special = start.shape, start.stream, record.choices, SpecialIds.of(start.tokenizer)
    batch_tokens = choices.batch_size * shape.length
    steps = max(1, settings.tokens // batch_tokens) if settings.tokens else settings.steps
    micro_batch = sizing.micro_batch(shape, hardware)
    plan = Plan(choices.learning_rate, steps, settings.time, seed=settings.seed, micro_batch=micro_batch)
    model = _starting_model(settings, start, special)
    set_dropout(model, choices.dropout)
    view, validation = start.given.view, None
    if "validation" in view.files:
        held_out = token_stream(view, "validation", start.tokenizer)
        validation = fixed_masks(held_out, special, shape.length, WATCHED_TOKENS)
    else:
        say(
            f"Warning: {view.identity.name} has no validation split, so the model cannot be pushed as it is. "
            "`hubkit dataset build` makes one, and also removes duplicates and personal data."
        )
    watch = Watch(
        model,
        plan,
        work,
        settings.checkpoint_every,
        deadline,
        frequency_loss=float(-(stream.counts * stream.log_frequencies()).sum() / len(stream.ids)),
        steps_per_pass=len(stream.ids) / batch_tokens,
        validation=validation,
    )
    state = new_state(model, plan, hardware)
    name = f"{shape.layers}x{shape.width} {model.config.model_type}"
    say(f"Training a {name} on {len(stream.ids):,} tokens ({hardware.name}, {hardware.precision}).")
    if restore_checkpoint(work, model, state, watch.best):
        say(f"Going on from step {state.step:,}.")

    batches = MaskedBatches(stream, special, shape.length, choices.batch_size, sizing.MASK_RATE, settings.seed)
    with stopping_on_signals(state) as signals:
        if not watch.overfitted(state):
            fit(model, batches, summed_masked_loss, plan, hardware, watch, state)
        watch.save(state)  # also of a finished run, in case what follows fails
    if signal.SIGINT in signals:
        say(f"Saved step {state.step:,}: the same command goes on from there.")
        raise KeyboardInterrupt
    if not processes().is_main_process:
        return None
    if (spent := plan.spent(state.step, state.seconds)) < 1 and not watch.overfitted(state):
        return Paused(state.step, spent, work)
    if (kept_step := watch.keep_best(state)) < state.step:
        say(f"The corpus ran out of things to teach, so the weights of step {kept_step:,} are kept: add more text.")
    artifact = export(model, start, record, state, kept_step, hardware, out)
    shutil.rmtree(work)
    return artifact


def _starting_model(settings: TrainSettings, start: Start, special: SpecialIds) -> Any:
    if start.given.base:
        return start.given.base.model
    torch.manual_seed(settings.seed)
    model = stock_model(settings.architecture, start.shape, special)
    initialise(model, start.stream, start.shape.length)
    return model
