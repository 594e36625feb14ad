"""Seeded losses, scores and cards of every architecture and task. A refactoring leaves them as they are.

After a change that is meant to move them, record them again and read the diff:

    HUBKIT_RECORD_PINS=1 pytest tests/pins
"""

import json
import os
import re
import zlib
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from kinds import PAIRS
from small_runs import view_of
from task_fixtures import make_rows, make_view

import hubkit

RECORDED = Path(__file__).with_name("recorded")
TOLERANCE = 0.005  # for another processor's rounding
SHAPE = {"layers": 2, "width": 64, "length": 64, "vocab_size": 400}
RUN = {"steps": 8, "batch_size": 4, "precision": "fp32"}
PRETRAINED = {
    **{name: {"architecture": name, **SHAPE} for name in ("roberta", "bert", "gpt2", "performer", "elmo")},
    "modernbert": {"architecture": "modernbert", **SHAPE, "layers": 3, "length": 300},  # long enough for its chunks
    "reformer": {"architecture": "reformer", **SHAPE, "length": 150},
    "gru": {"architecture": "gru", "width": 64, "length": 64, "kind": "char", "documents": "separate"},
    "continued": {"from_model": "roberta"},
    "student": {"teacher": "roberta"},
}
FINETUNED = [
    *(("roberta", task) for task in ("classification", "pairs", "regression", "tagging", "qa", "parallel")),
    *(("bert", task) for task in ("pairs", "tagging")),
    *(("modernbert", task) for task in ("classification", "tagging", "qa")),
    *(("reformer", task) for task in ("classification", "qa")),
    ("performer", "classification"),
    ("elmo", "tagging"),
]
SENTENCES = ["La casa está junto al río.", "Hola", "Mi abuela hace pan los domingos y lo vende en el mercado."]


@pytest.fixture(autouse=True)
def weights_drawn_by_name(monkeypatch):
    """Releases of transformers draw a new model's weights in different orders, so these are drawn here instead."""
    post_init = transformers.PreTrainedModel.post_init

    def draw(model):
        post_init(model)
        for name, weight in model.named_parameters():
            if weight.ndim > 1 and not weight.is_meta:
                random = np.random.default_rng([torch.initial_seed(), zlib.crc32(name.encode())])
                weight.data.copy_(torch.from_numpy(random.normal(0, 0.02, weight.shape)))
        torch.manual_seed(torch.initial_seed())

    monkeypatch.setattr(transformers.PreTrainedModel, "post_init", draw)


@pytest.fixture(scope="module")
def pretrained(tmp_path_factory, sample_texts):
    home = tmp_path_factory.mktemp("pins")
    texts = [json.loads(line)["text"] for line in sample_texts.read_bytes().splitlines()]
    corpus = view_of(home, train=texts[:60], validation=texts[60:66])

    def model(name):
        options = PRETRAINED[name]
        starts = {role: model(options[role]) for role in ("from_model", "teacher") if role in options}
        return hubkit.train(corpus, out=home / name, **RUN | options | starts)

    return model


def card_lines(model):
    """The English card with its figures masked, since those are compared within the tolerance."""
    card, effort = (model.path / "README_EN.md").read_text(encoding="utf-8"), model.manifest.measured
    card = card.replace((effort.training or effort.finetuning.training.effort).hardware, "HARDWARE")
    card = re.sub(r"<!--.*?-->", "", card, flags=re.DOTALL)
    card = re.sub(r"\b[0-9a-f]{12,}\b|(?<![A-Za-z])-?\d[\d.,]*(e-\d+)?(?<![.,])", "#", card)
    return [line for line in card.splitlines() if line.strip() and not re.search(r"\bk?Wh\b|HARDWARE|[Tt]ime\b", line)]


def assert_as_recorded(name, figures, model):
    figures, path = {key: np.ravel(values).tolist() for key, values in figures.items()}, RECORDED / f"{name}.txt"
    if os.environ.get("HUBKIT_RECORD_PINS"):
        rounded = json.dumps({key: np.round(values, 4).tolist() for key, values in figures.items()})
        path.write_text("\n".join([rounded, *card_lines(model)]) + "\n", encoding="utf-8")
    recorded, *card = path.read_text(encoding="utf-8").splitlines()
    assert figures == {key: pytest.approx(then, TOLERANCE, TOLERANCE) for key, then in json.loads(recorded).items()}
    assert card_lines(model) == card


@pytest.mark.parametrize("name", PRETRAINED)
def test_pretraining(name, pretrained):
    model = pretrained(name)
    measures = model.manifest.measured.training
    figures = {
        "losses": [loss for _, loss in measures.loss_curve],
        "held_out": [measures.held_out_loss, measures.baseline_loss],
        "parameters": measures.parameters,
        "scores": [sentence.score for sentence in hubkit.score(model, SENTENCES)],
        "embeddings": hubkit.embed(model, SENTENCES)[:, -4:],
    }
    assert_as_recorded(name, figures, model)


@pytest.mark.parametrize(("base", "task"), FINETUNED)
def test_finetuning(base, task, pretrained, tmp_path):
    if task == "parallel":
        rows = [{"text": text, "target": target} for text, target in PAIRS]
        splits = {"train": rows[:64], "validation": rows[64:68], "test": rows[68:72]}
    else:
        splits = {
            name: make_rows(task, size, name) for name, size in {"train": 24, "validation": 12, "test": 9}.items()
        }
    model = hubkit.finetune(pretrained(base), make_view(tmp_path, **splits), out=tmp_path / "model", seeds=1, **RUN)
    result = model.manifest.measured.finetuning
    second = {"pairs": {"pair": "hoy fue normal"}, "qa": {"context": "hoy fue normal"}}.get(task, {})
    predictions = hubkit.predict(model, "ayer en Lima", **second)
    figures = {
        "losses": [loss for _, loss in result.training.effort.loss_curve],
        "kept_step": result.training.effort.kept_step,
        "scores": [score.value for score in result.scores.values()],
        "predictions": [found.probability or found.value or len(found.text) for found in predictions],
    }
    assert_as_recorded(f"{base}-{task}", figures, model)
