"""What `dataset check` found, as figures and as sentences."""

from itertools import combinations

from hubkit.corpus.labelled.texts import NO_LABELS
from hubkit.corpus.view import DatasetView
from hubkit.display import Table, as_html
from hubkit.measures.dataset import Task
from hubkit.measures.record import Record
from hubkit.messages import translate


class PersonalData(Record):
    split: str
    column: str
    kinds: dict[str, int]  # matches
    first_rows: list[int]  # counted from 0, as `dataset[split][row]` does


class Leak(Record):
    """Rows of a held-out split that are also in another split."""

    split: str
    also_in: str
    rows: int
    first_rows: list[int]


class Overlap(Record):
    """Rows of a test set that are in the dataset."""

    test_set: str
    split: str
    rows: int
    shared: int
    by_text: int
    by_id: int
    found_in: dict[str, int]  # by the dataset's split
    first_rows: list[int]


class DatasetReport(Record):
    name: str
    task: Task | None
    ok: bool
    problems: list[str]  # each fails the check
    warnings: list[str]
    rows: dict[str, int]
    duplicates: dict[str, int]  # rows that repeat an earlier row of their split
    near_duplicates: dict[str, int]  # other rows that nearly repeat one, in their split or an earlier one
    conflicting_labels: dict[str, int]  # examples that a split labels in more than one way
    labels_not_in_train: dict[str, list[str]]
    searched_kinds: list[str]  # of personal data, inside every text
    heading_kinds: list[str]  # only as whole columns, known by their headings
    personal_data: list[PersonalData]
    leakage: list[Leak]
    overlap: list[Overlap]
    unused_files: dict[str, str]

    def table(self) -> Table:
        sizes = [[split, rows, self.duplicates[split]] for split, rows in self.rows.items()]
        return Table(["split", "rows", "duplicates"], sizes)

    def lines(self) -> list[str]:
        clear = [f"No row of {test.test_set} ({test.split}) was found." for test in self.overlap if not test.shared]
        searched = [
            f"Searched for in every text, by patterns: {', '.join(self.searched_kinds)}.",
            f"Searched for only by a column's heading, and not inside a text: {', '.join(self.heading_kinds)}.",
        ]
        return [*self.problems, *self.warnings, *clear, *searched]

    def _repr_html_(self) -> str:
        return as_html(self.table(), *map(translate, self.lines()))


def _at(rows: list[int]) -> str:
    if len(rows) > 1:
        return f"first at rows {', '.join(map(str, rows))}"
    return f"first at row {rows[0]}" if rows else "in the header"


def problems_in(report: DatasetReport, view: DatasetView) -> list[str]:
    problems = [
        f"Personal data in {found.split}, column {found.column}: "
        f"{', '.join(f'{count} {kind}' for kind, count in found.kinds.items())} "
        f"({_at(found.first_rows)})."
        for found in report.personal_data
    ]
    problems += [
        f"Leakage: {leak.rows} of the {report.rows[leak.split]} rows of {leak.split} are also in {leak.also_in} "
        f"({_at(leak.first_rows)})."
        for leak in report.leakage
    ]
    problems += [
        f"Overlap: {found.shared} of the {found.rows} rows of {found.test_set} ({found.split}) are in this dataset: "
        f"{found.by_text} by their text, {found.by_id} by their id "
        f"({_at(found.first_rows)})."
        for found in report.overlap
        if found.shared
    ]
    problems += [
        f"{name} has no labels, so its texts were not read: check that file by itself."
        for name, reason in report.unused_files.items()
        if reason == NO_LABELS
    ]
    for (one, names), (other, others) in combinations(view.own_labels.items(), 2):
        if any(name != other_name for name, other_name in zip(names, others, strict=False)):
            problems.append(f"Label numbers mean different labels in {one} and in {other}.")
    return problems


def warnings_in(report: DatasetReport) -> list[str]:
    return [
        *(
            f"Duplicates: {count} rows of {split} repeat another."
            for split, count in report.duplicates.items()
            if count
        ),
        *(
            f"Near-duplicates: {count} rows of {split} are almost the same as another, there or in an earlier split."
            for split, count in report.near_duplicates.items()
            if count
        ),
        *(
            f"{count} repeated examples of {split} have conflicting labels."
            for split, count in report.conflicting_labels.items()
            if count
        ),
        *(
            f"Labels of {split} that train lacks: {', '.join(labels[:20])}."
            for split, labels in report.labels_not_in_train.items()
        ),
        *(f"{name} was not checked: {reason}." for name, reason in report.unused_files.items() if reason != NO_LABELS),
    ]
