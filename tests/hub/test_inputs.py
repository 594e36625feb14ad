import shlex
import shutil

import pytest
from small_runs import SMALL

import hubkit
from hubkit.core.artifact import Artifact
from hubkit.models.loading import load_model
from hubkit.tasks.data import pretraining_corpus


@pytest.fixture
def made(hub, tiny_corpus, tiny_model, tmp_path, monkeypatch):
    monkeypatch.setenv("HUBKIT_CACHE", str(tmp_path / "cache"))
    return [shutil.copytree(folder, tmp_path / folder.name) for folder in (tiny_corpus, tiny_model)]


def test_a_model_names_the_dataset_of_an_earlier_push(hub, made):
    corpus, model = made
    revision = hubkit.push(corpus, "org/textos").revision
    hubkit.push(model, "org/modelo")
    card = hub.repo("org/modelo").files["README.md"].decode()
    assert "datasets:\n- org/textos\n" in card and "[org/textos](" in card and f"org/textos@{revision}" in card
    assert pretraining_corpus(load_model(model), None).identity.sha256 == Artifact.open(corpus).digest

    assert hubkit.push(corpus, "org/textos").revision == revision
    assert not hubkit.push(model, "org/modelo").changed


def test_a_continued_model_names_its_pushed_base(hub, made, tmp_path):
    corpus, base = made
    continued = hubkit.train(corpus, out=tmp_path / "continued", from_model=base, steps=1, precision="fp32")
    hubkit.push(base, "org/base")
    hubkit.push(continued, "org/continued")
    assert b"base_model: org/base\n" in hub.repo("org/continued").files["README.md"]


@pytest.mark.parametrize("dry_run", [True, False])
def test_a_dataset_that_is_not_on_the_hub_is_not_linked(hub, made, dry_run):
    corpus, model = made
    hubkit.push(corpus, "org/textos", dry_run=dry_run)
    hub.repos.clear()
    hubkit.push(model, "org/modelo")
    assert b"org/textos" not in hub.repo("org/modelo").files["README.md"]


def test_a_pushed_card_remakes_the_model_without_its_unpublished_tokenizer(made, cli, tmp_path, monkeypatch):
    corpus, _ = made
    tokenizer = hubkit.train_tokenizer(
        corpus, out=tmp_path / "own", vocab_size=300, lowercase=True, added_tokens=["ño"]
    )
    assert " --added-tokens 'ño' " in (tokenizer.path / "README.md").read_text(encoding="utf-8")
    first = hubkit.train(corpus, out=tmp_path / "first", tokenizer=tokenizer, steps=30, **SMALL)
    hubkit.push(corpus, "org/textos")
    hubkit.push(first, "org/modelo")
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    for line in (first.path / "README.md").read_text(encoding="utf-8").splitlines():
        if line.startswith("hubkit "):
            assert cli(*shlex.split(line)[1:]).returncode == 0
    assert Artifact.open("model").manifest.files["model.safetensors"] == first.manifest.files["model.safetensors"]


@pytest.mark.parametrize("named", ["by an earlier push", "by its id"])
def test_a_public_model_names_no_private_repo_until_that_is_public(hub, made, tmp_path, named):
    corpus, model = made
    revision = hubkit.push(corpus, "org/secreto").revision
    if named == "by its id":
        model = hubkit.train("org/secreto", out=tmp_path / "new", steps=30, vocab_size=300, **SMALL).path
        hubkit.evaluate(model, data="org/secreto", words=10)
    hubkit.push(model, "org/modelo", public=True)
    for name, data in hub.repo("org/modelo").files.items():
        assert b"secreto" not in data and revision[:12].encode() not in data, name
    assert hubkit.check_card("org/modelo").ok and hubkit.check_card(model).ok
    assert Artifact.open(model).manifest.inputs["dataset"].hub_id == "org/secreto"
    assert not hubkit.push(model, "org/modelo", public=True).changed

    hubkit.push(corpus, "org/secreto", public=True)
    hubkit.push(model, "org/modelo", public=True)
    assert b"datasets:\n- org/secreto\n" in hub.repo("org/modelo").files["README.md"]


def test_a_repo_is_not_given_a_model_for_another_task_unasked(hub, made):
    _, model = made
    hubkit.push(model, "org/modelo")
    repo = hub.repo("org/modelo")
    repo.commit({"config.json": repo.files["config.json"].replace(b"ForMaskedLM", b"ForTokenClassification")})
    with pytest.raises(hubkit.HubkitError, match="holds a token-classification model"):
        hubkit.push(model, "org/modelo")
    assert hubkit.push(model, "org/modelo", overwrite=True).changed
