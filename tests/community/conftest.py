import pytest
from communities import SOURCE, new_community


@pytest.fixture
def home(tmp_path, monkeypatch, hub, sample_texts):
    """The working folder is a new community's checkout, in a workflow, and the Hub holds one public source."""
    hub.add_repo(SOURCE, "dataset", {"textos.jsonl": sample_texts.read_bytes()})
    monkeypatch.chdir(new_community(tmp_path / "checkout"))
    monkeypatch.setenv("GITHUB_OUTPUT", str(tmp_path / "outputs"))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    return tmp_path / "checkout"
