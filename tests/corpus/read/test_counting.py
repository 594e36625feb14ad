"""Every record of a file is a row, or is counted as skipped."""

import json
import random

import openpyxl
import polars as pl
import pytest
from reading import read_noting, saved, texts

from hubkit.core.errors import HubkitError
from hubkit.core.task_schemas import SCHEMAS
from hubkit.corpus.labelled.questions import question_examples
from hubkit.corpus.labelled.settings import LabelledSettings
from hubkit.corpus.labelled.table import load_table
from hubkit.corpus.labelled.tagging import conll_sentences
from hubkit.corpus.labelled.texts import aligned_examples, table_examples
from hubkit.corpus.read.files import SourceFile
from hubkit.corpus.read.notes import Notes
from hubkit.corpus.read.tables import listed

WORDS = ["río", "pan", "lancha", "niño", "frase", "sombra", "muelle", "café"]
SENTENCES = ["El río creció anoche.", "La lancha no salió del muelle.", "Nadie compró pan."]


def sentences(chance):
    return [" ".join(chance.choices(WORDS, k=chance.randint(3, 9))) + "." for _ in range(chance.randint(3, 30))]


def some_emptied(chance, lines):
    return [lines[0], *(chance.choice([line, line, ""]) for line in lines[1:])]


def skipped(notes):
    return sum(omission.number for omission in notes.skipped_rows)


def grid(chance, lines):
    """The header is no record. Titles and repeats of the header are."""
    header = ["texto", "label"]
    rows = [row for line in lines for row in [[line, chance.choice("ab")], *[header] * (chance.random() < 0.2)]]
    return [*[["Relatos del taller", ""]] * chance.randint(0, 2), header, *rows]


def delimited(separator):
    def write(path, chance, lines):
        rows = grid(chance, lines)
        saved(path.parent, path.name, "".join(separator.join(row) + "\n" * chance.randint(1, 2) for row in rows))
        return len(rows) - 1

    return write


def workbook(path, chance, lines):
    book, records = openpyxl.Workbook(), 0
    for sheet in (book.active, book.create_sheet()):
        rows = grid(chance, lines)
        for number, row in enumerate(rows, 1):
            sheet.append(row)
            sheet.row_dimensions[number].hidden = number > 4 and chance.random() < 0.4
        records += len(rows) - 1
    book.save(path)
    return records


def one_column(path, chance, lines):
    lines = chance.sample(WORDS[:4], chance.randint(0, 4)) + chance.choice([lines, WORDS[5:]])
    saved(path.parent, path.name, "\n".join(lines))
    return len(lines)


def parquet(path, chance, lines):
    pl.DataFrame({"text": [line or None for line in some_emptied(chance, lines)]}).write_parquet(path)
    return len(lines)


def laid_out(layout, empties=True):
    def write(path, chance, lines):
        saved(path.parent, path.name, layout(some_emptied(chance, lines) if empties else lines, chance))
        return len(lines)

    return write


def records(lines):
    return [{"text": line} if line else {} for line in lines]


def wiki(lines, chance):
    others = [(1, "Hola"), (0, "{{Ficha}}"), (0, "{{a|[[b|" * 300)]
    page = "<page><ns>{}</ns><revision><text>{}</text></revision></page>"
    return f"<mediawiki>{''.join(page.format(*((0, x) if x else chance.choice(others))) for x in lines)}</mediawiki>"


def xml_records(lines, chance):
    fields = (f"<texto>{line}</texto>" if line else chance.choice(["<texto/>", "<id>1</id>"]) for line in lines)
    return f"<r>{''.join(f'<d>{field}</d>' for field in fields)}</r>"


def nested(lines, _):
    rows = [{"text": line} for line in lines]
    return json.dumps({"name": "x", "data": {"items": rows[1:]}, "more": rows[:1]})


GRIDS = {"a.csv": delimited(","), "a.tsv": delimited("\t"), "a.xlsx": workbook}
WRITERS = GRIDS | {
    "one-column.csv": one_column,
    "a.parquet": parquet,
    "a.jsonl": laid_out(lambda lines, _: "\n".join(map(json.dumps, records(lines)))),
    "list.json": laid_out(lambda lines, _: json.dumps(records(lines))),
    "by-id.json": laid_out(lambda lines, _: json.dumps(dict(enumerate(records(lines))))),
    "columns.json": laid_out(lambda lines, _: json.dumps({"text": lines, "n": list(range(len(lines)))})),
    "nested.json": laid_out(nested),
    "a.xml": laid_out(xml_records),
    "a.tei": laid_out(lambda lines, _: f"<teiCorpus>{''.join(f'<TEI><p>{x}</p></TEI>' for x in lines)}</teiCorpus>"),
    "wiki.xml": laid_out(wiki),
    "a.txt": laid_out(lambda lines, _: "\n".join(lines), empties=False),
}


@pytest.mark.parametrize("name", WRITERS)
def test_records_written_are_rows_given_plus_rows_skipped(tmp_path, name):
    for seed in range(15):
        chance = random.Random(seed)
        written = WRITERS[name](tmp_path / name, chance, sentences(chance))
        frame, notes = read_noting(tmp_path / name, text_rows="line")
        assert frame.height + skipped(notes) == written, seed


@pytest.mark.parametrize("seed", range(8))
def test_examples_written_are_examples_given_plus_rows_skipped(tmp_path, seed):
    chance, settings = random.Random(seed), LabelledSettings()
    lines = sentences(chance)
    for name, write in GRIDS.items():
        written = write(tmp_path / name, chance, lines)
        table = load_table(SourceFile.at(tmp_path / name), settings)
        assert table_examples(table, SCHEMAS["classification"], settings).height + skipped(table.notes) == written

    def file(name, content):
        return SourceFile.at(saved(tmp_path, name, content))

    sides, notes = [file(name, "\n".join([*some_emptied(chance, lines), "fin"])) for name in ("a.es", "a.gn")], Notes()
    assert aligned_examples(*sides, settings, notes).height + skipped(notes) == len(lines) + 1
    conll = "\n".join("".join(f"{word} O\n" for word in line.split()) for line in lines)
    assert conll_sentences(file("a.conll", conll), settings).height == len(lines)
    asked = [{"context": "Sí.", "qas": [{"question": x, "answers": []}] * bool(x)} for x in some_emptied(chance, lines)]
    table = load_table(file("squad.json", json.dumps({"data": [{"paragraphs": asked}]})), settings)
    assert question_examples(table, settings)[0].height + skipped(table.notes) == len(lines)


@pytest.mark.parametrize("lines", [["sol", "luna", "mar", "frase", "buen día"], ["Buenas tardes", *SENTENCES]])
def test_a_list_without_a_header_keeps_every_row(tmp_path, lines):
    assert texts(tmp_path, "a.csv", "\n".join(lines)) == lines


def test_a_guessed_header_is_quoted_and_can_be_overruled(tmp_path, capsys):
    path = saved(tmp_path, "a.csv", "\n".join(["Refranes", *SENTENCES]))
    frame, notes = read_noting(path)
    assert frame["text"].to_list() == SENTENCES and notes.skipped_rows == [("title", "“Refranes”", 1)]
    assert "“Refranes”, is taken for the header" in capsys.readouterr().err
    assert read_noting(path, LabelledSettings(header=False))[0].height == 4
    assert read_noting(saved(tmp_path, "b.csv", "\n".join(SENTENCES)), LabelledSettings(header=True))[0].height == 2


def test_a_forms_long_headings_are_a_header(tmp_path):
    consent = "Acepto que mi relato se publique con licencia libre."
    rows = [f"{text},{answer}" for text, answer in zip(SENTENCES, ["Sí", "No", "Sí"], strict=True)]
    frame, _ = read_noting(saved(tmp_path, "a.csv", "\n".join([f"Tu relato,{consent}", *rows])))
    assert frame[consent].to_list() == ["Sí", "No", "Sí"]


def test_texts_in_lists_of_two_kinds_are_the_users_choice(tmp_path):
    path = saved(tmp_path, "a.json", json.dumps({"a": [{"texto": "Uno"}], "b": {"dichos": SENTENCES}, "c": [1, 2]}))
    with pytest.raises(HubkitError, match=r"--text-column one of texto, b\.dichos"):
        read_noting(path)
    frame, notes = read_noting(path, text_column="b.dichos")
    assert frame["text"].to_list() == SENTENCES and list(notes.unused) == ["a.json, list a", "a.json, list c"]
    assert read_noting(path, text_column="texto")[0]["text"].to_list() == ["Uno"]


def test_a_repeated_key_does_not_swallow_a_record(tmp_path):
    with pytest.raises(HubkitError, match="key 1 twice"):
        texts(tmp_path, "a.json", '{"1": {"text": "uno"}, "1": {"text": "dos"}}')


def test_every_column_is_listed():
    names = [f"columna {number}" for number in range(100)]
    assert listed(names).split(", ") == names
