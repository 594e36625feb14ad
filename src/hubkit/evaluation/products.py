"""How inference is run: the size of a batch, its progress, and a check of its output."""

from collections.abc import Callable

import torch

from hubkit.core.errors import HubkitError

LOGITS_A_BATCH = 2**24

Report = Callable[[float], object]  # is told the share of the work that is done


def unreported(share: float) -> None:
    """For work too short to show progress."""


def tokens_a_batch(device: torch.device) -> int:
    return 2048 if device.type == "cpu" else 16384  # more falls out of a processor's cache


def check_numbers(outputs: torch.Tensor, model_name: str) -> None:
    if outputs.isnan().any():
        raise HubkitError("{name} gives no numbers (NaN): its weights are damaged, so train it again.", model_name)
