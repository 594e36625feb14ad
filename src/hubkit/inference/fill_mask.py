"""`hubkit fill-mask`: whole words for the gaps of a sentence, however many pieces the tokenizer cuts them into."""

import math
import unicodedata
from collections.abc import Callable, Iterator, Sequence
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
SPARE_BEAMS = 2
STAND_IN = "x"  # a placeholder in an unfilled gap, so that its neighbours are tokenized as around a word

Words = tuple[str, ...]
Speller = Callable[[list[int], bool], str | None]
Known = dict[tuple[tuple[int, ...], tuple[int, ...]], float]  # log-probabilities, by a sentence's ids and positions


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
        ranked = _best(_score(scorer, parts, targets, {}, refuse_unknown=True))
    else:
        ranked = [((), 0.0)]
        for _ in parts[1:]:
            ranked = _fill_next_gap(scorer, parts, [words for words, _ in ranked], settings)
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


def _best(scores: dict[Words, float]) -> list[tuple[Words, float]]:
    return sorted(scores.items(), key=lambda pair: -pair[1])


def _fill_next_gap(
    scorer: Scorer, parts: Sequence[str], beginnings: Sequence[Words], settings: FillSettings
) -> list[tuple[Words, float]]:
    """One beam search for each number of pieces, all in step, with branch and bound.

    Each further piece can only lower a word's probability, so a beginning that is already less likely than the last
    of the best whole words is dropped.
    """
    spell = _speller(scorer, before=parts[len(beginnings[0])])
    searches = [
        _Search(words, pieces, first_gap(scorer, parts, words, pieces), [(0.0, [])])
        for pieces in range(1, settings.max_pieces + 1)
        for words in beginnings
    ]
    scores: dict[Words, float] = {}
    floor = -math.inf
    for length in range(1, settings.max_pieces + 1):
        queries = [search.query(ids) for search in searches for _, ids in search.beam]
        likeliest = iter(scorer.likeliest(queries, PIECES_CONSIDERED, floor))
        known: Known = {}
        proposed = []
        for search in (search for search in searches if search.pieces == length):
            search.extend(likeliest, floor, spell, settings.top + SPARE_BEAMS)
            for value, ids in search.beam:
                known[search.filled(ids), tuple(search.gap.hidden[:length])] = value
                proposed.append((*search.words, spell(ids, True) or ""))
        scores |= _score(scorer, parts, [words for words in proposed if words not in scores], known)
        floor = _best(scores)[settings.top - 1][1] if len(scores) >= settings.top else floor
        searches = [search for search in searches if search.pieces > length]
        for search in searches:
            search.extend(likeliest, floor, spell, settings.top + SPARE_BEAMS)
    return _best(scores)[: settings.top]


@dataclass
class _Search:
    """For the word of so many pieces that follows `words`."""

    words: Words
    pieces: int
    gap: Query
    beam: list[tuple[float, list[int]]]  # log-probability, pieces so far

    def filled(self, ids: list[int]) -> tuple[int, ...]:
        start = self.gap.hidden[0]
        return (*self.gap.ids[:start], *ids, *self.gap.ids[start + len(ids) :])

    def query(self, ids: list[int]) -> Query:
        return Query(self.filled(ids), self.gap.content, self.gap.hidden[len(ids) :])

    def extend(self, likeliest: Iterator[list[tuple[int, float]]], floor: float, spell: Speller, width: int) -> None:
        """By one piece. It takes one answer from `likeliest` for each entry of the beam."""
        longer = [
            (value + added, [*ids, token])
            for value, ids in self.beam
            for token, added in next(likeliest)
            if value + added >= floor
        ]
        ranked = sorted(longer, reverse=True)
        possible = ((value, ids) for value, ids in ranked if spell(ids, len(ids) == self.pieces) is not None)
        self.beam = list(islice(possible, width))


def _score(
    scorer: Scorer, parts: Sequence[str], candidates: Sequence[Words], known: Known, refuse_unknown: bool = False
) -> dict[Words, float]:
    """Score each candidate as the tokenizer cuts it inside the sentence, which may not be as it was proposed."""
    scores, groups = {}, {}
    for words in candidates:
        ids, content, gaps = _layout(scorer, parts, words, 1)
        own = tuple(position for gap in gaps[: len(words)] for position in gap)
        if not all(gaps) or any(ids[position] == scorer.tokenizer.unk_token_id for position in own):
            if refuse_unknown:
                raise HubkitError(
                    "The tokenizer of {name} cannot spell {words}: leave that target out.",
                    scorer.name,
                    repr(" ".join(words)),
                )
        elif (tuple(ids), own) in known:
            scores[words] = known[tuple(ids), own]
        else:
            groups[words] = chain(ids, content, own)
    return scores | dict(zip(groups, scorer.shared_sums(list(groups.values())).tolist(), strict=True))


def _speller(scorer: Scorer, before: str) -> Speller:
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
