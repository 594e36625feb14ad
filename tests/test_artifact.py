import errno
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from hubkit.core.artifact import Artifact, exclusive, up_to_date, work_folder, writing
from hubkit.core.errors import HubkitError
from hubkit.core.manifest import Manifest, Measured
from hubkit.core.measures.about import About
from hubkit.core.measures.dataset import DatasetMeasures
from hubkit.core.measures.record import Input

INPUTS = {"dataset": Input(name="a", sha256="1")}


def make(out, kind="tokenizer", inherit=True, **files):
    with writing(out, kind, inherit) as draft:
        for name, text in files.items():
            (draft.path / name).parent.mkdir(exist_ok=True)
            (draft.path / name).write_text(text, encoding="utf-8")
        draft.seal(Manifest(kind=kind, settings={"size": 1}, inputs=INPUTS))
    return Artifact.open(out)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_failed_write_leaves_the_old_artifact_and_nothing_else(tmp_path):
    before = make(tmp_path / "out", a="1")
    with pytest.raises(KeyboardInterrupt), writing(tmp_path / "out", "tokenizer") as draft:
        (draft.path / "a").write_bytes(b"2")
        raise KeyboardInterrupt
    assert Artifact.open(tmp_path / "out") == before and not before.changed_files()
    assert names(tmp_path) == ["out"]


def test_a_rewrite_drops_old_content_and_keeps_a_persons_files_unpublished(tmp_path):
    make(tmp_path / "out", a="1")
    (tmp_path / "out" / "notes.txt").write_bytes(b"mine")
    artifact = make(tmp_path / "out", b="2")
    assert names(tmp_path / "out") == [".hubkit", "b", "hubkit.json", "notes.txt"]
    assert artifact.published_files() == ["hubkit.json", "b"]


def test_a_kill_between_the_two_renames_loses_nothing(tmp_path):
    (make(tmp_path / "out", a="1").path / "notes.txt").write_bytes(b"mine")
    (tmp_path / "out").rename(work_folder(tmp_path / "out", "old"))
    assert (make(tmp_path / "out", a="2").path / "notes.txt").read_bytes() == b"mine"


def test_other_content_is_never_replaced(tmp_path):
    (tmp_path / "novel.txt").write_bytes(b"mine")
    with pytest.raises(HubkitError, match="did not make"):
        make(tmp_path, a="1")
    make(tmp_path / "out", "dataset", a="1")
    with pytest.raises(HubkitError, match="holds a dataset"):
        make(tmp_path / "out", "model", a="1")


def test_a_second_writer_is_refused(tmp_path):
    with exclusive(tmp_path / "out"), pytest.raises(HubkitError, match="Another hubkit"):
        make(tmp_path / "out", a="1")


def test_up_to_date_needs_the_same_settings_inputs_and_files(tmp_path):
    out = make(tmp_path / "out", a="1").path
    assert up_to_date(out, {"size": 1}, {"dataset": Input(name="renamed", sha256="1")})
    assert not up_to_date(out, {"size": 2}, INPUTS)
    assert not up_to_date(out, {"size": 1}, {"dataset": Input(name="a", sha256="2")})
    (out / "a").write_bytes(b"2")
    assert not up_to_date(out, {"size": 1}, INPUTS)


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format_version": 99}, "later hubkit"), ({"kind": 3}, "damaged"), ({"card_files": ["../x"]}, "outside")],
)
def test_a_manifest_that_cannot_be_trusted_is_refused(change, message, tmp_path):
    file = make(tmp_path / "out", a="1").path / "hubkit.json"
    file.write_text(json.dumps(json.loads(file.read_bytes()) | change), encoding="utf-8")
    with pytest.raises(HubkitError, match=message):
        Artifact.open(file.parent)


def refuse_renames(monkeypatch, source, times):
    """As Windows does, while another program has a file open."""
    real, refusals = Path.replace, iter(range(times))

    def replace(path, target):
        if path == source and next(refusals, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        return real(path, target)

    monkeypatch.setattr(Path, "replace", replace)
    monkeypatch.setattr("time.sleep", lambda seconds: None)


def test_a_file_that_is_open_for_a_moment_does_not_fail_the_write(tmp_path, monkeypatch):
    refuse_renames(monkeypatch, work_folder(tmp_path / "out", "new"), times=3)
    assert (make(tmp_path / "out", a="1").path / "a").read_bytes() == b"1"


@pytest.mark.parametrize("held", ["out/a", "out/hubkit.json", "out/.hubkit/swap/new/hubkit.json"])
def test_a_folder_that_stays_open_keeps_the_old_artifact_in_its_place(held, tmp_path, monkeypatch):
    before = make(tmp_path / "out", a="1")
    refuse_renames(monkeypatch, tmp_path / held, times=100)
    with pytest.raises(HubkitError, match="close any program"):
        make(tmp_path / "out", a="2")
    assert Artifact.open(tmp_path / "out") == before and not before.changed_files()
    assert names(tmp_path) == ["out"]


def test_as_text_an_artifact_is_its_path(tmp_path):
    assert f"{make(tmp_path / 'out', a='1')}" == str(tmp_path / "out")


def test_an_unrelated_artifact_inherits_nothing_and_loses_nobodys_writing(tmp_path):
    old = make(tmp_path / "out", a="1")
    old.manifest.about, old.manifest.card_files = About(consent="Signed forms."), ["README.md"]
    old.save_manifest()
    for name in ("README.md", "notes.txt"):
        (old.path / name).write_bytes(b"mine")
    follower = make(old.path, a="2")
    assert follower.manifest.about.consent and follower.versions() == [old.digest, follower.digest]
    new = make(old.path, inherit=False, a="3")
    assert new.manifest.about == About() and new.versions() == [new.digest]
    assert names(new.path) == [".hubkit", "a", "hubkit.json", "notes.txt"]
    (kept,) = (new.path / ".hubkit/replaced").iterdir()
    assert (kept / "README.md").read_bytes() == b"mine" and b"Signed forms." in (kept / "about.json").read_bytes()


def test_measures_that_stay_local_are_saved_apart_and_validated(tmp_path):
    samples = {"short": ["hola"]}
    measured = Measured(dataset=DatasetMeasures(splits={}, dropped_samples=samples))
    Artifact(tmp_path, Manifest(kind="dataset", measured=measured)).save_manifest()
    assert b"hola" not in (tmp_path / "hubkit.json").read_bytes()
    assert Artifact.open(tmp_path).manifest.measured.dataset.dropped_samples == samples
    (tmp_path / ".hubkit/dropped-samples.json").write_bytes(b"[1]")
    assert Artifact.open(tmp_path).manifest.measured.dataset.dropped_samples == {}
    older = json.loads((tmp_path / "hubkit.json").read_bytes())
    older["measured"]["dataset"]["dropped_samples"] = samples
    (tmp_path / "hubkit.json").write_text(json.dumps(older), encoding="utf-8")
    shutil.rmtree(tmp_path / ".hubkit")
    assert Artifact.open(tmp_path).manifest.measured.dataset.dropped_samples == samples


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_git_repository_keeps_working_and_ignores_what_is_local(tmp_path):
    def git(*words):
        command = ["git", "-c", "user.name=a", "-c", "user.email=a@example.org", *words]
        return subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True).stdout

    git("init")
    first = make(tmp_path, a="1")
    git("add", ".")
    git("commit", "-m", "first")
    git("gc")
    inode = (tmp_path / ".git/HEAD").stat().st_ino
    make(tmp_path, a="2")
    assert git("ls-files").split() == git("diff", "--name-only").split() == ["a", "hubkit.json"]
    assert (tmp_path / ".git/HEAD").stat().st_ino == inode
    make(tmp_path, a="3")
    git("checkout", ".")
    assert Artifact.open(tmp_path).versions() == [first.digest]


@pytest.mark.parametrize("mounted", [False, True])
def test_the_current_folder_stays_valid(mounted, tmp_path, monkeypatch):
    (out := tmp_path / "out").mkdir()
    monkeypatch.setattr(os.path, "ismount", lambda path: mounted and path == out)
    assert (out in work_folder(out).parents) == mounted
    monkeypatch.chdir(out)
    make(".", **{"data/a": "1", "plots/a": "1"})
    monkeypatch.chdir("data")
    make("..", b="2")
    assert Path.cwd() == out / "data" and names(out) == [".hubkit", "b", "data", "hubkit.json"]
    assert names(tmp_path) == ["out"] and names(out / ".hubkit") == [".gitignore", "versions.json"]


@pytest.mark.parametrize("first_build", [False, True])
def test_the_next_command_recovers_from_a_kill_at_any_rename(first_build, tmp_path, monkeypatch):
    (out := tmp_path / "out").mkdir()
    before = None if first_build else make(out, a="1", b="1")
    real, killed = Path.replace, []

    def replace(path, target):
        killed.append(shutil.copytree(out, tmp_path / str(len(killed))))  # what a kill would leave
        return real(path, target)

    with monkeypatch.context() as patched:
        patched.setattr(Path, "replace", replace)
        make(out, **{"a": "2", "data/c": "2"})
    assert len(killed) > 6
    for folder in killed:
        found = Artifact.find(folder)
        assert (found and (found.manifest, found.changed_files())) == (before and (before.manifest, []))
        assert not make(folder, a="3").changed_files()
