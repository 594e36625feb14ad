"""The rules of every pack, which apply to every corpus: a Guarani text comes with Paraguayan numbers."""

import re
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import BeforeValidator, Field

from hubkit import languages
from hubkit.core.settings import Settings
from hubkit.corpus.personal.checks import Check, find_check, is_dialled_in
from hubkit.languages.catalogues import read_pack_yaml

Near = Literal["number", "at", "colons", "secret"]
HeadingWords = Literal["fillers", "yours", "people", "things"]
LinkWords = Literal["secret", "secret_if_long", "actions", "invitations"]
_Name = TypeVar("_Name", bound=str)

LINK_KIND = "link_secret"

_NOT_IN_A_WORD = r"(?<![^\W\d_])(?:{})(?![^\W\d_])"
_NUMBER_SIGN = r"(?:n(?:[uú]m(?:ero)?|ro)?\.? ?[º°o]?s?\.?)?"
_LOOKAROUND = re.compile(r"\(\?<?[!=][^()]*\)")


class Rule(Settings):
    kind: str = Field(pattern=r"^[a-z_]+$")
    pattern: str
    near: Near = "number"
    check: Annotated[Check, BeforeValidator(find_check)] | None = None
    regions: tuple[str, ...] = ()  # it must be a phone of one of them
    cue: str | None = None  # the entry of `cues` that must come shortly before
    ambiguous: bool = False  # a sum or a reference can look the same
    in_prose: bool = False  # a cell that holds only the number is more often a counter

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        if self.near not in ("number", "secret"):
            return re.compile(self.pattern)
        # Only Latin letters bound a match: Thai and Japanese put no space before a number. Nor does "Tel612...".
        return re.compile(rf"(?<![0-9{'' if self.cue else 'A-Za-z'}])(?:{self.pattern})(?![0-9A-Za-zÀ-ÿ])")

    def accepts(self, found: str) -> bool:
        return (not self.check or self.check(found)) and (not self.regions or is_dialled_in(self.regions, found))


class ColumnRule(Settings):
    kind: str = Field(pattern=r"^[a-z_]+$")
    heading: str  # whole words of a heading, in lower case and without accents, digits or punctuation
    ambiguous: bool = False  # a thing can have one too
    cells: str = "short"  # the entry of `cells` that half the cells must match, where the heading has other words too
    by_cells: bool = False  # and where it has none

    @cached_property
    def term(self) -> re.Pattern[str]:
        return re.compile(_NOT_IN_A_WORD.format(self.heading))


class _RuleFile(Settings):
    """docs/extending.md explains the fields."""

    cues: dict[str, str] = Field(default_factory=dict)
    not_after: str | None = None
    not_before: str | None = None
    links: dict[LinkWords, str] = Field(default_factory=dict)
    headings: dict[HeadingWords, str] = Field(default_factory=dict)
    cells: dict[str, str] = Field(default_factory=dict)
    columns: list[ColumnRule] = Field(default_factory=list)
    rules: list[Rule] = Field(default_factory=list)


class Rules:
    """Each pattern is compiled when first needed: most corpora need few, and every worker would pay for all."""

    def __init__(self, files: list[_RuleFile]) -> None:
        self._files = files
        self.rules = [rule for file in files for rule in file.rules]
        self.columns = [rule for file in files for rule in file.columns]
        self.cells = {name: f"^(?:{pattern})$" for file in files for name, pattern in file.cells.items()}
        # For Polars, which rules out most windows at once.
        self.some_cue = _loosely(_either(cue for file in files for cue in file.cues.values()), "a-z")
        bare = (rule.pattern for rule in self.rules if rule.near == "number" and not rule.cue)
        self.some_bare_number = _loosely(_either(bare), "0-9A-Za-z")

    @cached_property
    def cues(self) -> dict[str, re.Pattern[str]]:
        return _whole_words([file.cues for file in self._files])

    @cached_property
    def links(self) -> dict[LinkWords, re.Pattern[str]]:
        return _whole_words([file.links for file in self._files])

    @cached_property
    def headings(self) -> dict[HeadingWords, re.Pattern[str]]:
        return _whole_words([file.headings for file in self._files])

    @cached_property
    def not_after(self) -> re.Pattern[str]:
        words = _either(file.not_after for file in self._files)
        return re.compile(rf"(?<![^\W\d_])(?:{words})[ .:=]*{_NUMBER_SIGN}[ :]*$")

    @cached_property
    def not_before(self) -> re.Pattern[str]:
        return re.compile(rf" ?(?:{_either(file.not_before for file in self._files)})(?![\w.:]?\w|:)")


def _either(patterns: Iterable[str | None]) -> str:
    return "|".join(filter(None, patterns))


def _whole_words(lists: list[dict[_Name, str]]) -> dict[_Name, re.Pattern[str]]:
    names = {name for words in lists for name in words}
    return {name: re.compile(_NOT_IN_A_WORD.format(_either(words.get(name) for words in lists))) for name in names}


def _loosely(pattern: str, letters: str) -> str:
    """A pattern that matches wherever this one does as a whole word, without the lookarounds that Polars lacks."""
    plain = _LOOKAROUND.sub("", pattern).replace(r"\d", "[0-9]")
    return f"(?:^|[^{letters}])(?:{plain})(?:$|[^{letters}])"


@cache
def all_rules() -> Rules:
    paths = [*languages.in_every_pack("personal.yaml"), Path(__file__).with_name("rules.yaml")]
    # `read_yaml` would cost each worker as much time as redacting 30 MB.
    return Rules([_RuleFile.model_validate(read_pack_yaml(path)) for path in paths])


def searched_kinds() -> list[str]:
    """The kinds that are searched for inside texts."""
    return sorted({rule.kind for rule in all_rules().rules} | {LINK_KIND})


def heading_kinds() -> list[str]:
    """The kinds that are known only by a column's heading."""
    return sorted({rule.kind for rule in all_rules().columns} - set(searched_kinds()))
