"""Long encoders: the time and memory of a step beside the stock forward pass, and held-out loss at an equal time.

python benchmarks/long_documents.py CORPUS TOKENIZER [--lengths 512 2048 8192] [--seconds 12]

Both sides have the same weights, blocks, optimiser and precision, and no dropout. Stock ModernBERT has fused attention
and runs its head on the masked positions only, and stock Reformer has its reversible layers.
Performer has no stock side.
"""

import argparse
import json
import multiprocessing
import resource
import sys
import tempfile
from dataclasses import replace
from itertools import pairwise, product

import psutil
import torch
from transformers import AutoTokenizer

from hubkit.corpus.view import open_dataset
from hubkit.models.forward import IGNORED, build_model, set_dropout
from hubkit.models.hardware import choose_hardware
from hubkit.models.kinds import is_stock
from hubkit.tokenizer.loading import SpecialIds, token_stream
from hubkit.training import sizing
from hubkit.training.batches import MaskedBatches
from hubkit.training.loop import Schedule, fit
from hubkit.training.losses import summed_loss
from hubkit.training.pretrain import train

LONG = ("modernbert", "reformer", "performer")


def stock_loss(model, batch):
    labels = torch.full_like(batch["input_ids"], IGNORED).scatter(1, batch["positions"], batch["labels"])
    return model(input_ids=batch["input_ids"], labels=labels).loss * batch["label_counts"].sum()


def step(arguments, architecture, length, side):
    """In a process of its own, so that the peak is this model's."""
    tokenizer, hardware = AutoTokenizer.from_pretrained(arguments.tokenizer), choose_hardware()
    special, stream = SpecialIds.of(tokenizer), token_stream(open_dataset(arguments.corpus), "train", tokenizer)
    shape = replace(sizing.SIZES[arguments.size], vocab_size=len(tokenizer), length=length)
    torch.manual_seed(0)
    model, before = build_model(architecture, shape, special), psutil.Process().memory_info().rss
    model.sparse_prediction = True
    set_dropout(model, 0)
    batches = MaskedBatches(stream, special, length, max(arguments.lengths) // length, sizing.MASK_RATE, 0)
    plan, clock = Schedule(1e-4, 1 + arguments.steps, micro_batch=sizing.micro_batch(shape, hardware)), []
    loss = summed_loss if side == "hubkit" else stock_loss
    state = fit(model, batches, loss, plan, hardware, lambda state: clock.append(state.seconds))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return {
        "seconds a step": round(min(later - earlier for earlier, later in pairwise(clock)), 3),
        "peak MB above the model": round((peak - before) / 1e6),
        "first loss": round(state.losses[0], 3),
    }


def held_out(arguments, architecture, length):
    options = {"architecture": architecture, "length": length, "size": arguments.size, "time": arguments.seconds}
    with tempfile.TemporaryDirectory() as folder:
        model = train(arguments.corpus, out=f"{folder}/model", tokenizer=arguments.tokenizer, **options)
    return model.manifest.measured.training.model_dump(
        include={"steps", "tokens_seen", "held_out_loss", "baseline_loss", "hardware", "processors", "precision"}
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("tokenizer")
    parser.add_argument("--lengths", type=int, nargs="+", default=[512, 2048, 8192])
    parser.add_argument("--size", default="tiny", choices=sizing.SIZES)
    parser.add_argument("--steps", type=int, default=3, help="timed after one to warm up; the fastest counts")
    parser.add_argument("--seconds", type=float, default=12, help="of training, for each held-out loss; 0 for none")
    arguments = parser.parse_args()
    for length, architecture, side in product(arguments.lengths, LONG, ("hubkit", "stock")):
        if side == "stock" and not is_stock(architecture):
            continue
        with multiprocessing.get_context("fork").Pool(1) as pool:
            found = pool.apply(step, (arguments, architecture, length, side))
        print(json.dumps({"length": length, "model": f"{side} {architecture}", **found}), flush=True)
    for length, architecture in [*product(arguments.lengths, LONG), (min(arguments.lengths), "bert")] * bool(
        arguments.seconds
    ):
        found = held_out(arguments, architecture, length)
        print(json.dumps({"length": length, "model": architecture, **found}), flush=True)


if __name__ == "__main__":
    main()
