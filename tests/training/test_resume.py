import json
import os
import signal
import socket
import subprocess
import sys
import time

import pytest
import torch
from safetensors.torch import load_file
from small_runs import SMALL, as_flags, view_of
from task_fixtures import make_model, task_view

import hubkit
from hubkit.core.artifact import work_folder
from hubkit.training.pretrain import PretrainingMonitor

STEPS = 40


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, sample_texts):
    """So short that the run crosses several passes, and uses dropout."""
    texts = [json.loads(line)["text"] for line in sample_texts.read_bytes().splitlines()]
    return view_of(tmp_path_factory.mktemp("short"), train=texts[:3], validation=texts[3:5])


@pytest.fixture(scope="module")
def options(tiny_tokenizer):
    return {"tokenizer": tiny_tokenizer, "steps": STEPS, **SMALL}


@pytest.fixture(scope="module")
def unbroken(corpus, options, tmp_path_factory):
    model = hubkit.train(corpus, out=tmp_path_factory.mktemp("unbroken") / "model", **options)
    assert model.manifest.measured.training.dropout > 0
    return model.manifest.files["model.safetensors"]


@pytest.fixture
def signal_at(monkeypatch):
    """Send this process a signal during the given steps."""
    watch = PretrainingMonitor.after_step

    def arrange(number, *steps):
        def watch_and_signal(self, state):
            watch(self, state)
            if state.step in steps:
                signal.raise_signal(number)

        monkeypatch.setattr(PretrainingMonitor, "after_step", watch_and_signal)

    return arrange


def test_stops_across_passes_end_on_the_weights_of_an_unbroken_run(corpus, options, unbroken, signal_at, tmp_path):
    out = tmp_path / "model"
    assert hubkit.train(corpus, out=out, stop_after=0.001, **options).step == 1
    signal_at(signal.SIGTERM, 17)
    assert hubkit.train(corpus, out=out, **options).step == 17
    signal_at(signal.SIGINT, 30)
    with pytest.raises(KeyboardInterrupt):
        hubkit.train(corpus, out=out, **options)
    assert not out.exists()
    assert [path.name[-2:] for path in sorted(work_folder(out, "training").glob("step-*"))] == ["17", "30"]
    assert hubkit.train(corpus, out=out, **options).manifest.files["model.safetensors"] == unbroken


@pytest.mark.parametrize("damaged", ["tensors.safetensors", "state.json"])
def test_a_truncated_checkpoint_falls_back(damaged, corpus, options, unbroken, signal_at, tmp_path, capsys):
    out = tmp_path / "model"
    signal_at(signal.SIGTERM, 5, 9)
    paused = [hubkit.train(corpus, out=out, **options) for _ in range(2)][-1]
    os.truncate(max(paused.checkpoints.glob("step-*")) / damaged, 50)
    signal_at(signal.SIGTERM)
    assert hubkit.train(corpus, out=out, **options).manifest.files["model.safetensors"] == unbroken
    assert "Going on from step 5." in capsys.readouterr().err.split("damaged")[1]


def test_a_time_budget_remembers_what_was_spent(corpus, tiny_tokenizer, signal_at, tmp_path):
    options = {"out": tmp_path / "model", "tokenizer": tiny_tokenizer, "time": "1h", **SMALL}
    signal_at(signal.SIGTERM, 30, 31)
    first, second = (hubkit.train(corpus, **options) for _ in range(2))
    assert (first.step, second.step) == (30, 31) and second.spent > first.spent


def test_what_changed_is_refused_by_name(corpus, options, tiny_corpus, tmp_path):
    out, other = tmp_path / "model", hubkit.train_tokenizer(corpus, out=tmp_path / "other")
    hubkit.train(corpus, out=out, stop_after=0.001, **options)
    changes = {"dataset": (tiny_corpus, {}), "tokenizer": (corpus, {"tokenizer": other}), "seed": (corpus, {"seed": 1})}
    for name, (data, change) in changes.items():
        with pytest.raises(hubkit.HubkitError, match=f"had another (setting )?{name}"):
            hubkit.train(data, out=out, **options | change)
    assert hubkit.train(corpus, out=out, stop_after=0.001, **options).step == 2


def test_a_killed_process_loses_nothing(hubkit_command, tiny_corpus, tmp_path):
    options, out = {"steps": 150, "vocab_size": 400, **SMALL}, tmp_path / "model"
    command = [*hubkit_command, "train", tiny_corpus, "--out", out, "--checkpoint-every", "0.01", *as_flags(options)]
    with subprocess.Popen(command) as process:
        while process.poll() is None and not any(work_folder(out, "training").glob("step-*")):
            time.sleep(0.01)
        process.kill()
    assert not out.exists() and any(work_folder(out, "training").glob("step-*"))
    resumed, whole = (hubkit.train(tiny_corpus, out=folder, **options) for folder in (out, tmp_path / "whole"))
    assert resumed.manifest.files == whole.manifest.files


def launch_two(*arguments):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = {"main_process_ip": "127.0.0.1", "main_process_port": free.getsockname()[1]}
    # --multi_gpu only picks the launcher that starts several processes. Without a GPU they run on the CPU.
    launch = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes", "2"]
    launch += [f"--{name}={value}" for name, value in address.items()]
    command = [*launch, "-m", "hubkit", *arguments]
    environment = {**os.environ, "GLOO_SOCKET_IFNAME": socket.if_nameindex()[0][1], "CUDA_VISIBLE_DEVICES": ""}
    subprocess.run(command, env=environment, check=True, timeout=300)


def test_two_processes_fine_tune_like_one(tmp_path):
    base = make_model(tmp_path / "base", "modernbert")  # it has no dropout, which each process would draw for itself
    options, data = {"steps": 4, "seeds": 2, "precision": "fp32"}, tmp_path / "prueba"
    task_view(tmp_path, "tagging")
    launch_two("finetune", base, data, "--out", tmp_path / "two", *as_flags(options))
    one = hubkit.finetune(base, data, out=tmp_path / "one", **options)
    weights = (load_file(folder / "model.safetensors") for folder in (tmp_path / "two", one.path))
    torch.testing.assert_close(*weights, atol=1e-4, rtol=0)
    assert not work_folder(tmp_path / "two", "training").exists()


def test_two_processes_train_like_one_and_one_can_go_on(tiny_corpus, tiny_tokenizer, tmp_path):
    options, out = {**SMALL, "tokenizer": tiny_tokenizer, "steps": 6, "batch_size": 7}, tmp_path / "model"
    launch_two("train", tiny_corpus, "--out", out, "--stop-after", "0.001", *as_flags(options))
    assert max(work_folder(out, "training").glob("step-*")).name.endswith("02")

    two, one = (hubkit.train(tiny_corpus, out=folder, **options) for folder in (out, tmp_path / "one"))
    losses = [[loss for _, loss in model.manifest.measured.training.loss_curve] for model in (two, one)]
    assert losses[0] == pytest.approx(losses[1], abs=2e-4)
    torch.testing.assert_close(
        *(load_file(model.path / "model.safetensors") for model in (two, one)), atol=1e-4, rtol=0
    )
