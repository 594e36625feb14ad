"""`hubkit score`: the log-probability of sentences, or under a masked model their pseudo-log-likelihood."""

import os
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ftfy.fixes import remove_control_chars, remove_terminal_escapes

from hubkit.core.artifact import StrPath
from hubkit.core.display import Rows
from hubkit.core.errors import HubkitError
from hubkit.core.text_files import read_text
from hubkit.inference.scorer import Scorer
from hubkit.inference.settings import ScoreSettings
from hubkit.models.hardware import isolated

MASK = re.compile(r"<mask>|\[mask\]|\[M\]", re.IGNORECASE)
MAX_FILE_BYTES = 100_000_000
MAX_LINE_CHARACTERS = 100_000
REPLACEMENT_CHARACTER = "\ufffd"


@dataclass(frozen=True)
class Scored:
    text: str
    score: float  # summed natural-log probabilities


@isolated()
def score(model: StrPath | Scorer, sentences: StrPath | Sequence[str], **options: Any) -> list[Scored]:
    """Score a list of sentences, or a file that holds one a line."""
    settings = ScoreSettings.parse(options)
    if isinstance(sentences, str | os.PathLike):
        if " " in os.fspath(sentences) and not os.path.lexists(sentences) and len(Path(sentences).suffix) < 2:
            raise HubkitError("A sentence was given in place of a file: put it in a file, or from Python in a list.")
        texts = read_sentences(Path(sentences), settings.encoding)
    else:
        texts = [tidy(sentence) for sentence in sentences]
    scores = Scorer.open(model).sentence_scores(texts, settings.method)
    return Rows(Scored(text, float(value)) for text, value in zip(texts, scores, strict=True))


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
