"""Carrying people's edits into a newly generated card.

An edit is text or a YAML value that someone added, or a generated one that someone removed; a change is both.
Each card counts how often an edit was made or undone. Where the local card and the Hub's differ, the higher count is
the later word, so a paragraph deleted on one side does not come back from the other.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from hubkit.cards.document import BREAK, RULE, Card, Part, fingerprint, split_parts, to_ledger
from hubkit.cards.edits import Edits, Written, find_edits
from hubkit.cards.markdown import paragraphs

# `load_dataset` fails on a stale value here, so the files have the last word.
_MEASURED = [("dataset_info", key) for key in ("features", "splits", "download_size", "dataset_size")]


class _Item(NamedTuple):
    """A step into a list. Items are told apart by name or content, since positions shift."""

    identity: str


_Value = tuple[tuple[Any, ...], Any]  # the path, and what is there


def peoples_paragraphs(card: Card) -> list[str]:
    generated = set(card.ledger.text.split())
    return [text for text in card.paragraphs if fingerprint(text) not in generated]


def merge(new: Card, earlier: Sequence[Card]) -> Card:
    """`new` with the edits of each earlier card. Where two set the same YAML key, the first card wins."""
    text, parts = [fingerprint(paragraph) for paragraph in new.paragraphs], split_parts(new.paragraphs)
    values = {fingerprint(value): value for value in _flatten(new.metadata)}
    found = [find_edits(card, parts) for card in earlier]
    counts: dict[str, int] = {}
    for card, edits in zip(earlier, found, strict=True):
        if not card.ledger.parts:  # its edits were counted by paragraph: leave out those that another card has changed
            changed = {edit for other in earlier for edit in _changed_paragraphs(other) if edit in card.ledger.edits}
            edits.written = [one for one in edits.written if one.host is None or f"+{one.origin}" not in changed]
        for edit, count in _count_edits(card, edits, set(values)).items():
            counts[edit] = max(count, counts.get(edit, 0))
    standing = {edit for edit, count in counts.items() if count % 2}

    kept = [value for mark, value in values.items() if f"-{mark}" not in standing or value[0][:2] in _MEASURED]
    for card in reversed(earlier):
        theirs = (value for value in _flatten(card.metadata) if f"+{fingerprint(value)}" in standing)
        measured = {path[:2] for path, _ in values.values()}.intersection(_MEASURED)
        kept += [value for value in theirs if value[0][:2] not in measured]
    metadata = _unflatten(kept)
    body = _merge_text(parts, found, standing, set(text))

    generated = {"text": " ".join(text), "values": " ".join(values), "parts": to_ledger(parts), "edits": counts}
    comments = list(dict.fromkeys(line for card in earlier for line in card.comments))
    merged = Card(metadata, body, new.ledger.model_copy(update=generated), comments)
    merged.ledger.edits = dict(sorted(_count_edits(merged, find_edits(merged, parts), set()).items()))
    return merged


def _changed_paragraphs(card: Card) -> set[str]:
    return set(card.ledger.edits) - {f"+{fingerprint(text)}" for text in card.paragraphs}


def _count_edits(card: Card, edits: Edits, generated_now: set[str]) -> dict[str, int]:
    generated, present = set(card.ledger.values.split()), {fingerprint(value) for value in _flatten(card.metadata)}
    own = {*(present - generated), *(one.mark for one in edits.written)}
    added = {f"+{mark}" for mark in own if mark not in generated_now or f"+{mark}" in card.ledger.edits}
    standing = added | {f"-{mark}" for mark in (generated - present) | edits.removed}
    counts = dict.fromkeys(standing, 0) | card.ledger.edits
    return {edit: count + (count % 2 != (edit in standing)) for edit, count in counts.items()}


def _merge_text(new: list[Part], found: list[Edits], standing: set[str], generated: set[str]) -> list[str]:
    before: dict[int, list[Written]] = defaultdict(list)  # people's text, by the generated part that follows it
    removed = [f"-{part.slot}" in standing or f"-{part.table}{RULE}" in standing for part in new]
    placed = generated - {fingerprint(part.text) for part, gone in zip(new, removed, strict=True) if gone}
    for edits in found:
        for one in (one for one in edits.written if f"+{one.mark}" in standing and one.mark not in placed):
            place = one.place
            while (
                place < len(new) and new[place].table and new[place].gap != BREAK and new[place].paragraph != one.host
            ):
                place += 1  # never into the middle of a table
            before[place].append(one)
        placed.update(one.mark for one in edits.written)
    retitled = any(one.text.startswith("# ") for one in [*before[0], *before[1]])

    kept: list[tuple[str, str, int | None, str]] = []  # name, text, paragraph and usual gap
    for index in range(len(new) + 1):
        kept += [(one.mark, one.text, one.host, "\n") for one in before[index]]
        if index < len(new) and not removed[index] and not (retitled and new[index].text.startswith("# ")):
            part = new[index]
            kept.append((part.slot, part.text, part.paragraph, "\n" if part.gap == BREAK else part.gap))
    gaps = {pair: gap for edits in reversed(found) for pair, gap in edits.gaps.items()}
    body = [text for _, text, _, _ in kept[:1]]
    for (last, _, last_paragraph, _), (name, text, paragraph, gap) in pairwise(kept):
        body += [gaps.get((last, name), gap if paragraph is not None and paragraph == last_paragraph else BREAK), text]
    return paragraphs("".join(body))


def _flatten(value: Any, path: tuple[Any, ...] = ()) -> Iterator[_Value]:
    if path in (("language",), ("tags",), ("datasets",)) and not isinstance(value, list):
        value = [value]  # the Hub takes one value or a list of them
    if isinstance(value, dict) and (value or not path):
        for key, inner in value.items():
            yield from _flatten(inner, (*path, key))
    elif isinstance(value, list) and value:
        seen: dict[str, int] = defaultdict(int)
        for item in value:
            item = "no" if item is False and path == ("language",) else item  # Norwegian, unquoted
            name = _name_of(item, path)
            identity = name or fingerprint([item])
            seen[identity] += 1
            step = (*path, _Item(f"{identity} {seen[identity]}"))
            yield from _flatten(item, step) if name else [(step, item)]
    else:
        yield path, value


def _name_of(item: Any, path: tuple[Any, ...]) -> str | None:
    if not isinstance(item, dict):
        return None
    if path == ("model-index",):
        return "model"  # its name follows the repo's
    return next((str(item[key]) for key in ("config_name", "name") if key in item), None)


def _unflatten(values: list[_Value]) -> dict[str, Any]:
    root: dict[Any, Any] = {}
    for path, value in values:
        node = root
        for step, following in pairwise(path):
            inner = node.get(step)
            if not isinstance(inner, dict) or _is_list(inner) != isinstance(following, _Item):
                node[step] = {}
            node = node[step]
        node[path[-1]] = value
    return _with_lists(root)


def _is_list(node: dict[Any, Any]) -> bool:
    return isinstance(next(iter(node), None), _Item)


def _with_lists(node: Any) -> Any:
    if not isinstance(node, dict):
        return node
    inner = {key: _with_lists(value) for key, value in node.items()}
    return list(inner.values()) if _is_list(node) else inner
