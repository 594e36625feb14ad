"""The GPU tests, then hubkit's throughput beside that of a stock Trainer set up as in `run_mlm`, on the same card.

    python benchmarks/gpu.py CORPUS --peak-tflops 989

The peak is the card's dense bf16 or fp16 figure: 989 for an H100 SXM, 312 for an A100 and 65 for a T4.
Compiling and the first steps are left out on both sides. Without a GPU, `--size tiny` shows that the script runs.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import torch
import transformers
from pretraining_stock import Pace

import hubkit
from hubkit.corpus.view import open_dataset
from hubkit.models.forward import build_model, set_dropout
from hubkit.models.hardware import choose_hardware
from hubkit.tokenizer.loading import SpecialIds, token_stream
from hubkit.training import sizing
from hubkit.training.batches import MaskedBatches
from hubkit.training.loop import Schedule, fit
from hubkit.training.losses import summed_loss

GOAL = 0.4  # of the card's peak


def hubkit_pace(model, batches, steps, hardware):
    ends = []
    loss = hardware.compiled(summed_loss)
    fit(model, batches, loss, Schedule(1e-4, steps), hardware, lambda state: ends.append(state.seconds))
    return float(np.median(np.diff(ends)))


def stock_pace(model, batches, steps, hardware, tokenizer, out):
    length, rows = batches.length, batches.batch_size
    blocks, pace = np.resize(batches.stream.ids, (rows * steps, length)).astype(np.int64), Pace()
    arguments = transformers.TrainingArguments(
        out,
        per_device_train_batch_size=rows,
        max_steps=steps,
        bf16=hardware.precision == "bf16",
        fp16=hardware.precision == "fp16",
        use_cpu=hardware.device.type == "cpu",
        torch_compile=hardware.device.type == "cuda",
        dataloader_num_workers=4 * (hardware.device.type == "cuda"),
        save_strategy="no",
        disable_tqdm=True,
    )
    collator = transformers.DataCollatorForLanguageModeling(tokenizer, mlm_probability=sizing.MASK_RATE)
    transformers.Trainer(model, arguments, collator, list(torch.from_numpy(blocks)), callbacks=[pace]).train()
    return pace.seconds_a_step()


def useful_operations(shape):
    """For one token, forward and back. The last layer counts only the positions that need it."""
    layer = 12 * shape.width**2 + 2 * shape.length * shape.width
    last = 2 * shape.width**2 + sizing.MASK_RATE * (layer - 2 * shape.width**2)
    return 6 * ((shape.layers - 1) * layer + last + sizing.MASK_RATE * shape.vocab_size * shape.width)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--peak-tflops", type=float, required=True)
    parser.add_argument("--size", default="base", choices=sizing.SIZES)
    parser.add_argument("--batch", type=int, default=64, help="16 fits a T4")
    parser.add_argument("--steps", type=int, default=60)
    options = parser.parse_args()
    tests = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", Path(__file__).parents[1] / "tests/training/test_gpu.py"]
    )
    shape, hardware, view = sizing.SIZES[options.size], choose_hardware(), open_dataset(options.corpus)
    with tempfile.TemporaryDirectory() as scratch:
        trained = hubkit.train_tokenizer(view, out=Path(scratch) / "tokenizer", vocab_size=shape.vocab_size)
        tokenizer = transformers.AutoTokenizer.from_pretrained(trained.path)
        special, stream = SpecialIds.of(tokenizer), token_stream(view, "train", tokenizer)
        batches = MaskedBatches(stream, special, shape.length, options.batch, sizing.MASK_RATE, 0)
        for architecture in ("roberta", "modernbert"):
            models = [build_model(architecture, shape, special) for _ in range(2)]
            for model in models:
                set_dropout(model, 0.0)
            ours = batches.tokens_read(1) / hubkit_pace(models.pop(), batches, options.steps, hardware)
            stock = batches.tokens_read(1) / stock_pace(
                models.pop(), batches, options.steps, hardware, tokenizer, scratch
            )
            print(f"{architecture}, {hardware.name}: {ours:,.0f} tokens a second, and {stock:,.0f} under Trainer")
            if architecture == "roberta":
                share = ours * useful_operations(shape) / (options.peak_tflops * 1e12)
                print(f"  {share:.0%} of the peak; the goal is {GOAL:.0%}")
    sys.exit(tests.returncode)


if __name__ == "__main__":
    main()
