"""A pytest plugin: every test, and every process that a test starts, has a stand-in as its Hub and stays on loopback.

The fixture `hub` gives the stand-in, emptied. The Hub's clients read their variables when they are imported, so all
is set here at import.
"""

import atexit
import os
import runpy
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from stand_in.routes import WRITE_TOKEN
from stand_in.server import StandInHub

if "huggingface_hub.constants" in sys.modules:
    raise pytest.UsageError("huggingface_hub was imported before the stand-in Hub, so tests would reach the real one.")

_GUARD = Path(__file__).parent / "loopback"
_HOME = Path(tempfile.mkdtemp(prefix="stand-in-hub-"))
atexit.register(shutil.rmtree, _HOME, ignore_errors=True)
runpy.run_path(str(_GUARD / "sitecustomize.py"))
_HUB = StandInHub()

for _name in list(os.environ):
    if _name.upper().startswith(("HF_", "HUGGING", "TRANSFORMERS_", "ACTIONS_ID_")) or _name.upper().endswith("_PROXY"):
        del os.environ[_name]
os.environ.update(
    HF_ENDPOINT=_HUB.url,
    HF_HOME=str(_HOME),
    HF_TOKEN=WRITE_TOKEN,
    HF_HUB_DISABLE_XET="1",  # the stand-in speaks LFS
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_HUB_DISABLE_PROGRESS_BARS="1",
    HF_UPDATE_DOWNLOAD_COUNTS="0",
    PYTHONPATH=os.pathsep.join(filter(None, [str(_GUARD), os.environ.get("PYTHONPATH")])),
)
# The guard sees only Python's sockets. Native code and other programs get a proxy that refuses everything.
for _name, _value in {"http": _HUB.url, "https": _HUB.url, "all": _HUB.url, "no": "127.0.0.1,localhost,::1"}.items():
    os.environ[f"{_name}_proxy"] = os.environ[f"{_name.upper()}_PROXY"] = _value


def _empty():
    _HUB.reset()
    shutil.rmtree(_HOME / "hub", ignore_errors=True)
    if file_system := sys.modules.get("huggingface_hub.hf_file_system"):
        file_system.HfFileSystem.clear_instance_cache()


@pytest.fixture
def hub():
    """`hub.repo("org/name", "dataset").files`, `hub.add_repo(...)`, `hub.fail(...)`, `hub.environment()`."""
    _empty()
    yield _HUB
    _empty()
