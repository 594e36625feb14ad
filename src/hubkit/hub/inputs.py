"""How a published manifest names its inputs: by the Hub repo that each was pushed to, unless that is private.

A public repo names no private one, since a name alone can tell what a community is working on.
"""

import json
import re
from contextlib import suppress
from pathlib import Path

from huggingface_hub import HfApi
from huggingface_hub.errors import RepositoryNotFoundError, RevisionNotFoundError
from pydantic import BaseModel, ValidationError

from hubkit.core.artifact import Artifact, json_sha256, replace_file
from hubkit.core.manifest import Manifest
from hubkit.core.measures.record import MODEL_ROLES, Input
from hubkit.core.resources import cache_folder
from hubkit.hub.fetch import HUB_ID, repo_type_of

PRIVATE = "private-"  # starts the name that such an input is given


class _Place(BaseModel):
    repo_id: str
    repo_type: str
    revision: str


def remember(artifact: Artifact, repo_id: str, revision: str) -> None:
    weights = artifact.manifest.files.get("model.safetensors")  # by which a stage identifies a model
    place = _Place(repo_id=repo_id, repo_type=repo_type_of(artifact.manifest.kind), revision=revision)
    with suppress(OSError):  # a cache that cannot be written must not fail a finished push
        replace_file(_note(weights.sha256 if weights else artifact.digest), place.model_dump_json())


def link_inputs(manifest: Manifest) -> None:
    """Give each input that was pushed its Hub id and revision. An input keeps the first revision that it got."""
    for read in [] if manifest.kind == "dataset" else inputs_of(manifest):
        place = _recall(read.sha256)
        if place and place.repo_id != read.hub_id and _exists(place):
            read.hub_id, read.revision = place.repo_id, place.revision


def inputs_of(manifest: Manifest) -> list[Input]:
    evaluation, tuned = manifest.measured.evaluation, manifest.measured.finetuning
    results = [tuned, *([evaluation.held_out, *evaluation.tasks] if evaluation else [])]
    return [*manifest.inputs.values(), *(result.dataset for result in results if result)]


def _note(sha256: str) -> Path:
    return cache_folder("pushed") / f"{json_sha256(sha256)}.json"  # hashed again: a manifest's text is no file name


def _recall(sha256: str) -> _Place | None:
    try:
        return _Place.model_validate_json(_note(sha256).read_bytes())
    except (OSError, ValidationError):
        return None


def _exists(place: _Place) -> bool:
    try:
        HfApi().repo_info(place.repo_id, repo_type=place.repo_type, revision=place.revision)
    except (RepositoryNotFoundError, RevisionNotFoundError):
        return False
    return True


def is_public(repo_id: str, repo_type: str) -> bool:
    try:
        return not HfApi().repo_info(repo_id, repo_type=repo_type).private
    except RepositoryNotFoundError:  # also how a private repo looks to a token without access
        return False


def without_private_names(manifest: Manifest) -> Manifest:
    """A copy in which each input that strangers cannot open is known by its hash alone."""
    copy = manifest.model_copy(deep=True)
    names: dict[str, str] = {}  # what each Hub id is shown as
    models = [read for role, read in copy.inputs.items() if role in MODEL_ROLES]
    for read in inputs_of(copy):
        repo_type = "model" if any(read is model for model in models) else "dataset"
        if read.hub_id and is_public(read.hub_id, repo_type):
            names.setdefault(read.hub_id, read.hub_id)
        elif read.hub_id:
            names[read.hub_id] = f"{PRIVATE}{read.sha256[:8]}"
            read.hub_id = read.revision = None
    if excluded := copy.inputs.get("excluded"):  # several datasets under one name
        for number, name in enumerate(filter(HUB_ID.fullmatch, excluded.name.split(", ")), 1):
            names[name] = name if is_public(name, "dataset") else f"{PRIVATE}{excluded.sha256[:8]}-{number}"
    if all(name == shown for name, shown in names.items()):
        return copy
    # Gates and settings repeat the names. Public ones are matched too, since one may start like a private one.
    known = re.compile(rf"(?<![\w.-])({'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})(?![\w-])")
    text = known.sub(lambda found: names[found[0]], copy.model_dump_json(exclude={"about"}))
    return Manifest.model_validate(json.loads(text) | {"about": manifest.about})
