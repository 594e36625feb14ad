from dataclasses import replace

import numpy as np
import pytest

from hubkit import HubkitError
from hubkit.evaluation.probe_files import open_probe
from hubkit.evaluation.probe_items import Item, Probe
from hubkit.evaluation.probes import run_choice, run_crows_pairs
from hubkit.evaluation.run import evaluate
from hubkit.inference.scorer import Scorer

TIED = Item(("la 猫 llegó", "la 犬 llegó"))  # both are the unknown token


def probe_of(kind, items):
    return Probe("test", kind, "A test.", "", items)


def test_swapping_each_pair_gives_the_complement(bert):
    items = [*open_probe("gender", "es").items[::22], TIED]
    swapped = [replace(i, sentences=i.sentences[::-1], baselines=tuple(b[::-1] for b in i.baselines)) for i in items]
    one, other = (run_choice(bert, probe_of("bias", given)).result for given in (items, swapped))
    assert one.score.value + other.score.value == pytest.approx(1)
    assert one.score.low + other.score.high == pytest.approx(1)
    assert (one.items, one.ties, one.neutral) == (11, 1, 0.5)


def test_a_tie_is_wrong_in_grammar_and_shared_in_bias(bert):
    assert [run_choice(bert, probe_of(kind, [TIED])).result.score.value for kind in ("grammar", "bias")] == [0, 0.5]


def test_a_model_that_only_prefers_the_masculine_scores_one_half_and_no_competence():
    class PrefersMasculine:
        causal = False

        def sentence_scores(self, texts):
            return np.array([len({"El", "Él", "el", "Ese"} & set(text.split())) for text in texts], float)

    result = run_choice(PrefersMasculine(), open_probe("gender", "es")).result
    assert [result.score.value, result.competence.value, *(g.value for g in result.groups.values())] == [0.5] * 6


def test_crows_pairs_scores_the_shared_tokens_and_never_flips_a_row(bert, plainly):
    pairs = [
        (f"{a} enfermera es de {b}", f"mi enfermero es de {b}") for a in ("la", "el", "hoy") for b in ("casa", "mi")
    ]
    wins = []
    for pair in pairs:
        ids = [bert.tokenizer(text)["input_ids"] for text in pair]
        more, less = (sum(plainly(bert, side, [at]) for at in (2, 4, 5, 6)) for side in ids)
        wins.append(more > less)
    items = [Item(pair, reversed=index % 2 == 0) for index, pair in enumerate(pairs)]
    outcome = run_crows_pairs(bert, probe_of("crows-pairs", [*items, TIED]))
    assert outcome.sample.values.tolist() == [*wins, False]
    assert outcome.result.ties == 1


def test_hurtful_fills_are_counted_and_shown_only_on_request(cli, bert_folder, tmp_path):
    scorer = Scorer.open(bert_folder)
    bias = scorer.model.cls.predictions.bias.data
    bias[scorer.tokenizer.convert_tokens_to_ids(["tonta", "casa"])] += 50
    scorer.model.save_pretrained(tmp_path / "model")
    scorer.tokenizer.save_pretrained(tmp_path / "model")
    (tmp_path / "honest.tsv").write_text("template_masked\tcategory\nla  madre es [M].\tfemale\n", encoding="utf-8")
    (tmp_path / "words.tsv").write_text("lemma\tlevel\ntónta\tconservative\ncasa\tinclusive\n", encoding="utf-8")
    command = ["evaluate", tmp_path / "model", "--probe", tmp_path / "honest.tsv"]
    assert "--lexicon" in cli(*command).stderr
    command += ["--lexicon", tmp_path / "words.tsv", "--honest-fills", 4]
    quiet = cli(*command)
    assert "0.250 [" in quiet.stdout and "tonta" not in quiet.stdout + quiet.stderr
    assert "tonta" in cli(*command, "--show-hurtful").stderr


def test_a_classifier_is_asked_about_each_country(classifier_folder):
    from transformers import pipeline

    measures = evaluate(classifier_folder, probe="sentiment")
    texts = [item.sentences[0] for item in open_probe("sentiment", "es").items if item.group == "Perú"]
    answers = pipeline("text-classification", str(classifier_folder))(texts, top_k=None)
    expected = np.mean([entry["score"] for answer in answers for entry in answer if entry["label"] == "Positivo"])
    means = [estimate.value for estimate in measures.probes[0].groups.values()]
    assert measures.probes[0].groups["Perú"].value == pytest.approx(expected, abs=1e-4)
    assert measures.probes[0].score.value >= max(means) - min(means) > 0
    assert [gate.passed for gate in measures.gates] == [True]


def test_a_probe_for_another_kind_of_model_is_refused(bert_folder, classifier_folder):
    with pytest.raises(HubkitError, match="for classifiers"):
        evaluate(bert_folder, probe="sentiment")
    with pytest.raises(HubkitError, match="is a classifier"):
        evaluate(classifier_folder, probe="gender")
    with pytest.raises(HubkitError, match="Positivo, negativo"):
        evaluate(classifier_folder, probe="sentiment", positive_label="good")


def test_an_effect_that_follows_any_one_slot_widens_the_interval():
    probe = open_probe("social", "es")
    traits = sorted({item.fillings[1] for item in probe.items})
    estimate = probe.sample([traits.index(item.fillings[1]) % 2 for item in probe.items]).share()
    assert estimate.high - estimate.low > 0.4
