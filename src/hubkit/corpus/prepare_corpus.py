"""From sources to shards with a verdict on every row: the stages of a corpus build, in order."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, groupby

import polars as pl
import pyarrow as pa

from hubkit.core.artifact import json_sha256
from hubkit.core.errors import HubkitError
from hubkit.core.measures.dataset import DatasetMeasures
from hubkit.core.messages import msg
from hubkit.core.progress import follow
from hubkit.corpus.build_state import Build, Prepared, not_used, nothing_to_read
from hubkit.corpus.clean import CLEANING
from hubkit.corpus.earlier import EARLIER
from hubkit.corpus.read.files import SourceFile
from hubkit.corpus.selection import Findings, check_named_columns
from hubkit.corpus.settings import DatasetSettings
from hubkit.corpus.shards import (
    SHARD_BYTES,
    Report,
    Shard,
    bytes_read,
    even_frames,
    nth_shard,
    prepare,
    prepare_as_is,
    read_batch,
    run_once,
)
from hubkit.corpus.sources import Origin
from hubkit.corpus.verdicts import write_verdicts
from hubkit.corpus.workers import Future, results

_FILES_IN_A_BATCH = 200
_FEWEST_ROWS_TO_STOP = 50  # in a handful of rows, a large share says nothing about the rules
_SHORTEST_TO_CUT = 2000  # bytes


def prepare_corpus(build: Build) -> Prepared:
    settings, group_column = build.settings, build.plan.group_column
    batches = list(_batches(build))
    reading = [build.submit(run_once, read_batch, *batch, group_column) for batch in batches]
    findings = [Findings(origin=EARLIER)]
    old, new = _earlier_shards(build, findings[0]), []
    cleaning = [build.submit(run_once, prepare_as_is, shard, settings) for shard in old]
    starts = [0, *accumulate(sum(file.bytes for file in origin.files) for _, origin, _ in batches)]
    at = 0
    with follow(msg("Reading"), starts[-1], lambda: starts[at] + bytes_read(batches[at][0])):
        for at, future in enumerate(reading):
            batch, origin, _ = batches[at]
            for shard in _as_written(batch, future):
                new.append(shard)
                cleaning.append(build.submit(run_once, prepare, shard, origin.settings, origin.public, build.excluded))
            findings += future.result().findings
    if build.origins and not new:
        raise nothing_to_read(not_used(build.origins, findings))
    reports: list[Report] = results(msg("Cleaning"), cleaning)
    if not old and len(new) == 1 and build.plan.validation and (halves := _with_validation_end(new[0])):
        new = [halves]
        prepare_as_is(halves, settings)
    check_named_columns(build.origins, findings, settings)
    _check_loss(new, settings)
    write_verdicts(old, new, settings)
    columns = dict.fromkeys(["text", "source", *(name for report in reports for name in report.columns)])
    notices = list(dict.fromkeys(line for report in reports for line in report.boilerplate_samples))
    measures = DatasetMeasures(
        splits={},
        redacted=_total(report.redacted for report in reports) if settings.redact else None,
        repaired=_total(report.repaired for report in reports),
        boilerplate_lines=sum(report.boilerplate_lines for report in reports),
        dropped_samples={"boilerplate": notices} if notices else {},
    )
    return Prepared(old + new, pa.schema([(name, pa.string()) for name in columns]), "text", measures, findings)


def _as_written(batch: Shard, future: Future) -> Iterator[Shard]:
    """A batch's shards as they appear, so that other workers clean a large file while one still reads it."""
    count = 0
    while not future.done():
        if nth_shard(batch, count).file("raw").is_file():
            yield nth_shard(batch, count)
            count += 1
        else:
            time.sleep(0.02)
    yield from (nth_shard(batch, number) for number in range(count, future.result().shards))


def _with_validation_end(shard: Shard) -> Shard | None:
    """Where the whole corpus is one row of some length, the same with its last paragraphs as a validation row."""
    index = shard.read("index")
    if index.height > 1 or index[0, "_drop"] or index[0, "_split"] or index[0, "_bytes"] < _SHORTEST_TO_CUT:
        return None
    row = shard.read("rows")
    text = row[0, "text"]
    end = text.rfind("\n", len(text) // 2, len(text) * 9 // 10)
    if end < 0:
        return None
    parts = {"text": pl.Series([text[:end].strip(), text[end:].strip()]), "_split": pl.Series(["train", "validation"])}
    cut = nth_shard(shard, 0)
    cut.write("raw", pl.concat([row, row]).with_columns(**parts, _drop=pl.lit(None, pl.String)))
    return cut


def _total(counts: Iterator[dict[str, int]]) -> dict[str, int]:
    return dict(sorted(sum(map(Counter, counts), Counter()).items()))


def _batches(build: Build) -> Iterator[tuple[Shard, Origin, bool]]:
    """Small files are read together. A batch is named by its content, so a later run finds the unchanged ones."""
    for number, pairs in groupby(build.files(), key=lambda pair: pair[0].number):
        origin = build.origins[number]
        # A dataset that is all `train` was never split, so it is split like any other source.
        keep_splits = any(file.split not in (None, "train") for file in origin.files)
        groups: list[list[SourceFile]] = [[]]
        for _, file in pairs:
            if len(groups[-1]) == _FILES_IN_A_BATCH or sum(member.bytes for member in groups[-1]) >= SHARD_BYTES:
                groups.append([])
            groups[-1].append(file)
        for files in groups:
            part = replace(origin, files=files, unused={})
            yield Shard(build.work / json_sha256([number, keep_splits, part.digest()])[:20]), part, keep_splits


def _earlier_shards(build: Build, findings: Findings) -> list[Shard]:
    shards = []
    frames = build.earlier.frames(build.settings, build.plan.group_column, findings) if build.earlier else iter(())
    for number, frame in enumerate(even_frames(frames)):
        shards.append(Shard(build.work / f"earlier-{number}"))
        shards[-1].write("raw", frame)
    return shards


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
            "Cleaning would drop {lost:.0%} of the text, most of it by the rule {worst}: "
            "keep those rows with --skip-rule {worst}, or accept the loss with --max-drop 1.",
            lost,
            worst,
        )
