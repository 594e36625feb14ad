import json
import os
import shutil
import subprocess
import sys

import pytest

from hubkit.__main__ import _misreads_paths

HEAVY = {"datasets", "huggingface_hub", "numpy", "polars", "pyarrow", "pydantic", "torch", "transformers"}


@pytest.mark.parametrize("code", ["import hubkit", "from hubkit.cli.main import main; main(['--help'])"])
def test_importing_and_help_load_nothing_heavy(code):
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    done = subprocess.run([sys.executable, "-c", f"{report}; {code}"], capture_output=True, encoding="utf-8")
    assert done.returncode == 0 and "hubkit" in done.stderr.split()
    assert not HEAVY & set(done.stderr.split())


def test_paths_with_accents_work_in_an_ascii_locale(hubkit_command, sample_texts, tmp_path):
    home = tmp_path / "año nuevo"
    home.mkdir()
    shutil.copy(sample_texts, home / "cuentos añejos.jsonl")
    build = ["dataset", "build", "cuentos añejos.jsonl", "--language", "es", "--license", "mit", "--out", "colección"]
    ascii_only = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.run([*hubkit_command, *build, "--json"], cwd=home, env=ascii_only, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["path"] == "colección"
    assert "añejos" in (home / "colección" / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("typed", "misread"), [("año".encode(), True), ("año".encode("latin-1"), False), (b"a", False)]
)
def test_a_latin_1_locale_is_kept_unless_the_arguments_are_utf_8(typed, misread, monkeypatch):
    monkeypatch.setattr(sys, "getfilesystemencoding", lambda: "iso8859-1")
    monkeypatch.setattr(sys, "argv", ["hubkit", os.fsdecode(typed)])
    monkeypatch.setattr(os, "getcwd", lambda: "/")
    assert _misreads_paths() == misread
