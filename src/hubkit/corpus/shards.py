"""The work done on each shard, wherever it runs. Results are files, written whole, so a killed build resumes.

Beside the dataset's own columns, a prepared shard's index holds for each row:
`_key` and `_group` (hashes), `_split` (where one was given), `_drop` (the reason), `_bytes`, `_words`, `_signed`,
and `_side`, a hash of its chosen columns that is 0 where they are empty.
"""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from hubkit.core.artifact import replace_file
from hubkit.core.errors import HubkitError
from hubkit.core.measures.dataset import own_columns
from hubkit.core.measures.record import Record
from hubkit.corpus.clean import Rows, broken_rules, repair, without_boilerplate
from hubkit.corpus.duplicates import RUN, long_enough, signatures
from hubkit.corpus.exclude import overlapping
from hubkit.corpus.identify import in_another_language
from hubkit.corpus.personal.columns import personal_columns
from hubkit.corpus.personal.redact import redact_frame, without_personal_names
from hubkit.corpus.read.documents import read_documents, with_constants
from hubkit.corpus.read.files import SourceFile, tracking_positions
from hubkit.corpus.read.limits import Unusable
from hubkit.corpus.read.notes import Notes
from hubkit.corpus.read.tables import find_column
from hubkit.corpus.selection import Findings, Selection, matches
from hubkit.corpus.settings import DatasetSettings
from hubkit.corpus.sources import Origin
from hubkit.corpus.split import standard_split
from hubkit.corpus.words import exact_key, find_words, folded, spaced_words, stable_hash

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


class Report(Record):
    """What was seen while making shards."""

    shards: int = 0
    findings: list[Findings] = []
    columns: list[str] = []
    redacted: dict[str, int] = {}
    repaired: dict[str, int] = {}
    boilerplate_lines: int = 0
    boilerplate_samples: list[str] = []


def run_once(step: Callable[..., Report], shard: Shard, *arguments: Any) -> Report:
    """Run a step, unless an earlier run finished it."""
    done = shard.file(f"{step.__name__}.json")
    if done.is_file():
        return Report.model_validate_json(done.read_bytes())
    report = step(shard, *arguments)
    replace_file(done, report.model_dump_json(round_trip=True))
    return report


def nth_shard(batch: Shard, number: int) -> Shard:
    return Shard(batch.stem.with_name(f"{batch.stem.name}-{number}"))


def read_batch(batch: Shard, origin: Origin, keep_splits: bool, group_column: str | None) -> Report:
    """Read the origin's files into raw shards of an even size."""
    findings = Findings(origin=origin.number)
    count = 0
    with tracking_positions() as positions:
        for count, frame in enumerate(even_frames(_documents(origin, keep_splits, group_column, findings)), 1):
            nth_shard(batch, count - 1).write("raw", frame)
            batch.file("position").write_bytes(b"%d" % sum(positions.values()))
    return Report(shards=count, findings=[findings])


def bytes_read(batch: Shard) -> int:
    """How far `read_batch` is, wherever it runs. It is 0 while that is being written."""
    try:
        return int(batch.file("position").read_bytes())
    except (OSError, ValueError):
        return 0


def _documents(
    origin: Origin, keep_splits: bool, group_column: str | None, findings: Findings
) -> Iterator[pl.DataFrame]:
    for file in origin.files:
        select = Selection(origin, file, Notes(), findings, group_column)
        try:
            for frame in read_documents(file, origin.settings, select.notes):
                yield select(_with_split(frame, file, file.split if keep_splits else None, origin.settings))
        except Unusable as error:
            findings.unused[file.name] = error.reason
        select.finish()


def _with_split(frame: pl.DataFrame, file: SourceFile, split: str | None, settings: DatasetSettings) -> pl.DataFrame:
    column = find_column(frame.columns, settings.split_column)
    if column is None:
        return with_constants(frame, _split=split and pl.select(standard_split(pl.lit(split))).item())
    unknown = frame.filter(standard_split(pl.col(column)).is_null(), pl.col(column).str.strip_chars() != "")
    if unknown.height:
        raise HubkitError(
            "{file}, column {column}: write train, validation or test, not {unknown}.",
            file.name,
            column,
            repr(unknown[0, column]),
        )
    return frame.with_columns(_split=standard_split(pl.col(column)))


def even_frames(frames: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """The same rows, in frames of about SHARD_BYTES."""
    waiting: list[pl.DataFrame] = []
    size = 0
    for frame in _small_ones_joined(frames):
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


def _small_ones_joined(frames: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Weighing a frame takes a query, which is then made once for many small files."""
    for _, alike in groupby(frames, key=lambda frame: frame.columns):
        waiting, size = [], 0.0
        for frame in alike:
            waiting.append(frame)
            if (size := size + frame.estimated_size()) > SHARD_BYTES // 4:
                yield pl.concat(waiting)
                waiting, size = [], 0
        if waiting:
            yield pl.concat(waiting)


def prepare(shard: Shard, settings: DatasetSettings, public: bool, excluded: Path | None) -> Report:
    """Repair, redact and judge the rows of a raw shard, and index them."""
    frame = shard.read("raw")
    repaired: Counter[str] = Counter()
    for name in [*public_columns(frame), *{"_group_value"} & set(frame.columns)]:
        column, counts = repair(frame[name])
        frame = frame.with_columns(column)
        repaired.update(counts if name == "text" else {})
    whole = frame["text"].str.strip_chars()
    text, notices = without_boilerplate(whole, settings)
    only_notices = (text == "") & (whole != "")
    frame, redacted = _redacted(frame.with_columns(text=whole.zip_with(only_notices, text)), settings)

    rows = _rows(frame["text"])
    broken = {"empty": rows.bytes == 0, "boilerplate": only_notices.to_numpy(), **broken_rules(rows, settings)}
    if settings.other_languages == "drop":
        broken["other_language"] = in_another_language(rows.texts, settings.language_code)
    if excluded:
        broken["test_overlap"] = overlapping(frame, [rows.folded], excluded)
    # A Hub dataset brings ids and addresses that nobody chose, and they would tell every copy from its original.
    chosen = [name for name in public_columns(frame) if not public or matches(name, settings.keep_column)]
    _store(shard, frame, rows, frame["_drop"].fill_null(first_reason(broken)), settings, chosen)
    return Report(
        columns=public_columns(frame),
        redacted=dict(redacted),
        repaired=dict(repaired),
        boilerplate_lines=len(notices),
        boilerplate_samples=notices.unique(maintain_order=True).head(3).to_list(),
    )


def prepare_as_is(shard: Shard, settings: DatasetSettings) -> Report:
    """Redact and index the rows of an earlier version, dropping none."""
    frame, redacted = _redacted(shard.read("raw").with_columns(_document=pl.col("text")), settings)
    _store(shard, frame, _rows(frame["text"]), frame["_drop"], settings, public_columns(frame))
    return Report(columns=public_columns(frame), redacted=dict(redacted))


def _redacted(frame: pl.DataFrame, settings: DatasetSettings) -> tuple[pl.DataFrame, Counter[str]]:
    if not settings.redact:
        return frame, Counter()
    frame, counts = redact_frame(frame)
    return without_personal_names(frame), counts


def public_columns(frame: pl.DataFrame) -> list[str]:
    return [name for name in frame.columns if not name.startswith("_")]


def _group_hashes(frame: pl.DataFrame) -> pl.Series:
    """`_group_value` is not redacted, which would make every author's e-mail address the same."""
    documents = stable_hash(frame["_document"])
    if "_group_value" not in frame.columns:
        return documents
    value = pl.col("_group_value")
    return frame.select(pl.when(value.str.strip_chars() != "").then(exact_key(value)).otherwise(documents)).to_series()


def _side_hashes(frame: pl.DataFrame, chosen: list[str]) -> pl.Expr:
    side = [name for name in chosen if name not in own_columns(None)]
    if not (side := sorted(set(side).difference(personal_columns(frame, side)))):
        return pl.lit(0, pl.UInt64)
    cells = (pl.when(pl.col(name).str.strip_chars() != "").then(pl.lit(f"{name}\x1f") + pl.col(name)) for name in side)
    joined = pl.concat_str(cells, separator="\x1e", ignore_nulls=True)
    return pl.when(joined != "").then(exact_key(joined)).otherwise(0)


def first_reason(broken: dict[str, np.ndarray]) -> pl.Series:
    first = np.select(list(broken.values()), range(len(broken)), default=len(broken))
    return pl.Series([*broken, None], dtype=pl.String).gather(first)


def _rows(texts: pl.Series) -> Rows:
    lowered = folded(texts)
    words = find_words(lowered)
    return Rows(texts, lowered, words, *words.runs(RUN))


def _store(
    shard: Shard, frame: pl.DataFrame, rows: Rows, reasons: pl.Series, settings: DatasetSettings, chosen: list[str]
) -> None:
    signed = long_enough(rows.words.counts) & reasons.is_null().to_numpy()
    signed &= settings.duplicates == "near"
    if "_may_have_grown" in frame.columns:
        signed &= frame["_may_have_grown"].is_null().to_numpy()
    frame = frame.with_columns(
        _key=stable_hash(rows.folded),
        _group=_group_hashes(frame),
        _side=_side_hashes(frame, chosen),
        _drop=reasons,
        _bytes=rows.texts.str.len_bytes().cast(pl.Int64),
        _words=spaced_words(rows.folded),
        _signed=signed,
    )
    shard.write("bands", signatures(rows.runs, rows.run_rows, signed))
    shard.write("rows", frame.select(*public_columns(frame), "_origin"))
    shard.write("index", frame.select(*INDEX, "_side"))
