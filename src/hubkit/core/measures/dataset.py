"""What a dataset build measured."""

from typing import Any, Self

from pydantic import Field, model_validator

from hubkit.core.measures.record import Record, Worded
from hubkit.core.task_schemas import SCHEMAS, TaskName


def own_columns(task: TaskName | None) -> set[str]:
    """The columns that training reads, and those by which the card counts and credits rows. Any other is a choice."""
    read = [*SCHEMAS[task].inputs, *SCHEMAS[task].answers] if task else ["text"]
    return {*read, "source", "variety", "domain", "license"}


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


class Omitted(Record):
    """Rows or parts of a source file that were left out, and where a person finds them."""

    kind: str
    file: str
    place: Worded
    number: int


class DatasetMeasures(Record):
    """A field with `exclude` names or quotes what is not published, so it is saved apart from the manifest."""

    rules: str | None = None  # the version of the rules that built it; None in format 1
    task: TaskName | None = None  # None for a corpus
    labels: list[str] = []
    splits: dict[str, Size]  # the files of a split are data/<split>-*.parquet
    sources: list[SourceMeasures] = []
    varieties: dict[str, Size] = {}
    rows_read: int = 0
    dropped: dict[str, int] = {}  # rows, by the rule's name
    dropped_samples: dict[str, list[str]] = Field({}, exclude=True)  # the redacted start of a few such rows
    boilerplate_lines: int = 0  # removed from inside rows
    repaired: dict[str, int] = {}  # rows, by repair: mojibake, control_characters, composition
    split_plan: SplitPlan | None = None
    domains: dict[str, Size] = {}
    licenses: dict[str, Size] = {}  # where rows state their own
    left_out: dict[str, int] = {}  # what is no row, by kind: unused_file, column, hidden_column, hidden_text
    unused_files: dict[Worded, Worded] = Field({}, exclude=True)  # the reason, by file name
    left_out_columns: list[str] = Field([], exclude=True)
    omitted: list[Omitted] = Field([], exclude=True)
    file_hashes: list[str] = Field([], exclude=True)  # of the sources' files
    languages: dict[str, int] = {}  # rows of an even sample (their sum), by language; `und` is undecided
    redacted: dict[str, int] | None = None  # matches, by kind; None where redaction was off
    searched: list[str] = []  # the kinds that redaction looked for inside texts
    duplicates: dict[str, int] = {}  # rows kept although repeated, by split
    leakage: dict[str, int] = {}  # rows also found in train, by split
    length_histogram: dict[int, int] = {}  # rows, by the power of two that their characters reach
    examples: list[dict[str, Any]] = []

    @model_validator(mode="after")
    def _count_unused_files(self) -> Self:
        """Format 1 published their names, and no count."""
        if self.unused_files:
            self.left_out = {"unused_file": len(self.unused_files), **self.left_out}
        return self

    @property
    def rows(self) -> int:
        return sum(size.rows for size in self.splits.values())
