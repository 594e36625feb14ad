"""Editors and type checkers know each public function's options."""

import os
import re
import runpy
import subprocess
import sys

from pages import ROOT

PROGRAM = """import hubkit
corpus = hubkit.build_dataset("textos", out="corpus", language="es", license="mit", keep_column="tema")
hubkit.train(corpus, out="model", time="10m", size="tiny", seed=1)
hubkit.train(corpus, out="model", tiem="10m")
hubkit.train(corpus, out="model", size="huge")
hubkit.build_dataset("textos", out="corpus", language="es")
hubkit.trian
"""


def test_the_stub_is_current():
    script = runpy.run_path(str(ROOT / "docs" / "write_stub.py"))
    assert script["STUB"].read_text(encoding="utf-8") == script["Stub"]().text(), "run python docs/write_stub.py"


def test_mypy_rejects_each_mistake_and_nothing_else(tmp_path):
    command = [sys.executable, "-m", "mypy", "--follow-imports=skip", "--no-site-packages", "--ignore-missing-imports"]
    environment = os.environ | {"MYPYPATH": str(ROOT / "src")}
    done = subprocess.run(
        [*command, "-c", PROGRAM], cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8"
    )
    found = re.findall(r"^<string>:(\d+): error: .*\[([a-z-]+)\]$", done.stdout, re.MULTILINE)
    assert found == [("4", "call-arg"), ("5", "arg-type"), ("6", "call-arg"), ("7", "attr-defined")], done.stdout
