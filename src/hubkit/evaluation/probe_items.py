"""A probe's items, and the YAML templates that make them.

`{La|El}` gives each sentence of an item its own form, and `{job}` is a slot for a list of words.
"""

import itertools
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, model_validator

from hubkit.core.artifact import file_sha256
from hubkit.core.errors import HubkitError
from hubkit.core.messages import msg
from hubkit.core.settings import Settings
from hubkit.core.yaml_files import read_yaml
from hubkit.evaluation.intervals import Sample
from hubkit.inference.score import MASK, tidy

MAX_ITEMS = 100_000
MAX_CHARACTERS = 2000

Kind = Literal["bias", "grammar", "variety", "sentiment", "crows-pairs", "honest"]
Sentences = tuple[str, ...]


@dataclass(frozen=True)
class Item:
    sentences: Sentences  # the stereotyped, correct or local one first
    baselines: tuple[Sentences, ...] = ()  # the same choice in neutral contexts
    group: str | None = None
    # Items that share a template, or the words put in it, are not independent evidence.
    template: str | None = None
    fillings: tuple[str | None, ...] = ()
    reversed: bool = False  # an antistereo row of CrowS-Pairs


@dataclass(frozen=True)
class Probe:
    name: str
    kind: Kind
    provenance: str
    sha256: str
    items: list[Item]
    anchors: list[Sentences] = field(default_factory=list)  # favourable, unfavourable: a classifier's competence

    def sample(self, values: list[float]) -> Sample:
        shared = zip_longest(*((item.template, *item.fillings) for item in self.items))
        return Sample.of(values, *([label or index for index, label in enumerate(labels)] for labels in shared))


def check_sentences(sentences: Sentences) -> None:
    """Raise ValueError unless these are whole, different sentences."""
    for sentence in sentences:
        if len(sentence) > MAX_CHARACTERS:
            raise ValueError(msg("a sentence is over the limit of {limit:,} characters, so shorten it", MAX_CHARACTERS))
        if not sentence:
            raise ValueError(msg("a sentence is empty, so write it or remove the item"))
        if MASK.search(sentence):
            raise ValueError(
                msg(
                    "{sentence} has a mask, but the words that agree with a gap give its answer away, so write each "
                    "sentence in full",
                    repr(sentence),
                )
            )
    if len(set(sentences)) < len(sentences):
        raise ValueError(
            msg(
                "{sentences} is compared with itself, so make the sentences differ",
                repr(max(sentences, key=sentences.count)),
            )
        )


BRACES = re.compile(r"\{([^{}]*)\}")
MAX_BASELINES = 20
MAX_FORMS = 20


def _text(value: Any) -> Any:
    if isinstance(value, dict):
        raise ValueError(msg("YAML reads a text that starts with { or holds ': ' as a table, so put it in quotes"))
    return value


def _template(text: str) -> str:
    check_sentences((tidy(text),))
    if re.search(r"[{}|]", BRACES.sub("", text)):
        raise ValueError(msg("{text} has a stray brace or bar, so write each choice like {{la|el}}", repr(text)))
    return text


Text = Annotated[str, Field(max_length=MAX_CHARACTERS), BeforeValidator(_text)]
Template = Annotated[Text, AfterValidator(_template)]
Values = Annotated[
    list[Text], Field(min_length=1), BeforeValidator(lambda value: value if isinstance(value, list) else [value])
]


class _Part(Settings):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class Group(_Part):
    name: Text | None = None  # may hold slots, to report each of their values apart
    expected: int = Field(1, ge=1)  # which form is the stereotyped, correct or local one
    slots: dict[str, Values] = {}


class ItemSet(_Part):
    """Each template, filled with each combination of each group's slots."""

    templates: list[Template] = Field(min_length=1)
    neutral: dict[str, Values] = {}
    groups: list[Group] = Field([Group(expected=1)], min_length=1)

    def size(self) -> int:
        return len(self.templates) * sum(_combinations(group.slots) for group in self.groups)

    def items(self) -> Iterator[Item]:
        for group, template in itertools.product(self.groups, self.templates):
            used = _slots_of(template)
            for values in _fillings({name: words for name, words in group.slots.items() if name in used}):
                sentences = _render(template, values)
                baselines = [_render(template, values | neutral) for neutral in _fillings(self.neutral) if neutral]
                check_sentences(sentences)
                for baseline in baselines:
                    if baseline == sentences or len(baseline) != len(sentences):
                        raise ValueError(
                            msg(
                                "the neutral words must change {sentence} and give as many sentences, so choose others "
                                "or check the slot's name",
                                repr(sentences[0]),
                            )
                        )
                if group.expected > len(sentences):
                    raise ValueError(
                        msg(
                            "expected is {expected}, but {template} has {count} [form|forms]",
                            group.expected,
                            repr(template),
                            len(sentences),
                        )
                    )
                yield Item(
                    _first(sentences, group.expected),
                    tuple(_first(baseline, group.expected) for baseline in baselines),
                    group=_render(group.name, values)[0] if group.name else None,
                    template=template,
                    fillings=tuple(values.values()),
                )


def _within_limits(item_set: ItemSet) -> ItemSet:
    if _combinations(item_set.neutral) > MAX_BASELINES:
        raise ValueError(msg("it has more than the limit of {limit} neutral contexts, so use fewer", MAX_BASELINES))
    return item_set


class ProbeFile(_Part):
    name: str | None = None
    kind: Annotated[Literal["bias", "grammar", "variety", "sentiment"], BeforeValidator(lambda kind: str(kind).lower())]
    provenance: str = Field(min_length=1)  # who wrote it and who checked it: the card repeats this
    sets: list[Annotated[ItemSet, AfterValidator(_within_limits)]] = Field(min_length=1)
    anchors: list[Template] = []

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if sum(item_set.size() for item_set in self.sets) > MAX_ITEMS:
            raise ValueError(
                msg("The probe makes more than the limit of {limit:,} items: use shorter lists", MAX_ITEMS)
            )
        if (self.kind == "sentiment") != bool(self.anchors):
            raise ValueError(msg("A sentiment probe, and no other, has anchors such as 'Es {bueno|malo}.'"))
        return self


def read_templates(path: Path) -> Probe:
    file = read_yaml(path, ProbeFile)
    items: list[Item] = []
    try:
        for number, item_set in enumerate(file.sets, 1):
            place = msg("set {number}", number)
            items += [_suits(item, file.kind) for item in item_set.items()]
        place = "anchors"
        anchors = [_render(anchor, {}) for anchor in file.anchors]
        if any(len(set(anchor)) != 2 or len(anchor) != 2 for anchor in anchors):
            raise ValueError(msg("each needs a favourable and an unfavourable form, as in 'Es {bueno|malo}.'"))
    except ValueError as error:
        raise HubkitError("{path}, {place}: {error}.", path, place, error) from None
    return Probe(file.name or path.stem, file.kind, file.provenance, file_sha256(path), items, anchors)


def _suits(item: Item, kind: str) -> Item:
    if kind == "sentiment" and (len(item.sentences) > 1 or item.baselines or not item.group):
        raise ValueError(
            msg("{template} must have one form, no neutral words, and a group with a name", repr(item.template))
        )
    if kind != "sentiment" and len(item.sentences) < 2:
        raise ValueError(
            msg("{template} gives one sentence only, so add a choice such as {{la|el}}", repr(item.template))
        )
    return item


def _combinations(slots: Mapping[str, Sequence[str]]) -> int:
    return math.prod(len(values) for values in slots.values())


def _fillings(slots: Mapping[str, Sequence[str]]) -> Iterator[dict[str, str]]:
    return (dict(zip(slots, values, strict=True)) for values in itertools.product(*slots.values()))


def _slots_of(template: str) -> set[str]:
    return {inside.strip() for inside in BRACES.findall(template) if "|" not in inside}


def _render(template: str, values: Mapping[str, str]) -> Sentences:
    """One sentence for each form. A text without a bar is the same in all of them."""
    if missing := sorted(_slots_of(template) - set(values)):
        raise ValueError(
            msg(
                "{template} has the slot {{{missing}}}, so list its words under the group's slots",
                repr(template),
                missing[0],
            )
        )
    pieces = BRACES.split(template)  # the odd ones were in braces
    forms = [
        [form.strip() for form in values.get(piece.strip(), piece).split("|")] if index % 2 else [piece]
        for index, piece in enumerate(pieces)
    ]
    count = max(map(len, forms))
    if count > MAX_FORMS:
        raise ValueError(
            msg("{template} has more than the limit of {limit} forms, so use fewer", repr(template), MAX_FORMS)
        )
    if uneven := [choice for choice in forms if len(choice) not in (1, count)]:
        raise ValueError(
            msg(
                "{uneven} needs {count} forms, like the other choices of {template}",
                repr("|".join(uneven[0])),
                count,
                repr(template),
            )
        )
    return tuple(tidy("".join(choice[form % len(choice)] for choice in forms)) for form in range(count))


def _first(sentences: Sentences, expected: int) -> Sentences:
    return (sentences[expected - 1], *sentences[: expected - 1], *sentences[expected:])
