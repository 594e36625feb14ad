"""odt, without what Writer does not show."""

import re
from collections.abc import Iterator

from hubkit.core.messages import msg
from hubkit.corpus.read.files import SourceFile
from hubkit.corpus.read.limits import Unusable
from hubkit.corpus.read.markup import (
    BLACK,
    SMALLEST_BOX,
    WHITE,
    Element,
    Look,
    Role,
    local_name,
    prose_with_notes,
    remove_hidden,
)
from hubkit.corpus.read.notes import Notes
from hubkit.corpus.read.packages import open_package, read_part, tables_of_part, xml_part
from hubkit.corpus.read.settings import ReadSettings

MOST_PARENTS = 100  # of one style, which may be its own parent
_ROLES = {
    **dict.fromkeys(["p", "h"], Role.PARAGRAPH),
    "line-break": Role.BREAK,
    **dict.fromkeys(["s", "tab"], Role.SPACED),
    **dict.fromkeys(["tracked-changes", "note", "table-of-content", "alphabetical-index"], Role.SKIPPED),
    **dict.fromkeys(["binary-data", "desc", "title", "forms"], Role.SKIPPED),
}
_NEVER_SHOWN = {"annotation", "deletion", "hidden-text", "hidden-paragraph", "covered-table-cell", "script"}
_MAY_HIDE = "boolean(.//@*[local-name() = 'display' or local-name() = 'visibility' or local-name() = 'anchor-type'])"
_POINTS = {"in": 72, "cm": 28.35, "mm": 2.835, "pt": 1}
_FAMILIES = {"p": "paragraph", "h": "paragraph", "span": "text", "a": "text"}
_FAMILIES |= {name: name for name in ("section", "table", "table-row", "table-cell")}


def read_odt(file: SourceFile, settings: ReadSettings, notes: Notes) -> Iterator[str]:
    with open_package(file, settings) as package:
        if b"encryption-data" in read_part(package, "META-INF/manifest.xml", file):
            raise Unusable(file.name, msg("it is locked with a password"))
        content = xml_part(package, "content.xml", file)
        shared = [xml_part(package, "styles.xml", file)] if "styles.xml" in package.namelist() else []
    styles = _Styles([*shared, content])
    for body in content.iterfind("{*}body"):
        if (
            styles.may_hide
            or next(body.iter(*(f"{{*}}{name}" for name in _NEVER_SHOWN)), None) is not None
            or body.xpath(_MAY_HIDE)
        ):
            remove_hidden(body, styles.look_of, styles.page, notes)
        yield prose_with_notes(
            body,
            lambda element: _ROLES.get(local_name(element), Role.INLINE),
            lambda element: element.find("{*}note-body") if local_name(element) == "note" else None,
        )


def _attributes(element: Element) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def _is_off(given: dict[str, str]) -> bool:
    """A condition is not worked out: it hides, unless the file says that it does not."""
    if given.get("display") == "condition":
        return given.get("is-hidden") != "false"
    return given.get("display") in ("none", "false") or given.get("visibility") in ("collapse", "filter")


class _Styles:
    def __init__(self, parts: list[Element]) -> None:
        self._own: dict[tuple[str, str | None], dict[str, str]] = {}  # a family's default has no name
        self._resolved: dict[tuple[str, str | None], dict[str, str]] = {}
        plain_page = True
        for part in parts:
            for style in part.iter("{*}style", "{*}default-style"):
                about = _attributes(style)
                given = {name: value for group in style for name, value in _attributes(group).items()}
                if given.get("fill", "none") != "none":
                    given.setdefault("background-color", given.get("fill-color", "?"))
                if any(picture.attrib for picture in style.iter("{*}background-image")):
                    given["background-color"] = "?"
                given["parent"] = about.get("parent-style-name", "")
                self._own[about.get("family", ""), about.get("name")] = given
            for page in map(_attributes, part.iter("{*}page-layout-properties", "{*}drawing-page-properties")):
                plain_page &= page.get("background-color", "transparent").lower() in ("transparent", "#ffffff")
                plain_page &= page.get("fill", "none") == "none"
            behind = (_attributes(drawing).get("run-through") for drawing in part.iter("{*}graphic-properties"))
            plain_page &= "background" not in behind
        self.may_hide = any(
            _is_off(given)
            or given.get("color", "").upper() == f"#{WHITE}"
            or given.get("background-color", "transparent") != "transparent"
            for given in self._own.values()
        )
        self.page = Look(background=WHITE if plain_page else None)

    def _style(self, family: str, name: str | None) -> dict[str, str]:
        if (family, name) not in self._resolved:
            found: dict[str, str] = {}
            parent = name
            for _ in range(MOST_PARENTS):
                if (style := self._own.get((family, parent))) is None:
                    break
                found, parent = style | found, style["parent"]
            self._resolved[family, name] = self._own.get((family, None), {}) | found
        return self._resolved[family, name]

    def look_of(self, element: Element, look: Look) -> Look | None:
        name, given = local_name(element), _attributes(element)
        if name in _NEVER_SHOWN or _is_off(given) or (name in ("note", "frame") and look.invisible):
            return None
        if name in ("p", "h") and any(map(_hides_paragraph, element.iter("{*}hidden-paragraph"))):
            return None
        if name == "note":
            return self.page
        if "anchor-type" in given:  # a frame or a shape has its own fill
            return None if _is_collapsed(element, given) else Look()
        if name not in _FAMILIES:
            return look
        style = self._style(_FAMILIES[name], given.get("style-name"))
        if "display" in style:
            if name == "table" and _is_off(style):
                return None
            look = look._replace(invisible=_is_off(style))
        if (background := style.get("background-color", "transparent")) != "transparent":
            look = look._replace(background=background.lstrip("#").upper())
        if "color" in style or "use-window-font-color" in style:
            automatic = style.get("use-window-font-color") == "true"
            look = look._replace(colour=None if automatic else style.get("color", "").lstrip("#").upper())
        if name == "span" and background == f"#{BLACK}" and look.colour is None:
            return None  # a black highlight is meant to cover the words, though Writer may turn them white
        return look


def _is_collapsed(box: Element, given: dict[str, str]) -> bool:
    sides = (re.fullmatch(r"(\d*\.?\d{1,20})(in|cm|mm|pt)", given.get(side, "")[:30]) for side in ("width", "height"))
    grows = any("min-height" in _attributes(inner) for inner in box.iterchildren("{*}text-box"))
    return not grows and any(side and float(side[1]) * _POINTS[side[2]] < SMALLEST_BOX for side in sides)


def _hides_paragraph(field: Element) -> bool:
    return _attributes(field).get("is-hidden") != "false"


def odt_tables(file: SourceFile, settings: ReadSettings) -> list[list[list[str]]]:
    return tables_of_part(file, settings, "content.xml")
