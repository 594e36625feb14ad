import json

import polars as pl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from tokenizers import AddedToken, Tokenizer, implementations

from hubkit.tokenizer import encode, kinds
from hubkit.tokenizer.encode import TextEncoder
from hubkit.tokenizer.settings import TokenizerSettings

BITS = ["la", "Casa", "'s", " ", "  ", "\n", "\t", ".", "¿", "5", "é", "\u0301", "\u00a0", "\u2003", "\u3000", "\x85"]
BITS += ["▁", "<s>", "[x]", "中", "\0", encode.BETWEEN_WORDS, "a" * 70]
LESSON = [first + second + third for first in BITS for second in BITS for third in BITS[:6]]
SEPARATOR = 2


def stock(kind):
    tokenizer = {"gpt2": implementations.ByteLevelBPETokenizer, "bert": implementations.BertWordPieceTokenizer}[kind]()
    tokenizer.train_from_iterator(LESSON, vocab_size=500, show_progress=False)
    return Tokenizer.from_str(tokenizer.to_str())


def is_fast(tokenizer):
    return encode.words_are_independent(json.loads(tokenizer.to_str()))


def assert_same_ids(encoder, texts):
    expected = [token for ids in encoder.each(texts).to_list() for token in [*ids, SEPARATOR]]
    assert encoder.joined(pl.Series(texts), SEPARATOR).tolist() == expected


@pytest.fixture(scope="module", params=["byte-bpe", "wordpiece", "unigram", "char", "gpt2", "bert"])
def encoder(request):
    if request.param in ("gpt2", "bert"):
        tokenizer = stock(request.param)
    else:
        settings = TokenizerSettings(kind=request.param, vocab_size=500, lowercase=True, added_tokens=["[x]"])
        tokenizer = kinds.learn(LESSON, settings)
    assert is_fast(tokenizer)
    return TextEncoder(tokenizer)


@given(st.lists(st.lists(st.sampled_from(BITS)).map("".join), min_size=1))
@example([""])
@example([" ".join(LESSON)])
def test_encoding_word_by_word_equals_encoding_whole_texts(encoder, texts):
    assert_same_ids(encoder, texts)


def test_forgetting_words_changes_no_id(encoder, monkeypatch):
    monkeypatch.setattr(encode, "MAX_REMEMBERED_BYTES", 0)
    assert_same_ids(encoder, ["la Casa la"])
    assert_same_ids(encoder, ["Casa la 5"])


@pytest.mark.parametrize("token", [AddedToken("la Casa"), AddedToken("la", rstrip=True)])
def test_a_token_that_reaches_across_a_space_is_kept_whole(token):
    tokenizer = stock("gpt2")
    tokenizer.add_tokens([token])
    assert not is_fast(tokenizer)
    assert_same_ids(TextEncoder(tokenizer), ["5 la Casa", ""])
