"""The reload gate: a stranger who opens the model's folder gets the answer that hubkit measured."""

from typing import Any

import torch
import transformers
from tokenizers import Tokenizer

from hubkit.core.measures.evaluation import Gate, gate
from hubkit.evaluation.request import EvaluatedModel
from hubkit.models.forward import BY_MODEL_TYPE, masked_logits
from hubkit.models.kinds import HEADS, is_stock

TEXT = "a b"
TOLERANCE = 0.01  # nats, in the log-probability of any answer
_STRICTLY = {"dtype": torch.float32, "trust_remote_code": False}
_BRIEFLY = {"max_new_tokens": 2, "do_sample": False}


@torch.inference_mode()
def reloads(subject: EvaluatedModel) -> Gate:
    # hubkit has taught this process's Auto classes its own architectures, so they prove nothing about a stranger's.
    is_plain = not is_stock(subject.loaded.model.config.model_type)
    name = "reloads in plain torch" if is_plain else "reloads in stock transformers"
    loader = "torch" if is_plain else f"AutoModel{HEADS[subject.kind].suffix}"
    text = f"{TEXT} {subject.loaded.tokenizer.mask_token}" if subject.kind == "masked" else TEXT
    try:
        theirs = _plain_logits(subject, text) if is_plain else _stock_logits(subject, loader, text)
    except Exception as error:  # whatever stops it here would stop a user; the message may hold a local path
        return gate(name, False, "reload_error", loader=loader, error=type(error).__name__)
    ours = _own_logits(subject, text).cpu()
    if theirs.shape[-1] > 1:  # a regression has one output, which a softmax would hide
        theirs, ours = theirs.log_softmax(-1), ours.log_softmax(-1)
    if theirs.shape != ours.shape or not torch.allclose(theirs, ours, rtol=0, atol=TOLERANCE):
        return gate(name, False, "reload_differs", loader=loader)
    return gate(name, True, "reload_plain") if is_plain else gate(name, True, "reload_same", loader=loader)


def _stock_logits(subject: EvaluatedModel, auto_class: str, text: str) -> torch.Tensor:
    folder, kind = str(subject.loaded.path), subject.kind
    if HEADS[kind].has_pipeline:
        pipeline = transformers.pipeline(HEADS[kind].hub_task, folder, device="cpu", **_STRICTLY)
        pipeline(text, **(_BRIEFLY if kind == "causal" else {}))
        return _logits(pipeline.model, pipeline.tokenizer, text, kind)
    model = getattr(transformers, auto_class).from_pretrained(folder, **_STRICTLY)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    if kind == "seq2seq":
        model.generate(**tokenizer(text, return_tensors="pt"), **_BRIEFLY)
    return _logits(model, tokenizer, text, kind)


def _own_logits(subject: EvaluatedModel, text: str) -> torch.Tensor:
    model, tokenizer = subject.loaded.model, subject.loaded.tokenizer
    if subject.kind != "masked":
        return _logits(model, tokenizer, text, subject.kind)
    ids = tokenizer(text, return_tensors="pt")["input_ids"].to(model.device)
    return masked_logits(model, ids, torch.arange(ids.shape[1], device=ids.device)[None])


def _logits(model: Any, tokenizer: Any, text: str, kind: str) -> torch.Tensor:
    ids = tokenizer(text, return_tensors="pt")["input_ids"].to(model.device)
    output = model(input_ids=ids, **({"decoder_input_ids": ids} if kind == "seq2seq" else {}))
    return torch.cat([output.start_logits, output.end_logits]) if kind == "span" else output.logits


def _plain_logits(subject: EvaluatedModel, text: str) -> torch.Tensor:
    """With the layers that the model's card gives its readers."""
    folder, logits = subject.loaded.path, BY_MODEL_TYPE[subject.loaded.model.config.model_type].plain_logits
    assert logits is not None
    return logits(folder, torch.tensor([Tokenizer.from_file(str(folder / "tokenizer.json")).encode(text).ids]))
