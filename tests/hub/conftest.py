import shutil
import time
from types import SimpleNamespace

import pytest
from huggingface_hub.utils import _http
from releases import make_version

from hubkit.hub import retries


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds that hubkit and the client would have slept."""
    asked = []
    monkeypatch.setattr(retries, "sleep", asked.append)
    monkeypatch.setattr(_http, "time", SimpleNamespace(**{**vars(time), "sleep": asked.append}))
    return asked


@pytest.fixture
def first(tmp_path):
    return make_version(tmp_path / "first", train=3, test=1)


@pytest.fixture
def second(first, tmp_path):
    """A copy of the first, built again."""
    return make_version(shutil.copytree(first, tmp_path / "second"), "mar")
