"""What a build counted: redacted for the manifest, which is published, and with names for the person who builds."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import count
from typing import Any, TypeVar

from hubkit.cards.licenses import HUB_LICENSES
from hubkit.cards.wording import wording_for
from hubkit.core.artifact import LOCAL
from hubkit.core.measures.dataset import DatasetMeasures, Omitted, SourceMeasures, SplitPlan
from hubkit.core.messages import joined, msg, user_language
from hubkit.core.progress import say
from hubkit.corpus.build_state import Build, Prepared, not_used
from hubkit.corpus.names import standard_tag
from hubkit.corpus.personal.redact import redact_text
from hubkit.corpus.personal.rules import searched_kinds
from hubkit.corpus.read.gather import SYSTEM_FILE
from hubkit.corpus.rules_version import rules_version
from hubkit.corpus.selection import CONVERSATION, NO_CONSENT, OTHER_LICENSE, Findings
from hubkit.corpus.split import SPLITS
from hubkit.corpus.write import MOST_DOMAINS, SAMPLE_CHARACTERS, SAMPLES, Tally
from hubkit.languages import base_language

Key = TypeVar("Key", str, int)

_MOST_LINES = 20


def describe(build: Build, prepared: Prepared, plan: SplitPlan, tally: Tally) -> DatasetMeasures:
    splits, domains = tally.sizes_by("_split"), tally.sizes_by("domain")
    samples = {reason: list(texts) for reason, texts in prepared.measures.dropped_samples.items()}
    for reason, text in tally.samples:
        if reason not in ("test_overlap", NO_CONSENT, OTHER_LICENSE):  # a review must not quote those
            samples.setdefault(reason, []).append(text)
    examples = [row for _, row in sorted(tally.examples, key=lambda example: example[0])[:SAMPLES]]
    if build.settings.task is None:
        examples = _excerpt(examples)
    elif not build.settings.redact:
        examples = []  # their spans and tags would not survive being redacted here
    findings, licenses, redacted = prepared.findings, tally.sizes_by("license"), prepared.measures.redacted
    unused, columns = not_used(build.origins, findings), [name for found in findings for name in found.left_out]
    columns = [name for name in dict.fromkeys(columns) if name not in prepared.schema.names or len(build.origins) > 1]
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
        "sources": _sources(build, findings, tally),
        "varieties": {tag: size for tag, size in tally.sizes_by("variety").items() if _is_variety(tag, build)},
        "domains": {_excerpt(name): domains[name] for name in domains if len(domains) <= MOST_DOMAINS},
        "rows_read": sum(size.rows for size in splits.values()) + dropped.total(),
        "dropped": _sorted(dropped),
        "dropped_samples": {reason: _excerpt(samples[reason][:SAMPLES]) for reason in sorted(samples)},
        "licenses": {_excerpt(name): licenses[name] for name in licenses if len(licenses) <= MOST_DOMAINS},
        "left_out": _sorted(+left_out),
        "unused_files": unused,
        "left_out_columns": columns,
        "omitted": [part for found in findings for part in (*found.skipped_rows, *found.omitted)],
        "file_hashes": sorted(file.sha256 for _, file in build.files()),
        "redacted": None if redacted is None else _sorted(Counter(redacted) + tally.redacted),
        "searched": [] if redacted is None else searched_kinds(),
        "languages": _sorted(tally.languages),
        "length_histogram": _sorted(tally.lengths),
        "examples": examples,
        "split_plan": plan,
    }
    measures = prepared.measures.model_copy(update=measured)
    measures = _added_to(build.earlier.measures, measures) if build.earlier else measures
    measures.sources = [source.model_copy(update={"name": redact_text(source.name)}) for source in measures.sources]
    return measures


def _sources(build: Build, findings: list[Findings], tally: Tally) -> list[SourceMeasures]:
    """An exported chat is named after its people, so it gets a number unless a person named it.

    A source that gave no row is not listed, since its name may be that of an unused file.
    """
    taken = {source.name for source in build.earlier.measures.sources} if build.earlier else set()
    numbered = (name for number in count(1) if (name := f"{CONVERSATION}-{number}") not in taken)
    files, conversations = Counter[int](), Counter[int]()
    for found in findings:
        files[found.origin] += found.files
        conversations[found.origin] += found.conversations
    sources, sizes = [], tally.sizes_by("_origin")
    for one in (origin for origin in build.origins if origin.number in sizes):
        exported = re.search("(?i)whatsapp|telegram|chat", one.about.name)
        private = not one.named and conversations[one.number] >= (1 if exported else files[one.number])
        name = next(numbered) if private else one.about.name
        stated = [terms for number, terms in tally.licensed if number == one.number]
        own = stated[0] if len(stated) == 1 and stated[0] in HUB_LICENSES else one.about.license
        sources.append(one.about.model_copy(update={"name": name, "size": sizes[one.number], "license": own}))
    return sources


def _sorted(counts: Counter[Key]) -> dict[Key, int]:
    return dict(sorted(counts.items()))


def _is_variety(cell: str, build: Build) -> bool:
    stated = [
        *(origin.about.variety for origin in build.origins),
        *(build.earlier.measures.varieties if build.earlier else []),
    ]
    if build.settings.variety_column or cell in stated:
        return cell in stated or _is_tag(cell)
    return base_language(cell) == build.settings.language_code and _is_tag(cell)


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


def report_left_out(measures: DatasetMeasures) -> None:
    unused = [(name, reason) for name, reason in measures.unused_files.items() if reason != SYSTEM_FILE]
    for name, reason in unused[:_MOST_LINES]:
        say("Not used: {name}: {reason}.", name, msg(reason))
    if unnamed := len(measures.unused_files) - len(unused[:_MOST_LINES]):
        say("Hidden and other unused files, listed in {local}/unused-files.json: {unnamed:,}.", LOCAL, unnamed)
    parts = [part for part in measures.omitted if part.kind not in (NO_CONSENT, OTHER_LICENSE)]
    for part in parts[:_MOST_LINES]:
        kind = wording_for(user_language()).name("left_out" if part.kind in measures.left_out else "rule", part.kind)
        place = part.file if part.place == part.file else joined(", ", [part.file, part.place])
        say("Left out of {place}: {kind} ({number:,}).", place, kind, part.number)
    if len(parts) > _MOST_LINES:
        say(
            "Other parts that were left out, listed in {local}/omitted.json: {count:,}.",
            LOCAL,
            len(parts) - _MOST_LINES,
        )
    explain_withheld(measures.omitted)
    if columns := ", ".join(measures.left_out_columns):
        say("These columns were left out: {columns}. To publish one, name it with --keep-column.", columns)


def explain_withheld(omitted: Iterable[Omitted]) -> None:
    for part in [part for part in omitted if part.kind in (NO_CONSENT, OTHER_LICENSE)][:_MOST_LINES]:
        if part.kind == NO_CONSENT:
            say(
                "Rows of {file} that were left out, with no clear yes under {place}: {number:,}. If one of those "
                "answers is a yes, name it with --consent-answer. If that column is not about consent, give "
                "--consent-column another, or none.",
                part.file,
                part.place,
                part.number,
            )
        else:
            say(
                "Rows of {file} that were left out, as the dataset's licence does not meet theirs ({place}): "
                "{number:,}. To include them, choose a --license that does. If that column gives no licence, add "
                "--license-column none.",
                part.file,
                part.place,
                part.number,
            )
