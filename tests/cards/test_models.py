"""What cards say, and refuse, of fine-tuned models, students and licences with no id."""

import io

import pytest
from card_subjects import edit, make_dataset, make_model, metadata, readme

import hubkit
from hubkit.cards.licenses import declared_terms
from hubkit.cards.write import write_card
from hubkit.core.artifact import Artifact
from hubkit.core.errors import CheckFailed, HubkitError
from hubkit.core.measures.evaluation import Writing
from hubkit.core.measures.record import Input
from hubkit.core.measures.tasks import COPY

TERMS = "https://example.org/licencia"


def changed(artifact, **fields):
    for name, value in fields.items():
        setattr(artifact.manifest, name, value)
    write_card(artifact)
    return artifact


@pytest.mark.parametrize(
    ("result", "code"),
    [
        ({"collapsed": True, "collapsed_runs": 1}, "collapsed"),
        ({"collapsed_runs": 3}, "collapsed"),  # a manifest that does not say which run was saved
        ({"baselines": {COPY: 0.71}}, "copying"),
        ({"collapsed_runs": 1, "baselines": {COPY: 0.7}}, None),
    ],
)
def test_a_useless_fine_tuning_is_not_pushed(tmp_path, hub, result, code):
    model = make_model(tmp_path / "model")
    measured = model.manifest.measured
    measured.finetuning = measured.evaluation.tasks[0].model_copy(update=result)
    measured.training = measured.evaluation = None
    write_card(model)
    assert [found.code for found in hubkit.check_card(model).findings if found.blocking] == [code] * bool(code)
    if code:
        with pytest.raises(CheckFailed, match="Nothing was pushed"):
            hubkit.push(model, "org/model")
        assert not hub.repos


def test_what_a_model_wrote_stays_text(tmp_path):
    model = make_model(tmp_path / "model")
    text = "# Hola | <img src=x>\n```\n[a](http://b) TODO: 12"
    model.manifest.measured.evaluation.samples = [
        Writing(temperature=0.5, text=text),
        Writing(temperature=1, withheld="copied"),
    ]
    write_card(model)
    assert "<img" not in readme(model) and "\n# Hola" not in readme(model) and "repetía un pasaje" in readme(model)
    reviewed = hubkit.review(model, out=tmp_path / "review")
    assert reviewed.verdict == "look" and any("léelo" in point for point in reviewed.attention)
    assert "&lt;img src=x&gt;" in reviewed.page.read_text(encoding="utf-8")


def test_a_student_of_a_teacher_with_no_licence_is_flagged(tmp_path):
    model = make_model(tmp_path / "model")
    teacher = Input(name="org/teacher", sha256="a" * 64, hub_id="org/teacher")
    changed(model, license=None, inputs=model.manifest.inputs | {"teacher": teacher})
    front = metadata(readme(model))
    assert (front["base_model"], front["base_model_relation"]) == ("org/teacher", "finetune")
    assert "(<https://huggingface.co/org/teacher>)" in readme(model) and "--teacher org/teacher" in readme(model)
    assert any("org/teacher no declara" in point for point in hubkit.review(model, out=tmp_path / "r").attention)
    edit(model, "base_model: org/teacher\n", "")
    assert "no_base" in {found.code for found in hubkit.check_card(model).findings}


def test_a_licence_with_no_id_gets_its_name_and_link_and_passes_them_on(tmp_path, monkeypatch):
    dataset = changed(make_dataset(tmp_path / "data"), license="other")
    assert "other_license" in {found.code for found in hubkit.check_card(dataset).findings}
    with pytest.raises(HubkitError, match="license_link"):
        hubkit.update_card(dataset, license_link="javascript:x")
    monkeypatch.setattr("sys.stdin", io.StringIO(f"\n\n\n\nLicencia de Datos Abiertos (Ñ)\n{TERMS}\n"))
    hubkit.update_card(dataset, interview=True)
    terms = {"license_name": "licencia-de-datos-abiertos-n", "license_link": TERMS}
    assert declared_terms(dataset.path) == terms and f"[Licencia de Datos Abiertos (Ñ)](<{TERMS}>)" in readme(dataset)
    assert "other_license" not in {found.code for found in hubkit.check_card(dataset).findings}

    data = Input(name="data", sha256="d" * 64, license="other", **terms)
    model = changed(make_model(tmp_path / "model"), license="other", inputs={"dataset": data})
    assert declared_terms(model.path) == terms
    model.manifest.inputs["base_model"] = Input(name="base", sha256="b" * 64, license="cc-by-nc-4.0")
    write_card(model, repo_id="org/model")
    both = {
        "license_name": f"{terms['license_name']}-and-cc-by-nc-4.0",
        "license_link": "https://huggingface.co/org/model",
    }
    assert declared_terms(model.path) == both and "- cc-by-nc-4.0\n" in readme(Artifact.open(model))


def test_a_language_with_no_wording_gets_no_english_in_its_code(tmp_path):
    model = make_model(tmp_path / "model")
    model.manifest.measured.evaluation = None
    model.manifest.measured.tokenizer.examples = {"etxeetan": ["etxe", "etan"]}
    assert 'model("etxeetan <mask>")' in readme(changed(model, language="eu"))


@pytest.mark.parametrize("ending", ["", "/files", "#abc"])
def test_the_address_of_a_pull_request_is_reviewed_against_main(tmp_path, hub, cli, ending):
    hubkit.push(make_dataset(tmp_path / "data", rows=12), "org/data")
    proposed = hubkit.push(make_dataset(tmp_path / "data", rows=9), "org/data", pr=True)
    done = cli("review", proposed.url + ending, "--language", "en", "--out", tmp_path / "review")
    assert "| Rows of train | 12 | 9 |" in done.stdout and "merge the pull request" in done.stderr


def test_a_first_pull_request_is_reviewed_quietly_and_its_stray_files_are_named(tmp_path, hub, cli):
    from huggingface_hub import upload_file

    url = hubkit.push(make_model(tmp_path / "model"), "org/model", pr=True).url
    upload_file(path_or_fileobj=b"{}", path_in_repo="added_tokens.json", repo_id="org/model", revision="refs/pr/1")
    done = cli("review", url, "--out", tmp_path / "review")
    assert done.returncode == 0 and "added_tokens.json" in done.stdout and "not compared" not in done.stderr


@pytest.mark.parametrize(("loss", "flagged"), [(5.9, True), (5.52, False)])
def test_a_higher_loss_is_pointed_out_also_in_a_notebook(tmp_path, loss, flagged):
    old, new = make_model(tmp_path / "old"), make_model(tmp_path / "new", held_out_loss=loss)
    reviewed = hubkit.review(new, against=old, out=tmp_path / "review")
    assert ("sube de 5,50" in reviewed._repr_html_()) == flagged
    assert "Unanswered" in hubkit.check_card(new)._repr_html_()
