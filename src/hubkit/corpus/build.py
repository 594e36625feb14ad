"""`build_dataset`: sources in, a dataset folder out."""

import json
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace as with_fields
from importlib.metadata import version
from pathlib import Path
from typing import Any

import polars as pl

from hubkit.cards.write import write_card
from hubkit.core.artifact import (
    LOCAL,
    Artifact,
    StrPath,
    check_destination,
    exclusive,
    json_sha256,
    replace_file,
    up_to_date,
    work_folder,
    writing,
)
from hubkit.core.errors import HubkitError, extras_explained
from hubkit.core.manifest import Manifest, Measured
from hubkit.core.measures.dataset import DatasetMeasures, own_columns
from hubkit.core.measures.record import Input
from hubkit.core.messages import msg
from hubkit.core.progress import say
from hubkit.corpus.build_state import Build, Prepared, file_id
from hubkit.corpus.clean import check_rule_names
from hubkit.corpus.describe import describe, explain_withheld, report_left_out
from hubkit.corpus.earlier import (
    EARLIER,
    Earlier,
    Loss,
    measure_loss,
    open_earlier,
    refuse_another_language,
    refuse_loss,
)
from hubkit.corpus.exclude import save_test_sets
from hubkit.corpus.identify import check_identifier
from hubkit.corpus.licenses import check_combination
from hubkit.corpus.prepare_corpus import prepare_corpus
from hubkit.corpus.prepare_labelled import prepare_labelled
from hubkit.corpus.rules_version import rules_version
from hubkit.corpus.settings import DatasetSettings
from hubkit.corpus.shards import Shard
from hubkit.corpus.sources import Origin, as_input, declared, find_origins
from hubkit.corpus.split import complete_plan, count_leakage, count_repeats, largest_group, starting_plan
from hubkit.corpus.workers import WorkerLost, open_workers, results
from hubkit.corpus.write import SHARDS_IN_A_FILE, Layout, Tally, write_part

DROPPED = f"{LOCAL}/dropped.jsonl"
_FILE_ORDER = f"{LOCAL}/file-order.json"
_ROWS_IDENTIFIED = 1000


def build_dataset(sources: Any, *, out: StrPath, replace: bool = False, **options: Any) -> Artifact:
    """Build a dataset folder from a source or a list of them: paths, URLs, Hub ids, `Source`s, dicts or Datasets.

    The options are the fields of `DatasetSettings`; `language` and `license` are required. With `replace`, a dataset
    in `out` may lose rows that the sources no longer hold.
    """
    settings = DatasetSettings.parse(options)
    check_rule_names(settings)
    check_identifier(needed=settings.other_languages == "drop")
    listed = declared(sources, settings)
    check_destination(out, "dataset")
    if not replace and (replaced := Artifact.find(out)):
        refuse_another_language(replaced, settings.language_code)
    with extras_explained(), exclusive(out, "build-lock"), _resumable(out) as work:
        origins = find_origins(listed, settings, work / "sources")
        earlier = open_earlier(settings.extends, settings) if settings.extends else None
        _check_licenses(origins, earlier, settings)
        if earlier:
            origins = [
                with_fields(origin, published_columns=(*origin.published_columns, *earlier.columns))
                for origin in origins
            ]
        inputs = {"sources": as_input(origins), **({"extends": earlier.view.identity} if earlier else {})}
        excluded = work / "excluded.parquet" if settings.exclude else None
        if excluded:
            inputs["excluded"] = save_test_sets(settings.exclude, excluded)
        replaced = Artifact.find(out)
        found = up_to_date(out, settings.published(), _without_itself(inputs, replaced))
        if found and (measures := found.manifest.measured.dataset) and measures.rules == rules_version():
            report_left_out(measures)
            return found

        file_order = _earlier_file_order(replaced, origins)
        before = earlier.manifest if earlier else replaced.manifest if replaced and file_order else None
        old_plan = before.measured.dataset.split_plan if before and before.measured.dataset else None
        plan = starting_plan(settings, old_plan, binding=earlier is not None)
        shared = {role: read.sha256 for role, read in inputs.items() if role != "sources"}
        method = [settings.published(), plan.group_column, shared, version("hubkit"), rules_version()]
        shards = _only_folder(work / "shards", json_sha256(method)[:16])
        with open_workers(settings, sum(file.bytes for origin in origins for file in origin.files)) as submit:
            build = Build(origins, settings, shards, submit, plan, excluded, earlier, file_order)
            prepared = prepare_labelled(build, settings.task) if settings.task else prepare_corpus(build)
            parts, measures = _write_parts(build, prepared, largest_group(plan, settings, inherited=plan is old_plan))
        loss = Loss(related=replaced is not None)
        if replaced and not _has_all_sources(replaced, origins, inputs):
            loss = measure_loss(replaced, prepared.shards, settings.task)
            if not replace:
                refuse_loss(replaced, loss, measures.rows)

        manifest = Manifest(
            kind="dataset",
            language=settings.language_code,
            license=settings.license,
            settings=settings.published(),
            inputs=inputs,
            measured=Measured(dataset=measures),
        )
        if earlier and not loss.related:
            manifest.about = earlier.manifest.about
        with writing(out, "dataset", inherit=loss.related) as draft:
            _assemble(parts, list(measures.splits), draft.path)
            replace_file(draft.path / _FILE_ORDER, json.dumps([file_id(*pair) for pair in build.files()]))
            write_card(draft.seal(manifest, extends=earlier.artifact if earlier else None))
    report_left_out(measures)
    if chosen := [name for name in prepared.schema.names if name not in own_columns(settings.task)]:
        say("These columns would be published too: {chosen}. Leave one out with --drop-column.", ", ".join(chosen))
    built = Artifact.open(out)
    if earlier and origins and built.manifest.about.consent:
        say("The card's statement on consent now covers the new sources too: correct it if it is not true of them.")
    return built


@contextmanager
def _resumable(out: StrPath) -> Iterator[Path]:
    """A work folder that stays only where the same command could resume from it."""
    work = work_folder(out)
    work.mkdir(parents=True, exist_ok=True)
    try:
        yield work
    except HubkitError as error:
        if not isinstance(error, WorkerLost):
            shutil.rmtree(work, ignore_errors=True)
        raise
    shutil.rmtree(work, ignore_errors=True)


def _only_folder(parent: Path, name: str) -> Path:
    """Make a folder, and remove its siblings: they are left from runs with other settings."""
    (parent / name).mkdir(parents=True, exist_ok=True)
    for other in parent.iterdir():
        if other.name != name:
            shutil.rmtree(other, ignore_errors=True)
    return parent / name


def _check_licenses(origins: list[Origin], earlier: Earlier | None, settings: DatasetSettings) -> None:
    sources = [*(origin.about for origin in origins), *(earlier.measures.sources if earlier else [])]
    check_combination([(source.name, source.license) for source in sources], settings.license)


def _without_itself(inputs: dict[str, Input], replaced: Artifact | None) -> dict[str, Input]:
    """A folder that was extended in place is up to date, although it is no longer the version that it extended."""
    if replaced and "extends" in inputs and inputs["extends"].sha256 == replaced.digest:
        return {**inputs, "extends": replaced.manifest.inputs.get("extends", inputs["extends"])}
    return inputs


def _has_all_sources(replaced: Artifact, origins: list[Origin], inputs: dict[str, Input]) -> bool:
    """Then any row that goes does so for a setting or a rule."""
    before, extended = replaced.manifest.inputs, inputs.get("extends")
    if extended and extended.sha256 == replaced.digest:
        return True
    if "extends" in before and before["extends"].sha256 != (extended and extended.sha256):
        return False
    measures = replaced.manifest.measured.dataset
    if measures and measures.file_hashes:
        return {file.sha256 for origin in origins for file in origin.files}.issuperset(measures.file_hashes)
    # Format 1 and a copy from the Hub have only the hash of all sources together.
    return "sources" in before and before["sources"].sha256 == as_input(origins, replaced.manifest.settings).sha256


def _earlier_file_order(replaced: Artifact | None, origins: list[Origin]) -> dict[str, int]:
    """The order of the files in the build being replaced; empty where that was another corpus altogether."""
    if replaced is None or not (replaced.path / _FILE_ORDER).is_file():
        return {}
    order = {name: place for place, name in enumerate(json.loads((replaced.path / _FILE_ORDER).read_bytes()))}
    return order if any(file_id(origin, file) in order for origin in origins for file in origin.files) else {}


def _write_parts(build: Build, prepared: Prepared, largest: float) -> tuple[list[Shard], DatasetMeasures]:
    shards = prepared.shards
    verdicts: Counter[str | None] = Counter()
    for shard in shards:
        verdicts.update(dict(shard.read("verdict")["_drop"].value_counts().iter_rows()))
    if not verdicts[None]:
        explain_withheld(part for found in prepared.findings for part in found.omitted)
        counts = ", ".join(f"{reason} {count:,}" for reason, count in verdicts.most_common())
        raise HubkitError(
            "There is no text to build from, as every row was dropped ({counts}): check the sources.", counts
        )

    def index() -> Iterator[pl.DataFrame]:
        return (shard.read("verdict").filter(pl.col("_drop").is_null()) for shard in shards)

    plan = complete_plan(build.plan, index, largest)
    one_in = max(verdicts[None] // _ROWS_IDENTIFIED, 1)
    personal = {name: kind for found in prepared.findings for name, kind in found.personal.items()}
    licenses = {origin.number: origin.about.license for origin in build.origins}
    licenses[EARLIER] = (build.earlier and build.earlier.manifest.license) or build.settings.license
    layout = Layout(prepared.schema, plan, build.settings.language_code, prepared.text, one_in, personal, licenses)
    folder = build.work / "parts"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    starts = range(0, len(shards), SHARDS_IN_A_FILE)
    calls = [(Shard(folder / str(start)), shards[start : start + SHARDS_IN_A_FILE], layout) for start in starts]
    tally = Tally()
    for counted in results(msg("Writing"), [build.submit(write_part, *call) for call in calls]):
        tally.add(counted)
    measures = describe(build, prepared, plan, tally)
    measures.leakage = count_leakage(plan, index) if "train" in measures.splits else {}
    if build.settings.task or build.settings.duplicates == "keep":
        measures.duplicates = count_repeats(plan, index)
    return [part for part, _, _ in calls], measures


def _assemble(parts: list[Shard], splits: list[str], folder: Path) -> None:
    (folder / "data").mkdir()
    for split in splits:
        files = [part.file(split) for part in parts if part.file(split).is_file()]
        for number, file in enumerate(files):
            file.replace(folder / "data" / f"{split}-{number:05d}-of-{len(files):05d}.parquet")
    (folder / LOCAL).mkdir()
    with (folder / DROPPED).open("wb") as dropped:
        for part in parts:
            with part.file("dropped").open("rb") as rows:
                shutil.copyfileobj(rows, dropped)
