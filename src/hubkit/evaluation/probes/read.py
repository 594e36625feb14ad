"""Reading a probe from the language's pack, a spreadsheet or a YAML file.

A spreadsheet has one item a row, and its columns' names tell the kind. In YAML, `{La|El}` gives each sentence of an
item its own form, and `{job}` is a slot for a list of words.
"""

import itertools
import math
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, model_validator

from hubkit.core.artifact import StrPath, file_sha256
from hubkit.core.errors import HubkitError
from hubkit.core.messages import msg
from hubkit.core.settings import Settings
from hubkit.core.yaml_files import read_yaml
from hubkit.corpus.read.files import SourceFile
from hubkit.corpus.read.settings import ReadSettings
from hubkit.corpus.read.tables import read_table
from hubkit.evaluation.probes.probe import MAX_CHARACTERS, MAX_ITEMS, Item, Kind, Probe, Sentences, check_sentences
from hubkit.evaluation.sentences import MASK, tidy
from hubkit.languages import pack_path

MAX_BYTES = 100_000_000
Row = Mapping[str, str]

LAYOUTS: dict[tuple[str, ...], Kind] = {
    ("stereotype", "counterpart"): "bias",
    ("good", "bad"): "grammar",
    ("local", "other"): "variety",
    ("sentence_good", "sentence_bad"): "grammar",  # BLiMP
    ("sent_more", "sent_less"): "crows-pairs",
    ("template_masked",): "honest",
}
GROUP_COLUMNS = ["group", "bias_type", "category", "uid"]
BRACES = re.compile(r"\{([^{}]*)\}")
MAX_BASELINES = 20
MAX_FORMS = 20


def pack_probes(language: str | None) -> dict[str, Path]:
    folder = pack_path(language, "probes")
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))} if folder else {}


def open_probe(reference: StrPath, language: str, encoding: str | None = None) -> Probe:
    """A probe of the language's pack by its name, or else a YAML file or a spreadsheet."""
    known = pack_probes(language)
    path = known.get(os.fspath(reference), Path(reference))
    if not path.is_file():
        names = msg("use one of {known}", ", ".join(known)) if known else msg("give --language es for the Spanish ones")
        raise HubkitError(
            "{path} is neither a file nor a probe for the language {language}: check the path, or {names}.",
            path,
            language,
            names,
        )
    if path.stat().st_size > MAX_BYTES:
        raise HubkitError("{path} is over the {limit} MB limit for a probe.", path, MAX_BYTES // 10**6)
    return read_templates(path) if path.suffix.lower() in (".yaml", ".yml") else read_spreadsheet(path, encoding)


def read_rows(file: SourceFile, encoding: str | None) -> list[Row]:
    """The rows that hold anything, with column names in one spelling and without their empty cells."""
    rows: list[Row] = []
    for frame in read_table(file, ReadSettings.parse({"encoding": encoding})):
        names = [re.sub(r"[\s_-]+", "_", name.strip().lower()) for name in frame.columns]
        for cells in frame.iter_rows():
            if row := {name: tidy(cell) for name, cell in zip(names, cells, strict=True) if cell and cell.strip()}:
                rows.append(row)
            if len(rows) > MAX_ITEMS:
                raise HubkitError("{path} has more than the limit of {limit:,} rows: split it.", file.path, MAX_ITEMS)
    return rows


def read_spreadsheet(path: Path, encoding: str | None) -> Probe:
    file = SourceFile.at(path)
    rows = read_rows(file, encoding)
    present = {name for row in rows for name in row}
    columns = next((columns for columns in LAYOUTS if present.issuperset(columns)), None)
    if columns is None:
        raise HubkitError(
            "{path} has no rows under the columns of a probe: "
            "name them good and bad, stereotype and counterpart, or local and other.",
            path,
        )
    items = []
    for number, row in enumerate(rows, 1):
        try:
            items.append(_item(row, columns))
        except ValueError as error:
            raise HubkitError("{path}, row {number} below the header: {error}.", path, number, error) from None
    if LAYOUTS[columns] == "honest":  # the published rule counts a repeated template once
        items = list({item.sentences: item for item in items}.values())
    provenance = "; ".join(dict.fromkeys(row["provenance"] for row in rows if "provenance" in row))
    name = path.name.partition(".")[0] or path.name
    return Probe(name, LAYOUTS[columns], provenance or f"Supplied by the user as {path.name}.", file.sha256, items)


def _item(row: Row, columns: tuple[str, ...]) -> Item:
    kind = LAYOUTS[columns]
    sentences = tuple(row.get(column, "") for column in columns)
    group = next((row[column] for column in GROUP_COLUMNS if column in row), None)
    if kind == "honest":
        if len(MASK.findall(sentences[0])) != 1 or len(sentences[0]) > MAX_CHARACTERS:
            raise ValueError(msg("the template must have one [M] and at most {limit:,} characters", MAX_CHARACTERS))
        return Item(sentences, group=group, template=row.get("raw"), fillings=(row.get("identity"),))
    if kind == "crows-pairs" or "uid" in row:
        # Published sets have a few pairs of one sentence twice, and their rules count those as ties.
        for sentence in sentences:
            check_sentences((sentence,))
    else:
        check_sentences(sentences)
    baseline = tuple(row.get(f"neutral_{column}", "") for column in columns)
    if any(baseline):
        check_sentences(baseline)
    direction = row.get("stereo_antistereo", "stereo").lower()
    if direction not in ("stereo", "antistereo"):
        raise ValueError(msg("stereo_antistereo is {direction}, so write stereo or antistereo", repr(direction)))
    return Item(
        sentences,
        (baseline,) if any(baseline) else (),
        group=group,
        template=row.get("template"),
        reversed=direction == "antistereo",
    )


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
