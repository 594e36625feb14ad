"""Putting what a build counted into the manifest. That is published, so all text in it is redacted."""

import re
from collections import Counter
from itertools import count
from typing import Any, TypeVar

from hubkit.cards.licenses import HUB_LICENSES
from hubkit.core.measures.dataset import DatasetMeasures, SourceMeasures, SplitPlan
from hubkit.corpus.job import Job, Prepared, not_used
from hubkit.corpus.personal.redact import redact_text
from hubkit.corpus.personal.rules import searched_kinds
from hubkit.corpus.rules_version import rules_version
from hubkit.corpus.selection import CONVERSATION, NO_CONSENT, OTHER_LICENSE, Findings
from hubkit.corpus.split import SPLITS
from hubkit.corpus.varieties import language_of, standard_tag
from hubkit.corpus.write import MOST_DOMAINS, SAMPLE_CHARACTERS, SAMPLES, Tally

Key = TypeVar("Key", str, int)


def describe(job: Job, prepared: Prepared, plan: SplitPlan, tally: Tally) -> DatasetMeasures:
    splits, domains = tally.sizes_by("_split"), tally.sizes_by("domain")
    samples = {reason: list(texts) for reason, texts in prepared.measures.dropped_samples.items()}
    for reason, text in tally.samples:
        if reason not in ("test_overlap", NO_CONSENT, OTHER_LICENSE):  # a review must not quote those
            samples.setdefault(reason, []).append(text)
    examples = [row for _, row in sorted(tally.examples, key=lambda example: example[0])[:SAMPLES]]
    if job.settings.task is None:
        examples = _excerpt(examples)
    elif not job.settings.redact:
        examples = []  # their spans and tags would not survive being redacted here
    findings, licenses, redacted = prepared.findings, tally.sizes_by("license"), prepared.measures.redacted
    unused, columns = not_used(job.origins, findings), [name for found in findings for name in found.left_out]
    columns = [name for name in dict.fromkeys(columns) if name not in prepared.schema.names or len(job.origins) > 1]
    dropped, left_out = Counter(tally.dropped), Counter(unused_file=len(unused), column=len(columns))
    for found in findings:
        left_out["speakers"] += found.conversations
        for rows in found.skipped_rows:
            dropped[rows.kind] += rows.number
        for part in found.omitted:
            left_out[part.kind] += part.number * (part.kind not in (NO_CONSENT, OTHER_LICENSE))
    measured = {
        "rules": rules_version(),
        "splits": {name: splits[name] for name in sorted(splits, key=lambda name: [*SPLITS, name].index(name))},
        "sources": _sources(job, findings, tally),
        "varieties": {tag: size for tag, size in tally.sizes_by("variety").items() if _is_variety(tag, job)},
        "domains": {_excerpt(name): domains[name] for name in domains if len(domains) <= MOST_DOMAINS},
        "rows_read": sum(size.rows for size in splits.values()) + dropped.total(),
        "dropped": _sorted(dropped),
        "dropped_samples": {reason: _excerpt(samples[reason][:SAMPLES]) for reason in sorted(samples)},
        "licenses": {_excerpt(name): licenses[name] for name in licenses if len(licenses) <= MOST_DOMAINS},
        "left_out": _sorted(+left_out),
        "unused_files": unused,
        "left_out_columns": columns,
        "omitted": [part for found in findings for part in (*found.skipped_rows, *found.omitted)],
        "file_hashes": sorted(file.sha256 for _, file in job.files()),
        "redacted": None if redacted is None else _sorted(Counter(redacted) + tally.redacted),
        "searched": [] if redacted is None else searched_kinds(),
        "languages": _sorted(tally.languages),
        "length_histogram": _sorted(tally.lengths),
        "examples": examples,
        "split_plan": plan,
    }
    measures = prepared.measures.model_copy(update=measured)
    measures = _added_to(job.earlier.measures, measures) if job.earlier else measures
    measures.sources = [source.model_copy(update={"name": redact_text(source.name)}) for source in measures.sources]
    return measures


def _sources(job: Job, findings: list[Findings], tally: Tally) -> list[SourceMeasures]:
    """An exported chat is named after its people, so it gets a number unless a person named it.

    A source that gave no row is not listed, since its name may be that of an unused file.
    """
    taken = {source.name for source in job.earlier.measures.sources} if job.earlier else set()
    numbered = (name for number in count(1) if (name := f"{CONVERSATION}-{number}") not in taken)
    files, conversations = Counter[int](), Counter[int]()
    for found in findings:
        files[found.origin] += found.files
        conversations[found.origin] += found.conversations
    sources, sizes = [], tally.sizes_by("_origin")
    for one in (origin for origin in job.origins if origin.number in sizes):
        exported = re.search("(?i)whatsapp|telegram|chat", one.about.name)
        private = not one.named and conversations[one.number] >= (1 if exported else files[one.number])
        name = next(numbered) if private else one.about.name
        stated = [terms for number, terms in tally.licensed if number == one.number]
        own = stated[0] if len(stated) == 1 and stated[0] in HUB_LICENSES else one.about.license
        sources.append(one.about.model_copy(update={"name": name, "size": sizes[one.number], "license": own}))
    return sources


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
        return _sorted(Counter(getattr(old, name) or {}) + Counter(getattr(new, name)))

    added = {
        "sources": [*(source for source in old.sources if source.size.rows), *new.sources],
        "rows_read": new.rows_read + sum(old.dropped.values()),
        "dropped": both("dropped"),
        "dropped_samples": {**new.dropped_samples, **old.dropped_samples},
        "repaired": both("repaired"),
        "redacted": None if new.redacted is None else both("redacted"),
        "boilerplate_lines": old.boilerplate_lines + new.boilerplate_lines,
        "left_out": both("left_out")
        | _sorted(+Counter(column=max(one.left_out.get("column", 0) for one in (old, new)))),
    }
    return new.model_copy(update=added)
