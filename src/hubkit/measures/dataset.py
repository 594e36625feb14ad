"""What a dataset build measured."""

from typing import Any, Literal

from hubkit.measures.record import Record

Task = Literal["classification", "pairs", "regression", "tagging", "qa", "parallel"]


class Size(Record):
    rows: int = 0
    bytes: int = 0  # of the text, as UTF-8
    words: int = 0


class SourceMeasures(Record):
    name: str
    size: Size
    license: str
    credit: str | None = None
    variety: str | None = None
    domain: str | None = None
    url: str | None = None
    revision: str | None = None


class DatasetMeasures(Record):
    task: Task | None = None  # None for a corpus
    labels: list[str] = []
    splits: dict[str, Size]  # the files of a split are data/<split>-*.parquet
    sources: list[SourceMeasures] = []
    varieties: dict[str, Size] = {}
    rows_read: int = 0
    dropped: dict[str, int] = {}  # rows, by the rule's name
    unused_files: dict[str, str] = {}  # the reason, by file name
    languages: dict[str, int] = {}  # rows, by identified language
    redacted: dict[str, int] | None = None  # matches, by kind; None where redaction was off
    duplicates: dict[str, int] = {}  # rows kept although repeated, by split
    leakage: dict[str, int] = {}  # rows also found in train, by split
    length_histogram: dict[int, int] = {}  # rows, by the power of two that their characters reach
    examples: list[dict[str, Any]] = []
