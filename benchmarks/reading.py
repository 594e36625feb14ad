"""Megabytes of text per CPU-second for each streamed format, beside `datasets.load_dataset` on the same files.

HUBKIT_TEST_DATA=... python benchmarks/reading.py
"""

import bz2
import os
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import datasets
import polars as pl
from pyarrow import ArrowInvalid

from hubkit.cli.options import print_table
from hubkit.corpus.read.documents import read_documents
from hubkit.corpus.read.files import SourceFile
from hubkit.corpus.read.settings import ReadSettings

LOADERS = {".jsonl": "json", ".csv": "csv", ".parquet": "parquet", ".txt": "text"}


def with_hubkit(file: SourceFile) -> None:
    for _ in read_documents(file, ReadSettings.parse({})):
        pass


def with_datasets(file: SourceFile) -> None:
    stream = datasets.load_dataset(LOADERS[file.suffix], data_files=str(file.path), split="train", streaming=True)
    for _ in stream.with_format("arrow").iter(10_000):
        pass


def speed(work: Callable[[], None], megabytes: float) -> str:
    times = []
    for _ in range(3):
        start = time.process_time()
        try:
            work()
        except ArrowInvalid:  # Arrow's JSON reader, on rows the size of a novel
            return "fails"
        times.append(time.process_time() - start)
    return f"{megabytes / min(times):.0f}"


def main() -> None:
    corpora = Path(os.environ["HUBKIT_TEST_DATA"]) / "corpus/es"
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for name, gap in {"eltec": "\n\n", "tatoeba": "\n"}.items():
            frame = pl.read_ndjson(bz2.decompress((corpora / f"{name}.jsonl.bz2").read_bytes()))
            megabytes = frame["text"].str.len_bytes().sum() / 1e6
            path = Path(scratch) / name
            frame.write_ndjson(path.with_suffix(".jsonl"))
            frame.write_csv(path.with_suffix(".csv"))
            frame.write_parquet(path.with_suffix(".parquet"))
            path.with_suffix(".txt").write_text(gap.join(frame["text"]), encoding="utf-8")
            for suffix in LOADERS:
                file = SourceFile.at(path.with_suffix(suffix))
                speeds = [speed(partial(read, file), megabytes) for read in (with_hubkit, with_datasets)]
                rows.append([file.name, *speeds])
    print_table(["File", "hubkit", "datasets"], rows)


if __name__ == "__main__":
    main()
