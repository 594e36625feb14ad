"""Trim a multilingual model to Spanish, and measure its coverage on sources that did not choose the tokens.

HUBKIT_TEST_DATA=... python benchmarks/trimming.py FOLDER [MODEL]
"""

import argparse
import json
import os
from pathlib import Path

import hubkit
from hubkit.corpus.view import open_dataset
from hubkit.models.loading import load_model
from hubkit.trimming.trim import Comparison

CHOOSING = ["es/wikipedia_mlqa.jsonl.gz", "es/openstax.jsonl.gz", "es/tatoeba.jsonl.bz2"]
OTHERS = ["es/leyes_uy.jsonl.bz2", "es/mananeras.jsonl.bz2", "ca/ntrex_news.jsonl.gz", "th/ntrex_news.jsonl.gz"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("model", nargs="?", default="FacebookAI/xlm-roberta-base")
    arguments, texts = parser.parse_args(), Path(os.environ["HUBKIT_TEST_DATA"]) / "corpus"
    sources = [texts / name for name in CHOOSING]
    corpus = hubkit.build_dataset(sources, out=arguments.folder / "corpus", language="es", license="cc-by-sa-4.0")
    trimmed = hubkit.trim_vocabulary(arguments.model, corpus, out=arguments.folder / "trimmed")
    print(trimmed.manifest.measured.trimming.model_dump_json(), flush=True)
    comparison = Comparison(load_model(arguments.model), load_model(trimmed))
    sizes = [(one.path / "model.safetensors").stat().st_size for one in (comparison.original, comparison.trimmed)]
    print(json.dumps({"MB of weights": [round(size / 1e6) for size in sizes]}))
    for name in OTHERS:
        coverage, _ = comparison.coverage(open_dataset(texts / name), "train")
        print(json.dumps({"text": name, **coverage.model_dump(exclude={"split"})}), flush=True)


if __name__ == "__main__":
    main()
