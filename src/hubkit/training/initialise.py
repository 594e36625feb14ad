"""Starting values that spare a model its first hours. Only values change, so the model stays stock.

A masked token can find its neighbours only by position, and a random model has no notion of near. So heads start
by looking one and two tokens to each side, and one layer starts by guessing a token from what they see.
"""

import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from hubkit.tokenizer.encode import TokenStream
from hubkit.training.counts import Counts
from hubkit.training.neighbours import (
    COUNTED_SCALE,
    POSITION_DIMENSIONS,
    RANDOM_SHARE,
    aim_by_position_table,
    aim_by_rotation,
    count_embeddings,
    guess_from_neighbours,
)

GUESS_SIZE = 1.0  # beside the unit size of a token's own state
GELU_SHIFT = 2.0  # past this, GELU is nearly a straight line
LOGIT_GAIN = 2.0  # at a width of 256; a bolder guess starts worse and learns faster
GPT2_GUESS_SIZE = 0.1  # nothing normalises its embeddings, whose size is 0.04
GPT2_FREQUENCY_GAIN = 40.0  # brings a log-frequency down to that size
REFORMER_STATE_SIZE = 1.0  # nothing normalises its embeddings, and random layers would drown the usual 0.04
REFORMER_REACH = 128  # its local heads need tell no farther positions apart


@torch.no_grad()
def initialise(model: Any, stream: TokenStream, length: int) -> None:
    kind, frequencies = model.config.model_type, torch.from_numpy(stream.log_frequencies())
    if kind == "gpt2":
        _start_gpt2(model, Counts.of(stream), frequencies, length)
        return
    model.get_output_embeddings().bias.copy_(frequencies)
    if kind == "gru":  # the baseline stays as textbooks have it
        return
    reserved, table = 0 if kind == "modernbert" else POSITION_DIMENSIONS, model.get_input_embeddings().weight
    count_embeddings(table, counts := Counts.of(stream), reserved, model.config.initializer_range)
    start = {"roberta": _start_bert, "bert": _start_bert, "modernbert": _start_modernbert, "reformer": _start_reformer}
    start[kind](model, table, counts, length)


def _start_gpt2(model: Any, counts: Counts, frequencies: Tensor, length: int) -> None:
    body, config, reserved = model.transformer, model.config, POSITION_DIMENSIONS + 1
    table = body.wte.weight
    count_embeddings(table, counts, reserved, config.initializer_range)
    # It has no output bias, so the last reserved dimension holds frequencies, and the last norm turns them on.
    table[:, reserved - 1] = (frequencies - frequencies.exp() @ frequencies) / GPT2_FREQUENCY_GAIN
    body.ln_f.bias[reserved - 1] = GPT2_FREQUENCY_GAIN
    body.ln_f.weight[:reserved], body.ln_f.weight[reserved:] = 0, _logit_gain(config.hidden_size)
    projections = [block.attn.c_attn.weight.T.chunk(3) for block in body.h]  # its weights are stored transposed
    aim_by_position_table(body.wpe.weight, {d: three[:2] for d, three in enumerate(projections)}, config, length, True)
    first = body.h[0].attn
    values = projections[0][2], first.c_attn.bias.chunk(3)[2], first.c_proj.weight.T
    guess_from_neighbours(values, table, counts, reserved, config, GPT2_GUESS_SIZE, causal=True)


def _start_bert(model: Any, table: Tensor, counts: Counts, length: int) -> None:
    embeddings, layers = model.base_model.embeddings, model.base_model.encoder.layer
    attentions = {depth: _query_and_key(layer.attention.self) for depth, layer in enumerate(layers)}
    aim_by_position_table(embeddings.position_embeddings.weight, attentions, model.config, length)
    types = embeddings.token_type_embeddings.weight
    types[0], types[:, :POSITION_DIMENSIONS] = 0, 0
    types *= RANDOM_SHARE
    last = layers[-1].attention
    values = last.self.value.weight, last.self.value.bias, last.output.dense.weight
    guess_from_neighbours(values, table, counts, POSITION_DIMENSIONS, model.config, GUESS_SIZE)
    if model.config.model_type == "bert":
        _pass_on(model.cls.predictions.transform.dense, model.cls.predictions.transform.LayerNorm, POSITION_DIMENSIONS)
    else:
        _pass_on(model.lm_head.dense, model.lm_head.layer_norm, POSITION_DIMENSIONS)


def _start_modernbert(model: Any, table: Tensor, counts: Counts, _length: int) -> None:
    aim_by_rotation(model.model)
    last = model.model.layers[-1].attn
    values = last.Wqkv.weight.chunk(3)[2], last.Wqkv.bias.chunk(3)[2], last.Wo.weight
    guess_from_neighbours(values, table, counts, 0, model.config, GUESS_SIZE)
    _pass_on(model.head.dense, model.head.norm, 0)


def _start_reformer(model: Any, table: Tensor, counts: Counts, _length: int) -> None:
    """Only local layers can be aimed: a hashed one's queries are also its keys."""
    config, encoder, width = model.config, model.reformer.encoder, model.config.hidden_size
    local = {
        depth: layer.attention for depth, layer in enumerate(encoder.layers) if config.attn_layers[depth] == "local"
    }
    places = model.reformer.embeddings.position_embeddings.embedding.weight
    attentions = {depth: _query_and_key(one.self_attention) for depth, one in local.items()}
    aim_by_position_table(places, attentions, config, REFORMER_REACH)
    last = local[max(local)]
    values = last.self_attention.value.weight, torch.zeros(width), last.output.dense.weight
    mean = guess_from_neighbours(values, table, counts, POSITION_DIMENSIONS, config, GUESS_SIZE)
    last.layer_norm.bias[POSITION_DIMENSIONS:] = -mean  # its projections have no bias
    last.output.dense.weight *= REFORMER_STATE_SIZE
    # The output layer is not tied to the embeddings. It reads two streams, and the guess is in the first.
    model.lm_head.decoder.weight.copy_(F.pad(table, (0, width)))
    encoder.layer_norm.weight.fill_(_logit_gain(width) / 2)  # the other stream is nearly empty at a mask
    scale = REFORMER_STATE_SIZE / (COUNTED_SCALE * config.initializer_range)
    table *= scale
    places *= scale


def _query_and_key(attention: Any) -> Sequence[Tensor]:
    return attention.query.weight, attention.key.weight


def _pass_on(dense: Any, norm: Any, reserved: int) -> None:
    """The head passes the last layer's guess on to the output, where a random one would scramble it."""
    dense.weight.copy_(torch.eye(len(dense.weight)))
    dense.weight[:reserved] = 0
    dense.bias.fill_(GELU_SHIFT)
    norm.weight.fill_(_logit_gain(len(dense.weight)))


def _logit_gain(width: int) -> float:
    return LOGIT_GAIN * math.sqrt(256 / width)
