"""`hubkit score`: the log-probability of sentences, or under a masked model their pseudo-log-likelihood."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hubkit.core.artifact import StrPath
from hubkit.core.display import Rows
from hubkit.core.errors import HubkitError
from hubkit.evaluation.engine import Scorer
from hubkit.evaluation.sentences import read_sentences, tidy
from hubkit.evaluation.settings import ScoreSettings
from hubkit.models.hardware import isolated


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
