"""Labelled data as shards for the writer. Nothing is cleaned, and repeated examples are only counted."""

import numpy as np
import polars as pl
import pyarrow as pa

from hubkit.core.errors import HubkitError
from hubkit.core.measures.dataset import DatasetMeasures
from hubkit.core.task_schemas import SCHEMAS, TaskName, input_columns, label_column
from hubkit.corpus.build_state import Build, Prepared, not_used, nothing_to_read
from hubkit.corpus.exclude import overlapping
from hubkit.corpus.labelled.read import read_labelled
from hubkit.corpus.overlap import comparable
from hubkit.corpus.read.notes import Notes
from hubkit.corpus.selection import NO_CONSENT, Findings, Selection, check_named_columns
from hubkit.corpus.shards import INDEX, Shard, first_reason, public_columns
from hubkit.corpus.words import exact_key, spaced_words

_ROWS_IN_A_SHARD = 5000  # and so in a Parquet row group, which the Hub's viewer loads whole


def prepare_labelled(build: Build, task: TaskName) -> Prepared:
    settings = build.origins[0].settings
    if len({(origin.settings.text_column, origin.settings.encoding) for origin in build.origins}) > 1:
        raise HubkitError("The sources of labelled data are read together: give them one text_column and encoding.")
    pairs = [(origin, file) for origin in build.origins for file in origin.files]
    if not pairs:
        raise nothing_to_read(not_used(build.origins, []))
    findings = [Findings(origin=origin.number) for origin in build.origins]

    def select(position: int, examples: pl.DataFrame, notes: Notes) -> pl.DataFrame:
        origin, file = pairs[position]
        selection = Selection(origin, file, notes, findings[origin.number])
        examples = selection(examples)
        selection.finish()
        return examples

    read = read_labelled([file for _, file in pairs], task, settings, settings.language_code, settings.redact, select)
    for origin, file in pairs:
        if file.name in read.unused:
            findings[origin.number].unused[file.name] = read.unused[file.name]
    check_named_columns(build.origins, findings, build.settings)
    frame = _indexed(read.frame, task, build)

    shards = []
    for number, rows in enumerate(frame.iter_slices(_ROWS_IN_A_SHARD)):
        shards.append(Shard(build.work / f"labelled-{number}"))
        shards[-1].write("rows", rows.select(*public_columns(rows), "_origin"))
        shards[-1].write("verdict", rows.select(INDEX))
    measures = DatasetMeasures(
        task=task,
        labels=read.labels,
        splits={},
        redacted=dict(sorted(read.redacted.items())) if settings.redact else None,
    )
    measured = SCHEMAS[task].length_column
    columns = public_columns(frame)
    return Prepared(shards, _schema(frame.select(columns), task, read.labels), measured, measures, findings)


def _indexed(frame: pl.DataFrame, task: TaskName, build: Build) -> pl.DataFrame:
    texts = [comparable(frame[name]) for name in input_columns(task)]
    overlap = overlapping(frame, texts, build.excluded) if build.excluded else np.zeros(frame.height, np.bool_)
    withdrawn = frame["_key"].is_in(frame.filter(_drop=NO_CONSENT)["_key"].implode())
    # A set that is all `train` was never split.
    was_split = (frame["_split"] != "train").any()
    return frame.with_columns(
        _split=pl.col("_split") if was_split else pl.lit(None, pl.String),
        _drop=frame["_drop"].fill_null(first_reason({NO_CONSENT: withdrawn.to_numpy(), "test_overlap": overlap})),
        _bytes=pl.col("_key").str.len_bytes().cast(pl.Int64) - (len(texts) - 1),
        _words=np.sum([spaced_words(column) for column in texts], axis=0),
        _key=exact_key(pl.col("_key")),
        _group=exact_key(pl.col("_group")),
        _signed=False,
    )


def _schema(frame: pl.DataFrame, task: TaskName, labels: list[str]) -> pa.Schema:
    """The schema carries the labels' names, so `load_dataset` gives a ClassLabel."""
    from datasets import ClassLabel, Features, List

    fields = frame.head(0).to_arrow().schema
    features = Features.from_arrow_schema(pa.schema(field.with_type(_ordinary(field.type)) for field in fields))
    if column := label_column(task):
        names = ClassLabel(names=labels)
        features[column] = List(names) if frame[column].dtype == pl.List else names
    return features.arrow_schema


def _ordinary(kind: pa.DataType) -> pa.DataType:
    """Polars gives Arrow's large types, and the Hub's datasets use the ordinary ones."""
    if pa.types.is_large_list(kind):
        return pa.list_(_ordinary(kind.value_type))
    if pa.types.is_struct(kind):
        return pa.struct(field.with_type(_ordinary(field.type)) for field in kind)
    return pa.string() if pa.types.is_large_string(kind) else kind
