"""The gate that opens a model's folder as a stranger would, and compares the answer with the one that hubkit gets."""

import json
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors.torch import load_file
from tokenizers import Tokenizer

from hubkit.evaluation.phrases import gate
from hubkit.evaluation.subject import HEADS, Subject
from hubkit.measures.evaluation import Gate
from hubkit.training.forward import masked_logits

TEXT = "a b"
TOLERANCE = 0.01  # nats, in the log-probability of any answer
_STRICTLY = {"dtype": torch.float32, "trust_remote_code": False}
_BRIEFLY = {"max_new_tokens": 2, "do_sample": False}
# transformers has none for questions or for an encoder-decoder.
_PIPELINES = {
    "masked": "fill-mask",
    "causal": "text-generation",
    "classifier": "text-classification",
    "tagger": "token-classification",
}


@torch.inference_mode()
def reloads(subject: Subject) -> Gate:
    # hubkit has taught this process's Auto classes the GRU, so here they would prove nothing about a stranger's.
    is_gru = subject.loaded.model.config.model_type == "gru"
    name = "reloads in plain torch" if is_gru else "reloads in stock transformers"
    loader = "torch.nn.GRU" if is_gru else f"AutoModelFor{HEADS[subject.kind]}"
    text = f"{TEXT} {subject.loaded.tokenizer.mask_token}" if subject.kind == "masked" else TEXT
    try:
        theirs = _plain_gru_logits(subject.loaded.path, text) if is_gru else _stock_logits(subject, loader, text)
    except Exception as error:  # whatever stops it here would stop a user; the message may hold a local path
        return gate(name, False, "reload_error", loader=loader, error=type(error).__name__)
    ours = _own_logits(subject, text).cpu()
    if theirs.shape[-1] > 1:  # a regression has one output, which a softmax would hide
        theirs, ours = theirs.log_softmax(-1), ours.log_softmax(-1)
    if theirs.shape != ours.shape or not torch.allclose(theirs, ours, rtol=0, atol=TOLERANCE):
        return gate(name, False, "reload_differs", loader=loader)
    return gate(name, True, "reload_plain") if is_gru else gate(name, True, "reload_same", loader=loader)


def _stock_logits(subject: Subject, auto_class: str, text: str) -> torch.Tensor:
    folder, kind = str(subject.loaded.path), subject.kind
    if kind in _PIPELINES:
        pipeline = transformers.pipeline(_PIPELINES[kind], folder, device="cpu", **_STRICTLY)
        pipeline(text, **(_BRIEFLY if kind == "causal" else {}))
        return _logits(pipeline.model, pipeline.tokenizer, text, kind)
    model = getattr(transformers, auto_class).from_pretrained(folder, **_STRICTLY)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    if kind == "seq2seq":
        model.generate(**tokenizer(text, return_tensors="pt"), **_BRIEFLY)
    return _logits(model, tokenizer, text, kind)


def _own_logits(subject: Subject, text: str) -> torch.Tensor:
    model, tokenizer = subject.loaded.model, subject.loaded.tokenizer
    if subject.kind != "masked":
        return _logits(model, tokenizer, text, subject.kind)
    ids = tokenizer(text, return_tensors="pt")["input_ids"].to(model.device)
    return masked_logits(model, ids, torch.arange(ids.shape[1], device=ids.device)[None])


def _logits(model: Any, tokenizer: Any, text: str, kind: str) -> torch.Tensor:
    ids = tokenizer(text, return_tensors="pt")["input_ids"].to(model.device)
    output = model(input_ids=ids, **({"decoder_input_ids": ids} if kind == "seq2seq" else {}))
    return torch.cat([output.start_logits, output.end_logits]) if kind == "qa" else output.logits


def _plain_gru_logits(folder: Path, text: str) -> torch.Tensor:
    """As the model's card tells its readers to load it."""
    config = json.loads((folder / "config.json").read_bytes())
    size, width = config["vocab_size"], config["hidden_size"]
    parts = torch.nn.ModuleDict(
        {
            "embedding": torch.nn.Embedding(size, width),
            "gru": torch.nn.GRU(width, width, config["num_hidden_layers"], batch_first=True),
            "output": torch.nn.Linear(width, size),
        }
    )
    parts.load_state_dict(load_file(folder / "model.safetensors"))
    ids = torch.tensor([Tokenizer.from_file(str(folder / "tokenizer.json")).encode(text).ids])
    return parts["output"](parts["gru"](parts["embedding"](ids))[0])
