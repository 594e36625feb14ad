"""Running a model on batches: their size, their progress, and a check of the output."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch

from hubkit.core.errors import HubkitError
from hubkit.models.batching import MIN_SHARE, length_batches, tokens_per_batch
from hubkit.models.reformer import is_plain_reformer
from hubkit.tasks.windows import Window, WindowCollator

LOGITS_PER_BATCH = 2**24

Report = Callable[[float], object]  # is told the share of the work that is done


def unreported(share: float) -> None:
    """For work too short to show progress."""


def check_numbers(outputs: torch.Tensor, model_name: str) -> None:
    if outputs.isnan().any():
        raise HubkitError("{name} gives no numbers (NaN): its weights are damaged, so train it again.", model_name)


def window_batches(
    model: Any, encoder: WindowCollator, windows: Sequence[Window], report: Report
) -> Iterator[tuple[list[int], dict[str, torch.Tensor]]]:
    """Batches of (each row's example, the model's inputs). A window without tokens is left out."""
    # Padding changes what a stock Reformer hashes, whatever its mask says.
    share = 1 if model.config.model_type == "reformer" and not is_plain_reformer(model.config) else MIN_SHARE
    lengths = [len(window.ids) for window in windows]
    done, total = 0, sum(lengths)
    for rows in length_batches(lengths, tokens_per_batch(model.device), min_share=share):
        batch = encoder.batch([windows[row] for row in rows])
        yield [windows[row].example for row in rows], {name: part.to(model.device) for name, part in batch.items()}
        report((done := done + sum(lengths[row] for row in rows)) / total)
