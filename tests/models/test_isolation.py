"""A call from Python leaves the caller's process as it was."""

import pytest
import torch
from small_runs import SMALL
from task_fixtures import task_view
from transformers.utils import logging

import hubkit

CALLS = {
    "train": lambda model, corpus, home: hubkit.train(corpus, out=home / "out", tokenizer=model, steps=1, **SMALL),
    "finetune": lambda model, _, home: hubkit.finetune(model, task_view(home, "qa"), out=home / "out", steps=1),
    "trim": lambda model, corpus, home: hubkit.trim_vocabulary(model, corpus, out=home / "out"),
    "score": lambda model, *_: hubkit.score(model, ["la casa"]),
    "embed": lambda model, *_: hubkit.embed(model, ["la casa"]),
    "fill_mask": lambda model, *_: hubkit.fill_mask(model, "la <mask>"),
}


@pytest.mark.parametrize("name", CALLS)
def test_seeds_and_logging_are_left_alone(name, tiny_model, tiny_corpus, tmp_path, capsys):
    logging.set_verbosity_warning()
    random_state = torch.manual_seed(123).get_state()
    CALLS[name](tiny_model, tiny_corpus, tmp_path)
    assert torch.equal(torch.get_rng_state(), random_state)
    assert logging.get_verbosity() == logging.WARNING and logging.set_tqdm_hook(None) is None
    assert "Loading weights" not in capsys.readouterr().err
