import bz2
import csv
import gzip
import io
import json
import lzma
from datetime import datetime

import openpyxl
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading import read, read_file, saved, texts

from hubkit.core.errors import HubkitError
from hubkit.corpus.read import files
from hubkit.corpus.read.files import SourceFile, zstd
from hubkit.corpus.read.limits import Unusable
from hubkit.corpus.read.settings import ReadSettings
from hubkit.corpus.read.tables import read_table

ROWS = [
    ("08001", "El niño comió piñas, y después durmió.", "NA"),
    ("2", 'Ella dijo: "mañana será otro día"; nadie respondió.', "MX"),
    ("3", "¿Cuántos años tiene la canción del pingüino?", "null"),
]


def as_csv(rows=ROWS, header=("id", "texto", "pais"), **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **{"lineterminator": "\n", **dialect}).writerows([header, *rows] if header else rows)
    return buffer.getvalue()


def table(path, header=True):
    return pl.concat(read_table(SourceFile.at(path), ReadSettings(), header), how="diagonal")


RESAVINGS = {
    "plain.csv": as_csv(),
    "semicolons.csv": as_csv(delimiter=";"),
    "tabs.csv": as_csv(delimiter="\t"),
    "bars.csv": as_csv(delimiter="|"),
    "commas.tsv": as_csv(),
    "quoted.tsv": as_csv(delimiter="\t", quoting=csv.QUOTE_ALL),
    "windows.csv": as_csv(delimiter=";", lineterminator="\r\n").encode("cp1252"),
    "old-mac.csv": as_csv(lineterminator="\r"),
    "marked.csv": as_csv().encode("utf-8-sig"),
    "wide.tsv": as_csv(delimiter="\t").encode("utf-16"),
    "hint.csv": "sep=;\n" + as_csv(delimiter=";"),
    "title.csv": "Relatos del taller,,\nRecogidos en 2024, en Lima\n,,\n" + as_csv(),
    "gaps.csv": as_csv(lineterminator="\n\n") + ",,\n",
    "padded.csv": as_csv(lineterminator=",,\n"),
    "joined.csv": as_csv(ROWS[:1]) + as_csv(ROWS[1:]),
    "UPPER.CSV": as_csv(header=("id", " TEXTO ", "pais")),
    "a.csv.gz": gzip.compress(as_csv().encode()),
    "a.csv.bz2": bz2.compress(as_csv().encode()),
    "a.csv.xz": lzma.compress(as_csv().encode()),
    "a.csv.zst": zstd.compress(as_csv().encode()),
    "unpacked-by-a-browser.csv.gz": as_csv(),
}


@pytest.mark.parametrize("name", RESAVINGS)
def test_resavings_give_the_same_rows(tmp_path, name):
    frame = read(tmp_path, name, RESAVINGS[name])
    assert frame.columns == ["text", "source", "_document", "id", "pais"]
    assert frame.select("id", "text", "pais").rows() == ROWS


def test_cells_that_look_missing_or_numeric_stay_as_typed(tmp_path):
    words = ["NA", "null", "None", "nan", "08001", "1.50", "2024-01-02"]
    assert texts(tmp_path, "a.csv", "\n".join(["text", *words])) == words


@pytest.mark.parametrize(
    ("name", "layout"), [("a.jsonl", '{{"text": "{}"}}\n'), ("a.tsv", "text\n{}\n"), ("a.txt", "{}\n")]
)
def test_only_a_line_feed_ends_a_row(tmp_path, name, layout):
    row = "uno\x85dos\u2028tres\u2029cuatro\fcinco"
    assert texts(tmp_path, name, layout.format(row), text_rows="line") == [row]


def test_a_quote_in_a_tsv_is_text(tmp_path):
    path = saved(tmp_path, "a.tsv", 'a\t"Hola\nb\tdos\nc\tfin"\n')
    assert table(path, header=False).rows() == [("a", '"Hola'), ("b", "dos"), ("c", 'fin"')]


def test_a_tsv_that_a_spreadsheet_quoted_keeps_its_line_breaks(tmp_path):
    assert texts(tmp_path, "a.tsv", 'id\ttext\n1\t"uno\ndos"\n2\ttres\n') == ["uno\ndos", "tres"]


def test_windows_accents_survive_and_a_declared_encoding_wins(tmp_path):
    assert table(saved(tmp_path, "a.csv", "año;señal\n1;2\n".encode("cp1252"))).columns == ["año", "señal"]
    assert texts(tmp_path, "a.txt", "año".encode("cp1252"), encoding="cp1250") == ["ańo"]
    assert texts(tmp_path, "a.jsonl", '{"text": "año"}'.encode("utf-8-sig"), encoding="utf-8") == ["año"]
    with pytest.raises(HubkitError, match="not an encoding"):
        ReadSettings.parse({"encoding": "klingon"})


def test_accents_after_a_long_plain_opening_are_not_garbled(tmp_path):
    lines = '{"text": "plain words"}\n' * 50_000 + '{"text": "año"}\n'
    assert texts(tmp_path, "a.jsonl", lines)[-1] == "año"
    with pytest.raises(HubkitError, match=r"line 50001, is not utf-8.*--encoding"):
        texts(tmp_path, "a.jsonl", lines.encode("cp1252"))


def test_a_late_field_or_type_is_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "BLOCK", 200)
    rows = [{"text": "a", "pais": None}] * 50 + [{"Texto": "b", "pais": "MX", "n": 2**70, "tags": ["ñ", 1]}]
    frame = read(tmp_path, "a.jsonl", "\n".join(map(json.dumps, rows)))
    assert frame.select("text", "pais", "n", "tags").row(-1) == ("b", "MX", str(2**70), '["ñ", 1]')
    assert frame.height == 51 and set(frame.dtypes) == {pl.String}


def test_half_an_emoji_does_not_stop_the_file(tmp_path):
    assert texts(tmp_path, "a.jsonl", r'{"text": "hola \ud83d"}') == ["hola \ufffd"]


@pytest.mark.parametrize(
    "content",
    [
        '[{"text": "uno"}, {"text": "dos"}]',
        '["uno", "dos"]',
        '{"text": "uno"}\n{"text": "dos"}\n',
        '{"version": 1, "data": [{"text": "uno"}, {"text": "dos"}]}',
        '{"text": ["uno", "dos"], "id": [1, 2]}',
        '{"text": {"0": "uno", "1": "dos"}}',
        '{"a": {"text": "uno"}, "b": {"text": "dos"}}',
    ],
)
def test_the_usual_shapes_of_json(tmp_path, content):
    assert texts(tmp_path, "a.json", content) == ["uno", "dos"]


@pytest.mark.parametrize(
    ("name", "content", "place"),
    [
        ("a.tsv", "id\ttext\n1\tuno\n2\tdos\ttres\n", "a.tsv, line 3,"),
        ("a.csv", 'id,text\n1,"uno\ndos"\n2\n', "a.csv, line 4,"),
        ("a.csv", 'id,text\n1,uno\n2,"dos\n3,tres\n', "a.csv, line 3,"),
        ("a.jsonl", '{"text": "uno"}\n\n{"text": "dos\n', "a.jsonl, line 3,"),
        ("a.jsonl", '{"text": "uno"}\n7\n', "a.jsonl, line 2,"),
        ("a.jsonl", '{"text": "uno"}, {"text": "dos"}\n', "a.jsonl, line 1,"),
        ("a.json", '[\n{"text": "uno"},\n]', "a.json, line"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nUno\n\n2\n00:00:03 -> 00:00:04\nDos\n", "a.srt, line 6,"),
        ("a.xml", "<a>\n<b>\n</a>", "a.xml, line 3,"),
        ("a.parquet", "text\nuno\n", "a.parquet is damaged"),
        ("a.jsonl.gz", gzip.compress(b'{"text": "uno"}\n' * 99)[:-12], "a.jsonl.gz is damaged"),
    ],
)
def test_a_broken_row_stops_the_reading_and_is_named(tmp_path, name, content, place):
    with pytest.raises(HubkitError) as caught:
        read(tmp_path, name, content)
    assert place in str(caught.value) and not isinstance(caught.value, Unusable)


def test_an_unclear_text_column_lists_the_candidates(tmp_path):
    content = "id,pregunta,respuesta\n1,Dónde vive tu hermana mayor,Vive cerca del puerto viejo\n"
    with pytest.raises(HubkitError, match=r"one of pregunta, respuesta\."):
        read(tmp_path, "a.csv", content)
    assert texts(tmp_path, "a.csv", content, text_column="RESPUESTA") == ["Vive cerca del puerto viejo"]
    with pytest.raises(HubkitError, match="has no column cuerpo"):
        read(tmp_path, "a.csv", content, text_column="cuerpo")


def test_a_table_without_a_header_keeps_its_first_row(tmp_path):
    assert texts(tmp_path, "a.csv", as_csv(header=None)) == [text for _, text, _ in ROWS]
    assert texts(tmp_path, "a.csv", as_csv(ROWS[:1], header=None)) == [ROWS[0][1]]
    with pytest.raises(Unusable, match="no text"):
        read(tmp_path, "a.csv", as_csv([]))
    assert texts(tmp_path, "a.tsv", "Go\tVe\nRun\tCorre\n", text_column="column_2") == ["Ve", "Corre"]


def test_one_column_keeps_its_commas_under_any_notes(tmp_path):
    assert texts(tmp_path, "a.csv", "# Exportado ayer\ntexto\nSí, claro.\nNo, gracias.\n") == [
        "Sí, claro.",
        "No, gracias.",
    ]


def test_rows_keep_their_source_and_no_column_is_lost(tmp_path):
    rows = '{"cuerpo": "uno", "text": "t", "Source": "Diario", "_id": "7"}\n{"cuerpo": null}\n'
    frame = read(tmp_path, "a.jsonl", rows, text_column="cuerpo").drop("_document")
    assert frame.rows() == [("uno", "Diario", "t", "7"), ("", "a.jsonl", None, None)]
    assert not any(name.startswith("_") for name in frame.columns)


def test_a_document_id_follows_content_not_position(tmp_path):
    before = dict(read(tmp_path, "a.csv", as_csv()).select("text", "_document").rows())
    grown = read(tmp_path, "b.csv", as_csv([("9", "Otra fila más.", ""), *reversed(ROWS)]))
    assert before.items() < dict(grown.select("text", "_document").rows()).items()
    assert grown["_document"].n_unique() == 4


def test_a_long_cell_beside_a_long_text_is_not_multiplied(tmp_path):
    book = "Una frase más del libro.\n\n" * 5000
    frame = read(tmp_path, "a.jsonl", json.dumps({"text": book, "html": book, "autor": "Ana"}))
    assert frame.height > 5 and frame["html"].count() == 1 and set(frame["autor"]) == {"Ana"}


def test_parquet_gives_strings_and_class_names(tmp_path):
    features = {"label": {"_type": "ClassLabel", "names": ["no", "sí"]}}
    data = pa.table({"text": ["uno", "dos"], "label": [1, -1], "year": [1999, None], "tags": [[1], []]})
    data = data.replace_schema_metadata({"huggingface": json.dumps({"info": {"features": features}})})
    pq.write_table(data, tmp_path / "a.parquet")
    assert table(tmp_path / "a.parquet").rows() == [("uno", "sí", "1999", "[1]"), ("dos", None, None, "[]")]


def test_a_workbook_gives_what_a_person_sees(tmp_path, capsys):
    book = openpyxl.Workbook()
    book.active.append(["Instrucciones"])
    book.active.append(["Rellena la otra hoja con tus textos, por favor."])
    for title in ("Lima", "Quito", "Oculta"):
        sheet = book.create_sheet(title)
        for row in [[None, "Relatos"], [], [None, "cp", "Texto", "fecha"], [None, 8001, title, datetime(2024, 1, 2)]]:
            sheet.append(row)
        sheet["B4"].number_format = "00000"
    book["Oculta"].sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    frame = read_file(tmp_path / "a.xlsx").drop("source", "_document")
    assert frame.rows() == [("Lima", "08001", "2024-01-02"), ("Quito", "08001", "2024-01-02")]
    assert "sheet Sheet: it has other columns" in capsys.readouterr().err


CELLS = st.text(st.sampled_from('añ é,;|\t"\n\u2028'), max_size=12).map(lambda cell: f"x{cell}")


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=6), st.sampled_from(",;|"))
def test_any_cells_come_back_from_csv_and_jsonl(tmp_path_factory, rows, separator):
    folder = tmp_path_factory.getbasetemp()
    lines = "\n".join(json.dumps({"text": text, "nota": note}, ensure_ascii=False) for text, note in rows)
    for name, content in {"any.csv": as_csv(rows, ("text", "nota"), delimiter=separator), "any.jsonl": lines}.items():
        assert read(folder, name, content, encoding="utf-8").select("text", "nota").rows() == rows


def test_a_json_column_of_numbers_keeps_each_as_written(tmp_path):
    values = ["1", "2.0", "true", "null", "-0.5", "123456789012345678901234567890"]
    lines = "".join(f'{{"text": "Llueve.", "n": {value}}}\n' for value in values)
    assert read(tmp_path, "a.jsonl", lines)["n"].to_list() == [None if value == "null" else value for value in values]
