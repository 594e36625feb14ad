"""The articles of a MediaWiki dump, without templates, tables, references and lists of links."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import mwparserfromhell
from mwparserfromhell import nodes

from hubkit.corpus.read.css import style_hides
from hubkit.corpus.read.markup import Element, count_comments, local_name, tidy
from hubkit.corpus.read.notes import Notes, omit, quoted

MOST_LEFT_OPEN = 500  # tags and brackets; the parser reads the rest of the page again for each
_DROPPED_TAGS = {
    *("ref", "references", "table", "gallery", "math", "chem", "timeline", "imagemap", "score", "graph", "mapframe"),
    *("syntaxhighlight", "source", "templatestyles", "includeonly"),
}
# Templates that only dress words of the sentence, and the position of those words.
_WORDS_IN = {"nowrap": 0, "cita": 0, "quote": 0, "versalita": 0, "small": 0, "lang": -1, "esd": 0, "unidad": 0}
_MEDIA = re.compile(r":.*\.(?:jpe?g|png|gif|svg|tiff?|webp|webm|og[gva]|pdf|djvu|mp3|wav|mid)\s*$", re.IGNORECASE)
_MAY_HIDE = re.compile(r"<(?:span|div|p|font|small|center|blockquote|li)\b[^<>]{0,200}style", re.IGNORECASE)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)  # one left open hides the rest of the page
_HEADING, _ITEM, _LINK_START, _LINK_END = "\x01", "\x02", "\x03", "\x04"  # no XML text can hold these
_LINK = re.compile(f"{_LINK_START}[^{_LINK_START}{_LINK_END}]*{_LINK_END}")


def read_pages(ended: Iterable[Element], notes: Notes) -> Iterator[str]:
    namespaces = {"file", "image", "category"}
    for element in ended:
        name = local_name(element)
        if name == "namespace" and element.get("key") in ("6", "14"):
            namespaces.add((element.text or "").lower())
        elif name == "page":
            revisions = element.findall("{*}revision")
            title = quoted(element.findtext("{*}title", ""))
            if element.findtext("{*}ns", "0") == "0" and element.find("{*}redirect") is None and revisions:
                wikitext, comments = _COMMENT.subn("", revisions[-1].findtext("{*}text", ""))
                if _left_open(wikitext) <= MOST_LEFT_OPEN:
                    count_comments(notes, comments)
                    yield article_prose(wikitext, namespaces, partial(omit, notes.removed_parts, "hidden_text", title))
                else:
                    omit(notes.skipped_rows, "broken_markup", title)
            else:
                omit(notes.skipped_rows, "not_an_article", title)
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]


def _left_open(wikitext: str) -> int:
    tags = len(re.findall(r"<(?!br|hr|li)[a-zA-Z]", wikitext)) - wikitext.count("</") - wikitext.count("/>")
    brackets = (wikitext.count(opening) - wikitext.count(closing) for opening, closing in ("{}", "[]"))
    return sum(max(count, 0) for count in (tags, *brackets))


def article_prose(wikitext: str, namespaces: set[str], count_hidden: Callable[[], None]) -> str:
    # Bold and italics are left to a pattern: one unclosed '' makes the parser give up on the markup around it.
    code = mwparserfromhell.parse(wikitext, skip_style_tags=True)
    for tag in code.filter_tags() if _MAY_HIDE.search(wikitext) else ():
        if tag.has("style") and style_hides(str(tag.get("style").value)):
            tag.contents = ""
            count_hidden()
    text = _text(code, namespaces)
    lines = [line for line in re.sub(r"''+|__[A-ZÁÉÍÓÚ_]+__|\u200b", "", text).split("\n") if not _is_link_item(line)]
    text = re.sub(f"[{_ITEM}{_LINK_START}{_LINK_END}]", "", "\n".join(lines))
    text = tidy(re.sub(r" ?\([ ,;]{0,20}\)|[,;] {1,5}(?=\))| (?=[,.] )", "", text))  # where a template stood
    sections = text.split(_HEADING)
    return tidy("\n\n".join([sections[0], *(section for section in sections[1:] if "\n" in section.strip())]))


def _is_link_item(line: str) -> bool:
    return line.startswith(_ITEM) and len(re.findall(r"\w+", _LINK.sub("", line))) < (3 if _LINK_START in line else 1)


def _is_filing(prefix: str, namespaces: set[str]) -> bool:
    # A cut-down dump may not declare its namespaces.
    return prefix in namespaces or prefix.startswith(("categor", "catégor", "kategor"))


def _text(code: Any, namespaces: set[str]) -> str:
    return "".join(_node_text(node, namespaces) for node in code.nodes) if code is not None else ""


def _node_text(node: Any, namespaces: set[str]) -> str:
    match node:
        case nodes.Text():
            return node.value
        case nodes.HTMLEntity():
            return re.sub("[\x00-\x08\ud800-\udfff]", "", node.normalize())
        case nodes.Heading():
            return f"\n\n{_HEADING}{_text(node.title, namespaces).strip()}\n\n"
        case nodes.Wikilink():
            title = str(node.title).lstrip(":")
            prefix, colon, _ = title.partition(":")
            other_language = node.text is None and re.fullmatch(r"[a-z]{2,3}(-[a-z]+)*", prefix)
            if colon and (_is_filing(prefix.strip().lower(), namespaces) or _MEDIA.search(title) or other_language):
                return ""
            return f"{_LINK_START}{_text(node.text or node.title, namespaces)}{_LINK_END}"
        case nodes.ExternalLink():
            return f"{_LINK_START}{_text(node.title, namespaces)}{_LINK_END}"
        case nodes.Template():
            name = str(node.name).strip().lower()
            words = [parameter.value for parameter in node.params if not parameter.showkey]
            if name in _WORDS_IN and words:
                return _text(words[_WORDS_IN[name]], namespaces)
            return name.removeprefix("formatnum:") if name.startswith("formatnum:") else ""
        case nodes.Tag():
            tag = str(node.tag).lower()
            if tag in ("li", "dt", "dd") and node.wiki_markup:
                return _ITEM
            return "\n" if tag == "br" else "" if tag in _DROPPED_TAGS else _text(node.contents, namespaces)
    return ""
