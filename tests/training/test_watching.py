import json

import pytest
import torch
from small_runs import SMALL
from task_fixtures import task_view
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import hubkit
from hubkit.core.errors import CheckFailed
from hubkit.tasks.tuner import Tuner
from hubkit.training import pretrain, run
from hubkit.training.loop import fit


@pytest.fixture
def train(tiny_corpus, tiny_tokenizer, tmp_path):
    return lambda **options: hubkit.train(
        tiny_corpus, out=tmp_path / "model", tokenizer=tiny_tokenizer, **SMALL, **options
    )


def break_calls(monkeypatch, calls, damage):
    loss, count = pretrain.summed_loss, iter(range(1, 999))
    monkeypatch.setattr(pretrain, "summed_loss", lambda *given: (damage if next(count) in calls else abs)(loss(*given)))


@pytest.mark.parametrize("damage", [lambda loss: loss * torch.nan, lambda loss: (loss - loss.detach()).sqrt()])
def test_a_diverged_run_goes_back_to_its_checkpoint(damage, train, monkeypatch):
    """The second damage has a finite loss and an infinite gradient."""
    break_calls(monkeypatch, {4}, damage)
    measures = train(steps=6, checkpoint_every=1e-9).manifest.measured.training
    assert (measures.steps, measures.rollbacks) == (6, 1) and measures.held_out_loss < 7


def test_a_run_that_keeps_diverging_stops_and_keeps_its_checkpoint(train, monkeypatch):
    break_calls(monkeypatch, {3, 4, 5}, lambda loss: loss * torch.nan)
    with pytest.raises(CheckFailed, match="diverged at step 2"):
        train(steps=6, checkpoint_every=1e-9)
    assert train(steps=6).manifest.measured.training.rollbacks == 2


def test_losses_are_written_as_the_run_goes_and_once_each(train, tmp_path):
    train(steps=20, stop_after=0.001)
    paused = train(steps=20, stop_after=0.001)
    lines = (paused.checkpoints / "losses.jsonl").read_bytes().splitlines()
    assert [json.loads(line)["step"] for line in lines] == [1, 2]
    curve = train(steps=20, log_to="tensorboard").manifest.measured.training.loss_curve
    events = EventAccumulator(str(tmp_path / "tensorboard" / "model")).Reload().Scalars("loss")
    assert [event.step for event in events] == [10, 20]
    assert events[1].value == pytest.approx(sum(loss for _, loss in curve[10:]) / 10, abs=1e-3)


def test_fine_tuning_rolls_back_and_logs_as_pretraining_does(tiny_model, tmp_path, monkeypatch):
    loss, count = Tuner.summed_loss, iter(range(1, 999))
    monkeypatch.setattr(Tuner, "summed_loss", lambda *given: loss(*given) * (torch.nan if next(count) == 4 else 1))
    options = {"steps": 10, "seeds": 2, "checkpoint_every": 1e-9, "log_to": "tensorboard", "precision": "fp32"}
    rates = []
    monkeypatch.setattr(run, "fit", lambda *given: rates.append(given[3].learning_rate) or fit(*given))
    model = hubkit.finetune(
        tiny_model, task_view(tmp_path, "qa"), out=tmp_path / "model", learning_rate=0.002, **options
    )
    assert rates == [0.002, 0.001, 0.002]
    assert len((model.path / ".hubkit" / "losses.jsonl").read_bytes().splitlines()) == 10
    for name in ("model", "model-2"):
        assert EventAccumulator(str(tmp_path / "tensorboard" / name)).Reload().Scalars("loss")[0].step == 10


def test_a_released_run_keeps_its_rollbacks_and_a_later_format_is_refused(train):
    record = train(steps=3, stop_after=0.001).checkpoints / "run.json"
    fields = json.loads(record.read_bytes())
    record.write_text(json.dumps(fields | {"format_version": 99}), encoding="utf-8")
    with pytest.raises(hubkit.HubkitError, match="a later hubkit"):
        train(steps=3)
    del fields["rollbacks"]
    fields |= {"format_version": 1, "choices": fields["choices"] | {"rollbacks": 1}}
    record.write_text(json.dumps(fields), encoding="utf-8")
    assert train(steps=3).manifest.measured.training.rollbacks == 1
