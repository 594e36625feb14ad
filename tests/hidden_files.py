"""Writers of files with a hidden part, one for each format and way of hiding.

Each takes `(path, visible, secret)`. A reader must give every sentence of `visible`, and never `secret`.
"""

import re
from functools import partial
from xml.sax.saxutils import escape

import docx
import openpyxl
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font, PatternFill
from openpyxl.styles.colors import Color
from reading import zipped


def _workbook(hide, path, visible, secret):
    book = openpyxl.Workbook()
    for text in ["texto", *visible]:
        book.active.append([text])
    hide(book.active, secret)
    book.save(path)


def _row(**dimension):
    def hide(sheet, secret):
        sheet.insert_rows(3)
        sheet["A3"] = secret
        for name, value in dimension.items():
            setattr(sheet.row_dimensions[3], name, value)

    return hide


def _filtered_row(sheet, secret):
    _row(hidden=True)(sheet, secret)
    sheet.auto_filter.ref = sheet.dimensions
    sheet.auto_filter.add_filter_column(0, [cell.value for cell in sheet["A"][1:] if cell.value != secret])


def _first_row(sheet, secret):
    sheet.insert_rows(1)
    sheet["A1"] = secret
    sheet.row_dimensions[1].hidden = True


def _rows_of_no_height(sheet, secret):
    for row in range(1, sheet.max_row + 1):
        sheet.row_dimensions[row].height = 15
    sheet.append([secret])
    sheet.sheet_format.zeroHeight, sheet.sheet_format.defaultRowHeight = True, 0


def _columns(hide_them):
    def hide(sheet, secret):
        for row in range(1, sheet.max_row + 1):
            for column, heading in {"B": "notas", "C": "apuntes"}.items():
                sheet[f"{column}{row}"] = heading if row == 1 else secret
        hide_them(sheet)

    return hide


def _each_column(**dimension):
    def hide(sheet):
        for column in "BC":
            for name, value in dimension.items():
                setattr(sheet.column_dimensions[column], name, value)

    return _columns(hide)


def _columns_of_no_width(sheet):
    sheet.column_dimensions["A"].width = 40
    sheet.sheet_format.defaultColWidth = 0


def _cell(**style):
    def hide(sheet, secret):
        _row()(sheet, secret)
        for name, value in style.items():
            setattr(sheet["A3"], name, value)

    return hide


def _white_ending(sheet, secret):
    sheet["A2"] = CellRichText(sheet["A2"].value, TextBlock(InlineFont(color="FFFFFF"), f" {secret}"))


def _white_opening(sheet, secret):
    sheet["A2"] = CellRichText(f"{secret} ", TextBlock(InlineFont(color="000000"), sheet["A2"].value))
    sheet["A2"].font = Font(color=Color(theme=0))


def _under_a_merge(sheet, secret):
    _row()(sheet, secret)
    sheet.merged_cells.add("A2:A3")


def _sheet(state):
    def hide(sheet, secret):
        other = sheet.parent.create_sheet("Aparte")
        other["A1"], other["A2"], other.sheet_state = "texto", secret, state

    return hide


_XLSX = {
    "row": _row(hidden=True),
    "flat-row": _row(height=0.1),
    "grouped-row": _row(hidden=True, outlineLevel=1),
    "filtered-row": _filtered_row,
    "first-row": _first_row,
    "default-rows": _rows_of_no_height,
    "column": _each_column(hidden=True),
    "narrow-column": _each_column(width=0.1),
    "grouped-columns": _columns(lambda sheet: sheet.column_dimensions.group("B", "C", hidden=True)),
    "default-columns": _columns(_columns_of_no_width),
    "format": _cell(number_format=";;;"),
    "masked": _cell(number_format=';;;"***"'),
    "white": _cell(font=Font(color="FFFFFF")),
    "white-ending": _white_ending,
    "white-opening": _white_opening,
    "theme-white": _cell(font=Font(color=Color(theme=0))),
    "blacked-out": _cell(font=Font(color="000000"), fill=PatternFill("solid", fgColor="000000")),
    "merged": _under_a_merge,
    "sheet": _sheet("hidden"),
    "very-hidden-sheet": _sheet("veryHidden"),
}

W = f'xmlns:w="{docx.oxml.ns.nsmap["w"]}"'


def write_docx(path, body, styles="", footnotes="", comments=""):
    """`body` and `styles` are Word's XML."""
    kinds = {"styles": styles, "footnotes": footnotes, "comments": comments}
    office, package = (f"http://schemas.openxmlformats.org/{part}/2006" for part in ("officeDocument", "package"))
    link = f'<Relationship Id="{{0}}" Type="{office}/relationships/{{0}}" Target="{{1}}.xml"/>'
    links = f'<Relationships xmlns="{package}/relationships">{{}}</Relationships>'
    word = "application/vnd.openxmlformats-officedocument.wordprocessingml"
    types = '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    for part, kind in {"document": "document.main", **{kind: kind for kind in kinds}}.items():
        types += f'<Override PartName="/word/{part}.xml" ContentType="{word}.{kind}+xml"/>'
    drawing = f'xmlns:v="urn:schemas-microsoft-com:vml" xmlns:wp="{docx.oxml.ns.nsmap["wp"]}"'
    members = {
        "[Content_Types].xml": f'<Types xmlns="{package}/content-types">{types}</Types>',
        "_rels/.rels": links.format(link.format("officeDocument", "word/document")),
        "word/_rels/document.xml.rels": links.format("".join(link.format(kind, kind) for kind in kinds)),
        "word/document.xml": f"<w:document {W} {drawing}><w:body>{body}</w:body></w:document>",
        **{f"word/{kind}.xml": f"<w:{kind} {W}>{xml}</w:{kind}>" for kind, xml in kinds.items()},
    }
    path.write_bytes(zipped(members))


def run(properties="", text="{}"):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(runs, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{runs}</w:p>"


def table(content, whole="", row="", cell=""):
    cells = f"<w:trPr>{row}</w:trPr><w:tc><w:tcPr>{cell}</w:tcPr>{content}</w:tc>"
    return (
        f'<w:tbl><w:tblPr>{whole}</w:tblPr><w:tblGrid><w:gridCol w:w="8000"/></w:tblGrid><w:tr>{cells}</w:tr></w:tbl>'
    )


def style(kind, name, properties="<w:vanish/>", base=None, default=0):
    inside = f'<w:name w:val="{name}"/>' + (f'<w:basedOn w:val="{base}"/>' if base else "")
    opening = f'<w:style w:type="{kind}" w:styleId="{name}" w:default="{default}">'
    return f"{opening}{inside}<w:rPr>{properties}</w:rPr></w:style>"


def _word_document(way, path, visible, secret):
    hidden, others = way if isinstance(way, tuple) else (way, {})
    others = {kind: xml.format(escape(secret)) for kind, xml in others.items()}
    shown = [paragraph(run(others.get("shown", ""), escape(text))) for text in visible]
    others.pop("shown", None)
    write_docx(path, "".join([shown[0], hidden.format(escape(secret)), *shown[1:]]), **others)


def _text_box(content, properties="", shape=""):
    box = f'<v:shape style="{shape}"><v:textbox><w:txbxContent>{content}</w:txbxContent></v:textbox></v:shape>'
    return paragraph(f"<w:r><w:rPr>{properties}</w:rPr><w:pict>{box}</w:pict></w:r>")


_VANISH, _SHOW, _WHITE = "<w:vanish/>", '<w:vanish w:val="0"/>', '<w:color w:val="FFFFFF"/>'
_CALL = '<w:r><w:rPr>{}</w:rPr><w:footnoteReference w:id="2"/></w:r>'
_DEFAULTS = "<w:docDefaults><w:rPrDefault><w:rPr><w:vanish/></w:rPr></w:rPrDefault></w:docDefaults>"
_DOCX = {
    "direct": paragraph(run(_VANISH)),
    "character-style": (paragraph(run('<w:rStyle w:val="A"/>')), {"styles": style("character", "A")}),
    "paragraph-style": (paragraph(run(), '<w:pStyle w:val="A"/>'), {"styles": style("paragraph", "A")}),
    "based-on": (
        paragraph(run(), '<w:pStyle w:val="C"/>'),
        {"styles": style("paragraph", "A") + style("paragraph", "B", "", "A") + style("paragraph", "C", "", "B")},
    ),
    "table-style": (table(paragraph(run()), '<w:tblStyle w:val="A"/>'), {"styles": style("table", "A")}),
    "default-style": (paragraph(run()), {"styles": style("paragraph", "Normal", default=1), "shown": _SHOW}),
    "defaults": (paragraph(run()), {"styles": _DEFAULTS, "shown": _SHOW}),
    "table-row": table(paragraph(run()), row="<w:hidden/>"),
    "deleted-row": table(paragraph(run()), row='<w:del w:id="1" w:author="A"/>'),
    "in-text-box": _text_box(paragraph(run(_VANISH))),
    "text-box": _text_box(paragraph(run()), _VANISH),
    "shape": _text_box(paragraph(run()), shape="visibility:hidden"),
    "collapsed-box": paragraph(
        '<w:r><w:drawing><wp:inline><wp:extent cx="900000" cy="635"/>'
        f"<w:txbxContent>{paragraph(run())}</w:txbxContent></wp:inline></w:drawing></w:r>"
    ),
    "in-footnote": (
        paragraph(_CALL.format("")),
        {"footnotes": f'<w:footnote w:id="2">{paragraph(run(_VANISH))}</w:footnote>'},
    ),
    "footnote": (
        paragraph(_CALL.format(_VANISH)),
        {"footnotes": f'<w:footnote w:id="2">{paragraph(run())}</w:footnote>'},
    ),
    "deletion": paragraph('<w:del w:id="1" w:author="A"><w:r><w:delText>{}</w:delText></w:r></w:del>'),
    "moved": paragraph(f'<w:moveFrom w:id="1" w:author="A">{run()}</w:moveFrom>'),
    "comment": (
        paragraph('<w:r><w:commentReference w:id="0"/></w:r>'),
        {"comments": f'<w:comment w:id="0" w:author="A">{paragraph(run())}</w:comment>'},
    ),
    "white": paragraph(run(_WHITE)),
    "blacked-out": paragraph(run('<w:highlight w:val="black"/>')),
    "cell-colour": table(paragraph(run('<w:color w:val="1F3864"/>')), cell='<w:shd w:val="clear" w:fill="1f3864"/>'),
}


def write_odt(path, body, automatic="", named=""):
    spaces = {name: name for name in ("office", "text", "style", "table", "manifest")} | {"fo": "xsl-fo-compatible"}
    names = " ".join(f'xmlns:{key}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for key, name in spaces.items())
    names += ' xmlns:draw="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0"'
    names += ' xmlns:svg="urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0"'
    names += ' xmlns:ooow="http://openoffice.org/2004/writer"'
    kind = "application/vnd.oasis.opendocument.text"
    entry = '<manifest:file-entry manifest:full-path="{}" manifest:media-type="{}"/>'
    entries = entry.format("/", kind) + entry.format("content.xml", "text/xml") + entry.format("styles.xml", "text/xml")
    content = f"<office:automatic-styles>{automatic}</office:automatic-styles>"
    content += f"<office:body><office:text>{body}</office:text></office:body>"
    members = {
        "mimetype": kind,
        "META-INF/manifest.xml": f"<manifest:manifest {names}>{entries}</manifest:manifest>",
        "content.xml": f"<office:document-content {names}>{content}</office:document-content>",
        "styles.xml": f"<office:document-styles {names}><office:styles>{named}</office:styles>"
        "</office:document-styles>",
    }
    path.write_bytes(zipped(members))


def odt_style(family, name, properties='text:display="none"', parent=""):
    about = f'style:family="{family}" style:name="{name}" style:parent-style-name="{parent}"'
    return f"<style:style {about}><style:text-properties {properties}/></style:style>"


def _writer_document(way, path, visible, secret):
    hidden, *styles = way if isinstance(way, tuple) else (way,)
    shown = [f"<text:p>{escape(text)}</text:p>" for text in visible]
    write_odt(path, "".join([shown[0], hidden.format(escape(secret)), *shown[1:]]), *styles)


_SPAN, _STYLED = (
    '<text:p><text:span text:style-name="A">{}</text:span></text:p>',
    '<text:p text:style-name="A">{}</text:p>',
)
_SECTION = '<text:section text:name="S" {}><text:p>{{}}</text:p></text:section>'
_COLUMNS = '<table:table-column table:number-columns-repeated="2"/>'
_ROW = f"<table:table>{_COLUMNS}<table:table-row {{}}</table:table-row></table:table>"
_ODT = {
    "span": (_SPAN, odt_style("text", "A")),
    "condition": (_SPAN, odt_style("text", "A", 'text:display="condition" text:condition="none"')),
    "named-style": (_STYLED, "", odt_style("paragraph", "A")),
    "parent-style": (_STYLED, odt_style("paragraph", "A", "", "B"), odt_style("paragraph", "B")),
    "section": _SECTION.format('text:display="none"'),
    "conditional-section": _SECTION.format('text:display="condition" text:condition="ooow:1" text:is-hidden="true"'),
    "paragraph": '<text:p><text:hidden-paragraph text:condition="ooow:1" text:is-hidden="true"/>{}</text:p>',
    "field": '<text:p><text:hidden-text text:condition="ooow:1" text:string-value="{0}">'
    "{0}</text:hidden-text></text:p>",
    "variable": '<text:p><text:variable-set text:name="v" text:display="none">{}</text:variable-set></text:p>',
    "comment": "<text:p><office:annotation><text:p>{}</text:p></office:annotation></text:p>",
    "deletion": "<text:tracked-changes><text:changed-region><text:deletion><text:p>{}</text:p></text:deletion>"
    "</text:changed-region></text:tracked-changes>",
    "row": _ROW.format('table:visibility="collapse"><table:table-cell><text:p>{}</text:p></table:table-cell>'),
    "merged": _ROW.format(
        '><table:table-cell table:number-columns-spanned="2"/>'
        "<table:covered-table-cell><text:p>{}</text:p></table:covered-table-cell>"
    ),
    "collapsed-box": '<text:p><draw:frame text:anchor-type="as-char" svg:width="3cm" svg:height="0.0012in">'
    "<draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame></text:p>",
    "white": (_SPAN, odt_style("text", "A", 'fo:color="#ffffff"')),
    "highlight": (_SPAN, odt_style("text", "A", 'fo:background-color="#000000"')),
    "blacked-out": (_SPAN, odt_style("text", "A", 'fo:color="#000000" fo:background-color="#000000"')),
}


def _page(way, visible, secret, head="<style>{}</style>"):
    hidden, css = way if isinstance(way, tuple) else (way, "")
    shown = [f"<p>{escape(text)}</p>" for text in visible]
    body = "".join([shown[0], hidden.format(escape(secret)), *shown[1:]])
    return f'<html><head><meta charset="utf-8"/>{head.format(css)}</head><body>{body}</body></html>', css


def _web_page(way, path, visible, secret):
    path.write_text(_page(way, visible, secret)[0], encoding="utf-8")


def _book(way, path, visible, secret):
    page, css = _page(way, visible, secret, '<link rel="stylesheet" href="../css/a%20b.css"/>')
    members = {
        "META-INF/container.xml": '<container><rootfile full-path="O/i.opf"/></container>',
        "O/i.opf": '<package><item id="a" href="t/a.xhtml" media-type="application/xhtml+xml"/>'
        '<itemref idref="a"/></package>',
        "O/t/a.xhtml": page,
        "O/css/a b.css": '@import url("c.css");',
        "O/css/c.css": css,
    }
    path.write_bytes(zipped(members))


_CLASSED = '<div class="a"><p>{}</p></div>'
_MARKUP = {
    "attribute": "<div hidden><p>{}</p></div>",
    "around-a-block": "<span hidden><p>{}</p></span>",
    "aria": '<p aria-hidden="true">{}</p>',
    "inline": '<p style="color: red; DISPLAY : None !important">{}</p>',
    "template": "<template><p>{}</p></template>",
    "comment": "<!-- {} -->",
    "white": '<p><font color="white">{}</font></p>',
}
_HTML = _MARKUP | {
    "display": (_CLASSED, "p:unknown, .a {display: none}"),
    "visibility": (_CLASSED, "div.a {visibility: hidden}"),
    "font-size": (_CLASSED, ".a {font-size: 0px} .a p {font-size: 2em}"),
    "font": (_CLASSED, ".a {font: 0/0 a}"),
    "opacity": (_CLASSED, "@media screen { body > .a { opacity: 0.0 } }"),
    "important": (_CLASSED, ".a {display: none !important} div.a {display: block}"),
    "off-screen": (_CLASSED, ".a {position: absolute; left: -9999px}"),
    "folded": (_CLASSED, ".a {height: 0; overflow: hidden}"),
    "colour": (_CLASSED, ".a {background: navy} .a p {color: rgb(0, 0, 128)}"),
    "transparent": (_CLASSED, ".a {color: transparent}"),
    "main": ('<div class="a"><main>{}</main></div>', ".a {display: none}"),
}
_MARKDOWN = _MARKUP | {
    "long-comment": "<b></b> <!-- uno\n\n{}\n\n-->",
    "link-comment": "[//]: # ({})",
    "styled": '<style>.a {{display: none}}</style>\n\n<div class="a">\n\n{}\n\n</div>',
}


def _between(whole, each, hidden, path, visible, secret):
    shown = [each.format(escape(text), number) for number, text in enumerate(visible)]
    path.write_text(whole.format("".join([shown[0], hidden.format(escape(secret)), *shown[1:]])), encoding="utf-8")


_XML = {"comment": "<!-- {} -->", "attribute": '<p hidden="true">{}</p>', "style": '<p style="display:none">{}</p>'}
_WIKI = {
    "comment": "&lt;!-- {} --&gt;",
    "span": '&lt;span style="display:none"&gt;{}&lt;/span&gt;',
}
_DUMP = "<mediawiki><page><ns>0</ns><revision><text>{}</text></revision></page></mediawiki>"


def write_pdf(path, content, annotation="", form=""):
    """`content` may use the font /F, the picture /I, the layers /On and /Off, and `form` as /X or, turned off, /Y."""

    def stream(entries, data):
        return f"<<{entries}/Length {len(data)}>>stream\n{data}\nendstream"

    font = "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>"
    resources = f"/Resources<<{font}/XObject<</I 7 0 R/X 8 0 R/Y 9 0 R>>/Properties<</On 5 0 R/Off 6 0 R>>>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R/OCProperties<</OCGs[5 0 R 6 0 R]/D<</OFF[6 0 R]>>>>>>"
        if re.search("/Off|/Y", content)
        else "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 900 800]/Contents 4 0 R/Annots[{annotation}]{resources}>>",
        stream("", content),
        "<</Type/OCG/Name(a)>>",
        "<</Type/OCG/Name(b)>>",
        stream("/Subtype/Image/Width 2/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8", "\xc0\xb0"),
        stream(f"/Subtype/Form/BBox[0 0 900 800]/Resources<<{font}>>", form),
        stream(f"/Subtype/Form/OC 6 0 R/BBox[0 0 900 800]/Resources<<{font}>>", form),
    ]
    data, offsets = "%PDF-1.7\n", []
    for number, text in enumerate(objects, 1):
        offsets.append(f"{len(data):010} 00000 n \n")
        data += f"{number} 0 obj\n{text}\nendobj\n"
    size = len(objects) + 1
    ending = f"trailer<</Root 1 0 R/Size {size}>>\nstartxref\n{len(data)}\n%%EOF"
    path.write_bytes(f"{data}xref\n0 {size}\n0000000000 65535 f \n{''.join(offsets)}{ending}".encode("latin-1"))


def pdf_line(text, y, x=50):
    return f"BT /F 10 Tf {x} {y} Td <{text.encode('cp1252', 'replace').hex()}> Tj ET "


def _printed(way, path, visible, secret):
    hidden, annotation = way if isinstance(way, tuple) else (way, "")
    line = pdf_line(secret, 750)
    shown = "".join(pdf_line(text, 730 - 12 * row) for row, text in enumerate(visible))
    write_pdf(path, f"q {hidden.format(line)} Q {shown}", annotation, form=line)


_PDF = {
    "unpainted": "3 Tr {}",
    "white": "1 g {}",
    "clipped": "45 745 1 16 re W n {}",
    "off-the-page": "1 0 0 1 0 200 cm {}",
    "layer": "/OC /Off BDC {} EMC",
    "layer-over-text": "1 0 0 1 0 -20 cm /OC /Off BDC {} EMC",
    "form-in-a-layer": "/Y Do",
    "black-box": "{} 45 745 800 16 re f",
    "white-box": "{} 1 g 45 745 800 16 re f",
    "black-on-black": "45 745 800 16 re f {}",
    "marker": "{} 16 w 45 753 m 850 753 l S",
    "picture": "{} 800 0 0 16 45 745 cm /I Do",
    "box-over-a-form": "q 1 0 0 1 0 20 cm /X Do Q 45 765 800 16 re f",
    "box-over-a-scan": "q 900 0 0 800 0 0 cm /I Do Q 3 Tr {} 45 745 800 16 re f",
    "annotation": ("{}", "<</Subtype/Square/Rect[40 742 850 765]/IC[0 0 0]/C[0 0 0]>>"),
    "marked-for-redaction": ("{}", "<</Subtype/Redact/Rect[45 745 850 761]>>"),
}

HIDDEN_FILES = {
    f"{way}.{suffix}": partial(write, hide)
    for suffix, write, ways in [
        ("xlsx", _workbook, _XLSX),
        ("docx", _word_document, _DOCX),
        ("odt", _writer_document, _ODT),
        ("html", _web_page, _HTML),
        ("epub", _book, _HTML),
        ("md", partial(_between, "{}", "\n\n{}\n\n"), _MARKDOWN),
        ("xml", partial(_between, "<libro>{}</libro>", "<p>{}</p>"), _XML),
        (
            "tei",
            partial(_between, "<TEI><text>{}</text></TEI>", "<p>{}</p>"),
            _XML | {"rend": '<p rend="hidden">{}</p>'},
        ),
        ("wiki.xml", partial(_between, _DUMP, "{}\n\n"), _WIKI),
        (
            "vtt",
            partial(_between, "WEBVTT\n\n{}", "00:{1:02}.000 --> 00:{1:02}.900\n{0}\n\n"),
            {"note": "NOTE\n{}\n\n"},
        ),
        ("pdf", _printed, _PDF),
    ]
    for way, hide in ways.items()
}
