"""What an unfinished run was started with, so that it goes on as the same run or not at all."""

from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError

from hubkit.artifact import replace_file
from hubkit.errors import HubkitError
from hubkit.manifest import FORMAT_VERSION
from hubkit.measures.record import Record
from hubkit.training.checkpoints import has_checkpoint
from hubkit.training.sizing import Choices, Shape

_FILE = "run.json"


class Started(Record):
    format_version: int = FORMAT_VERSION
    settings: dict[str, Any]
    inputs: dict[str, str]  # hashes, by role

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            return cls.model_validate_json((folder / _FILE).read_bytes())
        except (OSError, ValidationError):
            raise HubkitError(f"{folder / _FILE} is damaged: restore it, or delete {folder} to start again.") from None

    def save(self, folder: Path) -> None:
        replace_file(folder / _FILE, self.model_dump_json(indent=1))

    def refuse_changes(self, folder: Path, settings: dict[str, Any], inputs: dict[str, str]) -> None:
        changes = [
            role.replace("_", " ") for role in {**self.inputs, **inputs} if inputs.get(role) != self.inputs.get(role)
        ]
        changes += [
            f"setting {name} ({self.settings.get(name, 'unset')} then, {settings.get(name, 'unset')} now)"
            for name in {**self.settings, **settings}
            if self.settings.get(name) != settings.get(name)
        ]
        if changes:
            raise HubkitError(
                f"An unfinished run had another {changes[0]}: restore it to go on, or delete {folder} to start again."
            )


class RunRecord(Started):
    """Of pretraining."""

    shape: Shape
    choices: Choices

    @classmethod
    def find(cls, folder: Path) -> Self | None:
        return cls.read(folder) if has_checkpoint(folder) else None
