import json

import datasets
import numpy as np
import pytest
import transformers
from scipy.special import softmax

from hubkit import HubkitError, label_dataset, predict

TEMPLATE = "es {label}."
LABELS = ["casa", "madre", "enfermera", "mi casa"]


def shares(model, text, labels=LABELS, **options):
    found = {one.label: one.probability for one in predict(model, text, labels=labels, template=TEMPLATE, **options)}
    assert list(found.values()) == sorted(found.values(), reverse=True)
    return [found[label] for label in labels]


def test_entailment_agrees_with_the_stock_pipeline(entailment_folder):
    stock = transformers.pipeline("zero-shot-classification", str(entailment_folder), device="cpu")
    expected = stock("la madre llegó hoy", LABELS, hypothesis_template="es {}.")
    assert shares(entailment_folder, "la madre llegó hoy", expected["labels"]) == pytest.approx(
        expected["scores"], 1e-3
    )


def test_a_mask_scores_all_the_pieces_of_a_label_against_neutral_texts(bert, bert_folder, plainly):
    def log_probability(before, label):
        ids = bert.tokenizer(f"{before} {label}.")["input_ids"]
        places = range(len(bert.tokenizer(before)["input_ids"]) - 1, len(ids) - 2)
        return sum(plainly(bert, ids, places[step:]) for step in range(len(places)))

    scores = np.array(
        [[log_probability(f"{text} es", label) for label in LABELS] for text in ("llegó hoy", "el", "de")]
    )
    expected = softmax(scores[0] - scores[1:].mean(0))
    assert shares(bert_folder, "llegó hoy", neutral=["el", "de"]) == pytest.approx(expected, abs=1e-4)


def test_a_causal_model_scores_a_label_as_the_next_words(gpt, gpt_folder):
    with_text, alone = (gpt.sentence_scores([f"{text}es {label}" for label in LABELS]) for text in ("hoy ", "el "))
    assert shares(gpt_folder, "hoy", LABELS[:2], neutral="el") == pytest.approx(
        softmax((with_text - alone)[:2]), abs=1e-4
    )


@pytest.mark.parametrize("folder", ["bert_folder", "entailment_folder"])
def test_the_beginning_of_a_long_text_counts(folder, request):
    model, rest = request.getfixturevalue(folder), " la casa" * 80
    assert not np.allclose(shares(model, f"madre hoy{rest}"), shares(model, f"tonta mi{rest}"), rtol=0, atol=1e-6)


@pytest.fixture
def topics(tmp_path):
    (tmp_path / "topics").mkdir()
    rows = {
        "train": ["la casa,home", "mi casa,home", "mi madre,family"],
        "test": ["hoy,home", "la,family", "el,family"],
    }
    for split, lines in rows.items():
        (tmp_path / "topics" / f"{split}.csv").write_text("\n".join(["text,label", *lines, ""]), "utf-8")
    return tmp_path / "topics"


def test_a_dataset_is_scored_beside_the_majority_of_train_and_saved(cli, bert_folder, topics, tmp_path):
    labels = "home=casa,family=madre"
    given = [predict(bert_folder, text, labels=labels, template=TEMPLATE)[0].label for text in ("hoy", "la", "el")]
    command = ["predict", bert_folder, "--data", topics, "--labels", labels, "--template", TEMPLATE]
    result = json.loads(cli(*command, "--json").stdout)
    assert (result["rows"], result["majority"]["accuracy"]) == ({"test": 3}, pytest.approx(1 / 3))
    assert result["scores"]["accuracy"]["value"] == np.mean(np.array(given) == ["home", "family", "family"])
    assert "Majority baseline" in cli(*command, "--out", tmp_path / "out").stdout
    saved = datasets.load_dataset(str(tmp_path / "out"), cache_dir=str(tmp_path / "cache"))
    assert list(saved["test"]["predicted_label"]) == given and len(saved["train"]) == 3


def test_the_template_is_the_language_s(entailment_folder, capsys):
    for language, template in [("es-MX", "Este texto trata de {label}."), ("gn", "{label}")]:
        found = predict(entailment_folder, "hoy", labels="casa,madre", language=language)
        assert f"'{template}'" in capsys.readouterr().err
        assert found == predict(entailment_folder, "hoy", labels="casa,madre", template=template)


def test_a_wrong_call_is_refused(bert_folder, classifier_folder, bart_folder, topics):
    for model, options, message in [
        (bert_folder, {"labels": "casa"}, "Two labels or more"),
        (bert_folder, {"labels": "a=casa,b=casa"}, "stands twice"),
        (bert_folder, {"labels": "casa,中"}, "cannot spell"),
        (bert_folder, {"labels": "casa,madre", "template": "es"}, "must hold"),
        (bert_folder, {"labels": ["casa", "la " * 30]}, "over half"),
        (bert_folder, {"labels": "casa,madre", "pair": "la"}, "leave out --pair"),
        (classifier_folder, {"labels": "casa,madre"}, "has its own labels"),
        (bart_folder, {"labels": "casa,madre"}, "cannot choose"),
    ]:
        with pytest.raises(HubkitError, match=message):
            predict(model, "hoy", **{"template": TEMPLATE, **options})
    with pytest.raises(HubkitError, match="give it as family=WORD"):
        label_dataset(bert_folder, topics, labels="home,madre")
