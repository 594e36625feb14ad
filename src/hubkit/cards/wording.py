"""What cards say in each language, and the templates that arrange it. A community can override both."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import RootModel

from hubkit.cards.markdown import Markdown, escape
from hubkit.core.errors import HubkitError
from hubkit.core.messages import placeholders
from hubkit.core.resources import shipped
from hubkit.languages import base_language
from hubkit.languages.catalogues import Number, Plural, catalogue, english_phrases, number_marks, with_plurals

OVERRIDES = "HUBKIT_TEMPLATES"


def template_folders() -> list[Path]:
    """The community's folder, if any, then hubkit's."""
    own = os.environ.get(OVERRIDES)
    if own and not Path(own).is_dir():
        raise HubkitError("{overrides} names {own}, which is not a folder: correct it or unset it.", OVERRIDES, own)
    return [*([Path(own)] if own else []), shipped("templates")]


@dataclass(frozen=True)
class Wording:
    language: str
    phrases: dict[str, str]

    def plain(self, key: str, /, **values: object) -> str:
        return self._filled(key, values, values)

    def __call__(self, key: str, /, **values: object) -> Markdown:
        return Markdown(self._filled(key, values, {name: escape(value) for name, value in values.items()}))

    def _filled(self, key: str, values: Mapping[str, object], shown: Mapping[str, object]) -> str:
        """`{n_rows}` stands for the phrase `count.rows`, in the plural form that its own value takes."""
        try:
            phrase = self.phrases[key]
            if isinstance(phrase, Plural):
                phrase = phrase.form(values[placeholders(phrase)[0]])
            counted = [name for name in placeholders(phrase) if name.startswith("n_") and not key.startswith("count.")]
            return phrase.format(
                **shown, **{name: self._filled(f"count.{name[2:]}", values, shown) for name in counted}
            )
        except (KeyError, IndexError, ValueError, AttributeError):
            raise HubkitError(
                "The card phrase {key} ({language}) is missing or wrong: it may use {values} in braces.",
                key,
                self.language,
                sorted(values),
            ) from None

    def name(self, group: str, key: str) -> str:
        """The phrase for one of a stage's own names, or that name where the pack has none."""
        return self.phrases.get(f"{group}.{key}", key)

    def recorded(self, key: str, values: Mapping[str, object], english: str) -> str:
        """A sentence that a stage recorded in English, in this language where the pack has it."""
        shown = {name: self.number(value, 3) if isinstance(value, float) else value for name, value in values.items()}
        with suppress(HubkitError):  # an unknown key, or values that do not fit it, such as a NaN saved as text
            return self.plain(key, **shown)
        return english

    def number(self, value: float | None, digits: int = 0) -> str:
        if value is None:
            return ""
        marks = str.maketrans({",": self.phrases["thousands_mark"], ".": self.phrases["decimal_mark"]})
        return Number(f"{value:,.{digits}f}".translate(marks), value if digits else round(value), marks)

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
    code = base_language(language or "en")
    if code != "en" and (catalogue(code, "cards") or _override(code)):
        return {"README.md": code, "README_EN.md": "en"}
    return {"README.md": "en"}


def wording_for(language: str | None) -> Wording:
    """In that language, or in English where there is no wording for it."""
    return load_wording(card_languages(language)["README.md"])


def load_wording(language: str) -> Wording:
    phrases = english_phrases("cards") | catalogue(language, "cards") | number_marks(language)
    if override := _override(language):
        from hubkit.core.yaml_files import read_yaml

        phrases |= with_plurals(read_yaml(override, RootModel[dict[str, str | tuple[str, str]]]).root)
    return Wording(language, phrases)


def _override(language: str) -> Path | None:
    files = (folder / "cards" / f"{language}.yaml" for folder in template_folders() if language.isalpha())
    return next((file for file in files if file.is_file()), None)
