"""docx, without what Word does not show."""

import posixpath
import re
from collections.abc import Iterator

from lxml import etree

from hubkit.core.messages import msg
from hubkit.corpus.read.files import SourceFile
from hubkit.corpus.read.markup import (
    BLACK,
    SMALLEST_BOX,
    WHITE,
    Element,
    Look,
    Role,
    count_comments,
    local_name,
    prose_with_notes,
    remove_hidden,
)
from hubkit.corpus.read.notes import Notes, omit
from hubkit.corpus.read.packages import open_package, read_part, tables_of_part, xml_part
from hubkit.corpus.read.settings import ReadSettings

MOST_BASES = 100  # of one style, which may be based on itself
_ROLES = {
    "p": Role.PARAGRAPH,
    **dict.fromkeys(["br", "cr"], Role.BREAK),
    **dict.fromkeys(["tab", "ptab"], Role.SPACED),
    **dict.fromkeys(["del", "moveFrom", "pPr", "rPr", "Fallback", "rt"], Role.SKIPPED),
}
_OFF = ("0", "false", "off")
_UNKNOWN = "?"  # a background that equals no colour
_BEHIND_TEXT = re.compile(rb'behindDoc="(?:1|true)"|z-index: ?-|<w:background\b')
# Most documents have none of these, and are spared a look at every run.
_MAY_HIDE = re.compile(
    rb'vanish|hidden|[:<](?:del|cellDel|moveFrom|highlight|shd|tblStyle|txbxContent)\b|"(?:FFFFFF|ffffff)"'
)

Properties = dict[str, str]


def read_docx(file: SourceFile, settings: ReadSettings, notes: Notes) -> Iterator[str]:
    with open_package(file, settings) as package:
        names = package.namelist()

        def linked(part: str) -> dict[str, str]:
            folder, name = posixpath.split(part)
            index = posixpath.join(folder, "_rels", f"{name}.rels")
            links = xml_part(package, index, file) if index in names else []
            paths = {link.get("Type", "").rpartition("/")[2]: link.get("Target", "") for link in links}
            usual = {kind: f"{kind}.xml" for kind in ("styles", msg("comments"), msg("footnotes"), "endnotes")}
            found = {kind: posixpath.normpath(posixpath.join(folder, path)) for kind, path in (usual | paths).items()}
            return {kind: path.lstrip("/") for kind, path in found.items() if path.lstrip("/") in names}

        main = linked("")["officeDocument"]
        beside = linked(main)
        parts = {
            kind: xml_part(package, beside[kind], file)
            for kind in ("styles", msg("comments"), msg("footnotes"), "endnotes")
            if kind in beside
        }
        document = xml_part(package, main, file)
        layers = [main, *(name for name in names if re.search(r"header\d*\.xml$", name))]
        plain_page = not any(_BEHIND_TEXT.search(read_part(package, name, file)) for name in layers)
    styles = _Styles(parts.pop("styles", None))
    count_comments(notes, len(parts.pop(msg("comments"), ())))
    page = Look(background=WHITE if plain_page else None)

    def shown(part: Element) -> Element:
        for element in part.iter():
            # Words are in <t> alone: any other text is the XML's own indentation. Deleted words stay to be counted.
            element.tail = None
            if not element.tag.endswith(("}t", "}delText")):
                element.text = "-" if element.tag.endswith("}noBreakHyphen") else None
        if styles.may_hide or _MAY_HIDE.search(etree.tostring(part)):
            remove_hidden(part, styles.look_of, page, notes)
        return part

    uncalled = {
        (f"{local_name(note)}Reference", _attribute(note, "id")): note for part in parts.values() for note in part
    }

    def note_at(element: Element) -> Element | None:
        if not element.tag.endswith("noteReference"):
            return None
        note = uncalled.pop((local_name(element), _attribute(element, "id")), None)
        return None if note is None else shown(note)

    prose = prose_with_notes(shown(document), _role, note_at)
    omit(
        notes.removed_parts,
        "hidden_text",
        msg("footnotes"),
        sum(note.find(".//{*}t") is not None for note in uncalled.values()),
    )
    yield prose


def _role(element: Element) -> Role:
    name = local_name(element)
    if name == "p" and _properties(element, "pPr").get("pStyle", "").upper().startswith(("TOC", "TDC")):
        return Role.SKIPPED
    return _ROLES.get(name, Role.INLINE)


def _attribute(element: Element, name: str) -> str | None:
    return element.get(element.tag[: element.tag.find("}") + 1] + name)


def _properties(element: Element | None, group: str) -> Properties:
    """The values under an element's `rPr`, say. Shading is given as its colour."""
    found = {}
    for holder in () if element is None else element.iterchildren(f"{{*}}{group}"):
        for child in holder:
            namespace, _, name = child.tag.rpartition("}")
            value = child.get(f"{namespace}}}val", "1")
            if name == "shd":
                fill = {"solid": "color", "clear": "fill", "nil": "none", "1": "fill"}.get(value)
                value = (_attribute(child, fill) or "auto") if fill else _UNKNOWN
            found[name] = value
    return found


class _Styles:
    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else root.findall("{*}style")
        self._by_id = {_attribute(style, "styleId"): style for style in styles}
        self._usual = {
            _attribute(style, "type"): _attribute(style, "styleId")
            for style in styles
            if (_attribute(style, "default") or "0") not in _OFF
        }
        self._defaults = _properties(None if root is None else root.find("{*}docDefaults/{*}rPrDefault"), "rPr")
        self.may_hide = (
            "vanish" in self._defaults
            or "color" in self._defaults
            or any(
                _MAY_HIDE.search(etree.tostring(group))
                for style in styles
                if _attribute(style, "type") != "table" or _attribute(style, "styleId") == self._usual.get("table")
                for group in style.iterchildren("{*}rPr", "{*}pPr")
            )
        )
        self._resolved: dict[tuple[str | None, str], Properties] = {}
        self._around: dict[Element, Properties] = {}  # what each paragraph's or table's style gives its runs

    def _style(self, kind: str, name: str | None, group: str) -> Properties:
        name = name if name in self._by_id else self._usual.get(kind)
        if (name, group) not in self._resolved:
            found: Properties = {}
            style = self._by_id.get(name)
            for _ in range(MOST_BASES):
                if style is None:
                    break
                found = _properties(style, group) | found
                # What a table's style does to some of its rows is taken to hold for them all.
                if kind == "table" and group == "tblPr" and style.find(".//{*}shd") is not None:
                    found["shd"] = _UNKNOWN
                for part in style.iterfind("{*}tblStylePr") if group == "rPr" else ():
                    if _properties(part, "rPr").get("vanish", "0") not in _OFF:
                        found["vanish"] = "1"
                base = style.find("{*}basedOn")
                style = None if base is None else self._by_id.get(_attribute(base, "val"))
            self._resolved[name, group] = found
        return self._resolved[name, group]

    def look_of(self, element: Element, look: Look) -> Look | None:
        name = element.tag.rpartition("}")[2]
        if name == "r":
            return self._run_look(element, look)
        if name in ("p", "tbl"):
            kind = "paragraph" if name == "p" else "table"
            own = _properties(element, f"{name}Pr")
            self._around[element] = self._style(kind, own.get(f"{name}Style"), "rPr")
            return _shaded(look, self._style(kind, own.get(f"{name}Style"), f"{name}Pr") | own)
        if name in ("tr", "tc"):
            own = _properties(element, f"{name}Pr")
            gone = own.get("hidden", "0") not in _OFF or "del" in own or "cellDel" in own
            return None if gone else _shaded(look, own)
        if name in ("anchor", "inline"):
            hidden = any(about.get("hidden", "0") not in _OFF for about in element.iterchildren("{*}docPr"))
            return None if hidden or _is_collapsed(element) else Look()  # a text box has its own fill
        if name in ("shape", "rect", "roundrect", "oval", "group"):
            return None if re.search("visibility: ?hidden", element.get("style", "")) else Look()
        return None if name in ("del", "moveFrom") else look

    def _run_look(self, run: Element, look: Look) -> Look | None:
        own = _properties(run, "rPr")
        paragraph = next(run.iterancestors("{*}p"), None)
        table = next(run.iterancestors("{*}tbl", "{*}txbxContent"), None)
        levels = [self._around.get(table, {}), self._around.get(paragraph, {})]
        levels.append(self._style("character", own.get("rStyle"), "rPr"))
        given = self._defaults | levels[0] | levels[1] | levels[2] | own
        if "vanish" in given:
            # In styles it is a toggle: a hidden character style in a hidden paragraph style shows again.
            toggles = [level["vanish"] not in _OFF for level in levels if "vanish" in level]
            toggled = toggles and "vanish" not in own and self._defaults.get("vanish", "0") in _OFF
            if sum(toggles) % 2 if toggled else given["vanish"] not in _OFF:
                return None
        look = _shaded(look, given)
        colour = given.get("color", "auto").upper()
        if (highlight := given.get("highlight", "none")) != "none":
            look = look._replace(background={"black": BLACK, "white": WHITE}.get(highlight))
            colour = BLACK if colour == "AUTO" else colour  # it turns white over dark shading, but not over a highlight
        if colour == look.background and run.find("{*}t") is not None:
            return None
        return look


def _is_collapsed(drawing: Element) -> bool:
    sides = (extent.get(side, "") for extent in drawing.iterchildren("{*}extent") for side in ("cx", "cy"))
    small = any(re.fullmatch(r"\d{1,5}", side) and int(side) < SMALLEST_BOX * 12_700 for side in sides)  # EMUs
    return small and drawing.find(".//{*}spAutoFit") is None


def _shaded(look: Look, properties: Properties) -> Look:
    fill = properties.get("shd", "auto")
    return look if fill == "auto" else look._replace(background=fill.upper())


def docx_tables(file: SourceFile, settings: ReadSettings) -> list[list[list[str]]]:
    return tables_of_part(file, settings, "word/document.xml")
