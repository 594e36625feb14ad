"""The code in a card runs, as it is written there, on what the real stages made."""

import json
import re
import shlex
import shutil

import pytest
from card_subjects import readme

import hubkit
from hubkit import Artifact

SENTENCES = [f"Ana vive en Lima desde hace {years} años" for years in range(24)]
ANSWER = {"text": ["Lima"], "answer_start": [12]}
ROWS = {
    "classification": lambda text, n: {"text": text, "label": ["no", "1e3"][n % 2]},
    "pairs": lambda text, n: {"text": text, "text_pair": f"Tiene {n}", "label": ["sí", "no"][n % 2]},
    "regression": lambda text, n: {"text": text, "label": n / 7},
    "tagging": lambda text, n: {"tokens": text.split(), "tags": ["B-PER", "O", "O", "B-LOC", "O", "O", "O", "O"]},
    "qa": lambda text, n: {"id": str(n), "question": f"¿Dónde {n}?", "context": text, "answers": ANSWER},
    "parallel": lambda text, n: {"text": text, "target": f"Ana has lived in Lima for {n} years"},
}


def code(folder, language, name="README.md"):
    (found,) = re.findall(
        rf"^```{language}\n(.*?)\n```$", readme(Artifact.open(folder), name), re.DOTALL | re.MULTILINE
    )
    return found


@pytest.fixture
def run_snippets(monkeypatch, capsys):
    def run(folder):
        # One epoch on a few rows often gives one answer to everything, and its code must run all the same.
        assert {found.code for found in hubkit.check_card(folder).findings if found.blocking} <= {"collapsed"}
        monkeypatch.chdir(folder)
        capsys.readouterr()
        variables = {}
        for snippet in {code(folder, "python", name) for name in ("README.md", "README_EN.md")}:
            exec(snippet, variables)
        return variables, capsys.readouterr().out

    return run


def labelled(tmp_path, task):
    for split, numbers in {"train": range(16), "validation": range(16, 20), "test": range(20, 24)}.items():
        lines = [json.dumps(ROWS[task](SENTENCES[number], number)) for number in numbers]
        (tmp_path / f"{split}.jsonl").write_text("\n".join(lines), encoding="utf-8")
    files = sorted(tmp_path.glob("*.jsonl"))
    return hubkit.build_dataset(files, out=tmp_path / "data", task=task, language="es", license="mit")


@pytest.mark.parametrize("task", ROWS)
def test_a_labelled_dataset_loads_with_the_features_that_its_card_states(tmp_path, run_snippets, task):
    from datasets import Dataset

    dataset = labelled(tmp_path, task)
    train = run_snippets(dataset.path)[0]["dataset"]["train"]
    assert len(train) == 16
    assert train.features == Dataset.from_parquet(str(next(dataset.path.glob("data/train-*")))).features


def test_a_corpus_loads_from_its_folder_and_from_the_hub(tmp_path, hub, tiny_corpus, run_snippets):
    folder = shutil.copytree(tiny_corpus, tmp_path / "corpus")
    rows = Artifact.open(folder).manifest.measured.dataset.splits["train"].rows
    assert len(run_snippets(folder)[0]["dataset"]["train"]) == rows
    hubkit.push(folder, "org/corpus")
    assert "org/corpus" in code(folder, "python")
    assert len(run_snippets(folder)[0]["dataset"]["train"]) == rows


def test_a_tokenizer_and_a_masked_model_run(tiny_tokenizer, tiny_model, run_snippets):
    assert run_snippets(tiny_tokenizer)[1].startswith("[0, ")
    assert "token_str" in run_snippets(tiny_model)[1]


@pytest.mark.parametrize("task", ["classification", "pairs", "regression", "tagging", "qa"])
def test_a_fine_tuned_model_runs(tmp_path, tiny_model, run_snippets, task):
    model = hubkit.finetune(tiny_model, labelled(tmp_path, task), out=tmp_path / "model", seeds=1, epochs=1)
    variables, printed = run_snippets(model.path)
    if task == "qa":
        assert variables["output"].start_logits.shape == variables["inputs"].input_ids.shape
    else:
        assert re.match(r"\[\]|\[?\{'(label|entity_group)'", printed)


def test_the_commands_in_a_card_make_the_same_weights(tmp_path, tiny_corpus, cli, monkeypatch):
    options = {"steps": 3, "layers": 1, "width": 64, "length": 16, "vocab_size": 300, "precision": "fp32"}
    first = hubkit.train(tiny_corpus, out=tmp_path / "first", **options)
    shutil.copytree(tiny_corpus, tmp_path / tiny_corpus.name)
    monkeypatch.chdir(tmp_path)
    for line in code(first.path, "sh").splitlines():
        done = cli(*shlex.split(line)[1:])
        assert done.returncode == 0, done.stderr
    assert Artifact.open("model").manifest.files["model.safetensors"] == first.manifest.files["model.safetensors"]


@pytest.mark.parametrize("kind", ["tokenizer", "finetuned"])
def test_the_command_of_a_later_stage_makes_the_same_files(tmp_path, tiny_model, cli, monkeypatch, kind):
    dataset = labelled(tmp_path, "classification")
    monkeypatch.chdir(shutil.copytree(tiny_model, tmp_path / tiny_model.name).parent)
    if kind == "tokenizer":
        first = hubkit.train_tokenizer(dataset, out="first", vocab_size=270, added_tokens=["<correo>", "$(x) 'y"])
    else:
        first = hubkit.finetune(tiny_model, dataset, out="first", seeds=1, epochs=1)
    done = cli(*shlex.split(code(first.path, "sh"))[1:])
    assert done.returncode == 0, done.stderr
    assert Artifact.open(kind).digest == first.digest
