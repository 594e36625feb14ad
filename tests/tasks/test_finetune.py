import json

import pytest
import torch
import transformers
from task_fixtures import make_rows, task_view

import hubkit
from hubkit.core.errors import HubkitError

QUICK = {"seeds": 1, "epochs": 8, "learning_rate": 5e-3, "precision": "fp32"}
LONG = "hoy dijo que la casa fue " * 20


@pytest.fixture(scope="module")
def tuned(encoder_folder, tmp_path_factory):
    made = {}

    def model_for(task):
        if task not in made:
            folder = tmp_path_factory.mktemp(task)
            made[task] = hubkit.finetune(encoder_folder, task_view(folder, task), out=folder / "model", **QUICK)
        return made[task]

    return model_for


@pytest.mark.parametrize("task", ["classification", "pairs", "regression", "tagging", "qa"])
def test_each_task_is_learnt_and_reaches_the_card(tuned, task):
    artifact = tuned(task)
    result = artifact.manifest.measured.finetuning
    assert (result.task, result.split, result.rows, result.collapsed_runs) == (task, "test", 30, 0)
    assert result.scores[result.metric].value > 0.85 > min(result.baselines.values())
    assert "model-index" in (artifact.path / "README.md").read_text(encoding="utf-8")
    assert str(artifact.path.parent) not in (artifact.path / "hubkit.json").read_text(encoding="utf-8")


def test_stock_transformers_gives_the_reported_score_with_named_labels(tuned):
    artifact, rows = tuned("classification"), make_rows("classification", 30, "test")
    found = transformers.pipeline("text-classification", str(artifact.path))([row["text"] for row in rows])
    right = sum(one["label"] == row["label"] for one, row in zip(found, rows, strict=True))
    assert right / 30 == artifact.manifest.measured.finetuning.scores["accuracy"].value
    best = hubkit.predict(artifact, rows[0]["text"])[0]
    assert (best.label, best.probability) == (found[0]["label"], pytest.approx(found[0]["score"], abs=1e-5))


def test_a_stock_regression_answers_in_the_labels_units(tuned):
    path, text = tuned("regression").path, "hoy fue estupendo la casa"
    inputs = transformers.AutoTokenizer.from_pretrained(path)(text, return_tensors="pt")
    with torch.no_grad():
        value = transformers.AutoModelForSequenceClassification.from_pretrained(path)(**inputs).logits.item()
    assert value == pytest.approx(2000, abs=250)
    assert hubkit.predict(path, text)[0].value == pytest.approx(value, rel=1e-4)


def test_an_entity_and_an_answer_are_found_far_past_the_models_length(tuned):
    text = f"{LONG}en Ñuñoa hoy"
    [entity] = hubkit.predict(tuned("tagging"), text)
    assert (entity.label, entity.text, text[entity.start : entity.end]) == ("LOC", "Ñuñoa", "Ñuñoa")
    [answer] = hubkit.predict(tuned("qa"), "que fue", context=f"{LONG}muy estupendo hoy")
    assert (answer.text, answer.start) == ("estupendo", len(LONG) + 4)


@pytest.mark.parametrize(
    ("task", "text", "options", "message"),
    [
        ("qa", "que fue", {}, "--context"),
        ("pairs", "hoy", {}, "give the second with --pair"),
        ("classification", "hoy", {"pair": "ayer"}, "leave out --pair"),
        ("classification", " ", {}, "no text"),
        ("classification", "ni\udcf1o", {}, "not valid Unicode"),
        (None, "hoy", {}, "has not learnt a task"),
    ],
)
def test_a_wrong_call_to_predict_says_what_to_do(tuned, encoder_folder, task, text, options, message):
    with pytest.raises(HubkitError, match=message):
        hubkit.predict(tuned(task) if task else encoder_folder, text, **options)


def test_the_commands_go_from_a_table_to_a_prediction(cli, encoder_folder, tmp_path, monkeypatch):
    lines = [f"{row['text']},{row['label']}" for row in make_rows("classification", 150, 0)]
    (tmp_path / "frases.csv").write_text("\n".join(["text,label", *lines]), encoding="utf-8")
    about = {"task": "classification", "language": "es", "license": "cc-by-nc-4.0"}
    dataset, out = hubkit.build_dataset(tmp_path / "frases.csv", out=tmp_path / "frases", **about), tmp_path / "model"
    command = [
        "finetune",
        encoder_folder,
        dataset.path,
        "--out",
        out,
        "--seeds",
        2,
        "--epochs",
        5,
        "--learning-rate",
        0.005,
    ]
    done = cli(*command)
    assert done.returncode == 0 and "majority baseline" in done.stdout
    assert json.loads(cli("predict", out, "hoy fue horrible la casa", "--json").stdout)[0]["label"] == "neg"
    assert "neg" in cli("predict", out, "hoy fue horrible la casa").stdout

    monkeypatch.setattr("hubkit.training.run.fit", lambda *_: pytest.fail("it trained again"))
    assert json.loads(cli(*command, "--json").stdout)["inputs"]["dataset"]["license"] == "cc-by-nc-4.0"
    refused = cli("finetune", out, dataset.path, "--out", out)
    assert refused.returncode == 2 and "would be lost" in refused.stderr


def test_overlap_with_the_pretraining_corpus_is_counted(encoder_folder, tmp_path):
    copied = [row["text"] for row in make_rows("classification", 30, "test") if len(row["text"].split()) == 9][:2]
    assert len(copied) == 2
    lines = [json.dumps({"text": text}) for text in [*copied, "Un texto distinto, que no está en ninguna prueba."]]
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus" / "train.jsonl").write_text("\n".join(lines), encoding="utf-8")
    view = task_view(tmp_path, "classification")
    artifact = hubkit.finetune(
        encoder_folder, view, out=tmp_path / "model", seeds=1, epochs=1, corpus=tmp_path / "corpus"
    )
    assert artifact.manifest.measured.finetuning.pretraining_overlap == 2
