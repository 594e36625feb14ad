"""Whoever does the work, and however often it is interrupted, the dataset is the same."""

import os
import signal
import socket
import subprocess
import threading
import time

import psutil
import pytest
from corpora import build, jsonl, prose

from hubkit import HubkitError
from hubkit.core.artifact import Artifact, work_folder
from hubkit.corpus import prepare_corpus


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Twelve sources, hence twelve shards, with copies across them; and the dataset that one process makes."""
    folder = tmp_path_factory.mktemp("corpus")
    texts = [prose(seed, 100) for seed in range(260)]
    rows = [[*texts[n * 20 : n * 20 + 22], f"{texts[n]} Fin."] for n in range(12)]
    sources = [jsonl(folder / f"{n:02}.jsonl", some) for n, some in enumerate(rows)]
    return sources, build(sources, folder / "out", workers=1)


def wait_for_a_cleaned_shard(out, alive=lambda: True):
    deadline = time.monotonic() + 300
    while not any(work_folder(out).glob("shards/*/*.prepare.json")):
        assert alive() and time.monotonic() < deadline
        time.sleep(0.002)


def test_a_killed_build_leaves_no_workers_and_resumes(corpus, tmp_path, hubkit_command, monkeypatch):
    sources, expected = corpus
    options = ["--language", "es", "--license", "cc-by-4.0", "--workers", "2", "--out", tmp_path / "out"]
    process = psutil.Popen([*hubkit_command, "dataset", "build", *sources, *options], stderr=subprocess.DEVNULL)
    wait_for_a_cleaned_shard(tmp_path / "out", lambda: process.poll() is None)
    process.suspend()
    children = process.children(recursive=True)
    process.kill()
    process.wait()
    alive = psutil.wait_procs(children, timeout=5)[1]
    for _ in range(60):
        if alive := [child for child in alive if child.is_running() and child.status() != psutil.STATUS_ZOMBIE]:
            time.sleep(0.5)
    assert len(children) >= 2 and not alive and not (tmp_path / "out").exists()

    finished = len(list(work_folder(tmp_path / "out").glob("shards/*/*.prepare.json")))
    cleaned, original = [], prepare_corpus.prepare

    def prepare(shard, *arguments):
        cleaned.append(shard)
        return original(shard, *arguments)

    monkeypatch.setattr(prepare_corpus, "prepare", prepare)
    assert build(sources, tmp_path / "out").manifest == expected.manifest
    assert len(cleaned) == 12 - finished < 12
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


@pytest.mark.skipif(not hasattr(os, "killpg"), reason="a terminal's Ctrl-C is sent to a group of processes")
def test_ctrl_c_while_the_workers_start_prints_no_traceback(corpus, tmp_path, hubkit_command):
    options = ["--language", "es", "--license", "cc-by-4.0", "--workers", "2", "--out", tmp_path / "out"]
    command = [*hubkit_command, "dataset", "build", *corpus[0], *options]
    process = psutil.Popen(command, stderr=subprocess.PIPE, encoding="utf-8", start_new_session=True)
    while process.poll() is None and not any(sum(child.cpu_times()[:2]) > 0.1 for child in process.children()):
        time.sleep(0.01)
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate()[1].strip().startswith("Stopped.") and process.returncode == 130


def test_two_processes_give_the_same_files_and_pass_on_a_mistake(corpus, tmp_path):
    sources, expected = corpus
    assert build(sources[::-1], tmp_path / "out", workers=2).manifest == expected.manifest
    (tmp_path / "bad.jsonl").write_text('{"text": "Uno."}\n{"text": \n', encoding="utf-8")
    with pytest.raises(HubkitError, match=r"bad\.jsonl, line 2"):
        build(tmp_path / "bad.jsonl", tmp_path / "out", workers=2)
    assert Artifact.open(tmp_path / "out").manifest == expected.manifest


def test_a_cluster_that_loses_a_worker_gives_the_same_files(corpus, tmp_path):
    distributed = pytest.importorskip("distributed")
    sources, expected = corpus
    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=50, **local) as cluster:
        left = []

        def kill_a_busy_worker():
            wait_for_a_cleaned_shard(tmp_path / "out")
            busiest = max(cluster.scheduler.workers.values(), key=lambda worker: len(worker.processing))
            left.append(len(busiest.processing))
            cluster.workers[busiest.name].process.process._process.kill()

        killer = threading.Thread(target=kill_a_busy_worker, daemon=True)
        killer.start()
        built = build(sources, tmp_path / "out", cluster=cluster.scheduler_address)
        killer.join()
    assert left[0] > 0
    assert built.manifest == expected.manifest


def test_a_wrong_cluster_address_is_explained(corpus, tmp_path):
    pytest.importorskip("distributed")
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        with pytest.raises(HubkitError, match="No Dask scheduler answers"):
            build(corpus[0], tmp_path / "out", cluster=f"nonsense://127.0.0.1:{own.getsockname()[1]}")
