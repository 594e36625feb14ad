"""Starting values that spare a model its first hours. They come from counts, in seconds and with no gradient.

Embeddings start as a truncated SVD of the tokens' pointwise mutual information (PMI-SVD). A masked token can find
its neighbours only by position, and a random model has no notion of near. So attention heads start by looking one and
two tokens to each side, and one layer starts as a linear predictor of a token from what they see.

Shapes: V vocabulary, D width.
"""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from hubkit.tokenizer.encode import TokenStream

SPANS, SPAN_TOKENS = 256, 65_536  # pairs are counted in at most this many spans of this length
POWER_ITERATIONS = 2
RIDGE = 0.1
OFFSETS = (-1, 1, -2, 2)
CAUSAL_OFFSETS = (-1, -2, -1, -3)
CAUSAL_PREDICTOR_OFFSETS = (0, -1, 0, 0)  # the token itself tells most about the next
POSITION_DIMENSIONS = 32  # of embeddings with a position table, kept for position alone
POSITION_AMPLITUDE = 0.04
EARLY_GAIN, PREDICTOR_GAIN = 1.5, 2.5  # how sharply the heads that read it look
COUNTED_SCALE = 2.0  # times the usual size of an embedding
RANDOM_SHARE = 0.3
GELU_SHIFT = 2.0  # past this, GELU is nearly a straight line
LOGIT_GAIN = 2.0  # at a width of 256; a bolder prediction starts worse and learns faster


@dataclass(frozen=True)
class Counts:
    alone: np.ndarray  # (V,)
    pairs: dict[int, Any]  # by distance, sparse (V, V): how often the column's token follows the row's

    @classmethod
    def of(cls, stream: TokenStream) -> "Counts":
        from scipy import sparse  # slow to import, and only a new model needs it

        stride, size = max(SPAN_TOKENS, len(stream.ids) // SPANS), stream.vocab_size
        spans = [stream.ids[start : start + SPAN_TOKENS] for start in range(0, len(stream.ids), stride)]
        ids, pairs = np.concatenate(spans).astype(np.int64), {}
        for distance in (1, 2):
            codes, together = np.unique(ids[:-distance] * size + ids[distance:], return_counts=True)
            pairs[distance] = sparse.coo_array((together.astype(np.float32), np.divmod(codes, size)), (size, size))
        return cls(np.bincount(ids, minlength=size), pairs)


def token_vectors(counts: Counts, width: int) -> Tensor:
    """(V, width): a truncated SVD of how much more often than by chance each token precedes and follows each other.

    A token that never occurs gets zeros.
    """
    from scipy import sparse

    pairs, alone = counts.pairs[1], counts.alone
    strength = np.log1p(pairs.data * (alone.sum() / (2.0 * alone[pairs.row] * alone[pairs.col])))
    association = sparse.csr_array((strength.astype(np.float32), pairs.coords), pairs.shape)
    both = sparse.hstack([association, association.T], format="csr")  # (V, 2V)
    transposed, basis = both.T.tocsr(), torch.randn(len(alone), min(width + 9, len(alone)))
    for _ in range(POWER_ITERATIONS):
        basis = torch.linalg.qr(torch.from_numpy(both @ (transposed @ basis.numpy()))).Q.contiguous()
    projected = torch.from_numpy(transposed @ basis.numpy())
    squares, rotation = torch.linalg.eigh((projected.T @ projected).double())
    # The strongest component only tells frequent tokens from rare ones.
    vectors = (basis @ (rotation * squares.clamp(min=0) ** 0.25).float()).flip(1)[:, 1 : width + 1]
    vectors[torch.from_numpy(alone == 0)] = 0
    return torch.nn.functional.pad(vectors, (0, width - vectors.shape[1]))


@dataclass(frozen=True)
class Predictor:
    """`write @ read @ (neighbour - mean)` points at the tokens that are likely beside that neighbour."""

    read: Tensor  # (D, D), its most telling rows first
    write: Tensor  # (D, D), and columns
    mean: Tensor  # (D,)
    covariance: Tensor  # (D, D), of the tokens' states

    def variance(self, part: slice) -> float:
        both = self.write[:, part] @ self.read[part]
        return float((both @ self.covariance * both).sum()) / len(both)


def neighbour_predictors(counts: Counts, states: Tensor) -> dict[int, Predictor]:
    """By the neighbour's offset: the canonical correlations between the (V, D) states of two nearby tokens."""
    share = torch.from_numpy(counts.alone / counts.alone.sum()).float()
    mean = share @ states
    centred = states - mean
    covariance = centred.T @ (centred * share[:, None])
    spread, axes = torch.linalg.eigh(covariance)
    whiten = axes * (spread.clamp(min=0) + RIDGE * spread.mean() + 1e-6) ** -0.5 @ axes.T
    white, predictors = centred @ whiten, {}
    for distance, pairs in counts.pairs.items():
        earlier, strength, later = torch.linalg.svd(white.T @ torch.from_numpy(pairs @ white.numpy()) / pairs.sum())
        before, after = (whiten @ side * strength.sqrt() for side in (earlier, later.T))
        predictors[distance] = Predictor(after.T, before, mean, covariance)
        predictors[-distance] = Predictor(before.T, after, mean, covariance)
    return predictors


class Aim(NamedTuple):
    """A head that looks at a neighbour."""

    depth: int
    row: int  # its first, in the layer's projections
    offset: int
    predicts: bool


def pmi_svd_embeddings(table: Tensor, counts: Counts, reserved: int, usual_deviation: float) -> None:
    """Tokens with like neighbours start with like embeddings."""
    vectors = token_vectors(counts, table.shape[1] - reserved)
    lengths, usual_length = vectors.norm(dim=1, keepdim=True), usual_deviation * math.sqrt(vectors.shape[1])
    counted = COUNTED_SCALE * usual_length * vectors / lengths + RANDOM_SHARE * table[:, reserved:]
    table[:, reserved:] = torch.where(lengths > 1e-6, counted, table[:, reserved:])
    table[:, :reserved] = 0


def frequency_bias(model: Any, stream: TokenStream) -> None:
    model.get_output_embeddings().bias.copy_(torch.from_numpy(stream.log_frequencies()))


def output_from_counts(model: Any, stream: TokenStream) -> None:
    """For an output layer that is not tied to the embeddings."""
    frequency_bias(model, stream)
    table = model.get_output_embeddings().weight
    pmi_svd_embeddings(table, Counts.of(stream), 0, float(table.std()))


def embeddings_and_bias(model: Any, stream: TokenStream, reserved: int) -> tuple[Tensor, Counts]:
    """An encoder's first step. Return its embeddings, whose first `reserved` dimensions are left for position."""
    table, counts = model.get_input_embeddings().weight, Counts.of(stream)
    frequency_bias(model, stream)
    pmi_svd_embeddings(table, counts, reserved, model.config.initializer_range)
    return table, counts


def aimed_heads(config: Any, depths: Collection[int], causal: bool = False) -> Iterator[Aim]:
    """All heads of the first layer and of the one that predicts, and half of each other layer's."""
    heads, predicting = config.num_attention_heads, 0 if causal else max(depths)
    for depth in depths:
        offsets = OFFSETS if not causal else CAUSAL_PREDICTOR_OFFSETS if depth == predicting else CAUSAL_OFFSETS
        for head in range(heads if depth in (0, predicting) else max(1, heads // 2)):
            yield Aim(depth, head * config.hidden_size // heads, offsets[head % len(offsets)], depth == predicting)


def aim_by_position_table(
    table: Tensor, queries_and_keys: Mapping[int, Sequence[Tensor]], config: Any, length: int, causal: bool = False
) -> None:
    """The table holds cosines and sines. Keys copy them, and queries turn them by the head's offset."""
    reserved, slowest = POSITION_DIMENSIONS, 0.006 * min(1, 128 / length)
    frequencies = math.pi * torch.logspace(math.log10(0.6), math.log10(slowest), reserved // 2)
    angles = torch.arange(len(table))[:, None] * frequencies
    table.zero_()
    table[:, :reserved] = POSITION_AMPLITUDE * torch.cat([angles.cos(), angles.sin()], dim=1)
    for depth, row, offset, predicts in aimed_heads(config, queries_and_keys, causal):
        gain = PREDICTOR_GAIN if predicts else EARLY_GAIN
        for weight, shift in zip(queries_and_keys[depth], (offset, 0), strict=True):
            cos, sin = (shift * frequencies).cos().diag(), (shift * frequencies).sin().diag()
            rotation = torch.cat([torch.cat([cos, -sin], dim=1), torch.cat([sin, cos], dim=1)])
            weight[row : row + reserved] = F.pad(gain * rotation, (0, table.shape[1] - reserved))


def predict_from_neighbours(
    values: Sequence[Tensor],
    table: Tensor,
    counts: Counts,
    reserved: int,
    config: Any,
    size: float = 1.0,  # beside the unit size of a token's own state
    causal: bool = False,
) -> Tensor:
    """Each head adds the embedding that its neighbour makes likely, `size` in all. Return the mean state.

    `values` are the layer's value weight, its bias, and its output weight.
    """
    predictors = neighbour_predictors(counts, F.layer_norm(table, table.shape[1:])[:, reserved:])
    (value, value_bias, output), aims = values, list(aimed_heads(config, [0], causal))
    width, variance = len(value) // len(aims), 0.0
    for head, aim in enumerate(aims):
        lap = sum(earlier.offset == aim.offset for earlier in aims[:head])
        # A causal model predicts the token after its own.
        predictor, part = predictors[aim.offset - causal], slice(lap * width, (lap + 1) * width)
        read, write = predictor.read[part], predictor.write[:, part]
        rows = slice(aim.row, aim.row + len(read))
        value[rows], value_bias[rows] = F.pad(read, (reserved, 0)), -read @ predictor.mean
        output[:, rows] = F.pad(write, (0, 0, reserved, 0))
        variance += predictor.variance(part)
    for weights in values:
        weights *= (size**2 / max(variance, 1e-6)) ** 0.25
    return predictors[1].mean


def query_and_key(attention: Any) -> Sequence[Tensor]:
    return attention.query.weight, attention.key.weight


def identity_head(dense: Any, norm: Any, reserved: int) -> None:
    """The head passes the last layer's prediction on to the output, where a random one would scramble it."""
    dense.weight.copy_(torch.eye(len(dense.weight)))
    dense.weight[:reserved] = 0
    dense.bias.fill_(GELU_SHIFT)
    norm.weight.fill_(logit_gain(len(dense.weight)))


def logit_gain(width: int) -> float:
    return LOGIT_GAIN * math.sqrt(256 / width)
