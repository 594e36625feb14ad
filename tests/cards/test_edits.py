import re
import shutil

import pytest
from card_subjects import edit, make_dataset, make_model, metadata, readme
from hypothesis import given
from hypothesis import strategies as st

from hubkit import check_card, push
from hubkit.cards.document import Card, card_text, parse_card
from hubkit.cards.merge import merge
from hubkit.cards.write import write_card
from hubkit.core.artifact import Artifact, writing

NOTE = "Los cuentos se recogieron en la feria."


def test_edits_keep_their_place_while_the_figures_change(tmp_path):
    dataset = make_dataset(tmp_path / "data")
    edit(dataset, "## Fuentes\n", f"## Fuentes\n\n{NOTE}\n")
    edit(dataset, "# Conjunto de datos en español", "# Cuentos")
    edit(dataset, "- Hay que reconocer la autoría de los datos.", "Cita al taller.")
    edit(dataset, "- hubkit\n", "- hubkit\n- cuentos\n# Acordado en asamblea\nviewer: false\n")
    make_dataset(dataset.path, rows=2000)
    write_card(dataset := make_dataset(dataset.path, rows=40), repo_id="org/cuentos")
    text = readme(dataset)
    assert f"## Fuentes\n\n{NOTE}\n\n| Fuente" in text and "| train | 40 |" in text
    assert "---\n\n# Cuentos\n\n[Read" in text and "# Acordado en asamblea" in text
    assert "Cita al taller." in text and "Hay que reconocer" not in text
    found = metadata(text)
    assert (found["tags"], found["viewer"], found["size_categories"]) == (["hubkit", "cuentos"], False, ["n<1K"])
    assert check_card(dataset).ok


def test_a_card_written_without_hubkit_stays_in_one_piece(tmp_path):
    theirs = "# Cuentos\n\n## Origen\n\nLa feria.\n\n## Dudas\n\nPregunta a Ana.\n\n"
    write_card(dataset := make_dataset(tmp_path / "data"), existing={"README.md": theirs})
    assert f"---\n\n{theirs}[Read in English]" in readme(dataset)


def test_an_added_paragraph_stays_in_its_section_when_a_new_one_follows(tmp_path):
    dataset = make_dataset(tmp_path / "data")
    edit(dataset, "## Licencia\n", f"{NOTE}\n\n## Licencia\n")
    assert f"{NOTE}\n\n## Filtraciones" in readme(make_dataset(dataset.path, leakage={"test": 0}))


def test_an_edit_on_the_hub_survives_two_pushes(tmp_path, hub):
    dataset = make_dataset(tmp_path / "data")
    push(dataset, "org/cuentos")
    repo = hub.repo("org/cuentos", "dataset")
    text = repo.files["README.md"].decode().replace("- Hay que reconocer la autoría de los datos.", NOTE)
    repo.commit({"README.md": text.replace("tags:", "annotations_creators: [found]\ntags:").encode()})
    for rows in (20, 30):  # from fresh folders, as CI would
        push(make_dataset(tmp_path / f"data{rows}", rows=rows), "org/cuentos")
        text = repo.files["README.md"].decode()
        assert text.count(NOTE) == 1 and f"| train | {rows} |" in text and "Hay que reconocer" not in text
        assert metadata(text)["annotations_creators"] == ["found"]
    assert not push(make_dataset(tmp_path / "again", rows=30), "org/cuentos").changed


@pytest.mark.parametrize("rewritten_first", [False, True])
@pytest.mark.parametrize("changed_on", ["hub", "folder"])
def test_a_paragraph_reworded_on_one_side_is_not_doubled(tmp_path, changed_on, rewritten_first):
    dataset = make_dataset(tmp_path / "data")
    edit(dataset, "## Fuentes\n", f"## Fuentes\n\n{NOTE}\n")
    write_card(dataset)
    published = readme(dataset)
    if changed_on == "hub":
        published = published.replace(NOTE, "Otra nota.")
    else:
        edit(dataset, NOTE, "Otra nota.")
    if rewritten_first:
        write_card(dataset)
    write_card(dataset, existing={"README.md": published})
    assert readme(dataset).count("Otra nota.") == 1 and NOTE not in readme(dataset)


def test_a_result_that_a_person_added_stays_beside_the_new_ones(tmp_path):
    model = make_model(tmp_path / "model")
    theirs = "  - {task: {type: fill-mask}, dataset: {name: x, type: org/x}, metrics: [{type: f1, value: 0.4}]}\n"
    edit(model, "  results:\n", f"  results:\n{theirs}")
    write_card(model := make_model(model.path, accuracy=0.8), repo_id="org/model")
    (index,) = metadata(readme(model))["model-index"]
    assert [result["metrics"][0]["value"] for result in index["results"]] == [5.5, 0.8, 0.4]


def test_row_counts_in_the_yaml_always_follow_the_files(tmp_path):
    dataset = make_dataset(tmp_path / "data")
    edit(dataset, "num_examples: 12", "num_examples: 99")
    dataset = make_dataset(dataset.path, rows=5, splits=["train"])
    found = metadata(readme(dataset))
    assert [(split["name"], split["num_examples"]) for split in found["dataset_info"]["splits"]] == [("train", 5)]
    assert len(found["configs"][0]["data_files"]) == 1


def test_a_sentence_added_to_a_paragraph_stays_as_its_figures_change(tmp_path):
    dataset = make_dataset(tmp_path / "data")
    edit(dataset, "se conservaron 24.", "se conservaron 24. Revisamos 24 en el taller.")
    dataset = make_dataset(dataset.path, rows=20)
    assert "Se leyeron 43 filas y se conservaron 40. Revisamos 24 en el taller." in readme(dataset)
    assert readme(dataset).count("Se leyeron") == 1 and check_card(dataset).ok


def as_released(dataset):
    """Release 0.1 recorded whole paragraphs only."""
    for name in ("README.md", "README_EN.md"):
        (dataset.path / name).write_text(re.sub(r',"parts":"[^"]*"', "", readme(dataset, name)), encoding="utf-8")
    return dataset


SUMMARY = "Tiene 24 filas y 168 palabras (724 B de texto)."
TODAY = "Tiene 80 filas y 560 palabras (2,5 kB de texto)."
TASK = "Es un corpus de texto sin etiquetas, para entrenar modelos de lenguaje."


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize(
    ("old", "edited", "expected", "gone"),
    [
        (TASK, NOTE, f"{TODAY}\n{NOTE}\n\n", TASK),
        (f"\n{TASK}", "", f"\n\n{TODAY}\n\n", TASK),
        (f"\n{TASK}", f" {NOTE}", f"{TODAY} {NOTE}\n\n", TASK),
        (f"\n{TASK}", f"\n\n{NOTE}", f"{TODAY}\n\n{NOTE}\n\n", TASK),
        (SUMMARY, NOTE, f"\n\n{NOTE}\n{TASK}", "Tiene "),
        (f"{SUMMARY}\n{TASK}", NOTE, f"\n\n{NOTE}\n\n", "Tiene "),
        ("Tiene 24", "Reúne 24", TODAY.replace("Tiene", "Reúne") + f"\n{TASK}", "Tiene "),
        (
            "| Taller del barrio |",
            "| Taller de Ana |",
            "| 40 | 100,0\u00a0% | 280 | cc-by-4.0 | Taller de Ana |",
            "del barrio",
        ),
        ("| Partición |", "| Parte |", "| train | 40 |", "| Partición |"),
        ("Se leyeron 27 filas y se conservaron 24.\n\n", "", "## Limpieza\n\n|", "Se leyeron"),
    ],
)
def test_an_edit_of_one_sentence_or_row_follows_the_figures(tmp_path, released, old, edited, expected, gone):
    dataset = make_dataset(tmp_path / "data")
    edit(as_released(dataset) if released else dataset, old, edited)
    on_hub = readme(dataset)
    for rows in (20, 40):
        dataset = make_dataset(dataset.path, rows=rows)
    local = readme(dataset).rpartition("<!--")[0]
    if released and "Partición" in old:  # a header that was edited cannot be told from other columns
        assert "| train | 40 |" in local and "| Parte |" in next(dataset.path.glob(".hubkit/set-aside/*")).read_text(
            "utf-8"
        )
        return
    assert expected in local and gone not in local and check_card(dataset).ok
    for folder in (dataset, make_dataset(tmp_path / "fresh", rows=40)):
        write_card(folder, existing={"README.md": on_hub})
        assert readme(folder).rpartition("<!--")[0] == local


def test_reordered_figures_are_told_apart_and_a_changed_one_still_blocks(tmp_path):
    dataset = make_dataset(tmp_path / "data")
    edit(dataset, SUMMARY, "Son 168 palabras en 24 filas.")
    assert "Son 560 palabras en 80 filas." in readme(make_dataset(dataset.path, rows=40))
    edit(dataset, "Se leyeron 83 filas y se conservaron 80.", "Quedan 80 cuentos del barrio.")
    assert "Quedan 40 cuentos del barrio." in readme(make_dataset(dataset.path, rows=20))
    dataset = make_dataset(tmp_path / "other", rows=40)
    edit(dataset, "se conservaron 80", "se conservaron 99")
    assert [one.code for one in check_card(make_dataset(dataset.path)).findings if one.blocking] == ["figure"]


def test_a_deleted_table_stays_deleted_when_its_rows_change(tmp_path):
    dataset = make_dataset(tmp_path / "data")
    edit(dataset, "| text | source |\n| --- | --- |\n| La casa está junto al río. | cuentos |\n\n", "")
    assert "Llueve" not in readme(make_dataset(dataset.path, text="Llueve en el monte."))


def test_edits_of_two_sentences_on_two_sides_are_joined(tmp_path):
    dataset = make_dataset(tmp_path / "data")
    on_hub = readme(dataset).replace(TASK, NOTE)
    edit(dataset, "Tiene 24", "Reúne 24")
    write_card(dataset := make_dataset(dataset.path, rows=40), existing={"README.md": on_hub})
    assert f"\n\n{TODAY.replace('Tiene', 'Reúne')}\n{NOTE}\n\n" in readme(dataset)


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize("word", ["La casa", "| text", "| cuentos | Loro"])
def test_an_edited_table_loses_a_column_with_the_dataset(tmp_path, released, word):
    examples = [{"text": f"La casa {name}.", "source": "cuentos", "clave": f"Loro{name}"} for name in ("azul", "roja")]
    dataset = make_dataset(tmp_path / "data", examples=examples)
    edit(as_released(dataset) if released else dataset, word, word.replace("a", "á").replace("t", "T"))
    on_hub = readme(dataset)
    dataset = make_dataset(dataset.path, examples=[{"text": row["text"], "source": "cuentos"} for row in examples])
    write_card(dataset, existing={"README.md": on_hub})
    assert "| text | source |\n| --- | --- |\n| La casa azul. | cuentos |\n| La casa roja. | cuentos |\n\n" in readme(
        dataset
    )
    assert "Loro" not in readme(dataset) and "clave" not in readme(dataset)
    (kept,) = dataset.path.glob(".hubkit/set-aside/*")
    assert word.replace("a", "á").replace("t", "T") in kept.read_text("utf-8")


def test_an_edited_table_of_unused_files_blocks(tmp_path):
    dataset = make_dataset(tmp_path / "data", unused_files={"foto_de_ana.jpg": "not text"})
    edit(dataset, "## Licencia", "| Archivo | Causa |\n| --- | --- |\n| foto_de_ana.jpg | Una foto |\n\n## Licencia")
    for folder in (dataset, make_dataset(dataset.path, rows=3)):
        assert ["foto_de_ana.jpg" in one.problem for one in check_card(folder).findings if one.blocking] == [True]


def test_broken_yaml_neither_stops_a_build_nor_is_lost(tmp_path):
    dataset = make_dataset(tmp_path / "data")
    edit(dataset, "tags:", "nota: esto: se rompe\ntags:")
    dataset = make_dataset(dataset.path, rows=20)
    assert "nota: esto: se rompe" in readme(dataset) and metadata(readme(dataset))["license"] == "cc-by-4.0"
    assert [finding.code for finding in check_card(dataset).findings if finding.blocking] == ["set_aside"]


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")])
def test_a_card_saved_by_another_editor_counts_as_unedited(tmp_path, encoding, newline):
    dataset = make_dataset(tmp_path / "data")
    before = readme(dataset)
    (dataset.path / "README.md").write_text(before, encoding=encoding, newline=newline)
    write_card(dataset)
    assert readme(dataset) == before


def test_a_card_that_lost_its_closing_comment_is_not_doubled(tmp_path):
    dataset = make_dataset(tmp_path / "data")
    before = readme(dataset)
    edit(dataset, before.splitlines()[-1], "")
    write_card(dataset)
    assert readme(dataset) == before


def test_the_repo_is_remembered_through_a_rebuild(tmp_path):
    write_card(make_dataset(tmp_path / "data"), repo_id="org/cuentos")
    assert 'load_dataset("org/cuentos")' in readme(make_dataset(tmp_path / "data", rows=3))


GENERATED = st.lists(st.sampled_from([f"generated {letter}" for letter in "abcdefgh"]), unique=True, min_size=1)


@given(GENERATED, GENERATED, st.lists(st.integers(0, 8), max_size=4), st.integers(0, 8))
def test_merging_keeps_all_that_people_wrote_in_order_and_settles(old, new, places, deleted):
    card = merge(Card({}, old), [])
    removed = [card.paragraphs.pop(deleted)] if deleted < len(old) else []
    for number, place in enumerate(places):
        card.paragraphs.insert(place, f"written {number}")
    merged = merge(Card({}, new), [parse_card(card_text(card))])
    written = [text for text in card.paragraphs if text.startswith("written")]
    assert [text for text in merged.paragraphs if text in written] == written
    assert [text for text in merged.paragraphs if text not in written] == [text for text in new if text not in removed]
    assert card_text(merge(Card({}, new), [merged, merged])) == card_text(merged)


def test_a_new_folder_takes_the_edits_of_the_version_that_it_extends(tmp_path):
    edit(first := make_dataset(tmp_path / "first"), TASK, NOTE)
    grown = make_dataset(tmp_path / "grown", rows=40)
    with writing(tmp_path / "second", "dataset") as draft:
        shutil.copytree(grown.path / "data", draft.path / "data")
        write_card(draft.seal(grown.manifest, extends=first))
    second = Artifact.open(tmp_path / "second")
    assert f"{TODAY}\n{NOTE}\n\n" in readme(second) and second.versions() == [first.digest, second.digest]
