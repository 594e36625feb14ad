"""What only an accelerator can show. The last test needs none."""

import numpy as np
import pytest
import torch
from small_runs import SMALL

import hubkit
from hubkit.models.architecture import Shape
from hubkit.models.forward import build_model
from hubkit.tokenizer.loading import SpecialIds
from hubkit.training import pretrain
from hubkit.training.batches import mask_blocks
from hubkit.training.losses import summed_loss

accelerator = pytest.mark.skipif(not torch.accelerator.is_available(), reason="needs a GPU")
cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
SPECIAL = SpecialIds(start=0, end=2, pad=1, mask=4)


def model_and_batch(architecture):
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    batch = mask_blocks(random.integers(5, 99, (2, 30)), SPECIAL, 0.3, random)
    return build_model(architecture, Shape(2, 64, 99, 32), SPECIAL).eval(), batch


@accelerator
@pytest.mark.parametrize("architecture", ["roberta", "modernbert"])
def test_the_loss_is_that_of_a_cpu(architecture):
    model, batch = model_and_batch(architecture)
    expected, device = summed_loss(model, batch).item(), torch.accelerator.current_accelerator()
    moved = {name: rows.to(device) for name, rows in batch.items()}
    assert summed_loss(model.to(device), moved).item() == pytest.approx(expected, rel=1e-3)


@accelerator
@pytest.mark.parametrize("architecture", ["roberta", "modernbert", "gpt2", "gru"])
@pytest.mark.parametrize("precision", ["auto", pytest.param("fp16", marks=cuda)])
def test_a_stopped_run_goes_on_and_beats_word_frequencies(architecture, precision, tiny_corpus, tmp_path):
    options = {**SMALL, "architecture": architecture, "precision": precision, "steps": 80, "out": tmp_path / "model"}
    assert hubkit.train(tiny_corpus, stop_after=0.001, **options).step == 1
    measures = hubkit.train(tiny_corpus, **options).manifest.measured.training
    assert measures.device != "cpu" and measures.held_out_loss < measures.baseline_loss


@cuda
def test_compiling_leaves_the_result(tiny_corpus, tiny_tokenizer, tmp_path, monkeypatch):
    def loss(name):
        model = hubkit.train(tiny_corpus, out=tmp_path / name, tokenizer=tiny_tokenizer, steps=20, **SMALL)
        return model.manifest.measured.training.held_out_loss

    plain = loss("plain")
    monkeypatch.setattr(pretrain, "TOKENS_WORTH_COMPILING", 0)
    assert loss("compiled") == pytest.approx(plain, abs=0.02)


@pytest.mark.parametrize("architecture", ["roberta", "modernbert"])
def test_the_loss_traces_as_one_graph(architecture):
    model, batch = model_and_batch(architecture)
    traced = torch.compile(summed_loss, backend="eager", fullgraph=True)
    torch.testing.assert_close(traced(model, batch), summed_loss(model, batch))
