"""The stock model's outputs, without the work that padding and unread positions cost."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from hubkit.measures.dataset import Task
from hubkit.training.forward import modernbert_states
from hubkit.training.reformer import is_plain_reformer, reformer_states

_BERT_FAMILY = ("bert", "roberta", "xlm-roberta", "camembert")
_ROUND_TO = 32


def task_logits(model: Any, task: Task, batch: Mapping[str, Tensor]) -> Tensor:
    """(positions read, outputs), in the order of `batch["read"].nonzero()`. For QA the outputs are start and end."""
    config, ids, real, read = model.config, batch["input_ids"].long(), batch["attention_mask"], batch["read"]
    if is_plain_reformer(config):  # stock, it takes only some lengths, and padding changes its answers
        states = reformer_states(model.reformer, ids, None, real)
        return (model.qa_outputs(states[read]) if task == "qa" else model.classifier(states)).float()
    if config.model_type == "modernbert":  # stock, it holds a mask of the length squared
        states = modernbert_states(model.model, ids, None, real)
        pooled = task not in ("qa", "tagging") and config.classifier_pooling == "mean"
        states = (states * real[..., None]).sum(1) / real.sum(1, keepdim=True) if pooled else states[read]
        return model.classifier(model.drop(model.head(states))).float()
    # Attention row by row suits a CPU; a GPU is better off with one padded call.
    if config.model_type not in _BERT_FAMILY or config.is_decoder or read.device.type != "cpu":
        return stock_logits(model, task, batch)
    states = _unpadded_states(model.base_model, batch)
    if task == "qa":
        return model.qa_outputs(states).float()
    if task == "tagging":
        return model.classifier(model.dropout(states)).float()
    if config.model_type == "bert":
        return model.classifier(model.dropout(model.base_model.pooler(states[:, None]))).float()
    return model.classifier(states[:, None]).float()


def stock_logits(model: Any, task: Task, batch: Mapping[str, Tensor]) -> Tensor:
    output = model(
        **{name: batch[name].long() for name in ("input_ids", "attention_mask", "token_type_ids") if name in batch}
    )
    if task == "qa":
        return torch.stack([output.start_logits, output.end_logits], -1)[batch["read"]].float()
    return (output.logits[batch["read"]] if task == "tagging" else output.logits).float()


def _unpadded_states(encoder: Any, batch: Mapping[str, Tensor]) -> Tensor:
    """The rows' tokens lie end to end: N in all, D wide."""
    real, read, embeddings = batch["attention_mask"], batch["read"], encoder.embeddings
    start = 0 if encoder.config.model_type == "bert" else encoder.config.pad_token_id + 1
    types = batch["token_type_ids"] if "token_type_ids" in batch else torch.zeros_like(batch["input_ids"])
    states = embeddings.word_embeddings(batch["input_ids"][real]) + embeddings.token_type_embeddings(types[real])
    states = embeddings.LayerNorm(states + embeddings.position_embeddings(real.nonzero()[:, 1] + start))  # (N, D)
    states, sizes = _filled(_dropout([states], embeddings.dropout)[0], real)
    *layers, last = encoder.encoder.layer
    for layer in layers:
        states = _layer(layer, states, sizes, states, sizes)
    wanted = states[read[real].nonzero()[:, 0]]
    return _layer(last, *_filled(wanted, read), states, sizes)[: len(wanted)]


def _filled(states: Tensor, places: Tensor) -> tuple[Tensor, list[int]]:
    """Add a dummy row that rounds N up, since bf16 kernels are compiled anew for each shape. Also each row's size."""
    extra = _ROUND_TO - len(states) % _ROUND_TO
    return functional.pad(states, (0, 0, 0, extra)), [*places.sum(1).tolist(), extra]


def _layer(layer: Any, wanted: Tensor, wanted_sizes: list[int], states: Tensor, sizes: list[int]) -> Tensor:
    """One layer's output for the `wanted` tokens, each attending to the `states` of its own row."""
    attention = layer.attention.self

    def rows(projected: Tensor, row_sizes: list[int]) -> tuple[Tensor, ...]:
        return projected.float().unflatten(1, (attention.num_attention_heads, -1)).transpose(0, 1).split(row_sizes, 1)

    # Cast once, where autocast would cast for each projection.
    lowered = states.to(torch.get_autocast_dtype("cpu")) if torch.is_autocast_enabled("cpu") else states
    asking = attention.query(lowered if wanted is states else wanted) * attention.attention_head_size**-0.5
    queries = rows(asking, wanted_sizes)  # each (heads, tokens, head width)
    keys, values = rows(attention.key(lowered), sizes), rows(attention.value(lowered), sizes)
    with torch.autocast("cpu", enabled=False):
        weights = [query.bmm(key.mT).softmax(-1) for query, key in zip(queries, keys, strict=True)]
        dropped = _dropout(weights, attention.dropout)
        mixed = [weight.bmm(value).transpose(0, 1) for weight, value in zip(dropped, values, strict=True)]
    attended = _added(layer.attention.output, torch.cat(mixed).flatten(1), wanted)
    return _added(layer.output, layer.intermediate(attended), attended)


def _added(output: Any, states: Tensor, residual: Tensor) -> Tensor:
    return output.LayerNorm(_dropout([output.dense(states)], output.dropout)[0] + residual)


def _dropout(parts: list[Tensor], module: nn.Dropout) -> list[Tensor]:
    """Four 16-bit lots from each random number: drawing one for each value is slow on a CPU."""
    if not (module.training and module.p):
        return parts
    sizes = [part.numel() for part in parts]
    lots = torch.empty(sum(sizes) // 4 + 1, dtype=torch.int64).random_(-(2**63), None).view(torch.int16)[: sum(sizes)]
    kept = lots.ge_(int((module.p - 0.5) * 2**16)).float().mul_(1 / (1 - module.p))
    return [part * mask.view(part.shape) for part, mask in zip(parts, kept.split(sizes), strict=True)]


class _SomeRows(nn.Embedding):
    def __init__(self, whole: nn.Embedding, tokens: Tensor) -> None:
        super().__init__(len(tokens), whole.embedding_dim, _weight=whole.weight.detach()[tokens])
        self.row_of: Tensor
        rows = torch.zeros(whole.num_embeddings, dtype=torch.long, device=tokens.device)
        rows[tokens] = torch.arange(len(tokens), device=tokens.device)
        self.register_buffer("row_of", rows, persistent=False)

    def forward(self, input: Tensor) -> Tensor:
        return super().forward(self.row_of[input])


@contextmanager
def only_embeddings_of(model: Any, tokens: Tensor) -> Iterator[None]:
    """Train only these tokens' embeddings. The others get no gradient, yet can be half of the optimiser's work."""
    whole = model.get_input_embeddings()
    if type(whole) is not nn.Embedding:
        yield
        return
    tokens = tokens.to(whole.weight.device)
    some = _SomeRows(whole, tokens)
    model.set_input_embeddings(some)
    try:
        yield
    finally:
        whole.weight.data[tokens] = some.weight.detach().to(whole.weight.device)
        model.set_input_embeddings(whole.to(some.weight.device))
