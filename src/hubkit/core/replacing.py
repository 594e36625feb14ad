"""A tokenizer or a model that was made from other inputs or settings is replaced only on request."""

import os
from collections.abc import Mapping
from typing import Any, Literal

from hubkit.core.artifact import Artifact, StrPath
from hubkit.core.errors import HubkitError
from hubkit.core.measures.record import Input
from hubkit.core.messages import joined, msg

Replace = bool | Literal["finished"]  # a recipe replaces its finished models, and never a paused run


def input_hashes(inputs: Mapping[str, Input]) -> dict[str, str]:
    return {role: read.sha256 for role, read in inputs.items()}


def changed_inputs(then: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    return [msg(role.replace("_", " ")) for role in {**then, **now} if then.get(role) != now.get(role)]


def changed_settings(then: Mapping[str, Any], now: Mapping[str, Any]) -> list[str]:
    """A setting that an earlier release did not record counts as switched off."""
    before, after = ({name: value for name, value in one.items() if value is not None} for one in (then, now))
    return [
        msg(
            "setting {name} ({before} then, {after} now)",
            name,
            before.get(name, msg("unset")),
            after.get(name, msg("unset")),
        )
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
            "{folder} was made with another {changes}: choose another folder, or add --replace.",
            os.fspath(out),
            joined("; ", changes),
        )
    if changes:
        return None
    files = found.changed_files()
    if not replace and (edited := [name for name in files if (found.path / name).exists()]):
        raise HubkitError(
            "{path} changed after hubkit wrote it: choose another folder, or add --replace.", found.path / edited[0]
        )
    return None if files else found
