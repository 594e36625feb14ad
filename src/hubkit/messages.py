"""Messages in the user's language.

The source holds plain English, and so do manifests and `--json`. A message is translated as it is shown, by matching
it against the templates of the pack's `messages.yaml`. `docs/languages.md` describes that file.
"""

import locale
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path

from hubkit.languages import pack_path

PLACEHOLDER = re.compile(r"\{(\d+)(?::([^{}]*))?\}")
_NUMBER = re.compile(r"(?<!\d)(?<!\d,)\d+(,\d{3})*(\.\d+)?")
# Past these, trying every reading of a message would take too long, and it stays in English.
_MOST_REPEATS = 30  # of a template's words
_MOST_READINGS = 5000

Catalogue = dict[str, dict[str, str]]  # by section, each English template's translation


def user_language() -> str:
    """The code of the language that the user reads, such as `es`."""
    names = ("HUBKIT_LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
    setting = next(filter(None, map(os.environ.get, names)), "")
    if not setting and sys.platform == "win32":
        import ctypes

        setting = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    code = re.split("[-_.:@]", setting)[0].lower()
    return code if len(code) in (2, 3) else "en"


def translate(text: str, section: str = "messages") -> str:
    """`text` in the user's language, or as it is where the catalogue has no template for it."""
    path = pack_path(user_language(), "messages.yaml")
    return _best_reading(path, section, text).text if path else text


@cache
def read_catalogue(path: Path) -> Catalogue:
    import yaml

    return yaml.load(path.read_bytes(), Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))


@dataclass(frozen=True)
class _Reading:
    explained: int  # how many characters of the English are the templates' own
    text: str


@lru_cache(maxsize=4096)
def _best_reading(path: Path, section: str, text: str) -> _Reading:
    entries = read_catalogue(path).get(section, {})
    if text in entries and not PLACEHOLDER.search(text):
        return _Reading(len(text), entries[text])
    fitting = (
        (translation, values, specs, sum(map(len, pieces)))
        for pieces, specs, translation in _templates(path, section)
        if text.startswith(pieces[0]) and all(0 < text.count(piece) <= _MOST_REPEATS for piece in pieces if piece)
        for values in _values(text, len(pieces[0]), pieces[1:], specs)
    )
    ways = list(islice(fitting, _MOST_READINGS))
    readings = {_fill(path, *way) for way in ways} if len(ways) < _MOST_READINGS else set()
    most = max((reading.explained for reading in readings), default=0)
    best = [reading for reading in readings if reading.explained == most]
    # Where a person's text repeats a template's words, the two cannot be told apart, and English is at least right.
    return best[0] if len(best) == 1 else _Reading(0, text)


@cache
def _templates(path: Path, section: str) -> list[tuple[list[str], list[str], str]]:
    """For each entry with placeholders: the words around them, their formats, and the translation."""
    entries = read_catalogue(path).get(section, {}).items()
    cut = [(PLACEHOLDER.split(english), translation) for english, translation in entries]
    return [(parts[::3], parts[2::3], translation) for parts, translation in cut if len(parts) > 1]


def _values(text: str, start: int, pieces: list[str], specs: list[str]) -> Iterator[list[str]]:
    """Every way to read `text`, from `start`, as a value, the first of `pieces`, another value, and so on."""
    if not pieces:
        yield from [[]] if start == len(text) else []
        return
    last = len(pieces) == 1
    for end in range(max(start, len(text) - len(pieces[0])) if last else start, len(text) + 1):
        # Two values with nothing between them never part before a letter.
        parted = text.startswith(pieces[0], end) if pieces[0] else not text[end : end + 1].isalpha()
        if parted and (specs[0] != "," or _NUMBER.fullmatch(text, start, end)):
            for rest in _values(text, end + len(pieces[0]), pieces[1:], specs[1:]):
                yield [text[start:end], *rest]


def _fill(path: Path, translation: str, values: list[str], specs: list[str], explained: int) -> _Reading:
    def value(placeholder: re.Match[str]) -> str:
        nonlocal explained
        number, section = int(placeholder[1]), placeholder[2]
        if specs[number] == ",":
            explained += 1  # so that it wins over an entry that takes any text there
            return values[number].replace(",", read_catalogue(path).get("numbers", {}).get(",", ","))
        if not section:
            return values[number]
        inner = _best_reading(path, section, values[number])
        explained += inner.explained
        return inner.text

    text = PLACEHOLDER.sub(value, translation)
    return _Reading(explained, text)
