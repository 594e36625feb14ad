"""Writing the cards of an artifact in place."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from hubkit.cards.answers import count_answers
from hubkit.cards.document import Card, card_text, fingerprint, parse_card, read_card, split_parts
from hubkit.cards.edits import find_edits
from hubkit.cards.merge import merge, peoples_paragraphs
from hubkit.cards.removed_text import REMOVED_TEXT, find_removed_text, recorded, unused_names
from hubkit.cards.render import render_cards
from hubkit.cards.subject import Subject
from hubkit.core.artifact import LOCAL, Artifact, replace_file
from hubkit.core.progress import say

SET_ASIDE = f"{LOCAL}/set-aside"

Earlier = Callable[[str], list[Card]]  # the cards of one file name that may hold edits


def write_card(artifact: Artifact, *, repo_id: str | None = None, existing: Mapping[str, str] | None = None) -> None:
    """Render README.md, its twin and its plots from the manifest, and save the manifest.

    People's edits are kept, from the folder and from `existing`, the text of each card on the Hub by file name.
    A `repo_id` is remembered for later calls.
    """
    earlier = earlier_cards([artifact.path, *(one.path for one in artifact.follows)], existing or {})
    repo_id = repo_id or next((card.ledger.repo_id for card in earlier("README.md")), None)
    saved = Artifact.find(artifact.path)
    counts = [count_answers(one.manifest.about) for one in filter(None, [saved, *artifact.follows])]
    answers = count_answers(artifact.manifest.about, [*counts, *(card.ledger.answers for card in earlier("README.md"))])
    written = write_files(Subject(artifact.path, artifact.manifest, repo_id), artifact.path, earlier, answers)
    for name in set(artifact.manifest.card_files).difference(written):
        if name.endswith(".svg"):
            (artifact.path / name).unlink(missing_ok=True)
    artifact.manifest.card_files = written
    artifact.save_manifest()
    for one in artifact.follows:
        files = [file for file in one.data_files() if file.is_file()] if one.digest != artifact.digest else []
        note_removed_text(artifact, [*recorded(one.path), *unused_names(peoples_text(artifact), one.manifest)], files)


def peoples_text(artifact: Artifact) -> list[str]:
    cards = (read_card(artifact.path / name) for name in artifact.manifest.card_files if name.endswith(".md"))
    return [text for card in cards if card for text in peoples_paragraphs(card)]


def note_removed_text(artifact: Artifact, phrases: Sequence[str], old: Sequence[Path]) -> None:
    """Record for the card's check what it quotes of the data files `old`, and which `phrases` are still not data."""
    if artifact.manifest.measured.dataset:
        known = [*recorded(artifact.path), *phrases]
        departed = find_removed_text(peoples_text(artifact), known, old, artifact.data_files())
        if departed or known:
            replace_file(artifact.path / REMOVED_TEXT, json.dumps(sorted(departed)))


def earlier_cards(folders: Iterable[Path], existing: Mapping[str, str]) -> Earlier:
    def find(name: str) -> list[Card]:
        cards = [card for folder in folders if (card := read_card(folder / name))]
        return cards + ([parse_card(existing[name])] if existing.get(name) else [])

    return find


def write_files(subject: Subject, folder: Path, earlier: Earlier, answers: Mapping[str, int] = {}) -> list[str]:
    cards, texts = render_cards(subject)
    cards["README.md"].ledger.answers = dict(answers)
    for name, new in cards.items():
        found = earlier(name)
        for card in found:
            if card.problem:
                say(
                    "The YAML of {name} could not be read ({problem}). It is kept as text at the card's top.",
                    name,
                    card.problem,
                )
        parts = split_parts(new.paragraphs)
        edits = [find_edits(card, parts) for card in found]
        for line in dict.fromkeys(line for one in edits for line in one.updated):
            say(
                "An edited line of {name} now has today's figures: {names}",
                name,
                "".join(filter(str.isprintable, line)),
            )
        if rows := "\n".join(dict.fromkeys(row for one in edits for row in one.outdated)):
            kept = f"{SET_ASIDE}/{fingerprint(rows)}.md"
            replace_file(folder / kept, rows + "\n")
            say("A table of {name} has changed, so the rows that were edited in it are moved to {kept}.", name, kept)
        texts[name] = card_text(merge(new, found))
    for name, text in texts.items():
        replace_file(folder / name, text)
    return sorted(texts)
