"""The stock encoder-decoder to train: BART or T5 as it is, or two halves that each start as one encoder."""

import copy
from typing import Any

import torch
import transformers

from hubkit.core.artifact import StrPath
from hubkit.core.errors import HubkitError
from hubkit.models.bert import BERT, ROBERTA
from hubkit.models.forward import BY_MODEL_TYPE
from hubkit.models.loading import Loaded, load_model, model_kind

_COPYING_GAIN = 0.55
# These read a code for each language, which a dataset does not give.
_NEED_LANGUAGE_CODES = ("mbart", "m2m_100", "nllb-moe", "plbart")


def load_base(reference: StrPath) -> Loaded:
    kind = model_kind(reference)
    if kind == "causal":
        raise HubkitError("A causal model cannot be fine-tuned on parallel text: choose a RoBERTa, BART or T5.")
    if kind == "seq2seq":
        return load_seq2seq(reference)
    loaded = load_model(reference)
    if BY_MODEL_TYPE.get(family := loaded.model.config.model_type) not in (BERT, ROBERTA):
        raise HubkitError(
            "{name} is a {family}, which has no decoder: choose a RoBERTa, BART or T5.", loaded.identity.name, family
        )
    return loaded


def load_seq2seq(reference: StrPath) -> Loaded:
    loaded = load_model(reference, "seq2seq")
    if loaded.model.config.model_type in _NEED_LANGUAGE_CODES:
        raise HubkitError(
            "{name} needs language codes: use it from transformers, or choose a T5.", loaded.identity.name
        )
    return loaded


def new_model(base: Loaded, seed: int, pretrained: bool, share_weights: bool) -> Any:
    torch.manual_seed(seed)
    if not base.model.config.is_encoder_decoder:
        return _two_halves(base, pretrained, share_weights)
    if pretrained:
        return copy.deepcopy(base.model)
    return transformers.AutoModelForSeq2SeqLM.from_config(copy.deepcopy(base.model.config))


def _two_halves(base: Loaded, pretrained: bool, share_weights: bool) -> Any:
    """Only cross-attention is new. The halves always share their word embeddings."""
    reading, writing = copy.deepcopy(base.model.config), copy.deepcopy(base.model.config)
    writing.is_decoder = writing.add_cross_attention = writing.use_cache = True
    encoder = transformers.AutoModel.from_config(reading)
    decoder = transformers.AutoModelForCausalLM.from_config(writing)
    model = transformers.EncoderDecoderModel(encoder=encoder, decoder=decoder)
    model.config.pad_token_id = base.tokenizer.pad_token_id
    model.config.decoder_start_token_id = base.tokenizer.cls_token_id
    model.config.eos_token_id = base.tokenizer.sep_token_id
    if pretrained:
        encoder.load_state_dict(base.model.base_model.state_dict(), strict=False)  # which has no pooler
        decoder.load_state_dict(base.model.state_dict(), strict=False)  # and no cross-attention
    _start_by_copying(decoder)
    encoder.pooler.requires_grad_(False)  # unused, but a stock reload expects it
    written = dict(decoder.base_model.named_parameters())
    for name, _ in list(encoder.named_parameters()):
        if name in written and (share_weights or "word_embeddings" in name):
            owner, _, attribute = name.rpartition(".")
            setattr(encoder.get_submodule(owner), attribute, written[name])
    return model


@torch.no_grad()
def _start_by_copying(decoder: Any) -> None:
    """Cross-attention starts by looking for a like token and passing it on, which a random one is slow to learn."""
    for layer in decoder.base_model.encoder.layer:
        inner, output = layer.crossattention.self, layer.crossattention.output.dense
        for projection in (inner.query, inner.key, inner.value, output):
            projection.weight.diagonal().add_(_COPYING_GAIN)


def use_plain_attention(model: Any) -> None:
    """On a CPU, the fused kernel's backward pass takes as long as all the rest. The choice is not saved."""
    # `set_attn_implementation` misses the layers of an EncoderDecoderModel, which hold other configurations.
    for module in model.modules():
        if hasattr(getattr(module, "config", None), "_attn_implementation"):  # else it is only slower
            module.config._attn_implementation = "eager"


def unshare(model: Any) -> None:
    """transformers cannot tie the halves when it loads them, so each is saved with its own copy."""
    if isinstance(model, transformers.EncoderDecoderModel):
        for module in model.encoder.modules():
            for name, weight in list(module.named_parameters(recurse=False)):
                setattr(module, name, torch.nn.Parameter(weight.detach().clone()))


def generation_config(model: Any, tokenizer: Any, beams: int, max_new_tokens: int, banned: list[int]) -> Any:
    """Made anew: the base model's least length, forced tokens and bans belong to its old task.

    No early stopping: it ends the search when a few unlikely beams have ended, before the best one does.
    """
    start, end = decoder_start(model), end_token(tokenizer)
    return transformers.GenerationConfig(
        decoder_start_token_id=start,
        eos_token_id=end,
        pad_token_id=tokenizer.pad_token_id,
        num_beams=beams,
        max_new_tokens=max_new_tokens,
        suppress_tokens=sorted({*tokenizer.all_special_ids, *banned} - {end}),  # a special one would vanish unseen
    )


def decoder_start(model: Any) -> int:
    return int(model.config.decoder_start_token_id)


def end_token(tokenizer: Any) -> int:
    return int(tokenizer.sep_token_id if tokenizer.eos_token_id is None else tokenizer.eos_token_id)
