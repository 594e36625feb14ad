"""What only a person knows: asking for it, the terms of a licence `other`, and which version has the later answer."""

import re
import sys
from collections.abc import Iterable, Mapping
from typing import Any

from hubkit.cards.document import fingerprint
from hubkit.cards.markdown import Link
from hubkit.cards.subject import Subject, hub_url
from hubkit.cards.wording import Wording
from hubkit.core.manifest import Manifest
from hubkit.core.measures.about import LICENSE_LINK, About
from hubkit.core.measures.record import MODEL_ROLES, Input
from hubkit.core.progress import say

Counts = Mapping[str, int]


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


def other_terms(subject: Subject) -> list[Link]:
    """Every one applies. It is empty for a licence that has an id, and where nobody has said what the terms are."""
    manifest = subject.manifest
    if manifest.license != "other":
        return []
    if manifest.about.license_name:
        return [Link(manifest.about.license_name, manifest.about.license_link)]
    inherited = [_terms_of(role, read) for role, read in manifest.inputs.items() if read.license]
    known = [terms for terms in inherited if terms]
    return list(dict.fromkeys(known)) if manifest.kind != "dataset" and len(known) == len(inherited) else []


def _terms_of(role: str, read: Input) -> Link | None:
    if read.license != "other":
        return Link(str(read.license), None)
    link = read.license_link
    if link and "://" not in link:  # a file of that repo
        repo = hub_url(read.hub_id, "model" if role in MODEL_ROLES else "dataset")
        link = repo and f"{repo}/blob/{read.revision or 'main'}/{link}"
    return Link(read.license_name, link) if read.license_name else None


def _marks(about: About) -> dict[str, str]:
    return {name: fingerprint([name, value]) for name, value in about.model_dump(exclude_defaults=True).items()}


def count_answers(about: About, earlier: Iterable[Counts] = ()) -> dict[str, int]:
    """Odd for the answers in `about`, and even for those that were cleared or changed."""
    standing = set(_marks(about).values())
    counts = dict.fromkeys(standing, 0)
    for mark, count in (item for one in earlier for item in one.items()):
        counts[mark] = max(count, counts.get(mark, 0))
    return {mark: count + (count % 2 != (mark in standing)) for mark, count in sorted(counts.items())}


def later_answers(ours: About, our_counts: Counts, theirs: About, their_counts: Counts) -> dict[str, object]:
    """The answers of `theirs` that `ours` never had, and those that they have cleared or changed since."""
    here, there = count_answers(ours, [our_counts]), count_answers(theirs, [their_counts])
    own, other = _marks(ours), _marks(theirs)

    def stands(mark: str) -> bool:
        return max(here.get(mark, 0), there.get(mark, 0)) % 2 == 1

    later = [name for name in other if name not in own and stands(other[name])]
    later += [name for name in own if own[name] != other.get(name) and not stands(own[name])]
    return {name: getattr(theirs, name) for name in later}
