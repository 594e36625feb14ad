"""Comparing the names that people type. The settings use this, so it imports nothing slow."""

import re
import unicodedata
from collections.abc import Iterable


def fold(name: str) -> str:
    """A name without its case, accents and surrounding space."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name.strip().casefold()))


def distinct_names(names: Iterable[str]) -> list[str]:
    taken: dict[str, None] = {}
    for position, given in enumerate(names, 1):
        name = given.strip() or f"column_{position}"
        while name in taken:
            name = f"{name}_{position}"
        taken[name] = None
    return list(taken)
