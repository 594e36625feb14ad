"""A spreadsheet of answers to a form holds more than its texts."""

import json

import pytest
from corpora import build, build_rows, jsonl, measures, prose, table

from hubkit import HubkitError, check_dataset, review
from hubkit.corpus.names import variety_in_cell


def answers(**columns):
    return [{"texto": prose(number), **columns} for number in range(12)]


@pytest.mark.parametrize("heading", ["Apellidos", "¿Cómo te llamas?", "NOMBRE Y APELLIDOS:", "Tu nombre", "last_name"])
def test_a_column_that_asks_for_a_name_is_redacted(tmp_path, heading):
    dataset = build_rows(tmp_path, answers(**{heading: "Ana Pérez"}), keep_column=heading)
    assert set(table(dataset)[heading]) == {"[NAME]"} and measures(dataset).redacted == {"name": 12}
    assert not any(b"Ana P" in file.read_bytes() for file in dataset.path.rglob("*") if file.is_file())
    assert check_dataset(dataset).ok
    assert check_dataset(tmp_path / "rows.jsonl", language="es").personal_data[0].kinds == {"name": 12}


@pytest.mark.parametrize("task", [{}, {"task": "classification", "label_column": "tema"}])
def test_a_bare_name_is_a_persons_only_beside_contact_details(tmp_path, task):
    rows = [row | {"tema": "ab"[n % 2]} for n, row in enumerate(answers(Nombre="Soria", Dirección="Calle Mayor 1"))]
    assert set(table(build_rows(tmp_path / "towns", rows, keep_column="*", **task))["Nombre"]) == {"Soria"}
    rows[3]["Correo"] = "ana@example.org"
    people = table(build_rows(tmp_path / "people", rows, keep_column=["nombre", "direccion"], **task))
    assert set(people["Nombre"]) == {"[NAME]"} and set(people["Dirección"]) == {"[ADDRESS]"}


def test_a_column_that_is_left_out_still_gives_the_varieties(tmp_path):
    dataset = build_rows(tmp_path, answers(País="Perú", Edad="31"), variety_column="pais")
    assert table(dataset).columns == ["text", "source", "variety", "split"]
    assert list(measures(dataset).varieties) == ["es-PE"]


def test_labelled_data_drops_a_column_too(tmp_path):
    rows = [row | {"label": "ab"[n % 2]} for n, row in enumerate(answers(Edad="31"))]
    dataset = build_rows(tmp_path, rows, task="classification", keep_column="*", drop_column="edad")
    assert table(dataset).columns == ["text", "label", "source", "split"]


@pytest.mark.parametrize("name", ["edat", "text"])
def test_a_column_that_cannot_be_dropped_is_refused(tmp_path, name):
    with pytest.raises(HubkitError, match=f"no column {name} to drop: those that can go are Edad."):
        build_rows(tmp_path, answers(Edad="31"), drop_column=name)


def test_the_command_names_every_column_that_it_leaves_out(tmp_path, cli):
    names = [f"Pregunta {number}" for number in range(45)]
    file = jsonl(tmp_path / "a.jsonl", answers(**dict.fromkeys(names, "x")))
    command = ["dataset", "build", file, "--language", "es", "--license", "mit", "--out", tmp_path / "out"]
    for built in (cli(*command), cli(*command)):  # the second is up to date
        assert f"left out: {', '.join(names)}. To publish one, name it with --keep-column." in built.stderr
    assert json.loads(cli(*command, "--json").stdout)["measured"]["dataset"]["left_out_columns"] == names
    assert table(tmp_path / "out").columns == ["text", "source", "split"]
    assert "Pregunta" not in (tmp_path / "out" / "hubkit.json").read_text(encoding="utf-8")


def test_columns_are_kept_by_name_by_pattern_and_by_source(tmp_path):
    columns = {"¿Tema?": "a", "¿Temas": "b", "Año [1]": "c", "nota_1": "d", "nota_2": "e", "Pueblo": "f"}
    one = jsonl(tmp_path / "a.jsonl", [{"text": prose(1), **columns}])
    other = jsonl(tmp_path / "b.jsonl", [{"text": prose(2), **columns}])
    sources = [one, {"path": other, "keep_column": "pueblo"}]
    built = build(sources, tmp_path / "out", keep_column=["¿tema?", "ano [1]", "NOTA_*"], drop_column="*_2")
    assert table(built).sort("source").drop("text", "source", "split").to_dict(as_series=False) == {
        "¿Tema?": ["a", "a"],
        "Año [1]": ["c", "c"],
        "nota_1": ["d", "d"],
        "Pueblo": [None, "f"],
    }
    for wrong in ([one], [{"path": one, "keep_column": "pueblos"}]):
        with pytest.raises(HubkitError, match="No source has a column pueblos"):
            build(wrong, tmp_path / "wrong", keep_column="pueblos" if wrong == [one] else [])


@pytest.mark.parametrize(("private", "columns"), [(False, ["title"]), (True, [])])
def test_only_a_public_hub_source_keeps_its_columns(tmp_path, hub, private, columns):
    rows = "".join(json.dumps({"text": prose(n % 2), "title": f"t{n}"}) + "\n" for n in range(3))
    hub.add_repo("org/textos", "dataset", {"train.jsonl": rows.encode()}, private=private)
    built = build("org/textos", tmp_path / "out")
    assert table(built).columns == ["text", "source", *columns, "split"]
    assert measures(built).dropped == {"exact_duplicate": 1}


def test_one_decision_covers_every_shard_of_a_table(tmp_path, monkeypatch):
    monkeypatch.setattr("hubkit.corpus.shards.SHARD_BYTES", 500)
    monkeypatch.setattr("hubkit.corpus.read.records.FRAME", 500)
    rows = answers(Nombre="Ana Pérez", Nota="")
    rows[-1]["Nota"] = "ana@example.org"
    built = build_rows(tmp_path, rows, keep_column="nombre")
    assert set(table(built)["Nombre"]) == {"[NAME]"} and measures(built).redacted == {"name": 12}


def test_the_review_names_a_kept_column_with_samples(tmp_path):
    built = build_rows(tmp_path, answers(Pueblo="Soria", Edad="31"), keep_column="pueblo")
    summary = review(built, out=tmp_path / "review", language="en").summary.read_text(encoding="utf-8")
    assert "| Pueblo | Soria |" in summary and "Edad" not in summary


def test_labels_are_never_redacted(tmp_path):
    labels = ["611010001", "611010002", "722010003"]
    built = build_rows(tmp_path, [{"text": prose(n), "label": labels[n % 3]} for n in range(9)], task="classification")
    assert (measures(built).labels, measures(built).redacted) == (labels, {})


@pytest.mark.parametrize("words", [1, 60])
def test_rows_that_differ_in_a_kept_column_stay_and_share_a_split(tmp_path, words):
    senses = [("lengua", str.lower), ("hablar", str.upper), ("hablar", str.lower), ("", str.lower)]
    rows = [{"text": case(f"{prose(n, words)} {n}"), "glosa": sense} for n in range(80) for sense, case in senses]
    built = build_rows(tmp_path, rows, keep_column="glosa")
    assert table(built)["glosa"].value_counts().sort("glosa").rows() == [("hablar", 80), ("lengua", 80)]
    assert not any(measures(built).leakage.values())
    assert table(build_rows(tmp_path / "plain", rows)).height == 80


def test_a_language_with_no_pack_is_redacted_like_spanish(tmp_path):
    rows = [{"text": f"{prose(n)} Cédula 4.567.890, celular 0981123456.", "Apellidos": "Benítez"} for n in range(6)]
    guarani, spanish = (build_rows(tmp_path / code, rows, language=code, keep_column="*") for code in ("gn", "es"))
    assert table(guarani).equals(table(spanish))
    assert measures(guarani).redacted == {"name": 6, "national_id": 6, "phone": 6}
    card = (guarani.path / "README.md").read_text(encoding="utf-8")
    assert "searched for, and no others: Access tokens;" in card
    assert "searched for, and" not in (
        build_rows(tmp_path, rows, language="gn", redact=False).path / "README.md"
    ).read_text(encoding="utf-8")


def test_dropping_source_leaves_only_the_name_given_to_the_source(tmp_path):
    file = jsonl(tmp_path / "de Ana.jsonl", [prose(1), {"text": prose(2), "source": "Doña Ramona"}])
    built = build({"path": file, "name": "Taller"}, tmp_path / "out", drop_column="source")
    assert table(built)["source"].to_list() == ["Taller", "Taller"]


def test_a_persons_column_is_never_guessed_to_be_the_text_or_the_label(tmp_path):
    people = {"Nombre y apellido": "Ana María Gil Ortiz", "Dirección": "Calle Mayor uno, Soria"}
    rows = [{**people, "Palabra": word} for word in ("jagua", "óga")]
    assert set(table(build_rows(tmp_path, rows))["text"]) == {"jagua", "óga"}
    with pytest.raises(HubkitError, match="give --text-column"):
        build_rows(tmp_path / "none", [{**people, "Palabra": ""}])
    rows = [{"texto": prose(n), "¿Autorizas?": ["Sí", "No"][n % 2]} for n in range(9)]
    with pytest.raises(HubkitError, match="label"):
        build_rows(tmp_path / "labelled", rows, task="classification")


def test_a_country_is_known_by_its_whole_name():
    names = ["mexico", "ESPAÑA", "República Dominicana", "Spain", "Reino Unido"]
    assert [variety_in_cell(name, "es") for name in names] == ["es-MX", "es-ES", "es-DO", "es-ES", "es-GB"]
    with pytest.raises(ValueError, match="not a language code"):
        variety_in_cell("México y Perú", "es")
