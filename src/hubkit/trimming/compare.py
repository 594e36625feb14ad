"""What a trimmed model does with text, beside the model that it was cut from."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import torch

from hubkit.corpus.view import DatasetView
from hubkit.errors import CheckFailed, HubkitError
from hubkit.measures.trimming import Coverage
from hubkit.models.loading import Loaded
from hubkit.tokenizer.encode import TextEncoder
from hubkit.tokenizer.sample import sample_text
from hubkit.tokenizer.splitting import MEASURED_BYTES

CHECKED_LINES, CHECKED_TOKENS = 8, 64
ROUNDING = 1e-3


@dataclass(frozen=True)
class Comparison:
    original: Loaded
    trimmed: Loaded

    @property
    def kept(self) -> np.ndarray:
        """The old id of each new one."""
        old, new = self.original.tokenizer.get_vocab(), self.trimmed.tokenizer.get_vocab()
        return np.array([old[text] for text in sorted(new, key=new.__getitem__)])

    def coverage(self, view: DatasetView, split: str) -> tuple[Coverage, list[str]]:
        """On a sample of the split. Also the lines whose tokens are all kept."""
        pieces, kept = sample_text(view, split, MEASURED_BYTES)["text"], self.kept
        lines = [line for piece in pieces for line in piece.splitlines() if line.strip()]
        models = (self.original, self.trimmed)
        before, after = (TextEncoder(one.tokenizer.backend_tokenizer).each(lines) for one in models)
        old, new = (ids.to_arrow().flatten().to_numpy() for ids in (before, after))
        if not len(old):
            raise HubkitError(f"The {split} split of {view.identity.name} holds no text to measure a model on.")
        covered = before.list.eval(pl.element().is_in(kept.tolist())).list.all()
        cuts = (ids.filter(covered).to_arrow().flatten().to_numpy() for ids in (before, after))
        if not np.array_equal(next(cuts), kept[next(cuts)]):
            raise self._changed()
        measured = Coverage(
            split=split,
            tokens=len(old),
            kept_share=round(float(np.isin(old, kept).mean()), 5),
            unchanged_share=round(int(covered.sum()) / len(lines), 5),
            length_ratio=round(len(new) / len(old), 5),
            unknown_share=round(float(np.mean(new == self.trimmed.tokenizer.unk_token_id)), 5),
            original_unknown_share=round(float(np.mean(old == self.original.tokenizer.unk_token_id)), 5),
        )
        return measured, pl.Series(lines).filter(covered).to_list()

    @torch.inference_mode()
    def state_difference(self, covered: list[str]) -> tuple[int, float]:
        """How many lines both models read, and the largest difference between their last hidden states."""
        lines = covered[:: max(1, len(covered) // CHECKED_LINES)][:CHECKED_LINES]
        length, largest = min(CHECKED_TOKENS, self.original.max_length), 0.0
        for line in ["", *lines]:  # the empty one still tries the special tokens, where no line is covered
            before, after = (
                one.model.base_model(
                    one.tokenizer(
                        line, truncation=True, max_length=length, split_special_tokens=True, return_tensors="pt"
                    ).input_ids
                )[0]
                for one in (self.original, self.trimmed)
            )
            if before.shape != after.shape or not (before - after).abs().max() <= ROUNDING:
                raise self._changed()
            largest = max(largest, float((before - after).abs().max()))
        return len(lines), largest

    def _changed(self) -> CheckFailed:
        return CheckFailed(
            f"Trimming would change how {self.original.identity.name} reads text whose tokens are all kept, "
            "so nothing was written: use the model whole."
        )
