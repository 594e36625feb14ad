"""An architecture that transformers lacks. Its weights open in torch alone, and here it is given transformers' classes.

Its file defines these, from which `plain_code.py` also makes the code of its card:

- `plain_torch(config)` returns `model`, a torch module whose layers include `embedding` and a linear `output`.
  Fine-tuning replaces `output`.
- `hidden_states(model, ids, visible)` gives the (B, T, D) states that `output` reads. Where they join several
  directions, each as wide as the model, its configuration gives `directions`.
- `lm_states`, with the same arguments, only if other states than those predict a token.
- `EXAMPLE`, only for a causal model: the code that follows loading, with `{text}` and `{count}` to fill in.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

import torch
import transformers
from safetensors.torch import load_file
from torch import Tensor, nn
from transformers.modeling_outputs import CausalLMOutput, QuestionAnsweringModelOutput

from hubkit.models.architecture import Architecture, Shape
from hubkit.models.attention import select
from hubkit.models.initialise import frequency_bias
from hubkit.models.kinds import ARCHITECTURES, HEADS, TASK_KINDS, Kind, kind_of
from hubkit.tokenizer.loading import SpecialIds

Layers = Callable[[dict[str, Any]], Any]
States = Callable[[Any, Tensor, Tensor | None], Tensor]


class PlainConfig(transformers.PreTrainedConfig):
    vocab_size: int = 256
    hidden_size: int = 256
    num_hidden_layers: int = 1
    max_position_embeddings: int = 128  # the length that it was trained on
    use_cache: bool = False


class PlainModel(transformers.PreTrainedModel):
    kind: ClassVar[Kind]
    make_layers: ClassVar[Any]
    states: ClassVar[States]

    def __init__(self, config: PlainConfig) -> None:
        super().__init__(config)
        for name, layer in _with_head(
            self.make_layers, config.to_dict(), self.kind, config.num_labels
        ).named_children():
            self.add_module(name, layer)
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        """The layers keep the starting values that `plain_torch` gave them."""

    def get_input_embeddings(self) -> nn.Module:
        return self.embedding

    def set_input_embeddings(self, embedding: nn.Module) -> None:
        self.embedding = embedding

    def get_output_embeddings(self) -> nn.Module:
        return self.output

    def forward(self, input_ids: Tensor, attention_mask: Tensor | None = None, **_: Any) -> Any:
        visible = None if attention_mask is None else attention_mask.bool()
        logits = _logits(self, self.kind, self.states(input_ids, visible), visible)
        if self.kind == "span":
            return QuestionAnsweringModelOutput(start_logits=logits[..., 0], end_logits=logits[..., 1])
        return CausalLMOutput(logits=logits)


def _with_head(layers: Layers, config: dict[str, Any], kind: Kind, labels: int) -> Any:
    model = layers(config)
    model.dropout = nn.Dropout(0.1 if kind in TASK_KINDS else 0.0)
    if kind in TASK_KINDS:
        model.output = nn.Linear(config["hidden_size"] * config.get("directions", 1), labels)
    elif kind == "encoder":
        model.output = nn.Identity()
    return model


def _logits(model: Any, kind: Kind, states: Tensor, visible: Tensor | None) -> Tensor:
    if kind == "classifier":
        weights = torch.ones_like(states[..., :1]) if visible is None else visible[..., None]
        states = (states * weights).sum(1) / weights.sum(1)
    return model.output(model.dropout(states))


def plain_architecture(
    name: str, layers: Layers, hidden_states: States, lm_states: States | None = None, **config: Any
) -> Architecture:
    """`lm_states` are what predicts a token, if not the hidden states. `config` is added to a new config.json.

    Give it its own `initialise` or `pretraining_loss` with `dataclasses.replace`.
    """
    kinds: list[Kind] = ["causal"] if ARCHITECTURES[name].objective == "clm" else ["masked", "encoder", *TASK_KINDS]
    states_of = dict.fromkeys(kinds, hidden_states) | {kinds[0]: lm_states or hidden_states}
    config_class = type(f"{name.title()}Config", (PlainConfig,), {"model_type": name})
    transformers.AutoConfig.register(name, config_class)
    classes = {}
    for kind in kinds:
        bases = (PlainModel, transformers.GenerationMixin) if kind == "causal" else (PlainModel,)
        own = {
            "config_class": config_class,
            "kind": kind,
            "make_layers": staticmethod(layers),
            "states": states_of[kind],
        }
        classes[kind] = type(f"{name.title()}{HEADS[kind].suffix or 'Model'}", bases, own)
        getattr(transformers, f"AutoModel{HEADS[kind].suffix}").register(config_class, classes[kind])

    def build(shape: Shape, special: SpecialIds) -> Any:
        sizes = {"num_hidden_layers": shape.layers, "max_position_embeddings": shape.length}
        return classes[kinds[0]](config_class(**shape.config(special), **sizes, **config))

    def masked_logits(model: Any, ids: Tensor, positions: Tensor, visible: Tensor | None) -> Tensor:
        return _logits(model, "masked", select(model.states(ids, visible), positions), visible)

    def plain_logits(folder: Path, ids: Tensor) -> Tensor:
        saved = json.loads((folder / "config.json").read_bytes())
        model = _with_head(layers, saved, kind := kind_of(saved), len(saved.get("id2label", "01"))).eval()
        model.load_state_dict(load_file(folder / "model.safetensors"))
        logits = _logits(model, kind, states_of[kind](model, ids, None), None)
        return logits[0].T if kind == "span" else logits

    return Architecture(
        build,
        lambda model, corpus: frequency_bias(model, corpus.stream),
        lambda body, ids, positions, visible: select(hidden_states(body, ids, visible), positions),
        masked_logits,
        plain_logits=plain_logits,
    )
