"""A task is one file, one line and a sentence for its card. No task's or architecture's name is spread about."""

import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import hubkit
from hubkit.core.resources import shipped
from hubkit.core.task_schemas import SCHEMAS
from hubkit.models.kinds import ARCHITECTURES

PACKAGE = Path(hubkit.__file__).parent
LINE = '    "counting": TaskSchema("counting.Counting", ("mae",), label_column=None),\n'
FILE = """
import numpy as np
from torch.nn import functional

from hubkit.tasks.base import Decoded, EncoderTask, Prediction
from hubkit.tasks.windows import Example


class Counting(EncoderTask):
    metric_inputs = [("float64", "float64")]
    metric_ranges = {"mae": (0, np.inf)}

    def example(self, row):
        return Example(row["text"], target=row["label"])

    def head_config(self):
        return {"id2label": {0: "log rate"}}

    def target(self, window, example):
        return example.target

    def summed_loss(self, logits, batch):
        print("its own loss")
        return functional.poisson_nll_loss(logits[:, 0], batch["labels"], reduction="sum")

    def decode(self, example, parts):
        return Decoded(float(sum(np.exp(logits).sum() for _, logits in parts)))

    def predictions(self, text, decoded):
        return [Prediction("count", value=decoded.value)]

    def scorer(self, predictions, references):
        errors = np.abs(np.subtract(predictions, references))
        return lambda rows: {"mae": float(errors[rows].mean())}

    def baselines(self, train, test):
        return {"zero": [0.0] * len(test)}
"""
USE = """
import sys, hubkit
from hubkit.tasks.metrics import load_metric

dataset = hubkit.build_dataset("counts.csv", task="counting", language="es", license="cc0-1.0", out="dataset")
assert "a text with a count" in (dataset.path / "README.md").read_text("utf-8")
model = hubkit.finetune(sys.argv[1], dataset, out="model", steps=2, seeds=1)
result = model.manifest.measured.finetuning
assert (result.task, result.metric) == ("counting", "mae") and result.baselines["zero"] >= 2
assert result.scores["mae"].low <= result.scores["mae"].value <= result.scores["mae"].high
assert "type: mae" in (model.path / "README.md").read_text("utf-8")
assert [found.label for found in hubkit.predict(model, "hoy")] == ["count"]
assert load_metric("counting").compute(predictions=[1, 5], references=[2, 2]) == {"mae": 2}
"""


def test_a_new_task_is_built_fine_tuned_carded_and_used(encoder_folder, tmp_path):
    copy = shutil.copytree(PACKAGE, tmp_path / "copy" / "hubkit")
    shutil.copytree(shipped("templates"), copy / "templates", dirs_exist_ok=True)
    (copy / "tasks" / "counting.py").write_text(FILE, encoding="utf-8")
    schemas = copy / "core" / "task_schemas.py"
    schemas.write_text(schemas.read_text("utf-8").replace('    "qa":', f'{LINE}    "qa":'), encoding="utf-8")
    with (copy / "languages" / "en" / "cards.yaml").open("a", encoding="utf-8") as phrases:
        phrases.write('task.counting: "Each row is a text with a count."\n')
    rows = [f"la casa {number}{' hoy' * (number % 4)},{2 + number % 4}" for number in range(60)]
    (tmp_path / "counts.csv").write_text("\n".join(["text,label", *rows]), encoding="utf-8")
    environment = {**os.environ, "PYTHONPATH": str(copy.parent)}
    command = [sys.executable, "-c", USE, encoder_folder]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert "its own loss" in done.stdout


@pytest.fixture(scope="module")
def literals():
    trees = {path: ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")}
    return {
        str(path.relative_to(PACKAGE)): {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)}
        for path, tree in trees.items()
    }


@pytest.mark.parametrize("name", [*SCHEMAS, *ARCHITECTURES])
def test_no_name_is_a_literal_in_more_than_four_files(name, literals):
    files = [file for file, found in literals.items() if name in found]
    assert 1 <= len(files) <= 4, files
