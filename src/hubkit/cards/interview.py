"""Asking a person for what cannot be measured."""

import sys
from typing import Any

from hubkit.cards.wording import Wording
from hubkit.manifest import Manifest
from hubkit.progress import say


def unanswered(manifest: Manifest) -> list[str]:
    asked = ["purpose", "authors", *["consent"] * (manifest.kind == "dataset"), "known_gaps"]
    return [name for name in asked if not getattr(manifest.about, name)]


def interview(manifest: Manifest, wording: Wording) -> dict[str, Any]:
    """An empty line skips a question, and the end of the input keeps the answers so far."""
    answers: dict[str, Any] = {}
    questions = unanswered(manifest)
    say(wording.plain("interview" if questions else "interview.done"))
    for name in questions:
        say(wording.plain(f"question.{name}"))
        if answer := sys.stdin.readline().strip():
            answers[name] = (
                [part.strip() for part in answer.split(";") if part.strip()] if name == "authors" else answer
            )
    return answers
