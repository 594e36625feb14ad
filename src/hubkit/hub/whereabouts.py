"""Where this machine pushed each artifact, so that the cards of what was made from it can name it on the Hub."""

from contextlib import suppress
from pathlib import Path

from huggingface_hub import HfApi
from huggingface_hub.errors import RepositoryNotFoundError, RevisionNotFoundError
from pydantic import BaseModel, ValidationError

from hubkit.core.artifact import Artifact, json_sha256, replace_file
from hubkit.core.manifest import Manifest
from hubkit.core.measures.record import Input
from hubkit.core.resources import cache_folder
from hubkit.hub.fetch import repo_type_of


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
