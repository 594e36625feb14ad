"""What an earlier release stored, from `make.py`, still opens whole. A failure here breaks users' files."""

import json
import shutil
from pathlib import Path

import pytest

import hubkit
from hubkit.cards.subject import effort_of
from hubkit.core.artifact import Artifact
from hubkit.corpus.view import open_dataset
from hubkit.tokenizer.loading import load_tokenizer

ARTIFACTS = ["dataset", "survey", "tasks/temas", "tokenizer", "model", "classifier"]


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.zip")), ids=lambda archive: archive.stem, autouse=True)
def stored(request, tmp_path, monkeypatch):
    shutil.unpack_archive(request.param, tmp_path / "mis años de trabajo")
    monkeypatch.chdir(tmp_path / "mis años de trabajo")


def skip_without(name):
    if not Path(name).exists():
        pytest.skip(f"this archive has no {name}")


def read_json(name):
    return json.loads(Path(name).read_bytes())


def holds(now, then):
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def states():
    return {file: (file.stat().st_ino, file.stat().st_mtime_ns) for file in Path().rglob("*.safetensors")}


@pytest.mark.parametrize("name", ARTIFACTS)
def test_an_artifact_opens_with_all_that_it_recorded(name):
    skip_without(name)
    artifact = Artifact.open(name)
    assert not artifact.changed_files()
    stored = read_json(f"{name}/hubkit.json")
    if dataset := artifact.manifest.measured.dataset:  # format 2 keeps the names of unused files out of the manifest
        unused = stored["measured"]["dataset"].pop("unused_files")
        stored["format_version"] = 2
        artifact.save_manifest()
        assert Artifact.open(name).manifest.measured.dataset.unused_files == unused
        assert dataset.left_out.get("unused_file", 0) == len(unused)
        assert not any(file in Path(name, "hubkit.json").read_text(encoding="utf-8") for file in unused)
    assert holds(artifact.manifest.model_dump(mode="json"), stored)


@pytest.mark.parametrize("name", ARTIFACTS)
def test_its_card_is_written_again_with_no_new_fault(name, cli):
    skip_without(name)
    assert cli("card", name).returncode == 0
    # These two models are too narrow to have learnt anything.
    known = {"model": ["word frequencies"], "classifier": ["one answer"]}.get(name, [])
    faults = [line for line in cli("card", "check", name).stdout.splitlines() if line.startswith("must fix")]
    assert all(words in fault for words, fault in zip(known, faults, strict=True))
    assert "Una línea añadida a la ficha." in Path("model/README.md").read_text(encoding="utf-8")


def test_each_gives_what_it_gave():
    expected = read_json("expected.json")
    sentence = expected["sentence"]
    for name in ("dataset", "tasks/temas"):
        sizes = read_json(f"{name}/hubkit.json")["measured"]["dataset"]["splits"]
        assert [open_dataset(name).table(split).num_rows for split in sizes] == [s["rows"] for s in sizes.values()]
    assert load_tokenizer("tokenizer").tokenizer(sentence).input_ids == expected["ids"]
    assert hubkit.score("model", [sentence])[0].score == pytest.approx(expected["score"], abs=0.01)
    assert hubkit.predict("classifier", sentence)[0].label == expected["label"]


def test_its_recipe_runs_and_no_finished_model_is_trained_again():
    before = states()
    result = hubkit.run_recipe("recipe.yaml", out=".")
    hubkit.finetune("model", "tasks/temas", out="classifier", epochs=1, seeds=1, precision="fp32")
    assert states() == before
    assert [probe.name for probe in result.evaluation.probes] == ["gender"]


def test_it_can_still_be_pushed(hub):
    hubkit.push("dataset", "org/corpus")
    assert set(read_json("dataset/hubkit.json")["files"]) < set(hub.repo("org/corpus", "dataset").files)


def test_its_unfinished_run_goes_on_from_the_checkpoint(capsys):
    model = hubkit.train("dataset", out="unfinished", from_model="model", steps=4, precision="fp32")
    assert "Going on from step 2." in capsys.readouterr().err
    assert model.manifest.measured.training.steps == 4
    assert len((model.path / ".hubkit" / "losses.jsonl").read_bytes().splitlines()) == 4


@pytest.mark.parametrize("out", ["scratch", "tuning"])
def test_its_paused_run_ends_on_the_losses_of_an_unbroken_one(out, capsys):
    skip_without("paused.json")
    function, arguments, options, losses = read_json("paused.json")[out]
    model = getattr(hubkit, function)(*arguments, out=out, **options)
    assert "Going on from step 1." in capsys.readouterr().err
    assert [loss for _, loss in effort_of(model.manifest).loss_curve] == pytest.approx(losses, abs=0.002)


def test_a_side_column_that_it_stored_is_still_there():
    skip_without("survey")
    assert set(open_dataset("survey").table("train")["ciudad"].to_pylist()) == {"Lima"}
