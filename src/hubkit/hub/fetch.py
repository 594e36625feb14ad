"""Turning a folder or a Hub id into files on this machine."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from hubkit.core.artifact import MANIFEST, StrPath
from hubkit.core.errors import HubkitError
from hubkit.core.formats import (
    ARCHIVES,
    COMPRESSIONS,
    CONLL,
    known_suffixes,
)
from hubkit.core.messages import msg

HUB_ID = re.compile(r"(?P<repo>\w[\w.-]*/\w[\w.-]*)(@(?P<revision>\S+))?", re.ASCII)

# Only what is listed comes down, so code and pickles never reach this machine.
CARD_FILES = [MANIFEST, "README*.md", "*.svg"]
_PAGES = [*CARD_FILES, "LICENSE", "LICENSE.md", "*.png"]
_TOKENIZER_FILES = [*_PAGES, "*.json", "*.txt", "*piece*.model", "tokenizer.model", "*.spm", "bpe.codes"]
_MODEL_FILES = {"tokenizer": _TOKENIZER_FILES, "model": [*_TOKENIZER_FILES, "model*.safetensors"]}


@dataclass(frozen=True)
class Located:
    path: Path
    name: str  # fit to publish: the Hub id, or the folder's own name
    hub_id: str | None = None
    revision: str | None = None


def locate(reference: StrPath, kind: Literal["dataset", "tokenizer", "model"]) -> Located:
    """A folder as it is, or a snapshot of `org/name` or `org/name@revision`."""
    text = os.fspath(reference)
    if text and Path(text).is_dir():
        return Located(Path(text), Path(text).resolve().name)
    match = HUB_ID.fullmatch(text)
    if match is None or Path(text).exists():
        raise HubkitError(
            "{text} is neither a {kind} folder nor a Hub id such as org/name: check the path.", text, msg(kind)
        )
    return download(match["repo"], repo_type_of(kind), match["revision"], _MODEL_FILES.get(kind) or _dataset_files())


def _dataset_files() -> list[str]:
    suffixes = {*known_suffixes(), *ARCHIVES, *CONLL, ".ann", ".arrow"}  # Arrow is what `save_to_disk` writes
    patterns = [f"*{suffix}{packing}" for suffix in sorted(suffixes) for packing in ("", *COMPRESSIONS)]
    return [*_PAGES, *patterns, *map(str.upper, patterns)]


def repo_type_of(kind: str) -> str:
    return "model" if kind == "tokenizer" else kind


def download(repo_id: str, repo_type: str, revision: str | None, patterns: Sequence[str]) -> Located:
    """The matching files of one commit, in the Hub's cache, which also serves them without a network."""
    from huggingface_hub import snapshot_download

    from hubkit.hub.retries import with_retries

    def snapshot() -> str:
        return snapshot_download(repo_id, repo_type=repo_type, revision=revision, allow_patterns=list(patterns))

    folder = Path(with_retries(snapshot, f"{repo_id}@{revision}" if revision else repo_id))
    if MANIFEST in patterns and not folder.is_dir():  # a caller that asks only for a card may find none
        raise HubkitError(
            "{repo} holds no file that hubkit reads (code and pickles never are): check the name.", repo_id
        )
    return Located(folder, repo_id, repo_id, folder.name)
