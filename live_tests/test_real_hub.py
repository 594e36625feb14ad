"""What only the real Hub can prove. It makes private repos with random names, and deletes them.

    HUBKIT_LIVE_ORG=your-name pytest live_tests

It lives outside tests/, whose every process is held on loopback.
"""

import os
import secrets

import pytest
from datasets import load_dataset
from huggingface_hub import CommitOperationAdd, HfApi, get_token
from huggingface_hub.errors import HfHubHTTPError
from releases import make_version

import hubkit
from hubkit.hub.listing import list_artifacts
from hubkit.hub.space import push_space

ORG = os.environ.get("HUBKIT_LIVE_ORG")
pytestmark = pytest.mark.skipif(not (ORG and get_token()), reason="needs HUBKIT_LIVE_ORG and a token that writes there")


@pytest.fixture
def repo_id():
    name = f"{ORG}/hubkit-test-{secrets.token_hex(6)}"
    yield name
    for repo_type in ("dataset", "model", "space"):
        HfApi().delete_repo(name, repo_type=repo_type, missing_ok=True)


def test_a_dataset_is_published_replaced_and_proposed(repo_id, tmp_path):
    """Large files go through Xet, the card through the Hub's validator, and every hash is read back."""
    folder, api = make_version(tmp_path / "dataset", train=3, test=1), HfApi()
    first = hubkit.push(folder, repo_id, tag="v1")
    assert api.dataset_info(repo_id).private
    assert not hubkit.push(folder, repo_id, tag="v1").changed

    hubkit.push(make_version(folder, "mar"), repo_id)
    assert load_dataset(repo_id, cache_dir=tmp_path / "cache").num_rows == {"train": 2}
    assert repo_id in [found.hub_id for found in list_artifacts(ORG, private=True)]

    with pytest.raises(HfHubHTTPError) as moved:
        late = [CommitOperationAdd("late.txt", b"late")]
        api.create_commit(repo_id, late, repo_type="dataset", commit_message="Late", parent_commit=first.revision)
    assert moved.value.response.status_code == 412

    pulls = [hubkit.push(make_version(folder, word), repo_id, pr=True).pull_request for word in ("sol", "pan")]
    assert pulls == [1, 1]


def test_the_validator_takes_a_model_card(repo_id, tmp_path):
    from card_subjects import make_model

    assert hubkit.push(make_model(tmp_path / "model"), repo_id).changed


def test_a_new_space_counts_as_untouched(repo_id, tmp_path):
    (tmp_path / "index.html").write_text("<p>Hola", encoding="utf-8")
    assert [push_space(tmp_path, repo_id).changed for _ in range(2)] == [True, False]
