"""Writing the cards of an artifact in place."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from hubkit.artifact import Artifact, replace_file
from hubkit.cards.document import Card, card_text, parse_card
from hubkit.cards.merge import merge
from hubkit.cards.render import render_cards
from hubkit.cards.subject import Subject
from hubkit.progress import say
from hubkit.text_files import read_text


def write_card(artifact: Artifact, *, repo_id: str | None = None, existing: Mapping[str, str] | None = None) -> None:
    """Render README.md, its twin and its plots from the manifest, and save the manifest.

    People's edits are kept, from the folder and from `existing`, the text of each card on the Hub by file name.
    A `repo_id` is remembered for later calls.
    """
    written = write_files(Subject(artifact.path, artifact.manifest, repo_id), existing or {})
    for name in set(artifact.manifest.card_files).difference(written):
        if name.endswith(".svg"):
            (artifact.path / name).unlink(missing_ok=True)
    artifact.manifest.card_files = written
    artifact.save_manifest()


def write_files(subject: Subject, existing: Mapping[str, str]) -> list[str]:
    if subject.repo_id is None and (readme := read_card(subject.folder / "README.md")):
        subject = replace(subject, repo_id=readme.ledger.repo_id)
    cards, texts = render_cards(subject)
    for name, new in cards.items():
        found = [read_card(subject.folder / name), parse_card(existing[name]) if name in existing else None]
        earlier = [card for card in found if card]
        for card in earlier:
            if card.problem:
                say(f"The YAML of {name} could not be read ({card.problem}). It is kept as text at the card's top.")
        texts[name] = card_text(merge(new, earlier))
    for name, text in texts.items():
        replace_file(subject.folder / name, text)
    return sorted(texts)


def read_card(path: Path) -> Card | None:
    return parse_card(read_text(path)) if path.is_file() and path.stat().st_size else None
