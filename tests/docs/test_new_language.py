"""Following docs/extending.md really adds a language."""

import os
import shutil
import subprocess
from pathlib import Path

from corpora import prose, table
from pages import ROOT, blocks, command_lines

import hubkit

PAGE = ROOT / "docs" / "extending.md"


def test_the_pages_files_add_portuguese(tmp_path, hubkit_command):
    package = shutil.copytree(Path(hubkit.__file__).parent, tmp_path / "clone" / "src" / "hubkit")
    shutil.copytree(ROOT / "templates", tmp_path / "clone" / "templates")
    (package / "languages" / "pt").mkdir(exist_ok=True)
    for block in [*blocks(PAGE, "yaml"), *blocks(PAGE, "po")]:
        (package / "languages" / block.split()[1]).write_text(block, encoding="utf-8")
    path = os.pathsep.join([str(package.parent), os.environ["PYTHONPATH"]])
    (words,) = command_lines(PAGE)

    def build():
        environment = os.environ | {"PYTHONPATH": path, "HUBKIT_LANG": "pt", "PYTHONUTF8": "1"}
        command = [*hubkit_command, *words]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")

    assert build().stderr == "Erro: Não há arquivo nem pasta textos: confira o caminho.\n"
    (tmp_path / "textos").mkdir()
    text = f"{prose(1)} O meu CPF é 123.456.789-09.\n\nTodos os direitos reservados."
    (tmp_path / "textos" / "a.txt").write_text(text, encoding="utf-8")
    assert build().returncode == 0
    assert table(tmp_path / "corpus")["text"].to_list() == [f"{prose(1)} O meu CPF é [NATIONAL_ID]."]
    assert "## Fontes" in (tmp_path / "corpus" / "README.md").read_text(encoding="utf-8")
    assert "Ler em português" in (tmp_path / "corpus" / "README_EN.md").read_text(encoding="utf-8")
