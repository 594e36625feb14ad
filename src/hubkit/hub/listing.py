"""Finding what a community has published."""

import re
from typing import Any

from huggingface_hub import HfApi

from hubkit.core.artifact import MANIFEST
from hubkit.core.errors import HubkitError
from hubkit.core.progress import say
from hubkit.hub.fetch import CARD_FILES, Located, download
from hubkit.hub.retries import with_retries


def list_artifacts(org: str, *, private: bool = False) -> list[Located]:
    """The manifests and cards of the repos that hubkit made in an organisation: datasets, then models.

    Private repos are left out unless asked for, since a catalogue is made to be shown.
    """
    if not re.fullmatch(r"\w[\w.-]*", org, re.ASCII):
        raise HubkitError("{org} is not the name of a Hub organisation or user: write it as in org/name.", org)
    found = []
    for repo_type, repo in with_retries(lambda: _repos(org), org):
        if (repo.private and not private) or MANIFEST not in {file.rfilename for file in repo.siblings or []}:
            continue
        try:
            found.append(download(repo.id, repo_type, repo.sha, CARD_FILES))
        except HubkitError:
            if not repo.gated:
                raise
            say("{id} is gated and could not be read, so it is left out.", repo.id)
    return found


def _repos(org: str) -> list[tuple[str, Any]]:
    api = HfApi()
    fields: list[Any] = ["gated", "private", "sha", "siblings"]
    repos: list[tuple[str, Any]] = [("dataset", repo) for repo in api.list_datasets(author=org, expand=fields)]
    repos += [("model", repo) for repo in api.list_models(author=org, expand=fields)]
    return sorted(repos, key=lambda typed: (typed[0], typed[1].id))
