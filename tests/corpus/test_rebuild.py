"""Building into a folder that holds a dataset loses nothing unasked, and brings it under today's rules."""

import shutil

import pytest
from corpora import build, build_rows, jsonl, measures, prose, splits, table
from reading import saved, zipped

from hubkit import Artifact, HubkitError, push, review, run_recipe, update_card

CONSENT = "Cada persona firmó su permiso."


@pytest.fixture
def out(tmp_path):
    """Thirty rows from the folder `textos`, with a consent statement."""
    jsonl(tmp_path / "textos" / "a.jsonl", map(prose, range(20)))
    jsonl(tmp_path / "textos" / "b.jsonl", map(prose, range(20, 30)))
    built = build(tmp_path / "textos", tmp_path / "out")
    update_card(built, consent=CONSENT)
    return built.path


def says_consent(folder):
    return any(CONSENT in (folder / name).read_text(encoding="utf-8") for name in ("README.md", "hubkit.json"))


def test_a_forgotten_extends_is_refused_with_the_counts(tmp_path, out, cli):
    command = ["dataset", "build", jsonl(tmp_path / "c.jsonl", [prose(99)]), "--language", "es", "--license", "mit"]
    refused = cli(*command, "--out", out)
    assert refused.returncode == 2 and table(out).height == 30
    assert all(words in refused.stderr for words in ("of 1 row ", "lose 30 of the 30", "--extends", "--replace"))
    assert cli(*command, "--out", out, "--extends", out).returncode == 0
    assert table(out).height == 31 and says_consent(out)
    assert "lose 30 of the 31" in cli(*command, "--out", out).stderr
    assert cli(*command, "--out", out, "--replace").returncode == 0 and table(out).height == 1


@pytest.mark.parametrize(
    ("rows", "lost"),
    [(None, 10), (range(20, 29), 1), (range(50, 60), 10), (range(25, 70), 5)],
    ids=["file removed", "row removed", "file overwritten", "some rows exchanged"],
)
def test_rows_that_the_sources_no_longer_hold(tmp_path, out, rows, lost):
    (tmp_path / "textos" / "b.jsonl").unlink()
    if rows:
        jsonl(tmp_path / "textos" / "b.jsonl", map(prose, rows))
    with pytest.raises(HubkitError, match=f"would lose {lost} of the 30"):
        build(tmp_path / "textos", out)
    build(tmp_path / "textos", out, replace=True)
    assert says_consent(out)


def test_a_reason_that_the_command_states_needs_no_replace(tmp_path, out):
    exam = jsonl(tmp_path / "exam.jsonl", map(prose, range(5)))
    assert table(build(tmp_path / "textos", out, exclude=exam)).height == 25
    jsonl(tmp_path / "textos" / "b.jsonl", [{"text": prose(n), "consent": "yes" * (n % 2)} for n in range(20, 30)])
    assert table(build(tmp_path / "textos", out)).height == 25


def test_corrections_and_renamed_files_need_no_replace(tmp_path, out):
    (tmp_path / "textos" / "a.jsonl").rename(tmp_path / "z.jsonl")
    jsonl(tmp_path / "textos" / "b.jsonl", [f"Érase {prose(n)[3:]}" for n in range(20, 30)])
    assert table(build([tmp_path / "textos", tmp_path / "z.jsonl"], out)).height == 30 and says_consent(out)


def test_other_rows_of_one_template_are_no_corrections(tmp_path):
    rows = [f"La abuela contó el cuento número {n} junto al río." for n in range(40)]
    build_rows(tmp_path, rows[:20])
    with pytest.raises(HubkitError, match="would lose 20 of the 20"):
        build_rows(tmp_path, rows[20:])


def test_a_word_of_a_list_may_be_corrected(tmp_path):
    words = ["jagua", "óga", "yvy", "kuarahy"]
    build_rows(tmp_path, [*words, "mandio"])
    assert table(build_rows(tmp_path, [*words, "mandi'o"])).height == 5
    with pytest.raises(HubkitError, match="would lose 5 of the 5"):
        build_rows(tmp_path, ["uno", "dos", "tres", "cuatro", "cinco"])


def test_the_first_formats_chats_are_not_extended(tmp_path, monkeypatch):
    chat = "".join(f"1/3/26, 9:0{n} - {who}: {prose(n, 6)}\n" for n, who in enumerate(["Eva Gil", "Luis Paz"] * 3))
    with monkeypatch.context() as released:
        released.setattr("hubkit.corpus.read.documents.read_conversation", lambda *_: None)
        old = as_the_first_format(build(saved(tmp_path, "a.txt", chat), tmp_path / "old"))
    with pytest.raises(HubkitError, match="holds an exported chat"):
        build([], tmp_path / "new", extends=old)


def test_a_longer_export_of_a_chat_adds_its_new_messages(tmp_path):
    lines = [f"1/3/26, 9:{n:02} - {['Eva Gil', 'Luis Paz'][n % 2]}: {prose(n, 9)}\n" for n in range(16)]
    old = build(saved(tmp_path, "a.txt", "".join(lines[:-1])), tmp_path / "old")
    longer = saved(tmp_path, "a.txt", "".join(lines))
    assert prose(15, 9) in " ".join(table(build(longer, tmp_path / "new", extends=old))["text"])
    assert prose(15, 9) in " ".join(table(build(longer, old))["text"])


def test_another_language_is_refused(tmp_path, out):
    with pytest.raises(HubkitError, match=r"holds 30 rows in es, and this build is in gn: .*--extends.*--replace"):
        build(tmp_path / "textos", out, language="gn")
    assert build(tmp_path / "textos", out, language="gn", replace=True).manifest.language == "gn"


def test_labelled_rows_are_not_lost_either(tmp_path):
    rows = [{"text": prose(n), "label": "ab"[n % 2]} for n in range(8)]
    build_rows(tmp_path, rows, task="classification")
    assert (
        table(
            build_rows(tmp_path, [{**row, "label": "cd"[n % 2]} for n, row in enumerate(rows)], task="classification")
        ).height
        == 8
    )
    with pytest.raises(HubkitError, match="would lose 4 of the 8"):
        build_rows(tmp_path, rows[:4], task="classification")


def test_an_unrelated_corpus_inherits_no_consent_even_under_the_same_names(tmp_path, out):
    shutil.rmtree(tmp_path / "textos")
    jsonl(tmp_path / "textos" / "a.jsonl", map(prose, range(100, 140)))
    build(tmp_path / "textos", out, replace=True)
    assert not says_consent(out)


def test_a_recipes_folder_follows_its_recipe(tmp_path, out):
    shutil.copytree(out, tmp_path / "run" / "dataset")
    jsonl(tmp_path / "c.jsonl", [prose(99)])
    recipe = saved(tmp_path, "r.yaml", "dataset: {sources: c.jsonl, language: gn, license: mit}")
    made = run_recipe(recipe, out=tmp_path / "run").dataset
    assert table(made).height == 1 and not says_consent(made.path)


def as_the_first_format(dataset):
    dataset.manifest.measured.dataset.rules = None
    dataset.manifest.measured.dataset.file_hashes = []
    for name in ("keep_column", "keep_folders", "consent_column", "license_column"):
        del dataset.manifest.settings[name]
    dataset.save_manifest()
    return dataset


def test_other_rules_put_a_dataset_out_of_date(tmp_path, out, monkeypatch):
    monkeypatch.setattr("hubkit.corpus.build.rules_version", lambda: "later")
    monkeypatch.setattr("hubkit.corpus.describe.rules_version", lambda: "later")
    assert measures(build(tmp_path / "textos", out)).rules == "later" and says_consent(out)


def test_a_new_version_redacts_old_rows_and_drops_old_columns(tmp_path):
    rows = [{"text": f"{prose(n)} Tel. 61234567{n}", "Apellidos": "Pérez", "Edad": "31", "Tema": "a"} for n in range(9)]
    old = build_rows(tmp_path, rows, redact=False, keep_column="*")
    new = build([], tmp_path / "new", extends=old, drop_column="edad")
    assert {text.rpartition("Tel.")[0] + "Tel. [PHONE]": split for text, split in splits(old).items()} == splits(new)
    assert table(new).drop("text", "split").unique().rows() == [("rows.jsonl", "[NAME]", "a")]
    assert measures(new).redacted == {"name": 9, "phone": 9}
    more = jsonl(tmp_path / "more.jsonl", [{"text": prose(50), "Tema": "b", "Edad": "40"}])
    assert table(build(more, tmp_path / "new", extends=new)).filter(text=prose(50)).select("Tema").item() == "b"
    assert "Edad" not in table(tmp_path / "new").columns


def test_a_new_version_does_not_carry_what_the_first_format_leaked(tmp_path):
    archive = saved(tmp_path, "a.zip", zipped({"Users/eva.gil/a.txt": prose(1)}))
    old = as_the_first_format(build(archive, tmp_path / "old", keep_folders=True))
    assert table(old)["source"].to_list() == ["a.zip/Users/eva.gil/a.txt"]
    assert table(build([], tmp_path / "new", extends=old))["source"].to_list() == ["a.zip/a.txt"]
    rows = [{"text": prose(n), "Autorizo": answer} for n, answer in enumerate(["sí", "no"])]
    old = as_the_first_format(build_rows(tmp_path, rows, keep_column="*", consent_column="none"))
    with pytest.raises(HubkitError, match="1 row that may not be published, by its column Autorizo"):
        build([], tmp_path / "other", extends=old)
    assert table(build(old, tmp_path / "other"))["text"].to_list() == [prose(0)]


@pytest.mark.parametrize("side", [{"password": "Gatito1!"}, {"Autorizo": "no"}, {"Licencia": "CC BY-NC 4.0"}, {}])
def test_the_first_format_is_pushed_only_where_it_leaks_nothing(tmp_path, hub, side):
    rows = [{"text": prose(n), "tema": "cuentos", **side} for n in range(3)]
    old = build_rows(tmp_path, rows, keep_column="*", redact=False, consent_column="none", license_column="none")
    old.manifest.measured.dataset.redacted = {}
    as_the_first_format(old)
    assert "cuentos" not in review(old, out=tmp_path / "review").summary.read_text(encoding="utf-8")
    if side:
        with pytest.raises(HubkitError, match="build it again"):
            push(old, "org/corpus")
    else:
        push(old, "org/corpus")
    assert bool(hub.repos) != bool(side)


def test_a_dataset_given_as_a_source_keeps_its_credit_and_chosen_columns(tmp_path, hub):
    push(build_rows(tmp_path, [{"text": prose(1), "tema": "a"}], credit="Escuela Uno", keep_column="tema"), "org/k")
    again = build("org/k", tmp_path / "again")
    assert (measures(again).sources[0].credit, table(again)["tema"].item()) == ("Escuela Uno", "a")


def test_an_answer_deleted_from_a_recipe_leaves_the_hub(tmp_path, hub):
    jsonl(tmp_path / "a.jsonl", map(prose, range(5)))
    for about in (f", about: {{consent: {CONSENT}}}", ""):
        text = f"dataset: {{sources: a.jsonl, language: es, license: mit{about}}}\npush: {{dataset: org/a}}"
        run_recipe(saved(tmp_path, "r.yaml", text), out=tmp_path / "run", push=True)
        assert (CONSENT in hub.repo("org/a", "dataset").files["README.md"].decode()) == bool(about)


def test_changing_an_answer_names_the_edit_that_still_gives_the_old_one(out, capsys):
    card = out / "README.md"
    card.write_text(card.read_text(encoding="utf-8").replace("su permiso.", "su permiso en marzo."), encoding="utf-8")
    update_card(out, consent="Solo los adultos.")
    assert "still gives the old answer to consent" in capsys.readouterr().err


def test_the_first_format_is_built_again_by_the_same_command(tmp_path):
    rows = [{"text": prose(n), "Autorizo": answer} for n, answer in enumerate(["sí", "no"])]
    as_the_first_format(build_rows(tmp_path, rows, keep_column="*", consent_column="none"))
    assert table(build_rows(tmp_path, rows)).drop("split").rows() == [(prose(0), "rows.jsonl")]
    assert Artifact.open(tmp_path / "out").manifest.format_version == 2
