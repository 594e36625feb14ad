"""What the machine does to a command gets one sentence."""

from pathlib import Path

import numpy as np
import polars as pl
import pyarrow.parquet as pq
import pytest

from hubkit import HubkitError
from hubkit.core.artifact import work_folder
from hubkit.core.errors import system_faults_explained
from hubkit.corpus import build

FULL = "/dev/full"
FRAME = pl.DataFrame({"text": [str(number) for number in range(9999)]})


def through_python(write):
    def run():
        with Path(FULL).open("wb") as file:
            write(file)

    return run


def raising(error):
    def run(*_):
        raise error

    return run


WRITERS = {
    "python": lambda: Path(FULL).write_text("a"),
    "arrow": through_python(lambda file: pq.write_table(FRAME.to_arrow(), file)),
    "polars": through_python(FRAME.write_ipc),
    "polars json": through_python(FRAME.write_ndjson),
    "numpy": through_python(np.zeros(99_999).tofile),
    # It writes a new file and renames it, which would replace the device. These are its words on a full disk.
    "safetensors": raising(Exception("Error while serializing: I/O error: No space left on device (os error 28)")),
}


@pytest.mark.skipif(not Path(FULL).exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("library", WRITERS)
def test_a_full_disk_says_so_in_every_library(library):
    with pytest.raises(HubkitError, match="The disk is full"), system_faults_explained():
        WRITERS[library]()


def test_a_programming_fault_is_not_disguised():
    with pytest.raises(ZeroDivisionError), system_faults_explained():
        raising(ZeroDivisionError())()


@pytest.fixture
def build_command(sample_texts):
    return ["dataset", "build", sample_texts, "--language", "es", "--license", "mit", "--out"]


@pytest.mark.parametrize(
    ("fault", "status", "words"),
    [(OSError(28, "No space left on device"), 2, "The disk is full"), (KeyboardInterrupt(), 130, "Stopped.")],
)
def test_a_build_that_is_cut_off_keeps_its_work(cli, build_command, tmp_path, monkeypatch, fault, status, words):
    monkeypatch.setattr(build, "write_part", raising(fault))
    stopped = cli(*build_command, tmp_path / "out")
    assert stopped.returncode == status and words in stopped.stderr
    assert list(work_folder(tmp_path / "out").glob("shards/*/*.prepare.json")) and not (tmp_path / "out").exists()


@pytest.mark.parametrize("below", ["sub", "sub/deeper"])
def test_a_folder_inside_a_file_is_refused_by_name(cli, build_command, tmp_path, below):
    (tmp_path / "a.txt").write_text("mine")
    refused = cli(*build_command, tmp_path / "a.txt" / below)
    assert refused.returncode == 2
    assert refused.stderr == f"Error: {tmp_path / 'a.txt'} is a file, where a folder is needed: choose another path.\n"
