import random
import re
import statistics
import string
import warnings

import numpy as np
import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from hubkit.core.errors import HubkitError
from hubkit.tasks.base import ALL_ROWS, task_for
from hubkit.tasks.metrics import estimates, load_metric

CLASSIFICATION = task_for("classification")
classification_scores, regression_scores = CLASSIFICATION.scorer, task_for("regression").scorer
tagging_scores, text_scores = task_for("tagging").scorer, task_for("parallel").scorer


def qa_scores(predictions, references, language):
    return task_for("qa", language=language).scorer(predictions, references)


def sentences(marks):
    tags = st.sampled_from(["O", *(f"{mark}-{kind}" for mark in marks for kind in ("PER", "LOC"))])
    return st.lists(st.lists(st.tuples(tags, tags), min_size=1, max_size=8), min_size=1, max_size=4).map(
        lambda rows: [[["B-PER"], *([pair[side] for pair in row] for row in rows)] for side in (0, 1)]
    )


@given(st.lists(st.tuples(st.sampled_from("abcñ"), st.sampled_from("abc")), min_size=1))
def test_classification_agrees_with_scikit_learn(pairs):
    predicted, true = zip(*pairs, strict=True)
    with warnings.catch_warnings(action="ignore"):
        expected = {
            "macro_f1": metrics.f1_score(true, predicted, average="macro"),
            "accuracy": metrics.accuracy_score(true, predicted),
            "matthews": metrics.matthews_corrcoef(true, predicted),
        }
    assert classification_scores(predicted, true)(ALL_ROWS) == pytest.approx(expected)


def test_regression_agrees_with_scipy_and_a_constant_has_no_correlation():
    predicted, true = np.random.default_rng(0).integers(5, size=(2, 40))
    assert regression_scores(predicted, true)(ALL_ROWS) == pytest.approx(
        {
            "pearson": stats.pearsonr(predicted, true)[0],
            "spearman": stats.spearmanr(predicted, true)[0],
            "rmse": metrics.root_mean_squared_error(true, predicted),
        }
    )
    assert regression_scores([0.1] * 40, true)(ALL_ROWS)["pearson"] == 0


@given(sentences("BI") | sentences("BIES"))
def test_entity_scores_agree_with_seqeval(sides):
    seqeval, scheme = pytest.importorskip("seqeval.metrics"), pytest.importorskip("seqeval.scheme")
    predicted, true = sides
    found = tagging_scores(predicted, true)(ALL_ROWS)
    assert found["f1_conll"] == pytest.approx(seqeval.f1_score(true, predicted))
    assert found["accuracy"] == pytest.approx(seqeval.accuracy_score(true, predicted))
    if all(tag[0] in "BIO" for tags in predicted + true for tag in tags):
        strict = seqeval.f1_score(true, predicted, mode="strict", scheme=scheme.IOB2)
        assert found["f1_strict_iob2"] == pytest.approx(strict)


def test_each_entity_score_names_its_mode():
    found = tagging_scores([["I-PER", "I-PER"]], [["B-PER", "I-PER"]])(ALL_ROWS)
    assert found == {"f1_conll": 1, "f1_strict_iob2": 0, "accuracy": 0.5}
    assert tagging_scores([["INTJ", "NOUN"]], [["INTJ", "VERB"]])(ALL_ROWS) == {"accuracy": 0.5}


@pytest.mark.parametrize(
    ("prediction", "answers", "language", "f1", "exact"),
    [
        ("ni o", ["niño"], "es", 0, 0),
        ("nino", ["niño"], "es", 0, 0),
        ("nin\u0303o", ["¿El NIÑO?"], "es", 1, 1),
        ("a Lima", ["Lima"], "es", 2 / 3, 0),
        ("a Lima", ["Lima"], "en", 1, 1),
        ("the big, big dog", ["cat", "big dog"], "en", 0.8, 0),
        ("नई दिल्ली।", ["नई दिल्ली"], "hi", 1, 1),
        ("दिल", ["दाल"], "hi", 0, 0),
        ("東京", ["東京都"], None, 0.8, 0),
        ("", [], "es", 1, 1),
        ("Lima", [], "es", 0, 0),
        ("", ["Lima"], "es", 0, 0),
    ],
)
def test_answers_are_compared_as_unicode_words(prediction, answers, language, f1, exact):
    assert qa_scores([prediction], [answers], language)(ALL_ROWS) == pytest.approx({"f1": f1, "exact_match": exact})


@given(
    st.lists(
        st.lists(st.sampled_from(["The", "a", "dog", "Dog's", "$3.5", "-", "ran."])).map(" ".join),
        min_size=2,
        max_size=2,
    )
)
def test_english_answers_follow_the_squad_rule(texts):
    bare = [text.lower().translate(str.maketrans("", "", string.punctuation)) for text in texts]
    said, held = (re.sub(r"\b(a|an|the)\b", " ", text).split() for text in bare)
    shared = sum(min(said.count(word), held.count(word)) for word in set(said))
    f1 = statistics.harmonic_mean([shared / len(said), shared / len(held)]) if said and held else said == held
    expected = {"f1": float(f1), "exact_match": float(said == held)}
    assert qa_scores(texts[:1], [texts[1:]], "en")(ALL_ROWS) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "inputs", "key", "value"),
    [
        ("classification", {"predictions": ["sí", "no"], "references": ["sí", "sí"]}, "accuracy", 0.5),
        ("classification", {"predictions": [1, 0], "references": [1, 1]}, "accuracy", 0.5),
        ("regression", {"predictions": [1.0, 2.0], "references": [3.0, 4.0]}, "rmse", 2),
        ("tagging", {"predictions": [["I-PER"]], "references": [["B-PER"]]}, "f1_conll", 1),
        ("tagging", {"predictions": [[], ["X"]], "references": [[], ["X"]]}, "accuracy", 1),
        ("qa", {"predictions": ["", "a"], "references": [[], ["b"]]}, "f1", 0.5),
        ("qa", {"predictions": ["la casa"], "references": [["casa"]], "language": "es"}, "exact_match", 1),
    ],
)
def test_metrics_load_as_evaluate_modules_with_no_network(name, inputs, key, value, monkeypatch):
    monkeypatch.setattr("socket.getaddrinfo", lambda *_, **__: pytest.fail("it asked for the network"))
    assert load_metric(name).compute(**inputs)[key] == value


def test_an_unknown_metric_is_not_fetched():
    with pytest.raises(HubkitError, match="no metric bleu"):
        load_metric("bleu")


def run_with(right, rows):
    return classification_scores([1] * right + [0] * (rows - right), [1] * rows)


def test_an_interval_covers_few_rows_and_unlucky_seeds():
    assert estimates(CLASSIFICATION, [run_with(16, 16)] * 3, 16)["accuracy"].low == pytest.approx(
        stats.binomtest(16, 16).proportion_ci().low
    )
    steady = estimates(CLASSIFICATION, [run_with(200, 400)] * 3, 400)["accuracy"]
    assert (steady.low, steady.high) == pytest.approx((0.451, 0.549), abs=0.01)
    shaky = estimates(CLASSIFICATION, [run_with(right, 400) for right in (160, 200, 240)], 400)["accuracy"]
    assert shaky.value == pytest.approx(0.5)
    assert shaky.low < 0.3 and shaky.high > 0.7


def test_chrf_and_bleu_are_sacrebleus_on_any_sample_of_rows():
    chance, words = random.Random(0), ["¿qué", "año", "ano", "niño,", "es", "«sí»", "el", "día?"]
    given, wanted = ([" ".join(chance.choices(words, k=chance.randint(0, 9))) for _ in range(60)] for _ in range(2))
    for rows in (list(range(60)), chance.choices(range(60), k=60)):
        texts = [given[row] for row in rows], [[wanted[row] for row in rows]]
        found = text_scores(given, wanted)(rows)
        assert found["chrf"] == pytest.approx(sacrebleu.corpus_chrf(*texts).score / 100)
        assert found["bleu"] == pytest.approx(sacrebleu.corpus_bleu(*texts, tokenize="intl").score / 100)


@pytest.mark.parametrize(
    ("given", "wanted", "rouge"),
    [
        ("año", "a o", (0, 0, 0)),  # rouge-score drops the ñ, and finds them equal
        ("¿El NIN\u0303O come?", "el niño come", (1, 1, 1)),
        ("pan come el niño", "el niño come pan hoy", (8 / 9, 2 / 7, 4 / 9)),
        ("किताब नई", "किताब", (2 / 3, 0, 2 / 3)),
        ("猫が好き", "犬が好き", (3 / 4, 2 / 3, 3 / 4)),
        ("", "hoy", (0, 0, 0)),
    ],
)
def test_rouge_counts_words_in_any_script(given, wanted, rouge):
    found = load_metric("parallel").compute(predictions=[given], references=[wanted])
    assert (found["rouge1"], found["rouge2"], found["rougeL"]) == pytest.approx(rouge)


def test_text_scores_are_the_same_without_sacrebleu_s_private_methods(monkeypatch):
    given, wanted = ["la casa es muy vieja hoy", "el río", "no"], ["la casa es muy vieja ya", "un río", "sí"]
    fast = text_scores(given, wanted)
    monkeypatch.setattr("hubkit.tasks.parallel.hasattr", lambda *_: False, raising=False)
    for rows in ([0, 0, 2], slice(None)):
        assert text_scores(given, wanted)(rows) == pytest.approx(fast(rows)) and fast(rows)["bleu"] > 0
