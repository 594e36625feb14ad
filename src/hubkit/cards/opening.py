"""Finding what a reference names, when its kind is not known beforehand."""

import os
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from hubkit.cards.document import read_card
from hubkit.cards.subject import Subject
from hubkit.core.artifact import Artifact, StrPath
from hubkit.core.errors import HubkitError
from hubkit.core.manifest import Kind, Manifest
from hubkit.hub.fetch import CARD_FILES, HUB_ID, Located, download, locate

_DATASET_KEYS = {"configs", "dataset_info", "task_categories", "size_categories", "pretty_name"}
_PAGE = (
    r"(?P<repo>(?:datasets/)?[\w.-]+/[\w.-]+)"
    r"(?:/discussions/(?P<pull>\d+)(?:/files)?|/tree/(?P<tree>[^/?#]+))?/?(?:[?#].*)?"
)


def as_hub_id(reference: StrPath) -> str:
    """The address of a repo, a revision or a pull request, as a browser shows it. Anything else stays as it is."""
    text = os.fspath(reference)
    if "://" not in text:
        return text
    from huggingface_hub.constants import ENDPOINT

    hosts = rf"(?:{re.escape(ENDPOINT)}|https://(?:www\.)?huggingface\.co|https://hf\.co)"
    page = re.fullmatch(rf"{hosts}/{_PAGE}", text)
    if page is None:
        return text
    revision = f"refs/pr/{page['pull']}" if page["pull"] else unquote(page["tree"] or "")
    return f"{page['repo']}@{revision}" if revision else page["repo"]


def find(reference: StrPath, kind: Kind | None = None, *, cards_only: bool = False) -> Located:
    """A folder, `org/name` (a model, or else a dataset), `datasets/org/name`, or the address of a page on the Hub."""
    text = as_hub_id(reference)
    if text and Path(text).is_dir():
        return locate(text, "model")
    if text.startswith("datasets/") and text.partition("@")[0].count("/") == 2:
        text, kind = text.removeprefix("datasets/"), "dataset"
    elif text != os.fspath(reference):  # the address of a dataset would have said so
        kind = kind or "model"
    if text.startswith("https://github.com/"):
        raise HubkitError(
            "{text} is on GitHub: read its Check workflow's summary, or run `hubkit community check` in a checkout.",
            text,
        )
    match = HUB_ID.fullmatch(text)
    if match is None or Path(text).exists():
        raise HubkitError("{text} is neither a folder nor a Hub id such as org/name: check the path.", text)
    if kind is None:
        with suppress(HubkitError):
            return find(text, "model", cards_only=cards_only)
    if cards_only:
        return download(
            match["repo"], "dataset" if kind in (None, "dataset") else "model", match["revision"], CARD_FILES
        )
    return locate(text, kind or "dataset")


def open_subject(located: Located) -> Subject:
    """For a folder that hubkit did not make, the manifest holds only what its card already says."""
    card = read_card(located.path / "README.md")
    subject = Subject(located.path, Manifest(kind="dataset"), (card and card.ledger.repo_id) or located.hub_id)
    if artifact := Artifact.find(located.path):
        return replace(subject, manifest=artifact.manifest)
    manifest, metadata = subject.manifest, card.metadata if card else {}
    if subject.config or (metadata.keys() & {"pipeline_tag", "base_model"} and not metadata.keys() & _DATASET_KEYS):
        manifest.kind = "model"
    elif any(located.path.glob("tokenizer*.json")):
        manifest.kind = "tokenizer"
    language = next(iter(as_list(metadata.get("language"))), None)
    manifest.language = "no" if language is False else language if isinstance(language, str) else None
    manifest.license = metadata["license"] if isinstance(metadata.get("license"), str) else None
    if card and card.ledger.about:
        manifest.about = card.ledger.about
    return replace(subject, foreign=True)


def as_list(value: object) -> list:
    """Most keys of a card take one value or a list of them."""
    return [] if value is None else value if isinstance(value, list) else [value]


def load_splits(folder: Path, config: str | None = None) -> dict[str, Any]:
    """As `load_dataset` gives them, whatever sizes the card claims."""
    import datasets

    try:
        loaded = datasets.load_dataset(str(folder.resolve()), config, verification_mode="no_checks")
    except Exception as error:  # each of its readers fails in its own way
        cause = " ".join(str(error.__cause__ or error).replace(str(folder.resolve()), ".").split())[:200]
        raise HubkitError(
            "{name} holds no model, and no data that `datasets` can load ({cause}): "
            "make a dataset of it with `hubkit dataset build`.",
            folder.resolve().name,
            cause,
        ) from None
    return {str(name): rows for name, rows in loaded.items()}
