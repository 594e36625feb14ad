"""Signs that a file lost its letters before it came here."""

import polars as pl

from hubkit.core.messages import msg
from hubkit.languages import pack_path

ENOUGH_TO_TELL = 5_000  # characters


def encoding_warning(texts: pl.Series, language: str | None) -> str | None:
    sample = texts.head(2000).str.head(5000).str.join("\n").item()
    if "\ufffd" in sample:
        return msg("holds the mark \ufffd, where an earlier conversion lost a letter: look for a better copy")
    if sum(map(sample.count, ("Ã±", "Ã¡", "Ã©", "Ã³", "Ãº", "Ã§", "â€"))):
        return msg("holds pairs such as Ã± for ñ: check --encoding, and look at the samples in the card")
    if len(sample) >= ENOUGH_TO_TELL and sample.isascii() and (path := pack_path(language, "accents.txt")):
        letters = path.read_text(encoding="utf-8").strip()
        return msg(
            "has none of the letters {letters}: its accents may have been stripped, or it is in another language",
            letters,
        )
    return None
