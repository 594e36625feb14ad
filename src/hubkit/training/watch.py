"""What happens between the steps of pretraining: checkpoints, stopping, and noticing a run that has gone wrong."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hubkit.models.hardware import processes
from hubkit.training.checkpoints import Best, save_checkpoint, set_weights
from hubkit.training.held_out import loss_and_accuracy
from hubkit.training.loop import Batch, Diverged, Plan, State

PLATEAU_STEPS = 200  # a healthy run is well below word frequencies long before this
PLATEAU_MARGIN = 0.05
STEPS_JUDGED = 5  # before a checkpoint
PASSES_BEFORE_VALIDATING = 4
MIN_STEPS_BETWEEN_VALIDATIONS = 50
PATIENCE = 5  # validations without a new best


@dataclass
class Watch:
    model: Any
    plan: Plan
    folder: Path
    checkpoint_every: float
    deadline: float | None  # on the monotonic clock
    frequency_loss: float
    steps_per_pass: float
    validation: Batch | None
    best: Best = field(default_factory=Best)
    saved_at: float = field(default_factory=time.monotonic)

    def __call__(self, state: State) -> None:
        self._refuse_plateau(state)
        if state.step > PASSES_BEFORE_VALIDATING * self.steps_per_pass and state.step % self._interval == 0:
            self._validate(state)
        if self.overfitted(state) or (self.deadline is not None and time.monotonic() >= self.deadline):
            state.stop = True
        # A checkpoint of a run that has just gone wrong would take the place of one to go back to.
        if time.monotonic() - self.saved_at >= self.checkpoint_every and not self._stalled(state, STEPS_JUDGED):
            self.save(state)

    @property
    def _interval(self) -> int:
        return max(MIN_STEPS_BETWEEN_VALIDATIONS, round(self.steps_per_pass))

    def save(self, state: State) -> None:
        if processes().is_main_process:
            save_checkpoint(self.folder, self.model, state, self.best)
        self.saved_at = time.monotonic()

    def overfitted(self, state: State) -> bool:
        return self.best.loss is not None and state.step - self.best.step >= PATIENCE * self._interval

    def keep_best(self, state: State) -> int:
        """Leave the best weights in the model, and return their step."""
        if self.best.weights is None:
            return state.step
        self._validate(state)
        set_weights(self.model, self.best.weights)
        return self.best.step

    def _validate(self, state: State) -> None:
        if self.validation is None:
            return
        loss, _ = loss_and_accuracy(self.model, self.validation)
        if self.best.loss is None or loss < self.best.loss:
            self.best.keep(loss, state.step, self.model)

    def _stalled(self, state: State, steps: int) -> bool:
        warm = state.step >= 2 * PLATEAU_STEPS and self.plan.spent(state.step, state.seconds) >= 2 * self.plan.warmup
        return warm and state.recent_loss(steps) > self.frequency_loss - PLATEAU_MARGIN

    def _refuse_plateau(self, state: State) -> None:
        if state.step % PLATEAU_STEPS == 0 and self._stalled(state, PLATEAU_STEPS // 2):
            loss = state.recent_loss(PLATEAU_STEPS // 2)
            raise Diverged(
                f"Training was stopped at step {state.step}, since its loss of {loss:.2f} is no better than word "
                f"frequencies alone ({self.frequency_loss:.2f}): lower the learning rate, or check the texts."
            )


@contextmanager
def stopping_on_signals(state: State) -> Iterator[list[int]]:
    """Let Ctrl-C and SIGTERM finish the step, so that it can be saved. Yield the signals that came."""
    received: list[int] = []

    def stop(number: int, _frame: object) -> None:
        received.append(number)
        state.stop = True

    numbers = [signal.SIGINT, signal.SIGTERM] if threading.current_thread() is threading.main_thread() else []
    previous = {number: signal.signal(number, stop) for number in numbers}
    try:
        yield received
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
