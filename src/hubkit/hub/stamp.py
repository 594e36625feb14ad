"""A small file in a dataset's repo that says which recipe built it, so that a later run need not build it to know."""

import json

from huggingface_hub import HfApi

from hubkit.artifact import MANIFEST
from hubkit.hub.faults import persist
from hubkit.hub.remote import MAIN, Remote, read_main

STAMP = ".hubkit-recipe"  # hidden, so that no loader takes it for data


def _text(remote: Remote, digest: str) -> str:
    """It names the manifest too, so a push by hand voids it."""
    return json.dumps({"recipe": digest, "manifest": remote.files[MANIFEST].blob_id}) + "\n"


def stamp(repo_id: str, revision: str | None, digest: str) -> None:
    def upload() -> None:
        text = _text(Remote(repo_id, "dataset").at(revision or MAIN), digest)
        HfApi().upload_file(
            path_or_fileobj=text.encode(),
            path_in_repo=STAMP,
            repo_id=repo_id,
            repo_type="dataset",
            commit_message="hubkit: note the recipe",
        )

    persist(upload, repo_id)


def stamped_revision(repo_id: str, digest: str) -> str | None:
    def look() -> str | None:
        remote = read_main(repo_id, "dataset")
        stamped = {STAMP, MANIFEST} <= remote.files.keys() and remote.text(STAMP) == _text(remote, digest)
        return remote.sha if stamped else None

    return persist(look, repo_id)


def is_released(repo_id: str, public: bool, tag: str | None) -> bool:
    """Whether the dataset has this visibility and this tag."""

    def look() -> bool:
        tags = [ref.name for ref in HfApi().list_repo_refs(repo_id, repo_type="dataset").tags]
        return HfApi().dataset_info(repo_id).private != public and tag in (None, *tags)

    return persist(look, repo_id)


def pinned(reference: str, repo_type: str) -> str:
    """`org/name@commit`, for a Hub id with any revision or none."""
    repo_id, _, revision = reference.partition("@")
    info = persist(lambda: HfApi().repo_info(repo_id, repo_type=repo_type, revision=revision or None), reference)
    return f"{repo_id}@{info.sha}"
