import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from card_subjects import make_model
from huggingface_hub import RepoFile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from releases import REPO, held, make_version, published

from hubkit.core.artifact import Artifact
from hubkit.core.errors import CheckFailed, HubkitError
from hubkit.core.measures.evaluation import Gate
from hubkit.hub.remote import Remote
from hubkit.publish import push

WRITES = r"^(POST|PUT|DELETE) "


def test_a_new_repo_is_private_and_gets_only_the_manifests_files_in_one_commit(hub, first):
    (first / ".hubkit").mkdir(exist_ok=True)
    for name in (".hubkit/dropped.parquet", "optimizer.pt", "notes.txt", "data/raw.csv"):
        (first / name).write_bytes(b"private")
    pushed = push(first, REPO)
    repo = hub.repo(REPO, "dataset")
    assert repo.private and held(hub) == published(first)
    assert b"private" not in [*held(hub).values(), *hub.uploads.values()]
    assert [commit.sha for commit in repo.commits] == [pushed.revision]
    assert (pushed.url, pushed.changed) == (f"{hub.url}/datasets/{REPO}", True)
    assert not any(str(first.parent).encode() in data for data in held(hub).values())
    assert [path.name for path in first.parent.iterdir()] == ["first"]


def test_nothing_changed_means_no_write_even_from_another_machine(hub, first, tmp_path):
    revision = push(first, REPO).revision
    hub.requests.clear()
    for folder in (first, make_version(tmp_path / "elsewhere", train=3, test=1)):
        again = push(folder, REPO)
        assert (again.changed, again.revision) == (False, revision)
    assert not hub.asked(WRITES)


def test_a_smaller_version_leaves_no_stale_shard_or_split(hub, first, tmp_path):
    from datasets import load_dataset

    old = push(first, REPO, tag="v1")
    push(make_version(first, "mar", train=1), REPO)
    assert held(hub) == published(first) and len(hub.repo(REPO, "dataset").commits) == 2
    assert json.loads(hub.asked("/commit/")[-1].body.splitlines()[0])["value"]["parentCommit"] == old.revision
    assert load_dataset(REPO, cache_dir=tmp_path / "cache").num_rows == {"train": 2}
    assert load_dataset(REPO, revision="v1", cache_dir=tmp_path / "cache").num_rows == {"train": 6, "test": 2}


@settings(max_examples=4, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.fixed_dictionaries({"train": st.integers(1, 3)}, optional={"test": st.integers(1, 2)}))
def test_any_version_follows_any_other_whole(hub, tmp_path, shards):
    folder = make_version(tmp_path / "dataset", **shards)
    push(folder, REPO)
    assert held(hub) == published(folder)


def test_edits_on_the_hub_and_in_the_folder_survive_two_pushes(hub, first):
    push(first, REPO)
    repo = hub.repo(REPO, "dataset")
    card = repo.files["README.md"].decode().replace("---\n", "---\ncurator: Inés\n", 1)
    repo.commit({"README.md": card.replace("\n## ", "\nEscrito en el Hub.\n\n## ", 1), "NOTES.md": "theirs"})
    local = (first / "README.md").read_text(encoding="utf-8")
    (first / "README.md").write_text(local.replace("\n## ", "\nEscrito en casa.\n\n## ", 1), encoding="utf-8")
    for word in ("mar", "sol"):
        pushed = push(make_version(first, word), REPO)
        card = repo.files["README.md"].decode()
        assert [card.count(edit) for edit in ("curator: Inés", "Escrito en el Hub.", "Escrito en casa.")] == [1, 1, 1]
        assert pushed.plan.kept == ["NOTES.md"] and repo.files["NOTES.md"] == b"theirs"
    repo.commit({"README.md": card.replace("Escrito en casa.\n", "")})
    push(first, REPO)
    assert "Escrito en casa." not in repo.files["README.md"].decode()


def test_an_edit_made_during_the_upload_stays_in_the_folder(hub, first):
    def edit(proceed):
        with (first / "README.md").open("a", encoding="utf-8") as card:
            card.write("\nA última hora.\n")
        return proceed()

    hub.intercept("/commit/", edit)
    push(first, REPO)
    assert "A última hora." in (first / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("options", [{}, {"pr": True}, {"dry_run": True}, {"overwrite": True}])
def test_a_public_repo_is_refused_without_public(hub, first, options):
    hub.add_repo(REPO, "dataset")
    with pytest.raises(HubkitError, match="is public"):
        push(first, REPO, **options)
    assert not hub.asked(WRITES)


def test_a_public_repo_that_appears_during_the_push_is_refused(hub, first):
    hub.intercept("/repos/create", lambda proceed: hub.add_repo(REPO, "dataset") and proceed())
    with pytest.raises(HubkitError, match="is public"):
        push(first, REPO)
    assert not hub.uploads and not held(hub)


def test_public_opens_a_repo_only_where_no_earlier_version_would_show(hub, first, second):
    push(first, REPO)
    with pytest.raises(HubkitError, match="earlier versions"):
        push(second, REPO, public=True)
    assert hub.repo(REPO, "dataset").private and held(hub) == published(first)
    assert not push(first, REPO, public=True).private
    assert not hub.repo(REPO, "dataset").private
    push(second, "org/new", public=True)
    assert not hub.repo("org/new", "dataset").private


def test_a_repo_of_someone_elses_is_not_overwritten_unasked(hub, first):
    hub.add_repo(REPO, "dataset", {"README.md": "Nuestros cuentos.\n", "mine.csv": "a"}, private=True)
    with pytest.raises(HubkitError, match="--overwrite"):
        push(first, REPO)
    assert not hub.asked(WRITES)
    push(first, REPO, overwrite=True)
    assert held(hub) == {**published(first), "mine.csv": b"a"}
    assert b"Nuestros cuentos." in held(hub)["README.md"]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("data/train-00001-of-00003.parquet", {}),  # hubkit's own, corrected by someone, and due for deletion
        ("data/train-00000-of-00001.parquet", {}),  # someone's, where the new version has a file
        ("data/train-extra.parquet", {"overwrite": True}),  # someone's, which would load as rows
    ],
)
def test_data_changed_on_the_hub_is_neither_lost_nor_mixed_in(hub, first, second, name, options):
    push(first, REPO)
    hub.repo(REPO, "dataset").commit({name: "by hand"})
    with pytest.raises(HubkitError, match=name):
        push(second, REPO, **options)
    assert held(hub)[name] == b"by hand"


def test_a_small_file_edited_on_the_hub_or_another_kind_is_not_replaced(hub, tmp_path):
    model = make_model(tmp_path / "model").path
    push(model, "org/m")
    repo = hub.repo("org/m")
    repo.commit({"config.json": repo.files["config.json"].replace(b"Roberta", b"Alberto")})
    with pytest.raises(HubkitError, match=r"Someone changed config\.json"):
        push(model, "org/m")
    repo.commit({"hubkit.json": repo.files["hubkit.json"].replace(b'"kind": "model"', b'"kind": "tokenizer"')})
    with pytest.raises(HubkitError, match="holds a tokenizer"):
        push(model, "org/m")


def test_a_gitignore_that_would_drop_files_stops_the_commit(hub, first, second):
    push(first, REPO)
    last = hub.repo(REPO, "dataset").commit({".gitignore": "*.parquet"})
    with pytest.raises(HubkitError, match="gitignore"):
        push(second, REPO)
    assert hub.repo(REPO, "dataset").commits[0] is last


def test_hashes_are_read_back(hub, first):
    def corrupt(proceed):
        reply = proceed()
        files = hub.repo(REPO, "dataset").files
        files["data/test-00000-of-00001.parquet"] = files["data/test-00000-of-00001.parquet"][::-1]
        return reply

    hub.intercept("/commit/", corrupt)
    with pytest.raises(CheckFailed, match=r"data/test-.* not as it was sent"):
        push(first, REPO, tag="v1")
    assert not hub.repo(REPO, "dataset").tags


def test_a_xet_file_without_sha256_is_compared_by_its_xet_hash(tmp_path):
    from hf_xet import hash_files

    file = tmp_path / "a"
    file.write_bytes(b"uno")
    entry = RepoFile(path="a", size=3, oid="0" * 64, xetHash=hash_files([str(file)])[0].hash)
    remote = replace(Remote(REPO, "dataset"), files={"a": entry})
    assert remote.holds("a", file, "unused")
    file.write_bytes(b"dos")
    assert not remote.holds("a", file, "unused")


def fail_gate(model):
    model.manifest.measured.evaluation.gates.append(Gate(name="max_loss", passed=False, detail="5.5 is over 4"))


def match_baseline(model):
    model.manifest.measured.training.held_out_loss = model.manifest.measured.training.baseline_loss


def diverge(model):
    model.manifest.measured.training.held_out_loss = float("nan")


def swap_weights(model):
    (model.path / "model.safetensors").write_bytes(b"others")


def paste_token(model):
    with (model.path / "README.md").open("a", encoding="utf-8") as card:
        card.write("\nlogin(hf_" + "a" * 34 + ")\n")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (fail_gate, "max_loss"),
        (match_baseline, "6.75"),
        (diverge, "6.75"),
        (swap_weights, "model.safetensors"),
        (paste_token, "token"),
    ],
)
def test_a_failed_check_or_gate_stops_the_push_before_any_write(hub, cli, tmp_path, spoil, cause):
    model = make_model(tmp_path / "model")
    spoil(model)
    model.save_manifest()
    done = cli("push", model.path, "org/m", "--overwrite")
    assert done.returncode == 1 and cause in done.stderr
    assert not hub.asked(WRITES)


def test_a_manifest_cannot_send_what_stays_local(hub, first):
    artifact = Artifact.open(first)
    artifact.manifest.card_files.append(".hubkit/dropped.parquet")
    artifact.save_manifest()
    with pytest.raises(HubkitError, match="never published"):
        push(first, REPO)


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege there")
def test_a_card_that_links_out_of_the_folder_is_refused(hub, first, tmp_path):
    (first / "README.md").replace(tmp_path / "diary")
    (first / "README.md").symlink_to(tmp_path / "diary")
    with pytest.raises(HubkitError, match="link out"):
        push(first, REPO)


def test_a_dry_run_shows_the_plan_and_changes_nothing(hub, cli, first, second):
    push(first, REPO)
    before = published(second)
    hub.requests.clear()
    done = cli("push", second, REPO, "--dry-run", "--tag", "v2")
    rows = [line.split() for line in done.stdout.splitlines()]
    assert ["delete", "data/test-00000-of-00001.parquet"] in rows and ["replace", "README.md"] in rows
    assert "tag it v2" in done.stderr and not hub.asked(WRITES) and published(second) == before
    planned = json.loads(cli("push", second, REPO, "--dry-run", "--json").stdout)["plan"]
    assert planned == json.loads(cli("push", second, REPO, "--json").stdout)["plan"]


def test_one_pull_request_is_opened_and_then_updated(hub, first, second):
    push(first, REPO)
    repo, main = hub.repo(REPO, "dataset"), held(hub)
    assert push(first, REPO, pr=True).pull_request is None
    repo.open_pull_request("hubkit: publish the dataset", "a-stranger")
    for word, changed in [("mar", True), ("sol", True), ("sol", False)]:
        pushed = push(make_version(second, word), REPO, pr=True, message=f"Add {word}")
        assert (pushed.pull_request, pushed.changed) == (2, changed) and pushed.url.endswith("/discussions/2")
        assert held(hub, ref="refs/pr/2") == published(second)
    assert held(hub) == held(hub, ref="refs/pr/1") == main
    repo.merge(2)
    assert not push(second, REPO, tag="v2").changed and repo.tags["v2"].sha == pushed.revision


def test_a_tag_never_moves(hub, first, second):
    revision = push(first, REPO, tag="v1").revision
    assert not push(first, REPO, tag="v1").changed
    with pytest.raises(HubkitError, match="choose a new tag"):
        push(second, REPO, tag="v1")
    repo = hub.repo(REPO, "dataset")
    assert repo.tags["v1"].sha == revision and len(repo.commits) == 1


@pytest.mark.parametrize(
    "arguments",
    [["cuentos"], ["org/año"], ["org/a--b"], ["org/a@v1"], [REPO, "--tag", "v 1"], [REPO, "--tag", "v1", "--pr"]],
)
def test_a_wrong_call_gets_one_line(hub, cli, first, arguments):
    done = cli("push", first, *arguments)
    assert done.returncode == 2 and done.stderr.count("\n") == 1 and not hub.requests


def test_pushing_needs_no_torch(hub, first):
    code = "import sys, hubkit; hubkit.push(*sys.argv[1:]); print({'torch', 'transformers'} & set(sys.modules))"
    done = subprocess.run([sys.executable, "-c", code, first, REPO], capture_output=True, text=True)
    assert done.stdout.strip() == "set()", done.stderr
    assert held(hub) == published(first)


def test_stock_libraries_load_what_was_pushed_by_its_hub_id(hub, tiny_corpus, tiny_model, tmp_path):
    corpus, model = shutil.copytree(tiny_corpus, tmp_path / "corpus"), shutil.copytree(tiny_model, tmp_path / "model")
    for folder, repo_id in [(corpus, REPO), (model, "org/m")]:
        assert [push(folder, repo_id).changed for _ in range(2)] == [True, False]
    code = f"""
import sys, datasets, transformers
fills = transformers.pipeline("fill-mask", "org/m")("Vive en la <mask>.", top_k=3)
print(datasets.load_dataset("{REPO}").num_rows["train"], len(fills), "hubkit" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=tmp_path)
    rows = Artifact.open(corpus).manifest.measured.dataset.splits["train"].rows
    assert done.stdout.split() == [str(rows), "3", "False"], done.stderr
