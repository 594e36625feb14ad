"""The stock model's outputs, without the work that padding and unread positions cost."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from hubkit.measures.dataset import Task

_BERT_FAMILY = ("bert", "roberta", "xlm-roberta", "camembert")


def task_logits(model: Any, task: Task, batch: Mapping[str, Tensor]) -> Tensor:
    """(positions read, outputs), in the order of `batch["read"].nonzero()`. For QA the outputs are start and end."""
    # Attention row by row suits a CPU; a GPU is better off with one padded call.
    if model.config.model_type not in _BERT_FAMILY or model.config.is_decoder or batch["read"].device.type != "cpu":
        return stock_logits(model, task, batch)
    states = _unpadded_states(model.base_model, batch)
    if task == "qa":
        return model.qa_outputs(states).float()
    if task == "tagging":
        return model.classifier(model.dropout(states)).float()
    if model.config.model_type == "bert":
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
    real, read = batch["attention_mask"], batch["read"]
    sizes = real.sum(1).tolist()
    states = encoder.embeddings(input_ids=batch["input_ids"], token_type_ids=batch.get("token_type_ids"))[
        real
    ]  # (N, D)
    *layers, last = encoder.encoder.layer
    for layer in layers:
        states = _layer(layer, states, sizes, states, sizes)
    return _layer(last, states[read[real]], read.sum(1).tolist(), states, sizes)


def _layer(layer: Any, wanted: Tensor, wanted_sizes: list[int], states: Tensor, sizes: list[int]) -> Tensor:
    """One layer's output for the `wanted` tokens, each attending to the `states` of its own row."""
    attention = layer.attention.self

    def rows(projected: Tensor, row_sizes: list[int]) -> tuple[Tensor, ...]:
        return projected.unflatten(1, (attention.num_attention_heads, -1)).transpose(0, 1)[None].split(row_sizes, 2)

    queries = rows(attention.query(wanted), wanted_sizes)  # each (1, heads, tokens, head width)
    keys, values = rows(attention.key(states), sizes), rows(attention.value(states), sizes)
    dropout = attention.dropout.p if layer.training else 0.0
    mixed = [
        functional.scaled_dot_product_attention(*row, dropout_p=dropout)
        for row in zip(queries, keys, values, strict=True)
    ]
    attended = layer.attention.output(torch.cat(mixed, 2)[0].transpose(0, 1).flatten(1), wanted)
    return layer.output(layer.intermediate(attended), attended)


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
