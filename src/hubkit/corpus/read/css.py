"""What a web page's attributes and style sheets hide."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import repeat
from typing import Any

import cssselect2
import tinycss2
from tinycss2.bytes import decode_stylesheet_bytes
from tinycss2.color3 import parse_color

from hubkit.core.errors import HubkitError
from hubkit.corpus.read.markup import BLACK, WHITE, Element, Look

MOST_IMPORTS = 100  # sheets may import each other
MOST_STEPS = 10_000_000  # in matching a page's rules to its elements
_PROPERTIES = {
    *("display", "visibility", "content-visibility", "opacity", "animation", "animation-name", "font-size", "color"),
    *("background-color", "background-image", "position", "left", "top", "text-indent", "overflow"),
    *("height", "max-height", "width", "max-width"),
}
_ZERO = re.compile(r"[+-]?(?:0*\.)?0+[a-z%]*")
_FAR_OFF = re.compile(r"-\d{4,}[a-z]+|-\d{3}r?em")
_RELATIVE_SIZE = re.compile(r"[\d.]+(?:em|ex|ch|%)|inherit|unset|smaller|larger")
_WIDE_SCREEN = re.compile(r"(?:only|all|screen|amzn-kf8|and|\( ?min-[^()]*\)|\s)*")
_OLD_ATTRIBUTES = {"color": "color", "text": "color", "bgcolor": "background-color", "background": "background-image"}
_SEEN_ATTRIBUTES = {"hidden", "style", "href", *_OLD_ATTRIBUTES}
_COLOURS = {"color", "background-color"}
_NAME = re.compile(r"[.#][\w-]+|(?<![^\s>+~])[a-z][a-z\d]*(?![^\s>+~.#:])")
_INHERITED = ("inherit", "unset", "currentcolor")

Style = dict[str, tuple[bool, str]]  # by property: whether it is !important, and its value
Rule = tuple[str, set[str], Style]  # its selector, and the tags, classes and ids that a page needs for it to match


def _style(content: Any) -> Style:
    style: Style = {}
    for found in tinycss2.parse_blocks_contents(content, skip_comments=True, skip_whitespace=True):
        if found.type != "declaration":
            continue
        name = found.lower_name
        if name in _PROPERTIES or name in ("font", "background"):
            value = tinycss2.serialize([part for part in found.value if part.type != "comment"]).strip().lower()
            if name == "font":
                size = re.search(r"(?:^| )(0|[\d.]+[a-z%]+)(?=[ /])", value)
                name, value = "font-size", size[1] if size else "medium"
            name = "background-color" if name == "background" else name
            if found.important or not style.get(name, (False, ""))[0]:
                style[name] = found.important, value
    return style


@lru_cache(1000)
def _inline_style(text: str) -> Style:
    try:
        return _style(text)
    except RecursionError:  # no browser makes sense of such a value either
        return {}


def style_hides(style: str) -> bool:
    """For markup that borrows HTML's `style` attribute."""
    look = _look({name: value for name, (_, value) in _inline_style(style).items()}, Look())
    return look is None or look.hides


def sheet_text(data: bytes) -> str:
    return decode_stylesheet_bytes(data)[0]


class StyleSheets:
    """`read` gives the text of a style sheet by its address, or None where it is out of reach."""

    def __init__(self, name: str, read: Callable[[str], str | None] = lambda address: None) -> None:
        self.name, self.read = name, read

    def looks(self, root: Element, folder: str = "") -> tuple[Callable[[Element, Look], Look | None], Look] | None:
        """How to find the look of each element of a page, and the page's own. None where nothing can be hidden."""
        try:
            rules, complete = self._page_rules(root, folder)
            if (worth := _worth_matching(root, rules, complete)) is None:
                return None
            matched = self._matches(root, worth)
        except (RecursionError, SyntaxError, MemoryError):  # selectors are compiled to Python
            raise HubkitError(
                "{name} is nested too deeply to tell what it hides: save it as text.", self.name
            ) from None
        scripted = root.find(".//script") is not None

        def look_of(element: Element, parent: Look) -> Look | None:
            styles, given = matched.get(element, []), dict(element.items())
            if not styles and (complete or not given) and _SEEN_ATTRIBUTES.isdisjoint(given):
                return None if element.tag == "template" else parent
            if "hidden" in given or element.tag == "template":
                return None
            own = _inline_style(given.get("style", ""))
            values = {name: given[old].lower() for old, name in _OLD_ATTRIBUTES.items() if old in given}
            if element.tag == "a" and "href" in given:
                values["color"] = "blue"
            for important in (False, True):
                for style in (*styles, own):
                    values |= {name: value for name, (rank, value) in style.items() if rank is important}
            # A sheet that was not read may put any colour behind the text.
            if not complete and not own.keys() >= _COLOURS:
                values |= {"color": "black", "background-image": "unknown"}
            look = _look(values, parent)
            # A script shows the page once it has loaded.
            return Look() if scripted and element.tag in ("html", "body") and (look is None or look.hides) else look

        return look_of, Look(background=WHITE, colour=BLACK) if complete else Look()

    def _page_rules(self, root: Element, folder: str) -> tuple[list[Rule], bool]:
        rules: list[Rule] = []
        complete, imports = True, 0

        def add(text: str | None, address: str) -> None:
            nonlocal complete, imports
            if text is None:
                complete = False
                return
            others, own = _parse(text)
            for other in others:
                other = f"{address.rpartition('/')[0]}/{other}"
                add(self.read(other) if (imports := imports + 1) <= MOST_IMPORTS else None, other)
            rules.extend(own)

        for element in root.iter("style", "link"):
            if not _on_screen(element.get("media", "")):
                continue
            if element.tag == "style":
                add(re.sub(r"<!\[CDATA\[|\]\]>", "", element.text or ""), f"{folder}/")
            elif element.get("rel", "").lower().split() == ["stylesheet"]:
                add(self.read(address := f"{folder}/{element.get('href', '')}"), address)
        return rules, complete

    def _matches(self, root: Element, rules: list[tuple[Any, Style]]) -> dict[Element, list[Style]]:
        """Each element's styles, the weakest first."""
        if not rules:
            return {}
        matcher = cssselect2.Matcher()
        for selector, style in rules:
            matcher.add_selector(selector, style)
        steps = 0

        def spend(count: int) -> None:
            nonlocal steps
            if (steps := steps + count) > MOST_STEPS:
                raise HubkitError("{name} has too many style rules to tell what it hides: save it as text.", self.name)

        def counted(relatives: Iterator[Any]) -> list[Any]:
            spend(5 + len(found := list(relatives)))
            return found

        class Counting(cssselect2.ElementWrapper):
            """A selector such as `a b b b b` can take a power of the page's depth to refuse."""

            ancestors = property(lambda self: counted(_line_of(self, "parent")))
            previous_siblings = property(lambda self: counted(_line_of(self, "previous")))

        keys = Counter(selector.id or selector.class_name or selector.lower_local_name for selector, _ in rules)
        candidates, on_the_way = set(), set()
        for element in root.iter():
            if count := sum(
                map(keys.get, (None, element.tag, element.get("id", ""), *element.get("class", "").split()), repeat(0))
            ):
                spend(count)
                candidates.add(element)
                while element is not None and element not in on_the_way:
                    on_the_way.add(element)
                    element = element.getparent()
        matched, waiting = {}, [Counting.from_html_root(root)]
        while waiting:
            if (wrapper := waiting.pop()).etree_element in candidates:
                matched[wrapper.etree_element] = [style for _, _, pseudo, style in matcher.match(wrapper) if not pseudo]
            if not on_the_way.isdisjoint(wrapper.etree_element):
                waiting += wrapper.iter_children()
        return matched


def _line_of(element: Any, relation: str) -> Iterator[Any]:
    while (element := getattr(element, relation)) is not None:
        yield element


def _on_screen(media: str) -> bool:
    return any(_WIDE_SCREEN.fullmatch(query) for query in media.lower().split(","))


@lru_cache(32)  # chapters and the pages of a site share their sheets
def _parse(text: str) -> tuple[list[str], list[Rule]]:
    """The addresses that a sheet imports, and those of its rules that bear on what is seen."""
    imports: list[str] = []

    def rules_of(nodes: list[Any]) -> Iterator[Rule]:
        for rule in nodes:
            if rule.type == "at-rule":
                prelude, keyword = tinycss2.serialize(rule.prelude), rule.lower_at_keyword
                if keyword == "import" and (address := re.match(r"""\s*(?:url\()?["']?([^"')]*)""", prelude)):
                    imports.append(address[1])
                elif keyword in ("supports", "layer") or (keyword == "media" and _on_screen(prelude)):
                    yield from rules_of(tinycss2.parse_rule_list(rule.content or []))
            elif rule.type == "qualified-rule" and (style := _style(rule.content)):
                # One at a time: a selector that the library does not know must not take the others with it.
                for selector in re.split(r",(?![^()]{0,200}\))", tinycss2.serialize(rule.prelude)):
                    certain = "" if "\\" in selector else re.split(r"[(\[]|/\*", selector, maxsplit=1)[0]
                    yield selector, set(_NAME.findall(certain)), style

    return imports, list(rules_of(tinycss2.parse_stylesheet(text)))


@lru_cache(5000)
def _compiled(selector: str) -> list[Any]:
    try:
        return cssselect2.compile_selector_list(selector)
    except cssselect2.SelectorError:
        return []


def _worth_matching(root: Element, rules: list[Rule], by_colour: bool) -> list[tuple[Any, Style]] | None:
    """Matching is slow, so rules for absent elements are left out, and all of them where they can hide nothing."""
    if rules:
        present = {element.tag for element in root.iter()}
        for mark, path in ((".", "//@class"), ("#", "//@id")):
            present.update(mark + name for name in set(" ".join(root.xpath(path, smart_strings=False)).split()))
        rules = [rule for rule in rules if rule[1] <= present]
    styles = [*(style for *_, style in rules), *map(_inline_style, set(root.xpath("//@style", smart_strings=False)))]
    colours = _colours_may_meet(styles) or root.xpath("//@bgcolor or //@color or //@text")
    if not (colours and by_colour):
        if not any(map(_may_hide, styles)):
            return [] if colours or root.xpath("//template or //@hidden or //@aria-hidden") else None
        rules = [
            (text, needs, {name: style[name] for name in style if name not in _COLOURS}) for text, needs, style in rules
        ]
    return [(compiled, style) for selector, _, style in rules if style for compiled in _compiled(selector)]


def _may_hide(style: Style) -> bool:
    look = _look({name: value for name, (_, value) in style.items()}, Look())
    far_off = any(_FAR_OFF.fullmatch(style[side][1]) for side in ("left", "top") if side in style)
    return look is None or look.hides or far_off or style.get("overflow", (False, ""))[1] == "hidden"


def _colours_may_meet(styles: list[Style]) -> bool:
    texts, backgrounds = (
        {style[name][1] for style in styles if name in style} for name in ("color", "background-color")
    )
    return "transparent" in texts or bool(
        {BLACK, *map(_colour, {"blue", *texts})} & {WHITE, *map(_colour, backgrounds)} - {None}
    )


def _look(values: dict[str, str], look: Look) -> Look | None:
    return _look_given(tuple(values.items()), look) if values else look


@lru_cache(1000)  # most elements repeat a few styles
def _look_given(given: tuple[tuple[str, str], ...], look: Look) -> Look | None:
    def is_zero(*names: str) -> bool:
        return any(_ZERO.fullmatch(values.get(name, "")) for name in names)

    values = dict(given)
    moved = values.get("position") in ("absolute", "fixed", "relative")
    if (
        values.get("display") == "none"
        or values.get("content-visibility") == "hidden"
        or (is_zero("opacity") and not {"animation", "animation-name"} & values.keys())
        or (values.get("overflow") == "hidden" and is_zero("height", "max-height", "width", "max-width"))
        or any(_FAR_OFF.fullmatch(values.get(name, "")) for name in ("text-indent", *("left", "top") * moved))
    ):
        return None
    if (visibility := values.get("visibility")) in ("hidden", "collapse", "visible"):
        look = look._replace(invisible=visibility != "visible")
    if (size := values.get("font-size")) and (is_zero("font-size") or not _RELATIVE_SIZE.fullmatch(size)):
        look = look._replace(no_size=is_zero("font-size"))
    if values.get("background-image", "none") != "none" or values.get("position") in ("absolute", "fixed"):
        look = look._replace(background=None)
    elif (background := values.get("background-color", "none")) not in ("none", "transparent", "inherit", "initial"):
        look = look._replace(background=_colour(background))
    if (colour := values.get("color", "inherit")) not in _INHERITED:
        look = look._replace(colour=look.background if colour == "transparent" else _colour(colour))
    return look


@lru_cache(1000)
def _colour(value: str) -> str | None:
    colour = parse_color(value)
    if not isinstance(colour, tuple) or colour[3] != 1:
        return None
    return "".join(f"{round(255 * min(max(part, 0), 1)):02X}" for part in colour[:3])
