"""`hubkit embed`: one vector a text, pooled from a model's last layer."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import torch

from hubkit.core.artifact import StrPath
from hubkit.core.errors import HubkitError
from hubkit.core.messages import msg
from hubkit.core.progress import track
from hubkit.inference.batches import Report, check_numbers, unreported, window_batches
from hubkit.inference.columns import ROWS_AT_ONCE, annotated, check_out, open_rows, part_of, save
from hubkit.inference.settings import EmbedSettings
from hubkit.models.forward import hidden_states
from hubkit.models.hardware import choose_hardware, isolated, onednn_linear
from hubkit.models.loading import load_model, model_kind
from hubkit.tasks.predict import check_text
from hubkit.tasks.windows import MAX_LENGTH, Example, WindowCollator

COLUMN = "embedding"


@dataclass(frozen=True)
class Embedded:
    path: Path
    rows: dict[str, int]  # by split
    width: int


@isolated()
def embed(model: StrPath, dataset: Any, *, out: StrPath | None = None, **options: Any) -> Embedded | np.ndarray:
    """Save a dataset in `out` with the column `embedding`. A list of texts gives an array instead, one row a text."""
    settings = EmbedSettings.parse(options)
    if isinstance(dataset, list | tuple) == (out is not None):
        raise HubkitError("A dataset needs a folder as out, and a list of texts takes none: change one of the two.")
    if out is not None:
        return embed_dataset(model, dataset, out, settings)
    for text in dataset:
        check_text(text, may_be_empty=True)
    pooler = Pooler(model, settings)
    vectors = np.empty((len(dataset), pooler.width), np.float32)
    with track(msg("Embedding"), len(dataset)) as update:
        for start in range(0, len(dataset), ROWS_AT_ONCE):
            texts = dataset[start : start + ROWS_AT_ONCE]
            vectors[start : start + len(texts)] = pooler.vectors(texts, part_of(update, start, len(texts)))
    return vectors


def embed_dataset(model: StrPath, dataset: Any, out: StrPath, settings: EmbedSettings) -> Embedded:
    view, splits = open_rows(dataset, settings)
    check_out(out, view, splits, [COLUMN])
    pooler = Pooler(model, settings)

    def column(texts: list[str], report: Report) -> dict[str, pa.Array]:
        return {COLUMN: pa.FixedSizeListArray.from_arrays(pooler.vectors(texts, report).ravel(), pooler.width)}

    save(out, {split: annotated(view, split, column, msg("Embedding {split}", split)) for split in splits})
    return Embedded(Path(out), {split: view.rows(split) for split in splits}, pooler.width)


class Pooler:
    def __init__(self, model: StrPath, settings: EmbedSettings) -> None:
        kind = model_kind(model)
        if kind == "causal" and settings.pooling == "first":
            raise HubkitError(
                "The first token of {model} sees no later one, as it is causal: use --pooling mean.", model
            )
        loaded = load_model(model, kind if kind in ("causal", "seq2seq") else "encoder")
        self.name, self.settings, self.device = loaded.name, settings, choose_hardware().device
        if (settings.length or 0) > loaded.max_length:
            raise HubkitError("{name} reads {length} tokens at most: lower the length.", self.name, loaded.max_length)
        whole = loaded.model.to(self.device)
        self.body = whole.get_encoder() if whole.config.is_encoder_decoder else whole.base_model
        length = settings.length or min(loaded.max_length, MAX_LENGTH)
        self.encoder = WindowCollator(loaded.tokenizer, length)
        # Not the configuration's width: a Reformer's states have twice that.
        ids = torch.zeros(1, 2, dtype=torch.long, device=self.device)
        self.width = self._states(ids, torch.ones_like(ids, dtype=torch.bool)).shape[-1]

    def vectors(self, texts: Sequence[str], report: Report = unreported) -> np.ndarray:
        """(texts, width). The windows of a long text count by their tokens. A repeated text is read once."""
        distinct = {text: number for number, text in enumerate(dict.fromkeys(texts))}
        windows = self.encoder.windows([Example(unicodedata.normalize("NFC", text)) for text in distinct])
        sums, counts = np.zeros((len(distinct), self.width)), np.zeros((len(distinct), 1))
        for owners, batch in window_batches(self.body, self.encoder, windows, report):
            real = batch["attention_mask"]
            states, tokens = self._states(batch["input_ids"], real), real.sum(1, keepdim=True)  # (B, T, D), (B, 1)
            is_mean = self.settings.pooling == "mean"
            summed = states.masked_fill(~real[..., None], 0).sum(1) if is_mean else states[:, 0] * tokens
            check_numbers(summed, self.name)
            np.add.at(sums, owners, summed.cpu().numpy())
            np.add.at(counts, owners, tokens.cpu().numpy())
        sizes = np.linalg.norm(sums, axis=1, keepdims=True) if self.settings.normalize else counts
        return (sums / np.where(sizes > 0, sizes, 1)).astype(np.float32)[[distinct[text] for text in texts]]

    @torch.inference_mode()
    def _states(self, ids: torch.Tensor, real: torch.Tensor) -> torch.Tensor:
        with onednn_linear(self.device):
            return hidden_states(self.body, ids, real)
