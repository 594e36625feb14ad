"""What a causal model writes, for its card. A small model can recite its corpus, and a card is public."""

from typing import Literal

import polars as pl

from hubkit.core.measures.evaluation import Writing
from hubkit.corpus.overlap import SHORTEST_INSIDE, TextSearch, comparable, frames
from hubkit.corpus.personal.redact import redact_text
from hubkit.corpus.view import DatasetView
from hubkit.inference.generate import CHARACTERS_PER_TOKEN, reads_characters, write
from hubkit.inference.settings import GenerateSettings
from hubkit.models.loading import Loaded
from hubkit.tokenizer.documents import text_columns

TEMPERATURES = (0.5, 1.0, 1.5)
TRIES = 3
TOKENS = 50
CLOSED_LICENSES = (None, "other", "unknown")


def reason_to_withhold(loaded: Loaded, corpus: DatasetView | None) -> Literal["private", "unchecked"] | None:
    """Why nothing is written unless a person asks. No check finds every name or fact of a private corpus."""
    if loaded.identity.license in CLOSED_LICENSES:
        return "private"
    return "unchecked" if corpus is None else None


def write_samples(loaded: Loaded, corpus: DatasetView | None) -> list[Writing]:
    """At each temperature, the first try that holds no personal data and no stretch of the corpus."""
    tokens = TOKENS * (CHARACTERS_PER_TOKEN if reads_characters(loaded.tokenizer) else 1)

    def attempt(temperature: float, seed: int) -> str:
        settings = GenerateSettings.parse({"temperature": temperature, "seed": seed, "max_tokens": tokens})
        return write(loaded, "", settings).text.strip()

    # One seed at two temperatures would give nearly the same text.
    tries = {
        temperature: [attempt(temperature, number * TRIES + turn) for turn in range(TRIES)]
        for number, temperature in enumerate(TEMPERATURES)
    }
    copies = copied([text for texts in tries.values() for text in texts], corpus) if corpus else set()
    samples = []
    for temperature, texts in tries.items():
        own = [text for text in texts if text not in copies]
        if safe := [text for text in own if redact_text(text) == text]:
            samples.append(Writing(temperature=temperature, text=next(filter(None, safe), "")))
        else:
            samples.append(Writing(temperature=temperature, withheld="personal" if own else "copied"))
    return samples


def copied(texts: list[str], corpus: DatasetView) -> set[str]:
    """The texts that share 40 characters in a row with the corpus, or are a whole row of it, case and spaces aside."""
    stretches = [
        (text, plain[start : start + SHORTEST_INSIDE])
        for text, plain in zip(texts, comparable(pl.Series(texts, dtype=pl.String)), strict=True)
        for start in range(max(1, len(plain) - SHORTEST_INSIDE + 1))
    ]
    search = TextSearch(pl.Series([stretch for _, stretch in stretches], dtype=pl.String))
    for frame in frames(corpus, "train"):
        for column in text_columns(corpus):
            search.scan(comparable(frame[column]))
    return {text for (text, _), found in zip(stretches, search.take_found(), strict=True) if found}
