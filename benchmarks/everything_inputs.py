"""The inputs of everything.py, written into the current folder. No default was tuned on the press conferences."""

import os
import shutil
from pathlib import Path

import pandas
import polars as pl
from everything_features import SCALES, SPANISH

import hubkit

FILE_CHARACTERS = 200_000
RECIPE = "dataset: {{sources: {}, language: es, license: cc-by-sa-4.0}}\n"


def real(pattern):
    [file] = Path(os.environ["HUBKIT_TEST_DATA"]).glob(pattern)
    if ".tsv" in file.name:
        return pl.DataFrame(pandas.read_csv(file, sep="\t", quoting=3, names=["text", "target"]).to_dict("list"))
    return pl.DataFrame(pandas.read_json(file, lines=True).to_dict("list"), strict=False)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def write_data(n, speeches, pairs):
    for number in range(10 * n):
        write(f"texts-{n}/{number}.txt", speeches[number * FILE_CHARACTERS : (number + 1) * FILE_CHARACTERS])
    pairs.head(10_000 * n).write_ndjson(f"pairs-{n}.jsonl")
    pairs.head(100 * n).select(text="target").write_ndjson(f"sentences-{n}.jsonl")
    write(f"lines-{n}.txt", "\n".join(pairs["target"].head(20 * n)))
    write(f"corpus-{n}.yaml", RECIPE.format(f"texts-{n}"))
    corpus = hubkit.build_dataset(f"texts-{n}", out=f"corpus-{n}", **SPANISH)
    hubkit.init_community(f"community-{n}", language="es", org="org")
    for number in range(2 * n):
        write(f"community-{n}/recipes/texts-{number}.txt", speeches[:FILE_CHARACTERS])
        push = f"push: {{dataset: org/corpus-{number}}}\n"
        write(f"community-{n}/recipes/corpus-{number}.yaml", RECIPE.format(f"texts-{number}.txt") + push)
    for number in range(3 * n):
        shutil.copytree(corpus, f"shelf-{n}/{number}", dirs_exist_ok=True)


def write_models():
    """Of the `tiny` shape, and trained just enough to spell words."""
    hubkit.train_tokenizer("corpus-1", out="tokenizer")
    for name, objective in {"encoder": "mlm", "causal": "clm"}.items():
        hubkit.train("corpus-1", out=name, tokenizer="tokenizer", size="tiny", steps=10, objective=objective)
    hubkit.finetune("encoder", "reviews", out="classifier", seeds=1, epochs=1, train_rows=32, test_rows=16)
    # Without a manifest, no evaluation is stored, and each is measured anew.
    shutil.copytree("encoder", "foreign", ignore=shutil.ignore_patterns("hubkit.json"), dirs_exist_ok=True)


def prepare():
    if Path("foreign").exists():
        return
    speeches = "\n\n".join(real("corpus/es/mananeras*")["text"])
    pairs = real("parallel/tatoeba_en_es*").sample(fraction=1, shuffle=True, seed=0)
    for n in SCALES:
        write_data(n, speeches, pairs)
    write("model.yaml", RECIPE.format("texts-1") + "model: {size: tiny, tokens: 1B}\n")
    real("tasks/muchocine/reviews*").select(text="summary", label="rank").write_ndjson("reviews.jsonl")
    hubkit.build_dataset("reviews.jsonl", out="reviews", task="classification", **SPANISH)
    hubkit.build_dataset("pairs-1.jsonl", out="parallel", task="parallel", **SPANISH)
    write_models()
