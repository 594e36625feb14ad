"""Small corpora for the tests of `dataset build`."""

import json
import random
from pathlib import Path

import polars as pl

from hubkit import build_dataset

_SYLLABLES = [consonant + vowel for consonant in "bcdfglmnñprst" for vowel in "aeiouá"]


def prose(seed: int, words: int = 40) -> str:
    """Made-up words; no two seeds give similar texts."""
    rng = random.Random(seed)
    return " ".join("".join(rng.choices(_SYLLABLES, k=rng.randint(1, 4))) for _ in range(words)).capitalize() + "."


def jsonl(path: Path, rows) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (json.dumps(row if isinstance(row, dict) else {"text": row}) + "\n" for row in rows)
    path.write_text("".join(lines), encoding="utf-8")
    return path


def build(sources, out, **options):
    return build_dataset(sources, out=out, **{"language": "es", "license": "cc-by-4.0", **options})


def build_rows(folder: Path, rows, **options):
    return build(jsonl(folder / "rows.jsonl", rows), folder / "out", **options)


def table(dataset) -> pl.DataFrame:
    """All rows, with a column `split`."""
    files = sorted(Path(dataset).glob("data/*.parquet"))
    return pl.concat(pl.read_parquet(file).with_columns(split=pl.lit(file.name.partition("-")[0])) for file in files)


def splits(dataset) -> dict[str, str]:
    return dict(table(dataset).select("text", "split").iter_rows())


def measures(dataset):
    return dataset.manifest.measured.dataset
