"""What changed between two versions of an artifact."""

from dataclasses import dataclass

from hubkit.cards.data_figures import shorten
from hubkit.cards.figures import Figures
from hubkit.cards.subject import Subject
from hubkit.cards.wording import Wording
from hubkit.core.artifact import Artifact


@dataclass(frozen=True)
class Change:
    what: str
    before: str | None  # None where it is new
    after: str | None  # None where it is gone


def compare(old: Subject, new: Subject, say: Wording) -> list[Change]:
    before, after = _facts(old, say), _facts(new, say)
    changes = [Change(name, before.get(name), after.get(name)) for name in {**after, **before}]
    return [change for change in changes if change.before != change.after]


def _facts(subject: Subject, say: Wording) -> dict[str, str]:
    manifest, figures, facts = subject.manifest, Figures(subject, say), {}

    def add(key: str, name: str, value: object) -> None:
        if value not in (None, "", []):
            facts[say.plain(f"fact.{key}", name=name)] = shorten(value)

    add("license", "", manifest.license)
    add("language", "", manifest.language)
    if dataset := manifest.measured.dataset:
        for name, size in dataset.splits.items():
            add("rows", name, say.number(size.rows))
        for source in dataset.sources:
            add(
                "source",
                source.name,
                say.plain("fact.source_value", rows=say.number(source.size.rows), license=source.license),
            )
        add("labels", "", ", ".join(dataset.labels))
        add("dropped", "", say.number(sum(dataset.dropped.values())))
        add("redacted", "", None if dataset.redacted is None else say.number(sum(dataset.redacted.values())))
    if tokenizer := manifest.measured.tokenizer:
        add("tokens_per_word", "", say.number(tokenizer.overall.tokens_per_word, 2))
    add("parameters", "", say.number(subject.parameters))
    if trimming := manifest.measured.trimming:
        add("vocabulary", "", say.number(trimming.vocab_size))
    if training := manifest.measured.training:
        add("tokens_seen", "", say.number(training.tokens_seen))
        add("loss", "", say.number(training.held_out_loss, 2))
        add("bits", "", say.number(training.bits_per_byte, 3))
    for result in subject.task_results:
        add("score", f"{result.dataset.name}, {result.metric}", figures.estimate(result.scores[result.metric]))
    for probe in subject.evaluation.probes if subject.evaluation else []:
        add("probe", probe.name, figures.share(probe.score))
    for role, read in manifest.inputs.items():
        if role != "sources":
            add("input", say.name("role", role), f"{read.name} ({read.sha256[:8]})")
    for name, value in manifest.settings.items():
        if name not in ("license", "language"):
            add("setting", name, value)
    for name, value in manifest.about:
        add("answer", name, ", ".join(value) if isinstance(value, list) else value)
    total, digest = sum(file.bytes for file in manifest.files.values()), Artifact(subject.folder, manifest).digest
    add("files", "", f"{say.size(total)} ({digest[:8]})")
    return facts
