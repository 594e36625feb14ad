"""Students, trimmed models and fine-tunings go through the same workflows as pretraining."""

import json
import shutil

import pytest
from communities import ORG, edit, write_recipe
from kinds import publish_as, write_sources

import hubkit

TUNED = {"steps": 3, "seeds": 2, "learning_rate": 0.01, "precision": "fp32", "test_rows": 12}


@pytest.fixture
def nights(home, cli):
    edit(home / "community.yaml", lambda settings: settings.update(catalog=None))

    def run(most, between=lambda: None):
        assert cli("community", "publish").returncode == 0
        for night in range(1, most + 1):
            shutil.rmtree(home / "out", ignore_errors=True)
            done = cli("community", "train", "cuentos")
            assert done.returncode == 0, done.stderr
            if hubkit.community_status()[0].model == "done":
                return night
            between()
        raise AssertionError("The run did not end")

    return run


def test_a_chain_is_checked_planned_and_sliced_to_the_weights_of_one_run(
    home, hub, cli, nights, tiny_model, sample_texts
):
    write_sources(home / "recipes", sample_texts)
    publish_as(hub, "fuentes/base", tiny_model)
    topics = {"sources": "temas.csv", "task": "classification", "language": "es", "license": "mit"}
    recipe = write_recipe(
        home,
        trim={"from": "fuentes/base"},
        model={"steps": 2, "layers": None, "width": None, "vocab_size": None, "learning_rate": None},
        evaluation={"probe": []},
        finetune=TUNED | {"steps": 25, "dataset": topics},
        push={"finetuned": f"{ORG}/temas"},
    )
    checked = cli("community", "check")
    assert checked.returncode == 0 and (home / "out/.check/cuentos/finetuned").is_dir(), checked.stdout
    plan = hubkit.plan_recipe(recipe, trial=0.1)
    assert 0 < plan.finetuning_hours < plan.hours
    whole = hubkit.run_recipe(recipe, out=home.parent / "whole").finetuned

    def finish_on_the_fourth():
        begun.append(sorted(hub.repo(f"{ORG}/temas-training-state").files))
        if len(begun) == 3:
            edit(home / "community.yaml", lambda settings: settings["training"].update(slice="1h"))

    begun = []
    assert nights(4, finish_on_the_fourth) == 4
    assert any(name.startswith("finetuning/step-") for name in begun[-1])
    assert not any(name.startswith("training/") for name in begun[-1])
    proposed = hub.repo(f"{ORG}/temas").at("refs/pr/1").files
    assert proposed["model.safetensors"] == (whole.path / "model.safetensors").read_bytes()
    assert f"base_model: {ORG}/cuentos-roberta\n".encode() in proposed["README.md"]


def test_a_student_keeps_the_teacher_that_it_began_with(home, hub, cli, nights, tiny_model):
    publish_as(hub, "fuentes/maestro", tiny_model)
    teacher = hub.repo("fuentes/maestro")
    began = teacher.at("main").sha
    edit(home / "community.yaml", lambda settings: settings["training"].update(revisions=True))
    own = dict.fromkeys(["layers", "width", "vocab_size"]) | {"steps": 60, "length": 64, "batch_size": 16}
    write_recipe(home, model=own | {"teacher": teacher.id}, evaluation={"probe": []})
    assert cli("community", "check").returncode == 0

    def move_on():
        teacher.commit({"model.safetensors": b"moved on"})
        edit(home / "community.yaml", lambda settings: settings["training"].update(slice="1h"))

    assert nights(2, move_on) == 2
    student = hub.repo(f"{ORG}/cuentos-roberta")
    assert json.loads(student.at("refs/pr/1").files["hubkit.json"])["inputs"]["teacher"]["revision"] == began
    assert json.loads(student.at("step-1").files["config.json"])["num_hidden_layers"] == 1


@pytest.mark.parametrize("start", [{}, {"width": 64, "layers": 1}])
def test_a_student_is_planned_with_its_teachers_length(start, tiny_model, tiny_corpus, tmp_path):
    model = {"data": str(tiny_corpus), "teacher": str(tiny_model), "steps": 1000, "precision": "fp32", **start}
    (tmp_path / "student.yaml").write_text(json.dumps({"model": model}), encoding="utf-8")
    # A thousand steps get batches of 32 blocks of 64 tokens.
    assert hubkit.plan_recipe(tmp_path / "student.yaml", trial=0.01).tokens == 1000 * 32 * 64
