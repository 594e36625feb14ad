"""What `dataset check` found, as figures and as sentences."""

from itertools import combinations

from hubkit.core.display import Table, as_html
from hubkit.core.measures.record import Record, Worded
from hubkit.core.messages import msg, translate
from hubkit.core.task_schemas import TaskName
from hubkit.corpus.labelled.texts import NO_LABELS
from hubkit.corpus.view import DatasetView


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
    task: TaskName | None
    ok: bool
    problems: list[Worded]  # each fails the check
    warnings: list[Worded]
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
    unused_files: dict[Worded, Worded]

    def table(self) -> Table:
        sizes = [[split, rows, self.duplicates[split]] for split, rows in self.rows.items()]
        return Table([msg("split"), msg("rows"), msg("duplicates")], sizes)

    def lines(self) -> list[str]:
        clear = [
            msg("No row of {test_set} ({split}) was found.", test.test_set, test.split)
            for test in self.overlap
            if not test.shared
        ]
        searched = [
            msg("Searched for in every text, by patterns: {kinds}.", ", ".join(self.searched_kinds)),
            msg(
                "Searched for only by a column's heading, and not inside a text: {kinds}.",
                ", ".join(self.heading_kinds),
            ),
        ]
        return [*self.problems, *self.warnings, *clear, *searched]

    def _repr_html_(self) -> str:
        return as_html(self.table(), *map(translate, self.lines()))


def _at(rows: list[int]) -> str:
    if len(rows) > 1:
        return msg("first at rows {rows}", ", ".join(map(str, rows)))
    return msg("first at row {row}", rows[0]) if rows else msg("in the header")


def problems_in(report: DatasetReport, view: DatasetView) -> list[str]:
    problems = [
        msg(
            "Personal data in {split}, column {column}: {kinds} ({where}).",
            found.split,
            found.column,
            ", ".join(f"{count} {kind}" for kind, count in found.kinds.items()),
            _at(found.first_rows),
        )
        for found in report.personal_data
    ]
    problems += [
        msg(
            "Leakage: {count} of the {total} rows of {split} [is|are] also in {other_split} ({where}).",
            leak.rows,
            report.rows[leak.split],
            leak.split,
            leak.also_in,
            _at(leak.first_rows),
        )
        for leak in report.leakage
    ]
    problems += [
        msg(
            "Overlap: {count} of the {rows} rows of {test_set} ({split}) [is|are] in this dataset: "
            "{by_text} by [its|their] text, {by_id} by [its|their] id ({where}).",
            found.shared,
            found.rows,
            found.test_set,
            found.split,
            found.by_text,
            found.by_id,
            _at(found.first_rows),
        )
        for found in report.overlap
        if found.shared
    ]
    problems += [
        msg("{name} has no labels, so its texts were not read: check that file by itself.", name)
        for name, reason in report.unused_files.items()
        if reason == NO_LABELS
    ]
    for (one, names), (other, others) in combinations(view.own_labels.items(), 2):
        if any(name != other_name for name, other_name in zip(names, others, strict=False)):
            problems.append(msg("Label numbers mean different labels in {one} and in {other}.", one, other))
    return problems


def warnings_in(report: DatasetReport) -> list[str]:
    return [
        *(
            msg("Duplicates: {count} [row|rows] of {split} [repeats|repeat] another.", count, split)
            for split, count in report.duplicates.items()
            if count
        ),
        *(
            msg(
                "Near-duplicates: {count} [row|rows] of {split} [is|are] almost the same as another, there or in an "
                "earlier split.",
                count,
                split,
            )
            for split, count in report.near_duplicates.items()
            if count
        ),
        *(
            msg("{count} repeated [example|examples] of {split} [has|have] conflicting labels.", count, split)
            for split, count in report.conflicting_labels.items()
            if count
        ),
        *(
            msg("Labels of {split} that train lacks: {labels}.", split, ", ".join(labels[:20]))
            for split, labels in report.labels_not_in_train.items()
        ),
        *(
            msg("{name} was not checked: {reason}.", name, reason)
            for name, reason in report.unused_files.items()
            if reason != NO_LABELS
        ),
    ]
