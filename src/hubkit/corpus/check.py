"""Checking any dataset for duplicates, personal data and leakage. The report itself holds no personal data."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import numpy as np
import polars as pl

from hubkit.core.artifact import Artifact
from hubkit.core.messages import msg
from hubkit.core.progress import track
from hubkit.core.task_schemas import label_column
from hubkit.corpus.duplicates import BANDS, RUN, long_enough, near_copies, signatures
from hubkit.corpus.labelled.settings import CheckSettings, ViewSettings
from hubkit.corpus.overlap import TextSearch, among, example_keys, frames, input_texts, unique_ids
from hubkit.corpus.personal.columns import may_be_personal, personal_columns, replace_cells
from hubkit.corpus.personal.find import find_spans
from hubkit.corpus.personal.redact import redact_column, redact_text, redact_tokens
from hubkit.corpus.personal.rules import LINK_KIND, heading_kinds, searched_kinds
from hubkit.corpus.report import DatasetReport, Leak, Overlap, PersonalData, problems_in, warnings_in
from hubkit.corpus.settings import DatasetSettings
from hubkit.corpus.view import DatasetView, open_dataset
from hubkit.corpus.words import Hashes, find_words

MOST_PLACES = 5
_EVIDENCE_CHARACTERS = 130  # of a cell: more than any rule for columns takes for a name or a number
_NEVER_A_CLASS = {"email", "access_token", LINK_KIND}


@dataclass
class _TestSplit:
    name: str
    split: str
    ids: pl.Series
    parts: list[TextSearch]  # a row is found by text when all its parts are
    by_text: dict[str, np.ndarray] = field(default_factory=dict)


def check_dataset(dataset: Any, **options: Any) -> DatasetReport:
    """Options: `against`, test sets to look for, and those that say how to read a dataset hubkit did not build."""
    against = options.get("against", [])
    options["against"] = list(against) if isinstance(against, list | tuple) else [against]
    settings = CheckSettings.parse(options)
    view = open_dataset(dataset, **settings.model_dump(include=set(ViewSettings.model_fields), exclude_defaults=True))
    tests = [test for given in settings.against for test in _test_splits(open_dataset(given))]
    rows = {split: view.rows(split) for split in view.files}
    personal: dict[tuple[str, str], PersonalData] = {}
    examples: dict[str, pl.DataFrame] = {}
    used_labels: dict[str, set[int]] = {split: set() for split in rows}
    headed = _personal_columns(view)
    with track(msg("Checking"), sum(rows.values())) as update:
        for split in rows:
            read: list[pl.DataFrame] = []
            for frame in frames(view, split):
                start = sum(part.height for part in read)
                texts = input_texts(view, frame)
                read.append(_keys(view, frame, texts))
                _note_personal(_with_label_names(view, frame), headed, split, start, personal)
                for search in (search for test in tests for search in test.parts):
                    for column in texts:
                        search.scan(column)
                if labelled := label_column(view.task):
                    used_labels[split].update(frame[labelled].explode().drop_nulls().unique())
                update(sum(part.height for part in (*examples.values(), *read)))
            examples[split] = pl.concat(read)
            for test in tests:
                test.by_text[split] = np.all([search.take_found() for search in test.parts], axis=0)

    unseen = {split: used - used_labels.get("train", used) for split, used in used_labels.items()}
    report = DatasetReport(
        name=view.identity.name,
        task=view.task,
        ok=True,
        problems=[],
        warnings=[],
        rows=rows,
        duplicates={split: keys.height - keys["key"].n_unique() for split, keys in examples.items()},
        near_duplicates=_near_duplicates(examples),
        conflicting_labels={
            split: keys.group_by("key").agg(pl.col("label").n_unique()).filter(pl.col("label") > 1).height
            for split, keys in examples.items()
        },
        labels_not_in_train={
            split: [redact_text(view.labels[n]) for n in sorted(new)] for split, new in unseen.items() if new
        },
        searched_kinds=searched_kinds(),
        heading_kinds=heading_kinds(),
        personal_data=[note.model_copy(update={"column": redact_text(note.column)}) for note in personal.values()],
        leakage=[leak for pair in combinations(_train_first(examples), 2) if (leak := _leak(*pair, examples))],
        overlap=[_overlap(test, examples) for test in tests],
        unused_files={redact_text(name): reason for name, reason in view.unused.items()},
    )
    report.problems, report.warnings = problems_in(report, view), warnings_in(report)
    report.ok = not report.problems
    return report


def _train_first(splits: dict[str, pl.DataFrame]) -> list[str]:
    return sorted(splits, key=lambda split: (split != "train", split == "test"))


def _test_splits(view: DatasetView) -> list[_TestSplit]:
    """A test set's held-out splits. Where it has none, all of it is the test."""
    held_out = view.held_out_splits
    tests = []
    for splits in [[split] for split in held_out] or [list(view.files)]:
        frame = pl.concat((frame for split in splits for frame in frames(view, split)), how="diagonal_relaxed")
        parts = [TextSearch(texts) for texts in input_texts(view, frame)]
        tests.append(_TestSplit(view.identity.name, splits[0] if held_out else "all", unique_ids(frame), parts))
    return tests


def _keys(view: DatasetView, frame: pl.DataFrame, texts: list[pl.Series]) -> pl.DataFrame:
    label = frame[labelled].hash() if (labelled := label_column(view.task)) else None
    empty = pl.all_horizontal(column == "" for column in texts)
    return pl.DataFrame({"key": example_keys(texts), "id": unique_ids(frame)}).with_columns(
        *_signatures(texts), label=label, empty=empty
    )


def _signatures(texts: list[pl.Series]) -> list[pl.Series]:
    """The build's MinHash, for examples of one text. Questions on one context would all look alike."""
    words = find_words(texts[0] if len(texts) == 1 else texts[0].str.head(0))
    signed = long_enough(words.counts)
    bands = np.zeros((len(signed), BANDS), np.uint64)
    bands[signed] = signatures(*words.runs(RUN), signed).T
    return [pl.Series("signed", signed), pl.Series("bands", bands)]


def _near_duplicates(examples: dict[str, pl.DataFrame]) -> dict[str, int]:
    splits = [examples[split].select("key", "signed", "bands", split=pl.lit(split)) for split in _train_first(examples)]
    rows = pl.concat(splits).filter(pl.col("signed") & pl.col("key").is_first_distinct())
    bands: Hashes = rows["bands"].to_numpy()
    similarity = DatasetSettings.model_fields["similarity"].default
    close = near_copies(lambda number: bands[:, number], rows.height, similarity)
    counts = Counter(rows["split"].filter(close))
    return {split: counts[split] for split in examples}


def _with_label_names(view: DatasetView, frame: pl.DataFrame) -> pl.DataFrame:
    """A build never touches labels, and many are codes, so only those that are plainly personal are shown."""
    if label_column(view.task) != "label":
        return frame
    names = pl.Series("label", view.labels, pl.String)
    plain: list[str | None] = [None] * len(names)
    for row, label, spans in find_spans(names):
        if any(span.kind in _NEVER_A_CLASS or "+" in label[span.start : span.end] for span in spans):
            plain[row] = label
    return frame.with_columns(pl.Series("label", plain, pl.String).gather(frame["label"]))


def _personal_columns(view: DatasetView) -> dict[str, str]:
    """The kind of each column that its heading shows to be personal, by one decision for all rows."""
    columns = {name for paths in view.files.values() for path in paths for name in pl.read_parquet_schema(path)}
    headed = [name for name in columns if may_be_personal(name)]
    if not headed:
        return {}
    beginnings = pl.col(pl.String).str.head(_EVIDENCE_CHARACTERS)
    parts = (frame.with_columns(beginnings) for split in view.files for frame in frames(view, split))
    table = pl.concat(parts, how="diagonal_relaxed")
    built = Artifact.find(next(iter(view.files.values()))[0].parents[1])
    kinds: dict[str, str] = {}
    for name in headed:
        rows = table
        if built:  # it may join several tables, and the columns of one say nothing of another
            rows = table.filter(pl.col(name).is_not_null())
            rows = rows.select(cells for cells in rows.iter_columns() if cells.null_count() < rows.height)
        kinds |= personal_columns(rows, [name])
    return kinds


def _note_personal(
    frame: pl.DataFrame, headed: dict[str, str], split: str, start: int, notes: dict[tuple[str, str], PersonalData]
) -> None:
    names = [pl.Series("names", frame.columns, pl.String)] if start == 0 else []
    for column in (*frame.iter_columns(), *names):
        in_rows = not any(column is header for header in names)
        if column.dtype not in (pl.String, pl.List(pl.String)):
            continue
        if in_rows and column.name in headed:
            redacted, count = replace_cells(column, headed[column.name])
            counts = +Counter({headed[column.name]: count})
        else:
            redacted, counts = (redact_column if column.dtype == pl.String else redact_tokens)(column)
        if counts:
            empty = PersonalData(split=split, column=column.name, kinds={}, first_rows=[])
            note = notes.setdefault((split, column.name), empty)
            note.kinds = dict(sorted((counts + Counter(note.kinds)).items()))
            changed = (column != redacted).fill_null(False).to_numpy() & in_rows
            note.first_rows = [*note.first_rows, *(start + row for row in _first(changed))][:MOST_PLACES]


def _first(rows: np.ndarray) -> list[int]:
    return np.flatnonzero(rows)[:MOST_PLACES].tolist()


def _leak(other: str, split: str, examples: dict[str, pl.DataFrame]) -> Leak | None:
    ours, theirs = examples[split], examples[other]
    rows = among(ours["key"], theirs.filter(~pl.col("empty"))["key"])
    return Leak(split=split, also_in=other, rows=rows.sum(), first_rows=_first(rows)) if rows.any() else None


def _overlap(test: _TestSplit, examples: dict[str, pl.DataFrame]) -> Overlap:
    by_id = {split: among(test.ids, keys["id"]) for split, keys in examples.items()}
    shared = np.any([*by_id.values(), *test.by_text.values()], axis=0)
    return Overlap(
        test_set=test.name,
        split=test.split,
        rows=len(shared),
        shared=shared.sum(),
        by_text=np.any(list(test.by_text.values()), axis=0).sum(),
        by_id=np.any(list(by_id.values()), axis=0).sum(),
        found_in={split: (by_id[split] | test.by_text[split]).sum() for split in examples},
        first_rows=_first(shared),
    )
