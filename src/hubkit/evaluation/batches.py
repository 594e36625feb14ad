"""Windows of nearly one length go through a model together."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch

from hubkit.evaluation.products import Report, tokens_a_batch
from hubkit.models.reformer import is_plain_reformer
from hubkit.tasks.windows import Window, WindowCollator

SHORTEST_SHARE = 0.85  # of a batch's longest row; padding costs less than many small matrix products do


def even_batches(
    model: Any, encoder: WindowCollator, windows: Sequence[Window], report: Report
) -> Iterator[tuple[list[int], dict[str, torch.Tensor]]]:
    """Batches of (each row's example, the model's inputs). A window without tokens is left out."""
    # Padding changes what a stock Reformer hashes, whatever its mask says.
    share = 1 if model.config.model_type == "reformer" and not is_plain_reformer(model.config) else SHORTEST_SHARE
    waiting = sorted((window for window in windows if len(window.ids)), key=lambda window: len(window.ids))
    done, total = 0, sum(len(window.ids) for window in waiting)
    while waiting:
        rows = [waiting.pop()]
        longest = len(rows[0].ids)
        while (
            waiting and len(rows) < tokens_a_batch(model.device) // longest and len(waiting[-1].ids) >= share * longest
        ):
            rows.append(waiting.pop())
        batch = {name: values.to(model.device) for name, values in encoder.batch(rows).items()}
        yield [window.example for window in rows], batch
        report((done := done + sum(len(window.ids) for window in rows)) / total)
