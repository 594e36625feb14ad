"""Language identification with CLD2. It abstains on short or mixed text, and on languages it does not know."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hubkit.core.errors import HubkitError
from hubkit.core.progress import say

try:
    import pycld2
except ImportError:  # it is installed only where it needs no compiler
    pycld2 = None

UNDECIDED = "und"
FEWEST_BYTES = 80
_MOST_CHARACTERS = 4000
_ISO_CODES = {"iw": "he", "jw": "jv", "zh-Hant": "zh", "un": UNDECIDED}
_CLD2_CODES = {"nb": "no", "fil": "tl", "cmn": "zh", "gug": "gn", "arb": "ar"}


def check_identifier(needed: bool) -> None:
    """Before any work, refuse a build that is to drop other languages without it, and tell any other."""
    if pycld2 is None and needed:
        raise HubkitError("Dropping other languages needs pycld2: run pip install pycld2, which needs a C++ compiler.")
    if pycld2 is None:
        say("The language of the texts is not checked, since pycld2 is not installed.")


def _knows(code: str) -> bool:
    languages = pycld2.LANGUAGES if pycld2 else []
    return any(_ISO_CODES.get(own, own) == code and name in pycld2.DETECTED_LANGUAGES for name, own in languages)


def identify(texts: pl.Series, expected: str) -> list[str]:
    """Each text's language, or `und`. A classifier that does not know `expected` would only name its neighbours."""
    code = _CLD2_CODES.get(expected, expected)
    if not _knows(code):
        return [UNDECIDED] * len(texts)
    # CLD2 refuses control characters and non-characters.
    readable = texts.str.head(_MOST_CHARACTERS).str.replace_all(r"[\p{Cc}\p{Cn}]", " ")
    found = (_language(text, code) for text in readable.cast(pl.Binary))
    return [expected if language == code else language for language in found]


def _language(text: bytes, expected: str) -> str:
    if len(text) < FEWEST_BYTES:
        return UNDECIDED
    reliable, letters, guesses = pycld2.detect(text, isPlainText=True)
    shares = {_ISO_CODES.get(code, code): percent for _, code, percent, _ in reversed(guesses)}
    best = max(shares, key=lambda code: shares[code])
    if not reliable or letters < FEWEST_BYTES * 0.8 or shares[best] < 80 or best.startswith("xx"):
        return UNDECIDED
    # Neighbours such as Galician win narrowly on plain Spanish, and lose once the expected language is hinted.
    if best != expected and (expected in shares or _wins_with_hint(text, expected) or _is_mixed(text, expected)):
        return UNDECIDED
    return best


def _is_mixed(text: bytes, expected: str) -> bool:
    """CLD2 scores long stretches, so it misses a switch of language inside a sentence. Short phrases show it."""
    words = text.split()
    phrases = [b" ".join(words[start : start + 4]) for start in range(0, max(len(words) - 3, 1), 2)]
    codes = [pycld2.detect(phrase, isPlainText=True, bestEffort=True)[2][0][1] for phrase in phrases]
    return sum(_ISO_CODES.get(code, code) == expected for code in codes) >= 0.15 * len(codes)


def _wins_with_hint(text: bytes, expected: str) -> bool:
    hint = next((own for own, iso in _ISO_CODES.items() if iso == expected and "-" not in own), expected)
    return bool(pycld2.detect(text, isPlainText=True, hintLanguage=hint)[2][0][1] == hint)


def in_another_language(texts: pl.Series, expected: str) -> NDArray[np.bool_]:
    """Rows whose start and end both are clearly something else."""
    other = ~np.isin(identify(texts, expected), [expected, UNDECIDED])
    long = np.flatnonzero(other & (texts.str.len_chars() > _MOST_CHARACTERS).to_numpy())
    other[long] = ~np.isin(identify(texts.gather(long).str.tail(_MOST_CHARACTERS), expected), [expected, UNDECIDED])
    return other
