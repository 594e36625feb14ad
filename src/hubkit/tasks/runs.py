"""One run of any fine-tuning: through the loop, keeping what validation likes best, and able to stop and go on."""

import math
import signal
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from hubkit.errors import HubkitError
from hubkit.measures.tasks import Effort
from hubkit.models.hardware import Hardware
from hubkit.models.loading import Loaded
from hubkit.progress import say
from hubkit.tasks.settings import TaskSettings
from hubkit.tasks.windows import MAX_LENGTH
from hubkit.training.checkpoints import Best, restore_checkpoint, save_checkpoint, set_weights
from hubkit.training.logs import loss_curve
from hubkit.training.loop import Batch, Plan, State, SummedLoss, fit, new_state
from hubkit.training.watch import stopping_on_signals

_STATES_AT_ONCE = 20_000_000  # tokens x layers x width: about 3 GB of activations


@dataclass(frozen=True)
class Run:
    seed: int
    description: str = "Fine-tuning"
    pretrained: bool = True
    checkpoints: Path | None = None  # without them, the run cannot stop and go on
    deadline: float = math.inf  # on the monotonic clock


@dataclass(frozen=True)
class Trained:
    model: Any
    on_validation: float
    effort: Effort


class Stopped(Exception):
    """The run was saved at its deadline or on SIGTERM."""

    def __init__(self, step: int, spent: float) -> None:
        self.step, self.spent = step, spent


@dataclass(frozen=True)
class Lesson:
    """What differs between tasks."""

    batches: Callable[[int], Batch]
    summed_loss: SummedLoss
    validate: Callable[[], float]  # higher is better
    validations: int  # evenly spaced over the budget
    parameters: int  # of the model as it is saved


def window_length(loaded: Loaded, settings: TaskSettings) -> int:
    if (settings.length or 0) > loaded.max_length:
        raise HubkitError(f"{loaded.identity.name} reads {loaded.max_length} tokens at most: lower the length.")
    return settings.length or min(loaded.max_length, MAX_LENGTH)


def rows_at_once(config: Any, row_tokens: Any, hardware: Hardware) -> int | None:
    """A CPU gives no error to recover from when memory runs out, so the limit is set beforehand."""
    if hardware.device.type != "cpu":
        return None
    states = config.num_hidden_layers * config.hidden_size * np.percentile(row_tokens, 90)
    return max(1, int(_STATES_AT_ONCE / states))


def plan_of(run: Run, settings: TaskSettings, rate: float, usual_steps: int, **schedule: Any) -> Plan:
    steps = None if settings.time else settings.steps or usual_steps
    return Plan(rate, steps, settings.time, description=run.description, seed=run.seed, **schedule)


def train(model: Any, lesson: Lesson, plan: Plan, run: Run, hardware: Hardware, checkpoint_every: float) -> Trained:
    """Leave in the model the weights that did best on validation."""
    state, best = new_state(model, plan, hardware), Best()
    if run.checkpoints and restore_checkpoint(run.checkpoints, model, state, best):
        say(f"Going on from step {state.step:,}.")

    def validations_due() -> int:
        return min(lesson.validations, math.floor(plan.spent(state.step, state.seconds) * lesson.validations + 1e-9))

    first_step, validated, saved_at = state.step, validations_due(), time.monotonic()

    def after_step(_: State) -> None:
        nonlocal validated, saved_at
        if validations_due() > validated:
            validated = validations_due()
            with hardware.autocast():
                loss = -lesson.validate()
            if best.loss is None or loss <= best.loss:
                best.keep(loss, state.step, model)
        if run.checkpoints and time.monotonic() - saved_at >= checkpoint_every:
            save_checkpoint(run.checkpoints, model, state, best)
            saved_at = time.monotonic()
        state.stop = state.stop or time.monotonic() >= run.deadline

    with ExitStack() as stack:
        signals = stack.enter_context(stopping_on_signals(state)) if run.checkpoints else []
        fit(model, lesson.batches, lesson.summed_loss, plan, hardware, after_step, state)
        spent = min(1.0, plan.spent(state.step, state.seconds))
        if spent == 1 and best.weights:
            set_weights(model, best.weights)
            best.weights = None  # a finished run is kept as its weights alone
            state.optimizer.state.clear()
        if run.checkpoints and state.step > first_step:
            save_checkpoint(run.checkpoints, model, state, best)
    if signal.SIGINT in signals:
        say(f"Saved step {state.step:,}: the same command goes on from there.")
        raise KeyboardInterrupt
    if signals or spent < 1 or best.loss is None:
        raise Stopped(state.step, spent)
    effort = Effort(
        parameters=lesson.parameters,
        steps=state.step,
        kept_step=best.step,
        seconds=round(state.seconds, 1),
        total_seconds=round(state.seconds, 1),
        hardware=hardware.name,
        device=hardware.device.type,
        processors=hardware.processors,
        precision=hardware.precision,
        loss_curve=loss_curve(state.losses),
    )
    return Trained(model, -best.loss, effort)
