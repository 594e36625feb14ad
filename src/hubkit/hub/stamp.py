"""A small file in a dataset's repo that says which recipe built it, so that a later run need not build it to know."""

import json
from collections.abc import Sequence

from huggingface_hub import HfApi

from hubkit.core.artifact import MANIFEST, digest_of
from hubkit.hub.remote import MAIN, Remote, read_main
from hubkit.hub.retries import with_retries

STAMP = ".hubkit-recipe"  # hidden, so that no loader takes it for data
_TITLE = "hubkit: note the recipe"


def _text(remote: Remote, digest: str) -> str:
    """It names the manifest too, so a push by hand voids it."""
    return json.dumps({"recipe": digest, "manifest": remote.files[MANIFEST].blob_id}) + "\n"


def stamp(repo_id: str, revision: str | None, digest: str, not_stated: Sequence[str] = ()) -> None:
    """Its further lines are `not_stated`: the answers that came from the Hub, not from the recipe."""

    def upload() -> None:
        text = _text(Remote(repo_id, "dataset").at(revision or MAIN), digest) + "\n".join(not_stated)
        HfApi().upload_file(
            path_or_fileobj=text.encode(),
            path_in_repo=STAMP,
            repo_id=repo_id,
            repo_type="dataset",
            commit_message=_TITLE,
        )

    with_retries(upload, repo_id)


def stamped_revision(repo_id: str, digest: str) -> str | None:
    def look() -> str | None:
        remote = read_main(repo_id, "dataset")
        stamped = {STAMP, MANIFEST} <= remote.files.keys() and remote.text(STAMP).startswith(_text(remote, digest))
        return remote.sha if stamped else None

    return with_retries(look, repo_id)


def last_stamped(remote: Remote) -> tuple[str | None, dict[str, object]]:
    """The digest of the data that a recipe last published here, and the answers that it stated."""
    commits = HfApi().list_repo_commits(remote.repo_id, repo_type="dataset", revision=remote.sha)
    then = next((remote.at(commit.commit_id) for commit in commits if commit.title == _TITLE), None)
    if then is None or then.manifest is None or STAMP not in then.files:
        return None, {}
    not_stated = set(then.text(STAMP).splitlines()[1:])
    return digest_of(then.manifest.files), then.manifest.about.model_dump(exclude=not_stated, exclude_defaults=True)


def is_released(repo_id: str, public: bool, tag: str | None) -> bool:
    """Whether the dataset has this visibility and this tag."""

    def look() -> bool:
        tags = [ref.name for ref in HfApi().list_repo_refs(repo_id, repo_type="dataset").tags]
        return HfApi().dataset_info(repo_id).private != public and tag in (None, *tags)

    return with_retries(look, repo_id)


def pinned(reference: str, repo_type: str) -> str:
    """`org/name@commit`, for a Hub id with any revision or none."""
    repo_id, _, revision = reference.partition("@")
    info = with_retries(lambda: HfApi().repo_info(repo_id, repo_type=repo_type, revision=revision or None), reference)
    return f"{repo_id}@{info.sha}"
