"""What makes two texts the same. Keys decide splits, so they must never change with a library's version."""

import numpy as np
import polars as pl
from xxhash import xxh3_64_intdigest

# NFC can change only a text with a character outside these ranges, and looking is far cheaper than normalising.
_MAYBE_NOT_NFC = r"[^\x00-\u02ff\u2010-\u2027\u20ac]"


def composed(texts: pl.Series) -> pl.Series:
    """The texts in Unicode's NFC."""
    rows = texts.str.contains(_MAYBE_NOT_NFC).arg_true()
    return texts.clone().scatter(rows, texts.gather(rows).str.normalize("NFC")) if len(rows) else texts


def folded(texts: pl.Series) -> pl.Series:
    """Composed texts in lower case with single spaces. Accents, digits and punctuation carry meaning, and stay."""
    return texts.str.to_lowercase().str.replace_all(r"\s{2,}|[^\S ]", " ").str.strip_chars()


def stable_hash(texts: pl.Series) -> pl.Series:
    """XXH3 of each text as it is. A null counts as the empty text."""
    hashes = map(xxh3_64_intdigest, texts.fill_null("").cast(pl.Binary).to_list())
    return pl.Series(texts.name, np.fromiter(hashes, np.uint64, len(texts)))


def exact_key(expr: pl.Expr) -> pl.Expr:
    """A UInt64 that two texts share when they differ only in letter case, spacing or Unicode composition."""
    return expr.map_batches(lambda texts: stable_hash(folded(composed(texts))), pl.UInt64, is_elementwise=True)
