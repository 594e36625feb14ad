"""Corpora and settings for tests that train."""

import hashlib

import polars as pl

from hubkit.core.measures.record import Input
from hubkit.corpus.view import DatasetView

SMALL = {"layers": 2, "width": 64, "length": 32, "batch_size": 8, "precision": "fp32"}


def as_flags(options):
    return [part for name, value in options.items() for part in (f"--{name.replace('_', '-')}", str(value))]


def view_of(folder, **splits):
    """A dataset of exactly these texts, with no cleaning or splitting."""
    for split, texts in splits.items():
        pl.DataFrame({"text": texts}, schema={"text": pl.String}).write_parquet(folder / f"{split}.parquet")
    identity = Input(name="texts", sha256=hashlib.sha256(repr(splits).encode()).hexdigest(), license="mit")
    return DatasetView(identity, {split: [folder / f"{split}.parquet"] for split in splits}, "es")
