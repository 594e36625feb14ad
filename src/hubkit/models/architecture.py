"""What the file of an architecture provides. Its line is in `kinds.ARCHITECTURES`.

Shapes: B rows, T tokens, K chosen positions, D width, V vocabulary. Rows are padded on the right.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from torch import Tensor

from hubkit.models.kinds import Kind
from hubkit.tokenizer.encode import TokenStream
from hubkit.tokenizer.loading import SpecialIds

HEAD_WIDTH = 64


@dataclass(frozen=True)
class Shape:
    layers: int
    width: int
    vocab_size: int
    length: int

    def config(self, special: SpecialIds) -> dict[str, int]:
        """What every architecture's configuration takes."""
        ids = {"bos_token_id": special.start, "eos_token_id": special.end, "pad_token_id": special.pad}
        return {"vocab_size": self.vocab_size, "hidden_size": self.width, **ids}


@dataclass(frozen=True)
class Corpus:
    """What a model's first weights may be derived from."""

    stream: TokenStream
    tokenizer: Any
    length: int  # of a block


@dataclass(frozen=True)
class Architecture:
    """A forward pass that is left out, or that does not serve a configuration, is the model's own."""

    build: Callable[[Shape, SpecialIds], Any]  # a language model, as its class initialises it
    initialise: Callable[[Any, Corpus], None]  # changes values alone, so that the model stays stock
    # (base model, ids (B, T), positions (B, K) or None for all, visible (B, T) or None) -> (B, K or T, D)
    hidden_states: Callable[[Any, Tensor, Tensor | None, Tensor | None], Tensor] | None = None
    # (model, and the rest as above) -> (B, K, V)
    masked_logits: Callable[[Any, Tensor, Tensor, Tensor | None], Tensor] | None = None
    task_logits: Callable[[Any, Kind, Mapping[str, Tensor]], Tensor] | None = None  # as `forward.task_logits`
    serves: Callable[[Any], bool] = lambda config: True
    pretraining_loss: Callable[[Any, dict[str, Tensor]], Tensor] | None = None  # summed; else the cross-entropy
    plain_logits: Callable[..., Tensor] | None = None  # (folder, ids): without transformers, where it has no class
