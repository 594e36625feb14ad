"""Consent and licence, row by row. The headings and answers are model-written."""

import openpyxl
import pytest
from corpora import build, build_rows, jsonl, measures, prose, table
from reading import saved

from hubkit import HubkitError, review
from hubkit.corpus.forms import asks_for_consent, asks_for_refusal, is_clear_yes, stated_license

CONSENT = [
    *("¿Autorizas la publicación de tu texto?", "CONSENTIMIENTO", "consentimiento_informado", "Autorización"),
    *("¿Podemos publicar tu historia?", "Acepto los términos", "¿Estás de acuerdo con que se comparta?", "Permiso"),
    *("¿Se puede usar en el corpus?", "Publicar", "hasConsent", "Do you agree to publication?", "May we share it?"),
    "Autorizo el uso de mi texto y entiendo que no voy a recibir ningún pago por él",
]
OTHER = [
    *("Fecha de consentimiento", "Autorizado por", "Autor", "Aceptabilidad", "Respuesta aceptada", "Publicación"),
    *("¿Aceptas recibir el boletín?", "¿Bajo qué licencia autorizas su uso?", "consent_date", "Acuerdo", "agreement"),
]
YES = ["Sí", "si", "SÍ.", "Sí, autorizo", "si acepto", "Acepto", "X", "✓", "1", "1.0", "TRUE", "Yes", "I agree", "Heẽ"]
YES += ["Estoy de acuerdo", "Autorizo la publicación de mi texto", "¡Sí!", "VERDADERO", "Sí (con mi nombre)", "Bai"]
UNCLEAR = [
    "",
    " ",
    "No",
    "no autorizo",
    "N/A",
    "0",
    "-1",
    "2",
    "FALSE",
    "Sí, pero sin mi nombre",
    "si me avisan",
    "¿sí?",
]
UNCLEAR += [
    "Sí, solo para la escuela",
    "Tal vez",
    "Sí/No",
    "1/3/2026",
    "y luego vemos",
    "Sin permiso",
    "I do not agree",
]
UNCLEAR += ["Acepto si me pagan", "Desacuerdo", "Sí, si cambian los nombres", "Nahániri", "✗"]
CONSENT += ["¿Quieres que tu historia aparezca en el corpus?", "¿Nos dejas compartirlo?", "¿Deseas participar?"]
OTHER += ["¿Quieres compartir algo más?", "¿Puedes usar el guaraní en tu trabajo?", "¿Te dan permiso para salir?"]
YES += ["Sí / Héẽ", "Sí, no hay problema", "He leído el aviso de privacidad y doy mi consentimiento", "Público"]
YES += [
    "Sí, pueden publicarlo",
    "Sí, estoy de acuerdo",
    "Yes, I consent to the publication of my story",
    "Claro que sí",
]
UNCLEAR += ["Sí, para uso interno", "Autorizo uso en el aula", "Sí (retirado 3/4)", "Sí, con otro nombre", "Privado"]
UNCLEAR += ["Acepto si se publica con mi nombre", "Sí, para investigación", "No hay problema", "texto", "No, gracias"]
YES += ["Acepto participar en el estudio", "Yes, that's fine", "1. Yes"]
UNCLEAR += ["2. No", "Acepto participar en el aula"]
OTHER += ["¿Podemos publicar tu nombre?", "Do you consent to being photographed?", "Puntos: ¿Autorizas publicarlo?"]


def test_headings_and_answers():
    assert [heading for heading in CONSENT if not asks_for_consent(heading) or asks_for_refusal(heading)] == []
    assert [heading for heading in OTHER if asks_for_consent(heading)] == []
    assert [answer for answer in YES if not is_clear_yes(answer)] == []
    assert [answer for answer in UNCLEAR if is_clear_yes(answer)] == []
    assert not asks_for_refusal("Autorizo / No autorizo") and not asks_for_refusal("¿Autorizas? (sí/no)")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("CC BY-NC 4.0", "cc-by-nc-4.0"),
        ("cc by nc sa 3.0 ES", "cc-by-nc-sa-3.0"),
        ("Creative Commons Atribución-NoComercial-SinDerivadas 4.0 Internacional", "cc-by-nc-nd-4.0"),
        ("Reconocimiento-CompartirIgual (CC BY-SA)", "cc-by-sa"),
        ("https://creativecommons.org/licenses/by-nd/2.0/", "cc-by-nd-2.0"),
        ("https://creativecommons.org/publicdomain/zero/1.0/", "cc0-1.0"),
        ("CC BY 4.0 (uso no comercial)", "cc-by-nc-4.0"),
        ("Dominio público", "public-domain"),
        ("Licencia MIT", "mit"),
        ("Apache License, Version 2.0", "apache-2.0"),
        ("GNU GPLv3", "gpl-3.0"),
        ("CC BY 4.0, pero solo en clase", None),
        ("No es de dominio público", None),
        ("Todos los derechos reservados", None),
        ("By permission of the author", None),
        ("Creative Commons", None),
    ],
)
def test_a_licence_in_peoples_words(words, expected):
    assert stated_license(words) == expected


@pytest.mark.parametrize("task", [None, "classification"])
def test_a_row_without_a_clear_yes_is_out_counted_and_never_quoted(tmp_path, task, capsys):
    answers = ["Sí, autorizo", "No", "", "sí", None, "Sí"]
    rows = [{"texto": prose(n), "label": "acdbea"[n], CONSENT[0]: answer} for n, answer in enumerate(answers)]
    built = build_rows(tmp_path, rows, task=task)
    assert set(table(built)["text"]) == {prose(0), prose(3), prose(5)}
    assert (measures(built).rows_read, measures(built).dropped) == (6, {"no_consent": 3})
    assert measures(built).labels == (["a", "b"] if task else [])
    assert f"no clear yes under {CONSENT[0]} “No” “”: 3." in capsys.readouterr().err
    assert prose(1)[:30] not in review(built, out=tmp_path / "review").page.read_text(encoding="utf-8")


def test_a_consent_column_is_named_or_denied(tmp_path):
    rows = [{"text": prose(n), "P7": "sí" if n else "no", "Permiso": "de pesca"} for n in range(4)]
    with pytest.raises(HubkitError, match="no_consent 4"):
        build_rows(tmp_path, rows)
    assert table(build_rows(tmp_path, rows, consent_column="p7")).height == 3
    assert table(build_rows(tmp_path, rows, consent_column="none")).height == 4
    form, other = tmp_path / "rows.jsonl", jsonl(tmp_path / "other.jsonl", [prose(9)])
    with pytest.raises(HubkitError, match=r"other\.jsonl has no column p7 for consent"):
        build([form, other], tmp_path / "both", consent_column="p7")
    assert table(build([{"path": form, "consent_column": "p7"}, other], tmp_path / "both")).height == 4
    with pytest.raises(HubkitError, match="No source has a column p7"):
        build(saved(tmp_path, "a.txt", prose(1)), tmp_path / "text", consent_column="p7")


@pytest.mark.parametrize(
    "heading",
    [
        "No autorizo su publicación",
        "Marca si NO quieres publicar",
        "Opt-out",
        "¿Tienes algún inconveniente en que publiquemos tu texto?",
        "Do you object to your story being published?",
        "Consentimiento retirado",
        "Autorización denegada",
        "¿Te opones a la publicación?",
        "¿Prefieres que quede privado?",
    ],
)
def test_a_yes_that_refuses_is_not_taken_for_consent(tmp_path, heading):
    with pytest.raises(HubkitError, match="would refuse consent"):
        build_rows(tmp_path, [{"text": prose(1), heading: "Sí"}])


def test_consent_that_appears_late_in_a_file_covers_the_rows_before_it(tmp_path, monkeypatch):
    monkeypatch.setattr("hubkit.corpus.read.files.BLOCK", 300)
    rows = [*map(prose, range(5)), {"text": prose(7), "consent": "yes"}, *map(prose, range(10, 15))]
    with pytest.raises(HubkitError, match="which its first rows lack"):
        build_rows(tmp_path, rows)
    assert table(build_rows(tmp_path, rows, consent_column="consent"))["text"].to_list() == [prose(7)]


def test_an_answer_is_a_yes_where_it_repeats_the_heading_or_is_declared_one(tmp_path):
    heading, long = "Autorizo a la escuela, sin pago, a publicarlo", "Sí, autorizo a la Universidad"
    rows = [{"text": prose(n), heading: answer} for n, answer in enumerate([heading, long, ""])]
    assert table(build_rows(tmp_path, rows)).height == 1
    assert table(build_rows(tmp_path, rows, consent_answer=long)).height == 2


@pytest.mark.parametrize("refusal", ["No autorizo la publicación", "NO, no doy mi permiso", {"consent": False}])
def test_a_refusal_counts_under_any_heading(tmp_path, refusal):
    rows = [{"text": prose(n), "P5": cell} for n, cell in enumerate([refusal, "No", None, {"consent": True}])]
    assert set(table(build_rows(tmp_path, rows))["text"]) == {prose(1), prose(2), prose(3)}


@pytest.mark.parametrize(
    "heading",
    ["¿Quieres que tu historia sea pública?", "Are you happy for us to publish your story?", "Release form signed?"],
)
def test_any_yes_or_no_question_on_publishing_asks_for_consent(tmp_path, heading):
    other = {"¿Dónde se publicó tu texto?": "En la radio", "¿Tu escuela es pública?": "No"}
    rows = [{"text": prose(n), heading: answer, **other} for n, answer in enumerate(["Sí", "No", ""])]
    assert table(build_rows(tmp_path, rows))["text"].to_list() == [prose(0)]


def test_the_columns_that_a_form_adds_for_each_choice_are_no_questions(tmp_path):
    row = {
        "text": prose(1),
        "Autorizo": "Sí",
        "Autorizo/Sí": "1",
        "Autorizo/No": "0",
        "Autorizo [Score]": "",
        "_id": "7",
    }
    assert table(build_rows(tmp_path, [row], keep_column="_id")).select("text", "id").rows() == [(prose(1), "7")]


def test_a_rating_is_not_consent(tmp_path):
    assert table(build_rows(tmp_path, [{"text": prose(n), "aceptación": n} for n in range(1, 6)])).height == 5


@pytest.mark.parametrize("task", [None, "classification"])
def test_a_later_no_withdraws_a_yes(tmp_path, task):
    rows = [{"text": prose(n % 3), "label": "ab"[n % 2], "Autorizo": "No" if n == 3 else "Sí"} for n in range(4)]
    assert set(table(build_rows(tmp_path, rows, task=task))["text"]) == {prose(1), prose(2)}


def test_a_no_for_a_published_row_stops_an_extension(tmp_path):
    old = build_rows(tmp_path, [prose(1), prose(2)])
    form = jsonl(tmp_path / "form.jsonl", [{"text": prose(1), "Autorizo": "No"}])
    with pytest.raises(HubkitError, match="refuse consent for 1 row of"):
        build(form, tmp_path / "new", extends=old)
    assert table(build([old, form], tmp_path / "new"))["text"].to_list() == [prose(2)]


@pytest.mark.parametrize(
    "terms",
    [
        {"Autorizo su publicación solo para uso no comercial": "Sí"},
        {"Autorizo su uso únicamente con fines de investigación": "Sí"},
        {"Condiciones de uso": "Solo uso no comercial, pregunten a Marta"},
    ],
)
def test_terms_that_name_no_licence_still_bind(tmp_path, terms):
    with pytest.raises(HubkitError, match="other_license 1"):
        build_rows(tmp_path, [{"text": prose(1), **terms}])
    built = build_rows(tmp_path, [{"text": prose(1), **terms}], license="other")
    assert table(built)["license"].item() in ("other", "non-commercial")


def test_a_source_whose_rows_share_a_licence_is_listed_under_it(tmp_path):
    assert measures(build_rows(tmp_path, [{"text": prose(1), "Licencia": "CC0"}])).sources[0].license == "cc0-1.0"


def test_hiding_the_consent_column_publishes_nobody(tmp_path):
    book = openpyxl.Workbook()
    for row in (["texto", "Consentimiento (sí/no)"], [prose(1), "sí"], [prose(2), "no"]):
        book.active.append(row)
    book.active.column_dimensions["B"].hidden = True
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(HubkitError, match=r"hides its column Consentimiento \(sí/no\)"):
        build(tmp_path / "a.xlsx", tmp_path / "out")


@pytest.mark.parametrize("heading", ["¿Bajo qué licencia lo compartes?", "Licencia", "P4"])
def test_a_row_is_never_relicensed(tmp_path, heading):
    cells = ["CC BY 4.0", "CC0", "", "CC BY-NC 4.0", "CC BY-SA", "solo para mi escuela"]
    form = jsonl(tmp_path / "a.jsonl", [{"text": prose(n), heading: cell} for n, cell in enumerate(cells)])
    sources = [form, saved(tmp_path, "b.txt", prose(9))]
    built = build(sources, tmp_path / "out")
    licenses = {prose(0): "cc-by-4.0", prose(1): "cc0-1.0", prose(2): "cc-by-4.0", prose(9): "cc-by-4.0"}
    assert dict(table(built).select("text", "license").rows()) == licenses
    assert measures(built).dropped == {"other_license": 3}
    stricter = build(sources, tmp_path / "out", license="cc-by-nc-4.0")
    assert dict(table(stricter).select("text", "license").rows())[prose(0)] == "cc-by-4.0"
    assert {name: size.rows for name, size in measures(stricter).licenses.items()} == {
        "cc-by-4.0": 1,
        "cc-by-nc-4.0": 3,
        "cc0-1.0": 1,
    }
    assert "| cc0-1.0 | 1 |" in (stricter.path / "README.md").read_text(encoding="utf-8")


def test_a_licence_in_the_consent_question_is_that_of_its_rows(tmp_path):
    rows = [{"text": prose(1), "Acepto publicarlo bajo CC BY-NC 4.0": "Sí"}]
    with pytest.raises(HubkitError, match="other_license 1"):
        build_rows(tmp_path, rows)
    assert table(build_rows(tmp_path, rows, license="cc-by-nc-4.0")).height == 1


def test_a_column_that_is_not_about_terms_of_use(tmp_path):
    rows = [{"text": prose(n), "title": title, "Licencia": "B1"} for n, title in enumerate(["CC0", "Soria", "Lima"])]
    assert table(build_rows(tmp_path, rows, license_column="none")).columns == ["text", "source", "split"]
    rows = [{"text": row["text"], "title": row["title"]} for row in rows]
    assert table(build_rows(tmp_path, rows)).columns == ["text", "source", "split"]
