import json
import math
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from hubkit import Artifact, HubkitError, build_dataset
from hubkit.core.gates import beats_frequencies, meets
from hubkit.core.measures.record import Input
from hubkit.corpus.view import DatasetView
from hubkit.evaluation.compare import compare_models
from hubkit.evaluation.held_out import measure_words
from hubkit.evaluation.reloading import reloads
from hubkit.evaluation.request import EvaluatedModel
from hubkit.evaluation.run import evaluate


@pytest.fixture
def model(tiny_model, tmp_path):
    return shutil.copytree(tiny_model, tmp_path / "model")


@pytest.fixture
def pairs(tmp_path):
    (tmp_path / "pares.csv").write_text("good,bad\nLa casa es grande.,El casa es grande.\n", encoding="utf-8")
    return tmp_path / "pares.csv"


def view_of(folder, split="test", **columns):
    pq.write_table(pa.table(columns), folder / "rows.parquet")
    return DatasetView(Input(name="rows", sha256=repr(columns)), {split: [folder / "rows.parquet"]})


def test_results_reach_the_manifest_and_the_card_and_are_measured_once(model, tiny_corpus, pairs, capsys):
    measures = evaluate(model, data=tiny_corpus, words=50, probe=pairs)
    manifest = Artifact.open(model).manifest
    assert manifest.measured.evaluation == measures
    assert measures.weights_sha256 == manifest.files["model.safetensors"].sha256
    assert measures.held_out.sampled_words == 50 and len(measures.fills) == 5
    assert "pares" in (model / "README.md").read_text(encoding="utf-8")
    assert str(pairs.parent) not in (model / "hubkit.json").read_text(encoding="utf-8")
    assert "Running the probe" in capsys.readouterr().err

    assert evaluate(model, data=tiny_corpus, words=50, probe=pairs) == measures
    assert not capsys.readouterr().err
    pairs.write_text("bad,good\nLa casa es grande.,El casa es grande.\n", encoding="utf-8")
    again = evaluate(model, probe=pairs)
    assert [probe.score.value for probe in again.probes] == [1 - measures.probes[0].score.value]
    assert again.held_out == measures.held_out


def test_a_failed_gate_exits_1_and_holds_until_other_gates_are_given(cli, model, pairs):
    command = ["evaluate", model, "--probe", pairs, "--no-beat-frequencies"]
    failed = cli(*command, "--gates", "pares > 1")
    assert failed.returncode == 1 and "pares > 1" in failed.stderr
    assert [gate.passed for gate in Artifact.open(model).manifest.measured.evaluation.gates] == [True, False]
    assert cli(*command).returncode == 1
    assert cli(*command, "--gates", "pares <= 100%").returncode == 0


def test_an_untrained_model_does_not_beat_word_frequencies(bert_folder, tmp_path):
    measures = evaluate(bert_folder, data=view_of(tmp_path, text=["la casa de mi madre"] * 20), words=10)
    assert {gate.name: gate.passed for gate in measures.gates} == {
        "reloads in stock transformers": True,
        "beats word frequencies": False,
    }
    assert beats_frequencies(measures.held_out.model_copy(update={"loss": 0.1}), None).passed
    assert not (bert_folder / "hubkit.json").exists()


def test_a_gate_that_cannot_be_judged_fails():
    assert not meets("gramar >= 0.1", {"grammar": 0.9}).passed
    assert not meets("loss < 5", {"loss": math.nan}).passed
    assert not beats_frequencies(None, None).passed
    assert meets("grammar >= 70%", {"grammar": 0.7}).passed


def test_the_reload_gate_fails_where_the_files_give_another_answer_or_none(bert_folder, tmp_path):
    subject = EvaluatedModel.open(shutil.copytree(bert_folder, tmp_path / "model"))
    config = json.loads((tmp_path / "model" / "config.json").read_bytes())
    for change in ({"hidden_act": "tanh"}, {"model_type": "unheard-of"}):
        (tmp_path / "model" / "config.json").write_text(json.dumps(config | change), encoding="utf-8")
        assert not reloads(subject).passed


def test_bits_per_byte_counts_the_same_words_and_bytes_under_any_tokenizer(bert_folder, bytes_folder, tmp_path):
    texts = ["la enfermera llegó " * 20, "mi madre " * 20]
    view = view_of(tmp_path, text=texts, variety=["es-ES", "es-MX"], source=["a", "a"])
    for folder, tokens in ((bert_folder, 4), (bytes_folder, 20)):
        scorer = EvaluatedModel.open(folder).scorer
        for parameter in scorer.model.parameters():
            parameter.data.zero_()  # every token is now equally likely
        costs = measure_words(scorer, view, "test", 1000)
        assert costs.sample.weights.sum() == len("".join(texts).encode())
        assert (list(costs.varieties), list(costs.sources)) == (["es-ES", "es-MX"], ["a"])
        spaceless_start = folder is bytes_folder  # the first word of a text has no space to spell
        expected = (20 * tokens - spaceless_start) * math.log2(len(scorer.tokenizer)) / len(texts[0].encode())
        assert costs.varieties["es-ES"].mean().value == pytest.approx(expected, rel=1e-4)


def test_models_with_different_tokenizers_are_compared_on_the_same_words(bert_folder, bytes_folder, tmp_path):
    view = view_of(tmp_path, text=["la casa de mi madre", "el enfermero llegó hoy", "mi casa"])
    (figure,) = compare_models([bert_folder, bytes_folder], data=view).figures
    assert figure.differences[0].value == pytest.approx(figure.scores[1].value - figure.scores[0].value)
    assert figure.differences[0].low < figure.differences[0].value < figure.differences[0].high


def test_a_wrong_call_is_refused_before_anything_is_written(model, bert_folder, tmp_path):
    before = (model / "hubkit.json").read_bytes()
    for options, message in [
        ({"probe": ["gender", "genre"]}, "neither a file nor a probe"),
        ({"gates": ["grammar is good"]}, "not written like"),
        ({"data": view_of(tmp_path, "train", text=["la casa"])}, "no test or validation split"),
    ]:
        with pytest.raises(HubkitError, match=message):
            evaluate(model, **options)
    assert (model / "hubkit.json").read_bytes() == before
    with pytest.raises(HubkitError, match="nothing to measure"):
        evaluate(bert_folder)


def test_weights_changed_by_hand_get_no_results(model, pairs):
    weights = (model / "model.safetensors").read_bytes()
    (model / "model.safetensors").write_bytes(weights[:-4] + b"\1\0\0\0")
    with pytest.raises(HubkitError, match="changed after training"):
        evaluate(model, probe=pairs)


def test_a_task_is_fine_tuned_and_can_be_gated(model, tmp_path):
    rows = "".join(f"La casa {n} es grande.,casa\nEl perro {n} come pan.,perro\n" for n in range(60))
    (tmp_path / "temas.csv").write_text(f"text,label\n{rows}", encoding="utf-8")
    task = build_dataset(
        tmp_path / "temas.csv", out=tmp_path / "temas", language="es", license="mit", task="classification"
    )
    measures = evaluate(model, task=task, seeds=2, epochs=1, gates=["temas > 1", "temas >= 0"])
    assert len(measures.tasks[0].by_seed) == 2
    assert [gate.passed for gate in measures.gates[-2:]] == [False, True]


def test_a_misspelt_gate_can_be_removed_from_the_command_line(cli, tiny_model, tmp_path):
    model = shutil.copytree(tiny_model, tmp_path / "gated")
    assert cli("evaluate", model, "--gates", "los < 9").returncode == 1
    assert cli("evaluate", model, "--gates", "none").returncode == 0
    assert cli("card", "check", model).returncode == 0


def test_a_probe_is_worded_in_the_user_s_language(cli, bert_folder, monkeypatch):
    monkeypatch.setenv("HUBKIT_LANG", "es")
    printed = cli("evaluate", bert_folder, "--probe", "varieties").stdout
    assert "España" in printed and not any(words in printed for words in ("Share of", "Model-written", "Spain"))
