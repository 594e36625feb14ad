"""New stock models. Every id and the vocabulary size come from the tokenizer."""

from typing import Any

import torch
import transformers

from hubkit.training.blocks import SpecialIds
from hubkit.training.sizing import Shape

HEAD_WIDTH = 64


def stock_model(architecture: str, shape: Shape, special: SpecialIds) -> Any:
    """As transformers initialises it, with its usual dropout in the configuration."""
    shared = {
        "vocab_size": shape.vocab_size,
        "hidden_size": shape.width,
        "num_hidden_layers": shape.layers,
        "num_attention_heads": shape.width // HEAD_WIDTH,
        "bos_token_id": special.start,
        "eos_token_id": special.end,
        "pad_token_id": special.pad,
    }
    if architecture == "roberta":
        config = transformers.RobertaConfig(
            intermediate_size=4 * shape.width,
            max_position_embeddings=shape.length + special.pad + 1,  # positions start after the padding id
            type_vocab_size=1,
            layer_norm_eps=1e-5,
            **shared,
        )
        return transformers.RobertaForMaskedLM(config)
    config = transformers.ModernBertConfig(
        intermediate_size=2 * shape.width,  # its gate doubles this, to four times the width
        max_position_embeddings=shape.length,
        cls_token_id=special.start,
        sep_token_id=special.end,
        classifier_pooling="mean",
        attention_bias=True,  # these two biases carry the starting values
        classifier_bias=True,
        **shared,
    )
    return transformers.ModernBertForMaskedLM(config)


def set_dropout(model: Any, probability: float) -> None:
    """For this run only: the saved configuration keeps the dropout that fine-tuning expects."""
    for module in model.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = probability
