"""What every reader of conversations gives, and the words that they take from the language packs."""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from hubkit.languages import in_every_pack
from hubkit.languages.catalogues import read_pack_yaml

DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
# Python's \w leaves out combining accents, and the vowel signs of Indic scripts.
WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0963\u0966-\u0dff])+")
LONGEST_NAME = 80  # characters


class Message(NamedTuple):
    speaker: str  # empty for the prose around a conversation
    text: str  # empty where it was only a picture, a call or the like
    day: str = ""
    account: str = ""  # tells apart speakers of one name


@dataclass
class Chat:
    messages: list[Message] = field(default_factory=list)
    people: list[str] = field(default_factory=list)  # named in a notice or a header, whether they speak or not
    possible_names: list[str] = field(default_factory=list)  # other words with a capital in a header
    titles: list[str] = field(default_factory=list)  # the names that the group has had
    notices: int = 0


@cache
def _packs() -> list[dict[str, str | list[str]]]:
    """A phone's language need not be its owner's, so every pack applies."""
    return [read_pack_yaml(path) for path in in_every_pack("conversations.yaml")]


@cache
def words(*keys: str) -> frozenset[str]:
    return frozenset(word for pack in _packs() for key in keys for word in str(pack.get(key, "")).split())


@cache
def pattern(key: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{one})" for pack in _packs() for one in pack.get(key, [])), re.DOTALL)


def captured(key: str, folded: str) -> list[str]:
    """What the groups of a pack's pattern hold, where it matches the whole text."""
    match = pattern(key).fullmatch(folded)
    return list(filter(None, match.groups())) if match else []


def capitalised_runs(text: str) -> list[tuple[int, str]]:
    """Each run of words with a capital, and where it starts: the names in a sentence of any language with capitals."""
    runs: list[tuple[int, int]] = []
    for word in WORD.finditer(text):
        if word[0][0].isupper():
            joins = runs and text[runs[-1][1] : word.start()] in (" ", "-", "'")
            runs.append((runs.pop()[0] if joins else word.start(), word.end()))
    return [(start, text[start:end]) for start, end in runs]
