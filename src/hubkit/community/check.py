"""The Check workflow: a capped sample, a trial run and a review of each changed recipe, with no token and no GPU."""

import subprocess
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl

from hubkit.cards.markdown import escape, without_mentions
from hubkit.cards.opening import find
from hubkit.cards.review import review
from hubkit.community import github
from hubkit.community.confine import WEB
from hubkit.community.repository import SETTINGS, SOURCE, Community, Entry, words
from hubkit.core.artifact import Artifact
from hubkit.core.errors import HubkitError, extras_explained
from hubkit.core.yaml_files import beside
from hubkit.corpus.read.documents import read_documents
from hubkit.corpus.read.limits import Unusable
from hubkit.corpus.read.notes import Notes
from hubkit.corpus.selection import CONVERSATION, Findings, Selection
from hubkit.corpus.settings import NO_COLUMN, DatasetSettings, Source
from hubkit.corpus.sources import Origin, find_origins
from hubkit.hub.fetch import HUB_ID
from hubkit.pipeline import RecipeRun, build_stage
from hubkit.recipe import DatasetStage, ModelMaking, Recipe

REVIEWS = "reviews"
TRIAL_STEPS = 10
_TRIAL: dict[str, Any] = {"steps": TRIAL_STEPS, "time": None, "batch_size": 2, "precision": "auto", "stop_after": None}
_TRIAL_BLOCKS = {"tokens": None, "length": 32}
_TRIAL_ROWS = {"epochs": None, "seeds": 1, "untrained": False, "test_rows": 8}
_TRIAL_SHAPE = {"layers": 2, "width": 64}


@dataclass(frozen=True)
class Sample:
    dataset: Artifact | str  # or the reference of a ready one
    whole: bool


@dataclass(frozen=True)
class Checked:
    recipe: str
    ok: bool
    summary: str  # Markdown


def check_recipes(community: Community, base: str | None = None) -> list[Checked]:
    """Check the recipes that differ from the commit `base`, or all of them. The others are only validated."""
    try:
        entries = _changed(community, base) if base else community.entries()
    except HubkitError as error:
        github.add_summary(without_mentions(escape(error)))
        raise
    checked = [_check(community, entry) for entry in entries]
    github.add_summary("\n\n".join(one.summary for one in checked) or words(community.settings.language)["check.none"])
    return checked


def _changed(community: Community, base: str) -> list[Entry]:
    entries = community.entries()
    command = ["git", "diff", "--name-only", "--no-renames", "--relative", "-z", "--end-of-options", f"{base}...HEAD"]
    listed = subprocess.run(command, cwd=community.root, capture_output=True, encoding="utf-8", check=False)
    if listed.returncode:
        raise HubkitError("git cannot compare this checkout with {base}: fetch its history, or leave out --base.", base)
    names = set(filter(None, listed.stdout.split("\0")))
    paths = {community.root.resolve() / name for name in names}
    # A deleted file is in no recipe's list any more, but its folder is.
    emptied = {path.parent for path in paths if not path.exists()}

    def touched(entry: Entry) -> bool:
        read = entry.all_files[1:]
        return bool(paths & {entry.file.resolve(), *read} or emptied & {path.parent for path in read})

    return [entry for entry in entries if names & {SETTINGS, SOURCE} or touched(entry)]


def _check(community: Community, entry: Entry) -> Checked:
    say, out = words(community.settings.language), community.root / "out" / ".check" / entry.name
    parts, ok = [f"# {escape(entry.file.name)}"], True
    try:
        with entry.guarded(), extras_explained():
            sample = build_sample(entry.recipe, entry.home, out / "dataset", community.settings.sample)
            if not sample.whole:
                parts.append(say["check.sample"].format(megabytes=f"{community.settings.sample / 1e6:g}"))
            if entry.recipe.dataset:
                folder = community.root / REVIEWS / entry.name
                against = _published(entry, sample)
                reviewed = review(sample.dataset, against=against, out=folder, language=community.settings.language)
                parts.append(reviewed.summary.read_text(encoding="utf-8"))
                ok = reviewed.verdict != "blocked"
            if entry.recipe.models:
                _try_models(entry, sample.dataset, out, community.settings.language)
                trains = entry.recipe.model or entry.recipe.finetune
                parts.append(say["check.trial" if trains else "check.trimmed"].format(steps=TRIAL_STEPS))
    except HubkitError as error:
        parts.append(f"**{say['check.failed']}** {without_mentions(escape(error))}")
        ok = False
    return Checked(entry.name, ok, "\n\n".join(parts))


def _published(entry: Entry, sample: Sample) -> Path | None:
    """A sample is not compared with the whole, which would show a loss that is not there."""
    try:
        return find(entry.target("dataset") or "", "dataset", cards_only=True).path if sample.whole else None
    except HubkitError:
        return None  # a first version, or a private one


def _try_models(entry: Entry, data: Any, out: Path, language: str) -> None:
    """Also opens what evaluation will need, which would otherwise fail only after the last GPU hour."""
    recipe = entry.recipe
    small: dict[str, ModelMaking] = {}
    if model := recipe.model:
        given = model.from_model or model.teacher or recipe.trim
        small["model"] = model.model_copy(update=_TRIAL | _TRIAL_BLOCKS | ({} if given else _TRIAL_SHAPE))
    if tuned := recipe.finetune:
        small["finetune"] = tuned.model_copy(update=_TRIAL | _TRIAL_ROWS | ({"length": None} if model else {}))
    recipe_run = RecipeRun(recipe.model_copy(update=small), entry.home, data, out)
    recipe_run.check(recipe.dataset.language if recipe.dataset else language)
    recipe_run.make_models(recipe_run.tokenizer())


def build_sample(recipe: Recipe, home: Path, out: Path, cap: int) -> Sample:
    """Each source gets an equal share of `cap` bytes. Labelled data is built whole, since its labels are checked."""
    tuned = recipe.finetune
    if recipe.ready_data and tuned and not tuned.dataset and tuned.data in (None, recipe.ready_data):
        return Sample(beside(home, recipe.ready_data), whole=True)
    stage = recipe.dataset or _ready_data(recipe)
    if stage.task:
        return Sample(build_stage(stage, home, out), whole=True)
    share, whole = max(cap // len(stage.sources), 1), stage.extends is None
    with TemporaryDirectory() as scratch:
        sources = []
        for number, source in enumerate(stage.sources):
            sampled = _sample(source, stage, home, Path(scratch) / str(number), share)
            sources.append(sampled or source)
            whole &= sampled is None
        return Sample(build_stage(stage.model_copy(update={"sources": sources, "extends": None}), home, out), whole)


def _ready_data(recipe: Recipe) -> DatasetStage:
    """Only a trial reads it, so neither its language nor its licence matters."""
    plain = {"language": "mul", "license": "other", "clean": "none", "redact": False}
    return DatasetStage.parse({"sources": recipe.ready_data, **plain})


def _sample(source: Source, stage: DatasetStage, home: Path, work: Path, cap: int) -> Source | None:
    """None where the source is within the cap, and is built as it is."""
    reference = beside(home, source.path)
    fields = stage.model_dump(exclude={"sources", "about"})
    if not WEB.match(reference) and HUB_ID.fullmatch(reference) and not Path(reference).exists():
        fields["max_download"] = min(cap, stage.max_download)  # only a Hub dataset can be fetched in part
    [origin] = find_origins([(reference, source)], DatasetSettings.parse(fields), work)
    cut = any("max-download" in reason for reason in origin.unused.values())
    findings = Findings(origin=0)
    frames = list(_first_rows(origin, findings, cap))
    if not cut and sum(frame["text"].str.len_bytes().sum() for frame in frames) < cap:  # files may be compressed
        return None
    name = CONVERSATION if findings.conversations and not origin.named else origin.about.name
    if not frames:
        raise HubkitError("No file of {name} holds text that hubkit reads: check the source.", name)
    path = work / "sample.parquet"
    work.mkdir(exist_ok=True)
    rows = pl.concat(frames, how="diagonal").filter(pl.col("_drop").is_null())
    rows.drop("_document", "_drop").write_parquet(path)
    known = {"name": name, "license": origin.about.license, "text_column": "text", "consent_column": NO_COLUMN}
    return source.model_copy(update={"path": str(path), **known})


def _first_rows(origin: Origin, findings: Findings, left: int) -> Iterator[pl.DataFrame]:
    """A sample's review is public, so its rows and names are judged here, while each file is still apart."""
    for file in origin.files:
        select = Selection(origin, file, Notes(), findings)
        with suppress(Unusable):
            for frame in read_documents(file, origin.settings, select.notes):
                sizes = frame["text"].str.len_bytes().cast(pl.Int64)
                yield frame.with_columns(select(frame).select("source", "_drop")).filter(sizes.cum_sum() - sizes < left)
                if (left := left - int(sizes.sum())) <= 0:
                    break
        select.finish()
        if left <= 0:
            return
