"""Sentences as people write them."""

import re
import unicodedata
from pathlib import Path

from ftfy.fixes import remove_control_chars, remove_terminal_escapes

from hubkit.core.errors import HubkitError
from hubkit.core.text_files import read_text

MASK = re.compile(r"<mask>|\[mask\]|\[M\]", re.IGNORECASE)
MAX_FILE_BYTES = 100_000_000
MAX_LINE_CHARACTERS = 100_000
HALF_A_LETTER = "\ufffd"


def tidy(text: str) -> str:
    """Stray spaces, control codes and decomposed accents would become tokens that running text never has."""
    words = map(remove_control_chars, remove_terminal_escapes(text).split())
    return unicodedata.normalize("NFC", " ".join(filter(None, words)))


def read_sentences(path: Path, encoding: str | None = None) -> list[str]:
    if not path.exists() or path.is_dir():
        raise HubkitError("There is no file {path}: give a text file with one sentence a line.", path)
    if path.stat().st_size > MAX_FILE_BYTES:
        raise HubkitError(
            "{path} is over the {limit} MB limit for scoring: score it in parts.", path, MAX_FILE_BYTES // 10**6
        )
    # Not splitlines(), which also breaks at form feeds and other characters that no editor shows as a new line.
    lines = read_text(path, encoding).replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for number, line in enumerate(lines, 1):
        if "\0" in line:
            raise HubkitError("{path} is not plain text: save it as a text file with one sentence a line.", path)
        if len(line) > MAX_LINE_CHARACTERS:
            raise HubkitError(
                "{path}, line {number} is over the limit of {limit:,} characters: put one sentence on each line.",
                path,
                number,
                MAX_LINE_CHARACTERS,
            )
    if not (sentences := [sentence for sentence in map(tidy, lines) if sentence]):
        raise HubkitError("{path} holds no sentence: write one on each line.", path)
    return sentences
