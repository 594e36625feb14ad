"""Starting values that spare a model its first hours. Only values change, so the model stays stock."""

import math
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from hubkit.tokenizer.encode import TokenStream

POSITION_DIMENSIONS = 32
POSITION_AMPLITUDE = 0.04
NEIGHBOUR_GAIN = 1.5
OFFSETS = (-1, 1, -2, 2)
COUNTED_SCALE = 2.0  # times the usual size of a row
RANDOM_SHARE = 0.3
COUNTED_SPANS, SPAN_TOKENS = 256, 65_536  # pairs are counted in at most this many spans of this length
POWER_ITERATIONS = 2


@torch.no_grad()
def start_from_counts(model: Any, stream: TokenStream, reserved: int = 0) -> None:
    """Tokens with like neighbours start with like embeddings, and the output starts at word frequencies."""
    table = model.get_input_embeddings().weight  # (V, D)
    vectors = _neighbour_vectors(stream, table.shape[1] - reserved)
    usual_size = model.config.initializer_range * math.sqrt(vectors.shape[1])
    lengths = vectors.norm(dim=1, keepdim=True)
    counted = COUNTED_SCALE * usual_size * vectors / lengths + RANDOM_SHARE * table[:, reserved:]
    table[:, reserved:] = torch.where(lengths > 1e-6, counted, table[:, reserved:])
    table[:, :reserved] = 0
    model.get_output_embeddings().bias.copy_(torch.from_numpy(stream.log_frequencies()))


def _neighbour_vectors(stream: TokenStream, size: int) -> Tensor:
    """A truncated SVD of how much more often than by chance each token precedes and follows each other."""
    association = _association(stream)
    both = sparse.hstack([association, association.T], format="csr")  # (V, 2V)
    transposed, rank = both.T.tocsr(), min(size + 9, stream.vocab_size)
    basis = torch.randn(stream.vocab_size, rank)
    for _ in range(POWER_ITERATIONS):
        basis = torch.linalg.qr(torch.from_numpy(both @ (transposed @ basis.numpy()))).Q.contiguous()
    projected = torch.from_numpy(transposed @ basis.numpy())
    squares, rotation = torch.linalg.eigh((projected.T @ projected).double())
    # The strongest component only tells frequent tokens from rare ones.
    vectors = (basis @ (rotation * squares.clamp(min=0) ** 0.25).float()).flip(1)[:, 1 : size + 1]
    vectors[torch.from_numpy(np.diff(both.indptr) == 0)] = 0
    return torch.nn.functional.pad(vectors, (0, size - vectors.shape[1]))


def _association(stream: TokenStream) -> Any:
    stride = max(SPAN_TOKENS, len(stream.ids) // COUNTED_SPANS)
    spans = [stream.ids[start : start + SPAN_TOKENS] for start in range(0, len(stream.ids), stride)]
    ids, size = np.concatenate(spans).astype(np.int64), stream.vocab_size
    pairs, together = np.unique(ids[:-1] * size + ids[1:], return_counts=True)
    (left, right), alone = np.divmod(pairs, size), np.bincount(ids, minlength=size)
    strength = np.log1p(together * len(ids) / (2.0 * alone[left] * alone[right]))
    return sparse.csr_array((strength.astype(np.float32), (left, right)), shape=(size, size))


@torch.no_grad()
def attend_to_neighbours(encoder: Any, length: int) -> None:
    """Make a RoBERTa's heads look one and two tokens to each side from the first step.

    A masked token can find its neighbours only by position, and a random position table has no notion of near.
    """
    reserved, embeddings = POSITION_DIMENSIONS, encoder.embeddings
    slowest = 0.006 * min(1, 128 / length)
    frequencies = math.pi * torch.logspace(math.log10(0.6), math.log10(slowest), reserved // 2)
    table = embeddings.position_embeddings.weight
    angles = torch.arange(len(table))[:, None] * frequencies
    table.zero_()
    table[:, :reserved] = POSITION_AMPLITUDE * torch.cat([angles.cos(), angles.sin()], dim=1)
    embeddings.token_type_embeddings.weight.zero_()
    heads = encoder.config.num_attention_heads
    for depth, layer in enumerate(encoder.encoder.layer):
        attention = layer.attention.self
        for head in range(heads if depth == 0 else max(1, heads // 2)):
            rows = slice(head * attention.attention_head_size, head * attention.attention_head_size + reserved)
            offset = OFFSETS[(head + (depth if heads == 1 else 0)) % len(OFFSETS)]
            for projection, shift in ((attention.key, 0), (attention.query, offset)):
                projection.weight[rows] = 0
                projection.weight[rows, :reserved] = NEIGHBOUR_GAIN * _rotation(shift * frequencies)


def _rotation(angles: Tensor) -> Tensor:
    """The matrix that turns the cosines and sines of one position into those of a position further on."""
    cos, sin = angles.cos().diag(), angles.sin().diag()
    return torch.cat([torch.cat([cos, -sin], dim=1), torch.cat([sin, cos], dim=1)])
