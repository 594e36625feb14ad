"""`hubkit score`: the pseudo-log-likelihood of sentences."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hubkit.artifact import StrPath
from hubkit.errors import HubkitError
from hubkit.evaluation.engine import Scorer, tidy
from hubkit.evaluation.settings import ScoreSettings
from hubkit.text_files import read_text

MAX_FILE_BYTES = 100_000_000
MAX_LINE_CHARACTERS = 100_000


@dataclass(frozen=True)
class Scored:
    text: str
    score: float  # summed natural-log probabilities


def score(model: StrPath | Scorer, sentences: StrPath | Sequence[str], **options: Any) -> list[Scored]:
    """Score a list of sentences, or a file that holds one a line."""
    settings = ScoreSettings.parse(options)
    if isinstance(sentences, str | os.PathLike):
        texts = read_sentences(Path(sentences), settings.encoding)
    else:
        texts = [tidy(sentence) for sentence in sentences]
    scores = Scorer.open(model).sentence_scores(texts, settings.method)
    return [Scored(text, float(value)) for text, value in zip(texts, scores, strict=True)]


def read_sentences(path: Path, encoding: str | None = None) -> list[str]:
    if not path.exists() or path.is_dir():
        raise HubkitError(f"There is no file {path}: give a text file with one sentence a line.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise HubkitError(f"{path} is over the {MAX_FILE_BYTES // 10**6} MB limit for scoring: score it in parts.")
    # Not splitlines(), which also breaks at form feeds and other characters that no editor shows as a new line.
    lines = read_text(path, encoding).replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for number, line in enumerate(lines, 1):
        if "\0" in line:
            raise HubkitError(f"{path} is not plain text: save it as a text file with one sentence a line.")
        if len(line) > MAX_LINE_CHARACTERS:
            raise HubkitError(
                f"{path}, line {number} is over the limit of {MAX_LINE_CHARACTERS:,} characters: "
                "put one sentence on each line."
            )
    if not (sentences := [sentence for sentence in map(tidy, lines) if sentence]):
        raise HubkitError(f"{path} holds no sentence: write one on each line.")
    return sentences
