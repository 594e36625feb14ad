"""What an unfinished run was started with, so that it goes on as the same run or not at all."""

import shutil
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError

from hubkit.artifact import replace_file
from hubkit.errors import HubkitError
from hubkit.measures.record import Record
from hubkit.models.architecture import Shape
from hubkit.replacing import Replace, changed_inputs, changed_settings
from hubkit.training.checkpoints import has_checkpoint
from hubkit.training.sizing import Choices

FORMAT_VERSION = 1  # of a checkpoint folder, and not the manifest's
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

    @classmethod
    def to_resume(cls, folder: Path, settings: dict[str, Any], inputs: dict[str, str], replace: Replace) -> Self | None:
        """The paused run in `folder`, if it is this very run. Another is refused, or deleted on request."""
        if not has_checkpoint(folder):
            return None
        run = cls.read(folder)
        changes = changed_inputs(run.inputs, inputs) + changed_settings(run.settings, settings)
        if changes and replace is not True:
            raise HubkitError(
                f"An unfinished run had another {changes[0]}: restore it to go on, or delete {folder} to start again."
            )
        if changes:
            shutil.rmtree(folder)
        return None if changes else run


class RunRecord(Started):
    """Of pretraining."""

    shape: Shape
    choices: Choices

    @classmethod
    def find(cls, folder: Path) -> Self | None:
        return cls.read(folder) if has_checkpoint(folder) else None
