import io
import random
import textwrap

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from reading import read, read_file, texts, zipped

from hubkit.corpus.read import files, plain
from hubkit.corpus.read.documents import LONGEST, cut, encoding_warning
from hubkit.corpus.read.limits import Unusable

FIRST = (
    "La lancha salió del muelle antes de que amaneciera, cargada de sacos de café y de gallinas que protestaban a "
    "cada golpe del agua. Nadie hablaba. El patrón miraba las nubes con desconfianza y contaba en voz baja las horas "
    "que faltaban para llegar al pueblo de su madre."
)
SECOND = (
    "Cuando por fin apareció la torre de la iglesia, los niños se pusieron de pie todos a la vez y hubo que gritarles "
    "para que no volcaran la embarcación. Olía a leña mojada y a pan, y alguien tocaba una campana sin ninguna prisa."
)
TEXT_SUFFIXES = ["txt", "md", "html", "xml", "srt", "vtt", "csv", "json", "jsonl"]
VERSE = "Baja la tarde al río,\nlleva una cesta de sombra\ny en la orilla del frío\nnadie la nombra."


def paragraphs(count, seed=0):
    chance = random.Random(seed)
    words = f"{FIRST} {SECOND}".lower().replace(".", "").split()
    return [" ".join(chance.choices(words, k=chance.randint(20, 200))).capitalize() + "." for _ in range(count)]


@pytest.mark.parametrize("width", [60, 72, 80, 100])
def test_hard_wraps_are_joined_and_verse_is_kept(tmp_path, width):
    wrapped = "\r\n\r\n".join(
        [textwrap.fill(FIRST, width), VERSE, textwrap.fill(SECOND, width), textwrap.fill(FIRST, width)]
    )
    assert texts(tmp_path, "a.txt", wrapped.replace("\r", "")) == [f"{FIRST}\n\n{VERSE}\n\n{SECOND}\n\n{FIRST}"]


def test_a_poem_of_long_lines_is_left_alone(tmp_path):
    stanza = (
        "La noche va dejando sus llaves en la arena,\ny el faro cuenta barcos que no van a volver;\n"
        "mi abuela remendaba las redes y la pena\ncon el hilo delgado de cada amanecer."
    )
    poem = "\n\n".join([stanza] * 8)
    assert texts(tmp_path, "a.txt", poem) == [poem]


def test_a_list_of_sentences_gives_a_row_each_unless_told_otherwise(tmp_path):
    lines = [f"Esta es la frase número {number} de una lista bastante larga y regular." for number in range(30)]
    assert texts(tmp_path, "a.txt", "\n".join(lines)) == lines
    assert texts(tmp_path, "a.txt", "\n".join(lines), text_rows="file") == ["\n".join(lines)]
    assert texts(tmp_path, "a.txt", f"{FIRST}\n\n{SECOND}", text_rows="paragraph") == [FIRST, SECOND]


def test_a_streamed_book_is_cut_at_paragraphs_without_its_licence(tmp_path, monkeypatch):
    for module in (files, plain):
        monkeypatch.setattr(module, "BLOCK", 9000)
    book = paragraphs(150)
    frame = read(
        tmp_path,
        "a.txt",
        "The Project Gutenberg eBook of Río\n\n*** START OF THE PROJECT GUTENBERG EBOOK RÍO ***\n\nProduced by Ana\n\n"
        + "\n\n".join(textwrap.fill(paragraph, 72) for paragraph in book)
        + "\n\n*** END OF THE PROJECT GUTENBERG EBOOK RÍO ***\n\n"
        + "Terms of use.\n\n" * 2000,
    )
    assert "\n\n".join(frame["text"]) == "\n\n".join(book)
    assert frame.height > 3 and frame["text"].str.len_chars().max() <= LONGEST and frame["_document"].n_unique() == 1


def test_two_editions_fall_into_the_same_pieces():
    book = "\n\n".join(paragraphs(400))
    pieces, with_preface = cut(book), cut("\n\n".join([*paragraphs(5, seed=1), book]))
    assert len(set(pieces) & set(with_preface)) > 0.8 * len(pieces)


@given(
    st.lists(st.tuples(st.sampled_from(["a", "ñ ", "b. ", "c\n", "d\n\n", "語"]), st.integers(1, 15_000)), max_size=6)
)
def test_cutting_loses_nothing(runs):
    text = "".join(unit * count for unit, count in runs)
    pieces = cut(text)
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert max(map(len, pieces)) <= LONGEST


def test_lost_letters_are_warned_of(tmp_path, capsys):
    read(tmp_path, "a.txt", "El niÃ±o y la caÃ±a.")
    read(tmp_path, "b.txt", "El ni\ufffdo y la ca\ufffda.")
    clean = read(tmp_path, "c.txt", FIRST * 30)["text"]
    warned = capsys.readouterr().err
    assert "a.txt holds pairs" in warned and "b.txt holds the mark" in warned and "c.txt" not in warned
    stripped = clean.str.replace_all(r"[^ -~]", "")
    assert "accents" in encoding_warning(stripped.append(stripped), "es")
    assert encoding_warning(stripped, "en") is None and encoding_warning(clean, "es") is None


def test_a_web_page_gives_its_article(tmp_path):
    page = f"""<html><head><title>Diario</title><script src="a.js"/><style>p {{}}</style></head>
    <body><header>El Diario</header><div class="cookie-bar">Usamos cookies.</div>
    <ul><li><a href="/">Inicio</a></li><li><a href="/d">Deportes</a></li></ul>
    <div class="has-sidebar"><h1>El <i>via</i>je</h1><p>{textwrap.fill(FIRST)}<sup><a href="#n">1</a></sup></p>
    <p hidden>Borrador.</p><p>{VERSE.replace(chr(10), "<br>" + chr(10))}</p>
    <p>Ver <a href="/m">el mapa</a> &amp; las fotos del puerto<!-- nota -->.</p></div>
    <p>Siguiente: <a rel="next" href="/2">Dos</a></p><footer>© 2024</footer></body></html><p>{SECOND}</p>"""
    expected = f"El viaje\n\n{FIRST}\n\n{VERSE}\n\nVer el mapa & las fotos del puerto.\n\n{SECOND}"
    assert texts(tmp_path, "a.html", page) == [expected]
    assert texts(tmp_path, "a.HTM", page.encode("cp1252")) == [expected]


def test_markdown_loses_its_marks(tmp_path):
    source = (
        f"---\ntitle: Río\n---\n#\xa0El **viaje**\n\n{textwrap.fill(FIRST)}\n\n![foto](a.png)\n\n"
        f"```python\nx = 1\n```\n\n    {SECOND}\n\nMira [el mapa](http://example.org) del puerto viejo de la ciudad.\n"
    )
    assert texts(tmp_path, "a.md", source) == [
        f"El viaje\n\n{FIRST}\n\n{SECOND}\n\nMira el mapa del puerto viejo de la ciudad."
    ]
    assert texts(tmp_path, "a.md", VERSE) == [VERSE]


def test_tei_gives_each_work_without_its_header(tmp_path):
    work = """<TEI><teiHeader><p>Licencia</p></teiHeader><text><body><head>Uno</head>
    <p>La <hi>lan</hi>cha <choice><sic>salio</sic><corr>salió</corr></choice><note>Del editor.</note>
    tem<lb break="no"/>prano.</p><lg><l>Baja la tarde</l>
    <l>al río.</l></lg></body></text></TEI>"""
    corpus = f'<teiCorpus xmlns="http://www.tei-c.org/ns/1.0">{work * 2}</teiCorpus>'
    assert texts(tmp_path, "a.xml", corpus) == ["Uno\n\nLa lancha salió temprano.\n\nBaja la tarde\nal río."] * 2


def test_other_xml_gives_its_records_or_its_paragraphs(tmp_path):
    records = "<r><d><id>1</id><texto>Un <b>año</b>.</texto></d><d><id>2</id><texto>Dos.</texto></d></r>"
    assert texts(tmp_path, "a.xml", records) == ["Un año.", "Dos."]
    declared = '<?xml version="1.0" encoding="ISO-8859-1"?><libro><p>Un <i>año</i> más.</p><p>Dos niños.</p></libro>'
    assert texts(tmp_path, "a.xml", declared.encode("latin-1")) == ["Un año más.\n\nDos niños."]


def test_a_wiki_dump_gives_its_articles(tmp_path):
    article = (
        "{{Ficha|a=1}}[[Archivo:a.jpg|thumb|Pie]]'''Lima''' es la [[capital (política)|capital]] del [[Perú]]."
        "&lt;ref&gt;Fuente&lt;/ref&gt;\n== Historia ==\nEs antigua.\n{|\n| celda\n|}\n"
        "== Véase también ==\n* [[Cusco]]\n[[Categoría:Ciudades]]"
    )
    page = "<page><ns>{}</ns>{}<revision><text>Vieja</text></revision><revision><text>{}</text></revision></page>"
    pages = [(0, "", article), (1, "", "Discusión"), (0, "<redirect/>", "#REDIRECT"), (0, "", "{{a|[[b|" * 900)]
    dump = f"<mediawiki>{''.join(page.format(*fields) for fields in pages)}</mediawiki>"
    assert texts(tmp_path, "a.xml", dump) == ["Lima es la capital del Perú.\n\nHistoria\n\nEs antigua."]


def test_subtitles_give_sentences(tmp_path):
    srt = (
        "1\n00:00:01,000 --> 00:00:02,000\n<i>Mañana iremos...</i>\n\n2\n00:00:02,000 --> 00:00:03,000\n"
        "...al río\ncon los niños.\n\n3\n00:00:03,000 --> 00:00:04,000\n[música]\n- ¿Sí?\n- Sí.\n"
    )
    vtt = (
        "WEBVTT\n\nNOTE del traductor\n\nuno\n00:01.000 --> 00:02.000 align:start\n<v Ana>Mañana iremos\nal río\n\n"
        "dos\n00:02.000 --> 00:03.000\nal río\ncon los niños.\n\nNOTE otra\n\n00:03.000 --> 00:04.000\n- ¿Sí?\n- Sí.\n"
    )
    said = ["Mañana iremos al río con los niños.\n- ¿Sí?\n- Sí."]
    assert texts(tmp_path, "a.srt", srt) == texts(tmp_path, "a.vtt", vtt, speakers="keep") == said


def test_docx_gives_what_the_author_left_visible(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Cabecera"
    paragraph = document.add_paragraph(FIRST[:7])
    paragraph.add_run(FIRST[7:]).bold = True
    paragraph.add_run("Oculto").font.hidden = True
    changes = '<p xmlns="{}"><del><r><delText>Borrado</delText></r></del><ins><r><t>Añadido</t></r></ins></p>'
    paragraph._p.addnext(docx.oxml.parse_xml(changes.format(docx.oxml.ns.nsmap["w"])))
    document.add_paragraph(VERSE)
    document.add_table(1, 1).cell(0, 0).text = "Celda"
    document.save(tmp_path / "a.docx")
    assert read_file(tmp_path / "a.docx")["text"].to_list() == [f"{FIRST}\n\nAñadido\n\n{VERSE}\n\nCelda"]


def test_odt_leaves_out_comments_and_deletions(tmp_path):
    content = """<o:document-content xmlns:o="urn:office" xmlns:t="urn:text"><o:body><o:text>
    <t:tracked-changes><t:p>Borrado</t:p></t:tracked-changes><t:h>El viaje</t:h>
    <t:p>La<t:s/><t:span>lan</t:span>cha<o:annotation><t:p>Comentario</t:p></o:annotation><t:line-break/>salió.</t:p>
    </o:text></o:body></o:document-content>"""
    odt = zipped({"META-INF/manifest.xml": "<m/>", "content.xml": content})
    assert texts(tmp_path, "a.odt", odt) == ["El viaje\n\nLa lancha\nsalió."]


def test_epub_follows_its_spine_and_says_when_it_is_locked(tmp_path):
    item = '<item id="{0}" href="{0}%20.xhtml" media-type="application/xhtml+xml" properties="{1}"/>'
    manifest = item.format("a", "") + item.format("b", "") + item.format("n", "nav")
    members = {
        "META-INF/container.xml": '<c><rootfile full-path="O/i.opf"/></c>',
        "O/i.opf": f'<p>{manifest}<itemref idref="n"/><itemref idref="b"/><itemref idref="a"/></p>',
        **{
            f"O/{name} .xhtml": f"<title/><p>{text}</p>"
            for name, text in {"a": SECOND, "b": FIRST, "n": "Índice"}.items()
        },
    }
    assert texts(tmp_path, "a.epub", zipped(members)) == [f"{FIRST}\n\n{SECOND}"]
    members["META-INF/encryption.xml"] = '<e><CipherReference URI="O/a%20.xhtml"/></e>'
    with pytest.raises(Unusable, match="DRM"):
        read(tmp_path, "a.epub", zipped(members))


def printed(pages):
    """A PDF of pages that are each a list of (height, text); None is a picture."""
    buffer = io.BytesIO()
    with PdfPages(buffer) as pdf:
        for lines in pages:
            figure = Figure((8, 11))
            for height, text in lines or []:
                figure.text(0.1, height, text, family="monospace")
            if lines is None:
                figure.figimage([[0, 1], [1, 0]])
            pdf.savefig(figure)
    return buffer.getvalue()


def test_a_pdf_loses_its_furniture_and_hyphens(tmp_path):
    book = paragraphs(6)
    book[0] = f"{'a' * 55} embarcación {book[0]}"
    lines = [
        line
        for paragraph in book
        for line in [
            *textwrap.wrap(
                paragraph.replace("embarcación", "embar- cación", 1) if paragraph is book[0] else paragraph, 64
            ),
            "",
        ]
    ]
    pages = [
        [
            (0.95, "Historia del río"),
            *((0.85 - 0.016 * row, line) for row, line in enumerate(lines[start : start + 17])),
            (0.05, f"Página {start // 17 + 1}"),
        ]
        for start in range(0, len(lines), 17)
    ]
    assert len(pages) >= 3
    assert texts(tmp_path, "a.pdf", printed(pages)) == ["\n\n".join(book)]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("scan.pdf", lambda: printed([None]), "no text.*OCR"),
        ("a.pdf", lambda: "<html>", "damaged"),
        ("a.docx", lambda: zipped({"a": "b"}), "damaged"),
        ("a.xlsx", lambda: "a,b", "damaged"),
        ("a.doc", lambda: "x", "save it as docx"),
        ("a.jpg", lambda: b"\xff\xd8", r"does not read \.jpg"),
        ("a.txt", lambda: bytes(range(256)), "does not hold text"),
        *((f"empty.{suffix}", lambda: " \n", "no text") for suffix in TEXT_SUFFIXES),
    ],
)
def test_an_unused_file_has_a_reason(tmp_path, name, content, reason):
    with pytest.raises(Unusable, match=reason) as caught:
        read(tmp_path, name, content())
    assert name in str(caught.value)
