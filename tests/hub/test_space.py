import pytest

from hubkit.core.errors import HubkitError
from hubkit.hub.space import push_space


@pytest.fixture
def site(tmp_path):
    (tmp_path / ".drafts").mkdir()
    for name in ("index.html", "old.html", ".env", "rows.csv", ".drafts/index.html"):
        (tmp_path / name).write_text(name, encoding="utf-8")
    return tmp_path


def test_only_pages_go_up_and_only_they_are_deleted(hub, site):
    assert push_space(site, "org/catalog").url == f"{hub.url}/spaces/org/catalog"
    repo = hub.repo("org/catalog", "space")
    assert repo.private and b"sdk: static" in repo.files["README.md"] and repo.files["index.html"] == b"index.html"
    assert set(repo.files) == {".gitattributes", "README.md", "hubkit.json", "index.html", "old.html", "style.css"}
    repo.commit({"README.md": "---\nsdk: static\npinned: true\n---\n"})
    assert not push_space(site, "org/catalog").changed
    (site / "old.html").unlink()
    assert push_space(site, "org/catalog").plan.deleted == ["old.html"]
    assert b"pinned" in repo.files["README.md"]


def test_someone_elses_space_and_a_folder_without_a_page_are_refused(hub, site):
    hub.add_repo("org/home", "space", {"index.html": "ours"}, private=True)
    with pytest.raises(HubkitError, match="--overwrite"):
        push_space(site, "org/home")
    with pytest.raises(HubkitError, match=r"no index\.html"):
        push_space(site / "missing", "org/catalog")
