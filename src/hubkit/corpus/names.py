"""Comparing the names that people type. The settings use this, so it imports nothing slow."""

import re
import unicodedata


def fold(name: str) -> str:
    """A name without its case, accents and surrounding space."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name.strip().casefold()))
