"""The one driver of pretraining, distillation and fine-tuning.

`drive` owns the output folder: its lock, whether there is work to do, and the paused run. `run_to_end` takes one model
through the loop, with checkpoints, signals, logs, rollback and the best weights.
"""

import json
import math
import shutil
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, redirect_stdout
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from accelerate import tracking

from hubkit.core.artifact import LOCAL, Artifact, StrPath, exclusive, replace_file, work_folder
from hubkit.core.errors import HubkitError
from hubkit.core.measures.record import Input
from hubkit.core.progress import say
from hubkit.core.replacing import Replace, input_hashes, reusable
from hubkit.models.hardware import Hardware, processes
from hubkit.training.checkpoints import (
    Best,
    RunRecord,
    has_checkpoint,
    restore_checkpoint,
    save_checkpoint,
    set_weights,
)
from hubkit.training.loop import Batch, Diverged, Schedule, State, SummedLoss, fit, new_state
from hubkit.training.settings import BudgetSettings

MAX_ROLLBACKS = 2
LOSSES = "losses.jsonl"
CURVE_POINTS = 100
TRACKED_EVERY = 10  # steps, whose mean is sent


@dataclass(frozen=True)
class Paused:
    """A run that stopped with budget left. The same call resumes it."""

    step: int
    spent: float  # the share of the budget
    checkpoints: Path
    status: str = "paused"


class Stopped(Exception):
    """The run was saved at its deadline or on SIGTERM."""

    def __init__(self, step: int, spent: float) -> None:
        self.step, self.spent = step, spent


@dataclass(frozen=True)
class Run:
    """What lets training stop and resume."""

    out: Path
    record: RunRecord
    settings: BudgetSettings
    deadline: float  # on the monotonic clock
    number: int = 1  # fine-tuning trains a model for each seed

    @property
    def work(self) -> Path:
        return work_folder(self.out, "training")

    @property
    def checkpoints(self) -> Path:
        return self.work if self.number == 1 else self.work / f"run-{self.number}"


def drive(
    train: Callable[[Run], Artifact | None],
    out: StrPath,
    settings: BudgetSettings,
    inputs: Mapping[str, Input],
    replace: Replace,
    began: float,
    is_complete: Callable[[Artifact], bool] = lambda _: True,
) -> Artifact | Paused | None:
    """Call `train`, unless `out` is up to date. Under `accelerate launch`, only the main process gets a result."""
    if settings.log_to and find_spec(settings.log_to) is None:
        raise HubkitError("Logging to {log_to} needs that package: run pip install {log_to}.", settings.log_to)
    work, main = work_folder(out, "training"), processes().is_main_process
    record = RunRecord(settings=settings.recorded(), inputs=input_hashes(inputs))
    with exclusive(out, "training-lock") if main else nullcontext():
        found = reusable(out, record.settings, inputs, replace)
        with processes().main_process_first():
            paused = record.to_resume(work, replace) if has_checkpoint(work) else None
            if main and not paused:
                shutil.rmtree(work, ignore_errors=True)
        if found and not paused and is_complete(found):
            return found if main else None
        run, made = Run(Path(out), paused or record, settings, began + (settings.stop_after or math.inf)), None
        try:
            return (made := train(run))
        except Stopped as stopped:
            return Paused(stopped.step, stopped.spent, work) if main else None
        finally:
            if main and (made or not has_checkpoint(work)):
                shutil.rmtree(work, ignore_errors=True)


class TrainingMonitor:
    """What a kind of training checks between its steps. It leaves the weights to end on in `best`."""

    def __init__(self, model: Any, schedule: Schedule) -> None:
        self.model, self.schedule, self.best = model, schedule, Best()

    def after_step(self, state: State) -> None:
        """Validate, or raise `Diverged`."""

    def after_last_step(self, state: State) -> None:
        """A last chance to validate."""

    def looks_healthy(self, state: State) -> bool:
        """A checkpoint of a run that has just gone wrong would take the place of one to roll back to."""
        return True

    def stops_early(self, state: State) -> bool:
        return False


@dataclass(frozen=True)
class Finished:
    losses: list[float]
    best_loss: float | None  # on validation
    effort: dict[str, Any]  # what the measures of pretraining and of fine-tuning share


def run_to_end(
    monitor: TrainingMonitor, batches: Callable[[int], Batch], loss: SummedLoss, hardware: Hardware, run: Run | None
) -> Finished:
    """Train the monitor's model, and leave its best weights in it. Without a `run`, nothing is saved or resumed."""
    model, best, rollbacks = monitor.model, monitor.best, run.record.rollbacks if run else {}
    number, state = run.number if run else 1, new_state(model, monitor.schedule, hardware)
    if run and restore_checkpoint(run.checkpoints, model, state, best):
        say("Going on from step {step:,}.", state.step)
    while True:
        if run and processes().is_main_process:
            run.record.save(run.work)
        processes().wait_for_everyone()  # all have read the checkpoint before the main one may delete it
        rate = monitor.schedule.learning_rate / 2 ** rollbacks.get(number, 0)
        try:
            _attempt(monitor, batches, loss, replace(monitor.schedule, learning_rate=rate), hardware, state, run)
            break
        except Diverged:
            processes().wait_for_everyone()
            state = new_state(model, monitor.schedule, hardware)
            spent = rollbacks.get(number) == MAX_ROLLBACKS
            if not run or spent or not restore_checkpoint(run.checkpoints, model, state, best):
                raise
        say("Training diverged, so it goes back to its last checkpoint with half the learning rate.")
        rollbacks[number] = rollbacks.get(number, 0) + 1
    effort = {
        "steps": state.step,
        "kept_step": state.step if best.loss is None else best.step,
        "seconds": round(state.seconds, 1),
        "rollbacks": rollbacks.get(number, 0),
        "hardware": hardware.name,
        "device": hardware.device.type,
        "processors": hardware.processors,
        "precision": hardware.precision,
    }
    return Finished(state.losses, best.loss, effort)


def _attempt(
    monitor: TrainingMonitor,
    batches: Callable[[int], Batch],
    loss: SummedLoss,
    schedule: Schedule,
    hardware: Hardware,
    state: State,
    run: Run | None,
) -> None:
    model, best, first_step, saved_at = monitor.model, monitor.best, state.step, time.monotonic()

    def save() -> None:
        nonlocal saved_at
        if run and processes().is_main_process:
            save_checkpoint(run.checkpoints, model, state, best)
        saved_at = time.monotonic()

    def after_step(_: State) -> None:
        log()
        monitor.after_step(state)
        if monitor.stops_early(state) or (run and time.monotonic() >= run.deadline):
            state.stop = True
        if run and time.monotonic() - saved_at >= run.settings.checkpoint_every and monitor.looks_healthy(state):
            save()

    with _stopping_on_signals(state, run) as signals, _logging_losses(state, run) as log:
        if not monitor.stops_early(state):
            fit(model, batches, loss, schedule, hardware, after_step, state)
        spent = 1.0 if monitor.stops_early(state) else min(1.0, schedule.spent(state.step, state.seconds))
        if spent == 1:
            monitor.after_last_step(state)
            if best.weights:
                set_weights(model, best.weights)
            best.weights = None  # a finished run is kept as its weights alone
            state.optimizer.state.clear()
        if state.step > first_step:
            save()  # also a finished run, in case what follows fails
    if signal.SIGINT in signals:
        say("Saved step {step:,}: the same command goes on from there.", state.step)
        raise KeyboardInterrupt
    if signals or spent < 1:
        raise Stopped(state.step, spent)


@contextmanager
def _stopping_on_signals(state: State, run: Run | None) -> Iterator[list[int]]:
    """Let Ctrl-C and SIGTERM finish the step, so that it can be saved. Yield the signals that came."""
    received: list[int] = []

    def stop(number: int, _frame: object) -> None:
        received.append(number)
        state.stop = True

    numbers = [signal.SIGINT, signal.SIGTERM] if run and threading.current_thread() is threading.main_thread() else []
    previous = {number: signal.signal(number, stop) for number in numbers}
    try:
        yield received
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


@contextmanager
def _logging_losses(state: State, run: Run | None) -> Iterator[Callable[[], None]]:
    """Yield what to call after each step. Steps past the checkpoint that a run resumes from are forgotten."""
    if run is None or not processes().is_main_process:
        yield lambda: None
        return
    run.checkpoints.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        file = stack.enter_context((run.checkpoints / LOSSES).open("w", buffering=1, encoding="utf-8", newline="\n"))
        file.write(_loss_lines(state.losses))
        if tracker := _tracker(run, state.step):
            stack.enter_context(redirect_stdout(sys.stderr))  # Trackio prints, and standard output is for results
            tracker.start()
            stack.callback(tracker.finish)

        def log() -> None:
            file.write(_loss_lines(state.losses[-1:], state.step))
            if tracker and state.step % TRACKED_EVERY == 0:
                tracker.log({"loss": state.recent_loss(TRACKED_EVERY)}, step=state.step)

        yield log


def _tracker(run: Run, step: int) -> Any:
    out = run.out.resolve()
    name = out.name if run.number == 1 else f"{out.name}-{run.number}"
    if run.settings.log_to == "tensorboard":
        return tracking.TensorBoardTracker(name, out.with_name("tensorboard"), purge_step=step + 1)
    if run.settings.log_to == "trackio":
        return tracking.TrackioTracker("hubkit", name=name, resume="allow" if step else "never", embed=False)
    return None


def _loss_lines(losses: Sequence[float], first_step: int = 1) -> str:
    numbered = enumerate(losses, first_step)
    return "".join(json.dumps({"step": step, "loss": round(loss, 4)}) + "\n" for step, loss in numbered)


def save_losses(losses: Sequence[float], model_folder: Path) -> None:
    replace_file(model_folder / LOCAL / LOSSES, _loss_lines(losses))


def loss_curve(losses: Sequence[float]) -> list[tuple[int, float]]:
    """The last step and the mean loss of each span of a run."""
    each, spans = np.array(losses), np.array_split(np.arange(len(losses)), min(CURVE_POINTS, len(losses)))
    return [(int(span[-1]) + 1, round(float(each[span].mean()), 4)) for span in spans]
