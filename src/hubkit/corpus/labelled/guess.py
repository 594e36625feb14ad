"""What a dataset that hubkit did not build is for, from its files' names and columns."""

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from hubkit.core.formats import (
    known_suffixes,
)
from hubkit.core.task_schemas import TaskName
from hubkit.corpus.labelled.settings import ViewSettings
from hubkit.corpus.labelled.table import LABEL_NAMES, PAIR_NAMES, Table
from hubkit.corpus.labelled.tagging import TAG_NAMES, TOKEN_NAMES, conll_sentences, holds_lists
from hubkit.corpus.read.files import SourceFile
from hubkit.corpus.read.limits import Unusable
from hubkit.corpus.read.tables import read_table

LARGEST_LABELLED = 500_000_000  # bytes; labelled data is held in memory, and a corpus is streamed


def guess_task(files: list[SourceFile], settings: ViewSettings) -> TaskName | None:
    if sum(file.bytes for file in files) > LARGEST_LABELLED:
        return None
    if any(file.suffix in (".ann", ".conll", ".conllu") for file in files):
        return "tagging"
    largest = max(files, key=lambda file: (file.is_table, file.bytes))
    try:
        if largest.suffix not in known_suffixes() and largest.suffix and not holds_lists(largest, settings):
            conll_sentences(largest, settings)
            return "tagging"
        frame = next(read_table(largest, settings), None)
    except Unusable:
        return None
    return None if frame is None else _task_of(Table(frame, largest.name), settings)


def _task_of(table: Table, settings: ViewSettings) -> TaskName | None:
    if table.find(["paragraphs"]) or (table.find(["context"]) and table.find(["question"])):
        return "qa"
    if table.find(TOKEN_NAMES) and table.find(TAG_NAMES):
        return "tagging"
    label = table.chosen(settings.label_column, "--label-column") or table.find(LABEL_NAMES)
    pair = settings.pair_column or any(
        table.find([first]) and table.find([second]) for first, second in PAIR_NAMES if first != "text" or not label
    )
    if label is None:
        return "parallel" if pair or table.find(["translation"]) else None
    if pair or table.find(["text_pair"]):
        return "pairs"
    numbers = table.frame[label].cast(pl.Float64, strict=False)
    return "regression" if not numbers.has_nulls() and (numbers != numbers.round()).any() else "classification"


def recorded_labels(file: SourceFile, wanted: str | None) -> list[str]:
    """The label names that `datasets` recorded in a Parquet file, in the order of their numbers."""
    try:
        schema = pq.read_schema(file.path) if file.suffix == ".parquet" else None
    except (pa.ArrowException, OSError):
        return []  # its reader explains the damage
    if schema is None or b"ClassLabel" not in (schema.metadata or {}).get(b"huggingface", b""):
        return []
    from datasets import Features

    features = Features.from_arrow_schema(schema)
    column = wanted or next((name for name in (*TAG_NAMES, *LABEL_NAMES) if name in features), None)
    feature = features.get(column)
    return list(getattr(getattr(feature, "feature", feature), "names", []))
