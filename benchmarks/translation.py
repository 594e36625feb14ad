"""Encoder-decoders on public parallel text, through the commands that a user runs.

    HUBKIT_TEST_DATA=DIR python benchmarks/translation.py translate [--pretrain 1m] [--time 6m] [--untrained]
    HUBKIT_TEST_DATA=DIR python benchmarks/translation.py titles --model MODEL [--epochs 3] [--untrained]

`translate` starts from the file of pairs alone: it builds the dataset, pretrains a tiny RoBERTa and its tokenizer on
both sides of the train split, and fine-tunes. Each command is timed whole, with its imports, validation and test.
Other options go to `hubkit finetune`.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from hubkit.core.artifact import Artifact

DATA = {"translate": ("tatoeba_en_es.tsv.gz", "cc-by-2.0"), "titles": ("madrid_desc_title.jsonl", "other")}


def timed(*command):
    began = time.perf_counter()
    subprocess.run([sys.executable, "-m", "hubkit", *map(str, command)], check=True, stdout=subprocess.DEVNULL)
    seconds = time.perf_counter() - began
    print(f"{command[0]:10} {seconds:6.1f} s", flush=True)
    return seconds


def report(result):
    training, effort, chrf = result.training, result.training.effort, result.scores["chrf"]
    print(
        f"{effort.steps} steps of {training.batch_size} pairs ({training.epochs} epochs) in {effort.seconds} s, step "
        f"{effort.kept_step} kept; {effort.precision}, {effort.processors} x {effort.hardware}"
    )
    print(f"chrF {100 * chrf.value:.1f} ({100 * chrf.low:.1f} to {100 * chrf.high:.1f}) on {result.rows} test rows")
    print(f"Test texts in train: {result.train_overlap}; in the pretraining corpus: {result.pretraining_overlap}")
    print(" " * 24 + "".join(f"{name:>8}" for name in result.scores))
    for method, scores in result.compared.items():
        print(f"{method:24}" + "".join(f"{100 * score:8.1f}" for score in scores.values()))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", choices=DATA)
    parser.add_argument("--model", help="by default, a tiny RoBERTa is pretrained on the train split")
    parser.add_argument("--pretrain", default="1m", help="that RoBERTa's budget")
    parser.add_argument("--keep", type=Path, help="a folder to keep the dataset and the models in")
    given, options = parser.parse_known_args()
    name, terms = DATA[given.task]
    with tempfile.TemporaryDirectory() as scratch:
        folder, source = given.keep or Path(scratch), Path(os.environ["HUBKIT_TEST_DATA"]) / "parallel" / name
        pairs, model, out = folder / "pairs", given.model or folder / "encoder", folder / "model"
        about = ["--task", "parallel", "--language", "es", "--license", terms]
        total = timed("dataset", "build", source, *about, "--out", pairs)
        if not given.model:
            total += timed("train", pairs, "--size", "tiny", "--time", given.pretrain, "--out", model)
        total += timed("finetune", model, pairs, "--out", out, *options)
        print(f"{'in all':10} {total:6.1f} s")
        report(Artifact.open(out).manifest.measured.finetuning)


if __name__ == "__main__":
    main()
