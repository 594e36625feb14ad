"""A causal model's log-probabilities, which one pass gives for every token of a text."""

import inspect
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from hubkit.core.errors import HubkitError
from hubkit.core.progress import track
from hubkit.inference.batches import LOGITS_PER_BATCH, check_numbers
from hubkit.models.batching import length_batches, tokens_per_batch
from hubkit.models.hardware import onednn_linear
from hubkit.models.loading import Loaded

LONGEST_WINDOW = 2048  # a window's logits are all in memory at once


class _Window(NamedTuple):
    sequence: int
    start: int
    stop: int  # it reads the tokens before this one, and predicts up to this one
    first: int  # the first token that no earlier window predicted


def start_id(loaded: Loaded) -> int:
    """The token that a text follows. Without it, a text's first token would have no probability."""
    config, tokenizer = loaded.model.config, loaded.tokenizer
    for token in (getattr(config, "bos_token_id", None), tokenizer.bos_token_id, tokenizer.eos_token_id):
        if token is not None and token < len(tokenizer):
            return token
    raise HubkitError("{name} has no start or end token: set bos_token_id in its config.json.", loaded.name)


def special_ids(tokenizer: Any) -> set[int]:
    """With those that have no role in this model, such as a causal one's mask."""
    marked = {number for number, token in tokenizer.added_tokens_decoder.items() if token.special}
    return {*tokenizer.all_special_ids, *marked}


def reads_characters(tokenizer: Any) -> bool:
    backend, special = tokenizer.backend_tokenizer, special_ids(tokenizer)
    is_whole = type(backend.model).__name__ == "WordLevel"  # a vocabulary of single bytes has short entries too
    return is_whole and all(len(token) == 1 or number in special for token, number in backend.get_vocab(False).items())


def last_logits(model: Any, input_ids: torch.Tensor) -> torch.Tensor:
    """(B, V) for the token after each row."""
    only_last = {"logits_to_keep": 1} if "logits_to_keep" in inspect.signature(model.forward).parameters else {}
    return model(input_ids=input_ids, use_cache=False, **only_last).logits[:, -1]


def token_log_probabilities(loaded: Loaded, sequences: Sequence[Sequence[int]], description: str) -> list[np.ndarray]:
    """For each sequence, each token's log-probability given those before it. The first token gets 0."""
    model, length = loaded.model, min(loaded.max_length, LONGEST_WINDOW)
    windows = [window for number, ids in enumerate(sequences) for window in _windows(number, len(ids), length)]
    found = [np.zeros(len(ids)) for ids in sequences]
    room = min(tokens_per_batch(model.device), 2 * LOGITS_PER_BATCH // len(loaded.tokenizer))
    with track(description, len(windows)) as update:
        done = 0
        for rows in length_batches([window.stop - window.start for window in windows], room):
            batch = [windows[row] for row in rows]
            width = batch[0].stop - batch[0].start
            # No token sees those after it, so padding on the right needs no mask.
            ids = np.zeros((len(batch), width + 1), np.int64)
            for row, (sequence, start, stop, _) in zip(ids, batch, strict=True):
                row[: stop - start + 1] = sequences[sequence][start : stop + 1]
            for row, (sequence, start, stop, first) in zip(_predicted(loaded, ids), batch, strict=True):
                found[sequence][first : stop + 1] = row[first - start - 1 : stop - start]
            update(done := done + len(batch))
    return found


def _windows(sequence: int, size: int, length: int) -> Iterator[_Window]:
    """Each window after the first moves on by half, so that every token has at least half a window before it."""
    first, stop = 1, min(length, size - 1)
    while first < size:
        yield _Window(sequence, max(0, stop - length), stop, first)
        first, stop = stop + 1, min(stop + max(1, length // 2), size - 1)


@torch.inference_mode()
def _predicted(loaded: Loaded, rows: np.ndarray) -> np.ndarray:
    ids = torch.from_numpy(rows).to(loaded.model.device)
    with onednn_linear(ids.device):
        logits = loaded.model(input_ids=ids[:, :-1], use_cache=False).logits.float()  # (B, T, V)
    values = logits.log_softmax(-1).gather(2, ids[:, 1:, None])[..., 0]
    check_numbers(values, loaded.name)
    return values.cpu().numpy()
