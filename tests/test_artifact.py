import errno
import json
from pathlib import Path

import pytest

from hubkit.artifact import Artifact, exclusive, up_to_date, work_folder, writing
from hubkit.errors import HubkitError
from hubkit.manifest import Manifest
from hubkit.measures.record import Input

INPUTS = {"dataset": Input(name="a", sha256="1")}


def make(out, kind="tokenizer", **files):
    with writing(out, kind) as draft:
        for name, text in files.items():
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
    assert names(tmp_path / "out") == ["b", "hubkit.json", "notes.txt"]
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


@pytest.mark.parametrize("held", ["out", ".out.hubkit-new"])
def test_a_folder_that_stays_open_keeps_the_old_artifact_in_its_place(held, tmp_path, monkeypatch):
    before = make(tmp_path / "out", a="1")
    refuse_renames(monkeypatch, tmp_path / held, times=100)
    with pytest.raises(HubkitError, match="close any program"):
        make(tmp_path / "out", a="2")
    assert Artifact.open(tmp_path / "out") == before and not before.changed_files()
    assert names(tmp_path) == ["out"]


def test_as_text_an_artifact_is_its_path(tmp_path):
    assert f"{make(tmp_path / 'out', a='1')}" == str(tmp_path / "out")
