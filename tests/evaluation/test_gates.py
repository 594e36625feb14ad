import shutil

import pytest
import torch
import transformers
from card_subjects import make_model
from safetensors.torch import load_file, save_file

from hubkit import HubkitError
from hubkit.core.gates import failed_without_evaluating, judge
from hubkit.core.measures.evaluation import EvaluationMeasures
from hubkit.core.measures.tasks import COPY
from hubkit.core.task_schemas import SCHEMAS
from hubkit.evaluation.reloading import reloads
from hubkit.evaluation.request import EvaluatedModel, Request
from hubkit.evaluation.settings import EvaluationSettings
from hubkit.languages.catalogues import english_phrases
from hubkit.tasks.base import ALL_ROWS, task_for

HEADS = {"tagger": ("TokenClassification", 3), "qa": ("QuestionAnswering", 2), "value": ("SequenceClassification", 1)}


@pytest.mark.parametrize("kind", ["bert", "gpt", "gru", "bart", "classifier", *HEADS])
def test_each_kind_reloads_until_its_files_give_another_answer(kind, request, tmp_path):
    folder = shutil.copytree(request.getfixturevalue(f"{'bert' if kind in HEADS else kind}_folder"), tmp_path / "m")
    if kind in HEADS:
        head, labels = HEADS[kind]
        config = transformers.AutoConfig.from_pretrained(folder, num_labels=labels)
        getattr(transformers, f"BertFor{head}")(config).save_pretrained(folder)
    subject = EvaluatedModel.open(folder)
    gate = reloads(subject)
    assert gate.passed and gate.detail == english_phrases("cards")[f"gate_detail.{gate.detail_key}"].format(
        **gate.detail_values
    )
    torch.manual_seed(0)
    weights = {name: value + torch.randn_like(value) for name, value in load_file(folder / "model.safetensors").items()}
    save_file(weights, tmp_path / "other", {"format": "pt"})
    (tmp_path / "other").replace(folder / "model.safetensors")
    assert reloads(subject).detail_key == "reload_differs"


def test_a_recipe_s_misspelt_figure_is_refused_with_no_model():
    def read(*gates):
        return Request.read(EvaluationSettings.parse({"probe": "grammar", "gates": gates}), "es")

    assert read("grammar >= 0.7", "grammar.competence > 60%", "bits_per_byte < 2").probes
    with pytest.raises(HubkitError, match="did you mean grammar"):
        read("gramar >= 0.7")
    with pytest.raises(HubkitError, match="add its probe"):
        read("social < 0.6")


def test_the_metrics_that_a_gate_may_name_are_those_that_tasks_measure():
    rows = {"regression": ([1], [1]), "tagging": ([["B-X"]], [["B-X"]]), "qa": (["a"], [["a"]])}
    for name, schema in SCHEMAS.items():
        assert tuple(task_for(name).scorer(*rows.get(name, (["a"], ["a"])))(ALL_ROWS)) == schema.metrics


@pytest.mark.parametrize(
    ("result", "failed"),
    [
        ({"collapsed": True, "collapsed_runs": 1}, ["has not collapsed"]),
        ({"baselines": {COPY: 0.71}}, ["beats copying the input"]),
        ({"collapsed_runs": 1, "baselines": {COPY: 0.7}}, []),
    ],
)
def test_a_fine_tuning_that_cannot_be_pushed_fails_a_gate(result, failed, tmp_path):
    model = make_model(tmp_path / "model")
    measured = model.manifest.measured
    measured.training, measured.finetuning = None, measured.evaluation.tasks[0].model_copy(update=result)
    gates = judge(measured, EvaluationMeasures(weights_sha256="0" * 64), beat_frequencies=False)
    assert [gate.name for gate in failed_without_evaluating(measured)] == failed
    assert [gate.name for gate in gates if not gate.passed] == failed
