"""Finding what people added to a card's text and what they removed, sentence by sentence and row by row."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from hubkit.cards.document import (
    BREAK,
    FIGURE,
    HEADER,
    RULE,
    Card,
    Part,
    cells,
    fingerprint,
    from_ledger,
    likeness,
    positions,
    split_parts,
)

_REWORDED = 0.4  # the likeness from which a person's sentence is taken to restate a generated one


class Written(NamedTuple):
    """A person's sentence or row in a generated paragraph, or a whole paragraph of their own."""

    mark: str
    text: str  # with today's figures
    place: int  # the new part that it comes before
    host: int | None  # the new paragraph that it is in
    origin: str  # a hash of the paragraph that it was in


@dataclass
class Edits:
    written: list[Written] = field(default_factory=list)
    removed: set[str] = field(default_factory=set)  # slots
    gaps: dict[tuple[str, str], str] = field(default_factory=dict)  # between neighbours in edited paragraphs
    updated: list[str] = field(default_factory=list)  # people's lines whose figures changed
    outdated: list[str] = field(default_factory=list)  # edited rows of tables that no longer have that row or column


@dataclass
class _Alignment:
    """A card's parts, by index, set against those that hubkit generated for it."""

    slots: dict[int, str] = field(default_factory=dict)  # of the generated parts
    places: dict[int, int] = field(default_factory=dict)  # of people's parts, among today's
    replaced: dict[int, Part] = field(default_factory=dict)  # what stood where one of theirs stands
    missing: dict[str, Part] = field(default_factory=dict)  # the generated parts that it lacks, by slot


def _align(old: list[Part], contents: list[tuple[str, ...]], untouched: list[bool], new: list[Part]) -> _Alignment:
    found, to_new = _Alignment(), positions([part.slot for part in old], [part.slot for part in new])
    matcher = SequenceMatcher(None, [part.content for part in old], contents, autojunk=False)
    for change, first, last, start, end in matcher.get_opcodes():
        pairs = dict(zip(range(start, end), old[first:last], strict=False))
        if change == "equal":
            found.slots |= {index: part.slot for index, part in pairs.items()}
            continue
        # A rewording takes the place of what it replaced. An addition stays with the text above it.
        place = to_new[first] if first < last or not first else min(to_new[first - 1] + 1, to_new[first])
        found.places |= dict.fromkeys(range(start, end), place)
        found.replaced |= pairs
        found.missing |= {part.slot: part for part in old[first:last]}
    for index in [index for index in found.places if untouched[index]]:  # a paragraph that was only moved
        if slot := next((slot for slot, part in found.missing.items() if part.content == contents[index]), None):
            found.slots[index] = slot
            del found.places[index], found.missing[slot]
    return found


def _take_outdated(found: _Alignment, own: list[Part], old: list[Part], now: dict[str, Part]) -> list[str]:
    """An edited row may quote what has left the data, so it goes when its table's columns or its own text change."""
    changed = {part.slot for part in old if part.slot not in now or now[part.slot].shape != part.shape}
    tables = {
        own[index].paragraph: slot.removesuffix(RULE) for index, slot in found.slots.items() if slot.endswith(RULE)
    }
    outdated = []
    for index in [index for index in found.places if own[index].paragraph in tables]:
        table, was = tables[own[index].paragraph], found.replaced.get(index)
        row = was.slot if was and was.table == table else ""
        if changed & {table + HEADER, row}:
            outdated.append(own[index].text)
            found.missing.pop(row, None)
            del found.places[index]
    return outdated


def find_edits(card: Card, new: list[Part]) -> Edits:
    """`new` is the text that hubkit generates today."""
    own, now = split_parts(card.paragraphs), {part.slot: part for part in new}
    origins = [fingerprint(paragraph) for paragraph in card.paragraphs]
    generated = set(card.ledger.text.split()) or set(_by_paragraph(new))
    untouched = [origins[part.paragraph] in generated for part in own]
    old = from_ledger(card.ledger.parts) or (_guess_parts(card, own, new) if card.ledger.text else new)
    # Without a ledger, only a whole paragraph is recognised, and nothing counts as removed.
    contents = [part.content if card.ledger.text or same else () for part, same in zip(own, untouched, strict=True)]
    found = _align(old, contents, untouched, new)
    edits = Edits(outdated=_take_outdated(found, own, old, now))
    slots, places, missing = found.slots, found.places, found.missing
    edits.removed = set(missing) if card.ledger.text else set()

    written = {index: own[index] for index in places}
    restated = _restate(written, [missing[slot] for slot in edits.removed], found.replaced, now)
    edits.updated = [text for index, (text, _) in restated.items() if text != own[index].text]
    before = ""
    for number, group in groupby(sorted([*slots, *places]), lambda index: own[index].paragraph):
        indexes = list(group)
        texts = {index: restated.get(index, (own[index].text,) * 2) for index in indexes if index in places}
        host = next((now[slots[index]].paragraph for index in indexes if slots.get(index) in now), None)
        if len(texts) == len(indexes):
            whole = ["".join(own[index].gap + pair[side] for index, pair in texts.items()) for side in (0, 1)]
            indexes, texts = indexes[:1], {indexes[0]: (whole[0].lstrip("\n"), whole[1])}
        for index in indexes:
            name = slots.get(index) or fingerprint(texts[index][1])
            if index in texts:
                edits.written.append(Written(name, texts[index][0], places[index], host, origins[number]))
            if not untouched[index] and not own[index].table:
                edits.gaps[before, name] = own[index].gap if index != indexes[0] else BREAK
            before = name
    return edits


def _restate(
    written: dict[int, Part], removed: list[Part], replaced: dict[int, Part], now: dict[str, Part]
) -> dict[int, tuple[str, str]]:
    """People's rewordings with today's figures, and with those figures blanked, which is how they are recognised."""
    candidates = []
    for old in removed:
        new = now.get(old.slot)
        for index, part in written.items() if new and len(new.figures) == len(old.figures) else ():
            if new and (shared := set(old.figures) & set(part.figures)):
                score = likeness(new.text, part.text)
                if old.table and not (part.table and cells(part.text)[0] == cells(new.text)[0]):
                    score -= 0.3  # all rows of figures look alike
                # One digit is easily the same by chance.
                in_its_place = replaced.get(index) == old and len(max(shared, key=len)) > 1
                if score >= _REWORDED or (not old.table and (len(shared) > 1 or in_its_place)):
                    candidates.append((-score - len(shared) / len(old.figures), index, old, new))
    restated, used = {}, set()
    for _, index, old, new in sorted(candidates):
        if index not in restated and old.slot not in used:
            restated[index] = _with_figures(written[index].text, old, new)
            used.add(old.slot)
    return restated


def _with_figures(text: str, old: Part, new: Part) -> tuple[str, str]:
    def neighbours(figure: re.Match[str]) -> set[str]:
        before, after = figure.string[: figure.start()].lower(), figure.string[figure.end() :].lower()
        return {f"<{word}" for word in before.split()[-1:]} | {f">{word.strip('.,')}" for word in after.split()[:1]}

    stated, today = list(FIGURE.finditer(text)), list(FIGURE.finditer(new.text))
    pairs = [
        (-len(neighbours(figure) & neighbours(today[index])), figure.start(), index)
        for figure in stated
        for index, value in enumerate(old.figures)
        if value == figure[0]
    ]
    chosen: dict[int, int] = {}
    for _, start, index in sorted(pairs):
        if start not in chosen and index not in chosen.values():
            chosen[start] = index
    return (
        FIGURE.sub(lambda figure: new.figures[chosen[figure.start()]] if figure.start() in chosen else figure[0], text),
        FIGURE.sub(lambda figure: "\0" if figure.start() in chosen else figure[0], text),
    )


def _by_paragraph(parts: list[Part]) -> dict[str, list[Part]]:
    groups = (list(group) for _, group in groupby(parts, lambda part: part.paragraph))
    return {fingerprint(" ".join(part.text for part in group)): group for group in groups}


def _guess_parts(card: Card, own: list[Part], new: list[Part]) -> list[Part]:
    """The parts of a card whose ledger, as in the first release, has only a hash of each paragraph."""
    fresh, held, marks = _by_paragraph(new), _by_paragraph(own), card.ledger.text.split()
    known, today = held | fresh, list(fresh.values())
    edited = [group for mark, group in held.items() if mark not in marks]
    names = [known[mark][0].slot if mark in known else mark for mark in marks]
    matcher = SequenceMatcher(None, names, [group[0].slot for group in today], autojunk=False)
    old: list[Part] = []
    for _, first, last, start, end in matcher.get_opcodes():
        for index in range(first, last):
            if marks[index] in known:
                old += known[marks[index]]
                continue
            # It was edited or deleted, and is different today. Its successor stands in for it.
            successors = [today[start + index - first]] if last - first == end - start else today[start:end]
            taken = {part.slot for part in old}
            pairs = [
                (_resemblance(group, copy), group, copy)
                for group in successors
                for copy in edited
                if group[0].slot not in taken
            ]
            score, group, copy = max(pairs, default=(0, [], []))
            if score >= _REWORDED:
                old += _guess_table(group, copy) if group[0].table else [_guess_sentence(part, copy) for part in group]
            elif last - first == end - start:
                old += successors[0]
    return old


def _resemblance(group: list[Part], copy: list[Part]) -> float:
    if group[0].table or copy[0].table:
        alike = likeness(group[0].text, copy[0].text) + (group[0].table == copy[0].table)
        return alike if group[0].table and copy[0].table and len(copy) > 1 else 0
    return max(likeness(part.text, other.text) for part in group for other in copy)


def _guess_sentence(part: Part, copy: list[Part]) -> Part:
    alike = [other for other in copy if len(other.figures) == len(part.figures)]
    best = max(alike, key=lambda other: likeness(part.text, other.text), default=part)
    return part._replace(figures=best.figures) if likeness(part.text, best.text) >= 0.7 else part


def _guess_table(table: list[Part], copy: list[Part]) -> list[Part]:
    """A row that cannot be told from one that has left the table counts as edited and outdated."""
    rows, name = defaultdict(list), table[0].table
    for row in table[2:]:
        rows[cells(row.text)[0]].append(row)
    old = [
        table[0] if table[0].shape == copy[0].shape else table[0]._replace(shape="?"),
        copy[1]._replace(slot=name + RULE),
    ]
    for index, row in enumerate(copy[2:]):
        same = [other for other in rows.pop(cells(row.text)[0], []) if len(other.figures) == len(row.figures)]
        known = same and (same[0].figures or same[0].shape == row.shape)
        old.append(same[0]._replace(figures=row.figures) if known else Part(f"{name}.{index}", "?", ()))
    return old
