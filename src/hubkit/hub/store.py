"""A private repo that holds only its latest state: an index, and the files that the index lists."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, hf_hub_download

from hubkit.core.artifact import file_sha256
from hubkit.core.errors import CheckFailed, HubkitError
from hubkit.core.progress import say
from hubkit.hub.remote import MAIN, Remote, read_main
from hubkit.hub.retries import LOG_IN, has_token, with_retries

INDEX = "state.json"


@dataclass
class Store:
    repo_id: str
    index: str | None = None  # as this process last read or wrote it

    @classmethod
    def open(cls, repo_id: str) -> "Store":
        if not with_retries(has_token, repo_id):
            raise HubkitError("The state of training is private, and there is no Hub token: {advice}.", LOG_IN)
        return cls(repo_id, with_retries(lambda: _index_of(read_main(repo_id, "model")), repo_id))

    def fetch(self, name: str, sha256: str, target: Path) -> bool:
        """Download one file, and say whether it is intact. It passes through no cache, which would grow."""

        def download() -> bool:
            if not HfApi().file_exists(self.repo_id, name):
                return False
            target.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=target.parent) as aside:
                path = Path(hf_hub_download(self.repo_id, name, local_dir=aside))
                if file_sha256(path) != sha256:
                    return False
                path.replace(target)
            return True

        return with_retries(download, self.repo_id)

    def save(self, index: str, files: Mapping[str, Path], keep: Collection[str]) -> None:
        """In one commit, and only if nobody has changed the index: add `files`, and delete all but `keep`."""

        def commit() -> None:
            remote = self._private()
            if (found := _index_of(remote)) == index and not files.keys() - remote.files.keys():
                return  # an earlier attempt landed, and its answer was lost
            if found != self.index:
                raise CheckFailed(
                    "Another run has taken over {repo}, so this one stops and saves nothing.", self.repo_id
                )
            stale = set(remote.files) - {INDEX, ".gitattributes", *files, *keep}
            _commit(remote, {**files, INDEX: index.encode()}, stale, "hubkit: save the state of training")

        with_retries(commit, self.repo_id)
        self.index = index
        try:
            with_retries(lambda: HfApi().super_squash_history(self.repo_id), self.repo_id, max_wait=10)
        except HubkitError as error:
            say("The state is saved, but older ones stay in its history until the next save. {error}", error)

    def _private(self) -> Remote:
        remote = read_main(self.repo_id, "model")
        if remote.sha is None:
            HfApi().create_repo(self.repo_id, private=True, exist_ok=True)
            remote = remote.at(MAIN)
        if not remote.private:
            raise HubkitError("{repo} is public, and would show unreviewed weights: make it private.", self.repo_id)
        if INDEX not in remote.files and not remote.untouched:
            raise HubkitError("{repo} holds files that hubkit did not put there: rename that repo.", self.repo_id)
        return remote


def _index_of(remote: Remote) -> str | None:
    return remote.text(INDEX) if INDEX in remote.files else None


def _commit(remote: Remote, files: Mapping[str, Path | bytes], stale: Collection[str], title: str) -> None:
    additions = [CommitOperationAdd(name, content) for name, content in files.items()]
    try:
        HfApi().create_commit(
            remote.repo_id,
            [*additions, *(CommitOperationDelete(name, is_folder=False) for name in stale)],
            revision=remote.ref,
            parent_commit=remote.sha,
            commit_message=title,
        )
    except RuntimeError as error:
        raise error.__cause__ or ConnectionError(str(error)) from None  # how LFS and Xet report a failed upload


def push_branch(folder: Path, repo_id: str, branch: str, *, public: bool) -> None:
    """Make a branch of a model's repo hold the files of `folder` and nothing else. Main stays as it is."""

    def commit() -> None:
        HfApi().create_repo(repo_id, private=not public, exist_ok=True)
        main = read_main(repo_id, "model")
        if not (public or main.private):
            raise HubkitError("{repo} is public: set push.public to let everyone see its checkpoints.", repo_id)
        HfApi().create_branch(repo_id, branch=branch, exist_ok=True)
        remote, files = main.at(branch), {path.name: path for path in folder.iterdir()}
        _commit(remote, files, set(remote.files) - {".gitattributes", *files}, f"Add the checkpoint {branch}")

    with_retries(commit, repo_id)
