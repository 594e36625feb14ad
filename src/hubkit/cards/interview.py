"""Asking a person for what cannot be measured."""

import re
import sys
from typing import Any

from hubkit.cards.subject import Subject
from hubkit.cards.terms import other_terms
from hubkit.cards.wording import Wording
from hubkit.core.manifest import Manifest
from hubkit.core.measures.about import LICENSE_LINK
from hubkit.core.progress import say


def unanswered(manifest: Manifest, lacks_terms: bool = False) -> list[str]:
    asked = ["purpose", "authors", *["consent"] * (manifest.kind == "dataset"), "known_gaps"]
    asked += ["license_name", "license_link"] * lacks_terms
    return [name for name in asked if not getattr(manifest.about, name)]


def interview(subject: Subject, wording: Wording) -> dict[str, Any]:
    """An empty line skips a question, and the end of the input keeps the answers so far."""
    answers: dict[str, Any] = {}
    manifest, terms = subject.manifest, other_terms(subject)
    questions = unanswered(manifest, manifest.license == "other" and len(terms) < 2 and not (terms and terms[0].url))
    say(wording.plain("interview" if questions else "interview.done"))
    for name in questions:
        say(wording.plain(f"question.{name}"))
        if answer := sys.stdin.readline().strip():
            if name == "license_link" and not re.fullmatch(LICENSE_LINK, answer):
                say(wording.plain("interview.no_link"))
                continue
            answers[name] = (
                [part.strip() for part in answer.split(";") if part.strip()] if name == "authors" else answer
            )
    return answers
