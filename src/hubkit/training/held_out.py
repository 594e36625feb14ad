"""A model's loss on held-out text, beside what word frequencies alone would score."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from hubkit.core.errors import HubkitError
from hubkit.corpus.view import DatasetView
from hubkit.models.forward import IGNORED
from hubkit.models.hardware import onednn_linear
from hubkit.tokenizer.documents import documents
from hubkit.tokenizer.encode import TokenStream
from hubkit.tokenizer.loading import SpecialIds, token_stream
from hubkit.training.batches import chunk_documents, mask_blocks, next_token_rows
from hubkit.training.losses import batch_logits, summed_cross_entropy

MASK_RATE = 0.15
MAX_TOKENS = 65_536
MAX_CAUSAL_TOKENS = 32_768  # every one of them is scored
MIN_MASKED_BLOCKS = 32  # a shorter split is masked several times over, which steadies its figure
TOKENS_AT_ONCE = 2048


@dataclass(frozen=True)
class HeldOutScore:
    masked_tokens: int  # or, for a causal model, predicted ones
    loss: float
    accuracy: float
    baseline_loss: float
    baseline_accuracy: float
    bits_per_byte: float | None = None  # of a causal model
    baseline_bits_per_byte: float | None = None


def measure_held_out(model: Any, tokenizer: Any, view: DatasetView, split: str, length: int) -> HeldOutScore:
    """In fp32, on blocks and masks that depend on the text and the length alone."""
    causal, stream = model.can_generate(), token_stream(view, split, tokenizer)
    special = SpecialIds.of(tokenizer, causal)
    if len(stream.ids) == stream.counts[special.end]:
        raise HubkitError("The {split} split of {name} holds no text to measure a model on.", split, view.identity.name)
    batch = (fixed_chunks if causal else fixed_masks)(stream, special, length)
    labels = batch["labels"][batch["labels"] != IGNORED].numpy()
    loss, accuracy = loss_and_accuracy(model, batch)
    frequencies = token_stream(view, "train" if "train" in view.files else split, tokenizer).log_frequencies()
    if not causal:  # separators are never masked, so the baseline spends no probability on them
        frequencies[special.end] = -np.inf
        frequencies -= np.logaddexp.reduce(frequencies)
    baseline = float(-frequencies[labels].mean()), float((labels == frequencies.argmax()).mean())
    if not causal:
        return HeldOutScore(len(labels), loss, accuracy, *baseline)
    text_bytes = sum(int(rows["text"].str.len_bytes().sum()) for rows in documents(view, split))
    to_bits = len(stream.ids) / text_bytes / math.log(2)
    return HeldOutScore(len(labels), loss, accuracy, *baseline, loss * to_bits, baseline[0] * to_bits)


def fixed_masks(
    stream: TokenStream, special: SpecialIds, length: int, max_tokens: int = MAX_TOKENS
) -> dict[str, Tensor]:
    """Blocks spread evenly over the stream."""
    ids = stream.ids if len(stream.ids) else np.array([special.end])
    body = min(length - 2, len(ids))
    blocks = min(max(-(-len(ids) // body), MIN_MASKED_BLOCKS), max(1, max_tokens // length))
    starts = np.linspace(0, len(ids) - body, blocks).astype(np.int64)
    return mask_blocks(ids[starts[:, None] + np.arange(body)], special, MASK_RATE, np.random.default_rng(0))


def fixed_chunks(
    stream: TokenStream, special: SpecialIds, length: int, max_tokens: int = MAX_CAUSAL_TOKENS
) -> dict[str, Tensor]:
    """Chunks of single documents, spread evenly over the stream."""
    ids = stream.ids if len(stream.ids) else np.array([special.end])
    starts, sizes = chunk_documents(ids, special.end, length)
    kept = np.linspace(0, len(starts) - 1, min(len(starts), max(1, int(max_tokens / sizes.mean())))).astype(np.int64)
    return next_token_rows(ids, starts[kept], sizes[kept], special.pad)


@torch.no_grad()
def loss_and_accuracy(model: Any, batch: dict[str, Tensor]) -> tuple[float, float]:
    was_training, loss, right = model.training, 0.0, 0
    model.eval()
    rows = max(1, TOKENS_AT_ONCE // batch["input_ids"].shape[1])
    for start in range(0, len(batch["label_counts"]), rows):
        part = {name: column[start : start + rows].to(model.device) for name, column in batch.items()}
        with onednn_linear(model.device):
            logits = batch_logits(model, part)
        loss += summed_cross_entropy(logits, part["labels"]).item()
        right += int((logits.argmax(-1) == part["labels"]).sum())
    model.train(was_training)
    targets = max(1, int(batch["label_counts"].sum()))
    return loss / targets, right / targets
