"""The generated workflows, run by act on this machine against the stand-in Hub: pytest workflow_tests."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from communities import MODEL, ORG, SOURCE, commit_all, edit, issue_event, new_community, write_recipe
from stand_in.github import REPOSITORY, TOKEN, GitHub
from stand_in.routes import WRITE_TOKEN

import hubkit
from hubkit.languages import pack_path

pytestmark = pytest.mark.skipif(not shutil.which("act"), reason="act is not installed")

PROJECT = Path(__file__).parents[1]
# act cannot download these two. The first gives a job a Python of its own, which borrows the dependencies of this one.
STAND_INS = {
    "actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97": (
        ["python-version"],
        'bash "$NEW_PYTHON" "$RUNNER_TEMP/python" && echo "$RUNNER_TEMP/python/bin" >> "$GITHUB_PATH"',
    ),
    "actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f": (
        ["name", "path", "if-no-files-found", "retention-days"],
        'cp -r "${{ inputs.path }}" "$ARTIFACTS"',
    ),
}
NEW_PYTHON = f"""set -e
'{sys.executable}' -m venv --without-pip "$1"
echo '{sysconfig.get_path("purelib")}' > "$(echo "$1"/lib/python*/site-packages)/borrowed.pth"
"""


@pytest.fixture
def home(tmp_path, hub):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path / "checkout/vendor"]
    subprocess.run(build, cwd=PROJECT, check=True)
    [wheel] = (tmp_path / "checkout/vendor").iterdir()
    hub.add_repo(SOURCE, "dataset", {"textos.jsonl": (pack_path("es", "sample") / "textos.jsonl").read_bytes()})
    (tmp_path / "new-python.sh").write_text(NEW_PYTHON, encoding="utf-8")
    return new_community(tmp_path / "checkout", source=f"vendor/{wheel.name}")


@pytest.fixture
def fresh_machine(tmp_path_factory, tmp_path, hub):
    def make():
        disk = tmp_path_factory.mktemp("disk")
        inherited = ("_proxy", "_PROXY", "PYTHONPATH")
        kept = {name: value for name, value in os.environ.items() if name.startswith("HF_") or name.endswith(inherited)}
        del kept["HF_TOKEN"]
        return kept | {
            "PATH": os.defpath,
            "HOME": str(disk),
            "HF_HOME": str(disk / "hf"),
            "TMPDIR": str(disk),
            "OMP_NUM_THREADS": "1",
            "PIP_NO_INDEX": "1",
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
            "NEW_PYTHON": str(tmp_path / "new-python.sh"),
            "ARTIFACTS": str(tmp_path / "artifacts"),
            "ACT_DISABLE_VERSION_CHECK": "1",
            "DOCKER_HOST": f"unix://{disk}/none",  # jobs run on the host, so no Docker is looked for
        }

    return make


@pytest.fixture
def act(home, tmp_path, hub, fresh_machine):
    options = ["-P", "ubuntu-latest=-self-hosted", "-P", "self-hosted=-self-hosted", "--action-offline-mode"]
    options += ["--no-cache-server", "--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1"]
    options += ["--container-daemon-socket", "-", "-s", f"GITHUB_TOKEN={TOKEN}"]
    options += ["--env", f"GITHUB_API_URL={hub.url}/github", "--env", f"GITHUB_REPOSITORY={REPOSITORY}"]
    for number, (action, (inputs, script)) in enumerate(STAND_INS.items()):
        runs = {"using": "composite", "steps": [{"shell": "bash", "run": script}]}
        (folder := tmp_path / f"action-{number}").mkdir()
        fields = {"name": action, "inputs": {name: {} for name in inputs}, "runs": runs}
        (folder / "action.yml").write_text(json.dumps(fields), encoding="utf-8")
        options += ["--local-repository", f"{action}={folder}"]

    def run(workflow, event, payload=None, token=WRITE_TOKEN):
        (tmp_path / "event.json").write_text(json.dumps(payload or {}), encoding="utf-8")
        command = [shutil.which("act"), event, "-W", f".github/workflows/{workflow}.yml", "-e", tmp_path / "event.json"]
        secret = ["-s", f"HF_TOKEN={token}"] if token else ["--env", "HF_TOKEN="]
        done = subprocess.run(
            [*command, *options, *secret],
            cwd=home,
            env=fresh_machine(),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            check=False,
        )
        print(done.stdout)
        assert done.returncode == 0
        return done.stdout

    return run


def test_from_a_form_to_a_models_pull_request(home, hub, act, tmp_path):
    github, base = GitHub.on(hub), commit_all(home)
    act("propose", "issues", issue_event(home, credit='$(touch "$ARTIFACTS") ${{ github.token }}'))
    [(name, text)] = github.branches[github.pulls[0]["head"]].items()
    assert "${{ github.token }}" in text and not (tmp_path / "artifacts").exists()

    def add_model(recipe):
        recipe.update(model=MODEL, evaluation={"words": 20})
        recipe["push"]["model"] = f"{ORG}/roberta"

    (home / name).write_text(text, encoding="utf-8")
    edit(home / name, add_model)
    commit_all(home)
    hub.requests.clear()
    act("check", "pull_request", {"pull_request": {"base": {"sha": base}}}, token=None)
    assert (tmp_path / "artifacts/cuentos-del-nandu/review.html").is_file()
    assert hub.requests and not any(request.token for request in hub.requests)

    act("publish", "push", {"ref": "refs/heads/main"})
    assert "index.html" in hub.repo(f"{ORG}/catalog", "space").files
    whole = hubkit.train(f"{ORG}/cuentos-del-nandu", out=tmp_path / "whole", **MODEL)
    for _ in range(3):
        assert ("model", f"{ORG}/roberta") not in hub.repos
        assert "Train one slice" in act("train", "schedule")
    proposed = hub.repo(f"{ORG}/roberta").at("refs/pr/1").files
    assert proposed["model.safetensors"] == (whole.path / "model.safetensors").read_bytes() and "README.md" in proposed

    hub.requests.clear()
    assert "Train one slice" not in act("train", "schedule")
    assert {request.method for request in hub.requests} <= {"GET", "HEAD"}


def test_the_command_of_a_hugging_face_job_runs_on_a_bare_machine(home, hub, act, fresh_machine):
    def work(proceed):
        job, machine = hub.jobs[-1], fresh_machine()
        python = Path(machine["HOME"]) / "python"
        subprocess.run(["bash", machine["NEW_PYTHON"], python], check=True)
        machine |= job["environment"] | job["secrets"] | {"PATH": f"{python}/bin{os.pathsep}{os.defpath}"}
        ended = subprocess.run(job["command"], env=machine, cwd=machine["HOME"], check=False)
        job["status"]["stage"] = "ERROR" if ended.returncode else "COMPLETED"
        return proceed()

    edit(home / "community.yaml", lambda settings: settings["training"].update(runner="hf-jobs", slice="1h"))
    write_recipe(home, model={})
    commit_all(home)
    act("publish", "workflow_dispatch", {"inputs": {"rebuild": "true"}})
    hub.intercept("GET /api/jobs/.*/job", work)
    act("train", "workflow_dispatch", {"inputs": {"recipe": "cuentos", "action": "continue"}})
    assert "model.safetensors" in hub.repo(f"{ORG}/cuentos-roberta").at("refs/pr/1").files
