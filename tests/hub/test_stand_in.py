"""The guard is tested with audit events alone, so no socket is opened and no name is looked up."""

import os
import subprocess
import sys
from http.client import HTTPConnection

import pytest

ELSEWHERE = "elsewhere.invalid"


@pytest.mark.parametrize(
    "event",
    [
        ("socket.connect", None, (ELSEWHERE, 443)),
        ("socket.sendto", None, ("192.0.2.1", 53)),
        ("socket.getaddrinfo", ELSEWHERE, 443, 0, 0, 0),
        ("socket.gethostbyname", ELSEWHERE),
    ],
)
def test_the_guard_refuses_other_hosts(event):
    with pytest.raises(OSError, match="stay on loopback"):
        sys.audit(*event)


def test_a_subprocess_has_the_guard_and_the_stand_in(hub):
    code = f"import os, sys; print(os.environ['HF_ENDPOINT']); sys.audit('socket.gethostbyname', {ELSEWHERE!r})"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout.strip() == hub.url
    assert "stay on loopback" in done.stderr


def test_the_proxy_for_native_code_forwards_nothing(hub):
    assert os.environ["HTTPS_PROXY"] == os.environ["http_proxy"] == hub.url
    connection = HTTPConnection(hub.url.removeprefix("http://"))
    connection.request("GET", f"{hub.url}/api/models")
    assert connection.getresponse().status == 403
    connection.close()


def test_the_stock_datasets_library_loads_from_the_stand_in(hub, tmp_path):
    import datasets

    hub.add_repo("org/textos", "dataset", {"train.jsonl": b'{"text": "Uno."}\n'})
    assert list(datasets.load_dataset("org/textos", cache_dir=str(tmp_path))["train"]["text"]) == ["Uno."]
    assert hub.asked("train.jsonl")


def test_the_live_tests_pass_against_the_stand_in_and_clean_up(hub, pytestconfig):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "live_tests"]
    environment = hub.environment(HUBKIT_LIVE_ORG="org")
    done = subprocess.run(command, cwd=pytestconfig.rootpath, env=environment, capture_output=True, text=True)
    assert "3 passed" in done.stdout, done.stdout
    assert hub.asked("/commit/") and not hub.repos
