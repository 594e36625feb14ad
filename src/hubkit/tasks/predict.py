"""`hubkit predict`: use a fine-tuned model, from hubkit or not."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import transformers

from hubkit.core.artifact import StrPath
from hubkit.core.errors import HubkitError
from hubkit.core.measures.dataset import Task
from hubkit.core.task_schemas import SCHEMAS
from hubkit.core.words import join_words, word_spans
from hubkit.hub.fetch import locate
from hubkit.models.kinds import Kind
from hubkit.models.loading import load_model, model_kind
from hubkit.tasks.data import Example
from hubkit.tasks.decode import Decoded, decode
from hubkit.tasks.given_text import check_text
from hubkit.tasks.metrics.scores import entities, marks_entities
from hubkit.tasks.seq2seq.models import load_seq2seq
from hubkit.tasks.seq2seq.use import Writer
from hubkit.tasks.settings import PredictSettings
from hubkit.tasks.windows import MAX_LENGTH, WindowCollator

_TASK_OF_KIND: dict[Kind, Task] = {
    "classifier": "classification",
    "tagger": "tagging",
    "span": "qa",
    "seq2seq": "parallel",
}


@dataclass(frozen=True)
class Prediction:
    """A label, a value, a stretch of the text, or a text that was written. What a task does not give is None."""

    label: str | None = None
    probability: float | None = None
    value: float | None = None
    text: str | None = None
    start: int | None = None  # in characters
    end: int | None = None


def predict(model: StrPath, text: str, **options: Any) -> list[Prediction]:
    """Every label, likeliest first; or one value; or each entity or tagged word; or the answer, if any; or a text."""
    settings = PredictSettings.parse(options)
    second = settings.context if settings.pair is None else settings.pair
    for given in [text] if second is None else [text, second]:
        check_text(given)
    task = _task_of(model)
    if task == "parallel":
        return [Prediction(text=_written(model, text, settings))]
    loaded = load_model(model, SCHEMAS[task].head)
    result = loaded.artifact.manifest.measured.finetuning if loaded.artifact else None
    training = result.training if result else None
    _check_texts(loaded.identity.name, task, training.paired if training else None, settings)
    spans = word_spans(text) if task == "tagging" else []
    joined, joined_spans = join_words([text[start:end] for start, end in spans])
    example = Example(joined, spans=joined_spans) if task == "tagging" else Example(text, second)
    encoder = WindowCollator(
        loaded.tokenizer, task, training.length if training else min(loaded.max_length, MAX_LENGTH)
    )
    [found] = decode(loaded.model, encoder, [example], encoder.windows([example]), bool(training and training.abstains))
    names = loaded.model.config.id2label
    if task == "qa":
        return [Prediction(text=found.value, start=found.span[0], end=found.span[1])] if found.span else []
    if task == "regression":
        return [Prediction(value=found.value)]
    if task == "tagging":
        return _tagged(text, spans, found, marks_entities(names.values()))
    return [
        Prediction(names[int(label)], float(found.probabilities[label])) for label in np.argsort(-found.probabilities)
    ]


def _written(model: StrPath, text: str, settings: PredictSettings) -> str:
    loaded = load_seq2seq(model)
    _check_texts(loaded.identity.name, "parallel", False, settings)
    writer = Writer.of(loaded)
    writer.encode(text)
    return writer.write([text], settings.beams)[0]


def _task_of(model: StrPath) -> Task:
    located = locate(model, "model")
    try:
        config = transformers.AutoConfig.from_pretrained(located.path, trust_remote_code=False)
    except (OSError, ValueError):
        raise HubkitError(
            "{name} is not a model that transformers knows: check its config.json.", located.name
        ) from None
    task = _TASK_OF_KIND.get(kind := model_kind(model))
    if kind == "causal":
        raise HubkitError(
            "{name} continues texts: use `hubkit generate`, or give your own labels with --labels.", located.name
        )
    if task is None:
        raise HubkitError(
            "{name} has not learnt a task: run `hubkit finetune` on it, or give your own labels with --labels.",
            located.name,
        )
    if config.problem_type == "multi_label_classification":
        raise HubkitError(
            "{name} gives a text several labels, but predict gives one: use it from transformers.", located.name
        )
    return "regression" if task == "classification" and config.num_labels == 1 else task


def _check_texts(name: str, task: Task, paired: bool | None, settings: PredictSettings) -> None:
    if task == "qa" and settings.context is None:
        raise HubkitError("{name} answers questions: give the passage with --context.", name)
    if task != "qa" and settings.context is not None:
        raise HubkitError("{name} does not answer questions: leave out --context.", name)
    if task != "parallel" and settings.beams is not None:
        raise HubkitError("{name} does not write texts: leave out --beams.", name)
    if paired and settings.pair is None:
        raise HubkitError("{name} compares two texts: give the second with --pair.", name)
    if settings.pair is not None and (paired is False or task in ("qa", "tagging")):
        raise HubkitError("{name} does not compare two texts: leave out --pair.", name)


def _tagged(text: str, spans: list[tuple[int, int]], found: Decoded, as_entities: bool) -> list[Prediction]:
    stretches = (
        entities(found.value) if as_entities else [(tag, word, word + 1) for word, tag in enumerate(found.value)]
    )
    predictions = []
    for label, first, after in stretches:
        start, end = spans[first][0], spans[after - 1][1]
        chance = float(found.probabilities[first:after].mean())
        predictions.append(Prediction(label, chance, text=text[start:end], start=start, end=end))
    return predictions
