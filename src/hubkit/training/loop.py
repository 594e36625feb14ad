"""The one training loop. Models differ in their batches and their loss, and in nothing here."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import torch
from accelerate.utils import broadcast, reduce
from torch import Tensor

from hubkit.core.errors import CheckFailed, HubkitError
from hubkit.core.messages import msg
from hubkit.core.progress import say, track
from hubkit.models.hardware import Hardware, isolated, processes

Batch = dict[str, Tensor]  # rows first; `label_counts` holds each row's count of scored positions
SummedLoss = Callable[[Any, Batch], Tensor]

LOSSES_SHOWN = 20


class Diverged(CheckFailed):
    """The weights have gone wrong, which a lower rate may prevent."""


@dataclass(frozen=True)
class Schedule:
    """It is fitted to `steps` or to `seconds`."""

    learning_rate: float
    steps: int | None = None
    seconds: float | None = None
    warmup: float = 0.05
    decay: float = 0.5  # the last share of the budget, over which the rate falls to zero
    weight_decay: float = 0.01
    description: str = msg("Training")
    seed: int = 0
    micro_batch: int | None = None  # rows at once; halved whenever memory runs out

    def spent(self, step: float, seconds: float) -> float:
        return step / self.steps if self.steps else seconds / (self.seconds or math.inf)

    def rate(self, spent: float) -> float:
        return self.learning_rate * max(
            0.0, min(spent / max(self.warmup, 1e-9), 1, (1 - spent) / max(self.decay, 1e-9))
        )


@dataclass
class State:
    """All that a run needs to resume, besides the weights."""

    optimizer: torch.optim.Optimizer
    scaler: torch.amp.GradScaler
    step: int = 0
    seconds: float = 0.0
    losses: list[float] = field(default_factory=list)
    previous_spent: float = 0.0  # the share of the budget, before the last step
    stop: bool = False  # set it, in any one process, to end the loop early

    def recent_loss(self, steps: int = LOSSES_SHOWN) -> float:
        return sum(self.losses[-steps:]) / len(self.losses[-steps:])


def new_state(model: Any, schedule: Schedule, hardware: Hardware) -> State:
    parameters = [parameter for parameter in model.to(hardware.device).parameters() if parameter.requires_grad]
    groups = [
        {
            "params": [parameter for parameter in parameters if parameter.ndim > 1],
            "weight_decay": schedule.weight_decay,
        },
        {"params": [parameter for parameter in parameters if parameter.ndim <= 1], "weight_decay": 0.0},
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, fused=True)
    return State(optimizer, torch.amp.GradScaler(hardware.device.type, enabled=hardware.precision == "fp16"))


@isolated()
def fit(
    model: Any,
    batches: Callable[[int], Batch],
    summed_loss: SummedLoss,
    schedule: Schedule,
    hardware: Hardware,
    after_step: Callable[[State], None] | None = None,
    state: State | None = None,
) -> State:
    """Train until the budget is spent. Every process is given the whole batch and takes its share of the rows."""
    state = state or new_state(model, schedule, hardware)
    if processes().num_processes > 1:
        broadcast([parameter.data for parameter in model.parameters()])
    micro_batch, began = schedule.micro_batch, time.monotonic() - state.seconds
    with track(schedule.description, 1, schedule.spent(state.step, state.seconds)) as update:
        while schedule.spent(state.step, state.seconds) < 1:
            model.train()
            torch.manual_seed(hash((schedule.seed, state.step, processes().process_index)))  # dropout survives a resume
            share, micro_batch = _backward(model, batches(state.step), summed_loss, hardware, state, micro_batch)
            loss, seconds, stop = _all_reduce(model, share, time.monotonic() - began, state.stop)
            # With loss scaling, a gradient that overflows is routine, and its step is skipped.
            if not (math.isfinite(loss) and (_clip(model, state) or state.scaler.is_enabled())):
                raise Diverged("Training diverged at step {step}: run it with a lower learning rate.", state.step)
            # The middle of the step, so that neither the first nor the last has a rate of zero.
            _update(state, schedule.rate(schedule.spent(state.step + 0.5, (state.seconds + seconds) / 2)))
            state.previous_spent = schedule.spent(state.step, state.seconds)
            state.step, state.seconds = state.step + 1, seconds
            state.losses.append(loss)
            update(schedule.spent(state.step, state.seconds), msg("loss {loss:.3f}", state.recent_loss()))
            if after_step:
                after_step(state)
            if stop or (state.stop and processes().num_processes == 1):
                break
    model.zero_grad()
    model.eval()
    return state


def _backward(
    model: Any, batch: Batch, summed_loss: SummedLoss, hardware: Hardware, state: State, micro_batch: int | None
) -> tuple[Tensor, int | None]:
    """Leave this process's share of the mean loss's gradient in the model; return that share, and the rows that fit."""
    group, targets = processes(), max(1, int(batch["label_counts"].sum()))
    own = {name: rows[group.process_index :: group.num_processes].to(hardware.device) for name, rows in batch.items()}
    while True:
        model.zero_grad()
        total, size = torch.zeros((), device=hardware.device), micro_batch or max(1, len(own["label_counts"]))
        try:
            for start in range(0, len(own["label_counts"]), size):
                with hardware.autocast():
                    loss = (
                        summed_loss(model, {name: rows[start : start + size] for name, rows in own.items()}) / targets
                    )
                state.scaler.scale(loss).backward()
                total += loss.detach()
            return total, micro_batch
        except torch.OutOfMemoryError:
            if size == 1:
                raise HubkitError("Even one row does not fit in memory: choose a smaller size or length.") from None
        micro_batch = size // 2
        say("Out of memory: going on with {count} [row|rows] at once, and the same batch.", micro_batch)


def _all_reduce(model: Any, loss: Tensor, seconds: float, stop: bool) -> tuple[float, float, bool]:
    """Sum gradients and losses across processes, and give all of them one clock and one decision to stop."""
    count = processes().num_processes
    if count == 1:
        return loss.item(), seconds, stop
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    gradients = [torch.zeros_like(p) if p.grad is None else p.grad for p in parameters]
    summed = reduce(torch.cat([gradient.flatten() for gradient in gradients]), "sum")
    for parameter, gradient in zip(parameters, summed.split([p.numel() for p in parameters]), strict=True):
        parameter.grad = gradient.view_as(parameter)
    totals = reduce(torch.tensor([loss.item(), seconds / count, stop], device=loss.device), "sum").tolist()
    return totals[0], totals[1], totals[2] > 0


def _clip(model: Any, state: State) -> bool:
    """Whether the gradient is finite."""
    state.scaler.unscale_(state.optimizer)
    return bool(torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=model.device.type != "mps").isfinite())


def _update(state: State, rate: float) -> None:
    for group in state.optimizer.param_groups:
        group["lr"] = rate
    state.scaler.step(state.optimizer)
    state.scaler.update()
