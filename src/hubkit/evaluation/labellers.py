"""Two ways to weigh labels that a model never learnt: by entailment, and by the probability of their words."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
import torch

from hubkit.core.errors import HubkitError
from hubkit.evaluation.batches import even_batches
from hubkit.evaluation.engine import Query, Scorer, chain
from hubkit.evaluation.products import Report, check_numbers, unreported
from hubkit.models.forward import task_logits
from hubkit.models.hardware import choose_hardware, onednn_linear
from hubkit.models.loading import Loaded
from hubkit.tasks.data import Example
from hubkit.tasks.windows import MAX_LENGTH, WindowCollator

Labeller = Callable[[Sequence[str], Report], np.ndarray]  # gives (texts, labels) scores, before the softmax
Frame = tuple[str, str]  # the template's words before and after the label


def by_entailment(loaded: Loaded, frame: Frame, words: Sequence[str], entailment_label: str | None) -> Labeller:
    """A label's score is the logit that the text entails the template with that label in it."""
    index = _entailment_index(loaded, entailment_label)
    model = loaded.model.to(choose_hardware().device)
    encoder = WindowCollator(loaded.tokenizer, "pairs", min(loaded.max_length, MAX_LENGTH))
    hypotheses = [word.join(frame) for word in words]
    _room_for_text(loaded, hypotheses)

    @torch.inference_mode()
    def scores(texts: Sequence[str], report: Report) -> np.ndarray:
        pairs = [Example(text, hypothesis) for text in texts for hypothesis in hypotheses]
        sums, counts = np.zeros(len(pairs)), np.zeros(len(pairs))
        for owners, batch in even_batches(model, encoder, encoder.windows(pairs), report):
            with onednn_linear(model.device):
                logits = task_logits(model, batch)[:, index]
            check_numbers(logits, loaded.identity.name)
            np.add.at(sums, owners, logits.cpu().numpy())
            np.add.at(counts, owners, 1)
        return (sums / counts).reshape(len(texts), len(words))

    return scores


def _entailment_index(loaded: Loaded, asked: str | None) -> int:
    labels = {str(label): index for index, label in loaded.model.config.id2label.items()}
    found = [name for name in labels if (name.lower() == asked.lower() if asked else name.lower().startswith("entail"))]
    if len(found) != 1:
        raise HubkitError(
            "{name} has its own labels ({labels}): "
            "leave out --labels to get those, or name the one that means entailment with --entailment-label.",
            loaded.identity.name,
            ", ".join(labels),
        )
    return labels[found[0]]


def by_filling(scorer: Scorer, frame: Frame, words: Sequence[str], neutral: Sequence[str]) -> Labeller:
    """A label's score is how much likelier its word is after the text than after neutral ones.

    The word's own probability would favour common words and those of few pieces.
    """
    room = _room_for_text(scorer.loaded, [word.join(frame) for word in words])

    def queries(text: str) -> list[list[Query]]:
        before = f"{text} {frame[0]}".lstrip()
        groups = []
        for word, sentence in zip(words, scorer.encode([before + word + frame[1] for word in words]), strict=True):
            positions = sentence.positions((len(before), len(before) + len(word)))
            if not positions or any(sentence.ids[at] == scorer.tokenizer.unk_token_id for at in positions):
                raise HubkitError(
                    "The tokenizer of {name} cannot spell {word}: choose another word.", scorer.name, repr(word)
                )
            groups.append(chain(sentence.ids, sentence.content, positions))
        return groups

    def log_probabilities(texts: Sequence[str], report: Report) -> np.ndarray:
        parts = [_parts(scorer, text, room) for text in texts]
        sums = scorer.shared_sums([group for own in parts for part in own for group in queries(part)], report)
        by_text = np.split(sums.reshape(-1, len(words)), np.cumsum([len(own) for own in parts])[:-1])
        return np.array([rows.mean(0) for rows in by_text])

    anyway = log_probabilities(neutral, unreported).mean(0)
    return lambda texts, report: log_probabilities(texts, report) - anyway


def _room_for_text(loaded: Loaded, sentences: Sequence[str]) -> int:
    """The tokens of a window that the longest filled template leaves."""
    length = min(loaded.max_length, MAX_LENGTH)
    taken = max(len(ids) for ids in loaded.tokenizer(list(sentences), verbose=False)["input_ids"]) + 2
    if taken > length // 2:
        raise HubkitError(
            "A label in its template takes over half of the {length} tokens that {name} reads: "
            "shorten the label or the --template.",
            length,
            loaded.identity.name,
        )
    return length - taken


def _parts(scorer: Scorer, text: str, room: int) -> list[str]:
    """A long text in equal parts, each of which fits beside the template."""
    sentence = scorer.encode([text])[0]
    count = max(1, math.ceil(len(sentence.content) / room))
    cuts = [sentence.offsets[sentence.content[len(sentence.content) * part // count]][0] for part in range(1, count)]
    return [text[start:stop].strip() for start, stop in pairwise([0, *cuts, len(text)])]
