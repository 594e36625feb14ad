"""A whole default `dataset build` beside datatrove's Spanish pipeline, on one core and the same file.

    python -m venv /path/to/peer
    /path/to/peer/bin/pip install "datatrove[processing]==0.10.1" "xxhash<4" spacy orjson
    HUBKIT_TEST_DATA=... python benchmarks/corpus.py --peer-python /path/to/peer/bin/python

datatrove needs an xxhash older than hubkit's, hence its own environment. Each side first runs on a few rows, so that
imports and loading are not in its rate; the time of its whole process is shown too.
`--scale 2000` measures hubkit alone instead: time and peak memory on that many MB, with each of `--workers`.
"""

import argparse
import bz2
import gzip
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

ONE_THREAD = dict.fromkeys(["POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
CHAPTER = 60  # lines; datatrove would drop a whole novel for its length, without doing the work


def documents() -> Iterator[str]:
    for path in sorted(Path(os.environ["HUBKIT_TEST_DATA"], "corpus", "es").iterdir()):
        with (bz2 if path.suffix == ".bz2" else gzip).open(path, "rt", encoding="utf-8") as file:
            for line in file:
                text = json.loads(line)["text"]
                lines = text.split("\n")
                step = CHAPTER if len(text) > 200_000 else len(lines)
                yield from ("\n".join(lines[start : start + step]) for start in range(0, len(lines), step))


def write_corpus(path: Path, texts: Iterator[str]) -> int:
    path.parent.mkdir()
    size = 0
    with path.open("w", encoding="utf-8") as file:
        for text in texts:
            size += len(text.encode())
            file.write(json.dumps({"text": text}, ensure_ascii=False) + "\n")
    return size


def run_hubkit(source: Path, out: Path, workers: int) -> str:
    from hubkit import build_dataset

    built = build_dataset(source, out=out, language="es", license="other", workers=workers)
    return (
        f"{sum(size.rows for size in built.manifest.measured.dataset.splits.values()):,} rows kept, {built.digest[:8]}"
    )


def run_datatrove(source: Path, out: Path, workers: int) -> str:
    """FineWeb-2's thresholds for Spanish. No language identification, duplicate removal or writing is timed."""
    from datatrove.pipeline.dedup.minhash import MinhashConfig, MinhashDedupSignature
    from datatrove.pipeline.filters import FineWebQualityFilter, GopherQualityFilter, GopherRepetitionFilter
    from datatrove.pipeline.formatters import FTFYFormatter, PIIFormatter
    from datatrove.pipeline.readers import JsonlReader
    from datatrove.utils.hashing import HashConfig

    spanish = {"language": "spa_Latn"}
    stop_words = ["de", "la", "el", "en", "y", "que", "a", "los", "del", "se", "las", "por", "un", "con", "una", "es"]
    steps = [
        JsonlReader(str(source.parent)),
        GopherRepetitionFilter(
            dup_para_frac=0,
            dup_line_char_frac=0,
            dup_para_char_frac=0,
            dup_line_frac=0.252,
            top_n_grams=((2, 0.156), (3, 0.14), (4, 0.125)),
            dup_n_grams=tuple(zip(range(5, 11), (0.145, 0.136, 0.127, 0.117, 0.108, 0.099), strict=True)),
            **spanish,
        ),
        FineWebQualityFilter(
            short_line_thr=999, char_duplicates_ratio=0.1, line_punct_thr=0.182, new_line_ratio=0.138, **spanish
        ),
        GopherQualityFilter(
            min_avg_word_length=3,
            max_avg_word_length=14,
            stop_words=stop_words,
            min_stop_words=2,
            max_non_alpha_words_ratio=0.825,
            **spanish,
        ),
        FTFYFormatter(),
        PIIFormatter(),
    ]
    rows = None
    for step in steps:
        rows = step(rows)
    kept = list(rows)
    config = MinhashConfig(n_grams=5, num_buckets=14, hashes_per_bucket=8, hash_config=HashConfig(64, "xxhash"))
    MinhashDedupSignature(str(out), config=config, **spanish).run(iter(kept))
    return f"{len(kept):,} rows kept"


def child(tool: str, folder: Path, workers: int) -> None:
    run = {"hubkit": run_hubkit, "datatrove": run_datatrove}[tool]
    run(folder / "warm" / "texts.jsonl", folder / f"{tool}-{workers}-warm", 1)
    wall, cpu = time.perf_counter(), time.process_time()
    note = run(folder / "corpus" / "texts.jsonl", folder / f"{tool}-{workers}", workers)
    timing = {"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu, "process": time.process_time()}
    print(json.dumps({**timing, "note": note}))


def measure(python: str, tool: str, folder: Path, workers: int = 1) -> dict:
    import psutil

    command = [python, __file__, "--child", tool, str(folder), "--workers", str(workers)]
    process = psutil.Popen(command, stdout=subprocess.PIPE, env={**os.environ, **ONE_THREAD})
    peak = 0
    while process.poll() is None:
        try:
            peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children(recursive=True)]))
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.1)
    if process.returncode:
        sys.exit(f"{tool} failed.")
    return {**json.loads(process.stdout.read().splitlines()[-1]), "peak": peak}


def ciphered(texts: list[str], megabytes: float) -> Iterator[str]:
    """The texts again and again, with their letters swapped each time, so that no round repeats another."""
    letters, left, shuffler = "bcdfghlmnprstv", megabytes * 1e6, random.Random(0)
    while True:
        swap = bytes.maketrans(letters.encode(), "".join(shuffler.sample(letters, len(letters))).encode())
        for text in texts:
            data = text.encode().translate(swap)
            yield data.decode()
            if (left := left - len(data)) <= 0:
                return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peer-python", default=sys.executable)
    parser.add_argument("--one-in", type=int, default=4, help="take one document in this many; 1 is all 85 MB")
    parser.add_argument("--scale", type=float, metavar="MB")
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--child", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        return child(options.child[0], Path(options.child[1]), options.workers[0])
    texts = list(documents())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_corpus(folder / "warm" / "texts.jsonl", iter(texts[:20]))
        chosen = ciphered(texts, options.scale) if options.scale else iter(texts[:: options.one_in])
        megabytes = write_corpus(folder / "corpus" / "texts.jsonl", chosen) / 1e6
        print(f"{megabytes:.1f} MB of text")
        if options.scale:
            for workers in options.workers:
                run = measure(sys.executable, "hubkit", folder, workers)
                print(f"{workers} workers: {run['wall']:.1f} s, peak {run['peak'] / 1e6:.0f} MB in all, {run['note']}")
            return None
        ours, theirs = measure(sys.executable, "hubkit", folder), measure(options.peer_python, "datatrove", folder)
    for tool, run in (("hubkit", ours), ("datatrove", theirs)):
        print(
            f"{tool:10} {megabytes / run['cpu']:6.2f} MB per CPU-second ({run['cpu']:.2f} s CPU, "
            f"{run['wall']:.2f} s wall, {run['process']:.1f} s CPU with start-up), "
            f"peak {run['peak'] / 1e6:.0f} MB, {run['note']}"
        )
    print(f"Ratio: {theirs['cpu'] / ours['cpu']:.0f}x, or {theirs['process'] / ours['process']:.0f}x with start-up")
    return None


if __name__ == "__main__":
    main()
