"""The repositories that the stand-in Hub holds, in memory."""

import hashlib
import secrets
from dataclasses import dataclass, field

LARGE_FILES = (".parquet", ".safetensors", ".bin", ".png", ".arrow", ".model")


class Refusal(Exception):
    def __init__(self, status, message, code=None):
        self.status, self.message, self.code = status, message, code


@dataclass(frozen=True)
class Commit:
    title: str
    files: dict[str, bytes]
    parent: "Commit | None" = None
    sha: str = field(default_factory=lambda: secrets.token_hex(20))

    def history(self):
        return [self, *(self.parent.history() if self.parent else [])]


@dataclass
class PullRequest:
    number: int
    title: str
    author: str
    status: str = "open"


class Repo:
    def __init__(self, repo_id, kind, private):
        self.id, self.kind, self.private, self.gated = repo_id, kind, private, False
        files = {".gitattributes": b"*.parquet filter=lfs diff=lfs merge=lfs -text\n"}
        if kind == "space":
            files |= {"README.md": b"---\nsdk: static\n---\n", "index.html": b"<p>New", "style.css": b"p {}"}
        first = Commit("initial commit", files)
        self.refs = {"main": first}
        self.by_sha = {first.sha: first}
        self.tags: dict[str, Commit] = {}
        self.pull_requests: list[PullRequest] = []

    @property
    def prefix(self):
        return self.id if self.kind == "model" else f"{self.kind}s/{self.id}"

    @property
    def files(self):
        """The content of the main branch, by name."""
        return self.refs["main"].files

    @property
    def commits(self):
        """The commits of the main branch, newest first, without the one that the repo is born with."""
        return self.refs["main"].history()[:-1]

    def at(self, revision):
        found = self.refs.get(revision) or self.tags.get(revision) or self.by_sha.get(revision)
        if found is None:
            raise Refusal(404, f"Invalid rev id: {revision}", "RevisionNotFound")
        return found

    def commit(self, changes, title="Edit on the Hub", ref="main"):
        """Set each named file to its text or bytes, or delete it where the value is None."""
        files = {**self.at(ref).files, **changes}
        kept = {
            name: data.encode() if isinstance(data, str) else data for name, data in files.items() if data is not None
        }
        commit = Commit(title, kept, self.at(ref))
        self.refs[ref] = self.by_sha[commit.sha] = commit
        return commit

    def open_pull_request(self, title, author, start="main"):
        self.pull_requests.append(PullRequest(len(self.pull_requests) + 1, title, author))
        ref = f"refs/pr/{len(self.pull_requests)}"
        self.refs[ref] = self.at(start)
        return ref

    def merge(self, number):
        """Move main to the pull request, which is right only where main has not moved."""
        self.refs["main"] = self.refs[f"refs/pr/{number}"]
        self.pull_requests[number - 1].status = "merged"


def is_large(name):
    return name.endswith(LARGE_FILES)


def object_id(name, data):
    return hashlib.sha256(data).hexdigest() if is_large(name) else _git_hash(data)


def _git_hash(data):
    return hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()


def file_entry(name, data):
    entry = {"type": "file", "path": name, "size": len(data), "oid": object_id(name, data)}
    if not is_large(name):
        return entry
    pointer = f"oid sha256:{entry['oid']}\nsize {len(data)}\n".encode()
    return {**entry, "oid": _git_hash(pointer), "lfs": {"oid": entry["oid"], "size": len(data), "pointerSize": 130}}


def entries(files):
    """Every file and folder of a commit, by path."""
    found = {}
    for name, data in sorted(files.items()):
        parts = name.split("/")
        for folder in ("/".join(parts[:depth]) for depth in range(1, len(parts))):
            found[folder] = {"type": "directory", "path": folder, "size": 0, "oid": _git_hash(folder.encode())}
        found[name] = file_entry(name, data)
    return found
