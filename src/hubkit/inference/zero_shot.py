"""Zero-shot classification: labels that a model never learnt, by entailment or by the probability of their words."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
import torch
from pydantic import BaseModel

from hubkit.core.artifact import StrPath
from hubkit.core.errors import HubkitError
from hubkit.core.progress import say
from hubkit.core.yaml_files import read_yaml
from hubkit.hub.fetch import locate
from hubkit.inference.batches import Report, check_numbers, unreported, window_batches
from hubkit.inference.score import tidy
from hubkit.inference.scorer import Query, Scorer, chain
from hubkit.inference.settings import LABEL_SLOT, LabelSettings
from hubkit.languages import pack_path
from hubkit.models.forward import task_logits
from hubkit.models.hardware import choose_hardware, onednn_linear
from hubkit.models.loading import Loaded, load_model, model_kind
from hubkit.tasks.windows import MAX_LENGTH, Example, WindowCollator

Labeller = Callable[[Sequence[str], Report], np.ndarray]  # gives (texts, labels) scores, before the softmax
Frame = tuple[str, str]  # the template's words before and after the label


class _Pack(BaseModel):
    """A language without a pack gets the label alone, after texts that belong to no language."""

    hypothesis: str = "{label}"
    gap: str = "{label}"
    neutral: list[str] = ["1.", "12, 34.", "..."]


def words_by_label(labels: Sequence[str]) -> dict[str, str]:
    """`sports=deportes` is the label sports, which the model reads as deportes."""
    pairs = [(tidy(name), tidy(word if sign else name)) for name, sign, word in (one.partition("=") for one in labels)]
    if len(pairs) < 2 or not all(name and word for name, word in pairs):
        raise HubkitError("Two labels or more are needed, none of them empty: give them as --labels deportes,salud.")
    for side in zip(*pairs, strict=True):
        if (commonest := Counter(side).most_common(1)[0])[1] > 1:
            raise HubkitError("{commonest} stands twice among the labels: give each one once.", repr(commonest[0]))
    return dict(pairs)


def open_labeller(model: StrPath, settings: LabelSettings, words: list[str], language: str | None) -> Labeller:
    kind = model_kind(model)
    if kind not in ("classifier", "masked", "causal", "encoder"):
        raise HubkitError(
            "{name} cannot choose among labels: use an entailment, masked or causal model.", locate(model, "model").name
        )
    scorer = None if kind == "classifier" else Scorer.open(model)
    loaded = scorer.loaded if scorer else load_model(model, kind)
    own_language = loaded.artifact.manifest.language if loaded.artifact else None
    path = pack_path(settings.language or language or own_language or "es", "labels.yaml")
    pack = read_yaml(path, _Pack) if path else _Pack()
    template = settings.template or (pack.gap if scorer else pack.hypothesis)
    before, after = LABEL_SLOT.split(tidy(template))
    if scorer:
        labeller = by_filling(scorer, (before, after), words, [*map(tidy, settings.neutral or pack.neutral)])
    else:
        labeller = by_entailment(loaded, (before, after), words, settings.entailment_label)
    if not settings.template:
        say("Each label is tried in the sentence '{template}', which --language or --template changes.", template)
    return labeller


def by_entailment(loaded: Loaded, frame: Frame, words: Sequence[str], entailment_label: str | None) -> Labeller:
    """A label's score is the logit that the text entails the template with that label in it."""
    index = _entailment_index(loaded, entailment_label)
    model = loaded.model.to(choose_hardware().device)
    encoder = WindowCollator(loaded.tokenizer, min(loaded.max_length, MAX_LENGTH))
    hypotheses = [word.join(frame) for word in words]
    _room_for_text(loaded, hypotheses)

    @torch.inference_mode()
    def scores(texts: Sequence[str], report: Report) -> np.ndarray:
        pairs = [Example(text, hypothesis) for text in texts for hypothesis in hypotheses]
        sums, counts = np.zeros(len(pairs)), np.zeros(len(pairs))
        for owners, batch in window_batches(model, encoder, encoder.windows(pairs), report):
            with onednn_linear(model.device):
                logits = task_logits(model, batch)[:, index]
            check_numbers(logits, loaded.name)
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
            loaded.name,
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

    prior = log_probabilities(neutral, unreported).mean(0)
    return lambda texts, report: log_probabilities(texts, report) - prior


def _room_for_text(loaded: Loaded, sentences: Sequence[str]) -> int:
    """The tokens of a window that the longest filled template leaves."""
    length = min(loaded.max_length, MAX_LENGTH)
    taken = max(len(ids) for ids in loaded.tokenizer(list(sentences), verbose=False)["input_ids"]) + 2
    if taken > length // 2:
        raise HubkitError(
            "A label in its template takes over half of the {length} tokens that {name} reads: "
            "shorten the label or the --template.",
            length,
            loaded.name,
        )
    return length - taken


def _parts(scorer: Scorer, text: str, room: int) -> list[str]:
    """A long text in equal parts, each of which fits beside the template."""
    sentence = scorer.encode([text])[0]
    count = max(1, math.ceil(len(sentence.content) / room))
    cuts = [sentence.offsets[sentence.content[len(sentence.content) * part // count]][0] for part in range(1, count)]
    return [text[start:stop].strip() for start, stop in pairwise([0, *cuts, len(text)])]
