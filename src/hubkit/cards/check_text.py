"""What can be wrong in a card's text: placeholders, missing images, and figures that the manifest does not give."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from urllib.parse import unquote

from hubkit.cards.document import Card, walk
from hubkit.cards.findings import Findings
from hubkit.cards.markdown import is_code
from hubkit.cards.merge import peoples_paragraphs

STOCK_PLACEHOLDER = r"\[?(?:More Information Needed|Needs More Information)\]?|\[Más información necesaria\]"
# A bare TODO inside a sentence is Spanish for "all".
PLACEHOLDER = re.compile(
    rf"{STOCK_PLACEHOLDER}|(?im:^more information needed$|lorem ipsum)|\b(?:TBD|FIXME)\b|"
    r"\bTODO:|[\[(<]TODO\b|(?:^|: )TODO\.?$|\{\{ ?[a-z_][^{}\n]{0,80}\}\}",
    re.MULTILINE,
)
_NUMBER = re.compile(r"\d+(?:[.,\u00a0]\d+)*")
_IMAGE = re.compile(r"!\[[^\[\]\n]*\]\(([^()\s:]+)\)")
_QUOTING_KEYS = ("widget", "dataset_info", "model-index")
_SAME_SENTENCE = 0.8  # the share of a generated sentence's words that an edited copy of it still has


def check_text(card: Card, file: str, folder: Path | None, findings: Findings) -> None:
    # Generated paragraphs quote the corpus, where any words may occur.
    written = [paragraph for paragraph in peoples_paragraphs(card) if not is_code(paragraph)]
    described = {key: value for key, value in card.metadata.items() if key not in _QUOTING_KEYS}
    text = "\n".join(
        [*written, *(value for _, value in walk(described) if isinstance(value, str) and PLACEHOLDER.match(value))]
    )
    if found := PLACEHOLDER.findall(re.sub(r"`[^`\n]+`", "", text)):
        findings.block("placeholder", file, count=len(found), first=found[0].lstrip(": "))
    for image in _IMAGE.findall("\n".join(paragraph for paragraph in card.paragraphs if not is_code(paragraph))):
        if folder and not (folder / unquote(image)).is_file():
            findings.note("image", file, name=image)


def check_figures(card: Card, fresh: Card, file: str, findings: Findings) -> None:
    """Compare a card with the one that its manifest gives now."""
    true_lines = dict.fromkeys(_lines(fresh.paragraphs))
    true_numbers = set(_NUMBER.findall("\n".join(fresh.paragraphs)))
    edited = set(peoples_paragraphs(card))
    for paragraph in card.paragraphs:
        for place, line in _lines([paragraph]):
            numbers = _NUMBER.findall(line)
            if not numbers or (place, line) in true_lines:
                continue
            alike = [true for true_place, true in true_lines if true_place == place and _is_copy(line, true)]
            if alike and all(_contradicts(numbers, _NUMBER.findall(true)) for true in alike):
                findings.block("figure" if paragraph in edited else "outdated", file, says=line, true=alike[0])
            elif paragraph not in edited and not true_numbers.issuperset(numbers):
                findings.block("unfounded", file, says=line)


def _lines(paragraphs: list[str]) -> Iterator[tuple[str, str]]:
    """Each line, with what identifies it where it is the row of a table: the header and its first cell."""
    for paragraph in paragraphs:
        lines = [] if is_code(paragraph) else paragraph.split("\n")
        for line in lines:
            place = f"{lines[0]}{line.split('|')[1]}" if line.startswith("|") else ""
            yield "".join(place.split()), line


def _is_copy(line: str, true: str) -> bool:
    if line.startswith("|"):
        return True
    words, true_words = (re.findall(r"\w+", _NUMBER.sub("0", text[:2000])) for text in (line, true))
    matching = SequenceMatcher(None, words, true_words, autojunk=False).get_matching_blocks()
    return len(true_words) > 4 and sum(block.size for block in matching) >= _SAME_SENTENCE * len(true_words)


def _contradicts(numbers: list[str], true: list[str]) -> bool:
    """A figure may be added or left out, but not put in the place of another."""
    said, measured = ([re.sub(r"\D", "", number) for number in found] for found in (numbers, true))
    changes = {change for change, *_ in SequenceMatcher(None, said, measured, autojunk=False).get_opcodes()}
    return "replace" in changes or changes >= {"insert", "delete"}
