"""Making a student from some of its teacher's layers."""

import copy
from typing import Any

import numpy as np
from torch import nn

from hubkit.errors import HubkitError
from hubkit.models.loading import Loaded

_BY_LAYER = ("layer_types", "attn_layers")  # settings of a configuration that hold one value a layer


def student_layers(teacher: Loaded, wanted: int | None) -> int:
    depth = teacher.model.config.num_hidden_layers
    layers = wanted or max(1, depth // 2)
    if layers >= depth:
        raise HubkitError(
            f"A student needs fewer layers than the {depth} of {teacher.identity.name}: lower them, or give a size."
        )
    return layers


def refuse_unfit_teacher(teacher: Loaded, tokenizer: Any, length: int) -> None:
    name = teacher.identity.name
    if tokenizer.get_vocab() != teacher.tokenizer.get_vocab():
        raise HubkitError(
            f"The teacher {name} has another vocabulary than its student: leave out tokenizer and from, "
            "and the student takes the teacher's."
        )
    if length > teacher.max_length:
        raise HubkitError(f"{name} reads at most {teacher.max_length} tokens: lower the length.")


def cut_down(teacher: Loaded, layers: int) -> Any:
    """The teacher's class with its embeddings, its head, and evenly spaced layers from its first to its last."""
    model, config = teacher.model, copy.deepcopy(teacher.model.config)
    depth = config.num_hidden_layers
    stacks = [name for name, part in model.named_modules() if isinstance(part, nn.ModuleList) and len(part) == depth]
    if not stacks:
        raise HubkitError(f"The layers of {teacher.identity.name} cannot be taken apart: give the student a size.")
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
