import json
import os
import re
import shutil
import subprocess

import pytest
from card_subjects import edit, make_dataset, make_model

from hubkit import HubkitError, build_catalog, push, review, update_card
from hubkit.cards.write import write_card

MARKUP = "<script>document.title='run'</script><img src=x> @equipo " + "largo" * 40
ANSWERS = {"purpose": "Leer", "authors": ["Ana"], "consent": "Por escrito", "known_gaps": "Solo cuentos"}
# A frame gives a phone's width, which a headless window does not go down to.
PHONE = """<iframe src="{page}" width="360" height="700" onload="
const page = this.contentDocument, root = page.documentElement;
page.querySelectorAll('details').forEach(part => part.open = true);
document.body.append('RESULT' + JSON.stringify({{
  overflow: root.scrollWidth - root.clientWidth, scripts: page.scripts.length,
  broken: [...page.images].filter(image => !image.naturalWidth).length, images: page.images.length,
  heading: page.querySelector('h1').getBoundingClientRect().bottom < 700}}))"></iframe>"""


def page_of(result):
    return result.page.read_text(encoding="utf-8")


def test_the_verdict_follows_what_is_left_to_do(tmp_path, cli):
    dataset = make_dataset(tmp_path / "data", redacted={})
    assert review(dataset, out=tmp_path).verdict == "look"
    update_card(dataset, **ANSWERS)
    assert review(dataset, out=tmp_path).verdict == "ready"
    next((dataset.path / "data").iterdir()).write_bytes(b"not Parquet")
    done = cli("review", dataset.path, "--out", tmp_path, "--json")
    assert (done.returncode, json.loads(done.stdout)["verdict"]) == (1, "blocked")


def test_a_pushed_dataset_is_compared_with_its_published_version(tmp_path, hub):
    push(make_dataset(tmp_path / "data", rows=30), "org/cuentos")
    dataset = make_dataset(tmp_path / "data", rows=12, dropped_samples={"exact_duplicate": ["Fila repetida"]})
    edit(dataset, "## Fuentes\n", "## Fuentes\n\nUna nota nueva.\n")
    result = review(dataset, out=tmp_path, language="en")
    assert result.against.startswith("org/cuentos@")
    assert ("Rows of train", "30", "12") in [(one.what, one.before, one.after) for one in result.changes]
    assert "The split train has fewer rows than before: 18 fewer." in result.attention
    for shown in ("Fila repetida", "La casa está junto al río. 10", "Una nota nueva."):
        assert shown in page_of(result)
        assert shown not in result.summary.read_text(encoding="utf-8")


def test_a_review_is_written_when_the_published_version_cannot_be_read(tmp_path, hub):
    write_card(dataset := make_dataset(tmp_path / "data"), repo_id="org/gone")
    assert review(dataset, out=tmp_path).against is None


def test_a_fallen_score_and_a_biased_probe_ask_for_a_person(tmp_path):
    old, new = make_model(tmp_path / "old", accuracy=0.9), make_model(tmp_path / "new", b"other")
    attention = " ".join(review(new, against=old, out=tmp_path, language="en").attention)
    assert "falls from 0.900 to 0.710" in attention and "prefers the stereotyped" in attention
    with pytest.raises(HubkitError, match="is a dataset"):
        review(new, against=make_dataset(tmp_path / "data"), out=tmp_path)


def test_pages_load_nothing_and_keep_text_as_text(tmp_path):
    dataset = make_dataset(tmp_path / "data", text=MARKUP)
    update_card(dataset, title=MARKUP)
    edit(dataset, "## Fuentes\n", f"## Fuentes\n\n{MARKUP} ![x](http://localhost/x)\n")
    result = review(dataset, out=tmp_path)
    for page in (page_of(result), page_of(build_catalog(dataset, out=tmp_path))):
        assert not re.search(r'<script|<link|<img(?! alt="[^"]*" src="data:)', page) and str(tmp_path) not in page
    assert not re.search("<script|@equipo", result.summary.read_text(encoding="utf-8"))


def test_a_persons_file_is_not_overwritten(tmp_path):
    (tmp_path / "review.md").write_text("mis notas", encoding="utf-8")
    with pytest.raises(HubkitError, match="not written by hubkit"):
        review(make_dataset(tmp_path / "data"), out=tmp_path)
    assert (tmp_path / "review.md").read_text(encoding="utf-8") == "mis notas"


def test_the_leaderboard_ranks_only_what_was_measured_on_the_same_data_and_these_weights(tmp_path):
    models = {
        name: make_model(tmp_path / name, accuracy=score)
        for name, score in zip("abcd", (0.6, 0.8, 0.9, 0.9), strict=True)
    }
    models["c"].manifest.measured.evaluation.weights_sha256 = "0" * 64
    models["d"].manifest.measured.evaluation.tasks[0].dataset.sha256 = "8" * 64
    for model in models.values():
        model.save_manifest()
    catalog = build_catalog(tmp_path, out=tmp_path / "site")
    assert catalog.models == ["a", "b", "c", "d"]
    assert [[place.model for place in board.places] for board in catalog.leaderboard] == [["b", "a"], ["d"]]


def test_a_catalogue_of_public_repos_is_pushed_as_a_space(tmp_path, hub, cli):
    push(make_dataset(tmp_path / "open"), "org/abierto", public=True)
    push(make_dataset(tmp_path / "closed"), "org/secreto")
    push(make_model(tmp_path / "model"), "org/modelo", public=True)
    assert cli("catalog", "org", "--out", tmp_path / "site", "--push", "org/catalogo").returncode == 0
    page = hub.repo("org/catalogo", "space").files["index.html"].decode()
    assert 'href="https://huggingface.co/datasets/org/abierto"' in page and "0,710" in page and "secreto" not in page


def test_pages_fit_a_phone_in_chromium(tmp_path):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("Chromium is not installed")
    dataset, model = make_dataset(tmp_path / "data", text=MARKUP), make_model(tmp_path / "model")
    update_card(dataset, title=MARKUP)
    pages = [review(one, against=one, out=tmp_path / f"{one.path.name}-review").page for one in (dataset, model)]
    pages.append(build_catalog([dataset, model], out=tmp_path).page)
    frames = "".join(PHONE.format(page=page.as_uri()) for page in pages)
    (tmp_path / "phone.html").write_text(f"<body>{frames}", encoding="utf-8")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    flags += " disable-sync allow-file-access-from-files dump-dom"
    flags += " no-sandbox" if hasattr(os, "geteuid") and os.geteuid() == 0 else ""
    command = [chromium, *(f"--{flag}" for flag in flags.split()), f"--user-data-dir={tmp_path / 'profile'}"]
    done = subprocess.run(
        [*command, (tmp_path / "phone.html").as_uri()], capture_output=True, encoding="utf-8", timeout=180
    )
    results = [json.loads(found) for found in re.findall(r"RESULT(\{.*?\})", done.stdout)]
    assert sorted(result.pop("images") for result in results) == [0, 1, 1], done.stderr
    assert results == [{"overflow": 0, "scripts": 0, "broken": 0, "heading": True}] * 3
