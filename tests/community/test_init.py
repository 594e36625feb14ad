import json
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from communities import ORG, new_community
from ruamel.yaml import YAML

import hubkit
from hubkit.community import scaffold
from hubkit.community.repository import Community, words

PROJECT = Path(__file__).parents[2]
PIN = f"git+https://example.org/hubkit@{'a' * 40}"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return new_community(tmp_path_factory.mktemp("community"))


def run(program, *arguments, cwd):
    path = shutil.which(program, path=sysconfig.get_path("scripts")) or shutil.which(program)
    if path is None:
        pytest.skip(f"{program} is not installed")
    done = subprocess.run([path, *arguments], cwd=cwd, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def workflows(root):
    return sorted((root / ".github" / "workflows").glob("*.yml"))


def test_actionlint_accepts_the_workflows(made):
    run("actionlint", *workflows(made), *workflows(PROJECT), cwd=made)


def test_zizmor_finds_nothing(made):
    run("zizmor", "--offline", "--strict-collection", ".", cwd=made)
    run("zizmor", "--offline", *workflows(PROJECT), cwd=PROJECT)


def test_files_follow_githubs_schemas(made):
    github = made / ".github"
    for schema, files in {
        "workflows": [*workflows(made), *workflows(PROJECT)],
        "actions": [github / "actions/hubkit/action.yml"],
        "issue-forms": list(github.glob("ISSUE_TEMPLATE/*")),
    }.items():
        run("check-jsonschema", "--builtin-schema", f"vendor.github-{schema}", *files, cwd=made)


def test_every_step_is_a_pinned_action_or_one_hubkit_command(made):
    steps = [step for file in workflows(made) for job in YAML().load(file)["jobs"].values() for step in job["steps"]]
    assert len(workflows(made)) == 4
    for step in steps:
        if "run" in step:
            assert re.fullmatch(r"hubkit community [^\n;|&]+", step["run"]) and "${{" not in step["run"]
        else:
            assert re.fullmatch(r"\./.*|actions/[\w-]+@[0-9a-f]{40}", step["uses"])


def test_a_pull_request_meets_no_secret_and_no_gpu_runner(made):
    [file] = [file for file in workflows(made) if any("pull_request" in event for event in YAML().load(file)["on"])]
    check = YAML().load(file)
    assert list(check["on"]) == ["pull_request"] and check["permissions"] == {"contents": "read"}
    assert {job["runs-on"] for job in check["jobs"].values()} == {"ubuntu-latest"}
    assert "secrets." not in file.read_text(encoding="utf-8")


def test_running_again_updates_what_nobody_edited(tmp_path, monkeypatch):
    hubkit.init_community(tmp_path, language="es", org=ORG, source=PIN)
    train, check = tmp_path / ".github/workflows/train.yml", tmp_path / ".github/workflows/check.yml"
    train.write_bytes(train.read_bytes() + b"# ours\n")
    check.write_bytes(check.read_bytes().replace(b"\n", b"\r\n"))
    (tmp_path / "examples/model.yaml").unlink()
    same = hubkit.init_community(tmp_path, language="es", org=ORG)
    assert (same.written, same.to_merge, same.pinned) == ([], [], True)

    files = scaffold._files
    monkeypatch.setattr(scaffold, "_files", lambda given: ((name, f"{text}# later\n") for name, text in files(given)))
    later = hubkit.init_community(tmp_path, language="es", org=ORG)
    assert check.read_bytes().endswith(b"# later\n") and train.read_bytes().endswith(b"# ours\n")
    assert later.to_merge == [".github/workflows/train.yml"]
    assert train.with_name("train.yml.new").read_bytes().endswith(b"# later\n")
    assert not (tmp_path / "examples/model.yaml").exists()
    assert (tmp_path / "hubkit-source.txt").read_text(encoding="utf-8").strip() == PIN


@pytest.mark.parametrize("language", ["no", "gn", "es-MX"])
def test_any_language_gets_a_repository_and_keeps_its_own_readme(tmp_path, cli, language):
    (tmp_path / "README.md").write_bytes(b"Ours")
    done = cli("init", tmp_path, "--language", language, "--org", "2024", "--json")
    assert json.loads(done.stdout)["to_merge"] == ["README.md"] and (tmp_path / "README.md").read_bytes() == b"Ours"
    assert Community.open(tmp_path).settings.language == language
    assert ("Cómo contribuir" in (tmp_path / "CONTRIBUTING.md").read_text(encoding="utf-8")) == (language == "es-MX")
    assert (tmp_path / "examples/esberta-billion-words.yaml").exists() == (language == "es-MX")
    assert words(language).keys() == words("en").keys()


@pytest.mark.parametrize("source", ["hubkit", "hubkit==0.1", "git+https://example.org/hubkit@main", "../x.whl"])
def test_a_source_must_be_pinned(tmp_path, cli, source):
    done = cli("init", tmp_path / "new", "--language", "es", "--org", ORG, "--source", source)
    assert done.returncode == 2 and "FULL_COMMIT" in done.stderr and not (tmp_path / "new").exists()


def test_another_organisation_is_refused(made, cli):
    done = cli("init", made, "--language", "es", "--org", "otra")
    assert done.returncode == 2 and ORG in done.stderr


def test_the_cheap_jobs_need_no_torch():
    modules = "hubkit.community.train, hubkit.community.publish, hubkit.community.propose"
    script = f"import sys; sys.modules.update(torch=None, transformers=None); import {modules}"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
