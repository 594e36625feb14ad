"""How far each recipe is, and so whether tonight has work. It reads a few small files and needs no torch."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from hubkit.community.confine import DATA_INPUTS, published_inputs
from hubkit.community.publish import published_revision
from hubkit.community.repository import Community, Entry
from hubkit.community.state import Run, RunState
from hubkit.core.artifact import MANIFEST, StrPath, json_sha256
from hubkit.core.errors import HubkitError
from hubkit.hub.stamp import pinned
from hubkit.recipe import MODELS, SECTION_OF, Recipe

MAX_FRUITLESS = 3
QUIET_DAYS = 3
_MAKING = [SECTION_OF[name] for name in MODELS]

Model = Literal["waiting", "due", "training", "trained", "done", "failed", "stalled", "changed", "unknown"]
_WORK: list[Model] = ["trained", "training", "due"]  # what is begun is finished first
NEEDS_A_PERSON = ("stalled", "changed", "unknown")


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
        return status_of(entry, Run.open(entry).state if entry.recipe.models else None)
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
