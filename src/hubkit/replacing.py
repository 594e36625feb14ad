"""A tokenizer or a model that was made from other inputs or settings is replaced only on request."""

import os
from collections.abc import Mapping
from typing import Any, Literal

from hubkit.artifact import Artifact, StrPath
from hubkit.errors import HubkitError
from hubkit.measures.record import Input

Replace = bool | Literal["finished"]  # a recipe replaces its finished models, and never a paused run


def input_hashes(inputs: Mapping[str, Input]) -> dict[str, str]:
    return {role: read.sha256 for role, read in inputs.items()}


def changed_inputs(then: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    return [role.replace("_", " ") for role in {**then, **now} if then.get(role) != now.get(role)]


def changed_settings(then: Mapping[str, Any], now: Mapping[str, Any]) -> list[str]:
    """A setting that an earlier release did not record counts as switched off."""
    before, after = ({name: value for name, value in one.items() if value is not None} for one in (then, now))
    return [
        f"setting {name} ({before.get(name, 'unset')} then, {after.get(name, 'unset')} now)"
        for name in {**before, **after}
        if (before.get(name) or None) != (after.get(name) or None)
    ]


def reusable(
    out: StrPath, settings: Mapping[str, Any], inputs: Mapping[str, Input], replace: Replace
) -> Artifact | None:
    """The artifact in `out`, if it is up to date. Any other one there is refused, unless it may be replaced."""
    found = Artifact.find(out)
    if found is None:
        return None
    changes = changed_inputs(input_hashes(found.manifest.inputs), input_hashes(inputs))
    changes += changed_settings(found.manifest.settings, settings)
    if changes and not replace:
        raise HubkitError(
            f"{os.fspath(out)} was made with another {'; '.join(changes)}: choose another folder, or add --replace."
        )
    if changes:
        return None
    files = found.changed_files()
    if not replace and (edited := [name for name in files if (found.path / name).exists()]):
        raise HubkitError(
            f"{found.path / edited[0]} changed after hubkit wrote it: choose another folder, or add --replace."
        )
    return None if files else found
