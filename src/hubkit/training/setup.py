"""What pretraining starts from: a corpus, a tokenizer, a shape, and any model to continue or to distil."""

import copy
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from hubkit.core.errors import HubkitError
from hubkit.core.measures.record import Input
from hubkit.core.measures.training import TokenizerMeasures
from hubkit.corpus.licenses import inherited_license
from hubkit.corpus.view import DatasetView
from hubkit.models.architecture import Shape
from hubkit.models.forward import build_model
from hubkit.models.hardware import Hardware
from hubkit.models.loading import Loaded, load_model, model_kind, save_model
from hubkit.tokenizer.compare import measure_splitting
from hubkit.tokenizer.documents import documents, text_columns
from hubkit.tokenizer.encode import TokenStream
from hubkit.tokenizer.loading import (
    LoadedTokenizer,
    SpecialIds,
    frame_for_causal,
    frame_for_encoder,
    load_tokenizer,
    token_stream,
)
from hubkit.tokenizer.train import train_tokenizer
from hubkit.training.settings import TrainSettings
from hubkit.training.sizing import choose_shape

_BY_LAYER = ("layer_types", "attn_layers")  # settings of a configuration that hold one value a layer
CONTINUED_LENGTH = 512  # the default block of a model that could read more


@dataclass(frozen=True)
class TrainInputs:
    """What the user named."""

    view: DatasetView
    tokenizer: LoadedTokenizer | None
    base: Loaded | None
    teacher: Loaded | None

    @classmethod
    def load(cls, view: DatasetView, settings: TrainSettings) -> "TrainInputs":
        tokenizer = load_tokenizer(settings.tokenizer) if settings.tokenizer else None
        base, teacher = (
            load_for_training(name, settings) if name else None for name in (settings.from_model, settings.teacher)
        )
        return cls(view, tokenizer, base, teacher)

    @property
    def license(self) -> str | None:
        """One that meets the terms of the data and of each model that the result learns from."""
        terms = self.view.identity.license
        for model in filter(None, (self.base, self.teacher)):
            terms = inherited_license(model.identity.license, terms)
        return terms

    @property
    def identities(self) -> dict[str, Input]:
        roles = {"dataset": self.view, "tokenizer": self.tokenizer, "base_model": self.base, "teacher": self.teacher}
        return {role: read.identity for role, read in roles.items() if read is not None}


def load_for_training(name: str, settings: TrainSettings) -> Loaded:
    if not settings.causal and model_kind(name) == "causal":
        raise HubkitError("{name} predicts the next token and fills no masks: add --objective clm.", name)
    return load_model(name, "causal" if settings.causal else "masked")


@dataclass(frozen=True)
class TrainSetup:
    settings: TrainSettings
    inputs: TrainInputs
    tokenizer: Any
    tokenizer_measures: TokenizerMeasures | None
    shape: Shape
    stream: TokenStream

    @property
    def special(self) -> SpecialIds:
        return SpecialIds.of(self.tokenizer, self.settings.causal)

    @property
    def origin(self) -> Loaded | None:
        """The model whose weights this one starts from."""
        return self.inputs.teacher if self.settings.cuts_teacher else self.inputs.base

    def model(self) -> Any:
        """With the weights of its origin, or else with its class's own starting values."""
        torch.manual_seed(self.settings.seed)
        if self.origin:
            return cut_down(self.origin, self.shape.layers) if self.settings.cuts_teacher else self.origin.model
        return build_model(self.settings.new_architecture, self.shape, self.special)

    def save(self, model: Any, folder: Path) -> None:
        save_model(model, self.tokenizer, folder, self.origin.max_length if self.origin else self.shape.length)


def prepare(
    inputs: TrainInputs, settings: TrainSettings, hardware: Hardware, shape: Shape | None, work: Path
) -> TrainSetup:
    """`shape` is that of the unfinished run, if there is one."""
    view, teacher, named = inputs.view, inputs.teacher, inputs.base or inputs.tokenizer or inputs.teacher
    source: Loaded | LoadedTokenizer
    resumed, own = shape, work / "tokenizer"
    shape = starting_shape(
        inputs.base, teacher, settings, lambda: resumed or choose_shape(settings, hardware, _corpus_bytes(view))
    )
    if inputs.base:
        source = inputs.base
    elif teacher and settings.cuts_teacher:
        source = teacher  # a given tokenizer may have its vocabulary, and yet frame a text for another kind of model
    else:
        if not (named or resumed):
            train_tokenizer(view, out=own, vocab_size=shape.vocab_size, kind=settings.tokenizer_kind, replace=True)
        source = named or load_tokenizer(own)
        shape = replace(shape, vocab_size=max(source.tokenizer.get_vocab().values()) + 1)
        if settings.causal:
            frame_for_causal(source.tokenizer)
        else:
            frame_for_encoder(source.tokenizer, settings.spec.token_types)
    if teacher:
        refuse_unfit_teacher(teacher, (inputs.tokenizer or source).tokenizer, shape.length)
    stream = token_stream(view, "train", source.tokenizer)
    if len(stream.ids) < shape.length - 2:
        raise HubkitError(
            "The train split of {name} has {count} [token|tokens], less than one block of {length}: add more text.",
            view.identity.name,
            len(stream.ids),
            shape.length,
        )
    measures = source.artifact.manifest.measured.tokenizer if source.artifact else None
    if measures and named:  # its own figures may be those of another corpus
        measures = measures.model_copy(update=measure_splitting(source.tokenizer.backend_tokenizer, view))
    return TrainSetup(settings, inputs, source.tokenizer, measures, shape, stream)


def starting_shape(
    base: Loaded | None, teacher: Loaded | None, settings: TrainSettings, new: Callable[[], Shape]
) -> Shape:
    """`new` gives the shape of a model that starts from no other."""
    if base:
        shape = _shape_of(base, settings.length)
    elif teacher and settings.cuts_teacher:
        shape = replace(_shape_of(teacher, settings.length), layers=student_layers(teacher, settings.layers))
    else:
        shape = new()
    return replace(shape, length=min(shape.length, teacher.max_length)) if teacher and not settings.length else shape


def _shape_of(base: Loaded, length: int | None) -> Shape:
    if (length or 0) > base.max_length:
        raise HubkitError(
            "{name} reads at most {length} tokens: lower the length.", base.identity.name, base.max_length
        )
    config, length = base.model.config, length or min(base.max_length, CONTINUED_LENGTH)
    return Shape(config.num_hidden_layers, config.hidden_size, config.vocab_size, length)


def _corpus_bytes(view: DatasetView) -> int:
    """Estimated from the first rows, which is enough to choose a size."""
    sizes = next(documents(view, "train"))["text"].str.len_bytes()
    return int(sizes.sum()) * view.rows("train") * len(text_columns(view)) // max(1, len(sizes))


def student_layers(teacher: Loaded, wanted: int | None) -> int:
    depth = teacher.model.config.num_hidden_layers
    layers = wanted or max(1, depth // 2)
    if layers >= depth:
        raise HubkitError(
            "A student needs fewer layers than the {depth} of {name}: lower them, or give a size.",
            depth,
            teacher.identity.name,
        )
    return layers


def refuse_unfit_teacher(teacher: Loaded, tokenizer: Any, length: int) -> None:
    name = teacher.identity.name
    if tokenizer.get_vocab() != teacher.tokenizer.get_vocab():
        raise HubkitError(
            "The teacher {name} has another vocabulary than its student: "
            "leave out tokenizer and from, and the student takes the teacher's.",
            name,
        )
    if length > teacher.max_length:
        raise HubkitError("{name} reads at most {length} tokens: lower the length.", name, teacher.max_length)


def cut_down(teacher: Loaded, layers: int) -> Any:
    """The teacher's class with its embeddings, its head, and evenly spaced layers from its first to its last."""
    model, config = teacher.model, copy.deepcopy(teacher.model.config)
    depth = config.num_hidden_layers
    stacks = [name for name, part in model.named_modules() if isinstance(part, nn.ModuleList) and len(part) == depth]
    if not stacks:
        raise HubkitError("The layers of {name} cannot be taken apart: give the student a size.", teacher.identity.name)
    kept = np.linspace(0, depth - 1, layers).round().astype(int)
    config.num_hidden_layers = layers
    for name in _BY_LAYER:
        if by_layer := getattr(config, name, None):
            setattr(config, name, [by_layer[layer] for layer in kept])
    student, weights, stack = type(model)(config), model.state_dict(), f"{stacks[0]}."

    def in_teacher(name: str) -> str:
        layer, _, rest = name.removeprefix(stack).partition(".")
        return f"{stack}{kept[int(layer)]}.{rest}" if name.startswith(stack) else name

    student.load_state_dict({name: weights[in_teacher(name)] for name in student.state_dict()})
    return student
