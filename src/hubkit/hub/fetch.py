"""Turning a folder or a Hub id into files on this machine."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from hubkit.artifact import StrPath
from hubkit.errors import HubkitError

HUB_ID = re.compile(r"(?P<repo>\w[\w.-]*/\w[\w.-]*)(@(?P<revision>\S+))?", re.ASCII)
_MODEL_FILES = ["*.json", "*.safetensors", "*.txt", "*.model", "README.md"]


@dataclass(frozen=True)
class Located:
    path: Path
    name: str  # fit to publish: the Hub id, or the folder's own name
    hub_id: str | None = None
    revision: str | None = None


def locate(reference: StrPath, kind: Literal["dataset", "tokenizer", "model"]) -> Located:
    """A folder as it is, or a snapshot of `org/name` or `org/name@revision`."""
    text = os.fspath(reference)
    if Path(text).is_dir():
        return Located(Path(text), Path(text).resolve().name)
    match = HUB_ID.fullmatch(text)
    if match is None or Path(text).exists():
        raise HubkitError(f"{text} is neither a {kind} folder nor a Hub id such as org/name: check the path.")
    from huggingface_hub import snapshot_download

    patterns = {"dataset": None, "model": _MODEL_FILES, "tokenizer": ["*.json", "*.txt", "*.model"]}[kind]
    repo_type = "dataset" if kind == "dataset" else "model"
    folder = Path(
        snapshot_download(match["repo"], repo_type=repo_type, revision=match["revision"], allow_patterns=patterns)
    )
    return Located(folder, match["repo"], match["repo"], folder.name)
