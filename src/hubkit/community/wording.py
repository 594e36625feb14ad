"""The community's templates, in its language where there are any, and otherwise in English."""

from pathlib import Path

from pydantic import RootModel

from hubkit.corpus.varieties import language_of
from hubkit.resources import shipped
from hubkit.yaml_files import read_yaml


def templates(name: str) -> Path:
    return shipped("templates") / "community" / name


def worded(language: str) -> Path:
    own = templates(language_of(language))
    return own if own.is_dir() else templates("en")


def words(language: str) -> dict[str, str]:
    return read_yaml(worded(language) / "words.yaml", RootModel[dict[str, str]]).root
