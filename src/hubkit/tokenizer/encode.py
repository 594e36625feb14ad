"""Encoding a corpus once, into a memory-mapped file of token ids."""

import json
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
from tokenizers import Tokenizer

from hubkit.artifact import json_sha256, rename
from hubkit.corpus.view import DatasetView
from hubkit.progress import track
from hubkit.resources import cache_folder
from hubkit.tokenizer.documents import documents, text_columns
from hubkit.tokenizer.words import WordEncoder, words_are_independent

BYTES_AT_ONCE = 8_000_000
COUNTED_AT_ONCE = 1 << 22


class TextEncoder:
    """Encodes text in which `<s>` or `<mask>` is only text."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer.to_str())
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True

    @cached_property
    def digest(self) -> str:
        return json_sha256(json.loads(self._tokenizer.to_str()))

    @cached_property
    def _by_word(self) -> WordEncoder | None:
        return WordEncoder(self._tokenizer) if words_are_independent(json.loads(self._tokenizer.to_str())) else None

    def each(self, texts: list[str]) -> pl.Series:
        """A list of ids for each text."""
        encodings = self._tokenizer.encode_batch_fast(texts, add_special_tokens=False)
        return pl.Series("ids", pa.array([encoding.ids for encoding in encodings], pa.large_list(pa.uint32())))

    def joined(self, texts: pl.Series, separator: int) -> np.ndarray:
        """The ids of all the texts, each followed by `separator`."""
        if self._by_word:
            ids, ends = self._by_word.encode(texts.to_arrow())
        else:
            lists = self.each(texts.to_list())
            ids, ends = lists.to_arrow().flatten().to_numpy(), lists.list.len().to_numpy().cumsum(dtype=np.int64)
        return np.insert(ids, ends, separator)


@dataclass(frozen=True)
class TokenStream:
    """A split's documents, each followed by the separator."""

    ids: np.ndarray
    vocab_size: int

    @cached_property
    def counts(self) -> np.ndarray:
        chunks = (self.ids[start : start + COUNTED_AT_ONCE] for start in range(0, len(self.ids), COUNTED_AT_ONCE))
        return sum((np.bincount(ids, minlength=self.vocab_size) for ids in chunks), np.zeros(self.vocab_size, np.int64))

    def log_frequencies(self) -> np.ndarray:
        """Add-one smoothed, so that a token never seen has a finite loss."""
        return np.log((self.counts + 1) / (self.counts + 1).sum())


def encode_split(view: DatasetView, split: str, tokenizer: Tokenizer, separator: int) -> TokenStream:
    encoder, vocab_size = TextEncoder(tokenizer), max(tokenizer.get_vocab().values()) + 1
    dtype = np.dtype(np.uint16 if vocab_size <= 1 << 16 else np.uint32)
    key = json_sha256([view.identity.sha256, split, text_columns(view), encoder.digest, separator])
    path = cache_folder("tokens") / f"{key}.{dtype}"
    if not path.exists():
        _write_ids(path, dtype, view, split, encoder, separator)
    return TokenStream(np.memmap(path, dtype, "r") if path.stat().st_size else np.empty(0, dtype), vocab_size)


def _write_ids(
    path: Path, dtype: np.dtype, view: DatasetView, split: str, encoder: TextEncoder, separator: int
) -> None:
    aside, done = path.with_suffix(f".{os.getpid()}"), 0
    total = view.rows(split) * len(text_columns(view)) if split in view.files else 0
    try:
        with (
            aside.open("wb") as file,
            track(f"Encoding {split}", total) as update,
        ):
            for frame in documents(view, split, rows=4096):
                portion = pl.col("text").str.len_bytes().cast(pl.Int64).cum_sum() // BYTES_AT_ONCE
                for _, part in frame.group_by(portion.alias("portion"), maintain_order=True):
                    file.write(encoder.joined(part["text"], separator).astype(dtype).tobytes())
                update(done := done + len(frame))
            file.flush()
            os.fsync(file.fileno())
        if not path.exists():  # else another process wrote the same ids, and Windows replaces no mapped file
            rename(aside, path)
    finally:
        aside.unlink(missing_ok=True)
