"""A card's parts: YAML, paragraphs, sentences and rows, and a closing comment that tells hubkit's from people's."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from pydantic import BaseModel, Field, ValidationError

from hubkit.cards.markdown import fenced, is_code, paragraphs
from hubkit.core.errors import HubkitError
from hubkit.core.measures.about import About
from hubkit.core.messages import msg
from hubkit.core.text_files import read_text

MAX_BYTES = 5_000_000
MAX_DEPTH = 30
MAX_VALUES = 500_000

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|\Z)", re.DOTALL)
_LEDGER = re.compile(r"^<!-- hubkit \(keep this line[^{\n]*(\{.*\}) -->[ \t]*$", re.MULTILINE)
_LEDGER_NOTE = "keep this line: it is how your edits survive"
UNREADABLE_FENCE = "yaml unreadable"

FastLoader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)

BREAK = "\n\n"
HEADER, RULE = ".h", ".r"  # how the slots of a table's first two lines end

FIGURE = re.compile(r"(?<![\w-])\d+(?:[.,\u00a0]\d+)*(?: (?:[kMG]?B|h|min|s))?(?!\w)")
_BETWEEN_SENTENCES = re.compile(r"((?<=[.!?…])\s+|\n(?=[-*+] ))")
_CELL_BORDER = re.compile(r"(?<!\\)\|")


class Ledger(BaseModel):
    repo_id: str | None = Field(default=None, pattern=r"^[A-Za-z0-9_./-]+$")
    about: About | None = None  # a person's answers, where there is no manifest to hold them
    text: str = ""  # a hash of each paragraph that hubkit generated, in order
    values: str = ""  # the same for each value of the YAML
    parts: str = ""  # the slot, shape and figures of each generated sentence and table row
    answers: dict[str, int] = {}  # how often each answer was given or taken back
    edits: dict[str, int] = {}  # how often each edit was made or undone: odd while it stands


@dataclass(frozen=True)
class Card:
    metadata: dict[str, Any]
    paragraphs: list[str]
    ledger: Ledger = field(default_factory=Ledger)
    comments: list[str] = field(default_factory=list)  # of the YAML
    problem: str | None = None  # why the YAML could not be read; it is then the first paragraph


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _represent_text(dumper: yaml.SafeDumper, text: str) -> yaml.ScalarNode:
    # One line for each value, and quotes wherever YAML 1.2 would see a number that YAML 1.1 does not.
    quoted = not text.isprintable() or re.fullmatch(r"[-+.]?\d[\da-fA-Fxo_.+-]*", text)
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style='"' if quoted else None)


_Dumper.add_representer(str, _represent_text)


def dump_yaml(value: Any) -> str:
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10**9)


def read_card(path: Path) -> Card | None:
    size = path.stat().st_size if path.is_file() else 0
    if size > MAX_BYTES:
        raise HubkitError(
            "{path} is over the {limit} MB limit for a card: move the long part to a file.", path, MAX_BYTES // 10**6
        )
    return parse_card(read_text(path)) if size else None


def parse_card(text: str) -> Card:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    ledger = Ledger()
    for line in _LEDGER.finditer(text):
        try:
            ledger = Ledger.model_validate_json(line[1])
        except ValidationError:
            continue  # without it, all that differs from the new card counts as a person's
    text = _LEDGER.sub("", text)
    front = _FRONT_MATTER.match(text)
    if front is None:
        return Card({}, paragraphs(text), ledger)
    source, body = front[1] or "", paragraphs(text[front.end() :])
    try:
        metadata = _load(source)
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or msg(error)
        problem = msg("line {line}: {problem}", mark.line + 2, problem) if mark else problem
        kept = fenced(source, UNREADABLE_FENCE)
        return Card({}, [kept, *body], ledger.model_copy(update={"values": ""}), problem=problem)
    return Card(metadata, body, ledger, [line for line in source.split("\n") if line.startswith("#")])


def _load(source: str) -> dict[str, Any]:
    """As YAML 1.1, which is how the Hub's client reads it."""
    depth = 0
    for event in yaml.parse(source, Loader=FastLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise ValueError(msg("it is nested deeper than the limit of {limit} levels", MAX_DEPTH))
    metadata = yaml.load(source, Loader=FastLoader) or {}
    if not isinstance(metadata, dict):
        raise ValueError(msg("it must hold `key: value` lines"))
    if any(count > MAX_VALUES for count, _ in enumerate(walk(metadata))):
        raise ValueError(msg("it holds more than the limit of {limit:,} values", MAX_VALUES))
    return metadata


def walk(value: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[tuple[Any, ...], Any]]:
    """Every value at any depth, with the keys that lead to it."""
    if len(path) > MAX_DEPTH:
        raise ValueError(msg("its aliases nest deeper than the limit of {limit} levels", MAX_DEPTH))
    yield path, value
    if isinstance(value, dict | list | tuple):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from walk(inner, (*path, key))


def card_text(card: Card) -> str:
    front = "".join(f"{comment}\n" for comment in card.comments) + (dump_yaml(card.metadata) if card.metadata else "")
    fields = card.ledger.model_dump_json(exclude_defaults=True).replace("<", r"\u003c").replace(">", r"\u003e")
    ledger = f"<!-- hubkit ({_LEDGER_NOTE}) {fields} -->"
    return "\n\n".join([*([f"---\n{front}---"] if front else []), *card.paragraphs, ledger]) + "\n"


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
