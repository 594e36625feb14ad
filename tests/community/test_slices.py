import io
import json
import shutil
import zipfile
from functools import partial
from types import SimpleNamespace

import pytest
from communities import MODEL, ORG, edit, write_recipe
from stand_in.routes import WRITE_TOKEN

import hubkit
from hubkit.community import train as training
from hubkit.community.repository import Community
from hubkit.community.state import StoredRun
from hubkit.community.train import train
from hubkit.core.errors import CheckFailed
from hubkit.hub import retries

REPO, STATE = f"{ORG}/cuentos-roberta", f"{ORG}/cuentos-roberta-training-state"


@pytest.fixture
def published(home, cli):
    edit(home / "community.yaml", lambda settings: settings.update(catalog=None))
    write_recipe(home, model={})
    assert cli("community", "publish").returncode == 0


@pytest.fixture
def night(home, cli, published):
    """What the Train workflow does, on a fresh disk. It gives None where the GPU job would not start."""

    def run():
        shutil.rmtree(home / "out", ignore_errors=True)
        name = json.loads(cli("community", "decide", "--json").stdout)["recipe"]
        return name and cli("community", "train", name)

    return run


def configure(home, **changes):
    edit(home / "community.yaml", lambda settings: settings["training"].update(changes))


def status():
    [found] = hubkit.community_status()
    return found.model, found.step


def checkpoints(hub):
    return sorted({int(name.split("/")[1][5:]) for name in hub.repo(STATE).files if "/step-" in name})


def test_three_slices_end_on_the_weights_of_one_run_and_a_fourth_does_nothing(home, hub, cli, night, tmp_path):
    data = hub.repo(f"{ORG}/cuentos", "dataset")
    began = data.at("main").sha
    whole = hubkit.train(data.id, out=tmp_path / "whole", **MODEL)
    assert night().returncode == 0 and status() == ("training", 1) and hub.repo(STATE).private

    write_recipe(home, model={}, dataset={"validation": 0.3})  # the dataset moves on in mid-run
    assert cli("community", "publish").returncode == 0 and data.at("main").sha != began
    assert night().returncode == 0 and status() == ("training", 2)
    assert night().returncode == 0 and status() == ("done", 3)
    proposed = hub.repo(REPO).at("refs/pr/1").files
    assert proposed["model.safetensors"] == (whole.path / "model.safetensors").read_bytes()
    assert json.loads(proposed["hubkit.json"])["inputs"]["dataset"]["revision"] == began
    assert "README.md" in proposed and not hub.repo(REPO).commits and not checkpoints(hub)

    hub.requests.clear()
    assert night() is None and "\nrecipe=\n" in (tmp_path / "outputs").read_text(encoding="utf-8")
    assert cli("community", "train", "cuentos").returncode == 0
    assert {request.method for request in hub.requests} <= {"GET", "HEAD"}


def test_storage_is_bounded_and_a_damaged_checkpoint_falls_back(home, hub, night):
    write_recipe(home, model={"steps": 9})
    for _ in range(3):
        night()
    repo = hub.repo(STATE)
    assert checkpoints(hub) == [2, 3] and len(repo.by_sha) == 1
    name = "training/step-0000000003/tensors.safetensors"
    good = repo.files[name]
    repo.commit({name: good[:-9]})
    assert "passed over" in night().stderr
    assert status() == ("training", 3) and repo.files[name] == good


def test_an_upload_that_dies_leaves_the_last_checkpoint_usable(hub, night, monkeypatch):
    monkeypatch.setattr(retries, "sleep", lambda seconds: None)
    night()
    hub.intercept(f"POST .*{STATE}/commit/", lambda proceed: None, times=retries.ATTEMPTS, skip=1)
    assert night().returncode == 2 and status() == ("training", 1) and checkpoints(hub) == [1]
    hub.intercept(f"POST .*{STATE}/commit/", lambda proceed: proceed() and None, skip=1)  # lands, unanswered
    assert "Going on from step 1" in night().stderr and status() == ("training", 2)


def test_two_runs_cannot_both_advance(hub, published):
    community = Community.open()
    entry = community.entry("cuentos")
    first, rival = StoredRun.open(entry), StoredRun.open(entry)
    training.claim(entry, first)
    with pytest.raises(CheckFailed, match="taken over"):
        training.claim(entry, rival)
    later = StoredRun.open(entry)
    training.claim(entry, later)
    with pytest.raises(CheckFailed, match="taken over"):
        training.run_slice(community, entry, first)
    assert not checkpoints(hub)
    assert training.run_slice(community, entry, later).step == 1


def test_a_failed_gate_is_not_retried_until_the_recipe_changes(home, hub, night):
    configure(home, slice="1h", save_every=0.001)
    write_recipe(home, model={}, evaluation={"gates": ["loss < 0.1"]})
    failed = night()
    assert failed.returncode == 1 and "Saved step 2" in failed.stderr and ("model", REPO) not in hub.repos
    assert status() == ("failed", 3) and night() is None
    write_recipe(home, model={})
    again = night()
    assert again.returncode == 0 and "Training a" not in again.stderr and hub.repo(REPO).pull_requests


def test_a_card_that_cannot_be_published_is_not_retried_either(home, hub, night):
    configure(home, slice="1h")
    write_recipe(home, model={"learning_rate": 10.0}, evaluation={"beat_frequencies": False})
    assert night().returncode == 1 and status()[0] == "failed" and night() is None


def test_changed_settings_never_discard_a_run_unasked(home, hub, cli, night):
    night()
    write_recipe(home, model={"seed": 1})
    assert night() is None and cli("community", "decide").returncode == 1 and status() == ("changed", 1)
    assert cli("community", "train", "cuentos").returncode == 2 and checkpoints(hub) == [1]
    assert cli("community", "train", "cuentos", "--action", "restart").returncode == 0 and status() == ("training", 1)


def test_slices_that_keep_dying_stop_costing_gpu_time(published, cli):
    entry = Community.open().entry("cuentos")
    for _ in range(3):
        assert cli("community", "decide").returncode == 0
        training.claim(entry, StoredRun.open(entry))
    done = cli("community", "decide")
    assert done.returncode == 1 and "saved nothing" in done.stderr


def test_training_waits_for_its_dataset(home, cli):
    write_recipe(home, model={})
    assert "waiting" in cli("status").stdout and "nothing to train" in cli("community", "decide").stderr
    recipe = {"model": MODEL | {"data": f"{ORG}/ausente"}, "push": {"model": REPO}}
    (home / "recipes/cuentos.yaml").write_text(json.dumps(recipe), encoding="utf-8")
    done = cli("community", "decide")
    assert "ausente" in done.stdout and "nothing to train" in done.stderr


def test_gpu_hours_are_not_spent_on_a_runner_that_lost_its_gpu(home, night, monkeypatch):
    from hubkit.models import hardware

    write_recipe(home, model={"steps": None, "time": "1h"})
    night()
    StoredRun.open(Community.open().entry("cuentos")).update(device="cuda")
    monkeypatch.setattr(hardware, "choose_hardware", lambda: SimpleNamespace(device=SimpleNamespace(type="cpu")))
    assert "shows no GPU" in night().stderr and status() == ("training", 1)


@pytest.mark.parametrize(("private", "reason"), [(False, "is public"), (True, "did not put")])
def test_state_goes_only_into_a_private_repo_of_its_own(hub, night, private, reason):
    repo = hub.add_repo(STATE, files={"notes.txt": "ours"}, private=private)
    assert reason in night().stderr and len(repo.commits) == 1


def test_checkpoints_load_as_revisions_and_a_tokenizer_stage_is_kept(home, hub, night):
    from transformers import AutoModelForMaskedLM, AutoTokenizer

    configure(home, revisions=True)
    write_recipe(home, model={"vocab_size": None}, tokenizer={"vocab_size": 400})
    night()
    assert "tokenizer/tokenizer.json" in hub.repo(STATE).files
    model = AutoModelForMaskedLM.from_pretrained(REPO, revision="step-1")
    assert model.config.vocab_size == len(AutoTokenizer.from_pretrained(REPO, revision="step-1")) == 400
    configure(home, slice="1h")
    assert night().returncode == 0 and hub.repo(REPO).pull_requests


def test_one_setting_moves_training_to_hugging_face_jobs(home, hub, cli, night, tmp_path, monkeypatch):
    def work(proceed):
        job = hub.jobs[-1]
        zipfile.ZipFile(io.BytesIO(hub.repo(STATE).files["job.zip"])).extractall(tmp_path / job["id"])
        given = job["environment"]
        worked.append(train(Community.open(tmp_path / job["id"]), given["RECIPE"], given["ACTION"], given["CLAIM"]))
        job["status"]["stage"] = "COMPLETED"
        return proceed()

    worked = []
    monkeypatch.setattr(retries, "sleep", lambda seconds: None)
    configure(home, runner="hf-jobs")
    (home / "hubkit-source.txt").write_text(f"git+https://example.org/hubkit@{'a' * 40}", encoding="utf-8")
    hub.intercept("POST /api/jobs", lambda proceed: proceed() and None)  # starts, unanswered
    hub.intercept("GET /api/jobs/.*/job", work)
    assert night().returncode == 0 and status() == ("training", 1) and worked
    assert 'runner=["ubuntu-latest"]\nextra=\n' in (tmp_path / "outputs").read_text(encoding="utf-8")
    [job] = hub.jobs
    assert (job["flavor"], job["owner"]["name"], job["timeoutSeconds"]) == ("a10g-small", ORG, 55 * 60)
    assert job.pop("secrets") == {"HF_TOKEN": WRITE_TOKEN} and WRITE_TOKEN not in json.dumps(job)

    monkeypatch.setattr("hubkit.community.train.plan_recipe", partial(hubkit.plan_recipe, trial=0.2))
    hub.intercept("GET /api/jobs/.*/job", work)
    assert cli("community", "train", "cuentos", "--action", "plan").returncode == 0 and status() == ("training", 1)
    assert worked[-1].cost == worked[-1].hours  # the listed price is a dollar an hour

    job["status"]["stage"] = "RUNNING"
    assert "still at work" in night().stdout and len(hub.jobs) == 2
    job["status"]["stage"] = "COMPLETED"
    hub.intercept("GET /api/jobs/.*/job", lambda proceed: hub.jobs[-1]["status"].update(stage="ERROR") or proceed())
    assert "ended as ERROR" in night().stderr


def test_a_plan_scales_its_trial_to_the_budget(home, cli):
    recipe = write_recipe(home, model={"steps": None, "tokens": "2B"})
    plan = json.loads(cli("plan", recipe, "--trial", "0.5s", "--price", 1, "--json").stdout)
    assert plan["tokens"] == 2 * 10**9 and plan["trial_steps"] >= 1 and plan["parameters"] < 200_000
    assert plan["cost"] == plan["hours"] == pytest.approx(2e9 / plan["tokens_per_second"] / 3600)
    assert plan["slices"] - 1 < plan["hours"] / 5 <= plan["slices"] and not (home / "out").exists()
