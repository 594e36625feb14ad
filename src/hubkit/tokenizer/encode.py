"""Encoding a corpus once, into a memory-mapped file of token ids.

Most words repeat, so where the tokenizer allows, each distinct one is encoded once and the rest is copying.
"""

import json
import os
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, get_args

import numpy as np
import polars as pl
import pyarrow as pa
from tokenizers import AddedToken, Tokenizer

from hubkit.core.artifact import json_sha256, rename
from hubkit.core.messages import msg
from hubkit.core.progress import track
from hubkit.core.resources import cache_folder
from hubkit.corpus.view import DatasetView
from hubkit.tokenizer.documents import documents, text_columns
from hubkit.tokenizer.kinds import splitter
from hubkit.tokenizer.settings import Kind

BYTES_AT_ONCE = 8_000_000
COUNTED_AT_ONCE = 1 << 22
MAX_REMEMBERED_BYTES = 200_000_000
BYTES_TO_REMEMBER_A_WORD = 150  # besides its letters and ids
ID_BYTES = 4
WORDS_AN_INPUT = 128  # the tokenizer's cost for each input is that of a word
BETWEEN_WORDS = "\0 x"  # no word holds it, since a cut falls before its space

_BY_CHARACTER = {"BertNormalizer", "Lowercase", "NFC"}
# GPT-2's pattern groups a run of white space, so no cut falls before a byte that may begin more of it.
_MAY_FOLLOW_A_CUT = ~np.isin(np.arange(256), [*range(0x21), 0xC2, 0xE1, 0xE2, 0xE3])


def words_are_independent(parts: dict[str, Any]) -> bool:
    """Whether a tokenizer, given as its JSON, gives a text the ids of its words one after the other."""
    normalizer, cutter = parts["normalizer"] or {"normalizers": []}, parts["pre_tokenizer"] or {"type": None}
    steps = {step["type"] for step in normalizer.get("normalizers", [normalizer])}
    cuts_at_spaces = (
        cutter in [json.loads(splitter(kind).__getstate__()) for kind in get_args(Kind)]
        or cutter["type"] == "BertPreTokenizer"
        or (cutter["type"] == "ByteLevel" and cutter["use_regex"] and not steps)
    )
    spans_words = any(
        " " in token["content"] or token["lstrip"] or token["rstrip"]
        for token in parts["added_tokens"]
        if not token["special"]
    )
    vocab = parts["model"]["vocab"]
    skips_ids = isinstance(vocab, dict) and max(vocab.values()) >= len(vocab)  # an added token would take a used id
    return cuts_at_spaces and steps <= _BY_CHARACTER and not (spans_words or skips_ids or parts["model"].get("dropout"))


class WordEncoder:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer.to_str())
        self._tokenizer.encode_special_tokens = tokenizer.encode_special_tokens
        self._tokenizer.add_tokens([AddedToken(BETWEEN_WORDS, normalized=False)])
        self._known: dict[str, bytes] = {}
        self._remembered = 0

    def encode(self, texts: pa.LargeStringArray) -> tuple[np.ndarray, np.ndarray]:
        """The ids of all the texts, and their count at each text's end."""
        words, words_until = _cut_before_spaces(texts)
        coded = words.dictionary_encode()
        # A word's ids are held as bytes, so that taking them in the text's order also lays them end to end.
        offsets, content = _buffers(self._look_up(coded.dictionary.to_pylist()).take(coded.indices))
        return content.view(np.uint32), offsets[words_until] // ID_BYTES

    def _look_up(self, words: list[str]) -> pa.LargeBinaryArray:
        if self._remembered > MAX_REMEMBERED_BYTES:
            self._known, self._remembered = {}, 0
        new = [word for word in words if word not in self._known]
        ids = self._encode_each(new)
        self._known.update(zip(new, ids, strict=True))
        self._remembered += sum(map(len, new)) + sum(map(len, ids)) + len(new) * BYTES_TO_REMEMBER_A_WORD
        return pa.array([self._known[word] for word in words], pa.large_binary())

    def _encode_each(self, words: list[str]) -> list[bytes]:
        starts = range(0, len(words), WORDS_AN_INPUT)
        inputs = [BETWEEN_WORDS.join([*words[start : start + WORDS_AN_INPUT], ""]) for start in starts]
        encodings = self._tokenizer.encode_batch_fast(inputs, add_special_tokens=False)
        ids = np.fromiter(chain.from_iterable(encoding.ids for encoding in encodings), np.uint32)
        marks = np.flatnonzero(ids == self._tokenizer.token_to_id(BETWEEN_WORDS))
        content, ends = np.delete(ids, marks).tobytes(), (marks - np.arange(len(marks))) * ID_BYTES
        return [content[start:end] for start, end in pairwise([0, *ends.tolist()])]


def _cut_before_spaces(texts: pa.LargeStringArray) -> tuple[pa.LargeStringArray, np.ndarray]:
    """The words, each with the space before it, over the texts' own bytes; and their count at each text's end."""
    offsets, content = _buffers(texts)
    is_cut = np.zeros(len(content) + 1, dtype=bool)
    spaces = np.flatnonzero(content[:-1] == ord(" "))
    is_cut[spaces] = _MAY_FOLLOW_A_CUT[content[spaces + 1]]
    is_cut[offsets] = True
    cuts = np.flatnonzero(is_cut).astype(np.int64)
    words = pa.LargeStringArray.from_buffers(len(cuts) - 1, pa.py_buffer(cuts), pa.py_buffer(content))
    return words, np.searchsorted(cuts, offsets[1:])


def _buffers(values: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """Where each value starts and the last one ends, and all their bytes."""
    _, offsets, content = values.buffers()
    starts = np.frombuffer(offsets, np.int64)[values.offset : values.offset + len(values) + 1]
    return starts - starts[0], np.frombuffer(content, np.uint8)[starts[0] : starts[-1]]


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
            track(msg("Encoding {split}", split), total) as update,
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
