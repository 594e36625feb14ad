"""Publishing an artifact: its card is merged with the Hub's and checked aside, then all goes up in one commit."""

import os
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hubkit.cards.answers import later_answers
from hubkit.cards.check import check_card
from hubkit.cards.document import parse_card, read_card, split_parts
from hubkit.cards.removed_text import recorded, unused_names
from hubkit.cards.subject import head_of, read_json
from hubkit.cards.write import SET_ASIDE, note_removed_text, peoples_text, write_card
from hubkit.core.artifact import (
    LOCAL,
    MANIFEST,
    Artifact,
    StrPath,
    digest_of,
    exclusive,
    file_sha256,
    replace_file,
    work_folder,
)
from hubkit.core.errors import CheckFailed, HubkitError
from hubkit.core.messages import msg, user_language
from hubkit.core.progress import say
from hubkit.hub.commit import Pushed, Release, publish
from hubkit.hub.fetch import repo_type_of
from hubkit.hub.inputs import link_inputs, remember, without_private_names
from hubkit.hub.overwrite import Contents, OverwriteCheck
from hubkit.hub.remote import MAIN, Remote
from hubkit.hub.settings import PushSettings
from hubkit.hub.stamp import last_stamped

_CARD = re.compile(r"README[^/]*\.md")
_NEVER_PUBLISHED = re.compile(rf"{re.escape(LOCAL)}/.*|(.*/)?optimizer[^/]*|.*\.(pt|pth|pkl|pickle|ckpt)")
_TOKEN = re.compile(rb"\bhf_[A-Za-z0-9]{34}")
# transformers reads these beside a checkpoint, so stale ones would change its tokens or weights.
_LOADED_WITH_MODELS = ["added_tokens.json", "special_tokens_map.json", "adapter_config.json"]


def push(folder: StrPath, repo_id: str, *, reviewed: bool = False, **options: Any) -> Pushed:
    """Make a Hub repo hold the artifact in `folder`. The options are the fields of `PushSettings`.

    A community's workflows say that its recipe was `reviewed`, so it may replace what that recipe made before.
    """
    settings = PushSettings.parse(options)
    Artifact.open(folder)  # before the lock, which would create the parents of a mistyped path
    with exclusive(folder), _aside(folder) as stage:
        artifact = Artifact.open(folder)
        _refuse_unfit(artifact)
        own = _cards_and_manifest(artifact)
        for name in artifact.manifest.files:
            _link(artifact.path / name, stage / name)

        answers = artifact.manifest.about

        def prepare(remote: Remote) -> Release:
            link_inputs(artifact.manifest)
            if not settings.overwrite:
                _refuse_another_task(artifact, remote)
            artifact.manifest.about = answers  # an earlier attempt may have added to them
            existing = _follow(artifact, remote, settings.overwrite, reviewed)
            shown = without_private_names(artifact.manifest) if settings.public else artifact.manifest
            return _prepare(artifact, Artifact(stage, shown.model_copy(deep=True)), own, existing, remote)

        pushed = publish(repo_id, repo_type_of(artifact.manifest.kind), prepare, settings)
        if pushed.revision and not settings.dry_run:
            remember(artifact, pushed.repo_id, pushed.revision)
        # The folder learns the Hub's edits, unless someone edited it while the upload ran.
        if not settings.dry_run and _cards_and_manifest(artifact) == own:
            if settings.public:  # the folder keeps the names that the Hub's copy leaves out
                write_card(Artifact(stage, artifact.manifest))
            learned = Artifact.open(stage)
            if learned.manifest.measured.dataset:  # with the measures that stay local
                learned.manifest.measured.dataset = artifact.manifest.measured.dataset
            for name, data in _cards_and_manifest(learned).items():
                if data != own.get(name) and name != MANIFEST:
                    replace_file(artifact.path / name, data.decode())
            Artifact(artifact.path, learned.manifest).save_manifest()
            if (stage / SET_ASIDE).is_dir():
                shutil.copytree(stage / SET_ASIDE, artifact.path / SET_ASIDE, dirs_exist_ok=True)
    return pushed


@contextmanager
def _aside(folder: StrPath) -> Iterator[Path]:
    stage = work_folder(folder, "push")
    shutil.rmtree(stage, ignore_errors=True)  # a killed push leaves it
    stage.mkdir(parents=True)
    try:
        yield stage
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def _refuse_unfit(artifact: Artifact) -> None:
    for name in artifact.published_files():
        if _NEVER_PUBLISHED.fullmatch(name):
            raise HubkitError(
                "{path} lists {name}, which is never published: build it again.", artifact.path / MANIFEST, name
            )
    for name in artifact.manifest.card_files:
        if not (artifact.path / name).resolve().is_relative_to(artifact.path.resolve()):
            raise HubkitError("{path} is a link out of the folder: put the file itself there.", artifact.path / name)
    if changed := artifact.changed_files():
        raise CheckFailed(
            "{path} changed after hubkit made it: restore it, or build it again.", artifact.path / changed[0]
        )
    if (measures := artifact.manifest.measured.dataset) and measures.rules is None:
        from hubkit.corpus.earlier import refuse_what_format_1_leaked

        refuse_what_format_1_leaked(artifact)


def _follow(artifact: Artifact, remote: Remote, overwrite: bool, reviewed: bool) -> dict[str, str]:
    """Refuse to lose the Hub's version, take the answers that it adds, and return its cards that are to be merged."""
    cards = {name: remote.text(name) for name in remote.files if _CARD.fullmatch(name)}
    ours, stamped = artifact.manifest, artifact.manifest.kind == "dataset" and reviewed and remote.manifest
    made_by_recipe, once_stated = last_stamped(remote) if stamped else (None, {})
    # A pull request must not undo main, which may have moved on since it was opened.
    for version in [] if overwrite else [remote] if remote.ref == MAIN else [remote.at(MAIN), remote]:
        theirs = version.manifest
        follows_recipe = reviewed and theirs and (ours.kind != "dataset" or made_by_recipe == digest_of(theirs.files))
        if theirs and theirs.kind == ours.kind and not follows_recipe:
            OverwriteCheck(artifact, version, theirs).refuse_losses()
    if remote.manifest is None:
        return cards
    theirs = remote.manifest
    if (overwrite or reviewed) and not OverwriteCheck(artifact, remote, theirs).related:
        say("The card and answers in {repo} are about other work, so they stay only in its history.", remote.repo_id)
        return {}
    card = read_card(artifact.path / "README.md")
    counts = card.ledger.answers if card else {}, parse_card(cards.get("README.md", "")).ledger.answers
    later = later_answers(ours.about, counts[0], theirs.about, counts[1])
    if reviewed:  # the recipe has the last word on what it states, and on what it has stopped stating
        stated = ours.about.model_dump(exclude_defaults=True)
        later = {name: value for name, value in later.items() if name not in stated and value != once_stated.get(name)}
    if later:
        say("These answers are taken from {repo}: {later}.", remote.repo_id, ", ".join(later))
    ours.about = ours.about.model_copy(update=later)
    return cards


def _refuse_another_task(artifact: Artifact, remote: Remote) -> None:
    """Whoever loads the repo by its name would get a model that no longer does their job."""
    if "config.json" in artifact.manifest.files and remote.inventory and "config.json" in remote.inventory.files:
        theirs = head_of(read_json(remote.download("config.json"))) if "config.json" in remote.files else None
        ours = head_of(read_json(artifact.path / "config.json"))
        if theirs and ours and theirs != ours:
            raise HubkitError(
                "{repo} holds a {theirs} model, and this is a {ours} one: push to another repo, or add --overwrite.",
                remote.repo_id,
                theirs,
                ours,
            )


def _cards_and_manifest(artifact: Artifact) -> dict[str, bytes]:
    """The manifest comes last, so that it never names a card that is not written yet."""
    paths = {name: artifact.path / name for name in [*artifact.manifest.card_files, MANIFEST]}
    return {name: path.read_bytes() for name, path in paths.items() if path.is_file()}


def _link(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(source.resolve(), target)
    except OSError:  # some file systems have no links
        shutil.copyfile(source, target)


def _prepare(
    folder: Artifact, artifact: Artifact, own: Mapping[str, bytes], existing: Mapping[str, str], remote: Remote
) -> Release:
    """`artifact` is the copy of `folder` that is sent."""
    stage = artifact.path
    for name in Artifact.open(stage).manifest.card_files if (stage / MANIFEST).exists() else []:
        (stage / name).unlink(missing_ok=True)  # of an earlier attempt
    for name, data in own.items():
        (stage / name).parent.mkdir(parents=True, exist_ok=True)
        (stage / name).write_bytes(data)
    write_card(artifact, repo_id=remote.repo_id, existing=existing)
    phrases, old = recorded(folder.path), []
    if existing and (theirs := remote.manifest) and (written := peoples_text(artifact)):
        phrases += unused_names(written, theirs)
        # A rebuild has searched the rows that left for the folder's own text, which spares a download.
        new_text = {part.shape for part in split_parts(written)} - {
            part.shape for part in split_parts(peoples_text(folder))
        }
        searched = [folder.digest] if new_text else folder.versions()
        old = [] if digest_of(theirs.files) in searched else remote.data_files()
    note_removed_text(artifact, phrases, old)
    _check(artifact, edited_on_hub=any(text.encode() != own.get(name) for name, text in existing.items()))
    manifest = artifact.manifest
    hashes = {name: file_sha256(stage / name) for name in [MANIFEST, *manifest.card_files]}
    hashes |= {name: record.sha256 for name, record in manifest.files.items()}
    splits = manifest.measured.dataset.splits if manifest.measured.dataset else {}
    return Release(
        manifest.kind,
        stage,
        hashes,
        content=list(manifest.files),
        merged=[name for name in remote.files if _CARD.fullmatch(name) and name in manifest.card_files],
        contents=Contents.of(manifest),
        loaded_with=[f"data/{name}-*" for name in splits] or _LOADED_WITH_MODELS,
    )


def _check(artifact: Artifact, edited_on_hub: bool) -> None:
    for name, data in _cards_and_manifest(artifact).items():
        if _TOKEN.search(data):
            raise CheckFailed(
                "{name} holds what looks like a Hub token: remove it, and revoke the token on the Hub.", name
            )
    report = check_card(artifact.path, language=user_language())
    if not report.ok:
        first, *rest = (finding for finding in report.findings if finding.blocking)
        more = msg(" `hubkit card check` lists the other {count}.", len(rest)) if rest else ""
        merged = edited_on_hub and _CARD.fullmatch(first.file)
        where = msg(" The card on the Hub is merged into yours, so the cause may be there.") if merged else ""
        raise CheckFailed("Nothing was pushed. {first}{more}{where}", first, more, where)
