"""Install the last commit as a stranger would, and use it away from the checkout. It needs git and PyYAML.

python .ci/install_check.py [--base-only]

The environment is new and takes the newest dependencies. It has no compiler, its locale is ASCII, and every path has
a space and an accent.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import venv
import zipfile
from pathlib import Path

from lowest import lowest

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "tests"))

from stand_in.routes import WRITE_TOKEN  # noqa: E402
from stand_in.server import StandInHub  # noqa: E402

NO_COMPILER = {"CC": "no-compiler", "CXX": "no-compiler"}
ASCII_LOCALE = {"LC_ALL": "C", "LANG": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def run(*command: object, status: int = 0, **options: object) -> str:
    words, began = [str(word) for word in command], time.monotonic()
    done = subprocess.run(words, capture_output=True, encoding="utf-8", errors="replace", check=False, **options)
    print(f"{time.monotonic() - began:5.1f} s  {' '.join([Path(words[0]).name, *words[1:]])!a}", flush=True)
    expect(done.returncode == status, f"It gave exit status {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout + done.stderr


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise SystemExit(otherwise)


class Stranger:
    def __init__(self, home: Path) -> None:
        self.home, self.hub = home, StandInHub()
        venv.create(home / "entorno", with_pip=True)
        self.programs = home / "entorno" / ("Scripts" if sys.platform == "win32" else "bin")

    def pip(self, *arguments: object) -> str:
        inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        return run(self.programs / "python", "-m", "pip", *arguments, env=inherited | NO_COMPILER, cwd=self.home)

    def hubkit(self, *arguments: object, status: int = 0) -> str:
        kept = {name: value for name, value in os.environ.items() if not name.startswith(("HF_", "HUBKIT", "PYTHON"))}
        own = {"HF_ENDPOINT": self.hub.url, "HF_TOKEN": WRITE_TOKEN, "HF_HUB_DISABLE_XET": "1", "HUBKIT_LANG": "en"}
        own |= {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HOME": str(self.home / "hf")}
        own |= {"HUBKIT_CACHE": str(self.home / "caché")}
        return run(self.programs / "hubkit", *arguments, status=status, env=kept | own | ASCII_LOCALE, cwd=self.home)


def build_wheel(stranger: Stranger, clone: Path) -> Path:
    stranger.pip("wheel", "--no-deps", "--wheel-dir", stranger.home, clone)
    [wheel] = stranger.home.glob("hubkit-*.whl")
    tracked = run("git", "ls-files", "src/hubkit", "templates", "recipes", cwd=clone).splitlines()
    with zipfile.ZipFile(wheel) as archive:
        missing = {f"hubkit/{name.removeprefix('src/hubkit/')}" for name in tracked} - set(archive.namelist())
    expect(not missing, f"The wheel lacks {sorted(missing)}.")
    return wheel


def check_base(stranger: Stranger, wheel: Path, clone: Path) -> None:
    stranger.pip("install", "--no-compile", wheel)
    expect("torch==" not in stranger.pip("list", "--format=freeze"), "The base install brings torch.")
    texts = stranger.home / "mis cuentos añejos.jsonl"
    texts.write_bytes((clone / "src/hubkit/languages/es/sample/textos.jsonl").read_bytes())
    stranger.hubkit("dataset", "build", texts, "--language", "es", "--license", "mit", "--out", "mi colección")
    stranger.hubkit("dataset", "check", "mi colección")
    stranger.hubkit("review", "mi colección")
    stranger.hubkit("push", "mi colección", "org/cuentos")
    card = stranger.hub.repo("org/cuentos", "dataset").files["README.md"].decode()
    expect("añejos" in card, f"The published card does not name its source:\n{card}")
    stranger.hubkit("init", "mi asociación", "--language", "es", "--org", "org")
    refusal = stranger.hubkit("train", "mi colección", "--steps", "1", "--out", "modelo", status=2)
    expect("[train]" in refusal, f"Training without torch does not name the extra:\n{refusal}")


def check_demo(stranger: Stranger, source: str, folder: str) -> None:
    # A newer torch would be gigabytes of GPU libraries.
    [torch] = [pin for pin in lowest() if pin.startswith("torch==")]
    stranger.pip("uninstall", "--yes", "hubkit")
    stranger.pip("install", "--no-compile", torch, source)
    asked = len(stranger.hub.requests)
    stranger.hubkit("demo", folder)
    expect((stranger.home / folder / "model" / "README.md").is_file(), "The demo wrote no model card.")
    expect(len(stranger.hub.requests) == asked, "The demo used the network.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--base-only", action="store_true", help="leave out torch and the demo")
    base_only = parser.parse_args().base_only
    with tempfile.TemporaryDirectory(prefix="año ", ignore_cleanup_errors=True) as scratch:
        stranger, clone = Stranger(Path(scratch)), Path(scratch) / "copia"
        run("git", "clone", "--quiet", ROOT, clone)
        wheel = build_wheel(stranger, clone)
        check_base(stranger, wheel, clone)
        if not base_only:
            check_demo(stranger, f"{wheel}[train]", "demostración uno")
            check_demo(stranger, f"git+{clone.as_uri()}", "demostración dos")  # the extra is there by now


if __name__ == "__main__":
    main()
