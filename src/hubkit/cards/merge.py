"""Carrying people's edits into a newly generated card.

An edit is a paragraph or a YAML value that someone added, or a generated one that someone removed; a change is both.
Each card counts how often an edit was made or undone. Where the local card and the Hub's differ, the higher count is
the later word, so a paragraph deleted on one side does not come back from the other.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any, NamedTuple

from hubkit.cards.document import Card

# `load_dataset` fails on a stale value here, so the files have the last word.
_MEASURED = [("dataset_info", key) for key in ("features", "splits", "download_size", "dataset_size")]


class _Item(NamedTuple):
    """A step into a list. Items are told apart by name or content, since positions shift."""

    identity: str


_Value = tuple[tuple[Any, ...], Any]  # the path, and what is there


def fingerprint(value: object) -> str:
    text = " ".join(value.split()) if isinstance(value, str) else repr(value)
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]


def peoples_paragraphs(card: Card) -> list[str]:
    generated = set(card.ledger.text.split())
    return [text for text in card.paragraphs if fingerprint(text) not in generated]


def merge(new: Card, earlier: Sequence[Card]) -> Card:
    """`new` with the edits of each earlier card. Where two set the same YAML key, the first card wins."""
    text = [fingerprint(paragraph) for paragraph in new.paragraphs]
    values = {fingerprint(value): value for value in _flatten(new.metadata)}
    counts: dict[str, int] = {}
    for card in earlier:
        for edit, count in _count_edits(card, {*text, *values}).items():
            counts[edit] = max(count, counts.get(edit, 0))
    standing = {edit for edit, count in counts.items() if count % 2}

    kept = [value for mark, value in values.items() if f"-{mark}" not in standing or value[0][:2] in _MEASURED]
    for card in reversed(earlier):
        theirs = (value for value in _flatten(card.metadata) if f"+{fingerprint(value)}" in standing)
        measured = {path[:2] for path, _ in values.values()}.intersection(_MEASURED)
        kept += [value for value in theirs if value[0][:2] not in measured]
    metadata = _unflatten(kept)
    body = _merge_text(new.paragraphs, text, earlier, standing)

    ledger = new.ledger.model_copy(update={"text": " ".join(text), "values": " ".join(values), "edits": counts})
    ledger.edits = dict(sorted(_count_edits(Card(metadata, body, ledger), set()).items()))
    return Card(metadata, body, ledger, list(dict.fromkeys(line for card in earlier for line in card.comments)))


def _count_edits(card: Card, generated_now: set[str]) -> dict[str, int]:
    generated = {*card.ledger.text.split(), *card.ledger.values.split()}
    present = {fingerprint(part) for part in [*card.paragraphs, *_flatten(card.metadata)]}
    added = {f"+{mark}" for mark in present - generated if mark not in generated_now or f"+{mark}" in card.ledger.edits}
    standing = added | {f"-{mark}" for mark in generated - present}
    counts = dict.fromkeys(standing, 0) | card.ledger.edits
    return {edit: count + (count % 2 != (edit in standing)) for edit, count in counts.items()}


def _merge_text(new: list[str], marks: list[str], earlier: Sequence[Card], standing: set[str]) -> list[str]:
    before: dict[int, list[str]] = defaultdict(list)  # people's paragraphs, by the generated one that follows them
    placed = set(marks)
    for card in earlier:
        old, own = card.ledger.text.split() or marks, [fingerprint(text) for text in card.paragraphs]
        to_new = _positions(old, marks)
        for change, first, last, start, end in SequenceMatcher(None, old, own, autojunk=False).get_opcodes():
            # A rewording takes the place of what it replaced. An addition stays with the paragraph above it.
            place = to_new[first] if first < last or not first else min(to_new[first - 1] + 1, to_new[first])
            written = zip(own[start:end], card.paragraphs[start:end], strict=True) if change != "equal" else []
            before[place] += [text for mark, text in written if f"+{mark}" in standing and mark not in placed]
        placed.update(own)
    retitled = any(text.startswith("# ") for text in [*before[0], *before[1]])
    body = []
    for index, (mark, text) in enumerate(zip(marks, new, strict=True)):
        body += before[index]
        if f"-{mark}" not in standing and not (retitled and text.startswith("# ")):
            body.append(text)
    return body + before[len(new)]


def _positions(source: list[str], target: list[str]) -> list[int]:
    """Where each place of `source`, and its end, falls in `target`."""
    positions = []
    for _, start, end, first, last in SequenceMatcher(None, source, target, autojunk=False).get_opcodes():
        positions += [min(first + offset, last) for offset in range(end - start)]
    return [*positions, len(target)]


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
