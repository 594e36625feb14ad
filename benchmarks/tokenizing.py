"""Tokenizers on all the Spanish corpora together: encoding beside `datasets.map`, the sample's cost, and the limits.

HUBKIT_TEST_DATA=... python benchmarks/tokenizing.py [PART...] [--kinds KIND...] [--keep FOLDER]

The part `unspaced` repeats `largest` with the spaces removed: the worst case, as in scripts that write none.
"""

import argparse
import contextlib
import os
import shutil
import tempfile
import time
from pathlib import Path

from everything import run_command

LARGEST_VOCABULARY = 50_265


def timed(function, *arguments, **options):
    began = time.monotonic()
    return function(*arguments, **options), time.monotonic() - began


def train(out, *options, data="corpus"):
    """The whole command's seconds and peak memory. It does nothing where `out` is up to date."""
    return run_command(["-m", "hubkit", "tokenizer", "train", data, "--out", out, *options])


def measures_of(folder):
    from hubkit import Artifact

    return Artifact.open(folder).manifest.measured.tokenizer


def largest(kind, data="corpus"):
    shutil.rmtree("largest", ignore_errors=True)
    seconds, peak = train("largest", "--kind", kind, "--vocab-size", str(LARGEST_VOCABULARY), data=data)
    learnt = measures_of("largest")
    size = f"{learnt.vocab_size:,} tokens from {learnt.sample_bytes / 1e6:.0f} MB"
    print(f"{kind}, {data}: {size} in {seconds:.0f} s, with a peak of {peak:.0f} MB")


def unspaced(kind):
    import pyarrow.compute as pc
    import pyarrow.parquet as pq

    rows = pq.read_table(sorted(Path("corpus", "data").glob("train-*")), columns=["text"])
    pq.write_table(rows.set_column(0, "text", pc.replace_substring(rows["text"], " ", "")), "unspaced.parquet")
    largest(kind, "unspaced.parquet")


def sample(kind):
    for out, options in {kind: [], f"{kind}-whole": ["--sample", "10GB"]}.items():
        train(out, "--kind", kind, *options)
        learnt = measures_of(out)
        print(f"{kind}: {learnt.overall.tokens_per_word} tokens a word from {learnt.sample_bytes / 1e6:.0f} MB")


def encode(kind):
    import datasets
    import numpy as np
    import transformers

    from hubkit.corpus.view import open_dataset
    from hubkit.tokenizer.loading import token_stream

    train(kind, "--kind", kind)
    shutil.rmtree("cache", ignore_errors=True)
    view, tokenizer = open_dataset("corpus"), transformers.AutoTokenizer.from_pretrained(kind)
    stream, ours = timed(token_stream, view, "train", tokenizer)
    datasets.disable_progress_bars()
    encoded, theirs = timed(
        datasets.Dataset(view.table("train", ["text"])).map,
        lambda batch: {
            "ids": tokenizer(batch["text"], return_attention_mask=False, split_special_tokens=True).input_ids
        },
        batched=True,
        remove_columns=["text"],
        cache_file_name="cache/mapped.arrow",
    )
    ids = encoded.data["ids"].combine_chunks().flatten().to_numpy()
    assert np.array_equal(ids[ids != tokenizer.cls_token_id], stream.ids)
    print(f"{kind}, {len(stream.ids):,} tokens: hubkit {ours:.1f} s, datasets.map {theirs:.1f} s, {theirs / ours:.1f}x")


def main():
    # `largest` goes first: a child's peak memory starts at its parent's, which `encode` raises.
    parts = {"largest": largest, "unspaced": unspaced, "sample": sample, "encode": encode}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(parts)}; by default, all")
    parser.add_argument("--kinds", nargs="+", default=["byte-bpe"])
    parser.add_argument("--keep", type=Path, help="a folder that keeps the corpus and tokenizers for the next run")
    given, sources = parser.parse_args(), Path(os.environ["HUBKIT_TEST_DATA"], "corpus", "es").resolve()
    if unknown := set(given.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()}")
    with tempfile.TemporaryDirectory() as scratch:
        (folder := given.keep or Path(scratch)).mkdir(parents=True, exist_ok=True)
        os.environ["HUBKIT_CACHE"] = str(folder.resolve() / "cache")
        with contextlib.chdir(folder):
            terms = ["--language", "es", "--license", "cc-by-sa-4.0"]
            run_command(["-m", "hubkit", "dataset", "build", str(sources), *terms, "--out", "corpus"])
            for name, part in parts.items():
                for kind in given.kinds if name in (given.parts or parts) else []:
                    part(kind)


if __name__ == "__main__":
    main()
