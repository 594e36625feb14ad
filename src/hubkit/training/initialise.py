"""Starting values that spare a model its first hours. Only values change, so the model stays stock.

A masked token can find its neighbours only by position, and a random model has no notion of near. So heads start
by looking one and two tokens to each side, and the last layer starts by guessing a token from what they see.
"""

import math
from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from hubkit.tokenizer.encode import TokenStream
from hubkit.training.counts import Counts, neighbour_predictors, token_vectors

OFFSETS = (-1, 1, -2, 2)
POSITION_DIMENSIONS = 32  # of RoBERTa's embeddings, kept for position alone
POSITION_AMPLITUDE = 0.04
EARLY_GAIN, LAST_GAIN = 1.5, 2.5  # how sharply RoBERTa's heads look
ROTARY_PAIRS, ROTARY_GAIN = 12, 5.0
COUNTED_SCALE = 2.0  # times the usual size of an embedding
RANDOM_SHARE = 0.3
GUESS_SIZE = 1.0  # beside the unit size of a token's own state
GELU_SHIFT = 2.0  # past this, GELU is nearly a straight line
LOGIT_GAIN = 2.0  # at a width of 256; a bolder guess starts worse and learns faster


@torch.no_grad()
def initialise(model: Any, stream: TokenStream, length: int) -> None:
    counts, roberta = Counts.of(stream), model.config.model_type == "roberta"
    reserved, table = POSITION_DIMENSIONS if roberta else 0, model.get_input_embeddings().weight
    _count_embeddings(table, counts, reserved, model.config.initializer_range)
    model.get_output_embeddings().bias.copy_(torch.from_numpy(stream.log_frequencies()))
    if roberta:
        _aim_by_position_table(model.roberta, length)
        last, head, norm = model.roberta.encoder.layer[-1].attention, model.lm_head.dense, model.lm_head.layer_norm
        values = last.self.value.weight, last.self.value.bias, last.output.dense.weight
    else:
        _aim_by_rotation(model.model)
        last, head, norm = model.model.layers[-1].attn, model.head.dense, model.head.norm
        values = last.Wqkv.weight.chunk(3)[2], last.Wqkv.bias.chunk(3)[2], last.Wo.weight
    _guess_from_neighbours(*values, table, counts, reserved, model.config.num_attention_heads)
    # The head passes that guess on to the output, where a random one would scramble it.
    head.weight.copy_(torch.eye(len(head.weight)))
    head.weight[:reserved] = 0
    head.bias.fill_(GELU_SHIFT)
    norm.weight.fill_(LOGIT_GAIN * math.sqrt(256 / len(head.weight)))


def _count_embeddings(table: Tensor, counts: Counts, reserved: int, usual_deviation: float) -> None:
    """Tokens with like neighbours start with like embeddings."""
    vectors = token_vectors(counts, table.shape[1] - reserved)
    lengths, usual_length = vectors.norm(dim=1, keepdim=True), usual_deviation * math.sqrt(vectors.shape[1])
    counted = COUNTED_SCALE * usual_length * vectors / lengths + RANDOM_SHARE * table[:, reserved:]
    table[:, reserved:] = torch.where(lengths > 1e-6, counted, table[:, reserved:])
    table[:, :reserved] = 0


def _aimed_heads(config: Any) -> Iterator[tuple[int, int, int]]:
    """The layer, first row and offset of each head that looks at a neighbour. Half of a middle layer stays free."""
    heads, last = config.num_attention_heads, config.num_hidden_layers - 1
    for depth in range(last + 1):
        for head in range(heads if depth in (0, last) else max(1, heads // 2)):
            yield depth, head * config.hidden_size // heads, OFFSETS[head % len(OFFSETS)]


def _aim_by_position_table(encoder: Any, length: int) -> None:
    """The table holds cosines and sines. Keys copy them, and queries turn them by the head's offset."""
    reserved, table = POSITION_DIMENSIONS, encoder.embeddings.position_embeddings.weight
    slowest = 0.006 * min(1, 128 / length)
    frequencies = math.pi * torch.logspace(math.log10(0.6), math.log10(slowest), reserved // 2)
    angles = torch.arange(len(table))[:, None] * frequencies
    table.zero_()
    table[:, :reserved] = POSITION_AMPLITUDE * torch.cat([angles.cos(), angles.sin()], dim=1)
    encoder.embeddings.token_type_embeddings.weight.zero_()
    for depth, row, offset in _aimed_heads(encoder.config):
        attention = encoder.encoder.layer[depth].attention.self
        gain = LAST_GAIN if depth == encoder.config.num_hidden_layers - 1 else EARLY_GAIN
        for projection, shift in ((attention.key, 0), (attention.query, offset)):
            cos, sin = (shift * frequencies).cos().diag(), (shift * frequencies).sin().diag()
            rotation = torch.cat([torch.cat([cos, -sin], dim=1), torch.cat([sin, cos], dim=1)])
            projection.weight[row : row + reserved] = F.pad(gain * rotation, (0, table.shape[1] - reserved))


def _aim_by_rotation(encoder: Any) -> None:
    """Rotary attention turns constant queries and keys by position, so a bias alone aims a head."""
    for depth, row, offset in _aimed_heads(encoder.config):
        layer = encoder.layers[depth]
        frequencies = getattr(encoder.rotary_emb, f"{layer.attention_type}_inv_freq")
        rows, angles = row + torch.arange(ROTARY_PAIRS), offset * frequencies[:ROTARY_PAIRS]
        query, key, _ = layer.attn.Wqkv.bias.chunk(3)
        query[rows], query[rows + len(frequencies)] = ROTARY_GAIN * angles.cos(), ROTARY_GAIN * angles.sin()
        key[rows] = ROTARY_GAIN


def _guess_from_neighbours(
    value: Tensor, value_bias: Tensor, output: Tensor, table: Tensor, counts: Counts, reserved: int, heads: int
) -> None:
    """Each head of the last layer adds the embedding that its neighbour makes likely."""
    predictors = neighbour_predictors(counts, F.layer_norm(table, table.shape[1:])[:, reserved:])
    width, variance = len(value) // heads, 0.0
    for head in range(heads):
        lap, turn = divmod(head, len(OFFSETS))
        predictor, part = predictors[OFFSETS[turn]], slice(lap * width, (lap + 1) * width)
        read, write = predictor.read[part], predictor.write[:, part]
        rows = slice(head * width, head * width + len(read))
        value[rows], value_bias[rows] = F.pad(read, (reserved, 0)), -read @ predictor.mean
        output[:, rows] = F.pad(write, (0, 0, reserved, 0))
        variance += predictor.variance(part)
    for weights in (value, value_bias, output):
        weights *= (GUESS_SIZE**2 / max(variance, 1e-6)) ** 0.25
