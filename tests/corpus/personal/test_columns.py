import polars as pl
import pytest

from hubkit.corpus.personal.columns import personal_columns, replace_cells
from hubkit.corpus.personal.redact import redact_frame
from hubkit.corpus.personal.rules import heading_kinds, searched_kinds

PERSONAL = {
    ("name", "Inés Mamani"): "Nombres y apellidos completos|Tu nombre (opcional)|Nombre del entrevistado|APELLIDO 2|"
    "Apellido de soltera|nombre_alumna|nombreDelTutor|¿Cuál es tu nombre?|¿Cómo te llamas?|Nombre(s) y apellido(s)|"
    "Nombre de tu madre|Nombre de la persona que cuenta el relato|Nombre del/la estudiante|Informante|Alumno/a|"
    "¿Cómo quieres aparecer en los créditos?|firstName|last_name|Student's name|What is your full name?|"
    "Name of the interviewee|Your name (as in your passport)|Nombre de quien narra|Apellido y Nombre",
    ("user_name", "imamani7"): "usuario|Nombre de usuario|userName|user|screen_name|Usuario de Instagram",
    ("password", "Llama9!"): "contraseña|Contrasena|password|user_password|Clave de acceso|Contraseña del wifi|apiKey",
    ("birth_date", "2/5/91"): "Fecha de nacimiento|fecha_nac|F. Nac.|fechaNacimiento|DOB|birthDate|Nacimiento",
    ("address", "Los Olmos 12"): "Domicilio|Tu dirección|Dirección del paciente|home_address|Customer address",
    ("national_id", "3.456.789"): "C.I.|C.I. N°|CI|Cédula|Nº de cédula|DNI del tutor|nroDocumento|passport_no",
    ("national_id", "3456"): "C.I. Nº|Documento de identidad|dni",
    ("phone", "44-55"): "Teléfono|Celular 2|phoneNumber|Teléfono de contacto|Número de teléfono (opcional)",
    ("phone", "445 566"): "Tel.|WhatsApp|Teléfono de emergencia|Contacto",
    ("email", "ines@casa"): "Dirección de correo electrónico|E-mail|emailAddress",
}


def kinds(**columns):
    return personal_columns(pl.DataFrame({name: [cell] for name, cell in columns.items()}), columns)


@pytest.mark.parametrize(
    ("kind", "cell", "heading"), [(*key, h) for key, hs in PERSONAL.items() for h in hs.split("|")]
)
def test_a_heading_is_read_by_its_words(kind, cell, heading):
    assert kinds(**{heading: cell}) == {heading: kind}


@pytest.mark.parametrize(
    "heading",
    [
        "nombre del libro",
        "nombre científico",
        "Nombre (científico)",
        "palabra clave",
        "palabras_clave",
        "file name",
        "fileName",
        "text",
        "source",
        "Nombre de tu pueblo",
        "Nombre de la escuela del alumno",
        "Nombre en guaraní",
        "dataset_name",
        "Marca de celular",
        "user_id",
        "email_subject",
        "Dirección del viento",
        "Lugar de nacimiento",
        "Significado de tu apellido",
        "autor",
        "speaker",
        "Edad",
        "label",
        "id",
        "Marca temporal",
        "Tipo de documento",
        "documento",
        "Biología celular",
        "part of speech",
        "target",
        "CI",
    ],
)
def test_other_headings_stay_even_in_a_table_of_people(heading):
    assert kinds(**{heading: "Santa Rosa", "Apellido": "Mamani"}) == {"Apellido": "name"}


@pytest.mark.parametrize("heading", ["user", "email", "Cuéntanos cómo eligieron tu nombre", "¿Usas mucho el teléfono?"])
def test_prose_stays_under_a_heading_that_only_mentions_something_personal(heading):
    assert kinds(**{heading: "Fue una tarde de lluvia, y nadie en la casa sabía qué decir."}) == {}


@pytest.mark.parametrize("heading", ["Nombre", "Nombre completo", "name", "Dirección", "clave"])
@pytest.mark.parametrize("beside", [{"Apellido": "Mamani"}, {"Correo": None}, {"x": "a@example.org"}, {"DNI": "1"}])
def test_an_ambiguous_heading_needs_a_neighbour_which_may_be_left_out(heading, beside):
    frame = pl.DataFrame({heading: "Rosario", "Calle": "Mayor", "text": "Escribe a a@example.org", **beside})
    assert list(personal_columns(frame, [heading])) == [heading]
    assert personal_columns(frame.drop(*beside), [heading]) == {}


def test_filled_cells_are_replaced_once():
    cells, count = replace_cells(pl.Series(["Inés", "", None, " ", "[EMAIL]"]), "name")
    assert (cells.to_list(), count) == (["[NAME]", "", None, " ", "[EMAIL]"], 1)
    assert replace_cells(cells, "name")[1] == 0
    assert replace_cells(pl.Series([3456789, None]), "national_id")[0].to_list() == ["[NATIONAL_ID]", None]


def test_patterns_leave_the_decision_on_columns_to_the_caller():
    assert redact_frame(pl.DataFrame({"Apellido": ["Mamani"]}))[0].item() == "Mamani"
    assert heading_kinds() == ["address", "birth_date", "name", "password", "user_name"]
    assert "phone" in searched_kinds()
