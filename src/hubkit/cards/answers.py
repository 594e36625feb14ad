"""Which of two versions has the later word on an answer. As with edits, a card counts how often each came or went."""

from collections.abc import Iterable, Mapping

from hubkit.cards.parts import fingerprint
from hubkit.core.measures.about import About

Counts = Mapping[str, int]


def _marks(about: About) -> dict[str, str]:
    return {name: fingerprint([name, value]) for name, value in about.model_dump(exclude_defaults=True).items()}


def count_answers(about: About, earlier: Iterable[Counts] = ()) -> dict[str, int]:
    """Odd for the answers in `about`, and even for those that were cleared or changed."""
    standing = set(_marks(about).values())
    counts = dict.fromkeys(standing, 0)
    for mark, count in (item for one in earlier for item in one.items()):
        counts[mark] = max(count, counts.get(mark, 0))
    return {mark: count + (count % 2 != (mark in standing)) for mark, count in sorted(counts.items())}


def later_answers(ours: About, our_counts: Counts, theirs: About, their_counts: Counts) -> dict[str, object]:
    """The answers of `theirs` that `ours` never had, and those that they have cleared or changed since."""
    here, there = count_answers(ours, [our_counts]), count_answers(theirs, [their_counts])
    own, other = _marks(ours), _marks(theirs)

    def stands(mark: str) -> bool:
        return max(here.get(mark, 0), there.get(mark, 0)) % 2 == 1

    later = [name for name in other if name not in own and stands(other[name])]
    later += [name for name in own if own[name] != other.get(name) and not stands(own[name])]
    return {name: getattr(theirs, name) for name in later}
