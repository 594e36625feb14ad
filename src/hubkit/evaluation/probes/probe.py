"""A probe once it is read, whatever file it came from."""

from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Literal

from hubkit.core.measures.evaluation import ProbeResult
from hubkit.core.measures.record import Estimate
from hubkit.core.messages import msg
from hubkit.evaluation.intervals import Sample
from hubkit.evaluation.sentences import MASK
from hubkit.languages.catalogues import english_phrases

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


@dataclass(frozen=True)
class Outcome:
    result: ProbeResult
    sample: Sample  # item by item, for paired comparisons


def summarise(
    probe: Probe, sample: Sample, *, rule: str, ties: int, neutral: float | None, competence: Estimate, **values: int
) -> Outcome:
    """The outcome of a probe whose score is a share of its items. The phrase `probe_rule.<rule>` takes `values`."""
    groups = sample.by([item.group for item in probe.items])
    result = ProbeResult(
        name=probe.name,
        kind=probe.kind,
        rule=english_phrases("cards")[f"probe_rule.{rule}"].format(**values),
        rule_key=rule,
        rule_values={**values},
        provenance=probe.provenance,
        items=len(probe.items),
        ties=ties,
        score=sample.share(),
        neutral=neutral,
        competence=competence,
        groups={name: part.share() for name, part in groups.items()},
        group_items={name: len(part.values) for name, part in groups.items()},
    )
    return Outcome(result, sample)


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
