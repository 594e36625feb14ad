"""A spreadsheet of answers to a form holds more than its texts."""

import pytest
from corpora import build_rows, jsonl, measures, prose, table

from hubkit import HubkitError, check_dataset
from hubkit.corpus.varieties import variety_in_cell


def answers(**columns):
    return [{"texto": prose(number), **columns} for number in range(12)]


@pytest.mark.parametrize("heading", ["Apellidos", "¿Cómo te llamas?", "NOMBRE Y APELLIDOS:", "Tu nombre", "last_name"])
def test_a_column_that_asks_for_a_name_is_redacted(tmp_path, heading):
    dataset = build_rows(tmp_path, answers(**{heading: "Ana Pérez"}))
    assert set(table(dataset)[heading]) == {"[NAME]"} and measures(dataset).redacted == {"name": 12}
    assert not any(b"Ana P" in file.read_bytes() for file in dataset.path.rglob("*") if file.is_file())
    assert check_dataset(dataset).ok
    assert check_dataset(tmp_path / "rows.jsonl", language="es").personal_data[0].kinds == {"name": 12}


@pytest.mark.parametrize("task", [{}, {"task": "classification", "label_column": "tema"}])
def test_a_bare_name_is_a_persons_only_beside_contact_details(tmp_path, task):
    rows = [row | {"tema": "ab"[n % 2]} for n, row in enumerate(answers(Nombre="Soria", Dirección="Calle Mayor 1"))]
    assert set(table(build_rows(tmp_path / "towns", rows, **task))["Nombre"]) == {"Soria"}
    rows[3]["Correo"] = "ana@example.org"
    people = table(build_rows(tmp_path / "people", rows, **task))
    assert set(people["Nombre"]) == {"[NAME]"} and set(people["Dirección"]) == {"[ADDRESS]"}


def test_a_dropped_column_still_gives_the_varieties(tmp_path):
    dataset = build_rows(tmp_path, answers(País="Perú", Edad="31"), variety_column="pais", drop_column=["PAIS", "edad"])
    assert table(dataset).columns == ["text", "source", "variety", "split"]
    assert list(measures(dataset).varieties) == ["es-PE"]


def test_labelled_data_drops_a_column_too(tmp_path):
    rows = [row | {"label": "ab"[n % 2]} for n, row in enumerate(answers(Edad="31"))]
    dataset = build_rows(tmp_path, rows, task="classification", drop_column="edad")
    assert table(dataset).columns == ["text", "label", "source", "split"]


@pytest.mark.parametrize("name", ["edat", "text", "source"])
def test_a_column_that_cannot_be_dropped_is_refused(tmp_path, name):
    with pytest.raises(HubkitError, match=f"no column {name} to drop: those that can go are Edad."):
        build_rows(tmp_path, answers(Edad="31"), drop_column=name)


def test_the_command_names_the_other_columns(tmp_path, cli):
    file = jsonl(tmp_path / "a.jsonl", answers(Edad="31", Pueblo="Soria"))
    built = cli("dataset", "build", file, "--language", "es", "--license", "mit", "--out", tmp_path / "out")
    assert "published too: Edad, Pueblo." in built.stderr and "hubkit train" in built.stderr.splitlines()[-1]


def test_a_country_is_known_by_its_whole_name():
    names = ["mexico", "ESPAÑA", "República Dominicana", "Spain", "Reino Unido"]
    assert [variety_in_cell(name, "es") for name in names] == ["es-MX", "es-ES", "es-DO", "es-ES", "es-GB"]
    with pytest.raises(ValueError, match="not a language code"):
        variety_in_cell("México y Perú", "es")
