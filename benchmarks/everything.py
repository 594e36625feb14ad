"""Time every feature as a command and as a Python call, on an input and on one ten times as large, beside its peer.

    pip install minicons sentence-transformers
    HUBKIT_TEST_DATA=... python benchmarks/everything.py [ROW...] [--keep FOLDER] [--sides command call peer]

A command is a whole process, start-up included, and its peak memory is that of its largest process. Calls and peers
share one process that has their libraries imported, and each loads its own files. Every cache starts empty.
`--keep` saves the inputs and toy models for the next run. The slow rows `plan` and `demo` run only when named.
"""

import argparse
import contextlib
import gc
import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path

from everything_features import SCALES, features

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from stand_in.routes import WRITE_TOKEN
from stand_in.server import StandInHub

SIDES = ("command", "call", "peer")
HEADER = ["Feature", "Small input", "Command, s", "Peak, MB", "Call, s", "Peer", "Peer, s", "Peer ÷ call"]
PEAK_UNIT = 1e6 if sys.platform == "darwin" else 1e6 / 1024  # of ru_maxrss, in a megabyte


def run_command(words):
    """Seconds, and peak memory. A child inherits its parent's peak, so this process imports nothing heavy."""
    with tempfile.TemporaryFile() as log:
        began = time.perf_counter()
        child = subprocess.Popen([sys.executable, *words], stdout=log, stderr=log)
        _, status, usage = os.wait4(child.pid, 0)
        seconds, child.returncode = time.perf_counter() - began, os.waitstatus_to_exitcode(status)
        log.seek(0)
        printed = log.read().decode()
    # Status 1 is also a verdict, such as a toy model's failed gate, which takes the whole work.
    if child.returncode not in (0, 1) or "Traceback" in printed:
        raise SystemExit(f"{' '.join(words)} failed:\n{printed}")
    return seconds, usage.ru_maxrss / PEAK_UNIT


def run_call(module, name, arguments=(), options=None):
    function = getattr(import_module(module), name)
    gc.freeze()  # else a search of all that is imported falls on one call or another, by chance
    with tempfile.TemporaryFile("w") as log, contextlib.redirect_stdout(log), contextlib.redirect_stderr(log):
        began = time.perf_counter()
        function(*arguments, **options or {})
        return time.perf_counter() - began


def measure(feature, side, worker, hub):
    for folder in ("out", "cache"):
        shutil.rmtree(folder, ignore_errors=True)
    hub.reset()
    if side == "command":
        return run_command(feature.command_line())
    if side == "call" and feature.function:
        return worker.submit(run_call, "hubkit", feature.function, feature.arguments, feature.options).result()
    if side == "peer" and feature.peer:
        return worker.submit(run_call, "everything_peers", feature.peer[1], feature.arguments, feature.options).result()
    return None


def row(name, scaled, sides, worker, hub):
    found = {side: [] for side in SIDES}
    for feature in scaled:
        for side in sides:
            if (figure := measure(feature, side, worker, hub)) is not None:
                found[side].append(figure)
    cells = [
        name,
        scaled[0].size,
        " → ".join(f"{seconds:.2f}" for seconds, _ in found["command"]),
        " → ".join(f"{peak:.0f}" for _, peak in found["command"]),
        " → ".join(f"{seconds:.2f}" for seconds in found["call"]),
        scaled[0].peer[0] if found["peer"] else "",
        " → ".join(f"{seconds:.2f}" for seconds in found["peer"]),
        " → ".join(f"{theirs / ours:.1f}×" for ours, theirs in zip(found["call"], found["peer"], strict=False)),
    ]
    return f"| {' | '.join(cells)} |"


def main():
    small, large = (features(scale) for scale in SCALES)
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(small))
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    parser.add_argument("--sides", nargs="+", choices=SIDES, default=SIDES)
    given, hub = parser.parse_args(), StandInHub()
    if unknown := set(given.rows) - set(small):
        parser.error(f"there is no row {unknown.pop()}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = (given.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        os.environ.update(HF_ENDPOINT=hub.url, HF_TOKEN=WRITE_TOKEN, HF_HOME=scratch, HF_HUB_DISABLE_XET="1")
        os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", HUBKIT_CACHE=str(folder / "cache"), HUBKIT_LANG="en")
        os.environ["HUBKIT_TEST_DATA"] = str(Path(os.environ["HUBKIT_TEST_DATA"]).resolve())
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package is compiled
        with contextlib.chdir(folder), ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as worker:
            worker.submit(run_call, "everything_inputs", "prepare").result()
            worker.submit(run_call, "everything_peers", "warm_up").result()
            print(f"| {' | '.join(HEADER)} |\n{'|---' * len(HEADER)}|")
            for name in given.rows or [name for name in small if name not in ("plan", "demo")]:
                scaled = [small[name]] if small[name] == large[name] else [small[name], large[name]]
                print(row(name, scaled, given.sides, worker, hub), flush=True)


if __name__ == "__main__":
    main()
