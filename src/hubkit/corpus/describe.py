"""Putting what a build counted into the manifest. That is published, so all text in it is redacted."""

from collections import Counter
from typing import Any, TypeVar

from hubkit.corpus.job import Job, Prepared
from hubkit.corpus.personal.redact import redact_text
from hubkit.corpus.split import SPLITS
from hubkit.corpus.varieties import language_of, standard_tag
from hubkit.corpus.write import MOST_DOMAINS, SAMPLE_CHARACTERS, SAMPLES, Tally
from hubkit.measures.dataset import DatasetMeasures, Size, SplitPlan

Key = TypeVar("Key", str, int)


def describe(job: Job, prepared: Prepared, plan: SplitPlan, tally: Tally) -> DatasetMeasures:
    splits, by_origin, domains = tally.sizes_by("_split"), tally.sizes_by("_origin"), tally.sizes_by("domain")
    samples = {reason: list(texts) for reason, texts in prepared.measures.dropped_samples.items()}
    for reason, text in tally.samples:
        if reason != "test_overlap":  # quoting those would publish the test set
            samples.setdefault(reason, []).append(text)
    examples = [row for _, row in sorted(tally.examples, key=lambda example: example[0])[:SAMPLES]]
    if job.settings.task is None:
        examples = _excerpt(examples)
    elif not job.settings.redact:
        examples = []  # their spans and tags would not survive being redacted here
    measured = {
        "splits": {name: splits[name] for name in sorted(splits, key=lambda name: [*SPLITS, name].index(name))},
        "sources": [one.about.model_copy(update={"size": by_origin.get(one.number, Size())}) for one in job.origins],
        "varieties": {tag: size for tag, size in tally.sizes_by("variety").items() if _is_variety(tag, job)},
        "domains": {_excerpt(name): domains[name] for name in domains if len(domains) <= MOST_DOMAINS},
        "rows_read": sum(size.rows for size in splits.values()) + tally.dropped.total(),
        "dropped": _sorted(tally.dropped),
        "dropped_samples": {reason: _excerpt(samples[reason][:SAMPLES]) for reason in sorted(samples)},
        "unused_files": {
            redact_text(name): redact_text(reason) for name, reason in prepared.measures.unused_files.items()
        },
        "languages": _sorted(tally.languages),
        "length_histogram": _sorted(tally.lengths),
        "examples": examples,
        "split_plan": plan,
    }
    measures = prepared.measures.model_copy(update=measured)
    for source in measures.sources:
        source.name = redact_text(source.name)
    return _added_to(job.earlier.measures, measures) if job.earlier else measures


def _sorted(counts: Counter[Key]) -> dict[Key, int]:
    return dict(sorted(counts.items()))


def _is_variety(cell: str, job: Job) -> bool:
    stated = [
        *(origin.about.variety for origin in job.origins),
        *(job.earlier.measures.varieties if job.earlier else []),
    ]
    if job.settings.variety_column or cell in stated:
        return cell in stated or _is_tag(cell)
    return language_of(cell) == job.settings.language_code and _is_tag(cell)


def _is_tag(text: str) -> bool:
    try:
        return standard_tag(text) == text
    except ValueError:
        return False


def _excerpt(value: Any) -> Any:
    """Redacted first and shortened after, since half of a phone number would no longer be recognised."""
    if isinstance(value, dict):
        return {name: _excerpt(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return [_excerpt(inner) for inner in value]
    if not isinstance(value, str):
        return value
    text = redact_text(value)
    return text if len(text) <= SAMPLE_CHARACTERS else text[:SAMPLE_CHARACTERS] + "…"


def _added_to(old: DatasetMeasures, new: DatasetMeasures) -> DatasetMeasures:
    """The sizes already cover the old rows. What happened when those were first read is added here."""

    def both(name: str) -> dict[str, int]:
        return _sorted(Counter(getattr(old, name)) + Counter(getattr(new, name)))

    added = {
        "sources": [*old.sources, *(source for source in new.sources if source.size.rows)],
        "rows_read": new.rows_read + sum(old.dropped.values()),
        "dropped": both("dropped"),
        "dropped_samples": {**new.dropped_samples, **old.dropped_samples},
        "repaired": both("repaired"),
        "redacted": None if new.redacted is None else both("redacted"),
        "boilerplate_lines": old.boilerplate_lines + new.boilerplate_lines,
        "unused_files": {**old.unused_files, **new.unused_files},
    }
    return new.model_copy(update=added)
