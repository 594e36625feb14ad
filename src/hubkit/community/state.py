"""A run of training between its slices, kept in a private repo beside the model's."""

import re
import shutil
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import StringConstraints, ValidationError

from hubkit.community.repository import STATE_SUFFIX, Entry
from hubkit.core.artifact import LOCAL, file_sha256, work_folder
from hubkit.core.errors import HubkitError
from hubkit.core.measures.record import Record
from hubkit.core.progress import say
from hubkit.hub.store import INDEX, Store
from hubkit.recipe import MODELS

BUNDLE = "job.zip"  # the part of the checkout that a Hugging Face job needs
_STEP = re.compile(r"(training|finetuning)/step-\d+/")
_PARTS = "|".join(["training", "finetuning", "tokenizer", *MODELS])
_Stored = Annotated[str, StringConstraints(pattern=rf"^({_PARTS})(/\w[\w.-]*)+$")]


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
class Run:
    store: Store
    state: RunState

    @classmethod
    def open(cls, entry: Entry) -> "Run":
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
