"""The rules of every pack, which apply to every corpus: a Guarani text comes with Paraguayan numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from hubkit import languages
from hubkit.corpus.personal.checks import Check, find_check
from hubkit.settings import Settings
from hubkit.yaml_files import read_yaml

Near = Literal["number", "at", "colons", "secret"]

_NOT_IN_A_WORD = r"(?<![^\W\d_])(?:{})(?![^\W\d_])"
_NOTHING = re.compile("(?!)")
_NUMBER_SIGN = r"(?:n(?:[uú]m(?:ero)?|ro)?\.? ?[º°o]?s?\.?)?"


class _WrittenRule(Settings):
    kind: str = Field(pattern=r"^[a-z_]+$")
    pattern: re.Pattern[str]
    near: Near = "number"
    check: Annotated[str, AfterValidator(find_check)] | None = None
    cue: str | None = None
    ambiguous: bool = False


class ColumnRule(Settings):
    kind: str = Field(pattern=r"^[a-z_]+$")
    heading: re.Pattern[str]  # whole words of a heading, in lower case and without accents, digits or punctuation
    ambiguous: bool = False  # a thing can have one too
    cells: str = "short"  # the entry of `cells` that half the cells must match, where the heading has other words too
    by_cells: bool = False  # and where it has none


class HeadingWords(Settings):
    """The words around a rule's term in a heading."""

    fillers: re.Pattern[str] = _NOTHING
    yours: re.Pattern[str] = _NOTHING
    people: re.Pattern[str] = _NOTHING
    things: re.Pattern[str] = _NOTHING


class _RuleFile(Settings):
    columns: list[ColumnRule] = Field(default_factory=list)
    headings: HeadingWords = HeadingWords()
    cells: dict[str, str] = Field(default_factory=dict)
    cues: dict[str, re.Pattern[str]] = Field(default_factory=dict)
    not_after: re.Pattern[str] | None = None
    not_before: re.Pattern[str] | None = None
    rules: list[_WrittenRule] = Field(default_factory=list)


@dataclass(frozen=True)
class Rule:
    kind: str
    pattern: re.Pattern[str]
    check: Check | None
    cue: re.Pattern[str] | None  # a word that must come shortly before; matched in lower case
    ambiguous: bool  # a sum or a reference can look the same


@dataclass(frozen=True)
class Rules:
    near: dict[Near, list[Rule]]
    any_bare_number: re.Pattern[str]  # one search that rules out most windows
    any_cue: re.Pattern[str]
    not_after: re.Pattern[str]
    not_before: re.Pattern[str]
    columns: list[ColumnRule]
    headings: HeadingWords
    cells: dict[str, str]


def _either(patterns: Sequence[re.Pattern[str] | None]) -> str:
    return "|".join(pattern.pattern for pattern in patterns if pattern) or "(?!)"


def _whole_words(*patterns: re.Pattern[str]) -> re.Pattern[str]:
    return re.compile(_NOT_IN_A_WORD.format(_either(patterns)))


@cache
def all_rules() -> Rules:
    paths = [*languages.in_every_pack("personal.yaml"), Path(__file__).with_name("rules.yaml")]
    files = [read_yaml(path, _RuleFile) for path in paths]
    near: dict[Near, list[Rule]] = {}
    for written in (rule for file in files for rule in file.rules):
        pattern, cue = written.pattern.pattern, None
        if written.cue:
            cue = re.compile(_NOT_IN_A_WORD.format(_either([file.cues.get(written.cue) for file in files])))
        if written.near in ("number", "secret"):
            # Only Latin letters bound a match: Thai and Japanese put no space before a number. Nor does "Tel612...".
            pattern = rf"(?<![0-9{'' if cue else 'A-Za-z'}])(?:{pattern})(?![0-9A-Za-zÀ-ÿ])"
        check: Check | None = written.check  # type: ignore[assignment]
        near.setdefault(written.near, []).append(Rule(written.kind, re.compile(pattern), check, cue, written.ambiguous))
    bare = [rule.pattern for file in files for rule in file.rules if rule.near == "number" and not rule.cue]
    return Rules(
        near,
        any_bare_number=re.compile(rf"(?<![0-9A-Za-z])(?=[^\s\d]{{0,4}}[ (-]?\d)(?:{_either(bare)})(?![0-9A-Za-z])"),
        any_cue=re.compile(_NOT_IN_A_WORD.format(_either([cue for file in files for cue in file.cues.values()]))),
        not_after=re.compile(rf"(?<![^\W\d_])(?:{_either([f.not_after for f in files])})[ .:=]*{_NUMBER_SIGN}[ :]*$"),
        not_before=re.compile(rf" ?(?:{_either([file.not_before for file in files])})(?![\w.:]?\w|:)"),
        columns=[rule.model_copy(update={"heading": _whole_words(rule.heading)}) for f in files for rule in f.columns],
        cells={name: f"^(?:{pattern})$" for file in files for name, pattern in file.cells.items()},
        headings=HeadingWords(
            **{name: _whole_words(*(getattr(f.headings, name) for f in files)) for name in HeadingWords.model_fields}
        ),
    )


def searched_kinds() -> list[str]:
    """The kinds that are searched for inside texts."""
    return sorted({rule.kind for rules in all_rules().near.values() for rule in rules})


def heading_kinds() -> list[str]:
    """The kinds that are known only by a column's heading."""
    return sorted({rule.kind for rule in all_rules().columns} - set(searched_kinds()))
