"""Examples as windows of tokens that fit the model. Training, testing and prediction all encode through here."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch

from hubkit.models.batching import length_batches
from hubkit.models.forward import task_logits

MAX_LENGTH = 512  # unless asked for: attention's cost grows with the square of the length
_TEXTS_AT_ONCE = 1000
_TOKENS_IN_A_BATCH = 4096


@dataclass(frozen=True)
class Example:
    text: str
    second: str | None = None  # the other text of a pair, or a question's context
    target: Any = None  # a label's name, a number, a tag for each word, the answers' texts, or a text
    spans: Sequence[tuple[int, int]] = ()  # in characters: the words of `text`, or the first answer in `second`


def _none() -> np.ndarray:
    return np.zeros(0, int)


@dataclass(frozen=True)
class Window:
    example: int
    ids: np.ndarray
    types: np.ndarray
    read: np.ndarray  # the positions whose output is used: the first, one for each word, or the first and the context
    words: np.ndarray = field(default_factory=_none)  # for tagging: the word of each position read
    offsets: np.ndarray = field(default_factory=_none)  # for QA: the characters of each context token


@dataclass(frozen=True)
class Tokens:
    ids: np.ndarray
    offsets: np.ndarray  # (tokens, 2)


WindowLogits = list[tuple[Window, np.ndarray]]  # one example's windows, each with (positions read, outputs)


class WindowCollator:
    def __init__(self, tokenizer: Any, length: int) -> None:
        self.tokenizer, self.length = tokenizer, length
        self._frames = {count: _frame(tokenizer, count) for count in (1, 2)}

    def windows(
        self, examples: Sequence[Example], encode: Callable[..., Iterator[Window]] | None = None
    ) -> list[Window]:
        """`encode` is a task's own way to cut an example, in place of `whole`."""
        encode = encode or WindowCollator.whole
        firsts = self._tokens([example.text for example in examples])
        seconds = self._tokens([example.second or "" for example in examples])
        return [
            window
            for number, encoded in enumerate(zip(examples, firsts, seconds, strict=True))
            for window in encode(self, number, *encoded)
        ]

    def batch(self, windows: Sequence[Window]) -> dict[str, torch.Tensor]:
        """Padded on the right, where it moves no position."""
        shape = len(windows), max(len(window.ids) for window in windows)
        ids, types = np.full(shape, self.tokenizer.pad_token_id or 0), np.zeros(shape, int)
        real, read = np.zeros(shape, bool), np.zeros(shape, bool)
        for row, window in enumerate(windows):
            size = len(window.ids)
            ids[row, :size], types[row, :size], real[row, :size] = window.ids, window.types, True
            read[row, window.read] = True
        arrays = {"input_ids": ids, "attention_mask": real, "read": read}
        if "token_type_ids" in self.tokenizer.model_input_names:
            arrays["token_type_ids"] = types
        return {name: torch.from_numpy(array) for name, array in arrays.items()}

    def _tokens(self, texts: list[str]) -> Iterator[Tokens]:
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            encoded = self.tokenizer(
                texts[start : start + _TEXTS_AT_ONCE],
                add_special_tokens=False,
                split_special_tokens=True,  # a "</s>" in someone's text is text
                return_offsets_mapping=True,
                verbose=False,
            )
            for ids, offsets in zip(encoded["input_ids"], encoded["offset_mapping"], strict=True):
                yield Tokens(np.array(ids, np.int32), np.array(offsets, np.int32).reshape(-1, 2))

    def room(self, texts: int) -> int:
        return self.length - sum(text is None for text, _, _ in self._frames[texts])

    def framed(self, *parts: np.ndarray) -> tuple[np.ndarray, np.ndarray, int]:
        """Ids and types with the special tokens in place, and where the last text starts."""
        ids: list[int] = []
        types: list[int] = []
        start = 0
        for text, token, kind in self._frames[len(parts)]:
            start = start if text is None else len(ids)
            ids += [token] if text is None else parts[text].tolist()
            types += [kind] * (len(ids) - len(types))
        return np.array(ids, np.int32), np.array(types, np.int8), start

    def whole(self, number: int, example: Example, first: Tokens, second: Tokens) -> Iterator[Window]:
        """Equal parts of a long text; of a long pair, each part of one text beside the same part of the other."""
        texts = [first.ids] if example.second is None else [first.ids, second.ids]
        room = self.room(len(texts))
        # The shorter text of a pair goes whole into every window, if it leaves half the room.
        kept = [len(texts) == 2 and len(ids) <= room // 2 and len(ids) < max(map(len, texts)) for ids in texts]
        count = max(1, math.ceil(sum(map(len, texts)) / room))
        while (
            sum(len(ids) if keep else math.ceil(len(ids) / count) for ids, keep in zip(texts, kept, strict=True)) > room
        ):
            count += 1
        parts = [[ids] * count if keep else np.array_split(ids, count) for ids, keep in zip(texts, kept, strict=True)]
        for part in zip(*parts, strict=True):
            ids, types, _ = self.framed(*part)
            yield Window(number, ids, types, np.zeros(1, int))

    @torch.no_grad()
    def logits(self, model: Any, windows: Sequence[Window], examples: int) -> list[WindowLogits]:
        """For each example."""
        found, was_training = {}, model.training
        model.eval()
        for numbers in length_batches([len(window.ids) or 1 for window in windows], _TOKENS_IN_A_BATCH):
            batch = self.batch([windows[number] for number in numbers])
            logits = task_logits(model, {name: part.to(model.device) for name, part in batch.items()})
            for number, rows in zip(numbers, logits.cpu().split(batch["read"].sum(1).tolist()), strict=True):
                # Two words can share a token, which the batch reads once.
                found[number] = rows.numpy()[np.unique(windows[number].read, return_inverse=True)[1]]
        model.train(was_training)
        parts: list[list[tuple[Window, np.ndarray]]] = [[] for _ in range(examples)]
        for number, window in enumerate(windows):
            parts[window.example].append((window, found[number]))
        return parts


def _frame(tokenizer: Any, texts: int) -> list[tuple[int | None, int, int]]:
    """The tokenizer's own layout of one or two texts: which text (None for a special token), id and type."""
    encoded = tokenizer(*["a"] * texts, return_token_type_ids=True)
    layout = list(zip(encoded.sequence_ids(), encoded["input_ids"], encoded["token_type_ids"], strict=True))
    return [
        slot for place, slot in enumerate(layout) if slot[0] is None or not place or layout[place - 1][0] != slot[0]
    ]


def window_starts(size: int, room: int) -> list[int]:
    """Windows that cover `size` tokens and overlap by at least a third."""
    return [*range(0, size - room, room - room // 3), max(size - room, 0)]
