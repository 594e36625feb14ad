"""The one place that asks a masked model for probabilities. Scores, fills and probes all come through it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch

from hubkit.artifact import StrPath
from hubkit.errors import HubkitError
from hubkit.evaluation.products import fast_products
from hubkit.evaluation.settings import Method
from hubkit.progress import track
from hubkit.training.forward import masked_logits
from hubkit.training.hardware import choose_hardware
from hubkit.training.loading import Loaded, load_model

TOKENS_A_BATCH_ON_CPU = 2048  # more falls out of a processor's cache
TOKENS_A_BATCH_ON_GPU = 16384
LOGITS_A_BATCH = 2**24
TEXTS_AT_ONCE = 4096

Span = tuple[int, int]


@dataclass(frozen=True)
class Encoded:
    text: str
    ids: list[int]
    offsets: list[Span]
    words: list[int | None]  # the tokenizer's own word of each token
    content: range  # the positions between the special tokens

    def positions(self, span: Span) -> list[int]:
        """The tokens that spell a span of the text, with the space before it where that is a token of its own."""
        start, end = span
        found = []
        for position in self.content:
            left, right = self.offsets[position]
            is_space_before = start - 1 <= left <= right <= start and not self.text[left:right].strip()
            if (right > start and left < end) or is_space_before:
                found.append(position)
        return found


@dataclass(frozen=True, slots=True)
class Query:
    """What stands at `hidden[0]`, when all of `hidden` is masked?"""

    ids: Sequence[int]
    content: range
    hidden: Sequence[int]


def chain(ids: Sequence[int], content: range, positions: Sequence[int]) -> list[Query]:
    """Reveal tokens from left to right, so that their log-probabilities sum to that of all of them together."""
    return [Query(ids, content, positions[index:]) for index in range(len(positions))]


def one_at_a_time(sentence: Encoded, positions: Sequence[int]) -> list[Query]:
    return [Query(sentence.ids, sentence.content, (position,)) for position in positions]


def word_by_word(sentence: Encoded) -> list[Query]:
    words: dict[int | None, list[int]] = {}
    for position in sentence.content:
        words.setdefault(sentence.words[position], []).append(position)
    # Slices of a range take no memory, which matters where a script without spaces makes one long word.
    runs = [range(positions[0], positions[-1] + 1) for positions in words.values()]
    return [query for run in runs for query in chain(sentence.ids, sentence.content, run)]


class Scorer:
    """It stays in fp32: half precision moves a sentence's score by more than many pairs differ."""

    def __init__(self, loaded: Loaded) -> None:
        self.loaded, self.name, self.tokenizer = loaded, loaded.identity.name, loaded.tokenizer
        self.model = loaded.model.to(choose_hardware().device)

    @classmethod
    def open(cls, model: "StrPath | Scorer") -> "Scorer":
        return model if isinstance(model, Scorer) else cls(load_model(model))

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        if not texts:
            return []
        # A "<mask>" or "</s>" inside a text is text.
        batch = self.tokenizer(list(texts), split_special_tokens=True, verbose=False)
        return [_encoded(text, encoding) for text, encoding in zip(texts, batch.encodings, strict=True)]

    def sentence_scores(self, texts: Sequence[str], method: Method = "pll-word") -> np.ndarray:
        """Summed natural-log probabilities. A repeated text is scored once."""
        distinct = sorted(dict.fromkeys(texts), key=len)
        scores: dict[str, float] = {}
        for start in range(0, len(distinct), TEXTS_AT_ONCE):
            part = distinct[start : start + TEXTS_AT_ONCE]
            queries = [
                one_at_a_time(sentence, sentence.content) if method == "pll" else word_by_word(sentence)
                for sentence in self.encode(part)
            ]
            description = f"Scoring sentences {start + 1:,} to {start + len(part):,} of {len(distinct):,}"
            scores.update(zip(part, self.sums(queries, description), strict=True))
        return np.array([scores[text] for text in texts])

    def sums(self, groups: Sequence[Sequence[Query]], description: str = "Scoring") -> np.ndarray:
        """For each group, the summed log-probability of the tokens that really stand where it asks."""
        queries = [query for group in groups for query in group]
        truth = torch.tensor([query.ids[query.hidden[0]] for query in queries], device=self.model.device)
        values, done = np.zeros(len(queries)), 0
        with track(description, len(queries)) as update:
            for rows, log_probabilities in self.distributions(queries):
                values[rows] = log_probabilities.gather(1, truth[rows, None])[:, 0].cpu().numpy()
                update(done := done + len(rows))
        owners = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        return np.bincount(owners, values, minlength=len(groups))

    def likeliest(self, queries: Sequence[Query], count: int) -> list[list[tuple[int, float]]]:
        """For each query, the ids of the likeliest tokens with their log-probabilities."""
        found: list[list[tuple[int, float]]] = [[] for _ in queries]
        for rows, log_probabilities in self.distributions(queries):
            best = log_probabilities[:, : len(self.tokenizer)]
            values, ids = best.topk(min(count, best.shape[1]))
            for row, row_ids, row_values in zip(rows, ids.tolist(), values.tolist(), strict=True):
                found[row] = list(zip(row_ids, row_values, strict=True))
        return found

    def distributions(self, queries: Sequence[Query]) -> Iterator[tuple[list[int], torch.Tensor]]:
        """Batches of (indices into `queries`, log-probabilities (B, V)). Rows of one length need no padding."""
        device = self.model.device
        by_length: dict[int, list[int]] = {}
        for index, query in enumerate(queries):
            by_length.setdefault(min(len(query.ids), self.loaded.max_length), []).append(index)
        tokens = TOKENS_A_BATCH_ON_CPU if device.type == "cpu" else TOKENS_A_BATCH_ON_GPU
        for length, indices in by_length.items():
            size = max(1, min(tokens // length, LOGITS_A_BATCH // len(self.tokenizer)))
            for start in range(0, len(indices), size):
                rows = indices[start : start + size]
                ids, positions = zip(*(self._row(queries[row], length) for row in rows), strict=True)
                with torch.inference_mode(), fast_products(device):
                    at = torch.tensor(positions, device=device)[:, None]
                    logits = masked_logits(self.model, torch.from_numpy(np.array(ids, np.int64)).to(device), at)
                    log_probabilities = logits[:, 0].float().log_softmax(-1)
                if log_probabilities[:, 0].isnan().any():
                    raise HubkitError(
                        f"{self.name} gives no numbers (NaN): its weights are damaged, so train it again."
                    )
                yield rows, log_probabilities

    def _row(self, query: Query, length: int) -> tuple[list[int], int]:
        """The masked ids and the place of the question. A long text is cut to a window around that place."""
        ids, content, position = query.ids, query.content, query.hidden[0]
        room = length - (len(ids) - len(content))
        start = max(content.start, min(position - room // 2, content.stop - room))
        row = [*ids[: content.start], *ids[start : start + room], *ids[content.stop :]]
        shift, mask = start - content.start, self._mask_id
        for hidden in query.hidden[:room]:
            if hidden < start + room:
                row[hidden - shift] = mask
        return row, position - shift

    @cached_property
    def _mask_id(self) -> int:
        return self.tokenizer.mask_token_id


def _encoded(text: str, encoding: Any) -> Encoded:
    inside = [position for position, sequence in enumerate(encoding.sequence_ids) if sequence is not None]
    content = range(inside[0], inside[-1] + 1) if inside else range(0)
    return Encoded(text, encoding.ids, encoding.offsets, encoding.word_ids, content)
