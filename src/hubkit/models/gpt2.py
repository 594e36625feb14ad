"""GPT-2. Its own forward pass is used: every position is scored, so there is no work to skip."""

from typing import Any

import torch
import transformers

from hubkit.models import initialise as init
from hubkit.models.architecture import HEAD_WIDTH, Architecture, Corpus, Shape
from hubkit.tokenizer.loading import SpecialIds

PREDICTION_SIZE = 0.1  # nothing normalises its embeddings, whose size is 0.04
FREQUENCY_GAIN = 40.0  # brings a log-frequency down to that size


def build(shape: Shape, special: SpecialIds) -> Any:
    config = transformers.GPT2Config(
        num_hidden_layers=shape.layers,
        max_position_embeddings=shape.length,
        n_head=shape.width // HEAD_WIDTH,
        activation_function="gelu",  # the default is an approximation of this one, and slower
        **shape.config(special),
    )
    return transformers.GPT2LMHeadModel(config)


def initialise(model: Any, corpus: Corpus) -> None:
    body, config, reserved = model.transformer, model.config, init.POSITION_DIMENSIONS + 1
    table, counts = body.wte.weight, init.Counts.of(corpus.stream)
    init.pmi_svd_embeddings(table, counts, reserved, config.initializer_range)
    # It has no output bias, so the last reserved dimension holds frequencies, and the last norm turns them on.
    frequencies = torch.from_numpy(corpus.stream.log_frequencies())
    table[:, reserved - 1] = (frequencies - frequencies.exp() @ frequencies) / FREQUENCY_GAIN
    body.ln_f.bias[reserved - 1] = FREQUENCY_GAIN
    body.ln_f.weight[:reserved], body.ln_f.weight[reserved:] = 0, init.logit_gain(config.hidden_size)
    projections = [block.attn.c_attn.weight.T.chunk(3) for block in body.h]  # its weights are stored transposed
    attentions = {depth: three[:2] for depth, three in enumerate(projections)}
    init.aim_by_position_table(body.wpe.weight, attentions, config, corpus.length, causal=True)
    first = body.h[0].attn
    values = projections[0][2], first.c_attn.bias.chunk(3)[2], first.c_proj.weight.T
    init.predict_from_neighbours(values, table, counts, reserved, config, PREDICTION_SIZE, causal=True)


GPT2 = Architecture(build, initialise)
