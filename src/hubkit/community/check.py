"""The Check workflow: a sample, a trial run and a review of each changed recipe, with no token and no GPU."""

import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hubkit.cards.markdown import escape
from hubkit.cards.opening import find
from hubkit.cards.review import review
from hubkit.community import github
from hubkit.community.repository import SETTINGS, SOURCE, Community, Entry
from hubkit.community.sample import Sample, build_sample
from hubkit.community.wording import words
from hubkit.core.errors import HubkitError, extras_explained
from hubkit.pipeline import Workbench
from hubkit.recipe import ModelMaking

REVIEWS = "reviews"
TRIAL_STEPS = 10
_TRIAL: dict[str, Any] = {"steps": TRIAL_STEPS, "time": None, "batch_size": 2, "precision": "auto", "stop_after": None}
_TRIAL_BLOCKS = {"tokens": None, "length": 32}
_TRIAL_ROWS = {"epochs": None, "seeds": 1, "untrained": False, "test_rows": 8}
_TRIAL_SHAPE = {"layers": 2, "width": 64}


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
        github.add_summary(github.without_mentions(escape(error)))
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
        parts.append(f"**{say['check.failed']}** {github.without_mentions(escape(error))}")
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
    bench = Workbench(recipe.model_copy(update=small), entry.home, data, out)
    bench.check(recipe.dataset.language if recipe.dataset else language)
    bench.make_models(bench.tokenizer())
