"""New stock encoders. Every id and the vocabulary size come from the tokenizer."""

import json
from typing import Any

import torch
import transformers
from tokenizers import processors

from hubkit.training.blocks import SpecialIds
from hubkit.training.sizing import Shape

HEAD_WIDTH = 64
REFORMER_CHUNK = 64


def stock_model(architecture: str, shape: Shape, special: SpecialIds) -> Any:
    """As transformers initialises it, with its usual dropout in the configuration."""
    shared = {
        "vocab_size": shape.vocab_size,
        "hidden_size": shape.width,
        "num_attention_heads": shape.width // HEAD_WIDTH,
        "bos_token_id": special.start,
        "eos_token_id": special.end,
        "pad_token_id": special.pad,
    }
    build = {"roberta": _roberta, "bert": _bert, "modernbert": _modernbert, "reformer": _reformer}[architecture]
    return build(shape, special, shared)


def _roberta(shape: Shape, special: SpecialIds, shared: dict[str, Any]) -> Any:
    config = transformers.RobertaConfig(
        num_hidden_layers=shape.layers,
        intermediate_size=4 * shape.width,
        max_position_embeddings=shape.length + special.pad + 1,  # positions start after the padding id
        type_vocab_size=1,
        layer_norm_eps=1e-5,
        **shared,
    )
    return transformers.RobertaForMaskedLM(config)


def _bert(shape: Shape, _: SpecialIds, shared: dict[str, Any]) -> Any:
    config = transformers.BertConfig(
        num_hidden_layers=shape.layers,
        intermediate_size=4 * shape.width,
        max_position_embeddings=shape.length,
        layer_norm_eps=1e-5,
        **shared,
    )
    model = transformers.BertForMaskedLM(config)
    # Pretraining reads only the first type. If that one moved, a pair's second text would be foreign to the model.
    model.bert.embeddings.token_type_embeddings.requires_grad_(False)
    return model


def _modernbert(shape: Shape, special: SpecialIds, shared: dict[str, Any]) -> Any:
    config = transformers.ModernBertConfig(
        num_hidden_layers=shape.layers,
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


def _reformer(shape: Shape, _: SpecialIds, shared: dict[str, Any]) -> Any:
    chunks = -(-shape.length // REFORMER_CHUNK)
    config = transformers.ReformerConfig(
        attn_layers=[("local", "lsh")[depth % 2] for depth in range(shape.layers)],
        attention_head_size=HEAD_WIDTH,
        feed_forward_size=4 * shape.width,
        hidden_act="gelu",
        layer_norm_eps=1e-5,
        axial_pos_embds=False,  # axial positions can be fine-tuned at the full length only
        max_position_embeddings=chunks * REFORMER_CHUNK,  # transformers pads a text to whole chunks
        local_attn_chunk_length=REFORMER_CHUNK,
        lsh_attn_chunk_length=REFORMER_CHUNK,
        local_num_chunks_after=1,  # the default looks only backwards
        lsh_num_chunks_after=1,
        num_buckets=2 * chunks,  # else the first text read would decide it
        hash_seed=0,  # else no two answers to one text would agree
        use_cache=False,
        **shared,
    )
    return transformers.ReformerForMaskedLM(config)


def match_tokenizer(tokenizer: Any, architecture: str) -> None:
    """Make a new model's tokenizer give token types if, and only if, the model reads them."""
    typed = architecture == "bert"
    tokenizer.model_input_names = ["input_ids", *["token_type_ids"] * typed, "attention_mask"]
    backend = tokenizer.backend_tokenizer
    if typed and not any(backend.encode("a", "a").type_ids):
        steps: list[Any] = [
            processors.BertProcessing(
                (tokenizer.sep_token, tokenizer.sep_token_id), (tokenizer.cls_token, tokenizer.cls_token_id)
            )
        ]
        before = json.loads(backend.to_str())["post_processor"] or {}
        if before.get("trim_offsets"):
            steps.insert(0, processors.ByteLevel(add_prefix_space=before["add_prefix_space"], trim_offsets=True))
        backend.post_processor = processors.Sequence(steps)


def set_dropout(model: Any, probability: float) -> None:
    """For this run only: the saved configuration keeps the dropout that fine-tuning expects."""
    for module in model.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = probability
        elif model.config.model_type == "reformer" and isinstance(getattr(module, "dropout", None), int | float):
            module.dropout = probability
