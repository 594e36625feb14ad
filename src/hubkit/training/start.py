"""What pretraining starts from: a corpus, a tokenizer, a shape, and a model where one goes on training."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pyarrow.compute as pc

from hubkit.corpus.view import DatasetView
from hubkit.errors import HubkitError
from hubkit.measures.record import Input
from hubkit.measures.training import TokenizerMeasures
from hubkit.tokenizer.encode import TokenStream
from hubkit.tokenizer.loading import LoadedTokenizer, load_tokenizer
from hubkit.tokenizer.splitting import measure_splitting
from hubkit.tokenizer.train import train_tokenizer
from hubkit.training.blocks import token_stream
from hubkit.training.hardware import Hardware
from hubkit.training.loading import Loaded, load_model
from hubkit.training.settings import TrainSettings
from hubkit.training.sizing import Shape, choose_shape

CONTINUED_LENGTH = 512  # the default block of a model that could read more


@dataclass(frozen=True)
class Given:
    """What the user named."""

    view: DatasetView
    tokenizer: LoadedTokenizer | None
    base: Loaded | None

    @classmethod
    def load(cls, view: DatasetView, settings: TrainSettings) -> "Given":
        tokenizer = load_tokenizer(settings.tokenizer) if settings.tokenizer else None
        return cls(view, tokenizer, load_model(settings.from_model) if settings.from_model else None)

    @property
    def inputs(self) -> dict[str, Input]:
        roles = {"dataset": self.view, "tokenizer": self.tokenizer, "base_model": self.base}
        return {role: read.identity for role, read in roles.items() if read is not None}


@dataclass(frozen=True)
class Start:
    given: Given
    tokenizer: Any
    tokenizer_measures: TokenizerMeasures | None
    shape: Shape
    stream: TokenStream


def prepare(given: Given, settings: TrainSettings, hardware: Hardware, shape: Shape | None, work: Path) -> Start:
    """`shape` is that of the unfinished run, if there is one."""
    view = given.view
    source: Loaded | LoadedTokenizer
    if given.base:
        source, shape = given.base, _shape_of(given.base, settings.length)
    else:
        own = work / "tokenizer"
        resumed, shape = shape is not None, shape or choose_shape(settings, hardware, _corpus_bytes(view))
        if not (given.tokenizer or resumed):
            train_tokenizer(view, out=own, vocab_size=shape.vocab_size)
        source = given.tokenizer or load_tokenizer(own)
        shape = replace(shape, vocab_size=max(source.tokenizer.get_vocab().values()) + 1)
    stream = token_stream(view, "train", source.tokenizer)
    if len(stream.ids) < shape.length - 2:
        raise HubkitError(
            f"The train split of {view.identity.name} has {len(stream.ids)} tokens, less than one block of "
            f"{shape.length}: add more text."
        )
    measures = source.artifact.manifest.measured.tokenizer if source.artifact else None
    if measures and (given.base or given.tokenizer):  # its own figures may be those of another corpus
        measures = measures.model_copy(update=measure_splitting(source.tokenizer.backend_tokenizer, view))
    return Start(given, source.tokenizer, measures, shape, stream)


def _shape_of(base: Loaded, length: int | None) -> Shape:
    if (length or 0) > base.max_length:
        raise HubkitError(f"{base.identity.name} reads at most {base.max_length} tokens: lower the length.")
    config, length = base.model.config, length or min(base.max_length, CONTINUED_LENGTH)
    return Shape(config.num_hidden_layers, config.hidden_size, config.vocab_size, length)


def _corpus_bytes(view: DatasetView) -> int:
    """Estimated from the first rows, which is enough to choose a size."""
    first = next(view.batches("train", ["text"]))
    return int((pc.mean(pc.binary_length(first[0])).as_py() or 0) * view.rows("train"))
