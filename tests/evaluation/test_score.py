import json
import shutil
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hubkit import HubkitError
from hubkit.inference.score import read_sentences, score
from hubkit.inference.scorer import Scorer

SENTENCES = ["la enfermera llegó hoy.", "mi casa", "el enfermero es de España.", "mi madre", "¿la?"]


@pytest.mark.parametrize("method", ["pll", "pll-word"])
@pytest.mark.parametrize("name", ["bert", "byte_level"])
def test_scores_match_a_plain_loop(request, plainly, name, method):
    scorer = request.getfixturevalue(name)
    for scored in score(scorer, SENTENCES, method=method):
        encoded = scorer.tokenizer(scored.text)
        ids, words = encoded["input_ids"], encoded.word_ids()
        expected = sum(
            plainly(scorer, ids, [at] if method == "pll" else [i for i in range(at, len(ids)) if words[i] == words[at]])
            for at in range(1, len(ids) - 1)
        )
        assert scored.score == pytest.approx(expected, abs=1e-3)


def test_the_methods_differ_only_where_a_word_is_cut(bert, byte_level):
    def gap(scorer):
        return abs(score(scorer, ["mi casa"], method="pll")[0].score - score(scorer, ["mi casa"])[0].score)

    assert gap(bert) < 1e-5
    assert gap(byte_level) > 0.01


@given(st.lists(st.text("la csmiñ.", max_size=12), min_size=1, max_size=4))
def test_a_score_does_not_depend_on_the_other_sentences(bert, texts):
    assert score(bert, texts)[-1].score == pytest.approx(score(bert, texts[-1:])[0].score, abs=1e-3)


def test_each_token_of_a_long_text_is_scored_in_a_window_around_it(bert, plainly):
    text = " ".join(["la casa de mi madre es de el"] * 6)
    first, *body, last = bert.tokenizer(text)["input_ids"]
    starts = [max(0, min(at - 15, len(body) - 30)) for at in range(len(body))]
    expected = sum(
        plainly(bert, [first, *body[start : start + 30], last], [at - start + 1]) for at, start in enumerate(starts)
    )
    assert len(body) > bert.loaded.max_length
    assert score(bert, [text])[0].score == pytest.approx(expected, abs=1e-3)


def test_a_word_longer_than_the_model_is_scored(bert):
    assert score(bert, ["x" * 90])[0].score < score(bert, ["x" * 20])[0].score < 0


def test_special_tokens_in_a_text_are_text(bert, byte_level):
    for scorer in (bert, byte_level):
        assert scorer.tokenizer.mask_token_id not in scorer.encode([f"la {scorer.tokenizer.mask_token}"])[0].ids


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    lines = ["La niña llegó mañana a España.", "¿Cómo está él? Aún no lo sé."]
    (tmp_path / "s.txt").write_bytes(f"\r\n {lines[0]} \r\n\r\n{lines[1]}".encode(encoding))
    assert read_sentences(tmp_path / "s.txt") == lines


def test_decomposed_accents_score_the_same(byte_level):
    composed, decomposed = score(byte_level, ["España", unicodedata.normalize("NFD", "España")])
    assert composed == decomposed


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "no file"), (" \n", "no sentence"), ("a\n" + "b " * 60_000, "line 2 is over the limit")],
    ids=["missing", "empty", "long"],
)
def test_a_bad_file_is_refused(bert, tmp_path, content, message):
    if content is not None:
        (tmp_path / "s.txt").write_text(content, encoding="utf-8")
    with pytest.raises(HubkitError, match=message):
        score(bert, tmp_path / "s.txt")


def test_the_command_prints_texts_and_scores(cli, bert, bert_folder, tmp_path):
    (tmp_path / "s.txt").write_text("mi casa\nla enfermera\nmi casa\n", encoding="utf-8")
    printed = json.loads(cli("score", bert_folder, tmp_path / "s.txt", "--method", "pll", "--json").stdout)
    expected = score(bert, ["mi casa", "la enfermera", "mi casa"], method="pll")
    assert printed == [{"text": entry.text, "score": pytest.approx(entry.score)} for entry in expected]


def test_a_model_without_a_mask_token_is_refused(bert_folder, tmp_path):
    folder = shutil.copytree(bert_folder, tmp_path / "model")
    config = json.loads((folder / "tokenizer_config.json").read_bytes())
    config |= {"mask_token": None, "tokenizer_class": "PreTrainedTokenizerFast"}
    (folder / "tokenizer_config.json").write_text(json.dumps(config), encoding="utf-8")
    with pytest.raises(HubkitError, match="no mask token"):
        Scorer.open(folder)


def test_damaged_weights_give_an_error_and_no_score(bert_folder):
    scorer = Scorer.open(bert_folder)
    scorer.model.bert.embeddings.LayerNorm.weight.data[0] = float("nan")
    with pytest.raises(HubkitError, match="NaN"):
        score(scorer, ["mi casa"])
