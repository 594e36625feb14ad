"""How long hubkit takes to reach the loss that a stock model reaches in a given time.

    HUBKIT_TEST_DATA=... python benchmarks/pretraining.py FOLDER STAGE... [--seconds S...]

prepare     the corpus and the tokenizer that both sides use
pace        times a step of each stock model (needs an idle machine)
stock       trains them for as many steps as fit in --seconds, at each rate and batch
race        times hubkit's whole command, with an empty cache, for each of --seconds (needs an idle machine)
score       has stock transformers score the saved files, and prints the ratios
distil      trains a student of the first of --models, and the same shape alone, for --seconds (needs an idle machine)
downstream  fine-tunes the --models for part of speech and entities

Each run has one core. A stock model's time leaves out imports, encoding and saving; hubkit's includes them.
"""

import argparse
import os
import queue
import shutil
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import numpy as np
import psutil
import torch
import transformers
from pretraining_stock import SHAPES, auto_class, load_blocks

import hubkit
from hubkit.corpus.view import open_dataset
from hubkit.tasks.assess import assess_task
from hubkit.training.sizing import SIZES

DATA = Path(os.environ["HUBKIT_TEST_DATA"])
PACED_STEPS = 30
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


def stock_command(options, architecture, steps, rate, batch, seed, name):
    script = Path(__file__).with_name("pretraining_stock.py")
    return [script, options.folder, architecture, options.size, steps, rate, batch, seed, options.folder / name]


def pace(options):
    names = {f"pace_{a}_{batch}": (a, batch) for a, batch in product(options.architectures, options.batches)}
    run_all({n: stock_command(options, a, PACED_STEPS, 1e-4, batch, 0, n) for n, (a, batch) in names.items()}, options)


def seconds_a_step(folder, architecture, batch):
    return float((folder / f"pace_{architecture}_{batch}" / "pace.txt").read_bytes())


def stock(options):
    commands, grid = {}, (options.architectures, options.seconds, options.rates, options.batches, range(options.seeds))
    for architecture, seconds, rate, batch, seed in product(*grid):
        name = f"stock_{architecture}_{seconds}_{rate}_{batch}_{seed}"
        steps = round(seconds / seconds_a_step(options.folder, architecture, batch))
        commands[name] = stock_command(options, architecture, steps, rate, batch, seed, name)
    run_all(commands, options)


def race(options):
    folder, commands = options.folder, {}
    for seconds, architecture, seed in product(options.seconds, options.architectures, range(options.seeds)):
        name = f"hubkit_{architecture}_{seconds}_{seed}"
        commands[name] = ["-m", "hubkit", "train", folder / "corpus", "--out", folder / name, "--seed", seed]
        commands[name] += ["--tokenizer", folder / "tokenizer", "--size", options.size, "--architecture", architecture]
        commands[name] += ["--time", seconds - options.overhead]
        if (folder / name).exists():
            raise SystemExit(f"{folder / name} exists, and hubkit would skip it: use a new folder")
    for name, seconds in run_all(commands, options).items():
        (folder / f"{name}.seconds").write_text(str(seconds), encoding="utf-8")


def distil(options):
    folder, [seconds], [architecture] = options.folder, options.seconds, options.architectures
    train = ["-m", "hubkit", "train", folder / "corpus", "--time", seconds, "--layers", SHAPES[options.size][0] // 2]
    alone = ["--tokenizer", folder / "tokenizer", "--size", options.size, "--architecture", architecture]
    ways = {"student": ["--teacher", folder / options.models[0]], "alone": alone}
    run_all({name: [*train, *flags, "--out", folder / name] for name, flags in ways.items()}, options)


@torch.no_grad()
def held_out_loss(model_folder, folder):
    architecture = model_folder.name.split("_")[1]
    blocks = load_blocks(folder / "validation.npy", architecture)
    blocks = blocks[:: max(1, len(blocks) // SCORED_BLOCKS)][:SCORED_BLOCKS]
    model, total = auto_class(architecture).from_pretrained(model_folder).eval(), 0.0
    if architecture == "gpt2":
        return float(sum(model(input_ids=ids, labels=ids).loss * len(ids) for ids in blocks.split(16)) / len(blocks))
    hidden = (torch.rand(blocks.shape, generator=torch.Generator().manual_seed(0)) < 0.15) & (blocks > 4)
    for ids, mask in zip(blocks.split(16), hidden.split(16), strict=True):
        total += model(input_ids=ids.masked_fill(mask, 4), labels=ids.masked_fill(~mask, -100)).loss * mask.sum()
    return float(total / hidden.sum())


def remembered_loss(model_folder, folder):
    path = folder / f"{model_folder.name}.loss"
    if not path.exists() or path.stat().st_mtime < (model_folder / "model.safetensors").stat().st_mtime:
        path.write_text(str(held_out_loss(model_folder, folder)), encoding="utf-8")
    return float(path.read_bytes())


def score(options):
    folder, runs, ladders = options.folder, defaultdict(list), defaultdict(list)
    for weights in sorted(folder.glob("*_*_*_*/model.safetensors")):
        runs[weights.parent.name.rpartition("_")[0]].append(weights.parent)
    losses = {name: [remembered_loss(seed, folder) for seed in seeds] for name, seeds in runs.items()}
    best = {}
    for name, seeds in runs.items():
        side, architecture, budget, *_ = name.split("_")
        loss, seconds = statistics.mean(losses[name]), float(budget)
        if side == "hubkit":
            seconds = statistics.mean(float((folder / f"{seed.name}.seconds").read_bytes()) for seed in seeds)
            ladders[architecture].append((loss, seconds))
        else:
            best[architecture, seconds] = min(loss, best.get((architecture, seconds), loss))
        print(f"{name}: {', '.join(f'{each:.3f}' for each in losses[name])} in {seconds:.0f} s")
    for ((baseline, budget), loss), (architecture, ladder) in product(sorted(best.items()), ladders.items()):
        if (baseline == "gpt2") == (architecture == "gpt2"):
            print(
                f"stock {baseline}, {budget:.0f} s, {loss:.3f}: hubkit's {architecture} {ratio(budget, loss, ladder)}"
            )


def ratio(budget, loss, ladder):
    """Between two of hubkit's runs, the loss is taken as a straight line in the logarithm of time."""
    losses, seconds = zip(*sorted(ladder), strict=True)
    if loss < losses[0]:
        return f"does not reach it in {seconds[0]:.0f} s"
    needed = float(np.exp(np.interp(loss, losses, np.log(seconds))))
    return f"reaches it in {needed:.0f} s: {'at least ' if loss > losses[-1] else ''}{budget / needed:.1f}x"


def downstream(options):
    treebank = options.folder / "treebank"  # it has no train split, so its dev split serves as one
    treebank.mkdir(exist_ok=True)
    for given, used in [("dev", "train"), ("test", "test")]:
        shutil.copyfile(DATA / f"tasks/ud_es_gsd/es_gsd-ud-{given}.conllu.gz", treebank / f"{used}.conllu.gz")
    for task, source, rows, epochs in [("pos", treebank, 300, 8), ("entities", DATA / "tasks/conll2002_es", 4000, 2)]:
        dataset = hubkit.build_dataset(source, out=options.folder / task, task="tagging", **SPANISH)
        for name, rate in product(options.models, options.finetuning_rates):
            settings = {"train_rows": rows, "test_rows": 1000, "epochs": epochs, "learning_rate": rate, "seeds": 1}
            result = assess_task(options.folder / name, dataset, **settings)
            scores = {metric: round(estimate.value, 4) for metric, estimate in result.scores.items()}
            print(f"{task}, {name}, rate {rate}: {scores}", flush=True)


if __name__ == "__main__":
    stages = {stage.__name__: stage for stage in (prepare, pace, stock, race, score, distil, downstream)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("stages", nargs="+", choices=stages)
    parser.add_argument("--corpus", default="corpus/es/eltec.jsonl.bz2")
    parser.add_argument("--language", default="es")
    parser.add_argument("--size", default="tiny", choices=SHAPES)
    parser.add_argument("--architectures", nargs="+", default=["roberta", "modernbert"])
    parser.add_argument("--seconds", type=int, nargs="+", default=[120])
    parser.add_argument("--overhead", type=float, default=15, help="the seconds left for hubkit's start and end")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--models", nargs="+", default=[], help="folders inside FOLDER")
    parser.add_argument("--rates", type=float, nargs="+", default=[5e-4, 1e-3, 2e-3])
    parser.add_argument("--batches", type=int, nargs="+", default=[8, 16, 32])
    parser.add_argument("--finetuning-rates", type=float, nargs="+", default=[3e-4, 1e-3])
    arguments = parser.parse_args()
    for stage in arguments.stages:
        stages[stage](arguments)
