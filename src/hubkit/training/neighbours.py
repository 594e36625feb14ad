"""The pieces of a counted start: embeddings from counts, heads that look at neighbours, and a guess from them."""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from hubkit.training.counts import Counts, neighbour_predictors, token_vectors

OFFSETS = (-1, 1, -2, 2)
CAUSAL_OFFSETS = (-1, -2, -1, -3)
CAUSAL_GUESS_OFFSETS = (0, -1, 0, 0)  # the token itself tells most about the next
POSITION_DIMENSIONS = 32  # of embeddings with a position table, kept for position alone
POSITION_AMPLITUDE = 0.04
EARLY_GAIN, GUESS_GAIN = 1.5, 2.5  # how sharply the heads that read it look
ROTARY_PAIRS, ROTARY_GAIN = 12, 5.0
COUNTED_SCALE = 2.0  # times the usual size of an embedding
RANDOM_SHARE = 0.3


class Aim(NamedTuple):
    """A head that looks at a neighbour."""

    depth: int
    row: int  # its first, in the layer's projections
    offset: int
    guesses: bool


def count_embeddings(table: Tensor, counts: Counts, reserved: int, usual_deviation: float) -> None:
    """Tokens with like neighbours start with like embeddings."""
    vectors = token_vectors(counts, table.shape[1] - reserved)
    lengths, usual_length = vectors.norm(dim=1, keepdim=True), usual_deviation * math.sqrt(vectors.shape[1])
    counted = COUNTED_SCALE * usual_length * vectors / lengths + RANDOM_SHARE * table[:, reserved:]
    table[:, reserved:] = torch.where(lengths > 1e-6, counted, table[:, reserved:])
    table[:, :reserved] = 0


def aimed_heads(config: Any, depths: Collection[int], causal: bool = False) -> Iterator[Aim]:
    """All heads of the first layer and of the one that guesses, and half of each other layer's."""
    heads, guessing = config.num_attention_heads, 0 if causal else max(depths)
    for depth in depths:
        offsets = OFFSETS if not causal else CAUSAL_GUESS_OFFSETS if depth == guessing else CAUSAL_OFFSETS
        for head in range(heads if depth in (0, guessing) else max(1, heads // 2)):
            yield Aim(depth, head * config.hidden_size // heads, offsets[head % len(offsets)], depth == guessing)


def aim_by_position_table(
    table: Tensor, queries_and_keys: dict[int, Sequence[Tensor]], config: Any, length: int, causal: bool = False
) -> None:
    """The table holds cosines and sines. Keys copy them, and queries turn them by the head's offset."""
    reserved, slowest = POSITION_DIMENSIONS, 0.006 * min(1, 128 / length)
    frequencies = math.pi * torch.logspace(math.log10(0.6), math.log10(slowest), reserved // 2)
    angles = torch.arange(len(table))[:, None] * frequencies
    table.zero_()
    table[:, :reserved] = POSITION_AMPLITUDE * torch.cat([angles.cos(), angles.sin()], dim=1)
    for depth, row, offset, guesses in aimed_heads(config, queries_and_keys, causal):
        gain = GUESS_GAIN if guesses else EARLY_GAIN
        for weight, shift in zip(queries_and_keys[depth], (offset, 0), strict=True):
            cos, sin = (shift * frequencies).cos().diag(), (shift * frequencies).sin().diag()
            rotation = torch.cat([torch.cat([cos, -sin], dim=1), torch.cat([sin, cos], dim=1)])
            weight[row : row + reserved] = F.pad(gain * rotation, (0, table.shape[1] - reserved))


def aim_by_rotation(encoder: Any) -> None:
    """Rotary attention turns constant queries and keys by position, so a bias alone aims a head."""
    for depth, row, offset, _ in aimed_heads(encoder.config, range(len(encoder.layers))):
        layer = encoder.layers[depth]
        frequencies = getattr(encoder.rotary_emb, f"{layer.attention_type}_inv_freq")
        rows, angles = row + torch.arange(ROTARY_PAIRS), offset * frequencies[:ROTARY_PAIRS]
        query, key, _ = layer.attn.Wqkv.bias.chunk(3)
        query[rows], query[rows + len(frequencies)] = ROTARY_GAIN * angles.cos(), ROTARY_GAIN * angles.sin()
        key[rows] = ROTARY_GAIN


def guess_from_neighbours(
    values: Sequence[Tensor],
    table: Tensor,
    counts: Counts,
    reserved: int,
    config: Any,
    size: float,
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
        # A causal model guesses the token after its own.
        predictor, part = predictors[aim.offset - causal], slice(lap * width, (lap + 1) * width)
        read, write = predictor.read[part], predictor.write[:, part]
        rows = slice(aim.row, aim.row + len(read))
        value[rows], value_bias[rows] = F.pad(read, (reserved, 0)), -read @ predictor.mean
        output[:, rows] = F.pad(write, (0, 0, reserved, 0))
        variance += predictor.variance(part)
    for weights in values:
        weights *= (size**2 / max(variance, 1e-6)) ** 0.25
    return predictors[1].mean
