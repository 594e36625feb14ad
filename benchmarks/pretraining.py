"""hubkit for some time, against stock ModernBERT for three times as long and stock RoBERTa for ten.

    HUBKIT_TEST_DATA=... python benchmarks/pretraining.py FOLDER prepare tune race score downstream

Corpus, tokenizer and shape are the same. Each run has one core to itself. hubkit's whole command is on the clock,
with an empty cache; a baseline's clock starts at its first step. Stock transformers scores the saved files.
"""

import argparse
import json
import os
import queue
import shutil
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import numpy as np
import psutil
import torch
import transformers
from pretraining_stock import SHAPES

import hubkit
from hubkit.corpus.view import open_dataset
from hubkit.tasks.assess import assess_task
from hubkit.training.sizing import SIZES

DATA = Path(os.environ["HUBKIT_TEST_DATA"])
TIMES_AS_LONG = {"roberta": 10, "modernbert": 3}
CONTESTANTS = [f"{side}-{architecture}" for side, architecture in product(["stock", "hubkit"], TIMES_AS_LONG)]
SCORED_BLOCKS = 256
ALLOCATOR = {
    "MALLOC_MMAP_MAX_": "0",
    "MALLOC_TRIM_THRESHOLD_": str(1 << 30),
}  # hubkit sets these, so baselines get them
SPANISH = {"language": "es", "license": "cc-by-sa-4.0"}


def prepare(options):
    folder, body = options.folder, SHAPES[options.size][2] - 2
    corpus = hubkit.build_dataset(
        DATA / options.corpus, out=folder / "corpus", **SPANISH | {"language": options.language}
    )
    hubkit.train_tokenizer(corpus, out=folder / "tokenizer", vocab_size=SIZES[options.size].vocab_size)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder / "tokenizer")
    for split in ("train", "validation"):
        texts = open_dataset(corpus).table(split, ["text"])["text"].to_pylist()
        ids = np.concatenate([row[1:] for row in tokenizer(texts).input_ids])
        blocks = ids[: len(ids) // body * body].reshape(-1, body)
        np.save(folder / f"{split}.npy", np.pad(blocks, [(0, 0), (1, 1)], constant_values=[(0, 0), (0, 2)]))


def run_all(commands, options):
    """Run the commands, one a core, and return the seconds that each took."""
    cores = queue.Queue()
    for core in psutil.Process().cpu_affinity():
        cores.put(core)

    def run(name):
        core, began = cores.get(), time.monotonic()
        threads = dict.fromkeys(["OMP_NUM_THREADS", "RAYON_NUM_THREADS", "POLARS_MAX_THREADS"], "1")
        environment = (
            os.environ | threads | ALLOCATOR | {"HUBKIT_CACHE": str(options.folder / "caches" / f"{name}-{began}")}
        )
        process = subprocess.Popen([sys.executable, *map(str, commands[name])], env=environment)
        psutil.Process(process.pid).cpu_affinity([core])
        if process.wait():
            raise SystemExit(f"{name} failed")
        cores.put(core)
        return time.monotonic() - began

    with ThreadPoolExecutor(cores.qsize()) as pool:
        return dict(zip(commands, pool.map(run, commands), strict=True))


def stock_command(options, architecture, seconds, rate, batch, seed, out):
    script = Path(__file__).with_name("pretraining_stock.py")
    return [script, options.folder, architecture, options.size, seconds, rate, batch, seed, out]


def tune(options):
    """Each baseline gets the rate and batch with the lowest loss."""
    grid = {f"{a}-{r}-{b}": (a, r, b) for a, r, b in product(TIMES_AS_LONG, options.rates, options.batches)}
    seconds = {a: options.tune_seconds or options.seconds * factor for a, factor in TIMES_AS_LONG.items()}
    commands = {
        name: stock_command(options, a, seconds[a], r, b, 0, options.folder / "tuning" / name)
        for name, (a, r, b) in grid.items()
    }
    run_all(commands, options)
    losses = {name: held_out_loss(options.folder / "tuning" / name, options.folder) for name in grid}
    best = {a: grid[min((n for n in grid if grid[n][0] == a), key=losses.get)][1:] for a in TIMES_AS_LONG}
    (options.folder / "tuned.json").write_text(json.dumps(best), encoding="utf-8")
    print(json.dumps({"losses": losses, "best": best}, indent=1))


def race(options):
    folder, commands = options.folder, {}
    tuned = json.loads((folder / "tuned.json").read_bytes())
    for architecture, seed in product(TIMES_AS_LONG, range(options.seeds)):
        seconds, name = options.seconds * TIMES_AS_LONG[architecture], f"stock-{architecture}-{seed}"
        commands[name] = stock_command(options, architecture, seconds, *tuned[architecture], seed, folder / name)
    for architecture, seed in product(TIMES_AS_LONG, range(options.seeds)):
        name = f"hubkit-{architecture}-{seed}"
        commands[name] = ["-m", "hubkit", "train", folder / "corpus", "--out", folder / name, "--seed", seed]
        commands[name] += ["--tokenizer", folder / "tokenizer", "--size", options.size, "--architecture", architecture]
        commands[name] += ["--time", options.seconds - options.overhead]
        if (folder / name).exists():
            raise SystemExit(f"{folder / name} exists, and hubkit would skip it: use a new folder")
    (folder / "seconds.json").write_text(json.dumps(run_all(commands, options)), encoding="utf-8")


@torch.no_grad()
def held_out_loss(model_folder, folder):
    blocks = torch.from_numpy(np.load(folder / "validation.npy"))
    blocks = blocks[:: max(1, len(blocks) // SCORED_BLOCKS)][:SCORED_BLOCKS]
    hidden = (torch.rand(blocks.shape, generator=torch.Generator().manual_seed(0)) < 0.15) & (blocks > 4)
    model, total = transformers.AutoModelForMaskedLM.from_pretrained(model_folder).eval(), 0.0
    for ids, mask in zip(blocks.split(16), hidden.split(16), strict=True):
        total += model(input_ids=ids.masked_fill(mask, 4), labels=ids.masked_fill(~mask, -100)).loss * mask.sum()
    return float(total / hidden.sum())


def score(options):
    seconds = json.loads((options.folder / "seconds.json").read_bytes())
    for contestant in CONTESTANTS:
        names = [f"{contestant}-{seed}" for seed in range(options.seeds)]
        losses = [held_out_loss(options.folder / name, options.folder) for name in names]
        each = ", ".join(f"{loss:.3f} in {seconds[name]:.0f} s" for name, loss in zip(names, losses, strict=True))
        print(f"{contestant}: loss {statistics.mean(losses):.3f} ({each})", flush=True)


def downstream(options):
    """The first seed of each, at each fine-tuning rate."""
    treebank = options.folder / "treebank"  # it has no train split, so its dev split serves as one
    treebank.mkdir(exist_ok=True)
    for given, used in [("dev", "train"), ("test", "test")]:
        shutil.copyfile(DATA / f"tasks/ud_es_gsd/es_gsd-ud-{given}.conllu.gz", treebank / f"{used}.conllu.gz")
    for task, source, rows, epochs in [("pos", treebank, 300, 8), ("entities", DATA / "tasks/conll2002_es", 4000, 2)]:
        dataset = hubkit.build_dataset(source, out=options.folder / task, task="tagging", **SPANISH)
        for contestant, rate in product(CONTESTANTS, options.finetuning_rates):
            settings = {"train_rows": rows, "test_rows": 1000, "epochs": epochs, "learning_rate": rate, "seeds": 1}
            result = assess_task(options.folder / f"{contestant}-0", dataset, **settings)
            scores = {name: round(estimate.value, 4) for name, estimate in result.scores.items()}
            print(f"{task}, {contestant}, rate {rate}: {scores}", flush=True)


if __name__ == "__main__":
    stages = {stage.__name__: stage for stage in (prepare, tune, race, score, downstream)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("stages", nargs="+", choices=stages)
    parser.add_argument("--corpus", default="corpus/es/eltec.jsonl.bz2")
    parser.add_argument("--language", default="es")
    parser.add_argument("--size", default="tiny", choices=SHAPES)
    parser.add_argument("--seconds", type=float, default=60, help="hubkit's time")
    parser.add_argument("--overhead", type=float, default=15, help="the part of it that is left for start and end")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--tune-seconds", type=float, help="a shorter time for each tuning run")
    parser.add_argument("--rates", type=float, nargs="+", default=[5e-4, 1e-3, 2e-3])
    parser.add_argument("--batches", type=int, nargs="+", default=[8, 16, 32])
    parser.add_argument("--finetuning-rates", type=float, nargs="+", default=[3e-4, 1e-3])
    arguments = parser.parse_args()
    for stage in arguments.stages:
        stages[stage](arguments)
