"""New causal models, their tokenizer's framing, and their starting values."""

import math
from typing import Any

import torch
import transformers
from tokenizers import processors
from torch.nn import functional as F

from hubkit.tokenizer.encode import TokenStream
from hubkit.training.architectures import HEAD_WIDTH
from hubkit.training.blocks import SpecialIds, end_id
from hubkit.training.counts import Counts, neighbour_predictors, token_vectors
from hubkit.training.gru import GruConfig, GruForCausalLM
from hubkit.training.loading import quiet_transformers
from hubkit.training.sizing import Shape

K = dict(
    guess=0.1,
    logit=2.0,
    scale=2.0,
    early=1.5,
    last=2.5,
    bias=20.0,
    offsets=(0, -1, 0, 0),
    early_offsets=(-1, -2, -1, -3),
    first=True,
)


def causal_model(architecture: str, shape: Shape, special: SpecialIds) -> Any:
    quiet_transformers()
    shared = {
        "vocab_size": shape.vocab_size,
        "hidden_size": shape.width,
        "num_hidden_layers": shape.layers,
        "max_position_embeddings": shape.length,
        "bos_token_id": special.start,
        "eos_token_id": special.end,
        "pad_token_id": special.pad,
    }
    if architecture == "gru":
        return GruForCausalLM(GruConfig(**shared))
    # The default activation is an approximation of this one, and slower.
    config = transformers.GPT2Config(n_head=shape.width // HEAD_WIDTH, activation_function="gelu", **shared)
    return transformers.GPT2LMHeadModel(config)


def make_tokenizer_causal(tokenizer: Any) -> None:
    """A prompt follows the end token, as a document does in training, and is not closed by one."""
    end = end_id(tokenizer)
    text = tokenizer.convert_ids_to_tokens(end)
    tokenizer.bos_token = tokenizer.eos_token = text
    tokenizer.mask_token = tokenizer.cls_token = None
    tokenizer.model_input_names = ["input_ids", "attention_mask"]
    tokenizer.backend_tokenizer.post_processor = processors.TemplateProcessing(
        single=["end", "$A"],
        pair=["end", "$A", "end", "$B"],
        special_tokens=[{"id": "end", "ids": [end], "tokens": [text]}],
    )


@torch.no_grad()
def initialise_causal(model: Any, stream: TokenStream, length: int) -> None:
    frequencies = torch.from_numpy(stream.log_frequencies())
    if isinstance(model, GruForCausalLM):
        model.output.bias.copy_(frequencies)
        return
    body, counts, R = model.transformer, Counts.of(stream), 32
    table, D = body.wte.weight, model.config.n_embd
    res = R + 1
    vectors = token_vectors(counts, D - res)
    lengths = vectors.norm(dim=1, keepdim=True)
    counted = K["scale"] * 0.02 * math.sqrt(D - res) * vectors / lengths + 0.3 * table[:, res:]
    table[:, res:] = torch.where(lengths > 1e-6, counted, table[:, res:])
    table[:, :R] = 0
    table[:, R] = (frequencies - frequencies.exp() @ frequencies) / K["bias"] / 2
    body.ln_f.weight.fill_(K["logit"])
    body.ln_f.weight[:res] = 0
    body.ln_f.bias[R] = K["bias"] * 2
    fr = math.pi * torch.logspace(math.log10(0.6), math.log10(0.006 * min(1, 128 / length)), R // 2)
    angles = torch.arange(length)[:, None] * fr
    body.wpe.weight.zero_()
    body.wpe.weight[:, :R] = 0.04 * torch.cat([angles.cos(), angles.sin()], dim=1)
    H, L = model.config.n_head, len(body.h)
    G = 0 if K["first"] else L - 1
    for depth, block in enumerate(body.h):
        q, k, v = block.attn.c_attn.weight.T.chunk(3)
        for head in range(H if depth in (0, G) else max(1, H // 2)):
            offset = K["offsets" if depth == G else "early_offsets"][head % 4]
            for w, shift in ((k, 0), (q, offset)):
                cos, sin = (shift * fr).cos().diag(), (shift * fr).sin().diag()
                rot = torch.cat([torch.cat([cos, -sin], dim=1), torch.cat([sin, cos], dim=1)])
                w[head * 64 : head * 64 + R] = F.pad(K["last" if depth == G else "early"] * rot, (0, D - R))
    attn = body.h[G].attn
    value, vb, output = attn.c_attn.weight.T.chunk(3)[2], attn.c_attn.bias.chunk(3)[2], attn.c_proj.weight.T
    predictors = neighbour_predictors(counts, F.layer_norm(table, table.shape[1:])[:, res:])
    variance, offs = 0.0, [K["offsets"][h % 4] for h in range(H)]
    for head, offset in enumerate(offs):
        lap = offs[:head].count(offset)
        predictor, part = predictors[offset - 1], slice(lap * 64, lap * 64 + 64)
        read, write = predictor.read[part], predictor.write[:, part]
        rows = slice(head * 64, head * 64 + len(read))
        value[rows], vb[rows] = F.pad(read, (res, 0)), -read @ predictor.mean
        output[:, rows] = F.pad(write, (0, 0, res, 0))
        variance += predictor.variance(part)
    for weights in (value, vb, output):
        weights *= (K["guess"] ** 2 / max(variance, 1e-6)) ** 0.25
