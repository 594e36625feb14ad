"""From sources to shards with a verdict on every row: the stages of a corpus build, in order."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa

from hubkit.artifact import json_sha256
from hubkit.corpus.clean import CLEANING
from hubkit.corpus.duplicates import near_copies, repeats
from hubkit.corpus.earlier import Earlier
from hubkit.corpus.read.files import SourceFile
from hubkit.corpus.settings import DatasetSettings
from hubkit.corpus.shards import SHARD_BYTES, Report, Shard, adopt, even_frames, nth, once, prepare, read_batch
from hubkit.corpus.sources import Origin, find_column, unused_files
from hubkit.corpus.words import Counts, Hashes
from hubkit.corpus.workers import Map
from hubkit.errors import HubkitError
from hubkit.measures.dataset import DatasetMeasures

_FILES_IN_A_BATCH = 200
_FEWEST_ROWS_TO_STOP = 50  # in a handful of rows, a large share says nothing about the rules
_COPIES = [None, "exact_duplicate", "near_duplicate"]


@dataclass(frozen=True)
class Job:
    origins: list[Origin]
    settings: DatasetSettings
    work: Path
    run: Map
    group_column: str | None
    excluded: Path | None = None
    earlier: Earlier | None = None
    seniority: dict[str, int] = field(default_factory=dict)  # the order of the files in the build being replaced

    def files(self) -> list[tuple[Origin, SourceFile]]:
        """The first copy of a text is the one kept, so old files come before new ones, and test files before train."""
        pairs = [(origin, file) for origin in self.origins for file in origin.files]
        last = len(self.seniority)
        return sorted(
            pairs, key=lambda pair: (self.seniority.get(file_id(*pair), last), pair[1].split in (None, "train"))
        )


def file_id(origin: Origin, file: SourceFile) -> str:
    return f"{origin.about.name}/{file.name}"


@dataclass(frozen=True)
class Prepared:
    shards: list[Shard]  # each has `rows` and a `verdict`
    schema: pa.Schema
    text: str  # the column that is measured
    measures: DatasetMeasures  # what is known before writing


def prepare_corpus(job: Job) -> Prepared:
    settings = job.settings
    batches = list(_batches(job))
    read = job.run("Reading", once, [(read_batch, *batch) for batch in batches])
    refused = {
        (origin.number, name): reason
        for (_, origin, _), report in zip(batches, read, strict=True)
        for name, reason in report.unused.items()
    }
    unused = unused_files(job.origins, refused)
    new = [nth(batch, n) for (batch, _, _), report in zip(batches, read, strict=True) for n in range(report.shards)]
    if not new:
        raise nothing_to_read(unused)
    old = _earlier_shards(job)
    calls: list[tuple] = [(adopt, shard, settings, job.group_column) for shard in old]
    calls += [(prepare, shard, settings, job.group_column, job.excluded) for shard in new]
    reports = job.run("Cleaning", once, calls)
    _check_named_columns(reports[len(old) :], settings)
    _check_loss(new, settings)
    _judge_copies(old, new, settings)
    columns = dict.fromkeys(["text", "source", *(name for report in reports for name in report.columns)])
    notices = list(dict.fromkeys(line for report in reports for line in report.boilerplate_samples))
    measures = DatasetMeasures(
        splits={},
        unused_files=unused,
        redacted=_total(report.redacted for report in reports) if settings.redact else None,
        repaired=_total(report.repaired for report in reports),
        boilerplate_lines=sum(report.boilerplate_lines for report in reports),
        dropped_samples={"boilerplate": notices} if notices else {},
    )
    return Prepared(old + new, pa.schema([(name, pa.string()) for name in columns]), "text", measures)


def nothing_to_read(unused: dict[str, str]) -> HubkitError:
    for name, reason in unused.items():
        others = f" (and {len(unused) - 1} more files were not used)" if len(unused) > 1 else ""
        return HubkitError(f"There is no text to build from: {name} was not used because {reason}{others}.")
    return HubkitError("There is no text to build from: the sources are empty.")


def _total(counts: Iterator[dict[str, int]]) -> dict[str, int]:
    return dict(sorted(sum(map(Counter, counts), Counter()).items()))


def _batches(job: Job) -> Iterator[tuple[Shard, Origin, bool]]:
    """Small files are read together. A batch is named by its content, so a later run finds the unchanged ones."""
    for number, pairs in groupby(job.files(), key=lambda pair: pair[0].number):
        origin = job.origins[number]
        # A dataset that is all `train` was never split, so it is split like any other source.
        keep_splits = any(file.split not in (None, "train") for file in origin.files)
        groups: list[list[SourceFile]] = [[]]
        for _, file in pairs:
            if len(groups[-1]) == _FILES_IN_A_BATCH or sum(member.bytes for member in groups[-1]) >= SHARD_BYTES:
                groups.append([])
            groups[-1].append(file)
        for files in groups:
            part = replace(origin, files=files, unused={})
            yield Shard(job.work / json_sha256([number, keep_splits, part.digest])[:20]), part, keep_splits


def _earlier_shards(job: Job) -> list[Shard]:
    shards = []
    for number, frame in enumerate(even_frames(job.earlier.frames()) if job.earlier else []):
        shards.append(Shard(job.work / f"earlier-{number}"))
        shards[-1].write("raw", frame)
    return shards


def _check_named_columns(reports: list[Report], settings: DatasetSettings) -> None:
    seen = pl.DataFrame(schema=list(dict.fromkeys(name for report in reports for name in report.columns)))
    for name in (settings.group_column, settings.split_column, settings.variety_column):
        if name and not find_column(seen, name):
            raise HubkitError(f"No source has a column {name}: the columns are {', '.join(seen.columns)}.")


def _check_loss(shards: list[Shard], settings: DatasetSettings) -> None:
    sizes: Counter[str | None] = Counter()
    rows = 0
    for shard in shards:
        index = shard.read("index")
        sizes.update(dict(index.group_by("_drop").agg(pl.col("_bytes").sum()).iter_rows()))
        rows += index.height
    worst = max(CLEANING, key=lambda rule: sizes[rule])
    lost = sum(sizes[rule] for rule in CLEANING) / max(sizes.total(), 1)
    if rows >= _FEWEST_ROWS_TO_STOP and lost > settings.max_drop:
        raise HubkitError(
            f"Cleaning would drop {lost:.0%} of the text, most of it by the rule {worst}: "
            f"keep those rows with --skip-rule {worst}, or accept the loss with --max-drop 1."
        )


def _judge_copies(old: list[Shard], new: list[Shard], settings: DatasetSettings) -> None:
    """Write each shard's `verdict`: its index, with the copies of earlier rows dropped."""
    shards = old + new
    starts = np.cumsum([0, *(shard.read("index").height for shard in shards)])
    copies = np.zeros(starts[-1], np.uint8)  # a place in _COPIES, by row

    def keys() -> Iterator[tuple[Counts, Hashes]]:
        for shard, start in zip(shards, starts, strict=False):
            index = pl.read_ipc(shard.file("index"), columns=["_key", "_drop"])
            rows = np.flatnonzero(index["_drop"].is_null().to_numpy())
            yield rows + start, index["_key"].to_numpy()[rows]

    if settings.duplicates == "near":
        signed = np.flatnonzero(np.concatenate([shard.read("index")["_signed"].to_numpy() for shard in shards]))
        found = near_copies(lambda band: _band(shards, band), len(signed), settings.similarity)
        copies[signed[found]] = _COPIES.index("near_duplicate")
    if settings.duplicates != "keep":
        for later in repeats(keys, len(copies)):
            copies[later] = _COPIES.index("exact_duplicate")
    copies[: starts[len(old)]] = 0
    for shard, start, end in zip(shards, starts, starts[1:], strict=False):
        reasons = pl.Series(_COPIES, dtype=pl.String).gather(copies[start:end])
        shard.write("verdict", shard.read("index").with_columns(pl.col("_drop").fill_null(reasons)))


def _band(shards: list[Shard], number: int) -> Hashes:
    return np.concatenate([np.load(shard.file("bands"), mmap_mode="r")[number].copy() for shard in shards])
