"""An encoder that transformers lacks is one file and one line. Here one is added to a copy of the package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from task_fixtures import task_view

import hubkit
from hubkit.core.resources import shipped

LINE = '    "convolution": ArchitectureSpec("convolution", stock=False),\n'
FILE = """
from dataclasses import replace
from typing import Any

import torch

from hubkit.models.plain_torch import plain_architecture

REACH = 2


def plain_torch(config: dict[str, Any]) -> torch.nn.Module:
    size, width = config["vocab_size"], config["hidden_size"]
    model = torch.nn.Module()
    model.embedding = torch.nn.Embedding(size, width)
    model.mix = torch.nn.Conv1d(width, width, 2 * REACH + 1, padding=REACH)
    model.output = torch.nn.Linear(width, size)
    return model


def hidden_states(model: Any, ids: torch.Tensor, visible: torch.Tensor | None) -> torch.Tensor:
    states = model.embedding(ids) * (1 if visible is None else visible[..., None])
    return model.mix(states.mT).mT.relu()


def loss(model: Any, batch: dict[str, torch.Tensor]) -> torch.Tensor:
    print("its own loss")
    logits = CONVOLUTION.masked_logits(model, batch["input_ids"], batch["positions"], None)
    return torch.nn.functional.cross_entropy(logits.mT, batch["labels"], reduction="sum")


CONVOLUTION = replace(plain_architecture("convolution", plain_torch, hidden_states), pretraining_loss=loss)
"""
USE = r"""
import contextlib, re, sys, hubkit

corpus, *tasks = sys.argv[1:]
options = {"architecture": "convolution", "width": 64, "length": 32, "vocab_size": 300, "steps": 3, "out": "model"}
assert hubkit.train(corpus, stop_after=0.001, **options).step == 1
models = [hubkit.train(corpus, **options)]
assert hubkit.embed("model", ["la casa"]).shape == (1, 64) and hubkit.fill_mask("model", "la <mask>")
models += [hubkit.finetune("model", task, out=f"tuned-{n}", steps=2, seeds=1) for n, task in enumerate(tasks)]
assert len(hubkit.predict("tuned-0", "la casa")) == 3
for model in models:
    assert [gate.passed for gate in hubkit.evaluate(model).gates if gate.name == "reloads in plain torch"] == [True]
    [code] = re.findall(r"```python\n(.*?)```", (model.path / "README.md").read_text("utf-8"), re.DOTALL)
    assert "hubkit" not in code and "transformers" not in code
    with contextlib.chdir(model.path), contextlib.redirect_stdout(sys.stderr):
        exec(code, names := {})
    print("outputs:", names["outputs"].shape[-1])
"""


def test_it_trains_resumes_is_fine_tuned_and_its_cards_open_it_in_torch(tiny_corpus, tmp_path):
    models = shutil.copytree(Path(hubkit.__file__).parent, tmp_path / "copy" / "hubkit") / "models"
    shutil.copytree(shipped("templates"), models.with_name("templates"), dirs_exist_ok=True)
    (models / "convolution.py").write_text(FILE, encoding="utf-8")
    kinds = (models / "kinds.py").read_text(encoding="utf-8")
    (models / "kinds.py").write_text(kinds.replace('    "gpt2":', f'{LINE}    "gpt2":'), encoding="utf-8")
    tasks = ("classification", "tagging", "qa")
    for task in tasks:
        (tmp_path / task).mkdir()
        task_view(tmp_path / task, task)
    command = [sys.executable, "-c", USE, tiny_corpus, *(f"{task}/prueba" for task in tasks)]
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "copy")}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines() == ["its own loss"] * 3 + [f"outputs: {count}" for count in (300, 3, 2, 2)]
