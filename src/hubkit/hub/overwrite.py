"""Whether a folder may take the place of the version on the Hub, and whether the two are the same work."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from hubkit.core.artifact import LOCAL, Artifact, digest_of
from hubkit.core.errors import HubkitError
from hubkit.core.manifest import Manifest
from hubkit.core.measures.record import MODEL_ROLES, Input
from hubkit.core.messages import msg
from hubkit.hub.inputs import PRIVATE
from hubkit.hub.remote import MAIN, Remote

if TYPE_CHECKING:
    from hubkit.hub.rows import Change, RowCounts

_NAMED = 5  # sources in a message


@dataclass(frozen=True)
class Contents:
    """What a plan shows of a version. Only a dataset has rows and sources."""

    rows: int | None
    sources: list[str]
    language: str | None
    license: str | None

    @classmethod
    def of(cls, manifest: Manifest) -> "Contents":
        data = manifest.measured.dataset
        rows = data.rows if data else None
        return cls(rows, list(_rows_by_source(manifest)), manifest.language, manifest.license)


def _rows_by_source(manifest: Manifest) -> Counter[str]:
    rows: Counter[str] = Counter()
    for source in manifest.measured.dataset.sources if manifest.measured.dataset else []:
        rows[source.name] += source.size.rows
    return +rows


def some_names(names: list[str]) -> str:
    return ", ".join(names[:_NAMED]) + (f" (+{len(names) - _NAMED})" if len(names) > _NAMED else "")


@dataclass(frozen=True)
class OverwriteCheck:
    """The cheap evidence comes first: rows are downloaded only where the folder's own record settles nothing."""

    artifact: Artifact
    remote: Remote
    theirs: Manifest

    @cached_property
    def descends(self) -> bool:
        """The folder is the Hub's version, held it before a rebuild, or was made from it."""
        read = {read.sha256 for role, read in self.artifact.manifest.inputs.items() if role != "excluded"}
        weights = self.theirs.files.get("model.safetensors")
        continued = weights is not None and weights.sha256 in read
        return continued or digest_of(self.theirs.files) in {*self.artifact.versions(), *read}

    @cached_property
    def related(self) -> bool:
        ours = self.artifact.manifest
        if ours.kind != self.theirs.kind:
            return False
        if self.descends or (ours.inputs and _hashes(ours) == _hashes(self.theirs)):
            return True
        if ours.kind != "dataset":
            unnamed = any(read.name.startswith(PRIVATE) for read in _data(self.theirs))  # so it may be the same
            same = _names(_data(ours)) & _names(_data(self.theirs))
            return bool(same) or (unnamed and any(read.hub_id for read in _data(ours)))
        kept, lost = self._rows
        return kept > 0 and 2 * kept >= min(kept + lost, Contents.of(ours).rows or 0)

    @cached_property
    def _rows(self) -> "RowCounts":
        from hubkit.hub.rows import count_rows

        ours, dropped = self.artifact.manifest, self.artifact.path / LOCAL / "dropped.jsonl"
        change: Change = "read anew" if self.descends and _method(ours) != _method(self.theirs) else "corrected"
        if "extends" in ours.inputs:  # which changes an old row in no other way
            change = "redacted"
        return count_rows(self.remote.data_files(), self.artifact.data_files(), dropped, change)

    def refuse_losses(self) -> None:
        reason = self._loss()
        if reason is None:
            return
        repo, before, after = self.remote.repo_id, Contents.of(self.theirs), Contents.of(self.artifact.manifest)
        if self.remote.ref != MAIN and after.rows is not None:
            raise HubkitError(
                "Your open pull request holds work that this folder lacks. {reason} Have it merged first, "
                "or build with --extends {repo}@{ref} to add to it.",
                reason,
                repo,
                self.remote.ref,
            )
        if after.rows is None:
            raise HubkitError("{reason} Push to another repo, or add --overwrite to replace it.", reason)
        raise HubkitError(
            "{reason} Its rows would go from {rows:,} to {after_rows:,}: "
            "build with --extends {repo} to add to it, push to another repo, or add --overwrite to replace it.",
            reason,
            before.rows,
            after.rows,
            repo,
        )

    def _loss(self) -> str | None:
        ours, theirs, repo = self.artifact.manifest, self.theirs, self.remote.repo_id
        if theirs.language and ours.language != theirs.language:
            return msg(
                "This would change the language of {repo} from {language} to {other_language}.",
                repo,
                theirs.language,
                ours.language or "?",
            )
        if theirs.license and ours.license != theirs.license:
            return msg(
                "This would change the licence of {repo} from {license} to {other_license}.",
                repo,
                theirs.license,
                ours.license or "?",
            )
        if not self.descends and self._is_older():
            return msg("This folder is older than the version in {repo}.", repo)
        if not self.related:
            return msg("This {kind} is unrelated to the one in {repo}.", msg(ours.kind), repo)
        return self._lost_rows() if ours.kind == "dataset" else None

    def _lost_rows(self) -> str | None:
        ours, theirs, repo = self.artifact.manifest, self.theirs, self.remote.repo_id
        # A source that has only changed its name still has its rows.
        missing = {name: rows for name, rows in _rows_by_source(theirs).items() if name not in _rows_by_source(ours)}
        if dropped := [name for name, rows in missing.items() if 2 * self._rows.lost >= rows]:
            return msg("This would drop sources of {repo}: {names}.", repo, some_names(dropped))
        if self.descends or _hashes(ours) == _hashes(theirs):
            return None
        before, after = theirs.measured.dataset, ours.measured.dataset
        fewer = before.rows_read - after.rows_read if before and after and before.task else 0  # examples share texts
        lost = max(self._rows.lost, fewer)
        return msg("This folder lacks {lost:,} of the rows in {repo}.", lost, repo) if lost else None

    def _is_older(self) -> bool:
        """The repo once held this version, or one that it comes from and has since lost rows that it still has."""
        ours, now = _rows_by_source(self.artifact.manifest), _rows_by_source(self.theirs)
        extended = self.artifact.manifest.inputs.get("extends")
        ancestors = {*self.artifact.versions(), extended and extended.sha256}
        for earlier in self.remote.earlier_versions():
            if digest_of(earlier.files) == self.artifact.digest:
                return True
            if digest_of(earlier.files) in ancestors:
                return any(ours[name] > now[name] for name in _rows_by_source(earlier) - now)
        return False


def _hashes(manifest: Manifest) -> dict[str, str]:
    return {role: read.sha256 for role, read in manifest.inputs.items()}


def _method(manifest: Manifest) -> tuple[object, ...]:
    return manifest.settings, manifest.measured.dataset and manifest.measured.dataset.rules


def _data(manifest: Manifest) -> list[Input]:
    return [read for role, read in manifest.inputs.items() if role not in MODEL_ROLES]


def _names(data: list[Input]) -> set[str]:
    """A dataset that has grown has another hash, and still its name."""
    return {name for read in data for name in (read.sha256, read.hub_id, read.name) if name}
