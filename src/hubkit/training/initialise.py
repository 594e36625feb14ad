"""Starting values that spare a model its first hours. Only values change, so the model stays stock.

A masked token can find its neighbours only by position, and a random model has no notion of near. So heads start
by looking one and two tokens to each side, and the last layer starts by guessing a token from what they see.
"""

import math
from collections.abc import Collection, Iterator
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from hubkit.tokenizer.encode import TokenStream
from hubkit.training.counts import Counts, neighbour_predictors, token_vectors

OFFSETS = (-1, 1, -2, 2)
POSITION_DIMENSIONS = 32  # of embeddings with a position table, kept for position alone
POSITION_AMPLITUDE = 0.04
EARLY_GAIN, LAST_GAIN = 1.5, 2.5  # how sharply the heads that read it look
ROTARY_PAIRS, ROTARY_GAIN = 12, 5.0
COUNTED_SCALE = 2.0  # times the usual size of an embedding
RANDOM_SHARE = 0.3
GUESS_SIZE = 1.0  # beside the unit size of a token's own state
GELU_SHIFT = 2.0  # past this, GELU is nearly a straight line
LOGIT_GAIN = 2.0  # at a width of 256; a bolder guess starts worse and learns faster
REFORMER_STATE_SIZE = 1.0  # nothing normalises its embeddings, and random layers would drown the usual 0.04
REFORMER_REACH = 128  # its local heads need tell no farther positions apart


@torch.no_grad()
def initialise(model: Any, stream: TokenStream, length: int) -> None:
    counts, kind = Counts.of(stream), model.config.model_type
    reserved, table = 0 if kind == "modernbert" else POSITION_DIMENSIONS, model.get_input_embeddings().weight
    _count_embeddings(table, counts, reserved, model.config.initializer_range)
    model.get_output_embeddings().bias.copy_(torch.from_numpy(stream.log_frequencies()))
    start = {"roberta": _start_bert, "bert": _start_bert, "modernbert": _start_modernbert, "reformer": _start_reformer}
    start[kind](model, table, counts, length)


def _start_bert(model: Any, table: Tensor, counts: Counts, length: int) -> None:
    embeddings, layers = model.base_model.embeddings, model.base_model.encoder.layer
    attentions = {depth: layer.attention.self for depth, layer in enumerate(layers)}
    _aim_by_position_table(embeddings.position_embeddings.weight, attentions, model.config, length)
    types = embeddings.token_type_embeddings.weight
    types[0], types[:, :POSITION_DIMENSIONS] = 0, 0
    types *= RANDOM_SHARE
    last = layers[-1].attention
    values = last.self.value.weight, last.self.value.bias, last.output.dense.weight
    _guess_from_neighbours(*values, table, counts, POSITION_DIMENSIONS, model.config.num_attention_heads)
    if model.config.model_type == "bert":
        _pass_on(model.cls.predictions.transform.dense, model.cls.predictions.transform.LayerNorm, POSITION_DIMENSIONS)
    else:
        _pass_on(model.lm_head.dense, model.lm_head.layer_norm, POSITION_DIMENSIONS)


def _start_modernbert(model: Any, table: Tensor, counts: Counts, _length: int) -> None:
    _aim_by_rotation(model.model)
    last = model.model.layers[-1].attn
    values = last.Wqkv.weight.chunk(3)[2], last.Wqkv.bias.chunk(3)[2], last.Wo.weight
    _guess_from_neighbours(*values, table, counts, 0, model.config.num_attention_heads)
    _pass_on(model.head.dense, model.head.norm, 0)


def _start_reformer(model: Any, table: Tensor, counts: Counts, _length: int) -> None:
    """Only local layers can be aimed: a hashed one's queries are also its keys."""
    config, encoder, width = model.config, model.reformer.encoder, model.config.hidden_size
    local = {
        depth: layer.attention for depth, layer in enumerate(encoder.layers) if config.attn_layers[depth] == "local"
    }
    places = model.reformer.embeddings.position_embeddings.embedding.weight
    _aim_by_position_table(places, {depth: one.self_attention for depth, one in local.items()}, config, REFORMER_REACH)
    last = local[max(local)]
    values = last.self_attention.value.weight, torch.zeros(width), last.output.dense.weight
    mean = _guess_from_neighbours(*values, table, counts, POSITION_DIMENSIONS, config.num_attention_heads)
    last.layer_norm.bias[POSITION_DIMENSIONS:] = -mean  # its projections have no bias
    last.output.dense.weight *= REFORMER_STATE_SIZE
    # The output layer is not tied to the embeddings. It reads two streams, and the guess is in the first.
    model.lm_head.decoder.weight.copy_(F.pad(table, (0, width)))
    encoder.layer_norm.weight.fill_(_logit_gain(width) / 2)  # the other stream is nearly empty at a mask
    scale = REFORMER_STATE_SIZE / (COUNTED_SCALE * config.initializer_range)
    table *= scale
    places *= scale


def _pass_on(dense: Any, norm: Any, reserved: int) -> None:
    """The head passes the last layer's guess on to the output, where a random one would scramble it."""
    dense.weight.copy_(torch.eye(len(dense.weight)))
    dense.weight[:reserved] = 0
    dense.bias.fill_(GELU_SHIFT)
    norm.weight.fill_(_logit_gain(len(dense.weight)))


def _logit_gain(width: int) -> float:
    return LOGIT_GAIN * math.sqrt(256 / width)


def _count_embeddings(table: Tensor, counts: Counts, reserved: int, usual_deviation: float) -> None:
    """Tokens with like neighbours start with like embeddings."""
    vectors = token_vectors(counts, table.shape[1] - reserved)
    lengths, usual_length = vectors.norm(dim=1, keepdim=True), usual_deviation * math.sqrt(vectors.shape[1])
    counted = COUNTED_SCALE * usual_length * vectors / lengths + RANDOM_SHARE * table[:, reserved:]
    table[:, reserved:] = torch.where(lengths > 1e-6, counted, table[:, reserved:])
    table[:, :reserved] = 0


def _aimed_heads(config: Any, depths: Collection[int]) -> Iterator[tuple[int, int, int]]:
    """The layer, first row and offset of each head that looks at a neighbour. Half of a middle layer stays free."""
    heads, last = config.num_attention_heads, max(depths)
    for depth in depths:
        for head in range(heads if depth in (0, last) else max(1, heads // 2)):
            yield depth, head * config.hidden_size // heads, OFFSETS[head % len(OFFSETS)]


def _aim_by_position_table(table: Tensor, attentions: dict[int, Any], config: Any, length: int) -> None:
    """The table holds cosines and sines. Keys copy them, and queries turn them by the head's offset."""
    reserved, slowest = POSITION_DIMENSIONS, 0.006 * min(1, 128 / length)
    frequencies = math.pi * torch.logspace(math.log10(0.6), math.log10(slowest), reserved // 2)
    angles = torch.arange(len(table))[:, None] * frequencies
    table.zero_()
    table[:, :reserved] = POSITION_AMPLITUDE * torch.cat([angles.cos(), angles.sin()], dim=1)
    for depth, row, offset in _aimed_heads(config, attentions):
        attention, gain = attentions[depth], LAST_GAIN if depth == max(attentions) else EARLY_GAIN
        for projection, shift in ((attention.key, 0), (attention.query, offset)):
            cos, sin = (shift * frequencies).cos().diag(), (shift * frequencies).sin().diag()
            rotation = torch.cat([torch.cat([cos, -sin], dim=1), torch.cat([sin, cos], dim=1)])
            projection.weight[row : row + reserved] = F.pad(gain * rotation, (0, table.shape[1] - reserved))


def _aim_by_rotation(encoder: Any) -> None:
    """Rotary attention turns constant queries and keys by position, so a bias alone aims a head."""
    for depth, row, offset in _aimed_heads(encoder.config, range(len(encoder.layers))):
        layer = encoder.layers[depth]
        frequencies = getattr(encoder.rotary_emb, f"{layer.attention_type}_inv_freq")
        rows, angles = row + torch.arange(ROTARY_PAIRS), offset * frequencies[:ROTARY_PAIRS]
        query, key, _ = layer.attn.Wqkv.bias.chunk(3)
        query[rows], query[rows + len(frequencies)] = ROTARY_GAIN * angles.cos(), ROTARY_GAIN * angles.sin()
        key[rows] = ROTARY_GAIN


def _guess_from_neighbours(
    value: Tensor, value_bias: Tensor, output: Tensor, table: Tensor, counts: Counts, reserved: int, heads: int
) -> Tensor:
    """Each head of the last layer adds the embedding that its neighbour makes likely. Return the mean state."""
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
    return predictors[1].mean
