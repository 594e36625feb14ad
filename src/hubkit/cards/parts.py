"""A card's text as sentences and table rows, each with a name that it keeps when its figures change."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from hubkit.cards.markdown import is_code

BREAK = "\n\n"
HEADER, RULE = ".h", ".r"  # how the slots of a table's first two lines end

FIGURE = re.compile(r"(?<![\w-])\d+(?:[.,\u00a0]\d+)*(?: (?:[kMG]?B|h|min|s))?(?!\w)")
_BETWEEN_SENTENCES = re.compile(r"((?<=[.!?…])\s+|\n(?=[-*+] ))")
_CELL_BORDER = re.compile(r"(?<!\\)\|")


class Part(NamedTuple):
    slot: str  # for a sentence, its shape; for a row, `table.first cell`
    shape: str  # a hash of the text without its figures
    figures: tuple[str, ...]
    text: str = ""  # a ledger holds only the three above
    gap: str = ""  # the white space before it
    paragraph: int = 0

    @property
    def content(self) -> tuple[str, ...]:
        return (self.shape, *self.figures)

    @property
    def table(self) -> str:
        return self.slot.rpartition(".")[0]


def fingerprint(value: object) -> str:
    text = " ".join(value.split()) if isinstance(value, str) else repr(value)
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]


def is_table(paragraph: str) -> bool:
    return paragraph.lstrip().startswith("|")


def cells(row: str) -> list[str]:
    """Without the padding that an editor may add."""
    return [re.sub(r"^-+$", "-", cell.strip()) for cell in _CELL_BORDER.split(row.strip().removeprefix("|"))]


def split_parts(paragraphs: Sequence[str]) -> list[Part]:
    parts, heading, seen = [], "", Counter[str]()

    def unique(name: str) -> str:
        seen[name] += 1
        return name if seen[name] == 1 else fingerprint([name, seen[name]])

    for number, paragraph in enumerate(paragraphs):
        heading = paragraph if paragraph.startswith("## ") else heading
        table = unique(fingerprint([heading, cells(paragraph)[0]]))[:4] if is_table(paragraph) else ""
        whole = is_code(paragraph) or paragraph.startswith("#")
        pieces = [paragraph] if whole else re.split("(\n)" if table else _BETWEEN_SENTENCES, paragraph)
        for line, (gap, text) in enumerate(zip([BREAK, *pieces[1::2]], pieces[::2], strict=True)):
            shape = fingerprint(FIGURE.sub("0", "|".join(cells(text)) if table else text))
            if not table:
                slot = unique(shape)
            elif line < 2:
                slot = table + (HEADER, RULE)[line]
            else:
                slot = f"{table}.{unique(fingerprint([table, cells(text)[0]]))[:6]}"
            if text:
                parts.append(Part(slot, shape, tuple(FIGURE.findall(text)), text, gap, number))
    return parts


def to_ledger(parts: Sequence[Part]) -> str:
    lines = ([part.slot, "" if part.shape == part.slot else part.shape, *part.figures] for part in parts)
    return ";".join("|".join(line).rstrip("|") for line in lines)


def from_ledger(text: str) -> list[Part]:
    lines = (line.split("|") for line in text.split(";") if line)
    return [Part(line[0], "".join(line[1:2]) or line[0], tuple(line[2:])) for line in lines]


def likeness(one: str, other: str) -> float:
    """The share of their words that two texts have in common, whatever their figures."""
    first, second = (re.findall(r"\w+", FIGURE.sub("0", text[:2000].lower())) for text in (one, other))
    return SequenceMatcher(None, first, second, autojunk=False).ratio()


def positions(source: list[str], target: list[str]) -> list[int]:
    """Where each place of `source`, and its end, falls in `target`."""
    found = []
    for _, start, end, first, last in SequenceMatcher(None, source, target, autojunk=False).get_opcodes():
        found += [min(first + offset, last) for offset in range(end - start)]
    return [*found, len(target)]
