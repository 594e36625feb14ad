"""No command that trains replaces earlier work unasked."""

import json

import pytest
from small_runs import SMALL, as_flags, view_of
from task_fixtures import task_view

import hubkit
from hubkit.core.artifact import Artifact, work_folder


@pytest.fixture
def commands(tiny_corpus, tiny_tokenizer, tiny_model, tmp_path):
    """Each command, up to the value of one of its settings."""
    task_view(tmp_path, "classification")
    return {
        "train": ["train", tiny_corpus, "--tokenizer", tiny_tokenizer, *as_flags(SMALL), "--steps"],
        "finetune": ["finetune", tiny_model, tmp_path / "prueba", "--seeds", 1, "--precision", "fp32", "--steps"],
        "trim": ["trim", tiny_model, tiny_corpus, "--min-count"],
        "tokenizer": ["tokenizer", "train", tiny_corpus, "--min-frequency"],
    }


@pytest.mark.parametrize("name", ["train", "finetune", "trim", "tokenizer"])
def test_other_settings_are_refused_by_name_until_replace_is_given(name, commands, cli, tmp_path):
    command, out = commands[name], tmp_path / "out"
    setting = command[-1][2:].replace("-", "_")
    assert cli(*command, 3, "--out", out).returncode == 0
    before = Artifact.open(out)
    refused = cli(*command, 9, "--out", out)
    assert refused.returncode == 2 and f"setting {setting} (3 then, 9 now)" in refused.stderr
    assert Artifact.open(out) == before and not before.changed_files()
    assert cli(*command, 9, "--out", out, "--replace").returncode == 0
    assert Artifact.open(out).manifest.settings == before.manifest.settings | {setting: 9}
    assert cli(*command, 9, "--out", out).returncode == 0


@pytest.mark.parametrize("name", ["train", "finetune"])
def test_a_paused_run_is_dropped_only_on_request(name, commands, cli, tmp_path):
    def step(steps, *flags):
        done = cli(*commands[name], steps, "--out", tmp_path / "out", "--stop-after", 0.001, "--json", *flags)
        return json.loads(done.stdout)["step"] if done.returncode == 0 else done.stderr

    assert step(5) == 1
    assert "steps (5 then, 6 now)" in step(6)
    assert [step(5, "--replace"), step(6, "--replace"), step(6)] == [2, 1, 2]


def test_other_data_and_edited_files_are_refused_and_a_missing_file_is_made_again(tiny_corpus, tmp_path):
    out = hubkit.train_tokenizer(tiny_corpus, out=tmp_path / "out").path
    with pytest.raises(hubkit.HubkitError, match="another dataset; setting seed"):
        hubkit.train_tokenizer(view_of(tmp_path, train=["otra cosa"]), out=out, seed=1)
    (out / "merges.txt").write_text("mine", encoding="utf-8")
    with pytest.raises(hubkit.HubkitError, match=r"merges\.txt changed"):
        hubkit.train_tokenizer(tiny_corpus, out=out)
    (out / "merges.txt").unlink()
    assert not hubkit.train_tokenizer(tiny_corpus, out=out).changed_files()


def test_a_recipe_replaces_its_finished_models_and_no_paused_run(tiny_corpus, tmp_path):
    def run(vocab_size, steps, **more):
        model = {"data": str(tiny_corpus), "steps": steps, **SMALL, **more}
        recipe = {"tokenizer": {"vocab_size": vocab_size}, "model": model}
        recipe["evaluation"] = {"words": 10, "beat_frequencies": False}
        (tmp_path / "recipe.yaml").write_text(json.dumps(recipe), encoding="utf-8")
        return hubkit.run_recipe(tmp_path / "recipe.yaml", out=tmp_path / "out")

    run(300, 1)
    assert run(310, 2).model.manifest.measured.tokenizer.vocab_size == 310
    assert run(310, 3, stop_after=0.001).paused.step == 1
    with pytest.raises(hubkit.HubkitError, match="unfinished run had another setting steps"):
        run(310, 4)
    assert any(work_folder(tmp_path / "out" / "model", "training").glob("step-*"))
    with pytest.raises(hubkit.HubkitError, match=r"no setting model\.replace"):
        run(310, 3, replace=True)
