"""Performer (Choromanski et al. 2021): an encoder whose attention takes time and memory in step with the length.

Shapes: B rows, H heads, T tokens, D width, d a head's width, M random features.
"""

from dataclasses import replace
from typing import Any

import torch

from hubkit.models import initialise as init
from hubkit.models.architecture import HEAD_WIDTH, Corpus
from hubkit.models.plain_torch import plain_architecture

EMBEDDING_DEVIATION = 0.3


def orthogonal_features(count: int, width: int) -> torch.Tensor:
    """(M, d): each row is Gaussian, and each block of d rows is orthogonal, which lowers the estimate's variance."""
    rotations, triangles = torch.linalg.qr(torch.randn(-(-count // width), width, width))
    directions = rotations.mT * triangles.diagonal(dim1=1, dim2=2).sign()[..., None]  # QR's own signs are biased
    return directions.flatten(0, 1)[:count] * torch.randn(count, width).norm(dim=1, keepdim=True)


def favor_attention(
    query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, features: torch.Tensor, visible: torch.Tensor | None
) -> torch.Tensor:
    """FAVOR+ on (B, H, T, d): exp(q.k) is the mean over features w of exp(w.q - |q|^2 / 2) exp(w.k - |k|^2 / 2).

    The sums are arranged as two softmaxes, so that nothing overflows. The query's own length cancels.
    """
    query, key = query * query.shape[-1] ** -0.25, key * key.shape[-1] ** -0.25
    of_keys = features @ key.mT - key.float().square().sum(-1)[:, :, None] / 2  # (B, H, M, T)
    if visible is not None:
        of_keys = of_keys.masked_fill(~visible[:, None, None], -1e30)
    of_queries = query @ features.T + of_keys.logsumexp(-1)[:, :, None]  # (B, H, T, M)
    return of_queries.softmax(-1) @ (of_keys.softmax(-1) @ value)


def plain_torch(config: dict[str, Any]) -> torch.nn.Module:
    nn, size, width = torch.nn, config["vocab_size"], config["hidden_size"]
    model = nn.Module()
    model.embedding = nn.Embedding(size, width)
    model.layers = nn.ModuleList(nn.Module() for _ in range(config["num_hidden_layers"]))
    for layer in model.layers:
        # Random features are too coarse to single out a neighbour by its position, so a convolution gives word order.
        layer.neighbours = nn.Conv2d(width, width, (1, config["kernel_size"]), padding="same", groups=width)
        layer.query_key_value = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        layer.register_buffer("features", orthogonal_features(config["num_features"], config["head_dim"]))
        layer.merge = nn.Linear(width, width)
        layer.feed_forward = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width)
        )
    model.norm, model.dropout = nn.LayerNorm(width), nn.Dropout(0.0)
    model.output = nn.Linear(width, size)
    return model


def hidden_states(model: Any, ids: torch.Tensor, visible: torch.Tensor | None) -> torch.Tensor:
    states = model.embedding(ids)
    for layer in model.layers:
        real = states if visible is None else states * visible[..., None]
        states = states + layer.neighbours(real[:, None].permute(0, 3, 1, 2))[:, :, 0].mT
        heads = layer.query_key_value(states).unflatten(-1, (3, -1, layer.features.shape[1]))
        query, key, value = heads.permute(2, 0, 3, 1, 4)
        mixed = favor_attention(query, key, value, layer.features, visible)
        states = states + model.dropout(layer.merge(mixed.transpose(1, 2).flatten(2)))
        states = states + model.dropout(layer.feed_forward(states))
    return model.norm(states)


def initialise(model: Any, corpus: Corpus) -> None:
    """Each layer starts by changing little, and the first adds to a token a half of each neighbour."""
    init.output_from_counts(model, corpus.stream)
    model.embedding.weight.copy_(model.output.weight / model.output.weight.std() * EMBEDDING_DEVIATION)
    for layer in model.layers:
        for branch, gain in ((layer.neighbours, 0), (layer.merge, 0.1), (layer.feed_forward[-1], 0.1)):
            branch.weight.mul_(gain)
            branch.bias.zero_()
    kernels, middle = model.layers[0].neighbours.weight, model.config.kernel_size // 2
    kernels[0::2, ..., middle - 1] = kernels[1::2, ..., middle + 1] = 1


PERFORMER = replace(
    plain_architecture("performer", plain_torch, hidden_states, num_features=128, head_dim=HEAD_WIDTH, kernel_size=5),
    initialise=initialise,
)
