"""What the tokenizer's sample costs, and encoding beside `datasets.map`, on all the Spanish corpora together.

HUBKIT_TEST_DATA=... python benchmarks/tokenizing.py
"""

import os
import tempfile
import time
from pathlib import Path

import datasets
import transformers

import hubkit
from hubkit.corpus.view import open_dataset
from hubkit.training.blocks import token_stream


def timed(function, *arguments, **options):
    began = time.monotonic()
    return function(*arguments, **options), time.monotonic() - began


def main(folder):
    os.environ["HUBKIT_CACHE"] = str(folder / "cache")
    sources = Path(os.environ["HUBKIT_TEST_DATA"]) / "corpus" / "es"
    view = open_dataset(hubkit.build_dataset(sources, out=folder / "corpus", language="es", license="cc-by-sa-4.0"))
    for name, sample in [("sample", None), ("whole", "10GB")]:
        trained, seconds = timed(hubkit.train_tokenizer, view, out=folder / name, sample=sample)
        measures = trained.manifest.measured.tokenizer
        print(f"{name}: {measures.sample_bytes / 1e6:.1f} MB in {seconds:.1f} s, {measures.overall}")

    tokenizer = transformers.AutoTokenizer.from_pretrained(folder / "sample")
    stream, ours = timed(token_stream, view, "train", tokenizer)
    rows = datasets.Dataset(view.table("train", ["text"]))
    encoded, theirs = timed(
        rows.map,
        lambda batch: {"ids": tokenizer(batch["text"], return_attention_mask=False).input_ids},
        batched=True,
        remove_columns=["text"],
        cache_file_name=str(folder / "mapped.arrow"),
    )
    assert encoded[0]["ids"][1:] == stream.ids[: len(encoded[0]["ids"]) - 1].tolist()
    print(f"{len(stream.ids):,} tokens: hubkit {ours:.1f} s, datasets.map {theirs:.1f} s, {theirs / ours:.1f}x")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
