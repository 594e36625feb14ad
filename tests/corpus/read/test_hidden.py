import re
import zipfile

import openpyxl
import pytest
from hidden_files import (
    HIDDEN_FILES,
    odt_style,
    paragraph,
    pdf_line,
    run,
    style,
    table,
    write_docx,
    write_odt,
    write_pdf,
)
from openpyxl.styles import Font, PatternFill
from openpyxl.worksheet.table import Table
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
from reading import read_noting, saved, zipped

from hubkit.core.errors import HubkitError
from hubkit.corpus.labelled.settings import LabelledSettings
from hubkit.corpus.labelled.table import load_table
from hubkit.corpus.read.documents import read_documents
from hubkit.corpus.read.files import SourceFile
from hubkit.corpus.read.gather import gather
from hubkit.corpus.read.settings import ReadSettings

VISIBLE = ["La lancha salió antes del alba.", "Nadie hablaba en la cubierta.", "Olía a leña mojada y a pan."]
SECRET = "Zoraida debe quinientos pesos"


@pytest.mark.parametrize("name", HIDDEN_FILES)
def test_what_is_hidden_is_left_out_and_counted(tmp_path, name):
    HIDDEN_FILES[name](tmp_path / name, VISIBLE, SECRET)
    frame, notes = read_noting(tmp_path / name)
    assert " ".join(frame["text"]).split() == " ".join(VISIBLE).split()
    assert not any(word in f"{frame.to_dicts()} {notes}" for word in SECRET.split())
    omissions = notes.skipped_rows + notes.removed_parts
    assert omissions and all(found.kind.startswith("hidden_") and found.number > 0 for found in omissions)


def workbook(folder, rows, hidden_rows=(), hidden_columns="", change=lambda sheet: None):
    book = openpyxl.Workbook()
    book.active.title = "Hoja1"
    for row in rows:
        book.active.append(row)
    for row in hidden_rows:
        book.active.row_dimensions[row].hidden = True
    for column in hidden_columns:
        book.active.column_dimensions[column].hidden = True
    change(book.active)
    book.save(folder / "a.xlsx")
    return folder / "a.xlsx"


def test_hidden_rows_and_columns_are_placed_once_though_a_table_is_read_twice(tmp_path):
    rows = [[text, f"{SECRET} {number}"] for number, text in enumerate(VISIBLE * 2)]
    frame, notes = read_noting(workbook(tmp_path, rows, [2, 3, 5, 9], "BF"))
    assert frame["text"].to_list() == [VISIBLE[0], VISIBLE[0], VISIBLE[2]]
    assert notes.skipped_rows == [("hidden_row", "sheet Hoja1, rows 2-3", 2), ("hidden_row", "sheet Hoja1, row 5", 1)]
    assert notes.removed_parts == [("hidden_column", "sheet Hoja1, column B ()", 1)]


@pytest.mark.parametrize("heading", ["texto", "Escribe aquí un cuento que te contaron de niño."])
def test_a_hidden_column_is_named_by_its_heading(tmp_path, heading):
    rows = [["Acepto", heading], *zip(["sí", "no", "sí"], VISIBLE, strict=True)]
    _, notes = read_noting(workbook(tmp_path, rows, hidden_columns="A"))
    assert notes.removed_parts == [("hidden_column", "sheet Hoja1, column A (Acepto)", 1)]


def test_an_option_that_names_a_hidden_column_is_refused(tmp_path):
    path = workbook(tmp_path, [["texto", "Clase"], *([text, "a"] for text in VISIBLE)], hidden_columns="B")
    with pytest.raises(HubkitError, match=r"column clase of a\.xlsx is hidden"):
        read_noting(path, text_column="clase")
    with pytest.raises(HubkitError, match=r"column Clase of a\.xlsx is hidden"):
        load_table(SourceFile.at(path), LabelledSettings(label_column="Clase"))


def test_a_hidden_header_still_names_the_columns(tmp_path):
    rows = [[text, "no"] for text in VISIBLE]
    frame, notes = read_noting(workbook(tmp_path, [["texto", "acepto"], *rows], [1]))
    assert frame.select("text", "acepto").rows() == list(map(tuple, rows)) and not notes.skipped_rows
    with pytest.raises(HubkitError, match=r"Row 1 of a\.xlsx is hidden, and may be the header"):
        read_noting(workbook(tmp_path, [["cuento", "acepto"], *rows], [1]))
    frame, notes = read_noting(workbook(tmp_path, rows, [1]))
    assert frame["text"].to_list() == VISIBLE[1:] and notes.skipped_rows[0].kind == "hidden_row"


def test_cells_that_a_person_sees_are_not_taken_for_hidden(tmp_path):
    def dress(sheet):
        sheet.sheet_format.zeroHeight = True
        sheet.add_table(Table(displayName="T", ref="A1:B4"))  # its style gives the header a fill
        sheet["A1"].font = sheet["A2"].font = Font(color="FFFFFF")
        sheet["A2"].fill = PatternFill("solid", fgColor="000080")
        sheet["A3"].number_format = sheet["B3"].number_format = '_(* #,##0_);_(* (#,##0);_(* "-"_);_(@_)'
        sheet["B2"].number_format = "0;-0;;@"
        sheet.row_dimensions[4].outlineLevel = 1

    frame, notes = read_noting(workbook(tmp_path, [["texto", "n"], *([text, 0] for text in VISIBLE)], change=dress))
    assert frame.select("text", "n").rows() == [(text, "0") for text in VISIBLE]
    assert not notes.skipped_rows and not notes.removed_parts


def assert_all_shown(path):
    frame, notes = read_noting(path)
    assert frame["text"].to_list() == [VISIBLE[0]] and not notes.removed_parts


WHITE, IN_STYLE = '<w:color w:val="FFFFFF"/>', '<w:pStyle w:val="P"/>'


@pytest.mark.parametrize(
    "body",
    [
        paragraph(run('<w:vanish w:val="false"/>'), IN_STYLE),
        paragraph(run('<w:rStyle w:val="C"/>'), IN_STYLE),
        paragraph(run(), '<w:pStyle w:val="Shown"/>'),
        paragraph(run(), '<w:pStyle w:val="Loop"/>'),
        paragraph(run(), "<w:rPr><w:vanish/><w:specVanish/></w:rPr>"),
        paragraph(run("<w:webHidden/><w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>")),
        paragraph(run(WHITE), '<w:shd w:val="clear" w:fill="000080"/>'),
        paragraph(run('<w:shd w:val="clear" w:fill="000000"/>')),
        table(paragraph(run(WHITE)), '<w:tblStyle w:val="T"/>'),
        paragraph('<w:r><w:drawing><wp:anchor behindDoc="1"/></w:drawing></w:r>' + run(WHITE)),
    ],
)
def test_what_word_shows_stays(tmp_path, body):
    styles = style("paragraph", "P") + style("character", "C") + style("paragraph", "Loop", "", "Loop")
    styles += style("paragraph", "Shown", '<w:vanish w:val="0"/>', "P")
    styles += style("table", "T", '<w:shd w:val="clear" w:fill="000080"/>')
    write_docx(tmp_path / "a.docx", body.format(VISIBLE[0]), styles)
    assert_all_shown(tmp_path / "a.docx")


@pytest.mark.parametrize(
    "body",
    [
        '<text:p text:style-name="Off"><text:span text:style-name="On">{}</text:span></text:p>',
        '<text:p text:style-name="Dark">{}</text:p>',
        '<draw:frame text:anchor-type="page" svg:height="0cm"><draw:text-box fo:min-height="0cm">'
        "<text:p>{}</text:p></draw:text-box></draw:frame>",
        '<text:p><text:hidden-paragraph text:is-hidden="false"/>{}</text:p>',
    ],
)
def test_what_writer_shows_stays(tmp_path, body):
    styles = odt_style("paragraph", "Off") + odt_style("text", "On", 'text:display="true"')
    styles += odt_style("paragraph", "Dark", 'fo:color="#ffffff" fo:background-color="#000080"', "Dark")
    write_odt(tmp_path / "a.odt", body.format(VISIBLE[0]), styles)
    assert_all_shown(tmp_path / "a.odt")


@pytest.mark.parametrize(
    "head",
    [
        "<style>div {display: none} .a {display: block}</style>",
        "<style>.a {font-size: 0} p {font-size: 1rem}</style>",
        "<style>.a {visibility: hidden} p {visibility: visible}</style>",
        "<style>@media print {p {display: none}} @media (max-width: 9em) {p {display: none}}</style>",
        '<style media="print">p {display: none}</style>',
        "<style>p::after, p:hover {display: none} p {opacity: 0; animation: appear 1s}</style>",
        "<style>body {display: none}</style><script></script>",
        "<style>.a {background: url(night.png)} p {color: white}</style>",
        '<link rel="stylesheet" href="dark.css"><style>p {color: white}</style>',
        '<body aria-hidden="true" bgcolor="black" text="white">',
    ],
)
def test_what_a_browser_shows_stays(tmp_path, head):
    assert_all_shown(saved(tmp_path, "a.html", f'<html>{head}<div class="a"><p>{VISIBLE[0]}</p></div>'))


@pytest.mark.parametrize(
    "content",
    [
        "q 900 0 0 800 0 0 cm /I Do Q 3 Tr {}",
        "{} 900 0 0 800 0 0 cm /I Do",
        "0 0 0.5 rg 45 745 800 16 re f 1 g {}",
        "{} 2 w 45 745 800 16 re S 45 752 800 1 re f",
        "0 0 m 900 0 l 900 800 l 0 790 l h W n {}",
        "/OC /On BDC {} EMC /OC /Off BDC EMC",
    ],
)
def test_a_scans_words_and_what_a_pdf_shows_stay(tmp_path, content):
    write_pdf(tmp_path / "a.pdf", content.format(pdf_line(VISIBLE[0], 750)))
    assert_all_shown(tmp_path / "a.pdf")


def test_the_white_part_of_a_shared_string_is_left_out(tmp_path):
    HIDDEN_FILES["white-ending.xlsx"](tmp_path / "a.xlsx", VISIBLE, SECRET)
    with zipfile.ZipFile(tmp_path / "a.xlsx") as package:
        parts = {name: package.read(name).decode() for name in package.namelist()}
    strings = []

    def shared(cell):
        strings.append(f"<si>{cell[1]}</si>")
        return f't="s"><v>{len(strings) - 1}</v>'

    sheet = "xl/worksheets/sheet1.xml"
    parts[sheet] = re.sub('t="inlineStr"><is>(.*?)</is>', shared, parts[sheet])
    parts["xl/sharedStrings.xml"] = f'<sst xmlns="{SHEET_MAIN_NS}">{"".join(strings)}</sst>'
    declared = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{SHARED_STRINGS}"/></Types>'
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace("</Types>", declared)
    frame, notes = read_noting(saved(tmp_path, "b.xlsx", zipped(parts)))
    assert len(strings) == 4 and frame["text"].to_list() == VISIBLE
    assert notes.removed_parts == [("hidden_text", "sheet Sheet, column A (texto)", 1)]


@pytest.mark.parametrize("source", ["web", "web/año/a.html", "web.zip"])
def test_a_saved_pages_style_sheets_are_read_from_within_its_source(tmp_path, source):
    sheets = ("a_files/mi%20hoja.css?v=2", "../../outside.css", "%00", "https://example.org/a.css")
    links = "".join(f'<link rel="stylesheet" href="{address}">' for address in sheets)
    files = {
        "año/a.html": f'<html>{links}<p>{VISIBLE[0]}</p><p class="a">{SECRET}</p>',
        "año/a_files/mi hoja.css": '@import "css2";',
        "año/a_files/css2": ".a {display: none}",
    }
    for name, content in files.items():
        saved(tmp_path / "web", name, content)
    saved(tmp_path, "web.zip", zipped(files))
    saved(tmp_path, "outside.css", "p {display: none}")
    settings = ReadSettings.parse({})
    page = next(file for file in gather(tmp_path / source, tmp_path / "work", settings).files if file.suffix == ".html")
    assert next(read_documents(page, settings))["text"].to_list() == [VISIBLE[0]]


@pytest.mark.parametrize(
    "selector",
    ["P.a", "div>p.a", "p:not(.z)", "[title='x .z']", r".b\:c", "/* .z */ .a", ":is(.z, .a)", "i + p", "#é", "*.a"],
)
def test_no_rule_that_matches_is_passed_over(tmp_path, selector):
    body = f'<div>{VISIBLE[0]}<i></i><p id="é" class="a b:c" title="x .z">{SECRET}</p></div>'
    frame, _ = read_noting(saved(tmp_path, "a.html", f"<style>{selector} {{display: none}}</style>{body}"))
    assert frame["text"].to_list() == [VISIBLE[0]]


def test_a_box_takes_only_the_words_under_it(tmp_path):
    write_pdf(tmp_path / "a.pdf", pdf_line("Vino con Zoraida al puerto.", 750) + "91 745 37 16 re f")
    frame, notes = read_noting(tmp_path / "a.pdf")
    assert frame["text"].to_list() == ["Vino con al puerto."] and notes.removed_parts == [("hidden_text", "page 1", 1)]


def test_many_hidden_passages_are_counted_in_a_short_list(tmp_path):
    page = "".join(f"<p>Frase {number} <i hidden>a</i><b hidden>b</b> del libro.</p>" for number in range(200))
    _, notes = read_noting(saved(tmp_path, "a.html", page))
    assert notes.removed_parts[0] == ("hidden_text", "after “Frase 0”", 1)
    assert len(notes.removed_parts) == 5 and sum(found.number for found in notes.removed_parts) == 200
