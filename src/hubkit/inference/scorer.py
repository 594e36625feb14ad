"""The one place that asks a language model for probabilities. Scores, fills and probes all come through it."""

import inspect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch

from hubkit.core.artifact import StrPath
from hubkit.core.errors import HubkitError
from hubkit.core.messages import msg
from hubkit.core.progress import track
from hubkit.inference.batches import LOGITS_PER_BATCH, Report, check_numbers, unreported
from hubkit.inference.settings import Method
from hubkit.models.batching import MIN_SHARE, length_batches, tokens_per_batch
from hubkit.models.forward import architecture_of, masked_logits
from hubkit.models.hardware import choose_hardware, onednn_linear
from hubkit.models.loading import Loaded, load_model, model_kind

TEXTS_AT_ONCE = 4096
LONGEST_WINDOW = 2048  # of a causal model; a window's logits are all in memory at once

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
    """What stands at `hidden[0]`, when all of `hidden` is masked? A causal model sees only what is before it."""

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
        self.loaded, self.name, self.tokenizer = loaded, loaded.name, loaded.tokenizer
        self.model = loaded.model.to(choose_hardware().device)
        self.causal: bool = self.model.can_generate()

    @classmethod
    def open(cls, model: "StrPath | Scorer") -> "Scorer":
        if isinstance(model, Scorer):
            return model
        kind = model_kind(model)
        if kind == "seq2seq":
            raise HubkitError(
                "{model} is an encoder-decoder, which gives no probability to a text by itself: "
                "use `hubkit generate`, or choose a masked or causal model.",
                model,
            )
        return cls(load_model(model, "causal" if kind == "causal" else "masked"))

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        if not texts:
            return []
        # A "<mask>" or "</s>" inside a text is text.
        batch = self.tokenizer(
            list(texts), add_special_tokens=not self.causal, split_special_tokens=True, verbose=False
        )
        start = start_id(self.loaded) if self.causal else None
        return [_encoded(text, encoding, start) for text, encoding in zip(texts, batch.encodings, strict=True)]

    def sentence_scores(self, texts: Sequence[str], method: Method = "pll-word") -> np.ndarray:
        """Summed natural-log probabilities. A repeated text is scored once."""
        distinct = sorted(dict.fromkeys(texts), key=len)
        scores: dict[str, float] = {}
        for start in range(0, len(distinct), TEXTS_AT_ONCE):
            part = distinct[start : start + TEXTS_AT_ONCE]
            queries = [
                one_at_a_time(sentence, sentence.content) if method == "pll" or self.causal else word_by_word(sentence)
                for sentence in self.encode(part)
            ]
            description = msg(
                "Scoring sentences {start:,} to {count:,} of {distinct:,}", start + 1, start + len(part), len(distinct)
            )
            scores.update(zip(part, self.sums(queries, description), strict=True))
        return np.array([scores[text] for text in texts])

    def sums(self, groups: Sequence[Sequence[Query]], description: str = msg("Scoring")) -> np.ndarray:
        """For each group, the summed log-probability of the tokens that really stand where it asks."""
        if self.causal:
            return self._causal_sums(groups, description)
        queries = [query for group in groups for query in group]
        truth = torch.tensor([query.ids[query.hidden[0]] for query in queries], device=self.model.device)
        values, done = np.zeros(len(queries)), 0
        with track(description, len(queries)) as update:
            for rows, log_probabilities in self.distributions(queries):
                values[rows] = log_probabilities.gather(1, truth[rows, None])[:, 0].cpu().numpy()
                update(done := done + len(rows))
        owners = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        return np.bincount(owners, values, minlength=len(groups))

    def _causal_sums(self, groups: Sequence[Sequence[Query]], description: str) -> np.ndarray:
        """A group's queries are about one text, and a causal model answers them all at once."""
        sequences, device = [group[0].ids if group else () for group in groups], self.model.device
        length = min(self.loaded.max_length, LONGEST_WINDOW)
        windows = [window for number, ids in enumerate(sequences) for window in _windows(number, len(ids), length)]
        widths, found = [stop - start for _, start, stop, _ in windows], [np.zeros(len(ids)) for ids in sequences]
        room, done = min(tokens_per_batch(device), 2 * LOGITS_PER_BATCH // len(self.tokenizer)), 0
        with track(description, len(windows)) as update, torch.inference_mode():
            for rows in length_batches(widths, room):
                # No token sees those after it, so padding on the right needs no mask.
                batch, padded = [windows[row] for row in rows], np.zeros((len(rows), widths[rows[0]] + 1), np.int64)
                for row, (sequence, start, stop, _) in zip(padded, batch, strict=True):
                    row[: stop - start + 1] = sequences[sequence][start : stop + 1]
                ids = torch.from_numpy(padded).to(device)
                with onednn_linear(device):
                    logits = self.model(input_ids=ids[:, :-1], use_cache=False).logits.float()  # (B, T, V)
                predicted = logits.log_softmax(-1).gather(2, ids[:, 1:, None])[..., 0]
                check_numbers(predicted, self.name)
                for row, (sequence, start, stop, first) in zip(predicted.cpu().numpy(), batch, strict=True):
                    found[sequence][first : stop + 1] = row[first - start - 1 : stop - start]
                update(done := done + len(batch))
        places = ([query.hidden[0] for query in group] for group in groups)
        return np.array([values[at].sum() for values, at in zip(found, places, strict=True)])

    def shared_sums(self, groups: Sequence[Sequence[Query]], report: Report = unreported) -> np.ndarray:
        """As `sums`, where many queries differ only in what is hidden, so that one row answers them all."""
        alike: dict[tuple[int, ...], list[tuple[int, Query]]] = {}
        for owner, group in enumerate(groups):
            for query in group:
                row, position = self._row(query, self._length(query))
                alike.setdefault((position, *row), []).append((owner, query))
        askers, sums, done = list(alike.values()), np.zeros(len(groups)), 0
        for rows, log_probabilities in self.distributions([same[0][1] for same in askers]):
            for index, values in zip(rows, log_probabilities.cpu().numpy(), strict=True):
                for owner, query in askers[index]:
                    sums[owner] += values[query.ids[query.hidden[0]]]
            report((done := done + len(rows)) / len(askers))
        return sums

    def likeliest(self, queries: Sequence[Query], count: int, floor: float = -np.inf) -> list[list[tuple[int, float]]]:
        """For each query, the likeliest tokens' ids and log-probabilities. Those below `floor` may be left out."""
        found: list[list[tuple[int, float]]] = [[] for _ in queries]
        for rows, log_probabilities in self.distributions(queries, may_pad=True):
            best = log_probabilities[:, : len(self.tokenizer)]
            values, ids = best.topk(min(count, int((best >= floor).sum(1).max())))
            for row, row_ids, row_values in zip(rows, ids.tolist(), values.tolist(), strict=True):
                found[row] = list(zip(row_ids, row_values, strict=True))
        return found

    def distributions(
        self, queries: Sequence[Query], may_pad: bool = False
    ) -> Iterator[tuple[list[int], torch.Tensor]]:
        """Batches of (indices into `queries`, log-probabilities (B, V)). Padding pays where there are few rows."""
        device = self.model.device
        # Padding changes the outputs of some stock models, such as FNet, whatever their mask says.
        share = MIN_SHARE if may_pad and not self.causal and architecture_of(self.model) else 1
        lengths, most = [self._length(query) for query in queries], max(1, LOGITS_PER_BATCH // len(self.tokenizer))
        for rows in length_batches(lengths, tokens_per_batch(device), most, share):
            ids, positions = zip(*(self._row(queries[row], lengths[row]) for row in rows), strict=True)
            with torch.inference_mode(), onednn_linear(device):
                log_probabilities = self._logits(ids, positions).float().log_softmax(-1)
            check_numbers(log_probabilities[:, 0], self.name)
            yield rows, log_probabilities

    def _logits(self, rows: Sequence[list[int]], positions: Sequence[int]) -> torch.Tensor:
        """(B, V), at one position of each row. The first row is the longest."""
        device, width, visible = self.model.device, len(rows[0]), None
        if len(rows[-1]) < width:
            visible = (torch.arange(width) < torch.tensor([len(row) for row in rows])[:, None]).to(device)
            rows = [row + [self.tokenizer.pad_token_id or 0] * (width - len(row)) for row in rows]
        ids = torch.from_numpy(np.array(rows, np.int64)).to(device)
        if self.causal:
            takes = inspect.signature(self.model.forward).parameters
            only_last = {"logits_to_keep": 1} if "logits_to_keep" in takes else {}
            return self.model(input_ids=ids, use_cache=False, **only_last).logits[:, -1]
        return masked_logits(self.model, ids, torch.tensor(positions, device=device)[:, None], visible)[:, 0]

    def _length(self, query: Query) -> int:
        return min(query.hidden[0] if self.causal else len(query.ids), self.loaded.max_length)

    def _row(self, query: Query, length: int) -> tuple[list[int], int]:
        """The masked ids and the place of the question. A long text is cut to a window around that place."""
        ids, content, position = query.ids, query.content, query.hidden[0]
        if self.causal:
            return list(ids[position - length : position]), length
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


def _encoded(text: str, encoding: Any, start: int | None) -> Encoded:
    if start is not None:
        ids = [start, *encoding.ids]
        return Encoded(text, ids, [(0, 0), *encoding.offsets], [None, *encoding.word_ids], range(1, len(ids)))
    inside = [position for position, sequence in enumerate(encoding.sequence_ids) if sequence is not None]
    content = range(inside[0], inside[-1] + 1) if inside else range(0)
    return Encoded(text, encoding.ids, encoding.offsets, encoding.word_ids, content)


def start_id(loaded: Loaded) -> int:
    """The token that a text follows. Without it, a text's first token would have no probability."""
    config, tokenizer = loaded.model.config, loaded.tokenizer
    for token in (getattr(config, "bos_token_id", None), tokenizer.bos_token_id, tokenizer.eos_token_id):
        if token is not None and token < len(tokenizer):
            return token
    raise HubkitError("{name} has no start or end token: set bos_token_id in its config.json.", loaded.name)


def _windows(sequence: int, size: int, length: int) -> Iterator[tuple[int, int, int, int]]:
    """(sequence, start, stop, first): it reads `start:stop`, and is the first to predict `first` to `stop` inclusive.

    Each window after the first moves on by half, so that every token has at least half a window before it.
    """
    first, stop = 1, min(length, size - 1)
    while first < size:
        yield (sequence, max(0, stop - length), stop, first)
        first, stop = stop + 1, min(stop + max(1, length // 2), size - 1)
