"""What cards say in each language, and the templates that arrange it. A community can override both."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml
from pydantic import RootModel

from hubkit.cards.document import FastLoader
from hubkit.cards.markdown import Markdown, escape
from hubkit.errors import HubkitError
from hubkit.languages import pack_path
from hubkit.resources import shipped

OVERRIDES = "HUBKIT_TEMPLATES"


def template_folders() -> list[Path]:
    """The community's folder, if any, then hubkit's."""
    own = os.environ.get(OVERRIDES)
    if own and not Path(own).is_dir():
        raise HubkitError(f"{OVERRIDES} names {own}, which is not a folder: correct it or unset it.")
    return [*([Path(own)] if own else []), shipped("templates")]


@dataclass(frozen=True)
class Wording:
    language: str
    phrases: dict[str, str]

    def plain(self, key: str, /, **values: object) -> str:
        try:
            return self.phrases[key].format(**values)
        except (KeyError, IndexError, ValueError, AttributeError):
            raise HubkitError(
                f"The card phrase {key} ({self.language}) is missing or wrong: it may use {sorted(values)} in braces."
            ) from None

    def __call__(self, key: str, /, **values: object) -> Markdown:
        return Markdown(self.plain(key, **{name: escape(value) for name, value in values.items()}))

    def name(self, group: str, key: str) -> str:
        """The phrase for one of a stage's own names, or that name where the pack has none."""
        return self.phrases.get(f"{group}.{key}", key)

    def recorded(self, key: str, values: Mapping[str, object], english: str) -> str:
        """A sentence that a stage recorded in English, in this language where the pack has it."""
        if key not in self.phrases:
            return english
        shown = {name: self.number(value, 3) if isinstance(value, float) else value for name, value in values.items()}
        return self.plain(key, **shown)

    def number(self, value: float | None, digits: int = 0) -> str:
        if value is None:
            return ""
        marks = {",": self.phrases["thousands_mark"], ".": self.phrases["decimal_mark"]}
        return f"{value:,.{digits}f}".translate(str.maketrans(marks))

    def small(self, value: float) -> str:
        """Two significant digits, for a learning rate."""
        return f"{value:.2g}".replace(".", self.phrases["decimal_mark"])

    def percent(self, share: float | None) -> str:
        return "" if share is None else self.plain("percent", value=self.number(100 * share, 1))

    def size(self, count: float) -> str:
        return self._in_units(count, {"GB": 1e9, "MB": 1e6, "kB": 1e3, "B": 1})

    def duration(self, seconds: float) -> str:
        return self._in_units(seconds, {"h": 3600, "min": 60, "s": 1})

    def _in_units(self, value: float, units: dict[str, float]) -> str:
        unit = next((unit for unit, scale in units.items() if value >= scale), [*units][-1])
        return f"{self.number(value / units[unit], int(unit != 'B'))} {unit}"

    def language_name(self, code: str) -> str:
        if f"language.{code}" in self.phrases:  # the table of all names is slow to load
            return self.phrases[f"language.{code}"]
        from langcodes import Language, tag_is_valid

        return Language.get(code).display_name(self.language) if tag_is_valid(code) else code


def card_languages(language: str | None) -> dict[str, str]:
    """The language of each card, by file name: the artifact's own where there is wording for it, and English."""
    code = (language or "en").replace("_", "-").partition("-")[0].lower()
    if code != "en" and (pack_path(code, "cards.yaml") or _override(code)):
        return {"README.md": code, "README_EN.md": "en"}
    return {"README.md": "en"}


def wording_for(language: str | None) -> Wording:
    """In that language, or in English where there is no wording for it."""
    return load_wording(card_languages(language)["README.md"])


def load_wording(language: str) -> Wording:
    phrases = _shipped_phrases("en") | _shipped_phrases(language)
    if override := _override(language):
        from hubkit.yaml_files import read_yaml

        phrases |= read_yaml(override, RootModel[dict[str, str]]).root
    return Wording(language, phrases)


def _override(language: str) -> Path | None:
    files = (folder / "cards" / f"{language}.yaml" for folder in template_folders() if language.isalpha())
    return next((file for file in files if file.is_file()), None)


@cache
def _shipped_phrases(language: str) -> dict[str, str]:
    path = pack_path(language, "cards.yaml")
    return yaml.load(path.read_bytes(), Loader=FastLoader) if path else {}
