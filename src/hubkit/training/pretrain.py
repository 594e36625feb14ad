"""`hubkit train`: pretraining a language model within a budget."""

import dataclasses
import shutil
import signal
import time
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from hubkit.artifact import Artifact, StrPath, check_destination, exclusive, work_folder
from hubkit.corpus.view import open_dataset
from hubkit.errors import HubkitError
from hubkit.models.architecture import Corpus
from hubkit.models.forward import initialise, set_dropout
from hubkit.models.hardware import Hardware, choose_hardware, isolated, processes
from hubkit.progress import say
from hubkit.replacing import Replace, input_hashes, reusable
from hubkit.settings import path_as_text
from hubkit.tokenizer.loading import token_stream
from hubkit.training import sizing
from hubkit.training.batches import CausalBatches, MaskedBatches
from hubkit.training.checkpoints import has_checkpoint, restore_checkpoint
from hubkit.training.export import export
from hubkit.training.held_out import fixed_chunks, fixed_masks
from hubkit.training.logs import check_tracker, logging_losses
from hubkit.training.loop import Batch, Diverged, Plan, State, SummedLoss, fit, new_state
from hubkit.training.losses import summed_loss, summed_student_loss
from hubkit.training.run_record import RunRecord
from hubkit.training.settings import TrainSettings
from hubkit.training.start import Given, Start, prepare
from hubkit.training.watch import Watch, stopping_on_signals

WATCHED_TOKENS = 8192
MAX_ROLLBACKS = 2
PLAIN_ATTENTION_LENGTH = 512
TOKENS_WORTH_COMPILING = 100_000_000


@dataclass(frozen=True)
class Paused:
    """A run that stopped with budget left. The same call goes on."""

    step: int
    spent: float  # the share of the budget
    checkpoints: Path
    status: str = "paused"


@isolated()
def train(dataset: Any, *, out: StrPath, replace: Replace = False, **options: Any) -> Artifact | Paused | None:
    """Pretrain on a dataset's train split. The options are those of `TrainSettings`.

    Under `accelerate launch`, processes other than the main one return None.
    """
    began = time.monotonic()
    settings = TrainSettings.parse({key: path_as_text(value) for key, value in options.items()})
    check_destination(out, "model")
    _refuse_losing_an_input(settings, Path(out))
    check_tracker(settings.log_to)
    given, hardware = Given.load(open_dataset(dataset), settings), choose_hardware(settings.precision)
    work, main = work_folder(out, "training"), processes().is_main_process
    hashes = input_hashes(given.inputs)
    with exclusive(out, "training-lock") if main else nullcontext():
        found = reusable(out, settings.recorded(), given.inputs, replace)
        with processes().main_process_first():
            record = RunRecord.to_resume(work, settings.recorded(), hashes, replace)
        if found and not record:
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
            while True:
                try:
                    return _run(start, record, hardware, deadline, out, work)
                except Diverged:
                    processes().wait_for_everyone()
                    if record.choices.rollbacks == MAX_ROLLBACKS or not has_checkpoint(work):
                        raise
                say("Training diverged, so it goes back to its last checkpoint with half the learning rate.")
                record.choices = dataclasses.replace(record.choices, rollbacks=record.choices.rollbacks + 1)
                if main:
                    record.save(work)
        finally:
            if main and not has_checkpoint(work):
                shutil.rmtree(work, ignore_errors=True)


def _refuse_losing_an_input(settings: TrainSettings, out: Path) -> None:
    inputs = {"model": settings.from_model, "tokenizer": settings.tokenizer, "teacher": settings.teacher}
    for role, given in inputs.items():
        if given and out.exists() and Path(given).exists() and out.samefile(given):
            raise HubkitError(f"{out} holds the {role} to start from, and would be replaced: choose another folder.")


def _run(
    start: Start, record: RunRecord, hardware: Hardware, deadline: float | None, out: StrPath, work: Path
) -> Artifact | Paused | None:
    settings, shape, stream, batches = start.settings, start.shape, start.stream, _batches(start, record.choices)
    steps = settings.steps
    if settings.tokens:
        steps = max(1, settings.tokens * batches.passes.blocks // batches.tokens_read(batches.passes.blocks))
    rate, micro_batch = record.choices.learning_rate / 2**record.choices.rollbacks, sizing.micro_batch(shape, hardware)
    plan = Plan(rate, steps, settings.time, seed=settings.seed, micro_batch=micro_batch)
    model = _starting_model(start, hardware)
    set_dropout(model, record.choices.dropout)
    watch = Watch(
        model,
        plan,
        work,
        settings.checkpoint_every,
        deadline,
        frequency_loss=float(-(stream.counts * stream.log_frequencies()).sum() / len(stream.ids)),
        steps_per_pass=batches.passes.blocks / batches.batch_size,
        validation=_validation(start),
    )
    state = new_state(model, plan, hardware)
    name = f"{shape.layers}x{shape.width} {model.config.model_type}"
    say(f"Training a {name} on {len(stream.ids):,} tokens ({hardware.name}, {hardware.precision}).")
    if restore_checkpoint(work, model, state, watch.best):
        say(f"Going on from step {state.step:,}.")

    with stopping_on_signals(state) as signals, logging_losses(state, work, out, settings.log_to) as log:

        def after_step(state: State) -> None:
            log()
            watch(state)

        if not watch.overfitted(state):
            fit(model, batches, _loss(start, hardware), plan, hardware, after_step, state)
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
    artifact = export(model, start, batches, record, state, kept_step, hardware, out)
    shutil.rmtree(work)
    return artifact


def _batches(start: Start, choices: sizing.Choices) -> MaskedBatches | CausalBatches:
    settings, cut = start.settings, (start.stream, start.special, start.shape.length, choices.batch_size)
    if settings.causal:
        return CausalBatches(*cut, settings.documents == "separate", settings.seed)
    return MaskedBatches(*cut, sizing.MASK_RATE, settings.seed)


def _starting_model(start: Start, hardware: Hardware) -> Any:
    model = start.model()
    if not start.origin:
        initialise(model, Corpus(start.stream, start.tokenizer, start.shape.length))
    if start.settings.causal and hardware.device.type == "cpu" and start.shape.length <= PLAIN_ATTENTION_LENGTH:
        model.set_attn_implementation("eager")  # the fused kernel's backward pass is slower there
    return model


def _loss(start: Start, hardware: Hardware) -> SummedLoss:
    teacher = start.given.teacher
    loss = partial(summed_student_loss, teacher.model.to(hardware.device)) if teacher else summed_loss
    tokens = sizing.expected_tokens(start.settings, start.shape, hardware)
    return hardware.compiled(loss) if tokens >= TOKENS_WORTH_COMPILING else loss


def _validation(start: Start) -> Batch | None:
    view = start.given.view
    if "validation" not in view.files:
        say(
            f"Warning: {view.identity.name} has no validation split, so the model cannot be pushed as it is. "
            "`hubkit dataset build` makes one, and also removes duplicates and personal data."
        )
        return None
    cut = fixed_chunks if start.settings.causal else fixed_masks
    return cut(token_stream(view, "validation", start.tokenizer), start.special, start.shape.length, WATCHED_TOKENS)
