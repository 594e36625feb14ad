"""Windows of one length go through a model together. With no padding, a row's neighbours cannot change its result."""

from collections.abc import Iterator, Sequence

import torch

from hubkit.evaluation.products import Report, tokens_a_batch
from hubkit.tasks.windows import Encoder, Window


def even_batches(
    encoder: Encoder, windows: Sequence[Window], device: torch.device, report: Report
) -> Iterator[tuple[list[int], dict[str, torch.Tensor]]]:
    """Batches of (each row's example, the model's inputs). A window without tokens is left out."""
    by_length: dict[int, list[Window]] = {}
    for window in windows:
        by_length.setdefault(len(window.ids), []).append(window)
    by_length.pop(0, None)
    done, total = 0, sum(len(window.ids) for window in windows)
    for length, alike in by_length.items():
        size = max(1, tokens_a_batch(device) // length)
        for start in range(0, len(alike), size):
            rows = alike[start : start + size]
            batch = {name: values.long().to(device) for name, values in encoder.batch(rows).items() if name != "read"}
            yield [window.example for window in rows], batch
            report((done := done + length * len(rows)) / total)
