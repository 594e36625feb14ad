"""Writing each step's loss as training goes: to a JSONL file, and on request to TensorBoard or Trackio."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from accelerate import tracking

from hubkit.artifact import StrPath
from hubkit.errors import HubkitError
from hubkit.models.hardware import processes
from hubkit.training.loop import State

LOSSES = "losses.jsonl"
CURVE_POINTS = 100
TRACKED_EVERY = 10  # steps, whose mean is sent


def loss_lines(losses: Sequence[float], first_step: int = 1) -> str:
    numbered = enumerate(losses, first_step)
    return "".join(json.dumps({"step": step, "loss": round(loss, 4)}) + "\n" for step, loss in numbered)


def loss_curve(losses: Sequence[float]) -> list[tuple[int, float]]:
    """The last step and the mean loss of each span of a run."""
    each, spans = np.array(losses), np.array_split(np.arange(len(losses)), min(CURVE_POINTS, len(losses)))
    return [(int(span[-1]) + 1, round(float(each[span].mean()), 4)) for span in spans]


def check_tracker(name: str | None) -> None:
    if name and find_spec(name) is None:
        raise HubkitError(f"Logging to {name} needs that package: run pip install {name}.")


@contextmanager
def logging_losses(state: State, work: Path, out: StrPath, log_to: str | None) -> Iterator[Callable[[], None]]:
    """Yield what to call after each step. Steps past the checkpoint that a run goes on from are forgotten."""
    if not processes().is_main_process:
        yield lambda: None
        return
    with ExitStack() as stack:
        file = stack.enter_context((work / LOSSES).open("w", buffering=1, encoding="utf-8", newline="\n"))
        file.write(loss_lines(state.losses))
        if tracker := _tracker(log_to, Path(out).resolve(), state.step):
            stack.enter_context(redirect_stdout(sys.stderr))  # Trackio prints, and standard output is for results
            tracker.start()
            stack.callback(tracker.finish)

        def log() -> None:
            file.write(loss_lines(state.losses[-1:], state.step))
            if tracker and state.step % TRACKED_EVERY == 0:
                tracker.log({"loss": state.recent_loss(TRACKED_EVERY)}, step=state.step)

        yield log


def _tracker(name: str | None, out: Path, step: int) -> Any:
    if name == "tensorboard":
        return tracking.TensorBoardTracker(out.name, out.with_name("tensorboard"), purge_step=step + 1)
    if name == "trackio":
        return tracking.TrackioTracker("hubkit", name=out.name, resume="allow" if step else "never", embed=False)
    return None
