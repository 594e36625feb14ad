"""A pack's gettext catalogues, read from their `.po` files. Babel is imported only for a language that has one."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Self

from hubkit.languages import pack_path


class Plural(str):
    """A text with a form for each kind of count. `rule` numbers the form, and is English's by default."""

    forms: Sequence[str]
    rule: Callable[[int], int]

    def __new__(cls, forms: Sequence[str], rule: Callable[[int], int] = lambda count: count != 1) -> Self:
        text = super().__new__(cls, forms[-1])
        text.forms, text.rule = forms, rule
        return text

    def form(self, count: object) -> str:
        """gettext has no rule for fractions, which take the last form."""
        whole = str(count.value if isinstance(count, Number) else count)
        return self.forms[min(self.rule(int(whole)), len(self.forms) - 1) if whole.isdecimal() else -1]


class Number(str):
    """A number as it is shown, which can still choose a plural or take a format such as `.3f`."""

    value: float
    marks: dict[int, str]

    def __new__(cls, text: str, value: float, marks: dict[int, str]) -> Self:
        number = super().__new__(cls, text)
        number.value, number.marks = value, marks
        return number

    def __format__(self, spec: str) -> str:
        return format(self.value, spec).translate(self.marks) if spec else str(self)


def localised(value: object, language: str) -> object:
    """A number takes the marks of a language that has messages, where its placeholder gives it a format."""
    if not (isinstance(value, int | float) and catalogue(language, "messages")):
        return value
    marks, percent = number_marks(language), catalogue(language, "cards").get("percent", "%").replace("{value}", "")
    table = str.maketrans({",": marks["thousands_mark"], ".": marks["decimal_mark"], "%": percent})
    return Number(str(value), value, table)


def number_marks(language: str) -> dict[str, str]:
    """Those of Unicode's CLDR, unless the pack chooses others."""
    own = catalogue(language, "cards")
    marks = {"thousands_mark": ",", "decimal_mark": "."}
    if language != "en" and not marks.keys() <= own.keys():
        from babel import localedata, numbers

        if localedata.exists(language):
            marks["thousands_mark"] = numbers.get_group_symbol(language)
            marks["decimal_mark"] = numbers.get_decimal_symbol(language)
    return {key: own.get(key, mark) for key, mark in marks.items()}


@cache
def catalogue(language: str, domain: str) -> dict[str, str]:
    """The finished translations, by their key (gettext's context) or else their English."""
    path = pack_path(language, f"{domain}.po")
    if path is None:
        return {}
    from gettext import c2py

    from babel.messages.pofile import read_po

    with path.open("rb") as file:
        entries: Any = read_po(file)
    rule, found = c2py(entries.plural_expr), {}
    for entry in entries:
        english, forms = (entry.id[0], entry.string) if entry.pluralizable else (entry.id, [entry.string])
        if english and all(forms) and not entry.fuzzy:
            found[entry.context or english] = Plural(forms, rule) if entry.pluralizable else forms[0]
    return found


@cache
def english_phrases(domain: str) -> dict[str, str]:
    """What templates ask for by key: the wording of `cards`, or of a `community`'s files."""
    return with_plurals(read_pack_yaml(Path(__file__).with_name("en") / f"{domain}.yaml"))


def with_plurals(phrases: dict[str, Any]) -> dict[str, str]:
    return {key: text if isinstance(text, str) else Plural(text) for key, text in phrases.items()}


def read_pack_yaml(path: Path) -> Any:
    """Quickly, with every value as text. People's files go through `read_yaml`, which explains their mistakes."""
    import yaml

    return yaml.load(path.read_bytes(), Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))
