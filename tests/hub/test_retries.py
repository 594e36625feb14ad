"""After each fault the repo is the whole old version or the whole new one, and a rerun finishes the job."""

import copy
import math
import multiprocessing
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from huggingface_hub import constants
from huggingface_hub.utils import _auth
from releases import REPO, held, published
from stand_in.routes import ID_TOKEN, PUBLISHER_TOKEN, READ_TOKEN, WRITE_TOKEN

from hubkit.core.errors import CheckFailed, HubkitError
from hubkit.hub import retries
from hubkit.publish import push

PAGE = b"<html><body>Bad gateway</body></html>"


@pytest.fixture
def repo(hub, first):
    push(first, REPO)
    return hub.repo(REPO, "dataset")


@pytest.mark.parametrize("headers", [{"Retry-After": "90"}, {"RateLimit": '"api";r=0;t=90'}])
def test_a_rate_limit_is_waited_out(hub, repo, second, waits, headers):
    hub.fail("/commit/", 429, headers=headers)
    assert push(second, REPO).changed
    assert waits == [91] and held(hub) == published(second) and len(repo.commits) == 2


def test_a_wait_past_the_limit_is_reported_instead(hub, repo, first, second, waits):
    hub.fail("/commit/", 429, headers={"Retry-After": "3000"})
    with pytest.raises(HubkitError, match=r"rate limit.* in 3001 s"):
        push(second, REPO, max_wait="10m")
    assert not waits and held(hub) == published(first)


@pytest.mark.parametrize(
    "place", ["/revision/", "/tree/", "/repos/create", "/preupload/", "/batch", "/validate-yaml", "/commit/", "/tag/"]
)
def test_an_html_error_page_is_survived_anywhere(hub, second, place):
    hub.fail(place, 502, PAGE)
    pushed = push(second, REPO, tag="v1")
    repo = hub.repo(REPO, "dataset")
    assert hub.faults[0].times == 0 and pushed.changed
    assert held(hub) == published(second) and repo.commits == [repo.tags["v1"]]


@pytest.mark.parametrize(
    ("place", "fault", "cause"),
    [
        ("/commit/", 500, "error 500"),
        ("/validate-yaml", 503, "error page"),
        ("PUT /upload/", 503, "error 503"),
        ("PUT /upload/", None, "cannot be reached"),
    ],
)
def test_a_lasting_fault_leaves_the_old_version_and_a_rerun_finishes(
    hub, cli, monkeypatch, repo, first, second, place, fault, cause
):
    monkeypatch.setattr(retries, "ATTEMPTS", 2)
    if fault:
        hub.fail(place, fault, PAGE, times=math.inf)
    else:
        hub.intercept(place, lambda proceed: None, times=math.inf)
    done = cli("push", second, REPO)
    assert done.returncode == 2 and cause in done.stderr.splitlines()[-1] and "<html" not in done.stderr
    assert held(hub) == published(first)
    hub.faults.clear()
    assert push(second, REPO).changed and held(hub) == published(second)


def test_a_card_that_the_hub_rejects_is_reported_as_such(hub, second):
    hub.fail("/validate-yaml", 400, {"errors": [{"message": "license is not allowed"}]})
    with pytest.raises(CheckFailed, match="license is not allowed"):
        push(second, REPO)
    assert not held(hub)


def test_an_upload_dropped_past_the_clients_own_retries_is_sent_again(hub, repo, second):
    hub.intercept("PUT /upload/", lambda proceed: None, times=7)
    push(second, REPO)
    assert held(hub) == published(second) and len(repo.commits) == 2


@pytest.mark.parametrize("pr", [False, True])
def test_a_commit_that_timed_out_but_landed_is_not_repeated(hub, monkeypatch, repo, second, pr):
    retried = threading.Event()

    def land_in_silence(proceed):
        proceed()
        retried.wait(30)

    monkeypatch.setattr(retries, "SILENCE_SECONDS", 1)
    monkeypatch.setattr(retries, "sleep", lambda seconds: retried.set())
    hub.intercept("/commit/", land_in_silence)
    hub.requests.clear()
    pushed = push(second, REPO, pr=pr)
    ref = "refs/pr/1" if pr else "main"
    assert retried.is_set() and pushed.changed and pushed.revision == repo.at(ref).sha
    assert len(hub.asked("/commit/")) == 1 and held(hub, ref=ref) == published(second)


def test_a_branch_that_moved_is_read_again_and_its_edit_kept(hub, repo, second):
    def move(proceed):
        repo.commit({"README.md": repo.files["README.md"] + b"\nJusto a tiempo.\n"})
        return proceed()

    hub.intercept("/commit/", move)
    push(second, REPO)
    assert held(hub) == published(second) and b"Justo a tiempo." in repo.files["README.md"]


def test_two_publishers_at_once_each_commit_a_whole_version(hub, first, second):
    together = threading.Barrier(2, timeout=60)
    hub.intercept("/commit/", lambda proceed: (together.wait(), proceed())[1], times=2)
    arrived = threading.Event()
    hub.intercept("/validate-yaml", lambda proceed: (arrived.set(), proceed())[1])
    with ThreadPoolExecutor() as pool:
        one = pool.submit(push, first, REPO, overwrite=True)
        arrived.wait(60)  # plots are not drawn from two threads at once
        other = push(second, REPO, overwrite=True)
    assert held(hub, ref=one.result().revision) == published(first)
    assert held(hub, ref=other.revision) == published(second)
    assert len(hub.asked("/commit/")) == 3 and len(hub.repo(REPO, "dataset").commits) == 2


@pytest.mark.parametrize("repo_exists", [False, True])
def test_a_process_killed_at_each_request_in_turn(hub, first, second, tmp_path, repo_exists):
    forks = "forkserver" in multiprocessing.get_all_start_methods()
    processes = multiprocessing.get_context("forkserver" if forks else "spawn")
    if forks:
        processes.set_forkserver_preload(["hubkit.publish", "huggingface_hub.file_download"])
    if repo_exists:
        push(first, REPO)
    start, old = copy.deepcopy(hub.repos), held(hub) if repo_exists else {}
    finished = shutil.copytree(second, tmp_path / "finished")
    push(finished, REPO)
    new, outcomes = published(finished), set()
    for survived in count():
        hub.reset()
        hub.repos = copy.deepcopy(start)
        shutil.rmtree(constants.HF_HUB_CACHE, ignore_errors=True)
        folder = shutil.copytree(second, tmp_path / str(survived))
        process = processes.Process(target=push, args=(folder, REPO), kwargs={"tag": "v2"})
        # The request takes effect, and its sender never hears of it.
        hub.intercept("", lambda proceed, process=process: (proceed(), process.kill())[1], skip=survived)
        process.start()
        process.join()
        if hub.faults.pop().times:
            break
        now = held(hub) if hub.repos else {}
        assert now in (old, new), hub.requests[-1]
        outcomes.add(now == new)
        push(folder, REPO, tag="v2")
        assert held(hub) == held(hub, ref="v2") == new
        assert len(hub.repo(REPO, "dataset").commits) == 1 + repo_exists
    assert process.exitcode == 0 and survived > 10 and outcomes == {False, True}


@pytest.mark.parametrize(
    ("token", "cause"),
    [(None, "there is none"), ("", "there is none"), (READ_TOKEN, "write access"), ("hf_revoked", "does not accept")],
)
def test_a_token_that_cannot_write_gets_one_sentence(hub, cli, monkeypatch, repo, first, second, token, cause):
    monkeypatch.delenv("HF_TOKEN") if token is None else monkeypatch.setenv("HF_TOKEN", token)
    for repo_id in (REPO, "org/new"):
        done = cli("push", second, repo_id)
        assert done.returncode == 2 and cause in done.stderr.splitlines()[-1] and "hf_" not in done.stderr
    assert held(hub) == published(first) and len(hub.repos) == 1
    assert cli("push", second, REPO, "--dry-run").returncode == 0
    monkeypatch.setenv("HF_TOKEN", WRITE_TOKEN)
    assert push(second, REPO).changed and held(hub) == published(second)


def test_a_stored_login_works(hub, monkeypatch, second, tmp_path):
    (tmp_path / "token").write_text(WRITE_TOKEN, encoding="utf-8")
    monkeypatch.setattr(constants, "HF_TOKEN_PATH", str(tmp_path / "token"))
    monkeypatch.setenv("HF_TOKEN", "")
    push(second, REPO)
    assert held(hub) == published(second)


def test_a_trusted_publisher_works_without_a_token(hub, monkeypatch, first, second):
    hub.add_repo(REPO, "dataset", private=True)
    monkeypatch.delenv("HF_TOKEN")
    monkeypatch.setattr(_auth, "_OIDC_TOKEN_CACHE", None)
    monkeypatch.setenv("HF_OIDC_RESOURCE", f"datasets/{REPO}")
    monkeypatch.setenv("HF_OIDC_ID_TOKEN", ID_TOKEN)
    with pytest.raises(HubkitError, match="Trusted Publisher"):
        push(first, REPO)
    hub.trusted_resource = f"datasets/{REPO}"
    push(first, REPO, tag="v1")
    assert held(hub) == published(first) and not hub.asked("whoami|/repos/create")
    assert hub.asked("/commit/")[0].token == PUBLISHER_TOKEN
    assert [push(second, REPO, pr=True).pull_request for _ in range(2)] == [1, 1]
