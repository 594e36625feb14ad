"""Encoding text by its distinct words: most words repeat, so each is encoded once and the rest is copying."""

import json
from itertools import chain, pairwise
from typing import Any, get_args

import numpy as np
import pyarrow as pa
from tokenizers import AddedToken, Tokenizer

from hubkit.tokenizer.kinds import splitter
from hubkit.tokenizer.settings import Kind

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
