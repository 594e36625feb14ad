"""From a model's outputs on windows to one prediction for each example."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from scipy.special import softmax

from hubkit.models.forward import task_logits
from hubkit.tasks.data import Example
from hubkit.tasks.windows import Window, WindowCollator

TOKENS_IN_A_BATCH = 4096
MAX_ANSWER_TOKENS = 50


@dataclass(frozen=True)
class Decoded:
    value: Any  # in the form of `Example.target`, except that a question gets one answer
    probabilities: np.ndarray = field(default_factory=lambda: np.zeros(0))  # of each label, or of each word's tag
    span: tuple[int, int] | None = None  # of the answer


def decode(
    model: Any, encoder: WindowCollator, examples: Sequence[Example], windows: Sequence[Window], abstains: bool = False
) -> list[Decoded]:
    seen: list[list[tuple[Window, np.ndarray]]] = [[] for _ in examples]
    for window, logits in zip(windows, _window_logits(model, encoder, windows), strict=True):
        seen[window.example].append((window, logits))
    if encoder.task == "qa":
        return [_answer(example.second or "", parts, abstains) for example, parts in zip(examples, seen, strict=True)]
    names = model.config.id2label
    decoded = []
    for parts in seen:
        logits = np.concatenate([part for _, part in parts] or [np.zeros((0, len(names)))])
        if encoder.task == "tagging":
            chances = softmax(logits, -1).max(-1) if parts else np.zeros(0)
            decoded.append(Decoded([names[number] for number in logits.argmax(-1).tolist()], chances))
        elif encoder.task == "regression":
            decoded.append(Decoded(float(logits.mean())))
        else:
            decoded.append(Decoded(names[int(logits.mean(0).argmax())], softmax(logits.mean(0))))
    return decoded


def _window_logits(model: Any, encoder: WindowCollator, windows: Sequence[Window]) -> list[np.ndarray]:
    order = sorted(range(len(windows)), key=lambda number: -len(windows[number].ids))
    found, start, was_training = {}, 0, model.training
    model.eval()
    with torch.no_grad():
        while start < len(order):
            numbers = order[start : start + max(1, TOKENS_IN_A_BATCH // len(windows[order[start]].ids))]
            start += len(numbers)
            batch = encoder.batch([windows[number] for number in numbers])
            logits = task_logits(model, {name: part.to(model.device) for name, part in batch.items()})
            for number, rows in zip(numbers, logits.cpu().split(batch["read"].sum(1).tolist()), strict=True):
                # Two words can share a token, which the batch reads once.
                found[number] = rows.numpy()[np.unique(windows[number].read, return_inverse=True)[1]]
    model.train(was_training)
    return [found[number] for number in range(len(windows))]


def _answer(context: str, parts: Sequence[tuple[Window, np.ndarray]], abstains: bool) -> Decoded:
    best, span = -np.inf, None
    for window, logits in parts:
        if not len(window.offsets):
            continue
        joint = logits[1:, 0, None] + logits[None, 1:, 1]  # (start, end); position 0 stands for "not here"
        joint[~np.triu(np.tril(np.ones(joint.shape, bool), MAX_ANSWER_TOKENS - 1))] = -np.inf
        first, last = np.unravel_index(joint.argmax(), joint.shape)
        if joint[first, last] > best:
            best, span = joint[first, last], (int(window.offsets[first, 0]), int(window.offsets[last, 1]))
    if span is None or (abstains and min(logits[0].sum() for _, logits in parts) > best):
        return Decoded("")
    start, end = _whole_words(context, *span)
    return Decoded(context[start:end], span=(start, end))


def _whole_words(text: str, start: int, end: int) -> tuple[int, int]:
    def inside_word(place: int) -> bool:
        # Letters with case alone: in a script without spaces, any two letters may belong to different words.
        pair = text[place - 1 : place + 1] if place else ""
        return len(pair) == 2 and (pair.isdigit() or all(letter.lower() != letter.upper() for letter in pair))

    while start < end and text[start].isspace():
        start += 1
    while inside_word(start):
        start -= 1
    while inside_word(end):
        end += 1
    return start, end
