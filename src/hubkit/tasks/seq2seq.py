"""Stock encoder-decoders: BART or T5 as it is, or two halves warm-started from an encoder; and generating with one."""

import copy
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
import transformers
from torch import Tensor

from hubkit.core.artifact import StrPath
from hubkit.core.errors import HubkitError
from hubkit.core.messages import msg
from hubkit.core.progress import say, track
from hubkit.models.batching import length_batches
from hubkit.models.bert import BERT, ROBERTA
from hubkit.models.forward import BY_MODEL_TYPE
from hubkit.models.loading import Loaded, load_model, model_kind
from hubkit.tasks.windows import MAX_LENGTH

CUT_OFTEN = 0.05  # of the training texts
_TOKENS_AT_ONCE = 4096  # of the texts, over all beams
_ROWS_AT_ONCE = 256  # likewise; each holds a score for the whole vocabulary
_TEXTS_AT_ONCE = 4096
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
        return _warm_started(base, pretrained, share_weights)
    if pretrained:
        return copy.deepcopy(base.model)
    return transformers.AutoModelForSeq2SeqLM.from_config(copy.deepcopy(base.model.config))


def _warm_started(base: Loaded, pretrained: bool, share_weights: bool) -> Any:
    """Only cross-attention is new. The halves always share their word embeddings."""
    of_encoder, of_decoder = copy.deepcopy(base.model.config), copy.deepcopy(base.model.config)
    of_decoder.is_decoder = of_decoder.add_cross_attention = of_decoder.use_cache = True
    encoder = transformers.AutoModel.from_config(of_encoder)
    decoder = transformers.AutoModelForCausalLM.from_config(of_decoder)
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
    """Near-identity cross-attention copies similar tokens from the start, which a random one is slow to learn."""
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


def token_ids(tokenizer: Any, texts: Sequence[str], **options: Any) -> list[list[int]]:
    """A "</s>" in someone's text is text."""
    parts = (list(texts[start : start + _TEXTS_AT_ONCE]) for start in range(0, len(texts), _TEXTS_AT_ONCE))
    quietly = {"split_special_tokens": True, "return_attention_mask": False, "verbose": False}
    return [ids for part in parts for ids in tokenizer(part, **quietly, **options)["input_ids"]]


def padded(rows: Sequence[Sequence[int]], filler: int) -> Tensor:
    table = np.full((len(rows), max(map(len, rows))), filler)
    for place, row in enumerate(rows):
        table[place, : len(row)] = row
    return torch.from_numpy(table)


def source_batch(sources: Sequence[Sequence[int]], pad: int) -> dict[str, Tensor]:
    ids, sizes = padded(sources, pad), torch.tensor([len(row) for row in sources])
    return {"input_ids": ids, "attention_mask": (torch.arange(ids.shape[1]) < sizes[:, None]).long()}


@dataclass(frozen=True)
class Writer:
    model: Any
    tokenizer: Any
    length: int
    reads_openings: bool = False  # whether it learnt from texts that were cut, as for titles

    @classmethod
    def of(cls, loaded: Loaded) -> "Writer":
        tuned = loaded.artifact.manifest.measured.finetuning if loaded.artifact else None
        if not (tuned and tuned.training and tuned.training.seq2seq):
            return cls(loaded.model, loaded.tokenizer, loaded.max_length)
        training, cut = tuned.training, tuned.training.seq2seq.cut_sources
        return cls(loaded.model, loaded.tokenizer, training.length, cut >= CUT_OFTEN * training.train_rows)

    def encode(self, text: str) -> list[int]:
        """A user's text. A translation of only its beginning would be wrong, so a long one is refused."""
        [ids] = token_ids(self.tokenizer, [text])
        if len(ids) > self.length and not self.reads_openings:
            raise HubkitError(
                "The text has {count:,} tokens and the model reads {length}: give it in parts.", len(ids), self.length
            )
        if len(ids) > self.length:
            say("The model reads the first {length} tokens of the text, as it did in training.", self.length)
        if self.tokenizer.unk_token_id in ids:
            say("Warning: the text has characters that the model's tokenizer lacks, so they are not read.")
        return self.cut([text])[0]

    def cut(self, texts: Sequence[str]) -> list[list[int]]:
        return token_ids(self.tokenizer, texts, truncation=True, max_length=self.length)

    def write(self, texts: Sequence[str], beams: int | None = None, description: str | None = None) -> list[str]:
        config, sources = self.model.eval().generation_config, self.cut(texts)
        beams = beams or config.num_beams or 1
        limit = config.max_new_tokens or min(config.max_length or MAX_LENGTH, self.length) - 1
        written: dict[int, list[int]] = {}
        with track(description, len(sources)) if description else nullcontext(lambda _: None) as update:
            # One long output keeps its whole batch going, so such rows are left for a second round.
            for first_round in (True, False):
                waiting = {row: len(ids) for row, ids in enumerate(sources) if row not in written}
                for rows in length_batches(waiting, _TOKENS_AT_ONCE // beams, max(1, _ROWS_AT_ONCE // beams)):
                    bound = min(limit, len(sources[rows[0]]) * 3 // 2 + 4) if first_round and len(rows) > 1 else limit
                    found = zip(rows, *self._generate([sources[row] for row in rows], beams, bound), strict=True)
                    written |= {row: ids for row, ids, ended in found if ended or bound == limit}
                    update(len(written))
        decoded = self.tokenizer.batch_decode([written[row] for row in range(len(sources))], skip_special_tokens=True)
        return [text.strip() for text in decoded]

    def by_method(self, texts: Sequence[str]) -> dict[str, list[str]]:
        """What the model writes for test rows by its own method, and then by greedy search."""
        beams = self.model.generation_config.num_beams or 1
        methods = {"beam search": beams, "greedy": 1} if beams > 1 else {"greedy": 1}
        return {
            name: self.write(texts, width, msg("Writing the test rows, {name}", msg(name)))
            for name, width in methods.items()
        }

    def _generate(self, sources: list[list[int]], beams: int, bound: int) -> tuple[list[list[int]], list[bool]]:
        """Each row's best tokens, and whether all its beams ended before the bound."""
        batch = source_batch(sources, self.tokenizer.pad_token_id)
        options = {"num_beams": beams, "num_return_sequences": beams, "max_new_tokens": bound, "do_sample": False}
        found = self.model.generate(**{name: part.to(self.model.device) for name, part in batch.items()}, **options)
        found = found.cpu().unflatten(0, (len(sources), beams))  # (rows, beams, 1 + tokens)
        ended = torch.isin(found[..., 1:bound], torch.tensor(self.model.generation_config.eos_token_id))
        return found[:, 0].tolist(), ended.any(2).all(1).tolist()
