"""The READMEs' examples and the tutorial run as written, but with a toy model and the stand-in Hub."""

import json
import re
import shutil

import docx
import nbformat
import openpyxl
import pytest
from nbclient import NotebookClient
from pages import ROOT, blocks, command_lines

TOY = {"steps": 60, "layers": 2, "width": 64, "length": 64, "vocab_size": 600, "precision": "fp32"}


@pytest.fixture
def volunteers_files(tmp_path, sample_texts, monkeypatch):
    """The sample as a folder of Word files, a zip of them, and the answers to a form."""
    texts = [json.loads(line)["text"] for line in sample_texts.read_text(encoding="utf-8").splitlines()]
    (tmp_path / "textos").mkdir()
    for number in range(12):
        document = docx.Document()
        for text in texts[number::14]:
            document.add_paragraph(text)
        document.save(tmp_path / "textos" / f"relato nº {number}.docx")
    shutil.make_archive(tmp_path / "relatos", "zip", tmp_path / "textos")
    book = openpyxl.Workbook()
    book.active.append(["Nombre", "Correo", "País", "Relato"])
    for text in texts[12::14] + texts[13::14]:
        book.active.append(["Ana Pérez", "ana@example.org", "Perú", text])
    book.save(tmp_path / "encuesta.xlsx")
    monkeypatch.chdir(tmp_path)


def at_toy_size(words):
    if "--time" in words:
        at = words.index("--time")
        toy = [word for name, value in TOY.items() for word in (f"--{name.replace('_', '-')}", value)]
        return [*words[:at], *toy, *words[at + 2 :]]
    return words


@pytest.mark.parametrize(("readme", "language"), [("README.md", "en"), ("README.es.md", "es")])
def test_the_readme_goes_from_texts_to_a_published_model(readme, language, volunteers_files, cli, hub, monkeypatch):
    monkeypatch.setenv("HUBKIT_LANG", language)
    monkeypatch.setattr("sys.stdin.readline", lambda: "", raising=False)
    published = []
    for words in command_lines(ROOT / readme):
        if words[0] == "demo":  # tests/test_pipeline.py runs it
            continue
        done = cli(*at_toy_size(words))
        assert done.returncode == 0, (words, done.stderr)
        if language == "es":
            assert not re.findall(r"(?i)\b(?:the|and|with|next|is|of)\b.*", done.stderr), words
        published += words[2:3] if words[0] == "push" else []
    for code in blocks(ROOT / readme, "python"):
        exec(re.sub(r'time="\w+"', "**TOY", code), {"TOY": TOY})
    assert "README.md" in hub.repo(published[0], "dataset").files
    assert "model.safetensors" in hub.repo(published[1], "model").files


def test_the_tutorial_publishes_a_model(tmp_path, hub):
    notebook = nbformat.read(ROOT / "docs" / "tutorial.es.ipynb", as_version=4)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    (settings,) = (cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", []))
    settings.source += f"\nCUENTA, ENTRENAMIENTO = 'ana', {TOY!r}"
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    assert "README.md" in hub.repo("ana/mi-corpus", "dataset").files
    assert "model.safetensors" in hub.repo("ana/mi-modelo", "model").files
