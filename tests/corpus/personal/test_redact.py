import re
import time

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hubkit.corpus.personal.find import Span
from hubkit.corpus.personal.redact import move_range, redact_frame, redact_text, redact_tokens, replace_spans

# Made-up values, and the examples that the issuing bodies print. Tokens are joined here so that no scanner sees one.
PERSONAL = {
    "EMAIL": [
        "ana.núñez+x@correo.example.es",
        "ana (arroba) example (punto) com",
        "ana%40example.org",
        "nadie@gmail,com",
        "nadie @gmail.com",
        "nadie@hotmail",
    ],
    "PHONE": [
        *["612345678", "612 345 678", "612 34 56 78", "91 123 45 67", "612.34.56.78", "612\u00a0345\u00a0678"],
        *["+34 612 345 678", "0034612345678", "(+34) 612345678", "+52 1 55 1234 5678", "+54 9 11 2345-6789"],
        *["55 1234 5678", "(011) 4567-8901", "300 123 4567", "099 123 456", "9 8765 4321", "2234-5678"],
        *["612.345.678", "+34.612.345.678", "612 - 345 - 678", "612 34 5678", "55.1234.5678", "(55) 12 34 56 78"],
        *["0351 456-7890", "0341 15 456-7890", "0414-123.45.67"],
    ],
    "IP_ADDRESS": ["83.45.120.7", "192.168.1.10", "2001:db8::8a2e:370:7334", "2a02::1"],
    "BANK_CARD": ["4111 1111 1111 1111", "5555-5555-5555-4444", "378282246310005"],
    "IBAN": ["ES91 2100 0418 4502 0005 1332", "es9121000418450200051332", "GB29 NWBK 6016 1331 9268 19"],
    "BANK_ACCOUNT": ["2100 0418 45 0200051332", "2850590940090418135201"],
    "ACCESS_TOKEN": ["hf_" + "aB3d" * 9, "ghp_" + "x1Y2" * 9, "AKIA" + "ABCD2345" * 2, "sk-" + "proj-" + "Ab1_" * 20],
    "NATIONAL_ID": [
        *["12345678Z", "12.345.678-Z", "12345678z", "X1234567L", "BOXW310820HNERXN09", "GODE561231GR8"],
        *["12.531.909-2", "20-05536168-2", "1.234.567-2", "001-1391820-5", "V-12.345.678"],
    ],
    "SOCIAL_SECURITY": ["28/12345678/40"],
}
VALUES = [(kind, value) for kind, values in PERSONAL.items() for value in values]


@pytest.mark.parametrize(("kind", "value"), VALUES)
def test_each_kind_is_replaced_whole(kind, value):
    for text in ["Apunta: {}. Gracias.", "{}", "Es {} Y NADA MAS", "これは{}です", "uno\n{}\ndos"]:
        assert redact_text(text.format(value)) == text.format(f"[{kind}]")


@pytest.mark.parametrize(
    "text",
    [
        "La Ley 18.331, de 11/08/2008, y el Decreto 414/009.",
        "Del 12-03-2024 al 2024-03-15 10:30:00, curso 2023-2024, páginas 2345-2360.",
        "Costó 612.345.678 euros, $ 712345678, 912 345 678 pesos y 700 000 000.",
        "Tiene 1 612 345 678 de largo y pi es 3,6141592653, más o menos.",
        "El teléfono costó 1.200.000 y el móvil salió el 12.03.2024.",
        "ISBN 978-84-376-0494-7, ISBN 8437604947, ISSN 2340-9711, expediente 612345678.",
        "Véase el apartado 3.2.1.4 y la versión 10.0.19.100 en 127.0.0.1.",
        "Hola amig@s.Mañana suban logo@2x.png con @usuario.",
        "El lote 12345678A y la pieza 4111 1111 1111 1112.",
        "https://example.org/noticia/612345678 y sk-una-direccion-muy-larga-de-verdad",
        "10.1016/j.cell.2020.712345678 suma +20 000 000 000",
        "Presupuesto: 612.345.678. Son 1.612.345.678 y 712.345.678,50; subió +1.234.567.",
        "Latitud 40.4111111111111111, longitud -3.4111111111111111",
        "Tabla 2 3 5 7 9 11 13 16 18 20 22 24 26",
    ],
)
def test_dates_sums_and_references_stay(text):
    assert redact_text(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("DNI 12345678A", "DNI [NATIONAL_ID]"),
        ("con D.N.I. N° 23.456.789, vecino", "con D.N.I. N° [NATIONAL_ID], vecino"),
        ("Tel.55304000 y 55304001", "Tel.[PHONE] y [PHONE]"),
        ("Tfno: 945.007.000", "Tfno: [PHONE]"),
        ("612 345 678,912 345 678/655443322", "[PHONE],[PHONE]/[PHONE]"),
        ("612345678 912345678", "[PHONE] [PHONE]"),
        ("wa.me/34612345678", "wa.me/[PHONE]"),
        ("NASS: 36 47656743 36. NHC: 4960926", "NASS: [SOCIAL_SECURITY]. NHC: [HEALTH_RECORD]"),
        ("1,612345678,34,Madrid", "1,[PHONE],34,Madrid"),
        ("http://83.45.120.7/x", "http://[IP_ADDRESS]/x"),
        ("De иван@почта.рф, 田中@example.jp", "De [EMAIL], [EMAIL]"),
        ("luis@example.org.jpg", "[EMAIL]"),
        (r'["hola\n612345678", "y\nana@example.org"]', r'["hola\n[PHONE]", "y\n[EMAIL]"]'),
        ("De 5215512345678@s.whatsapp.net", "De [EMAIL]"),
        ("IP 8.8.8.8", "IP [IP_ADDRESS]"),
    ],
)
def test_the_words_around_a_number_decide(text, expected):
    assert redact_text(text) == expected


def test_redacted_text_has_nothing_more_to_redact():
    once = redact_text("Tel: 612345678, socio 1234567. ES91 2100 0418 4502 0005 1332 lote AB12345678901234")
    assert once == redact_text(once) == "Tel: [PHONE], socio 1234567. [IBAN] lote AB12345678901234"


def test_every_kind_is_found_among_many_numbers():
    frame = redact_frame(pl.DataFrame({"text": [f"Apunta {value} ya" for _, value in VALUES]}))[0]
    assert frame["text"].to_list() == [f"Apunta [{kind}] ya" for kind, _ in VALUES]


def test_a_language_without_a_pack_loses_what_is_the_same_everywhere():
    assert (
        redact_text(
            "a@example.org +٩٧١٥٠١٢٣٤٥٦٧ 12345678Z",
        )
        == "[EMAIL] [PHONE] [NATIONAL_ID]"
    )


def test_every_column_is_redacted_and_its_name_is_a_cue():
    frame = pl.DataFrame({"text": ["a@example.org", None], "Teléfono": ["55304000", ""], "total": ["55304000", "1"]})
    frame = frame.with_columns(_own="text")
    redacted, counts = redact_frame(frame)
    assert redacted.rows() == [("[EMAIL]", "[PHONE]", "55304000", "a@example.org"), (None, "", "1", None)]
    assert counts == {"email": 1, "phone": 1}
    assert frame["text"][0] == "a@example.org"


def test_tokens_keep_their_places():
    sentences = [["Llama", "al", "612", "345", "678", "."], ["a", "@", "example", ".", "org", ".", "Ya"], ["no"], []]
    redacted, counts = redact_tokens(pl.Series(sentences))
    assert redacted.to_list() == [["Llama", "al", *["[PHONE]"] * 3, "."], [*["[EMAIL]"] * 5, ".", "Ya"], ["no"], []]
    assert counts == {"phone": 1, "email": 1}


@given(st.lists(st.tuples(st.sampled_from(VALUES), st.text("abñ語 \n", max_size=200)), min_size=1, max_size=5))
def test_values_are_found_wherever_they_stand(parts):
    def written(shown):
        return "".join(f"{filler} ¡hola hola hola hola hola hola hola! {shown(*value)}; " for value, filler in parts)

    assert redact_text(written(lambda _, value: value)) == written(lambda kind, _: f"[{kind}]")


@given(st.text(st.sampled_from("0123456789 .-()+@:/aXé٣²＠\u00a0–İ"), max_size=60))
def test_only_matches_change(text):
    around = re.split(r"\[[A-Z_]+\]", redact_text(text))
    matches = re.fullmatch("(.+)".join(map(re.escape, around)), text)
    assert matches and all(re.search(r"[\d@＠]", match) for match in matches.groups())


@given(st.integers(0, 19), st.integers(1, 20))
def test_a_range_follows_its_words(start, length):
    text, spans = "abcdefghijklmnopqrst", [Span(3, 6, "email"), Span(10, 19, "ip")]
    end = min(20, start + length)
    inside = [
        Span(max(span.start, start) - start, min(span.end, end) - start, span.kind)
        for span in spans
        if span.start < end and start < span.end
    ]
    assert replace_spans(text, spans)[slice(*move_range(start, end, spans))] == replace_spans(text[start:end], inside)


@pytest.mark.parametrize(
    "unit",
    [
        "@",
        "a.a@",
        "1 ",
        "7",
        ":a",
        "eyJ-",
        "sk-",
        "tel 1234567 ",
        "612345678 ",
        "1.1.",
        "a.co/?pwd=",
        "://a:",
        "a.co/reset/",
    ],
)
def test_time_stays_linear_on_repetitive_text(unit):
    def seconds(size):
        began = time.process_time()
        redact_text(unit * (size // len(unit)))
        return time.process_time() - began

    seconds(100)
    assert seconds(32_000) < 20 * seconds(4_000) + 0.05
