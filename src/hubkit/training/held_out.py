"""Masked-token loss on held-out text, beside what word frequencies alone would score."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from hubkit.corpus.view import DatasetView
from hubkit.errors import HubkitError
from hubkit.tokenizer.encode import TokenStream
from hubkit.training.blocks import SpecialIds, mask_blocks, token_stream
from hubkit.training.forward import IGNORED, masked_logits

MASK_RATE = 0.15
MAX_TOKENS = 65_536
MIN_MASKED_BLOCKS = 32  # a shorter split is masked several times over, which steadies its figure
TOKENS_AT_ONCE = 2048


@dataclass(frozen=True)
class HeldOutScore:
    masked_tokens: int
    loss: float
    accuracy: float
    baseline_loss: float
    baseline_accuracy: float


def measure_held_out(model: Any, tokenizer: Any, view: DatasetView, split: str, length: int) -> HeldOutScore:
    """In fp32, under masks that depend on the text and the length alone."""
    batch = fixed_masks(token_stream(view, split, tokenizer), SpecialIds.of(tokenizer), length)
    labels = batch["labels"][batch["labels"] != IGNORED].numpy()
    if not len(labels):
        raise HubkitError(f"The {split} split of {view.identity.name} holds no text to measure a model on.")
    loss, accuracy = masked_loss_and_accuracy(model, batch)
    frequencies = token_stream(view, "train" if "train" in view.files else split, tokenizer).log_frequencies()
    # Separators are never masked, so the baseline spends no probability on them.
    frequencies[tokenizer.sep_token_id] = -np.inf
    frequencies -= np.logaddexp.reduce(frequencies)
    baseline = float(-frequencies[labels].mean()), float((labels == frequencies.argmax()).mean())
    return HeldOutScore(len(labels), loss, accuracy, *baseline)


def fixed_masks(
    stream: TokenStream, special: SpecialIds, length: int, max_tokens: int = MAX_TOKENS
) -> dict[str, Tensor]:
    """Blocks spread evenly over the stream."""
    ids = stream.ids if len(stream.ids) else np.array([special.end])
    body = min(length - 2, len(ids))
    blocks = min(max(-(-len(ids) // body), MIN_MASKED_BLOCKS), max(1, max_tokens // length))
    starts = np.linspace(0, len(ids) - body, blocks).astype(np.int64)
    return mask_blocks(ids[starts[:, None] + np.arange(body)], special, MASK_RATE, np.random.default_rng(0))


@torch.no_grad()
def masked_loss_and_accuracy(model: Any, batch: dict[str, Tensor]) -> tuple[float, float]:
    was_training, loss, right = model.training, 0.0, 0
    model.eval()
    rows = max(1, TOKENS_AT_ONCE // batch["input_ids"].shape[1])
    parts = (batch[name].to(model.device).split(rows) for name in ("input_ids", "positions", "labels"))
    for input_ids, positions, labels in zip(*parts, strict=True):
        logits = masked_logits(model, input_ids, positions)
        loss += F.cross_entropy(logits.flatten(0, 1), labels.flatten(), ignore_index=IGNORED, reduction="sum").item()
        right += int((logits.argmax(-1) == labels).sum())
    model.train(was_training)
    targets = max(1, int(batch["targets"].sum()))
    return loss / targets, right / targets
