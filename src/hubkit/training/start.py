"""What pretraining starts from: a corpus, a tokenizer, a shape, and a model where one goes on training."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch

from hubkit.corpus.licenses import inherited_license
from hubkit.corpus.view import DatasetView
from hubkit.errors import HubkitError
from hubkit.measures.record import Input
from hubkit.measures.training import TokenizerMeasures
from hubkit.models.architecture import Shape
from hubkit.models.forward import build_model
from hubkit.models.hardware import Hardware
from hubkit.models.loading import Loaded, load_model, model_kind, save_model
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
from hubkit.tokenizer.splitting import measure_splitting
from hubkit.tokenizer.train import train_tokenizer
from hubkit.training.distil import cut_down, refuse_unfit_teacher, student_layers
from hubkit.training.settings import TrainSettings
from hubkit.training.sizing import choose_shape

CONTINUED_LENGTH = 512  # the default block of a model that could read more


@dataclass(frozen=True)
class Given:
    """What the user named."""

    view: DatasetView
    tokenizer: LoadedTokenizer | None
    base: Loaded | None
    teacher: Loaded | None

    @classmethod
    def load(cls, view: DatasetView, settings: TrainSettings) -> "Given":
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
    def inputs(self) -> dict[str, Input]:
        roles = {"dataset": self.view, "tokenizer": self.tokenizer, "base_model": self.base, "teacher": self.teacher}
        return {role: read.identity for role, read in roles.items() if read is not None}


def load_for_training(name: str, settings: TrainSettings) -> Loaded:
    if not settings.causal and model_kind(name) == "causal":
        raise HubkitError(f"{name} predicts the next token and fills no masks: add --objective clm.")
    return load_model(name, "causal" if settings.causal else "masked")


@dataclass(frozen=True)
class Start:
    settings: TrainSettings
    given: Given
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
        return self.given.teacher if self.settings.cuts_teacher else self.given.base

    def model(self) -> Any:
        """With the weights of its origin, or else with its class's own starting values."""
        torch.manual_seed(self.settings.seed)
        if self.origin:
            return cut_down(self.origin, self.shape.layers) if self.settings.cuts_teacher else self.origin.model
        return build_model(self.settings.new_architecture, self.shape, self.special)

    def save(self, model: Any, folder: Path) -> None:
        save_model(model, self.tokenizer, folder, self.origin.max_length if self.origin else self.shape.length)


def prepare(given: Given, settings: TrainSettings, hardware: Hardware, shape: Shape | None, work: Path) -> Start:
    """`shape` is that of the unfinished run, if there is one."""
    view, teacher, named = given.view, given.teacher, given.base or given.tokenizer or given.teacher
    source: Loaded | LoadedTokenizer
    resumed, own = shape, work / "tokenizer"
    shape = starting_shape(
        given.base, teacher, settings, lambda: resumed or choose_shape(settings, hardware, _corpus_bytes(view))
    )
    if given.base:
        source = given.base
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
        refuse_unfit_teacher(teacher, (given.tokenizer or source).tokenizer, shape.length)
    stream = token_stream(view, "train", source.tokenizer)
    if len(stream.ids) < shape.length - 2:
        raise HubkitError(
            f"The train split of {view.identity.name} has {len(stream.ids)} tokens, less than one block of "
            f"{shape.length}: add more text."
        )
    measures = source.artifact.manifest.measured.tokenizer if source.artifact else None
    if measures and named:  # its own figures may be those of another corpus
        measures = measures.model_copy(update=measure_splitting(source.tokenizer.backend_tokenizer, view))
    return Start(settings, given, source.tokenizer, measures, shape, stream)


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
        raise HubkitError(f"{base.identity.name} reads at most {base.max_length} tokens: lower the length.")
    config, length = base.model.config, length or min(base.max_length, CONTINUED_LENGTH)
    return Shape(config.num_hidden_layers, config.hidden_size, config.vocab_size, length)


def _corpus_bytes(view: DatasetView) -> int:
    """Estimated from the first rows, which is enough to choose a size."""
    sizes = next(documents(view, "train"))["text"].str.len_bytes()
    return int(sizes.sum()) * view.rows("train") * len(text_columns(view)) // max(1, len(sizes))
