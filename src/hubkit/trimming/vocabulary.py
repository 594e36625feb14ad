"""Choosing some of a tokenizer's tokens, and making the tokenizer that has only those.

A text whose tokens are all kept is cut as before: unigram's best cut and WordPiece's longest match are still on
offer, and BPE keeps each merge that leads to a kept token.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from hubkit.core.errors import HubkitError
from hubkit.trimming.settings import TrimSettings

_BYTE = re.compile(r"<0x[0-9A-F]{2}>")


class Vocabulary:
    def __init__(self, tokenizer: Tokenizer, name: str) -> None:
        self._parts, self.ids = json.loads(tokenizer.to_str()), tokenizer.get_vocab()
        self._model, self._name = self._parts["model"], name
        self.kind: str = self._model["type"].lower()
        if self.kind not in ("unigram", "wordpiece", "bpe"):
            raise HubkitError(
                "{name} does not cut words into pieces, so it could not spell a dropped one: use it whole.", name
            )
        self._prefix = self._model.get("continuing_subword_prefix") or ""
        self._merged_from: dict[int, list[int]] = defaultdict(list)
        for pair in self._model.get("merges", []):
            self._merged_from[self._merged(*pair)] += [self.ids[part] for part in pair]

    def _merged(self, left: str, right: str) -> int:
        return self.ids[left + right[len(self._prefix) :]]

    def choose(self, counts: np.ndarray, needed: Iterable[int], settings: TrimSettings) -> list[int]:
        """The ids to keep, in their old order, which tells nothing of how often the corpus uses each."""
        kept = self._with_parts({*needed, *self._alphabet()} & {*self.ids.values()}, set())
        most = settings.vocab_size or len(self.ids)
        if len(kept) > most:
            raise HubkitError(
                "{name} needs {count:,} tokens for its characters and special tokens alone: "
                "raise the setting vocab_size.",
                self._name,
                len(kept),
            )
        for token in np.argsort(-counts, kind="stable")[: (counts >= settings.min_count).sum()].tolist():
            more = self._with_parts([token], kept)
            if len(kept) + len(more) <= most:
                kept |= more
        return sorted(kept)

    def _alphabet(self) -> set[int]:
        """What stays whatever the corpus holds, so that any text can still be spelt."""
        if self.kind == "bpe":
            letters = {token for token in self.ids.values() if token not in self._merged_from}
        else:
            letters = {
                token
                for text, token in self.ids.items()
                if len(text.removeprefix(self._prefix)) <= 1 or _BYTE.fullmatch(text)
            }
        unknown = self.ids.get(self._model.get("unk_token"), self._model.get("unk_id"))
        added = (self.ids[token["content"]] for token in self._parts["added_tokens"])
        return {*letters, *added, *([] if unknown is None else [unknown])}

    def _with_parts(self, tokens: Iterable[int], kept: set[int]) -> set[int]:
        """The tokens and all that they are merged from, less those already kept."""
        found, waiting = set(), list(tokens)
        while waiting:
            token = waiting.pop()
            if token not in found and token not in kept:
                found.add(token)
                waiting += self._merged_from.get(token, [])
        return found

    def only(self, kept: list[int]) -> Tokenizer:
        new, model = {old: number for number, old in enumerate(kept)}, dict(self._model)
        if self.kind == "unigram":
            model["vocab"] = [piece for token, piece in enumerate(model["vocab"]) if token in new]
            model["unk_id"] = new.get(model["unk_id"])
        else:
            model["vocab"] = {text: new[token] for text, token in model["vocab"].items() if token in new}
        if self.kind == "bpe":
            model["merges"] = [pair for pair in model["merges"] if self._merged(*pair) in new]
        changed = {
            "model": model,
            "added_tokens": [{**token, "id": new[self.ids[token["content"]]]} for token in self._parts["added_tokens"]],
            "post_processor": _renumbered(self._parts["post_processor"] or {}, new) or None,
            "padding": None,
            "truncation": None,
        }
        return Tokenizer.from_str(json.dumps(self._parts | changed))


def _renumbered(processor: dict[str, Any], new: dict[int, int]) -> dict[str, Any]:
    """The step that frames a text names its tokens by id."""
    changed: dict[str, Any] = {
        role: [processor[role][0], new[processor[role][1]]] for role in ("cls", "sep") if role in processor
    }
    if "special_tokens" in processor:
        changed["special_tokens"] = {
            name: {**special, "ids": [new[token] for token in special["ids"]]}
            for name, special in processor["special_tokens"].items()
        }
    if "processors" in processor:
        changed["processors"] = [_renumbered(step, new) for step in processor["processors"]]
    return processor | changed
