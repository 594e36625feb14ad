import json
import shutil
import subprocess
import sys

import pytest

import hubkit
from hubkit import pipeline
from hubkit.cli.main import COMMANDS
from hubkit.languages import pack_path

RECIPE = """
dataset: {sources: [textos.jsonl], language: es, license: apache-2.0, about: {purpose: Probar el camino.}}
tokenizer: {vocab_size: 600}
model: {steps: 60, layers: 2, width: 64, length: 64, precision: fp32}
evaluation: {words: 50}
push: {dataset: org/textos, model: org/modelo}
"""

WITHOUT_HUBKIT = """
import json, sys
import datasets, transformers
datasets.config.USE_PARQUET_EXPORT = False
rows = datasets.load_dataset("org/textos").num_rows
fills = transformers.pipeline("fill-mask", "org/modelo")("Vive en <mask> casa.")
print(json.dumps({"rows": rows, "fills": len(fills), "hubkit": "hubkit" in sys.modules}))
"""

WITHOUT_THE_EXTRA = """
import sys
sys.modules.update(dict.fromkeys(["torch", "transformers", "tokenizers", "accelerate", "scipy", "sklearn"]))
from hubkit.cli.main import main
main(sys.argv[1:])
"""


@pytest.fixture
def recipe(tmp_path, sample_texts):
    home = tmp_path / "mis años"
    home.mkdir()
    shutil.copy(sample_texts, home)
    (home / "recipe.yaml").write_text(RECIPE, encoding="utf-8")
    return home / "recipe.yaml"


def test_one_run_publishes_what_stock_libraries_load_and_a_second_does_nothing(cli, hub, recipe, tmp_path):
    arguments = ["run", recipe, "--out", tmp_path / "out", "--push", "--json"]
    assert json.loads(cli(*arguments, "--stop-after", "0.001").stdout)["paused"]["step"] == 1
    first = json.loads(cli(*arguments).stdout)

    stock = subprocess.run([sys.executable, "-c", WITHOUT_HUBKIT], env=hub.environment(), capture_output=True)
    splits = {name: size["rows"] for name, size in first["dataset"]["measured"]["dataset"]["splits"].items()}
    assert json.loads(stock.stdout or "null") == {"rows": splits, "fills": 5, "hubkit": False}, stock.stderr
    assert set(splits) == {"train", "validation", "test"}
    model, dataset = hub.repo("org/modelo", "model"), hub.repo("org/textos", "dataset")
    assert model.private and dataset.private
    assert b"Probar el camino." in dataset.files["README.md"]
    assert first["pushed"]["dataset"]["revision"].encode() in model.files["README.md"]
    assert not [name for repo in (model, dataset) for name, data in repo.files.items() if bytes(tmp_path) in data]

    written = {path: path.stat().st_mtime_ns for path in (tmp_path / "out").rglob("*.[ps]a*")}
    second = json.loads(cli(*arguments).stdout)
    assert [pushed["changed"] for pushed in second["pushed"].values()] == [False, False]
    assert len(written) >= 4 and written == {path: path.stat().st_mtime_ns for path in written}


def test_a_failed_gate_pushes_nothing(cli, hub, recipe, tmp_path):
    recipe.write_text(RECIPE.replace("steps: 60", "steps: 2").replace("words: 50", "gates: [loss < 1]"), "utf-8")
    result = cli("run", recipe, "--out", tmp_path / "out", "--push")
    assert result.returncode == 1 and "failed the gate" in result.stderr
    assert not hub.repos


@pytest.mark.parametrize("mistake", ["probe: [gendr]", "task: [gendr]", "data: gendr", "split: gendr"])
def test_a_misspelt_evaluation_is_reported_before_training(mistake, cli, recipe, tmp_path):
    recipe.write_text(RECIPE.replace("words: 50", mistake), "utf-8")
    result = cli("run", recipe, "--out", tmp_path / "out")
    assert result.returncode == 2 and "gendr" in result.stderr
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["dataset"]


@pytest.mark.parametrize("content", [None, b"", b'{"text": " "}\n'])
def test_a_missing_or_empty_corpus_gets_one_sentence(content, cli, recipe, tmp_path):
    source = recipe.with_name("textos.jsonl")
    source.unlink() if content is None else source.write_bytes(content)
    result = cli("run", recipe, "--out", tmp_path / "out")
    assert result.returncode == 2 and result.stderr.splitlines()[-1].startswith("Error: ")
    assert not list((tmp_path / "out").glob("*"))


def test_the_demo_ends_with_fills_cards_and_the_next_command(cli, tmp_path, monkeypatch):
    text = (pipeline.shipped("recipes") / "demo.yaml").read_text(encoding="utf-8")
    (tmp_path / "demo.yaml").write_text(text.replace("time: 30s", "steps: 80\n  layers: 2\n  width: 64"), "utf-8")
    monkeypatch.setattr(pipeline, "shipped", lambda _: tmp_path)
    result = cli("demo", tmp_path / "demo")

    assert result.returncode == 0, result.stderr
    assert "<mask>" in result.stdout and "hubkit dataset build" in result.stderr
    for kind in ("dataset", "tokenizer", "model"):
        assert str(tmp_path / "demo" / kind / "README.md") in result.stdout
        assert hubkit.check_card(tmp_path / "demo" / kind).ok
    evaluation = hubkit.Artifact.open(tmp_path / "demo" / "model").manifest.measured.evaluation
    assert [probe.name for probe in evaluation.probes] == ["gender"] and evaluation.tasks[0].task == "classification"


def test_the_demo_keeps_a_recipe_that_was_edited(cli, tmp_path):
    (tmp_path / "recipe.yaml").write_bytes(b"mine")
    assert cli("demo", tmp_path).returncode == 2
    assert (tmp_path / "recipe.yaml").read_bytes() == b"mine"


def test_the_base_install_builds_datasets_and_says_how_to_get_the_rest(recipe, tmp_path):
    def run(*arguments):
        return subprocess.run([sys.executable, "-c", WITHOUT_THE_EXTRA, *arguments], capture_output=True, text=True)

    refused = run("run", recipe, "--out", tmp_path / "out")
    assert refused.returncode == 2 and 'pip install ".[train]"' in refused.stderr
    recipe.write_text(RECIPE.splitlines()[1], encoding="utf-8")
    assert run("run", recipe, "--out", tmp_path / "out").returncode == 0


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, cli):
    result = cli(command, "--help")
    assert result.returncode == 0 and f"hubkit {command}" in result.stdout


def test_every_public_name_exists():
    assert [name for name in hubkit.__all__ if not callable(getattr(hubkit, name))] == []


@pytest.mark.parametrize(
    ("mistake", "message"), [("gates: [acuracy > 0.5]", "mean accuracy"), ("probe: [gender]", "fills no gaps")]
)
def test_a_mistake_in_the_evaluation_of_a_fine_tuning_is_reported_before_training(
    mistake, message, cli, recipe, tmp_path
):
    topics = json.dumps(str(pack_path("es", "sample") / "temas.csv"))
    labelled = f"{{sources: [{topics}], task: classification, language: es, license: mit}}"
    recipe.write_text(f"{RECIPE}finetune: {{dataset: {labelled}, evaluation: {{{mistake}}}}}", "utf-8")
    result = cli("run", recipe, "--out", tmp_path / "out")
    assert result.returncode == 2 and message in result.stderr
    assert not (tmp_path / "out" / "model").exists()
