import gzip
import json
import shutil

import pytest
from communities import ORG, commit_all, edit, write_recipe
from stand_in.routes import ID_TOKEN, PUBLISHER_TOKEN

import hubkit
from hubkit.core.artifact import Artifact


def results(cli, *options):
    return {one["repo_id"]: one["status"] for one in json.loads(cli("community", "publish", "--json", *options).stdout)}


def test_a_fork_is_checked_with_an_empty_token(home, hub, cli, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "")
    write_recipe(home, "antigua", "fuentes/ausente")
    base = commit_all(home)
    write_recipe(home, model={"steps": 10**6, "size": "base"})
    commit_all(home)
    done = cli("community", "check", "--base", base, "--json")
    assert [(one["recipe"], one["ok"]) for one in json.loads(done.stdout)] == [("cuentos", True)]
    summary = (home.parent / "summary").read_text(encoding="utf-8")
    assert "10 pasos" in summary and (home / "reviews/cuentos/review.md").read_text(encoding="utf-8") in summary
    assert (home / "reviews/cuentos/review.html").is_file()
    assert hub.requests and not any("Authorization" in request.headers for request in hub.requests)
    assert not hub.asked("commit/|repos/create")


@pytest.mark.parametrize("source", ["../textos", "fuentes/textos"])
def test_a_large_source_is_sampled_and_the_summary_says_so(home, cli, sample_texts, source):
    (home / "textos").mkdir()
    (home / "textos/a.jsonl.gz").write_bytes(gzip.compress(sample_texts.read_bytes()))
    edit(home / "community.yaml", lambda settings: settings.update(sample="10kB"))
    write_recipe(home, sources=source)
    done = cli("community", "check")
    splits = Artifact.open(home / "out/.check/cuentos/dataset").manifest.measured.dataset.splits
    assert done.returncode == 0 and "es de una muestra" in done.stdout
    assert 5000 < sum(size.bytes for size in splits.values()) < 12_000


def test_a_changed_or_deleted_text_brings_its_recipe_to_the_check(home, cli, sample_texts):
    (home / "textos").mkdir()
    shutil.copy(sample_texts, home / "textos")
    (home / "textos/otro.txt").write_bytes(b"Una frase de prueba para la lista.")
    write_recipe(home, sources="../textos")
    base = commit_all(home)
    assert cli("community", "check", "--base", base, "--json").stdout.strip() == "[]"
    (home / "textos/otro.txt").unlink()
    commit_all(home)
    assert len(json.loads(cli("community", "check", "--base", base, "--json").stdout)) == 1


def test_a_misspelt_probe_fails_the_check(home, cli):
    write_recipe(home, model={}, evaluation={"probe": ["gramar"]})
    done = cli("community", "check")
    assert done.returncode == 1 and "gramar" in (home.parent / "summary").read_text(encoding="utf-8")


def test_only_what_differs_is_built_and_a_failure_holds_nothing_back(home, hub, cli):
    write_recipe(home, "a-rota", "fuentes/ausente")
    write_recipe(home)
    assert results(cli) == {f"{ORG}/a-rota": "failed", f"{ORG}/cuentos": "pushed", f"{ORG}/catalog": "pushed"}
    assert f"{ORG}/cuentos".encode() in hub.repo(f"{ORG}/catalog", "space").files["index.html"]

    (home / "recipes/a-rota.yaml").unlink()
    shutil.rmtree(home / "out")
    hub.requests.clear()
    assert set(results(cli).values()) == {"unchanged"} and not hub.asked("fuentes/|commit/")
    assert set(results(cli, "--rebuild").values()) == {"unchanged"} and hub.asked("fuentes/")
    assert not hub.asked("commit/")

    write_recipe(home, dataset={"about": {"purpose": "Para leer en voz alta."}})
    assert results(cli)[f"{ORG}/cuentos"] == "pushed"
    assert b"Para leer en voz alta" in hub.repo(f"{ORG}/cuentos", "dataset").files["README.md"]


def test_a_reviewed_recipe_replaces_its_own_data_but_not_what_someone_added(home, hub, cli, sample_texts):
    def publish(**dataset):
        shutil.rmtree(home / "out", ignore_errors=True)
        write_recipe(home, dataset=dataset)
        return results(cli)[repo_id], json.loads(hub.repo(repo_id, "dataset").files["hubkit.json"])

    repo_id = f"{ORG}/cuentos"
    edit(home / "community.yaml", lambda settings: settings.update(catalog=None))
    (home / "textos").mkdir()
    shutil.copy(sample_texts, home / "textos")
    publish(about={"consent": "Firmaron.", "purpose": "Leer."})
    hubkit.update_card(built := next(home.glob("out/*/dataset")), authors=["Ana"])
    hubkit.push(built, repo_id, public=True)
    for terms in ("cc-by-4.0", "cc0-1.0"):
        status, manifest = publish(sources="../textos", license=terms, about={"purpose": "Leer."})
        assert (status, manifest["license"]) == ("pushed", terms)
        assert (manifest["about"]["consent"], manifest["about"]["authors"]) == (None, ["Ana"])

    (added := home.parent / "mío.txt").write_text("Mi abuela amasaba el pan antes del alba.", encoding="utf-8")
    more = hubkit.build_dataset(added, out=home.parent / "more", language="es", license="cc0-1.0", extends=repo_id)
    hubkit.push(more, repo_id, public=True)
    assert publish(sources="../textos", license="cc0-1.0")[0] == "failed"


def test_publishing_can_be_keyless(home, hub, cli, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "")
    write_recipe(home)
    repo = hub.add_repo(f"{ORG}/cuentos", "dataset")
    assert "HF_TOKEN" in cli("community", "publish").stderr and not hub.asked("fuentes/")
    monkeypatch.setenv("HF_OIDC_ID_TOKEN", ID_TOKEN)
    hub.trusted_resource = repo.prefix
    edit(home / "community.yaml", lambda settings: settings.update(keyless=True, catalog=None))
    assert results(cli) == {repo.id: "pushed"}
    assert {request.token for request in hub.asked("commit/")} == {PUBLISHER_TOKEN}
