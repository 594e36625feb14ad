"""The prose of a web page, without its menus, scripts and footers."""

import re
from collections import Counter
from collections.abc import Iterator
from urllib.parse import unquote

from lxml import etree

from hubkit.core.errors import HubkitError
from hubkit.corpus.read.css import StyleSheets, sheet_text
from hubkit.corpus.read.files import SourceFile, whole_text
from hubkit.corpus.read.limits import check_whole
from hubkit.corpus.read.markup import Element, Look, Role, count_comments, prose_of, remove_hidden, tables_in
from hubkit.corpus.read.notes import Notes
from hubkit.corpus.read.settings import ReadSettings

_TAGS = {
    Role.PARAGRAPH: "p div h1 h2 h3 h4 h5 h6 blockquote section article main header ul ol dl table figure figcaption "
    "caption hr center address details summary body form fieldset",
    Role.LINE: "li tr dt dd",
    Role.BREAK: "br",
    Role.SPACED: "td th",
    Role.PREFORMATTED: "pre",
    Role.SKIPPED: "head title script style noscript template svg math iframe object canvas video audio nav menu aside "
    "footer button select textarea label dialog rt rp del noembed noframes datalist",
}
_ROLES = {tag: role for role, tags in _TAGS.items() for tag in tags.split()}
_NAMING = {"class", "id", "role", "epub:type"}
_NOT_FURNITURE = {"h1", "h2", "h3", "h4", "h5", "h6", "body", "html"}
_NEVER_PROSE = re.compile(
    r"(?:^|\s)(?:pagenum|pageno|pagebreak|headerlink|link-target|mw-editsection|fnanchor|noteref|sr-only|visually-hidden"
    r"|screen-reader-text|pg-boilerplate|sourcecode|programlisting)(?:\s|$)"
)
_FURNITURE = re.compile(
    r"(?<![a-z])(?:nav|navbar|navigation|navbox|navheader|navfooter|menu|breadcrumbs?|sidebar|footer|masthead|banner"
    r"|cookies?|consent|share|sharing|related|newsletter|ads?|advert|advertisement|publicidad|pagination|toc"
    r"|contentinfo|complementary|search|skip)(?![a-z])"
)
_NO_LETTERS = " \n\t\r\xa0|·>»/-"
_SELF_CLOSED = re.compile(r"<(?!br|hr)([a-z][a-z0-9]{0,20})(\s[^<>]{0,2000})?/>")


def read_html(file: SourceFile, settings: ReadSettings, notes: Notes) -> Iterator[str]:
    sheets = StyleSheets(file.name, lambda address: _sheet_beside(file, address))
    yield html_prose(whole_text(file, settings), file.name, notes, sheets, ".")


def html_tables(file: SourceFile, settings: ReadSettings) -> list[list[list[str]]]:
    page = whole_text(file, settings)
    root = etree.fromstring(page.encode(), _parser()) if re.search("<(?i:table)", page) else None
    return [] if root is None else tables_in(root)


def _parser() -> etree.HTMLParser:
    # Old pages never close their <font>, so they get the higher nesting limit (2,048).
    return etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)


def _sheet_beside(page: SourceFile, address: str) -> str | None:
    if (path := page.beside(unquote(re.split("[?#]", address)[0]))) is None:
        return None
    check_whole(page.name, path.stat().st_size)
    return sheet_text(path.read_bytes())


def html_prose(page: str, name: str, notes: Notes, sheets: StyleSheets | None = None, folder: str = "") -> str:
    """`sheets` finds the style sheets that the page links to, from its `folder`."""
    check_whole(name, len(page), page.count("<") - page.count("</"))
    # In HTML, XHTML's <script/> would open an element that swallows the page, and </html> would end it early.
    page = re.sub(r"(?i)</(?:body|html)\s*>", "", _SELF_CLOSED.sub(r"<\1\2></\1>", page))
    parser = _parser()
    root = etree.fromstring(page.encode(), parser)
    if fatal := parser.error_log.filter_from_fatals():
        raise HubkitError(
            "{name}, line {line}, is nested too deeply to be read: save the page as text.", name, fatal[0].line
        )
    if root is None:
        return ""
    count_comments(notes, page.count("<!--"))
    _remove_hidden(root, sheets or StyleSheets(name), folder, notes)
    letters, linked = _letter_counts(root)
    unlinked = letters[root] - linked[root]
    marked = [element for element in root.iter("main") if letters[element] - linked[element] > 0.25 * unlinked]

    def role_of(element: Element) -> Role:
        role = _ROLES.get(element.tag, Role.INLINE)
        names = " ".join([value for key, value in element.items() if key in _NAMING]).lower()
        # A wrapper's name ("has-sidebar") says nothing of the article inside it.
        minor = 2 * (letters[element] - linked[element]) < unlinked
        if _NEVER_PROSE.search(names) or _is_code(element):
            return Role.SKIPPED
        if element.tag == "sup" and linked[element] == letters[element] > 0:  # a footnote's mark
            return Role.SKIPPED
        if minor and _is_furniture(element, role, names, letters[element], linked[element]):
            return Role.SKIPPED
        return (
            Role.LINE if role is Role.PARAGRAPH and {"line", "verse"} & {*names.split()} and not len(element) else role
        )

    return prose_of(marked[0] if len(marked) == 1 else root, role_of)


def _letter_counts(root: Element) -> tuple[Counter[Element], Counter[Element]]:
    """For each element, the characters inside it, and how many of them are in links."""
    letters: Counter[Element] = Counter()
    linked: Counter[Element] = Counter()
    for _, element in etree.iterwalk(root):
        if _ROLES.get(element.tag) is Role.SKIPPED:
            continue
        own, links = len((element.text or "").strip(_NO_LETTERS)), 0
        for child in element:
            own += letters.get(child, 0) + len((child.tail or "").strip(_NO_LETTERS))
            links += linked.get(child, 0)
        letters[element] = own
        linked[element] = own if element.tag == "a" and element.get("href") is not None else links
    return letters, linked


def _remove_hidden(root: Element, sheets: StyleSheets, folder: str, notes: Notes) -> None:
    looks = sheets.looks(root, folder)
    etree.strip_elements(root, "head", "script", "style", with_tail=False)  # their text is no passage of the page
    if looks is None:
        return
    styled, page = looks
    marked = root.xpath("//*[@aria-hidden='true']")
    # A page saved with a dialog open marks all the rest of itself so, though it is in plain view.
    most = root.xpath("string-length(normalize-space())") / 2 if marked else 0
    unread = {element for element in marked if element.xpath("string-length(normalize-space())") <= most}

    def look_of(element: Element, parent: Look) -> Look | None:
        return None if element in unread else styled(element, parent)

    remove_hidden(root, look_of, page, notes)


def _is_code(element: Element) -> bool:
    """A listing that names its programming language. A bare <pre> may be a poem."""
    if element.tag != "pre":
        return False
    return element.find("code[@class]") is not None or "highlight" in element.getparent().get("class", "")


def _is_furniture(element: Element, role: Role, names: str, letters: int, linked: int) -> bool:
    if element.tag == "header":
        return next(element.iterancestors("article", "main", "section"), None) is None
    if role not in (Role.PARAGRAPH, Role.LINE) or element.tag in _NOT_FURNITURE:
        return False
    # A section's id is made from its title, which may well be "The search".
    if element.tag not in ("section", "article") and "section" not in names and _FURNITURE.search(names):
        return True
    if letters - linked < 40 and any(link.get("rel") in ("next", "prev", "up") for link in element.iterchildren("a")):
        return True
    return linked > 0.8 * letters and letters - linked < 20  # nothing but links
