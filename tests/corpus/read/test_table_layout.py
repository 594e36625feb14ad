import pytest
from reading import read, read_file, saved, texts, zipped

from hubkit import build_dataset
from hubkit.corpus.read.limits import Unusable

STORIES = [
    "La lluvia llegó tarde, y el maíz no creció como otros años en la chacra.",
    "Mi tío cruzaba el río a caballo para vender sus quesos en la feria.",
    "En agosto quemamos ruda en la puerta de la casa para alejar el frío.",
]
FORM = [
    ["Nombre y apellido", "Escribe tu relato", "¿Autorizas la publicación?"],
    *zip(["Inés Ticona", "Beto Arancibia", "Noemí Paco"], STORIES, ["Sí", "No", "Sí"], strict=True),
]


def laid_out(row, cell):
    return "".join(row.format("".join(map(cell.format, cells))) for cells in FORM)


@pytest.mark.parametrize("title", ["", "Respuestas de marzo\n\n", "Marzo{0}{0}\n"])
@pytest.mark.parametrize(("separator", "encoding"), [("\t", "utf-16"), (";", "cp1252"), (",", "utf-8"), ("|", "utf-8")])
def test_a_form_saved_as_text_is_a_table(tmp_path, separator, encoding, title):
    rows = (separator.join(f'"{cell}"' if separator in cell else cell for cell in row) for row in FORM)
    content = (title.format(separator) + "\r\n".join(rows)).encode(encoding)
    assert read(tmp_path, "a.txt", content).equals(
        read(tmp_path, "a.csv", content).with_columns(read(tmp_path, "a.txt", content)["source"])
    )
    assert texts(tmp_path, "a.txt", content) == STORIES
    assert len(texts(tmp_path, "a.txt", content, text_rows="file")) == 1


def test_a_text_form_publishes_no_name_and_no_refused_row(tmp_path):
    path = saved(tmp_path, "a.txt", "\n".join(map("\t".join, FORM)))
    built = build_dataset(path, language="es", license="cc0-1.0", out=tmp_path / "out")
    frames = [read_file(file) for file in (built.path / "data").iterdir()]
    assert sorted(text for frame in frames for text in frame["text"]) == sorted(STORIES[::2])
    assert not any("Ticona" in frame.write_csv() for frame in frames)


@pytest.mark.parametrize(
    "content",
    [
        "Tu nombre, tu voz\nmi casa, mi calle\nel río, la sal",
        "Acepto, dijo ella.\nBueno, ya veremos.\nSí, mañana.",
        "¿Cuál es tu nombre?\tWhat is your name?\nTengo frío.\tI am cold.\nYa voy.\tI am coming.",
        "Acepto.\tI accept.\nCorre.\tRun.\nVen.\tCome.",
        "I do not want it.\tNo quiero.\nGo.\tVete.\nGo.\tVe.",
        "Llegaron 3,5 kilos\ny se fueron 2,5",
    ],
)
def test_prose_verse_and_pairs_are_no_table(tmp_path, content):
    assert texts(tmp_path, "a.txt", content) == [content]


def documents(prose):
    word = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    paragraph = "<w:p><w:r><w:t>{}</w:t></w:r></w:p>"
    table = laid_out("<w:tr><w:trPr/>{}</w:tr>", f"<w:tc>{paragraph}</w:tc>")
    body = f'<w:document xmlns:w="{word}"><w:body>{paragraph.format(prose)}<w:tbl>{table}</w:tbl></w:body></w:document>'
    link = '<Relationships><Relationship Type="a/officeDocument" Target="word/document.xml"/></Relationships>'
    letters = "<tr><th></th><th>A</th><th>B</th><th>C</th></tr>"
    return {
        "a.html": f"<p>{prose}</p><table>{letters}{laid_out('<tr><th>1</th>{}</tr>', '<td>{}</td>')}</table>",
        "a.docx": zipped({"_rels/.rels": link, "word/document.xml": body}),
        "a.md": f"{prose}\n\n" + laid_out("|{}\n", " {} |").replace("\n", "\n|-|-|-|\n", 1),
    }


@pytest.mark.parametrize("name", documents(""))
def test_a_document_that_is_a_form_is_not_used_and_an_article_with_a_table_is(tmp_path, name):
    with pytest.raises(Unusable, match="as CSV"):
        texts(tmp_path, name, documents("Respuestas")[name])
    assert texts(tmp_path, name, documents("Así fue la cosecha. " * 50)[name])[0].startswith("Así fue")
