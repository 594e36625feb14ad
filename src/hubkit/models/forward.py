"""Any model's outputs: by its architecture's faster forward pass where there is one, and else by its own.

Shapes: B rows, T tokens, K chosen positions, D width, V vocabulary. Rows are padded on the right.
"""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

import torch
from torch import Tensor, nn

from hubkit.models.architecture import Architecture, Corpus, Shape
from hubkit.models.attention import select
from hubkit.models.kinds import ARCHITECTURES, Kind, kind_of
from hubkit.tokenizer.loading import SpecialIds

IGNORED = -100  # the label of a position that is not scored

BY_MODEL_TYPE: dict[str, Architecture] = {
    model_type: getattr(import_module(f"hubkit.models.{spec.module}"), name.upper())
    for name, spec in ARCHITECTURES.items()
    for model_type in (name, *spec.also_runs)
}


def architecture_of(model: Any) -> Architecture | None:
    found = BY_MODEL_TYPE.get(model.config.model_type)
    return found if found and found.serves(model.config) else None


def build_model(name: str, shape: Shape, special: SpecialIds) -> Any:
    return BY_MODEL_TYPE[name].build(shape, special)


@torch.no_grad()
def initialise(model: Any, corpus: Corpus) -> None:
    BY_MODEL_TYPE[model.config.model_type].initialise(model, corpus)


def hidden_states(body: Any, input_ids: Tensor, visible: Tensor) -> Tensor:
    """(B, T, D) of a model without its head. `visible` (B, T) is false on the padding."""
    if (own := architecture_of(body)) and own.hidden_states:
        return own.hidden_states(body, input_ids, None, visible)
    return body(input_ids=input_ids, attention_mask=visible.long())[0]


def masked_logits(model: Any, input_ids: Tensor, positions: Tensor, attention_mask: Tensor | None = None) -> Tensor:
    """(B, K, V) logits at `positions` (B, K), without the work for the others."""
    if (own := architecture_of(model)) and own.masked_logits:
        return own.masked_logits(model, input_ids, positions, None if attention_mask is None else attention_mask.bool())
    return select(model(input_ids=input_ids, attention_mask=attention_mask).logits, positions)


def task_logits(model: Any, batch: Mapping[str, Tensor]) -> Tensor:
    """(positions read, outputs), in the order of `batch["read"].nonzero()`. For QA the outputs are start and end."""
    if (own := architecture_of(model)) and own.task_logits:
        return own.task_logits(model, _kind(model), {**batch, "input_ids": batch["input_ids"].long()}).float()
    return stock_logits(model, batch)


def stock_logits(model: Any, batch: Mapping[str, Tensor]) -> Tensor:
    inputs = {name: batch[name].long() for name in ("input_ids", "attention_mask", "token_type_ids") if name in batch}
    output, kind = model(**inputs), _kind(model)
    if kind == "span":
        return torch.stack([output.start_logits, output.end_logits], -1)[batch["read"]].float()
    return (output.logits[batch["read"]] if kind == "tagger" else output.logits).float()


def _kind(model: Any) -> Kind:
    """By its class, since a new head's configuration still names the class that it was copied from."""
    return kind_of({"architectures": [type(model).__name__.removesuffix("Simple")]})  # XLM's QA class has that ending


def set_dropout(model: Any, probability: float) -> None:
    """For this run only: the saved configuration keeps the dropout that fine-tuning expects."""
    for module in model.modules():
        if isinstance(module, nn.Dropout):
            module.p = probability
        elif isinstance(getattr(module, "dropout", None), int | float) and not isinstance(module, nn.RNNBase):
            module.dropout = probability
