import math
import re

import pytest
from huggingface_hub import constants

from hubkit.core.errors import HubkitError
from hubkit.hub.fetch import locate
from hubkit.hub.listing import list_artifacts

UNSAFE = dict.fromkeys(["load.py", "pytorch_model.bin", "rows.pkl", "rows.pkl.gz", "w2v.model", "run.sh"], "x")


def names(located):
    return {path.relative_to(located.path).as_posix() for path in located.path.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("kind", "wanted"),
    [
        ("model", {"README.md", "config.json", "model.safetensors", "spiece.model"}),
        ("dataset", {"README.md", "data/train-0.parquet", "a.jsonl.gz", "B.CSV"}),
    ],
)
def test_code_and_pickles_never_come_down(hub, kind, wanted):
    repo = hub.add_repo("org/a", kind, {**UNSAFE, **{name: name for name in wanted}})
    located = locate("org/a", kind)
    assert names(located) == wanted
    assert (located.hub_id, located.revision) == ("org/a", repo.commits[0].sha)
    assert not any(hub.asked(re.escape(name)) for name in UNSAFE)


def test_a_revision_is_honoured(hub):
    repo = hub.add_repo("org/a", files={"config.json": "old"})
    repo.tags["v1"] = repo.commits[0]
    repo.commit({"config.json": "new"})
    assert (locate("org/a@v1", "model").path / "config.json").read_bytes() == b"old"


@pytest.mark.parametrize(
    ("reference", "cause"),
    [
        ("org/missing", "no folder org/missing, and no such Hub repo"),
        ("org/a@v9", "no revision org/a@v9"),
        ("org/gated", "is gated"),
        ("org/pickles", "code and pickles"),
        ("org/a--b", "not a Hub id"),
        ("a/b/c", "neither a model folder"),
        ("", "neither a model folder"),
    ],
)
def test_a_wrong_reference_gets_one_sentence(hub, reference, cause):
    hub.add_repo("org/a", files={"config.json": "{}"})
    hub.add_repo("org/gated", files={"config.json": "{}"}).gated = True
    hub.add_repo("org/pickles", files=UNSAFE)
    with pytest.raises(HubkitError, match=cause) as error:
        locate(reference, "model")
    assert "\n" not in str(error.value)


@pytest.mark.parametrize("token", ["", " \n"])
def test_an_empty_token_reads_public_repos_and_explains_private_ones(hub, monkeypatch, token):
    monkeypatch.setenv("HF_TOKEN", token)
    hub.add_repo("org/open", files={"config.json": "{}"})
    hub.add_repo("org/closed", files={"config.json": "{}"}, private=True)
    assert names(locate("org/open", "model")) == {"config.json"}
    with pytest.raises(HubkitError, match="hf auth login"):
        locate("org/closed", "model")
    assert not any("Authorization" in request.headers for request in hub.requests)


def test_without_a_network_the_cache_serves_and_the_rest_is_explained(hub, monkeypatch):
    hub.add_repo("org/a", files={"config.json": "{}"})
    first = locate("org/a", "model")
    hub.intercept("", lambda proceed: None, times=math.inf)
    assert locate("org/a", "model") == first
    with pytest.raises(HubkitError, match="cannot be reached"):
        locate("org/b", "model")
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(HubkitError, match="HF_HUB_OFFLINE"):
        locate("org/b", "model")


def test_a_badly_pasted_token_is_named_but_not_shown(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "“hf_secret”")
    with pytest.raises(HubkitError, match="characters that no token has") as error:
        locate("org/a", "model")
    assert "secret" not in str(error.value)


def test_cached_cards_do_not_pass_for_a_whole_model_offline(hub, monkeypatch):
    hub.add_repo("org/a", files={"hubkit.json": "{}", "model.safetensors": "weights"})
    list_artifacts("org")
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(HubkitError, match="HF_HUB_OFFLINE"):
        locate(f"org/a@{hub.repo('org/a').commits[0].sha}", "model")


def test_a_passing_fault_is_waited_out(hub):
    hub.add_repo("org/a", files={"config.json": "{}"})
    hub.fail("/api/models/org/a", 503)
    assert names(locate("org/a", "model")) == {"config.json"}


def test_a_listing_holds_the_cards_of_public_artifacts(hub):
    files = {"hubkit.json": "{}", "README.md": "card", "model.safetensors": "weights"}
    hub.add_repo("org/model", files=files)
    hub.add_repo("org/texts", "dataset", files)
    hub.add_repo("org/secret", files=files, private=True)
    hub.add_repo("org/gated", files={**files, "README.md": "terms"}).gated = True
    hub.add_repo("org/foreign", files={"README.md": "card"})
    hub.add_repo("other/model", files=files)
    found = list_artifacts("org")
    assert [located.hub_id for located in found] == ["org/texts", "org/model"]
    assert all(names(located) == {"hubkit.json", "README.md"} for located in found)
    assert "org/secret" in [located.hub_id for located in list_artifacts("org", private=True)]
