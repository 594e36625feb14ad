"""Writing the cards of an artifact in place."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from hubkit.artifact import Artifact, replace_file
from hubkit.cards.document import Card, card_text, parse_card, read_card
from hubkit.cards.merge import merge
from hubkit.cards.render import render_cards
from hubkit.cards.subject import Subject
from hubkit.progress import say

Earlier = Callable[[str], list[Card]]  # the cards of one file name that may hold edits


def write_card(artifact: Artifact, *, repo_id: str | None = None, existing: Mapping[str, str] | None = None) -> None:
    """Render README.md, its twin and its plots from the manifest, and save the manifest.

    People's edits are kept, from the folder and from `existing`, the text of each card on the Hub by file name.
    A `repo_id` is remembered for later calls.
    """
    earlier = earlier_cards([artifact.path], existing or {})
    repo_id = repo_id or next((card.ledger.repo_id for card in earlier("README.md")), None)
    written = write_files(Subject(artifact.path, artifact.manifest, repo_id), artifact.path, earlier)
    for name in set(artifact.manifest.card_files).difference(written):
        if name.endswith(".svg"):
            (artifact.path / name).unlink(missing_ok=True)
    artifact.manifest.card_files = written
    artifact.save_manifest()


def earlier_cards(folders: Iterable[Path], existing: Mapping[str, str]) -> Earlier:
    def find(name: str) -> list[Card]:
        cards = [card for folder in folders if (card := read_card(folder / name))]
        return cards + ([parse_card(existing[name])] if existing.get(name) else [])

    return find


def write_files(subject: Subject, folder: Path, earlier: Earlier) -> list[str]:
    cards, texts = render_cards(subject)
    for name, new in cards.items():
        found = earlier(name)
        for card in found:
            if card.problem:
                say(f"The YAML of {name} could not be read ({card.problem}). It is kept as text at the card's top.")
        texts[name] = card_text(merge(new, found))
    for name, text in texts.items():
        replace_file(folder / name, text)
    return sorted(texts)
