"""What a Hub repo holds at one commit, and whether a local file is the same as one of its files."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from huggingface_hub import HfApi, RepoFile, constants, hf_hub_download
from huggingface_hub.errors import HfHubHTTPError, RemoteEntryNotFoundError, RepositoryNotFoundError
from pydantic import BaseModel, ValidationError

from hubkit.core.artifact import MANIFEST, file_sha256
from hubkit.core.errors import HubkitError
from hubkit.core.manifest import FileRecord, Manifest
from hubkit.hub.retries import with_retries

MAIN = "main"
MAX_VERSIONS = 100  # how many commits back an older version is looked for
MAX_TEXT_BYTES = 20_000_000
# What the Hub itself puts in a new repo, depending on its type and on the form that made it.
_SCAFFOLD = {".gitattributes", "README.md", "index.html", "style.css"}


class Inventory(BaseModel):
    """The part of a published manifest that says which files hubkit put there."""

    kind: str
    files: dict[str, FileRecord]
    card_files: list[str] = []

    def names(self) -> set[str]:
        return {MANIFEST, *self.files, *self.card_files}


@dataclass(frozen=True)
class Remote:
    repo_id: str
    repo_type: str
    ref: str = MAIN
    sha: str | None = None  # None where there is no such repo
    private: bool = True
    files: Mapping[str, RepoFile] = field(default_factory=dict)

    @property
    def url(self) -> str:
        return f"{constants.ENDPOINT}/{constants.REPO_TYPES_URL_PREFIXES.get(self.repo_type, '')}{self.repo_id}"

    def at(self, ref: str) -> "Remote":
        info = HfApi().repo_info(self.repo_id, repo_type=self.repo_type, revision=ref)
        tree = HfApi().list_repo_tree(self.repo_id, repo_type=self.repo_type, revision=info.sha, recursive=True)
        files = {entry.path: entry for entry in tree if isinstance(entry, RepoFile)}
        return Remote(self.repo_id, self.repo_type, ref, info.sha, info.private is True, files)

    def download(self, name: str) -> Path:
        return Path(hf_hub_download(self.repo_id, name, repo_type=self.repo_type, revision=self.sha))

    def text(self, name: str) -> str:
        if self.files[name].size > MAX_TEXT_BYTES:
            raise HubkitError(
                "{name} of {repo} is over {limit} MB: shorten it on the Hub.",
                name,
                self.repo_id,
                MAX_TEXT_BYTES // 10**6,
            )
        try:
            return self.download(name).read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise HubkitError(
                "{name} of {repo} is not UTF-8 text: correct it on the Hub.", name, self.repo_id
            ) from None

    @cached_property
    def inventory(self) -> Inventory | None:
        try:
            return Inventory.model_validate_json(self.text(MANIFEST)) if MANIFEST in self.files else None
        except ValidationError:
            return None

    @cached_property
    def manifest(self) -> Manifest | None:
        with suppress(ValidationError):
            return Manifest.model_validate_json(self.text(MANIFEST)) if self.inventory else None
        return None

    def data_files(self) -> list[Path]:
        listed = self.inventory.files if self.inventory else {}
        return [self.download(name) for name in listed if name.endswith(".parquet") and self._intact(name)]

    def _intact(self, name: str) -> bool:
        return name in self.files and not self.edited(name)

    def earlier_versions(self) -> Iterator[Manifest]:
        """The manifest at each commit, newest first."""
        commits = HfApi().list_repo_commits(self.repo_id, repo_type=self.repo_type, revision=self.sha)
        for commit in commits[:MAX_VERSIONS]:
            then = replace(self, sha=commit.commit_id, files={})
            try:
                manifest = Manifest.model_validate_json(then.download(MANIFEST).read_bytes())
            except (RemoteEntryNotFoundError, ValidationError):
                continue
            yield manifest

    @cached_property
    def history(self) -> list[str]:
        """The titles of the commits, newest first."""
        commits = HfApi().list_repo_commits(self.repo_id, repo_type=self.repo_type, revision=self.sha)
        return [commit.title for commit in commits]

    @property
    def untouched(self) -> bool:
        """Nobody has put anything here."""
        if set(self.files) <= {".gitattributes"}:
            return True
        return set(self.files) <= _SCAFFOLD and self.history == ["initial commit"]

    def holds(self, name: str, path: Path, sha256: str) -> bool:
        """Whether the file `name` here has the content of `path`, by whichever hash the Hub keeps for it."""
        file = self.files.get(name)
        if file is None or file.size != path.stat().st_size:
            return False
        if file.lfs is not None:
            return file.lfs.sha256 == sha256
        if file.xet_hash is not None:
            from hf_xet import hash_files

            return bool(file.xet_hash == hash_files([str(path)])[0].hash)
        blob = hashlib.new("sha256" if len(file.blob_id) == 64 else "sha1", b"blob %d\0" % file.size)
        with path.open("rb") as stream:
            return file.blob_id == hashlib.file_digest(stream, lambda: blob).hexdigest()

    def edited(self, name: str) -> bool:
        """Whether someone changed a content file since hubkit put it here."""
        record = self.inventory.files.get(name) if self.inventory else None
        if record is None:
            return False
        file = self.files[name]
        if file.size != record.bytes:
            return True
        if file.lfs is not None:
            return file.lfs.sha256 != record.sha256
        # A Xet V2 file has no SHA-256 on the Hub, and is too large to fetch for this.
        return file.xet_hash is None and file_sha256(self.download(name)) != record.sha256


def read_main(repo_id: str, repo_type: str) -> Remote:
    absent = Remote(repo_id, repo_type)
    try:
        return absent.at(MAIN)
    except RepositoryNotFoundError as error:
        if type(error) is not RepositoryNotFoundError:
            raise  # gated
        return absent


def open_pull_request(remote: Remote, title_start: str) -> int | None:
    """The number of the open pull request that this account made with hubkit."""
    try:
        author = HfApi().whoami(cache=True)["name"]
    except HfHubHTTPError as error:
        if error.response.status_code not in (401, 403):
            raise
        author = None  # a Trusted Publisher's token may stand for no account
    found = HfApi().get_repo_discussions(
        remote.repo_id,
        repo_type=remote.repo_type,
        author=author,
        discussion_type="pull_request",
        discussion_status="open",
    )
    return min((pull.num for pull in found if pull.title.startswith(title_start)), default=None)


@dataclass(frozen=True)
class Proposal:
    first: bool  # main holds no version yet
    unlisted: list[str]  # files that it adds or changes, and that its manifest does not list


def read_proposal(repo_id: str, repo_type: str, revision: str) -> Proposal:
    def look() -> Proposal:
        main = read_main(repo_id, repo_type)
        proposed = main.at(revision)
        listed = proposed.inventory.names() if proposed.inventory else set()
        before = {name: file.blob_id for name, file in main.files.items()}
        differing = {name for name, file in proposed.files.items() if before.get(name) != file.blob_id}
        return Proposal(main.untouched, sorted(differing - listed - {".gitattributes"}))

    return with_retries(look, repo_id)
