"""A stock model with only some rows of its vocabulary."""

import copy
from typing import Any

import torch
from transformers import AutoModelForMaskedLM


def _named_tokens(config: Any) -> dict[str, int]:
    return {key: value for key, value in config.to_dict().items() if key.endswith("_token_id") and type(value) is int}


def needed_tokens(model: Any) -> set[int]:
    """Those that the configuration names. RoBERTa counts positions from the padding id, so that must not move."""
    padding = getattr(getattr(model.base_model, "embeddings", None), "padding_idx", None) or 0
    return {*_named_tokens(model.config).values(), *range(padding)}


def with_tokens(model: Any, kept: list[int]) -> Any:
    config, new = copy.deepcopy(model.config), {old: number for number, old in enumerate(kept)}
    config.update({"vocab_size": len(kept), **{key: new.get(old) for key, old in _named_tokens(config).items()}})
    smaller, weights = AutoModelForMaskedLM.from_config(config), model.state_dict()
    # Whatever a class calls its embeddings, output layer and biases, they are what shrinks with the vocabulary.
    for name, wanted in smaller.state_dict().items():
        for axis, size in enumerate(wanted.shape):
            if weights[name].shape[axis] != size:
                weights[name] = weights[name].index_select(axis, torch.tensor(kept))
    smaller.load_state_dict(weights)
    return smaller.eval()
