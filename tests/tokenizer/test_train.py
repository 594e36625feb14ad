import dataclasses
import json
import random
import shutil
import unicodedata

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from small_runs import view_of
from tokenizers import Tokenizer
from transformers import AutoTokenizer, RobertaConfig

import hubkit
from hubkit.corpus.view import open_dataset
from hubkit.tokenizer.documents import sample_text
from hubkit.tokenizer.encode import TextEncoder, encode_split
from hubkit.tokenizer.train import MOST_DISTINCT_BYTES

AWKWARD = ["una cancio\u0301n", "हिन्दी भाषा", "pingüino 5€", "dos  espacios\n\ty   tres ", "¿Qué?"]


@pytest.fixture(scope="module")
def trained(tiny_tokenizer):
    return Tokenizer.from_file(str(tiny_tokenizer / "tokenizer.json"))


@pytest.mark.parametrize("kind", ["byte-bpe", "wordpiece", "unigram", "char"])
def test_stock_transformers_gives_the_ids_that_training_saw(kind, tiny_corpus, tmp_path):
    folder = hubkit.train(
        tiny_corpus,
        out=tmp_path / "model",
        tokenizer=hubkit.train_tokenizer(tiny_corpus, out=tmp_path / "tokenizer", kind=kind, vocab_size=500),
        steps=1,
        layers=1,
        width=64,
    ).path
    seen = TextEncoder(Tokenizer.from_file(str(tmp_path / "tokenizer" / "tokenizer.json")))
    stock = AutoTokenizer.from_pretrained(folder)
    for text in AWKWARD:
        assert stock(text).input_ids == [0, *seen.joined(pl.Series([text]), separator=2)]
    assert stock("una cancio\u0301n").input_ids == stock("una canción").input_ids
    assert stock("El <mask> come").input_ids == [*stock("El").input_ids[:-1], 4, *stock(" come").input_ids[1:]]
    assert json.loads((folder / "tokenizer_config.json").read_bytes())["tokenizer_class"] == "PreTrainedTokenizerFast"


def test_the_tokenizer_folder_keeps_its_pipeline_beside_a_roberta_config(tiny_tokenizer, trained, tmp_path):
    shutil.copytree(tiny_tokenizer, tmp_path / "copy")
    RobertaConfig().save_pretrained(tmp_path / "copy")
    stock = AutoTokenizer.from_pretrained(tmp_path / "copy")
    assert stock(AWKWARD).input_ids == [trained.encode(text).ids for text in AWKWARD]
    assert stock.convert_ids_to_tokens(range(5)) == ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    assert {"vocab.json", "merges.txt"} <= {file.name for file in tiny_tokenizer.iterdir()}


def test_special_token_text_in_a_corpus_is_only_text(trained, tmp_path):
    text = "precio <s>20</s> <pad> <mask>"
    *ids, end = encode_split(view_of(tmp_path, train=[text]), "train", trained, 2).ids.tolist()
    assert min(ids) > 4 and end == 2
    assert trained.decode(ids) == text


@pytest.mark.parametrize("word", ["हिन्दी", "ẹ́kọ́", "g̃uahẽ"])
def test_a_word_with_combining_marks_can_become_one_token(word, tmp_path):
    view = view_of(tmp_path, train=[f"{word} {word}"] * 5)
    folder = hubkit.train_tokenizer(view, out=tmp_path / "tokenizer").path
    assert len(AutoTokenizer.from_pretrained(folder).tokenize(word)) == 1


@given(st.text())
def test_any_text_survives_a_round_trip(trained, text):
    text = unicodedata.normalize("NFC", text + "pingüino 5€")
    assert trained.decode(TextEncoder(trained).each([text])[0].to_list()) == text


def test_the_cache_is_tied_to_the_tokenizer(tiny_corpus, trained, tmp_path):
    other = hubkit.train_tokenizer(tiny_corpus, out=tmp_path / "other", vocab_size=300).path
    view = open_dataset(tiny_corpus)
    first = encode_split(view, "train", trained, 2)
    second = encode_split(view, "train", Tokenizer.from_file(str(other / "tokenizer.json")), 2)
    assert len(second.ids) > len(first.ids)
    assert encode_split(view, "train", trained, 2).ids.filename == first.ids.filename


def test_the_sample_keeps_its_budget_and_reaches_every_source(tmp_path):
    view = view_of(tmp_path, train=["uno " * 500_000, "dos " * 500_000])
    text = "".join(sample_text(view, "train", 400_000)["text"])
    assert 300_000 < len(text) < 500_000
    assert 0.3 < text.count("uno") / (len(text) / 4) < 0.7


def test_the_default_sample_shrinks_only_where_words_do_not_repeat(tmp_path, monkeypatch):
    monkeypatch.setitem(MOST_DISTINCT_BYTES, "byte-bpe", 5000)
    rng = random.Random(0)
    phrases = ["".join(rng.choices("กขคงจ", k=20)) for _ in range(320)]  # 19,200 bytes

    def sample_bytes(name, texts, **options):
        trained = hubkit.train_tokenizer(view_of(tmp_path, train=texts), out=tmp_path / name, vocab_size=300, **options)
        return trained.manifest.measured.tokenizer.sample_bytes

    assert sample_bytes("distinct", phrases) == 4800
    assert sample_bytes("repeated", phrases[:5] * 64) == sample_bytes("asked", phrases, sample="1MB") == 19_200


def test_text_without_spaces_gives_no_endless_token(tmp_path):
    view = view_of(tmp_path, train=["QUJD" * 5000] * 3)
    folder = hubkit.train_tokenizer(view, out=tmp_path / "tokenizer").path
    assert max(map(len, json.loads((folder / "vocab.json").read_bytes()))) == 64


def test_casing_and_added_tokens(tiny_corpus, tmp_path):
    options = {"lowercase": True, "added_tokens": ["[fin de acto]"], "vocab_size": 400}
    stock = AutoTokenizer.from_pretrained(hubkit.train_tokenizer(tiny_corpus, out=tmp_path / "t", **options).path)
    assert stock("AÑO").input_ids == stock("año").input_ids != stock("ano").input_ids
    assert len(stock.tokenize("[fin de acto]")) == 1 and len(stock) == 400


def test_compare_shows_that_characters_cut_finer(cli, tiny_corpus, tiny_tokenizer, tmp_path):
    assert cli("tokenizer", "train", tiny_corpus, "--out", tmp_path / "c", "--kind", "char").returncode == 0
    arguments = ["tokenizer", "compare", tiny_tokenizer, tmp_path / "c", "--data", tiny_corpus]
    pieces, characters = json.loads(cli(*arguments, "--json").stdout)
    assert 1 < pieces["overall"]["tokens_per_word"] < characters["overall"]["tokens_per_word"]
    assert pieces["examples"] and all("".join(cut) == word for word, cut in pieces["examples"].items())
    assert "Tokens a word" in cli(*arguments).stdout


def test_both_sides_of_parallel_text_are_learnt_and_encoded(tmp_path):
    pairs = {"text": ["house door", "door house"], "target": ["casa puerta", "puerta casa"]}
    view = dataclasses.replace(view_of(tmp_path, train=["x"]), task="parallel")
    pl.DataFrame(pairs).write_parquet(view.files["train"][0])
    folder = hubkit.train_tokenizer(view, out=tmp_path / "tokenizer", min_frequency=1).path
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    assert {"Ġhouse", "Ġpuerta"} <= set(tokenizer.get_vocab())
    text = tokenizer.decode(encode_split(view, "train", tokenizer, 2).ids.tolist(), skip_special_tokens=False)
    assert text == "house door</s>casa puerta</s>door house</s>puerta casa</s>"


def test_wordpiece_is_repeatable_and_its_letters_are_no_special_tokens(tiny_corpus, tmp_path):
    first, second = (hubkit.train_tokenizer(tiny_corpus, out=tmp_path / out, kind="wordpiece") for out in "ab")
    assert first.digest == second.digest
    tokenizer = AutoTokenizer.from_pretrained(first.path)
    assert "##a" in tokenizer.get_vocab() and len(tokenizer.added_tokens_decoder) == 5
