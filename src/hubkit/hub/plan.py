"""What a push would add, replace and delete, and the reasons to refuse it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from huggingface_hub import HfApi

from hubkit.core.errors import HubkitError
from hubkit.core.messages import msg
from hubkit.hub.remote import Remote
from hubkit.hub.settings import PushSettings
from hubkit.hub.succession import Contents


@dataclass(frozen=True)
class Release:
    """One whole version, ready in a folder."""

    kind: str
    folder: Path
    hashes: Mapping[str, str]  # SHA-256, by the name of every file that goes up
    content: Collection[str]  # those that are neither card nor manifest
    merged: Collection[str] = ()  # those that already hold what people wrote on the Hub
    loaded_with: Sequence[str] = ()  # patterns of other files that a loader would mix into it
    contents: Contents | None = None

    def missing_from(self, remote: Remote) -> list[str]:
        return sorted(name for name, sha in self.hashes.items() if not remote.holds(name, self.folder / name, sha))


@dataclass(frozen=True)
class Plan:
    added: Sequence[str] = ()
    replaced: Sequence[str] = ()
    deleted: Sequence[str] = ()
    kept: Sequence[str] = ()  # other people's files
    upload_bytes: int = 0
    creates_repo: bool = False
    makes_public: bool = False
    new_tag: str | None = None
    before: Contents | None = None
    after: Contents | None = None

    @property
    def commits(self) -> bool:
        return bool(self.added or self.replaced or self.deleted)


def make_plan(release: Release, remote: Remote, settings: PushSettings) -> Plan:
    owned = remote.inventory.names() if remote.inventory else set()
    uploads = release.missing_from(remote)
    others = sorted(set(remote.files) - set(release.hashes) - {".gitattributes"})
    replaced = [name for name in uploads if name in remote.files]
    deleted = [name for name in others if name in owned]
    kept = [name for name in others if name not in owned]
    if not (settings.overwrite or remote.untouched):
        _refuse_losses(release, remote, [*replaced, *deleted])
    for name in kept:
        if any(fnmatchcase(name, pattern) for pattern in release.loaded_with):
            raise HubkitError(
                "{name} of {repo} would be loaded as part of this {kind}, and hubkit did not put it there: "
                "delete it on the Hub, or push to another repo.",
                name,
                remote.repo_id,
                msg(release.kind),
            )
    commits = bool(uploads or deleted)
    return Plan(
        added=[name for name in uploads if name not in remote.files],
        replaced=replaced,
        deleted=deleted,
        kept=kept,
        upload_bytes=sum((release.folder / name).stat().st_size for name in uploads),
        creates_repo=remote.sha is None,
        makes_public=_makes_public(remote, settings, commits),
        new_tag=_new_tag(release, remote, settings.tag),
        before=Contents.of(remote.manifest) if remote.manifest else None,
        after=release.contents,
    )


def _refuse_losses(release: Release, remote: Remote, touched: Sequence[str]) -> None:
    choice = msg("push to another repo, or add --overwrite")
    if remote.inventory is None:
        raise HubkitError("{repo} holds files that hubkit did not put there: {choice}.", remote.repo_id, choice)
    if remote.inventory.kind != release.kind:
        raise HubkitError(
            "{repo} holds a {kind}, not a {release_kind}: {choice}.",
            remote.repo_id,
            msg(remote.inventory.kind),
            msg(release.kind),
            choice,
        )
    if release.contents and remote.manifest is None:
        raise HubkitError(
            "The hubkit.json of {repo} is damaged or from a later hubkit: upgrade, {choice}.", remote.repo_id, choice
        )
    known = {*remote.inventory.names(), *release.merged}
    for name in touched:
        if name not in known or remote.edited(name):
            raise HubkitError(
                "Someone changed {name} of {repo} on the Hub, and it would be lost: {choice}.",
                name,
                remote.repo_id,
                choice,
            )


def _makes_public(remote: Remote, settings: PushSettings, commits: bool) -> bool:
    """A private repo opens only where its history would show nothing but this version."""
    if remote.sha is None or not (settings.public and remote.private):
        return False
    if settings.pr:
        raise HubkitError(
            "{repo} is private, and a pull request cannot change that: leave out --public.", remote.repo_id
        )
    refs = HfApi().list_repo_refs(remote.repo_id, repo_type=remote.repo_type, include_pull_requests=True)
    if len(remote.history) + commits > 2 or len(refs.branches) > 1 or refs.pull_requests:
        raise HubkitError(
            "{repo} is private, and its earlier versions would become public too: "
            "push to a new repo, or make it public yourself at {url}/settings.",
            remote.repo_id,
            remote.url,
        )
    return True


def _new_tag(release: Release, remote: Remote, tag: str | None) -> str | None:
    if tag is None or remote.sha is None:
        return tag
    refs = HfApi().list_repo_refs(remote.repo_id, repo_type=remote.repo_type)
    if tag not in {ref.name for ref in [*refs.tags, *refs.branches]}:
        return tag
    tagged = remote.at(tag)
    same_files = tagged.inventory is not None and set(tagged.inventory.files) == set(release.content)
    if not same_files or set(release.missing_from(tagged)) & set(release.content):
        raise HubkitError("{tag} already names another version of {repo}: choose a new tag.", tag, remote.repo_id)
    return None
