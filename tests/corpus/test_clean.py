import base64
import json
import random
import unicodedata

import polars as pl
import pytest
from corpora import build, build_rows, measures, prose, table
from hypothesis import given
from hypothesis import strategies as st

from hubkit import HubkitError
from hubkit.corpus.clean import repair
from hubkit.corpus.identify import identify

GOOD = [
    "La cosecha llegó tarde aquel año, y en el pueblo nadie quiso hablar de la sequía hasta que volvió a llover.",
    "Luna de enero,\nluna de sal,\nduerme, lucero,\nduerme ya.",
    "Sí.",
    "1492",
    "Artículo 12.º: el 3,5 % de 1.200.000 pesos, según la Ley 18.331.",
    "La etiqueta <b> abre la negrita y </b> la cierra, como explica el manual de estilo.",
    "Usamos cookies de chocolate como premio en el experimento.",
    "Quedaron todos los derechos reservados para la viuda.",
    "Ay, ay, ay, qué pena.\nSe fue mi barca.\nAy, ay, ay, qué pena.\nNo vuelve al alba.\nAy, ay, ay, qué pena.",
    "ภาษาไทยเขียนติดกันโดยไม่เว้นวรรคระหว่างคำจึงต้องใช้วิธีอื่นในการนับคำ",
    "雨の日は図書館で静かに本を読むのが好きです。",
    unicodedata.normalize("NFC", "Ẹ kú àárọ̀, ṣé àlàáfíà ni ẹ wà?"),
]
JUNK = {
    "empty": " \n ",
    "boilerplate": "Utilizamos cookies propias y de terceros para mejorar la web.\nAceptar todas las cookies",
    "garbled": "a\ufffd\ufffd b\ufffd\ufffd\ufffd c\ufffd",
    "no_letters": "=====*****=====",
    "markup": '<div class="caja"><ul><li><a href="/inicio">Inicio</a></li></ul></div>',
    "code": "body{margin:0;padding:0;color:#333} .caja{display:flex;border:1px solid red}",
    "links": "https://uno.example/pagina https://dos.example/otra",
    "repeated_characters": "ja" * 80,
    "encoded_data": base64.encodebytes(random.Random(0).randbytes(300)).decode(),
    "few_letters": "x 12.5 33.1 48.0 19.7 22.4 87.3 65.9 10.2 44.8 91.6",
    "placeholder_text": "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor.",
    "repetition": "compra barato ahora " * 30,
}
ENGLISH = "The harvest came late that year, and nobody in the village wanted to talk about the drought until it rained."


@pytest.mark.parametrize("language", ["es", "gn"])
def test_good_text_survives_and_each_junk_row_has_its_reason(tmp_path, language):
    junk = {rule: text for rule, text in JUNK.items() if language == "es" or rule != "boilerplate"}
    built = build_rows(tmp_path, [*GOOD, *junk.values()], language=language)
    assert sorted(table(built)["text"]) == sorted(GOOD)
    assert measures(built).dropped == dict.fromkeys(junk, 1)
    assert measures(built).rows_read == len(GOOD) + len(junk)
    listed = (built.path / ".hubkit" / "dropped.jsonl").read_text(encoding="utf-8").splitlines()
    assert {row["reason"]: row["text"] for row in map(json.loads, listed)} == {
        rule: text.strip() for rule, text in junk.items()
    }
    assert measures(built).dropped_samples["markup"] == [JUNK["markup"]]
    assert "dropped_samples" not in json.loads((built.path / "hubkit.json").read_bytes())["measured"]["dataset"]


def test_a_notice_goes_and_its_page_stays(tmp_path):
    built = build_rows(tmp_path, [f"Saltar al contenido\n{GOOD[0]}\n\n© 2020 El Sur. Todos los derechos reservados."])
    assert table(built)["text"].to_list() == [GOOD[0]]
    assert measures(built).boilerplate_lines == 2


def test_presets_and_skipped_rules(tmp_path):
    rows = [GOOD[0], "Sí.", "Inicio | Noticias | Deportes | Cultura | Contacto", JUNK["links"]]
    assert measures(build_rows(tmp_path, rows, clean="web")).dropped == {"links": 1, "menu": 1, "too_short": 1}
    assert measures(build_rows(tmp_path, rows, skip_rule="links")).dropped == {}
    assert measures(build_rows(tmp_path, [*rows, JUNK["markup"]], clean="none")).dropped == {}
    with pytest.raises(HubkitError, match=r"no cleaning rule link: .*links"):
        build_rows(tmp_path, rows, skip_rule=["link"])


def test_a_large_loss_stops_the_build_and_names_the_rule(tmp_path):
    rows = [GOOD[0], *(prose(seed, 5) for seed in range(60))]
    with pytest.raises(HubkitError, match=r"would drop 9\d% .* too_short"):
        build_rows(tmp_path, rows, clean="web")
    assert measures(build_rows(tmp_path, rows, clean="web", max_drop=1)).dropped == {"too_short": 60}


def test_repairs():
    broken = [
        "cancio\u0301n",
        "1.º 2.ª m²",
        "AÃ±o y seÃ±al\nañadido",
        "â€œasÃ\xadâ€\x9d",
        "a\x00b\xadc\r\nd",
        "«SÍ» NÃO",
        None,
    ]
    fixed, counts = repair(pl.Series(broken))
    assert fixed.to_list() == ["canción", "1.º 2.ª m²", "Año y señal\nañadido", "“así”", "abc\nd", "«SÍ» NÃO", None]
    assert counts == {"composition": 1, "mojibake": 2, "control_characters": 1}


@given(st.lists(st.text(st.characters(exclude_categories=["Cs", "Cn"], max_codepoint=0x2FFF), max_size=8), min_size=1))
def test_repaired_text_is_composed(texts):
    assert all(unicodedata.is_normalized("NFC", text) for text in repair(pl.Series(texts))[0])


def test_language_identification_abstains():
    mixed = (
        "Che aháta mercado-pe ko pyhareve porque necesito comprar mandi'o ha kamby para mis hijos, ndaipóri mba'eve."
    )
    texts = pl.Series(["La casa de los vientos", mixed, GOOD[0], ENGLISH + "\x85\ufdd0"])
    found = identify(texts, "es")
    assert found[1] in ("und", "es")
    assert [found[0], *found[2:]] == ["und", "es", "en"]
    assert identify(texts, "ast") == ["und"] * 4


def test_other_languages_are_reported_and_dropped_only_on_request(tmp_path):
    rows = [GOOD[0], ENGLISH, "Good morning."]
    reported = measures(build_rows(tmp_path, rows))
    assert (reported.languages, reported.dropped) == ({"en": 1, "es": 1, "und": 1}, {})
    assert sorted(table(build_rows(tmp_path, rows, other_languages="drop"))["text"]) == ["Good morning.", GOOD[0]]


@pytest.mark.parametrize("name", ["th/wisesight", "ja/ntrex_news", "yo/ntrex_news", "es/libreoffice_help"])
def test_clean_corpora_are_kept(real_data, tmp_path, name):
    built = build(real_data / "corpus" / f"{name}.jsonl.gz", tmp_path / "out", language=name[:2], duplicates="keep")
    assert table(built).height >= 0.98 * measures(built).rows_read
