"""The Publish workflow: each run brings the Hub up to all recipes, since GitHub may drop a queued run."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from hubkit.cards.catalog import build_catalog
from hubkit.community.repository import Community, Entry
from hubkit.core.artifact import Artifact
from hubkit.core.errors import HubkitError
from hubkit.corpus.rules_version import rules_version
from hubkit.hub.listing import list_artifacts
from hubkit.hub.retries import LOG_IN, has_token, with_retries
from hubkit.hub.space import push_space
from hubkit.hub.stamp import is_released, stamp, stamped_revision
from hubkit.pipeline import build_stage, push_options
from hubkit.publish import push

_RESOURCE = "HF_OIDC_RESOURCE"


@dataclass(frozen=True)
class Published:
    repo_id: str
    status: Literal["unchanged", "pushed", "failed"]
    detail: str = ""


def publish_recipes(community: Community, *, rebuild: bool = False) -> list[Published]:
    """One recipe's failure holds back no other."""
    entries = [entry for entry in community.entries() if entry.recipe.dataset]
    results = [_publish(community, entry, rebuild) for entry in entries]
    if community.settings.catalog:
        results += _catalog(community, f"{community.settings.org}/{community.settings.catalog}")
    return results


def _build_digest(entry: Entry) -> str:
    """With the version of the rules, so that a fix to them reaches what is published."""
    return f"{entry.digest('dataset')} {rules_version()}"


def published_revision(entry: Entry) -> str | None:
    """The head of the dataset's repo, if it was built from the recipe and its files as they are now."""
    return stamped_revision(entry.target("dataset") or "", _build_digest(entry))


def _publish(community: Community, entry: Entry, rebuild: bool) -> Published:
    repo_id, stage, wanted = entry.target("dataset") or "", entry.recipe.dataset, entry.recipe.push
    assert stage is not None and wanted is not None
    try:
        with _acting_on(community, f"datasets/{repo_id}"):
            if not rebuild and published_revision(entry) and is_released(repo_id, wanted.public, wanted.tag):
                return Published(repo_id, "unchanged")
        with entry.guarded():
            dataset = build_stage(stage, entry.home, community.out(entry) / "dataset")
        with _acting_on(community, f"datasets/{repo_id}"):
            pushed = push(dataset, repo_id, reviewed=True, **push_options(wanted))
            answered = set(Artifact.open(dataset).manifest.about.model_dump(exclude_defaults=True))
            stated = stage.about.model_fields_set if stage.about else set()
            stamp(repo_id, pushed.revision, _build_digest(entry), sorted(answered - stated))
    except HubkitError as error:
        return Published(repo_id, "failed", str(error))
    return Published(repo_id, "pushed" if pushed.changed else "unchanged", pushed.url)


def _catalog(community: Community, repo_id: str) -> list[Published]:
    settings, out = community.settings, community.root / "out" / ".catalog"
    try:
        if not list_artifacts(settings.org):
            return []
        build_catalog(settings.org, out=out, language=settings.language, title=settings.org)
        with _acting_on(community, f"spaces/{repo_id}"):
            pushed = push_space(out, repo_id, public=settings.public)
    except HubkitError as error:
        return [Published(repo_id, "failed", str(error))]
    return [Published(repo_id, "pushed" if pushed.changed else "unchanged", pushed.url)]


@contextmanager
def _acting_on(community: Community, resource: str) -> Iterator[None]:
    """A Trusted Publisher's token covers one repo, and the client asks for it by this variable."""
    keyless = community.settings.keyless and _RESOURCE not in os.environ
    if keyless:
        os.environ[_RESOURCE] = resource
    try:
        if not with_retries(has_token, resource):
            raise HubkitError(
                "Publishing needs the secret HF_TOKEN, or keyless in community.yaml; by hand, {advice}.", LOG_IN
            )
        yield
    finally:
        if keyless:
            del os.environ[_RESOURCE]
