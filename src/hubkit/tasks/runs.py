"""What every fine-tuning shares: its schedule, and keeping the weights that validation likes best."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from hubkit.core.errors import HubkitError
from hubkit.core.measures.tasks import Effort
from hubkit.models.hardware import Hardware
from hubkit.models.loading import Loaded
from hubkit.tasks.settings import TaskSettings
from hubkit.tasks.windows import MAX_LENGTH
from hubkit.training.loop import Batch, Schedule, State, SummedLoss
from hubkit.training.run import Run, TrainingMonitor, loss_curve, run_to_end

_STATES_AT_ONCE = 20_000_000  # tokens x layers x width: about 3 GB of activations


@dataclass(frozen=True)
class Trial:
    """One of a fine-tuning's runs."""

    seed: int
    description: str = "Fine-tuning"
    pretrained: bool = True
    run: Run | None = None  # without one, it cannot stop and resume


@dataclass(frozen=True)
class Trained:
    model: Any
    on_validation: float
    effort: Effort
    losses: list[float]


def window_length(loaded: Loaded, settings: TaskSettings) -> int:
    if (settings.length or 0) > loaded.max_length:
        raise HubkitError(
            "{name} reads {length} tokens at most: lower the length.", loaded.identity.name, loaded.max_length
        )
    return settings.length or min(loaded.max_length, MAX_LENGTH)


def rows_at_once(config: Any, row_tokens: Any, hardware: Hardware) -> int | None:
    """A CPU gives no error to recover from when memory runs out, so the limit is set beforehand."""
    if hardware.device.type != "cpu":
        return None
    states = config.num_hidden_layers * config.hidden_size * np.percentile(row_tokens, 90)
    return max(1, int(_STATES_AT_ONCE / states))


def schedule_of(trial: Trial, settings: TaskSettings, rate: float, usual_steps: int, **options: Any) -> Schedule:
    steps = None if settings.time else settings.steps or usual_steps
    return Schedule(rate, steps, settings.time, description=trial.description, seed=trial.seed, **options)


class FinetuningMonitor(TrainingMonitor):
    """Validates `count` times, evenly over the budget. A higher score is better."""

    def __init__(
        self, model: Any, schedule: Schedule, hardware: Hardware, score: Callable[[], float], count: int
    ) -> None:
        super().__init__(model, schedule)
        self.hardware, self.score, self.count = hardware, score, count

    def after_step(self, state: State) -> None:
        if self._due(self.schedule.spent(state.step, state.seconds)) > self._due(state.previous_spent):
            with self.hardware.autocast():
                loss = -self.score()
            if self.best.loss is None or loss <= self.best.loss:
                self.best.keep(loss, state.step, self.model)

    def _due(self, spent: float) -> int:
        return min(self.count, math.floor(spent * self.count + 1e-9))


def train(
    monitor: FinetuningMonitor, batches: Callable[[int], Batch], loss: SummedLoss, trial: Trial, parameters: int
) -> Trained:
    """`parameters` are those of the model as it is saved."""
    finished = run_to_end(monitor, batches, loss, monitor.hardware, trial.run)
    assert finished.best_loss is not None
    curve, seconds = loss_curve(finished.losses), finished.effort["seconds"]
    effort = Effort(parameters=parameters, total_seconds=seconds, loss_curve=curve, **finished.effort)
    return Trained(monitor.model, -finished.best_loss, effort, finished.losses)
