"""A run of training between its slices, kept in a private repo, and how far each recipe is. It needs no torch."""

import re
import shutil
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import StringConstraints, ValidationError

from hubkit.community.confine import DATA_INPUTS, published_inputs
from hubkit.community.publish import published_revision
from hubkit.community.repository import STATE_SUFFIX, Community, Entry
from hubkit.core.artifact import LOCAL, MANIFEST, StrPath, file_sha256, json_sha256, work_folder
from hubkit.core.errors import HubkitError
from hubkit.core.measures.record import Record
from hubkit.core.progress import say
from hubkit.hub.stamp import pinned
from hubkit.hub.store import INDEX, Store
from hubkit.recipe import MODELS, SECTION_OF, Recipe

BUNDLE = "job.zip"  # the part of the checkout that a Hugging Face job needs
_STEP = re.compile(r"(training|finetuning)/step-\d+/")
_PARTS = "|".join(["training", "finetuning", "tokenizer", *MODELS])
_Stored = Annotated[str, StringConstraints(pattern=rf"^({_PARTS})(/\w[\w.-]*)+$")]

MAX_FRUITLESS = 3
QUIET_DAYS = 3
_MAKING = [SECTION_OF[name] for name in MODELS]

Model = Literal["waiting", "due", "training", "trained", "done", "failed", "stalled", "changed", "unknown"]
_WORK: list[Model] = ["trained", "training", "due"]  # what is begun is finished first
NEEDS_A_PERSON = ("stalled", "changed", "unknown")


class RunState(Record):
    phase: Literal["new", "training", "trained", "failed", "done"] = "new"
    training: str = ""  # the digest of what decides the weights
    release: str = ""  # and of what decides the gates and the card
    pins: dict[str, str] = {}  # by setting, as org/name@commit
    claim: str = ""  # the slice that may save
    fruitless: int = 0  # slices begun since one last saved anything
    device: str = ""  # of the last slice that saved
    step: int = 0
    spent: float = 0.0  # the share of the budget
    saved: datetime | None = None
    note: str = ""  # the pull request, or why the run failed
    files: dict[_Stored, str] = {}  # SHA-256, by name


@dataclass
class StoredRun:
    store: Store
    state: RunState

    @classmethod
    def open(cls, entry: Entry) -> "StoredRun":
        store = Store.open(f"{entry.last_target}{STATE_SUFFIX}")
        try:
            return cls(store, RunState.model_validate_json(store.index or "{}"))
        except ValidationError:
            raise HubkitError(
                "{index} of {repo} is damaged: delete that repo to start again.", INDEX, store.repo_id
            ) from None

    def update(self, uploads: dict[str, Path] | None = None, **changes: Any) -> None:
        state = RunState.model_validate({**dict(self.state), **changes, "saved": datetime.now(UTC)})
        self.store.save(state.model_dump_json(indent=1), uploads or {}, keep=[*state.files, BUNDLE])
        self.state = state

    def upload(self, out: Path, **changes: Any) -> None:
        """Save what is in `out`. The checkpoint that this one follows stays, in case this one gets damaged."""
        local = {
            f"{part}/{path.relative_to(folder).as_posix()}": path
            for part, folder in _folders(out).items()
            for path in folder.rglob("*")
            if path.is_file() and not any(name[0] == "." or name == LOCAL for name in path.relative_to(folder).parts)
        }
        newest = max(_steps(local), default=None)
        local = {name: path for name, path in local.items() if _step_of(name) in (None, newest)}
        files = {name: file_sha256(path) for name, path in local.items()}
        if earlier := [step for step in _steps(self.state.files) if newest and step < newest]:
            files |= {name: sha256 for name, sha256 in self.state.files.items() if _step_of(name) == earlier[0]}
        uploads = {name: path for name, path in local.items() if self.state.files.get(name) != files[name]}
        self.update(uploads, files=files, fruitless=0, **changes)

    def restore(self, out: Path) -> None:
        """Make `out` hold the saved state and nothing else, with the newest checkpoint that is intact."""
        folders, files = _folders(out), self.state.files
        for folder in folders.values():
            shutil.rmtree(folder, ignore_errors=True)

        def fetched(step: str | None) -> bool:
            places = ((name, *name.split("/", 1)) for name in files if _step_of(name) == step)
            return all(self.store.fetch(name, files[name], folders[part] / rest) for name, part, rest in places)

        damaged = HubkitError(
            "The state in {repo} is damaged: restart the run from the Train workflow.", self.store.repo_id
        )
        if not fetched(None):
            raise damaged
        for step in _steps(files):
            if fetched(step):
                return
            say("The saved checkpoint {step} is damaged, so it is passed over.", step)
            part, name, _ = step.split("/")
            shutil.rmtree(folders[part] / name, ignore_errors=True)
            self.state.files = {name: sha256 for name, sha256 in self.state.files.items() if _step_of(name) != step}
        if _steps(files):
            raise damaged


def _folders(out: Path) -> dict[str, Path]:
    unfinished = {"training": out / "model", "finetuning": out / "finetuned"}
    finished = {name: out / name for name in ("tokenizer", *MODELS)}
    return {part: work_folder(folder, "training") for part, folder in unfinished.items()} | finished


def _step_of(name: str) -> str | None:
    match = _STEP.match(name)
    return match[0] if match else None


def _steps(files: dict[str, Any]) -> list[str]:
    """Newest first."""
    return sorted(set(filter(None, map(_step_of, files))), reverse=True)


@dataclass(frozen=True)
class Status:
    recipe: str
    dataset: Literal["published", "unpublished"] | None = None
    model: Model | None = None
    step: int = 0
    spent: float = 0.0
    note: str = ""


def community_status(folder: StrPath = ".") -> list[Status]:
    return [_status_or_fault(entry) for entry in Community.open(folder).entries()]


def next_work(statuses: list[Status]) -> Status | None:
    return next((status for model in _WORK for status in statuses if status.model == model), None)


def training_digest(entry: Entry) -> str:
    """The dataset counts by its name: a run keeps the revision that it began with."""
    free: Any = {section: {"about", "evaluation", "stop_after", "checkpoint_every"} for section in _MAKING}
    fields = entry.recipe.model_dump(mode="json", include={*_MAKING, "tokenizer"}, exclude=free, exclude_unset=True)
    return json_sha256([fields, entry.target("dataset"), *entry.hashes("finetune")])[:16]


def release_digest(entry: Entry) -> str:
    return entry.digest(*_MAKING, "tasks", "evaluation", "finetune.evaluation")


def current_inputs(entry: Entry) -> dict[str, str]:
    """What a run that began now would keep to its end: its data, and each other input by its setting."""
    data = entry.recipe.ready_data or f"{entry.target('dataset')}@{published_revision(entry)}"
    pins = {"data": pinned(data, "dataset")}
    for (section, setting), reference in published_inputs(entry.recipe).items():
        if (name := _pin_name(section, setting)) not in pins:
            pins[name] = pinned(reference, "dataset" if setting in DATA_INPUTS else "model")
    return pins


def with_pins(recipe: Recipe, pins: dict[str, str]) -> Recipe:
    for section, setting in published_inputs(recipe):
        stage = getattr(recipe, section).model_copy(update={setting: pins[_pin_name(section, setting)]})
        recipe = recipe.model_copy(update={section: stage})
    return recipe


def _pin_name(section: str, setting: str) -> str:
    return setting if section == "model" else f"{section}.{setting}"


def _status_or_fault(entry: Entry) -> Status:
    try:
        return status_of(entry, StoredRun.open(entry).state if entry.recipe.models else None)
    except HubkitError as error:  # one damaged run holds back no other
        return Status(entry.name, model="unknown", note=str(error))


def status_of(entry: Entry, state: RunState | None) -> Status:
    dataset: Literal["published", "unpublished"] | None = None
    if entry.recipe.dataset:
        dataset = "published" if published_revision(entry) else "unpublished"
    if state is None:
        return Status(entry.name, dataset)
    model, note = _model(entry, state)
    if model == "due":
        missing = "Publish comes first." if dataset == "unpublished" else _missing_input(entry)
        return Status(entry.name, dataset, "waiting" if missing else "due", note=missing)
    return Status(entry.name, dataset, model, state.step, state.spent, note)


def _missing_input(entry: Entry) -> str:
    """Found out here, since on the GPU runner it would be paid for every night."""
    try:
        current_inputs(entry)
    except HubkitError as error:
        return str(error)
    return ""


def _model(entry: Entry, state: RunState) -> tuple[Model, str]:
    if state.phase == "new":
        return "due", ""
    if state.training != training_digest(entry):
        if state.phase in ("training", "trained") and state.files:
            return "changed", "Its training settings changed in mid-run: restore them, or run Train with restart."
        return "due", ""
    if state.phase in ("done", "failed"):
        finished = f"{[*entry.recipe.models][-1]}/{MANIFEST}" in state.files
        again = finished and state.release != release_digest(entry)
        return ("trained", "Its evaluation or card changed.") if again else (state.phase, state.note)
    if state.fruitless >= MAX_FRUITLESS:
        return "stalled", f"{state.fruitless} slices in a row saved nothing: read their logs, then run Train by hand."
    days = (datetime.now(UTC) - state.saved).days if state.saved else 0
    quiet = f"Nothing was saved for {days} days: check that the schedule is enabled and the runner online."
    return state.phase, quiet if days >= QUIET_DAYS else ""
