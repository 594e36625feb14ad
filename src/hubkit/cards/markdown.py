"""Markdown in which people's text stays text."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass

_INVISIBLE = re.compile(r"[\x00-\x20\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+")
# Emphasis, links, cells, formulas, the start of a list, and what would make an address clickable.
_SYNTAX = re.compile(r"[`*\[\]|~$#@]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|:(?=//)|(?<=www)\.", re.IGNORECASE)
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")
_FENCE = re.compile(r" {0,3}(`{3,}(?!.*`)|~{3,})")


class Markdown(str):
    """Text that is already Markdown, and is not escaped again."""


@dataclass(frozen=True)
class Link:
    label: str
    url: str | None

    @property
    def address(self) -> str | None:
        """Only a web address becomes a link."""
        if not self.url or not re.fullmatch(r"https?://[^\s<>\\]+", self.url):
            return None
        return self.url.replace("|", "%7C").replace("`", "%60")


def escape(value: object) -> Markdown:
    if isinstance(value, Markdown):
        return value
    if isinstance(value, Link):
        return Markdown(f"[{escape(value.label)}](<{value.address}>)") if value.address else escape(value.label)
    # An entity, because the Hub reads two backslashes and a bracket as a formula.
    text = html.escape(_INVISIBLE.sub(" ", str(value)).strip(), quote=False)
    text = "&bsol;".join(_SYNTAX.sub(r"\\\g<0>", part) for part in text.split("\\"))
    return Markdown(_NUMBERED.sub(r"\1\\\2", text))


def with_code(text: str) -> Markdown:
    """Text in which only `commands` are marked up."""
    parts = re.split(r"(`[\w :.-]+`)", text)
    spaced = (f"{' ' * part.startswith(' ')}{escape(part)}{' ' * part.endswith(' ')}" for part in parts[::2])
    return Markdown("".join(f"{plain}{code}" for plain, code in zip(spaced, [*parts[1::2], ""], strict=True)))


def prose(text: str) -> Markdown:
    """A person's answer, with its paragraphs."""
    return Markdown("\n\n".join(escape(part) for part in re.split(r"\n\s*\n", text.strip())))


def fenced(code: str, language: str = "") -> Markdown:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return Markdown(f"{fence}{language}\n{code.strip()}\n{fence}")


def used_columns(rows: Sequence[Sequence[object]]) -> list[int]:
    """A column that is empty in every row is left out."""
    return [
        index for index, cells in enumerate(zip(*rows, strict=True)) if any(cell not in (None, "") for cell in cells)
    ]


def table(header: Sequence[object], rows: Sequence[Sequence[object]]) -> Markdown:
    cells = [[escape("" if cell is None else cell) for cell in row] for row in rows]
    used = used_columns(rows)
    lines = [[escape(name) for name in header], [Markdown("---")] * len(header), *cells]
    return Markdown("\n".join(f"| {' | '.join(line[column] for column in used)} |" for line in lines) if used else "")


def is_code(paragraph: str) -> bool:
    return bool(_FENCE.match(paragraph))


def paragraphs(text: str) -> list[str]:
    """Cut at blank lines, except inside fenced code."""
    found: list[list[str]] = [[]]
    fence = ""
    for line in text.split("\n"):
        if fence:
            if line.strip().startswith(fence) and not line.strip().strip(fence[0]):
                fence = ""
        elif not line.strip():
            found.append([])
            continue
        elif opening := _FENCE.match(line):
            fence = opening[1]
        found[-1].append(line)
    if fence:
        found[-1].append(fence)  # left open, it would swallow all that follows
    return ["\n".join(lines) for lines in found if lines]


def without_mentions(markdown: str) -> str:
    """GitHub notifies a person, or links an issue, even after a backslash."""
    return re.sub(r"\\([@#])", r"\1&#8203;", markdown)
