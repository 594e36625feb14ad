"""Checkpoints: written aside and renamed, verified by hash, pruned, and free of pickles."""

import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from hubkit.core.artifact import file_sha256, json_sha256, rename, replace_file
from hubkit.core.errors import HubkitError
from hubkit.core.measures.record import Record
from hubkit.core.progress import say
from hubkit.core.replacing import Replace, changed_inputs, changed_settings
from hubkit.models.architecture import Shape
from hubkit.training.loop import State
from hubkit.training.sizing import Hyperparameters

FORMAT_VERSION = 2  # of a folder of checkpoints, and not the manifest's
KEPT = 2
_RECORD, _TENSORS, _STATE = "run.json", "tensors.safetensors", "state.json"


class RunRecord(Record):
    """What a paused run was started with, so that it resumes as the same run or not at all."""

    format_version: int = FORMAT_VERSION
    settings: dict[str, Any]
    inputs: dict[str, str]  # hashes, by role
    shape: Shape | None = None  # these two are of pretraining
    choices: Hyperparameters | None = None
    rollbacks: dict[int, int] = {}  # by the run's number; each one halves the rate from its checkpoint on

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            fields = json.loads((folder / _RECORD).read_bytes())
            if fields["format_version"] > FORMAT_VERSION:
                raise HubkitError("{file} was written by a later hubkit: upgrade to open it.", folder / _RECORD)
            if fields["format_version"] == 1 and "choices" in fields:
                fields["rollbacks"] = {1: fields["choices"].pop("rollbacks", 0)}
            return cls.model_validate(fields | {"format_version": FORMAT_VERSION})
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            raise HubkitError(
                "{path} is damaged: restore it, or delete {folder} to start again.", folder / _RECORD, folder
            ) from None

    def save(self, folder: Path) -> None:
        replace_file(folder / _RECORD, self.model_dump_json(indent=1))

    def to_resume(self, folder: Path, replace: Replace) -> Self | None:
        """The paused run in `folder`, if it is this very run. Another is refused, unless it may be replaced."""
        paused = self.read(folder)
        changes = changed_inputs(paused.inputs, self.inputs) + changed_settings(paused.settings, self.settings)
        if changes and replace is not True:
            raise HubkitError(
                "An unfinished run had another {change}: restore it to go on, or delete {folder} to start again.",
                changes[0],
                folder,
            )
        return None if changes else paused


@dataclass
class Best:
    """The weights with the lowest validation loss so far."""

    loss: float | None = None
    step: int = 0
    weights: dict[str, Tensor] | None = None

    def keep(self, loss: float, step: int, model: Any) -> None:
        self.loss, self.step = loss, step
        self.weights = {name: weight.detach().to("cpu", copy=True) for name, weight in model.named_parameters()}


def save_checkpoint(folder: Path, model: Any, state: State, best: Best) -> None:
    tensors = {f"model/{name}": parameter for name, parameter in model.named_parameters()}
    tensors |= {f"best/{name}": weight for name, weight in (best.weights or {}).items()}
    for index, moments in state.optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer/{index}/{name}": moment for name, moment in moments.items()}
    tensors["run/losses"] = torch.tensor(state.losses, dtype=torch.float64)
    aside, target = folder / "unfinished", folder / f"step-{state.step:010d}"
    shutil.rmtree(aside, ignore_errors=True)
    aside.mkdir(parents=True)
    save_file({name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}, aside / _TENSORS)
    fields = {
        "step": state.step,
        "seconds": state.seconds,
        "scaler": state.scaler.state_dict(),
        "best_loss": best.loss,
        "best_step": best.step,
        "tensors_sha256": file_sha256(aside / _TENSORS),
    }
    (aside / _STATE).write_text(json.dumps({"fields": fields, "sha256": json_sha256(fields)}), encoding="utf-8")
    for name in (_TENSORS, _STATE):
        with (aside / name).open("r+b") as file:
            os.fsync(file.fileno())
    shutil.rmtree(target, ignore_errors=True)
    rename(aside, target)
    # A later step than this one is a damaged checkpoint that the run fell back from.
    kept = [path for path in _newest_first(folder) if path.name <= target.name][:KEPT]
    for path in set(_newest_first(folder)) - set(kept):
        shutil.rmtree(path)


def restore_checkpoint(folder: Path, model: Any, state: State, best: Best) -> bool:
    """Load the newest intact checkpoint into the arguments, and say whether there was one."""
    for path in _newest_first(folder):
        fields = _verified_fields(path)
        if fields is None:
            say("The checkpoint {name} is damaged, so it is passed over.", path.name)
            continue
        groups: dict[str, dict[str, Tensor]] = {}
        for key, tensor in load_file(path / _TENSORS).items():
            group, _, name = key.rpartition("/")
            groups.setdefault(group, {})[name] = tensor.clone()  # frees the mapped file for pruning
        set_weights(model, groups["model"])
        moments = {int(key.partition("/")[2]): value for key, value in groups.items() if key.startswith("optimizer/")}
        state.optimizer.load_state_dict({**state.optimizer.state_dict(), "state": moments})
        if fields["scaler"]:
            state.scaler.load_state_dict(fields["scaler"])
        state.step, state.seconds, state.losses = fields["step"], fields["seconds"], groups["run"]["losses"].tolist()
        best.loss, best.step, best.weights = fields["best_loss"], fields["best_step"], groups.get("best")
        return True
    return False


def has_checkpoint(folder: Path) -> bool:
    return bool(_newest_first(folder))


@torch.no_grad()
def set_weights(model: Any, weights: dict[str, Tensor]) -> None:
    for name, parameter in model.named_parameters():
        parameter.copy_(weights[name])


def _newest_first(folder: Path) -> list[Path]:
    return sorted(folder.glob("step-*"), reverse=True)


def _verified_fields(path: Path) -> dict[str, Any] | None:
    try:
        stored = json.loads((path / _STATE).read_bytes())
        fields = stored["fields"]
        intact = json_sha256(fields) == stored["sha256"] and file_sha256(path / _TENSORS) == fields["tensors_sha256"]
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return fields if intact else None
