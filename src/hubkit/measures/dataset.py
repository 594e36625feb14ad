"""What a dataset build measured."""

from typing import Any, Literal

from pydantic import Field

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


class SplitPlan(Record):
    """How rows were sent to splits. A later version inherits it, so that no old row moves."""

    validation: float
    test: float
    group_column: str | None = None  # None where a group is a document
    divided: list[str] = []  # hashes of the groups too large to stay on one side
    placed: dict[str, str] = {}  # the split, by hash, of groups moved there because it would have been empty


class DatasetMeasures(Record):
    task: Task | None = None  # None for a corpus
    labels: list[str] = []
    splits: dict[str, Size]  # the files of a split are data/<split>-*.parquet
    sources: list[SourceMeasures] = []
    varieties: dict[str, Size] = {}
    rows_read: int = 0
    dropped: dict[str, int] = {}  # rows, by the rule's name
    # The redacted start of a few such rows. Dropped text is never published, so it is saved apart from the manifest.
    dropped_samples: dict[str, list[str]] = Field({}, exclude=True)
    boilerplate_lines: int = 0  # removed from inside rows
    repaired: dict[str, int] = {}  # rows, by repair: mojibake, control_characters, composition
    split_plan: SplitPlan | None = None
    domains: dict[str, Size] = {}
    unused_files: dict[str, str] = {}  # the reason, by file name
    languages: dict[str, int] = {}  # rows of an even sample (their sum), by language; `und` is undecided
    redacted: dict[str, int] | None = None  # matches, by kind; None where redaction was off
    duplicates: dict[str, int] = {}  # rows kept although repeated, by split
    leakage: dict[str, int] = {}  # rows also found in train, by split
    length_histogram: dict[int, int] = {}  # rows, by the power of two that their characters reach
    examples: list[dict[str, Any]] = []
