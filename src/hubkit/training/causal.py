"""New causal models, and how their tokenizer frames a text."""

from typing import Any

import transformers
from tokenizers import processors

from hubkit.training.architectures import HEAD_WIDTH
from hubkit.training.blocks import SpecialIds, end_id
from hubkit.training.gru import GruConfig, GruForCausalLM
from hubkit.training.loading import quiet_transformers
from hubkit.training.sizing import Shape


def causal_model(architecture: str, shape: Shape, special: SpecialIds) -> Any:
    quiet_transformers()
    shared = {
        "vocab_size": shape.vocab_size,
        "hidden_size": shape.width,
        "num_hidden_layers": shape.layers,
        "max_position_embeddings": shape.length,
        "bos_token_id": special.start,
        "eos_token_id": special.end,
        "pad_token_id": special.pad,
    }
    if architecture == "gru":
        return GruForCausalLM(GruConfig(**shared))
    # The default activation is an approximation of this one, and slower.
    config = transformers.GPT2Config(n_head=shape.width // HEAD_WIDTH, activation_function="gelu", **shared)
    return transformers.GPT2LMHeadModel(config)


def make_tokenizer_causal(tokenizer: Any) -> None:
    """A prompt follows the end token, as a document does in training, and is not closed by one."""
    end = end_id(tokenizer)
    text = tokenizer.convert_ids_to_tokens(end)
    tokenizer.bos_token = tokenizer.eos_token = text
    tokenizer.mask_token = tokenizer.cls_token = None
    tokenizer.model_input_names = ["input_ids", "attention_mask"]
    tokenizer.backend_tokenizer.post_processor = processors.TemplateProcessing(
        single=["end", "$A"],
        pair=["end", "$A", "end", "$B"],
        special_tokens=[{"id": "end", "ids": [end], "tokens": [text]}],
    )
