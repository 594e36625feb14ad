import pytest
from card_subjects import edit, make_dataset, make_model, metadata, readme
from hypothesis import given
from hypothesis import strategies as st

from hubkit import check_card, push
from hubkit.cards.document import Card, card_text, parse_card
from hubkit.cards.merge import merge
from hubkit.cards.write import write_card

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


def test_an_edited_paragraph_whose_figures_went_stale_is_kept_and_blocks(tmp_path):
    dataset = make_dataset(tmp_path / "data")
    edit(dataset, "se conservaron 24.", "se conservaron 24. Revisamos 10 en el taller.")
    assert check_card(dataset).ok
    dataset = make_dataset(dataset.path, rows=20)
    assert "Revisamos 10" in readme(dataset) and "se conservaron 40" in readme(dataset)
    assert [finding.code for finding in check_card(dataset).findings if finding.blocking] == ["figure"]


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
