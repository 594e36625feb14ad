"""The work done on each shard, wherever it runs. Results are files, written whole, so a killed build resumes.

Beside the dataset's own columns, a prepared shard's index holds for each row:
`_key` and `_group` (hashes), `_split` (where one was given), `_drop` (the reason), `_bytes`, `_words`, `_signed`.
"""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from hubkit.artifact import replace_file
from hubkit.corpus.clean import Rows, broken_rules, without_boilerplate
from hubkit.corpus.duplicates import RUN, long_enough, signatures
from hubkit.corpus.exclude import overlapping
from hubkit.corpus.identify import in_another_language
from hubkit.corpus.keys import exact_key, folded, stable_hash
from hubkit.corpus.personal.redact import redact_frame, without_personal_names
from hubkit.corpus.read.columns import find_column
from hubkit.corpus.read.documents import read_documents
from hubkit.corpus.read.files import SourceFile, positions_noted
from hubkit.corpus.read.limits import Unusable
from hubkit.corpus.read.notes import Notes
from hubkit.corpus.repair import repair
from hubkit.corpus.settings import DatasetSettings
from hubkit.corpus.sources import Origin, with_metadata
from hubkit.corpus.split import standard_split
from hubkit.corpus.words import find_words, spaced_words
from hubkit.errors import HubkitError

SHARD_BYTES = 4_000_000
INDEX = ["_key", "_group", "_split", "_drop", "_bytes", "_words", "_signed"]


@dataclass(frozen=True)
class Shard:
    stem: Path

    def file(self, part: str) -> Path:
        return self.stem.with_name(f"{self.stem.name}.{part}")

    def read(self, part: str) -> pl.DataFrame:
        return pl.read_ipc(self.file(part).read_bytes())  # not mapped, so memory is freed and Windows can delete it

    def write(self, part: str, content: pl.DataFrame | np.ndarray) -> None:
        aside = self.file(f"{part}.{os.getpid()}")
        with aside.open("wb") as file:
            if isinstance(content, pl.DataFrame):
                content.write_ipc(file)
            else:
                file.write(content.tobytes())  # NumPy's own writer would hide why a write failed
        aside.replace(self.file(part))


@dataclass(frozen=True)
class Report:
    """What was seen while making shards."""

    shards: int = 0
    unused: dict[str, str] = field(default_factory=dict)
    columns: list[str] = field(default_factory=list)
    redacted: dict[str, int] = field(default_factory=dict)
    repaired: dict[str, int] = field(default_factory=dict)
    boilerplate_lines: int = 0
    boilerplate_samples: list[str] = field(default_factory=list)


def once(step: Callable[..., Report], shard: Shard, *arguments: Any) -> Report:
    """Run a step, unless an earlier run finished it."""
    done = shard.file(f"{step.__name__}.json")
    if done.is_file():
        return Report(**json.loads(done.read_bytes()))
    report = step(shard, *arguments)
    replace_file(done, json.dumps(asdict(report)))
    return report


def nth(batch: Shard, number: int) -> Shard:
    return Shard(batch.stem.with_name(f"{batch.stem.name}-{number}"))


def read_batch(batch: Shard, origin: Origin, keep_splits: bool) -> Report:
    """Read the origin's files into raw shards of an even size."""
    unused: dict[str, str] = {}
    count = 0
    with positions_noted() as positions:
        for count, frame in enumerate(even_frames(_documents(origin, keep_splits, unused)), 1):
            nth(batch, count - 1).write("raw", frame)
            batch.file("position").write_bytes(b"%d" % sum(positions.values()))
    return Report(shards=count, unused=unused)


def bytes_read(batch: Shard) -> int:
    """How far `read_batch` is, wherever it runs. It is 0 while that is being written."""
    try:
        return int(batch.file("position").read_bytes())
    except (OSError, ValueError):
        return 0


def _documents(origin: Origin, keep_splits: bool, unused: dict[str, str]) -> Iterator[pl.DataFrame]:
    for file in origin.files:
        try:
            for frame in read_documents(file, origin.settings, Notes(unused)):
                given = _given_split(frame, file if keep_splits else replace(file, split=None), origin.settings)
                yield with_metadata(frame, origin, file.name).with_columns(_split=given)
        except Unusable as error:
            unused[file.name] = error.reason


def _given_split(frame: pl.DataFrame, file: SourceFile, settings: DatasetSettings) -> pl.Expr:
    column = find_column(frame.columns, settings.split_column)
    if column is None:
        return standard_split(pl.lit(file.split, pl.String))
    unknown = frame.filter(standard_split(pl.col(column)).is_null(), pl.col(column).str.strip_chars() != "")
    if unknown.height:
        raise HubkitError(f"{file.name}, column {column}: write train, validation or test, not {unknown[0, column]!r}.")
    return standard_split(pl.col(column))


def even_frames(frames: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """The same rows, in frames of about SHARD_BYTES."""
    waiting: list[pl.DataFrame] = []
    size = 0
    for frame in frames:
        weights = frame.select(pl.sum_horizontal(pl.col(pl.String).str.len_bytes()) + 16).to_series().to_numpy()
        ends = np.cumsum(weights, dtype=np.int64)
        start = used = 0
        while (stop := int(np.searchsorted(ends, used + SHARD_BYTES - size)) + 1) <= frame.height:
            yield pl.concat([*waiting, frame[start:stop]], how="diagonal", rechunk=True)
            waiting, size, start, used = [], 0, stop, int(ends[stop - 1])
        if start < frame.height:
            waiting.append(frame[start:])
            size += int(ends[-1]) - used
    if waiting:
        yield pl.concat(waiting, how="diagonal", rechunk=True)


def prepare(shard: Shard, settings: DatasetSettings, group_column: str | None, excluded: Path | None) -> Report:
    """Repair, redact and judge the rows of a raw shard, and index them."""
    frame = shard.read("raw")
    repaired: Counter[str] = Counter()
    for name in public_columns(frame):
        column, counts = repair(frame[name])
        frame = frame.with_columns(column)
        repaired.update(counts if name == "text" else {})
    # Groups are hashed before redaction, which would make every author's e-mail address the same.
    frame = frame.with_columns(_group=group_hashes(frame, group_column))
    whole = frame["text"].str.strip_chars()
    text, notices = without_boilerplate(whole, settings)
    only_notices = (text == "") & (whole != "")
    frame, redacted = frame.with_columns(text=whole.zip_with(only_notices, text)), Counter[str]()
    if settings.redact:
        frame, redacted = redact_frame(frame)
        frame = without_personal_names(frame)

    rows = _rows(frame["text"])
    broken = {"empty": rows.bytes == 0, "boilerplate": only_notices.to_numpy(), **broken_rules(rows, settings)}
    if settings.other_languages == "drop":
        broken["other_language"] = in_another_language(rows.texts, settings.language_code)
    if excluded:
        broken["test_overlap"] = overlapping(frame, [rows.folded], excluded)
    _store(shard, frame, rows, first_reason(broken), settings)
    return Report(
        columns=public_columns(frame),
        redacted=dict(redacted),
        repaired=dict(repaired),
        boilerplate_lines=len(notices),
        boilerplate_samples=notices.unique(maintain_order=True).head(3).to_list(),
    )


def adopt(shard: Shard, settings: DatasetSettings, group_column: str | None) -> Report:
    """Index the rows of an earlier version, changing none."""
    frame = shard.read("raw").with_columns(_document=pl.col("text"))
    frame = frame.with_columns(_group=group_hashes(frame, group_column))
    _store(shard, frame, _rows(frame["text"]), pl.repeat(None, frame.height, dtype=pl.String, eager=True), settings)
    return Report(columns=public_columns(frame))


def public_columns(frame: pl.DataFrame) -> list[str]:
    return [name for name in frame.columns if not name.startswith("_")]


def group_hashes(frame: pl.DataFrame, group_column: str | None) -> pl.Series:
    documents = stable_hash(frame["_document"])
    if (column := find_column(frame.columns, group_column)) is None:
        return documents
    named = pl.col(column).str.strip_chars() != ""
    return frame.select(pl.when(named).then(exact_key(pl.col(column))).otherwise(documents)).to_series()


def first_reason(broken: dict[str, np.ndarray]) -> pl.Series:
    first = np.select(list(broken.values()), range(len(broken)), default=len(broken))
    return pl.Series([*broken, None], dtype=pl.String).gather(first)


def _rows(texts: pl.Series) -> Rows:
    lowered = folded(texts)
    words = find_words(lowered)
    return Rows(texts, lowered, words, *words.runs(RUN))


def _store(shard: Shard, frame: pl.DataFrame, rows: Rows, reasons: pl.Series, settings: DatasetSettings) -> None:
    signed = long_enough(rows.words.counts) & reasons.is_null().to_numpy()
    signed &= settings.duplicates == "near"
    frame = frame.with_columns(
        _key=stable_hash(rows.folded),
        _drop=reasons,
        _bytes=rows.texts.str.len_bytes().cast(pl.Int64),
        _words=spaced_words(rows.folded),
        _signed=signed,
    )
    shard.write("bands", signatures(rows.runs, rows.run_rows, signed))
    shard.write("rows", frame.select(*public_columns(frame), "_origin"))
    shard.write("index", frame.select(INDEX))
