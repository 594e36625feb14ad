import openpyxl
import pytest
from hidden_files import HIDDEN_FILES
from openpyxl.styles import Font, PatternFill
from openpyxl.worksheet.table import Table
from reading import read_noting

from hubkit.corpus.labelled.settings import LabelledSettings
from hubkit.corpus.labelled.table import load_table
from hubkit.corpus.read.files import SourceFile
from hubkit.errors import HubkitError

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
