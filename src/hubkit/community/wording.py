"""The community's templates, in its language where there are any, and otherwise in English."""

from pathlib import Path

from hubkit.core.resources import shipped
from hubkit.corpus.varieties import language_of
from hubkit.languages.catalogues import catalogue, english_phrases


def templates(name: str) -> Path:
    return shipped("templates") / "community" / name


def worded(language: str) -> Path:
    own = templates(language_of(language))
    return own if own.is_dir() else templates("en")


def words(language: str) -> dict[str, str]:
    return english_phrases("community") | catalogue(language_of(language), "community")
