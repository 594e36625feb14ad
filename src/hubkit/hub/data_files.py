"""A dataset's card can name any path or URL as its data, and `datasets` would go there."""

import re
from typing import Any

import yaml
from huggingface_hub import DatasetCard

from hubkit.core.errors import HubkitError
from hubkit.hub.faults import persist
from hubkit.hub.remote import MAIN, Remote

_LEAVES = re.compile(r"^[/~]|[:\\]|(^|/)\.\.(/|$)")


def refuse_outside_files(repo_id: str, revision: str | None) -> None:
    def read() -> list[Any]:
        remote = Remote(repo_id, "dataset").at(revision or MAIN)
        texts = {name: remote.text(name) for name in ("README.md", ".huggingface.yaml") if name in remote.files}
        card = DatasetCard(texts.get("README.md", "---\n{}\n---"), ignore_metadata_errors=True)
        return [card.data.to_dict(), yaml.safe_load(texts.get(".huggingface.yaml", ""))]

    try:
        left = [(False, fields) for fields in persist(read, f"{repo_id}@{revision}" if revision else repo_id)]
    except (yaml.YAMLError, ValueError, TypeError, RecursionError):
        raise HubkitError("The card of {repo} is not valid YAML: ask its owner to mend it.", repo_id) from None
    seen = set()  # aliases can make a small card endless
    while left:
        names_files, value = left.pop()
        if (names_files, id(value)) in seen:
            continue
        seen.add((names_files, id(value)))
        if isinstance(value, dict):
            left += [(names_files or key in ("data_files", "data_dir"), inner) for key, inner in value.items()]
        elif isinstance(value, list):
            left += [(names_files, inner) for inner in value]
        elif names_files and isinstance(value, str) and _LEAVES.search(value):
            raise HubkitError(
                "The card of {repo} names data outside its repo: give those files as the source.", repo_id
            )
