import evaluate
import pytest
import transformers
from task_fixtures import make_rows, make_view, task_view

from hubkit.core.errors import HubkitError
from hubkit.tasks.assess import assess_task
from hubkit.tasks.base import task_for
from hubkit.tasks.data import read_task
from hubkit.tasks.settings import TaskSettings
from hubkit.tasks.tuner import Trial, Tuner, default_rate, load_encoder, train

QUICK = {"epochs": 6, "learning_rate": 5e-3, "precision": "fp32"}


def test_several_seeds_stand_beside_the_baselines(encoder_folder, tmp_path):
    result = assess_task(encoder_folder, task_view(tmp_path, "classification"), seeds=2, untrained=True, **QUICK)
    score = result.scores[result.metric]
    assert len(result.by_seed) == 2 and score.value == pytest.approx(sum(result.by_seed) / 2)
    assert 0.8 < score.value <= score.high and score.low < score.value
    assert list(result.baselines) == ["majority", "tf-idf", "untrained"]
    assert result.baselines["majority"] == pytest.approx(1 / 6) and result.baselines["tf-idf"] == 1
    assert (result.collapsed_runs, result.train_overlap, result.pretraining_overlap) == (0, 0, None)


@pytest.mark.parametrize("task", ["classification", "regression", "tagging", "qa"])
def test_every_reported_score_is_what_the_evaluate_module_computed(task, encoder_folder, tmp_path, monkeypatch):
    compute = evaluate.Metric.compute

    def marked(module, **given):
        """Its scores, replaced by one that no counting would give."""
        return dict.fromkeys(compute(module, **given), 0.125)

    monkeypatch.setattr(evaluate.Metric, "compute", marked)
    result = assess_task(encoder_folder, task_view(tmp_path, task), seeds=1, steps=1, untrained=True)
    assert {*(score.value for score in result.scores.values()), *result.by_seed, *result.baselines.values()} == {0.125}


def test_a_constant_predictor_is_flagged(encoder_folder, tmp_path, capsys):
    view = task_view(tmp_path, "classification")
    result = assess_task(encoder_folder, view, seeds=2, epochs=2, learning_rate=0.9, precision="fp32")
    assert result.collapsed_runs == 2
    assert result.scores["accuracy"].value == pytest.approx(1 / 3)
    assert "2 of 2 runs on prueba collapsed" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("task", "predictions", "targets", "expected"),
    [
        ("classification", ["a"] * 99 + ["b"], ["a", "b"] * 50, True),
        ("classification", ["a"] * 99 + ["b"], ["a"] * 99 + ["b"], False),
        ("tagging", [["O", "O"]], [["O", "B-LOC"]], True),
        ("regression", [3.0, 3.001], [1.0, 5.0], True),
        ("regression", [2.0, 3.0], [1.0, 5.0], False),
        ("qa", ["", ""], [["Lima"], ["Quito"]], True),
    ],
)
def test_collapse_is_judged_against_the_variety_of_the_answers(task, predictions, targets, expected):
    assert task_for(task).collapsed(predictions, targets) is expected


def test_validation_alone_chooses_the_epoch(encoder_folder, tmp_path):
    rows, settings = make_rows("classification", 30, 1), TaskSettings(**QUICK)
    wrong = [{**row, "label": rows[number - 1]["label"]} for number, row in enumerate(rows)]
    data = read_task(
        make_view(tmp_path, train=make_rows("classification", 96, 0), validation=wrong, test=rows), settings
    )
    tuner = Tuner(load_encoder(encoder_folder), data, settings)
    trained = tuner.run(Trial(0))
    model, on_validation = trained.model, trained.on_validation
    kept = tuner.predict(model, data.validation, tuner.validation)
    assert tuner.main_score(kept, data.validation) == on_validation > 0
    assert tuner.main_score(tuner.predict_test(model)["model"], data.test) < 0.8


def test_the_same_seed_gives_the_same_result_and_a_leak_is_counted(encoder_folder, tmp_path, capsys):
    train = make_rows("regression", 40, 0)
    view = make_view(
        tmp_path, train=train, validation=make_rows("regression", 6, 1), test=train[:4] + make_rows("regression", 6, 2)
    )
    first, second = (assess_task(encoder_folder, view, seeds=1, epochs=1) for _ in range(2))
    first.training.effort = second.training.effort = None  # its seconds differ
    assert first == second and first.train_overlap == 4
    assert "4 of the 10 test rows of prueba are in the train split" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("layers", "width", "low", "high"), [(2, 64, 5e-4, 1e-3), (4, 256, 5e-4, 1e-3), (12, 768, 3e-5, 5e-5)]
)
def test_the_rate_suits_the_model(layers, width, low, high):
    assert low <= default_rate(transformers.RobertaConfig(num_hidden_layers=layers, hidden_size=width)) <= high


def test_a_length_past_the_models_is_refused(encoder_folder, tmp_path):
    with pytest.raises(HubkitError, match="32 tokens at most"):
        assess_task(encoder_folder, task_view(tmp_path, "qa"), length=64)


@pytest.mark.parametrize("scale", [1e-3, 5])
def test_a_regression_that_ranks_rightly_on_the_wrong_scale_is_put_on_the_labels(
    encoder_folder, tmp_path, monkeypatch, scale
):
    def off_scale(*given):
        trained = train(*given)
        for weight in trained.model.classifier.out_proj.parameters():
            weight.data *= scale
        return trained

    monkeypatch.setattr("hubkit.tasks.tuner.train", off_scale)
    options = {"seeds": 1, "epochs": 8, "learning_rate": 5e-3, "precision": "fp32"}
    result = assess_task(encoder_folder, task_view(tmp_path, "regression"), **options)
    assert not result.collapsed and result.scores["rmse"].value < 200  # the labels' own spread is 408


def test_a_translator_that_writes_one_text_for_most_rows_has_collapsed():
    rows = [f"frase {number}" for number in range(10)]
    assert task_for("parallel").collapsed(["sí"] * 6 + list("abcd"), rows)
    assert not task_for("parallel").collapsed(["sí"] * 3 + list("abcdefg"), rows)
