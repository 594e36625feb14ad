"""What a build must not publish, garble or leave out in silence."""

import openpyxl
import pytest
from corpora import build, build_rows, measures, prose, table
from reading import read, saved, texts, zipped

from hubkit import HubkitError, check_dataset
from hubkit.core.text_files import read_text
from hubkit.corpus.read.documents import cut


@pytest.mark.parametrize("task", [None, "classification"])
def test_column_names_and_home_folders_are_not_published(tmp_path, task):
    others = {"Para eva@example.org": "x", "Para luis@example.org": "y", "numeroCelular": "55324016"}
    paths = {"source": "/home/eva/a.txt", "ruta": r"C:\Users\Eva Gil\a.txt"}
    rows = [{"text": prose(n), "label": "ab"[n % 2], **others, **paths} for n in range(6)]
    built = build_rows(tmp_path, rows, task=task, keep_column="*")
    row = table(built).row(0, named=True)
    assert [cell for name, cell in row.items() if name.startswith("Para [EMAIL]")] == ["x", "y"]
    assert (row["numeroCelular"], row["source"], row["ruta"]) == ("[PHONE]", "~/a.txt", r"~\a.txt")
    for page in built.path.glob("[!.]*.*"):
        assert not any(word in page.read_bytes() for word in (b"example.org", b"home/eva", b"Eva Gil"))


def test_a_communitys_template_cannot_name_an_unused_file(tmp_path, monkeypatch):
    saved(tmp_path, "own/cards/dataset.md.jinja", "{{ measured.dataset.unused_files | list }} {{ manifest.language }}")
    monkeypatch.setenv("HUBKIT_TEMPLATES", str(tmp_path / "own"))
    saved(tmp_path, "in/a.txt", prose(1))
    built = build(saved(tmp_path, "in/Eva Gil.jpg", b"x").parent, tmp_path / "out")
    card = (built.path / "README.md").read_text(encoding="utf-8")
    assert " es" in card and "Eva" not in card and list(measures(built).unused_files) == ["Eva Gil.jpg"]


def test_a_check_reads_the_header_too(tmp_path):
    report = check_dataset(saved(tmp_path, "a.csv", f"text,Para eva@example.org\n{prose(1)},x\n"), language="es")
    assert report.problems == ["Personal data in train, column names: 1 email (in the header)."]


@pytest.mark.parametrize("stray", [b"\xe9", b"\x81", b"\xc3"])
@pytest.mark.parametrize("lines", [1, 300])
def test_a_stray_byte_in_utf8_is_refused_by_line(tmp_path, stray, lines):
    good = "".join(f"{prose(n)}\n" for n in range(lines)).encode()
    content = good + b"Caf" + stray + b" solo.\n" + good
    with pytest.raises(HubkitError, match=f"line {lines + 1}, is not utf-8"):
        texts(tmp_path, "a.txt", content)
    with pytest.raises(HubkitError, match=f"line {lines + 1}:"):
        read_text(tmp_path / "a.txt")


def workbook(path, last_label):
    book = openpyxl.Workbook()
    book.active.title = "Notas"
    book.active.append(["Léeme antes"])
    book.active.append(["Una nota"])
    for title in ("Enero", "Secreta", "Marzo"):
        sheet = book.create_sheet(title)
        for row in (["texto", "etiqueta"], [], [prose(ord(title[0])), "a"], [prose(ord(title[0]) + 100), "b"]):
            sheet.append(row)
    book["Secreta"].sheet_state = "hidden"
    sheet["B4"] = last_label
    book.save(path)
    return path


@pytest.mark.parametrize("task", [None, "classification"])
def test_unused_sheets_are_counted(tmp_path, task):
    built = build(workbook(tmp_path / "a.xlsx", "b"), tmp_path / "out", task=task)
    assert list(measures(built).unused_files) == ["a.xlsx, sheet Notas"]
    assert measures(built).left_out.items() >= {"hidden_sheet": 1, "unused_file": 1}.items()
    assert table(built).height == 4


def test_a_bad_label_is_named_where_an_editor_shows_it(tmp_path):
    files = {
        "sheet Marzo, row 4,": workbook(tmp_path / "a.xlsx", None),
        "line 6,": saved(tmp_path, "a.csv", 'Encuesta,\ntext,label\n"a\nb",x\n\nc,\n'),
        "line 3,": saved(tmp_path, "a.jsonl", '{"text": "a", "label": "x"}\n\n{"text": "b"}\n'),
    }
    for place, path in files.items():
        with pytest.raises(HubkitError, match=f"{path.name}, {place} has nothing under"):
            build(path, tmp_path / "out", task="classification")


def test_notes_follow_the_text_unless_their_mark_was_deleted(tmp_path):
    note = '<w:footnote w:id="{}"><w:p><w:r><w:t>{}</w:t></w:r></w:p></w:footnote>'.format
    mark = '<w:r><w:footnoteReference w:id="{}"/></w:r>'.format
    docx = {
        "_rels/.rels": '<r><l Type="a/officeDocument" Target="word/document.xml"/></r>',
        "word/document.xml": f'<w:p xmlns:w="urn:w"><w:r><w:t>Uno.</w:t></w:r>{mark(1)}<w:del>{mark(2)}</w:del></w:p>',
        "word/footnotes.xml": f'<w:all xmlns:w="urn:w">{note(1, "Nota.")}{note(2, "Borrada.")}</w:all>',
    }
    inline = "<note><note-citation>1</note-citation><note-body><p>Nota.</p></note-body></note>"
    content = f"<d><body><p>Uno.{inline}</p></body></d>"
    odt = {"META-INF/manifest.xml": "<m/>", "content.xml": content}
    assert texts(tmp_path, "a.docx", zipped(docx)) == texts(tmp_path, "a.odt", zipped(odt)) == ["Uno.\n\nNota."]


def test_long_rows_are_cut_in_place_among_short_ones(tmp_path):
    rows = ["Uno.", prose(1, 9000), "Dos.", prose(2, 5000), "Tres."]
    frame = read(tmp_path, "a.csv", "n,text\n" + "".join(f"{n},{text}\n" for n, text in enumerate(rows)))
    assert frame.select("n", "text").rows() == [(str(n), piece) for n, text in enumerate(rows) for piece in cut(text)]
