"""Bringing a repo to a release: a plan, the reasons to refuse it, and one commit.

Each attempt starts by reading the repo, so any can be repeated.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from json import JSONDecodeError
from pathlib import Path

from huggingface_hub import CommitInfo, CommitOperationAdd, CommitOperationDelete, HfApi
from huggingface_hub.errors import HfHubHTTPError

from hubkit.core.errors import CheckFailed, HubkitError
from hubkit.core.messages import msg
from hubkit.core.progress import say
from hubkit.hub.fetch import HUB_ID
from hubkit.hub.overwrite import Contents
from hubkit.hub.remote import MAIN, Remote, open_pull_request, read_main
from hubkit.hub.retries import LOG_IN, has_token, with_retries
from hubkit.hub.settings import PushSettings

TITLE = "hubkit: "  # starts each commit's title, and so marks hubkit's pull requests
_HOW_TO_REVIEW = "To see what changed and what needs a person, run `hubkit review` with the address of this page."

Prepare = Callable[[Remote], "Release"]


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


@dataclass(frozen=True)
class Pushed:
    repo_id: str
    url: str  # of the pull request, where there is one
    revision: str | None  # None only in a dry run for a repo that does not exist
    changed: bool  # whether a commit was made, or in a dry run would be
    private: bool = True
    pull_request: int | None = None
    tag: str | None = None
    dry_run: bool = False
    plan: Plan = Plan()


def publish(repo_id: str, repo_type: str, prepare: Prepare, settings: PushSettings) -> Pushed:
    """`prepare` makes the release for what the repo holds, again whenever that may have changed."""
    match = HUB_ID.fullmatch(repo_id)
    if match is None or match["revision"]:
        raise HubkitError("{repo} is not a Hub id: write org/name, with no accents, spaces or revision.", repo_id)
    sent: list[Plan] = []  # a commit whose answer was lost still counts as this push's change
    return with_retries(lambda: _attempt(repo_id, repo_type, prepare, settings, sent), repo_id, settings.max_wait)


def _attempt(repo_id: str, repo_type: str, prepare: Prepare, settings: PushSettings, sent: list[Plan]) -> Pushed:
    logged_in = has_token()
    remote = _target(read_main(repo_id, repo_type), settings, logged_in)
    release = prepare(remote)
    plan = make_plan(release, remote, settings)
    if settings.dry_run:
        if remote.sha is None and not logged_in:
            say("There is no token, so if {repo} exists and is private, this plan cannot see it.", repo_id)
        return _result(remote, plan, settings)
    if not logged_in:
        raise HubkitError("Pushing needs a Hub token with write access, and there is none: {advice}.", LOG_IN)
    if remote.sha is None:
        remote = _target(_create(remote, settings), settings, logged_in)
        if not remote.untouched:  # another publisher was quicker
            release = prepare(remote)
        plan = make_plan(release, remote, settings)
    if plan.commits:
        sent.append(plan)
        remote = _read_back(release, remote, plan, _commit(release, remote, plan, settings))
    if plan.new_tag:
        HfApi().create_tag(repo_id, repo_type=repo_type, tag=plan.new_tag, revision=remote.sha)
    if plan.makes_public:
        HfApi().update_repo_settings(repo_id, repo_type=repo_type, private=False)
    return _result(remote, sent[-1] if sent else plan, settings)


def _target(main: Remote, settings: PushSettings, logged_in: bool) -> Remote:
    """Main, or the pull request to update."""
    if not (main.private or settings.public):
        raise HubkitError(
            "{repo} is public: add --public to let everyone see this, or push to a new repo.", main.repo_id
        )
    number = open_pull_request(main, TITLE) if settings.pr and main.sha and logged_in else None
    return main if number is None else main.at(f"refs/pr/{number}")


def _create(absent: Remote, settings: PushSettings) -> Remote:
    # Where the repo exists by now, the Hub ignores `private`, so the caller looks at it again.
    HfApi().create_repo(
        absent.repo_id,
        repo_type=absent.repo_type,
        private=not settings.public,
        exist_ok=True,
        space_sdk="static" if absent.repo_type == "space" else None,
    )
    return absent.at(MAIN)


def _commit(release: Release, remote: Remote, plan: Plan, settings: PushSettings) -> CommitInfo:
    additions = [CommitOperationAdd(name, release.folder / name) for name in [*plan.added, *plan.replaced]]
    opens_pull_request = settings.pr and remote.ref == MAIN
    say(
        "Sending {count} [file|files] ({bytes:,.1f} MB) to {repo}.",
        len(additions),
        plan.upload_bytes / 1000000.0,
        remote.repo_id,
    )
    try:
        HfApi().preupload_lfs_files(
            remote.repo_id,
            additions,
            repo_type=remote.repo_type,
            revision=remote.ref,
            create_pr=opens_pull_request,
            free_memory=False,
        )
        # The commit would silently leave these out. The client tells of them only by a private name;
        # were that to change, `_read_back` would still find them missing.
        if ignored := [one.path_in_repo for one in additions if getattr(one, "_should_ignore", False)]:
            raise HubkitError(
                "The .gitignore of {repo} keeps {ignored} out: remove that rule on the Hub.", remote.repo_id, ignored[0]
            )
        return HfApi().create_commit(
            remote.repo_id,
            [*additions, *(CommitOperationDelete(name, is_folder=False) for name in plan.deleted)],
            repo_type=remote.repo_type,
            revision=remote.ref,
            parent_commit=remote.sha,
            create_pr=opens_pull_request,
            commit_message=TITLE + " ".join((settings.message or f"publish the {release.kind}").split()),
            commit_description=_HOW_TO_REVIEW if opens_pull_request and release.kind != "space" else None,
        )
    except (JSONDecodeError, HfHubHTTPError):
        raise
    except ValueError as error:  # how the client reports a rejected card or large file
        reason = " ".join(str(error).split()).rstrip(".")
        raise CheckFailed(
            "The Hub rejects this {kind} ({reason}): correct that and push again.", msg(release.kind), reason
        ) from None
    except RuntimeError as error:
        raise error.__cause__ or ConnectionError(str(error)) from None  # how LFS and Xet report a failed upload


def _read_back(release: Release, before: Remote, plan: Plan, commit: CommitInfo) -> Remote:
    after = replace(before.at(commit.oid), ref=commit.pr_revision or before.ref)
    if wrong := [*release.missing_from(after), *(name for name in plan.deleted if name in after.files)]:
        raise CheckFailed(
            "After the commit, {wrong} of {repo} is not as it was sent: push again.", wrong[0], after.repo_id
        )
    return after


def _result(remote: Remote, plan: Plan, settings: PushSettings) -> Pushed:
    number = None if remote.ref == MAIN else int(remote.ref.removeprefix("refs/pr/"))
    return Pushed(
        repo_id=remote.repo_id,
        url=remote.url if number is None else f"{remote.url}/discussions/{number}",
        revision=remote.sha,
        changed=plan.commits,
        private=not settings.public,
        pull_request=number,
        tag=settings.tag,
        dry_run=settings.dry_run,
        plan=plan,
    )
