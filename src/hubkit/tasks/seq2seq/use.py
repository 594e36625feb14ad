"""Writing targets with stock `generate`, as the model's generation_config.json says."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import torch

from hubkit.core.artifact import StrPath
from hubkit.core.errors import HubkitError
from hubkit.core.progress import say, track
from hubkit.models.loading import Loaded
from hubkit.tasks.seq2seq.batches import source_batch, token_ids
from hubkit.tasks.seq2seq.models import load_seq2seq
from hubkit.tasks.windows import MAX_LENGTH

CUT_OFTEN = 0.05  # of the training texts
_TOKENS_AT_ONCE = 4096  # of the texts, over all beams
_ROWS_AT_ONCE = 256  # likewise; each holds a score for the whole vocabulary


@dataclass(frozen=True)
class Writer:
    model: Any
    tokenizer: Any
    length: int
    reads_openings: bool = False  # whether it learnt from texts that were cut, as for titles

    @classmethod
    def of(cls, loaded: Loaded) -> "Writer":
        tuned = loaded.artifact.manifest.measured.finetuning if loaded.artifact else None
        if not (tuned and tuned.training and tuned.training.seq2seq):
            return cls(loaded.model, loaded.tokenizer, loaded.max_length)
        training, cut = tuned.training, tuned.training.seq2seq.cut_sources
        return cls(loaded.model, loaded.tokenizer, training.length, cut >= CUT_OFTEN * training.train_rows)

    def encode(self, text: str) -> list[int]:
        """A user's text. A translation of only its beginning would be wrong, so a long one is refused."""
        [ids] = token_ids(self.tokenizer, [text])
        if len(ids) > self.length and not self.reads_openings:
            raise HubkitError(
                "The text has {count:,} tokens and the model reads {length}: give it in parts.", len(ids), self.length
            )
        if len(ids) > self.length:
            say("The model reads the first {length} tokens of the text, as it did in training.", self.length)
        if self.tokenizer.unk_token_id in ids:
            say("Warning: the text has characters that the model's tokenizer lacks, so they are not read.")
        return self.cut([text])[0]

    def cut(self, texts: Sequence[str]) -> list[list[int]]:
        return token_ids(self.tokenizer, texts, truncation=True, max_length=self.length)

    def write(self, texts: Sequence[str], beams: int | None = None, description: str | None = None) -> list[str]:
        config, sources = self.model.eval().generation_config, self.cut(texts)
        beams = beams or config.num_beams or 1
        limit = config.max_new_tokens or min(config.max_length or MAX_LENGTH, self.length) - 1
        written: dict[int, list[int]] = {}
        with track(description, len(sources)) if description else nullcontext(lambda _: None) as update:
            # One row that rambles keeps its whole batch going, so such rows are left for a second round.
            for hurried in (True, False):
                for rows in _by_length(sources, set(range(len(sources))) - set(written), beams):
                    bound = min(limit, len(sources[rows[0]]) * 3 // 2 + 4) if hurried and len(rows) > 1 else limit
                    found = zip(rows, *self._generate([sources[row] for row in rows], beams, bound), strict=True)
                    written |= {row: ids for row, ids, ended in found if ended or bound == limit}
                    update(len(written))
        decoded = self.tokenizer.batch_decode([written[row] for row in range(len(sources))], skip_special_tokens=True)
        return [text.strip() for text in decoded]

    def _generate(self, sources: list[list[int]], beams: int, bound: int) -> tuple[list[list[int]], list[bool]]:
        """Each row's best tokens, and whether all its beams ended before the bound."""
        batch = source_batch(sources, self.tokenizer.pad_token_id)
        options = {"num_beams": beams, "num_return_sequences": beams, "max_new_tokens": bound, "do_sample": False}
        found = self.model.generate(**{name: part.to(self.model.device) for name, part in batch.items()}, **options)
        found = found.cpu().unflatten(0, (len(sources), beams))  # (rows, beams, 1 + tokens)
        ended = torch.isin(found[..., 1:bound], torch.tensor(self.model.generation_config.eos_token_id))
        return found[:, 0].tolist(), ended.any(2).all(1).tolist()


def _by_length(sources: list[list[int]], rows: Iterable[int], beams: int) -> Iterator[list[int]]:
    """Batches of row numbers, each with its longest text first."""
    order, start = sorted(rows, key=lambda row: (-len(sources[row]), row)), 0
    while start < len(order):
        size = max(1, min(_ROWS_AT_ONCE, _TOKENS_AT_ONCE // len(sources[order[start]])) // beams)
        yield order[start : start + size]
        start += size


def open_writer(reference: StrPath) -> Writer:
    return Writer.of(load_seq2seq(reference))
