"""`hubkit fill-mask`: whole words for the gaps of a sentence, however many pieces the tokenizer cuts them into."""

import math
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from hubkit.core.artifact import StrPath
from hubkit.core.display import Rows
from hubkit.core.errors import HubkitError
from hubkit.inference.score import MASK, REPLACEMENT_CHARACTER, tidy
from hubkit.inference.scorer import Query, Scorer, Span, chain
from hubkit.inference.settings import FillSettings
from hubkit.models.hardware import isolated

MAX_MASKS = 8
PIECES_CONSIDERED = 1000  # at each step, before those that cannot be part of a word are left out
STAND_IN = "x"  # holds a gap open, so that the text around it is cut as it is around a word

Words = tuple[str, ...]


@dataclass(frozen=True)
class Filled:
    word: str  # with several masks, their words with a space between
    probability: float  # of all its pieces, given that there are so many
    sentence: str


@isolated()
def fill_mask(model: StrPath | Scorer, text: str, **options: Any) -> list[Filled]:
    """The likeliest words for each `<mask>` or `[MASK]` of `text`, or the probabilities of `targets`."""
    settings = FillSettings.parse(options)
    parts = MASK.split(tidy(text))
    if not 1 <= len(parts) - 1 <= MAX_MASKS:
        raise HubkitError(
            "The text must have from 1 to {limit} gaps and has {count}: "
            "write <mask> where a word is missing, as in 'Vivo en <mask>.'",
            MAX_MASKS,
            len(parts) - 1,
        )
    targets = [_one_for_each_gap(tidy(target), len(parts) - 1) for target in settings.targets]
    scorer = Scorer.open(model)
    if scorer.causal:
        raise HubkitError(
            "{name} is causal and has no mask token, so it cannot fill gaps: "
            "use `hubkit generate`, or compare whole sentences with `hubkit score`.",
            scorer.name,
        )
    if targets:
        ranked = _rank(scorer, parts, targets, refuse_unknown=True)
    else:
        ranked = [((), 0.0)]
        for _ in parts[1:]:
            proposed = [(*words, word) for words, _ in ranked for word in _propose(scorer, parts, words, settings)]
            ranked = _rank(scorer, parts, proposed, refuse_unknown=False)[: settings.top]
    return Rows(Filled(" ".join(words), math.exp(value), _write(parts, words)[0]) for words, value in ranked)


def first_gap(scorer: Scorer, parts: Sequence[str], words: Words = (), pieces: int = 1) -> Query:
    """Ask for the first gap that `words` leave open, as `pieces` masks. Each later gap is one mask."""
    if scorer.causal:  # it is asked what follows the words before the gap
        before = scorer.encode([parts[0].rstrip()])[0]
        return Query(before.ids, before.content, [len(before.ids)])
    ids, content, gaps = _layout(scorer, parts, words, pieces)
    return Query(ids, content, [position for gap in gaps[len(words) :] for position in gap])


def _one_for_each_gap(target: str, gaps: int) -> Words:
    words = (target,) if gaps == 1 else tuple(target.split())
    if len(words) != gaps:
        raise HubkitError(
            "The text has {count} [mask|masks], so the target {target} must be {count} [word|words].",
            gaps,
            repr(target),
        )
    return words


def _write(parts: Sequence[str], words: Words) -> tuple[str, list[Span]]:
    text, spans = parts[0], []
    for index, part in enumerate(parts[1:]):
        word = words[index] if index < len(words) else STAND_IN
        spans.append((len(text), len(text) + len(word)))
        text += word + part
    return text, spans


def _layout(scorer: Scorer, parts: Sequence[str], words: Words, pieces: int) -> tuple[list[int], range, list[range]]:
    """The ids of the sentence with `words` in its first gaps and masks in the rest, and where each gap is."""
    text, spans = _write(parts, words)
    sentence = scorer.encode([text])[0]
    ids: list[int] = []
    gaps, copied = [], 0
    for index, span in enumerate(spans):
        positions = [position for position in sentence.positions(span) if position >= copied]
        ids += sentence.ids[copied : positions[0] if positions else copied]
        if index < len(words):
            filling = [sentence.ids[position] for position in positions]
        else:
            filling = [scorer.tokenizer.mask_token_id] * (pieces if index == len(words) else 1)
        gaps.append(range(len(ids), len(ids) + len(filling)))
        ids += filling
        copied = positions[-1] + 1 if positions else copied
    ids += sentence.ids[copied:]
    return ids, range(sentence.content.start, sentence.content.stop + len(ids) - len(sentence.ids)), gaps


def _rank(
    scorer: Scorer, parts: Sequence[str], candidates: Sequence[Words], *, refuse_unknown: bool
) -> list[tuple[Words, float]]:
    """Score each candidate as the tokenizer cuts it inside the sentence, never as it is cut alone."""
    groups = {}
    for words in candidates:
        ids, content, gaps = _layout(scorer, parts, words, 1)
        own = [position for gap in gaps[: len(words)] for position in gap]
        if all(gaps) and all(ids[position] != scorer.tokenizer.unk_token_id for position in own):
            groups[words] = chain(ids, content, own)
        elif refuse_unknown:
            raise HubkitError(
                "The tokenizer of {name} cannot spell {words}: leave that target out.",
                scorer.name,
                repr(" ".join(words)),
            )
    return sorted(zip(groups, scorer.sums(list(groups.values())).tolist(), strict=True), key=lambda pair: -pair[1])


def _propose(scorer: Scorer, parts: Sequence[str], words: Words, settings: FillSettings) -> list[str]:
    """Words for the next gap: one beam search for each number of pieces."""
    spell = _speller(scorer, before=parts[len(words)])
    found = []
    for pieces in range(1, settings.max_pieces + 1):
        gap = first_gap(scorer, parts, words, pieces)
        start = gap.hidden[0]
        beam: list[tuple[float, list[int]]] = [(0.0, [])]
        for step in range(pieces):
            queries = [
                Query([*gap.ids[:start], *ids, *gap.ids[start + step :]], gap.content, gap.hidden[step:])
                for _, ids in beam
            ]
            longer = [
                (value + added, [*ids, token])
                for (value, ids), best in zip(beam, scorer.likeliest(queries, PIECES_CONSIDERED), strict=True)
                for token, added in best
            ]
            possible = (
                entry for entry in sorted(longer, reverse=True) if spell(entry[1], step == pieces - 1) is not None
            )
            beam = list(islice(possible, settings.top + 2))
        found += [word for _, ids in beam if (word := spell(ids, True))]
    return found


def _speller(scorer: Scorer, before: str) -> Callable[[list[int], bool], str | None]:
    """A function from pieces to the word that they spell or begin, or None where they make no single word."""
    decode, special = scorer.tokenizer.backend_tokenizer.decode, set(scorer.tokenizer.all_special_ids)
    # Decoders drop the space at the start of a text, so the pieces are decoded after another word.
    lead = scorer.tokenizer("a", add_special_tokens=False)["input_ids"]
    lead_length = len(decode(lead, skip_special_tokens=False))

    def spell(ids: list[int], whole: bool) -> str | None:
        if special.intersection(ids):
            return None
        text = decode(lead + ids, skip_special_tokens=False)[lead_length:]
        if before.endswith(" ") and not text.startswith(" "):
            return None
        word = text.removeprefix(" ") if whole else text.removeprefix(" ").rstrip(REPLACEMENT_CHARACTER)
        is_word = all(unicodedata.category(character)[0] in "LMN" for character in word)
        return unicodedata.normalize("NFC", word) if is_word and (word or not whole) else None

    return spell
