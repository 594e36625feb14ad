"""Texts and their words as hashes, which the cleaning rules, duplicates and splits all compare.

A text's key decides its split, so it must never change with a library's version.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

# NFC can change only a text with a character outside these ranges, and looking is far cheaper than normalising.
_MAYBE_NOT_NFC = r"[^\x00-\u02ff\u2010-\u2027\u20ac]"

Hashes = NDArray[np.uint64]
Counts = NDArray[np.int64]

_ODD = [np.uint64(n) for n in (0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xD6E8FEB86659FD93)]
_FIRST_BYTES = np.array([(1 << 8 * n) - 1 for n in range(9)], np.uint64)
_NOT_ASCII_AND_NO_PART_OF_A_WORD = r"[^\x00-\x7f\p{L}\p{M}\p{N}]+"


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


@dataclass(frozen=True)
class Words:
    """A word is a run of letters, marks and digits, or one character of a script written without spaces."""

    hashes: Hashes  # of all rows, end to end
    counts: Counts  # words, by row
    letter_bytes: Counts  # by row

    def runs(self, length: int) -> tuple[Hashes, Counts]:
        """The hash of each run of `length` words inside one row, and that row."""
        total = max(len(self.hashes) - length + 1, 0)
        mixed = self.hashes[:total].copy()
        for shift in range(1, length):
            mixed *= _ODD[0]
            mixed += self.hashes[shift : shift + total]
        rows = np.repeat(np.arange(len(self.counts)), self.counts)
        inside = rows[:total] == rows[length - 1 :]
        return _scrambled(mixed[inside]), rows[:total][inside]


def utf8(texts: pl.Series) -> tuple[NDArray[np.uint8], Counts]:
    """The bytes of all texts end to end, and where each begins (then where the last one ends)."""
    array = texts.rechunk().to_arrow().cast(pa.large_string())
    _, offsets, data = array.buffers()
    bounds = np.frombuffer(offsets, np.int64)[array.offset : array.offset + len(array) + 1]
    return np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]], bounds - bounds[0]


def count_by_row(flags: NDArray[np.bool_], bounds: Counts) -> Counts:
    """How many flags are set between each two bounds."""
    counts = np.zeros(len(bounds) - 1, np.int64)
    filled = np.flatnonzero(np.diff(bounds))
    if len(filled):
        counts[filled] = np.add.reduceat(flags.view(np.uint8), bounds[filled], dtype=np.uint32)
    return counts


def spaced_words(folded: pl.Series) -> Counts:
    """The words between spaces, which is the count that people expect on a card."""
    data, bounds = utf8(folded)
    return count_by_row(data == ord(" "), bounds) + (np.diff(bounds) > 0)


def find_words(folded: pl.Series) -> Words:
    """The words of texts that are already in lower case."""
    data, bounds = utf8(folded.str.replace_all(_NOT_ASCII_AND_NO_PART_OF_A_WORD, " "))
    letter = (data - np.uint8(ord("a")) < 26) | (data >= 0x80)
    inside = letter | (data - np.uint8(ord("0")) < 10)
    # joined[i]: bytes i - 1 and i belong to one word.
    joined = np.zeros(len(data) + 1, np.bool_)
    np.logical_and(inside[:-1], inside[1:], out=joined[1:-1])
    joined[bounds] = False
    alone = _unspaced_characters(data)
    joined[alone] = joined[alone + 3] = False
    starts = np.flatnonzero(inside & ~joined[:-1])
    lengths = np.flatnonzero(inside & ~joined[1:]) + 1 - starts
    counts = np.diff(np.searchsorted(starts, bounds))
    return Words(_hash_words(data, starts, lengths), counts, count_by_row(letter, bounds))


def _unspaced_characters(data: NDArray[np.uint8]) -> Counts:
    """Where Thai, Lao, Tibetan, Burmese, Khmer, kana and Han characters begin. Each takes three bytes."""
    leads = np.flatnonzero(data - np.uint8(0xE0) < 10)
    block = (data[leads].astype(np.int32) & 0x0F) << 12 | (data[leads + 1].astype(np.int32) & 0x3F) << 6
    return leads[((block >= 0x0E00) & (block < 0x10A0)) | ((block >= 0x1780) & (block < 0x1800)) | (block >= 0x3000)]


def _hash_words(data: NDArray[np.uint8], starts: Counts, lengths: Counts) -> Hashes:
    """Mix each word's length with its first, middle and last eight bytes."""
    padded = np.concatenate([data, np.zeros(8, np.uint8)])
    eight_from: Hashes = np.ndarray((len(data),), "<u8", padded.data, strides=(1,))
    hashes = eight_from[starts] & _FIRST_BYTES.take(lengths, mode="clip")
    long = np.flatnonzero(lengths > 8)
    begin, rest = starts[long], lengths[long] - 8
    tail = _scrambled(eight_from[begin + rest] + rest.astype(np.uint64))
    hashes[long] += _scrambled(tail + eight_from[begin + rest // 2])
    return _scrambled(hashes)


def _scrambled(values: Hashes) -> Hashes:
    values *= _ODD[1]
    values ^= values >> np.uint64(32)
    values *= _ODD[2]
    return values
