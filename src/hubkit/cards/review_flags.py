"""What a maintainer should look at before approving: what no check can decide, and what changed."""

from dataclasses import dataclass

from hubkit.cards.data_figures import shorten
from hubkit.cards.figures import Figures
from hubkit.cards.subject import Subject
from hubkit.cards.wording import Wording
from hubkit.core.artifact import Artifact

TRAINING_FACTS = {"loss": "loss", "bits_per_byte": "bits"}  # results with a phrase `fact.<key>` of their own
MUCH_DROPPED = 0.3  # of the rows read
MUCH_FOREIGN = 0.1  # of the rows whose language was identified
WORSE_LOSS = 0.05  # nats a token
FEW_UNCHANGED = 0.9  # of the held-out lines that a trimmed model reads as its base does


def review_flags(subject: Subject, old: Subject | None, wording: Wording) -> list[str]:
    figures = Figures(subject, wording)
    points = [*(_regressions(old, subject, wording) if old else []), *_of_the_data(subject, wording)]
    if subject.foreign:
        return [*points, wording.plain("eye.foreign")]
    if warning := figures.undertrained_warning():
        points.append(" ".join([wording.plain("little.title"), *warning[:2]]))
    if subject.manifest.measured.training and not figures.held_out()[1]:
        points.append(wording.plain("eye.unmeasured"))
    points += figures.task_warnings()
    if subject.evaluation and any(sample.text for sample in subject.evaluation.samples):
        points.append(wording.plain("eye.samples"))
    trimming = subject.manifest.measured.trimming
    if trimming and trimming.held_out and trimming.held_out.unchanged_share < FEW_UNCHANGED:
        points.append(wording.plain("eye.trimmed", share=wording.percent(1 - trimming.held_out.unchanged_share)))
    for role in ("base_model", "teacher"):
        if (read := subject.manifest.inputs.get(role)) and read.license in (None, "unknown"):
            points.append(wording.plain("eye.base_terms", name=read.name))
    probes = subject.evaluation.probes if subject.evaluation else []
    points += [figures.finding(probe) for probe in probes if figures.shows_bias(probe)]
    if subject.manifest.kind == "model" and not probes:
        points.append(wording.plain("bias.unmeasured"))
    return points


def _of_the_data(subject: Subject, wording: Wording) -> list[str]:
    dataset, points = subject.manifest.measured.dataset, []
    if dataset is None:
        return []
    if dataset.redacted is None:
        points.append(wording.plain("personal.off"))
    elif found := sum(dataset.redacted.values()):
        points.append(wording.plain("eye.personal", count=wording.number(found)))
    if sum(dataset.leakage.values()):
        points.append(wording.plain("leakage.found"))
    if (dropped := sum(dataset.dropped.values()) / (dataset.rows_read or 1)) > MUCH_DROPPED:
        points.append(wording.plain("eye.dropped", share=wording.percent(dropped)))
    if unused := dataset.left_out.get("unused_file"):
        points.append(wording.plain("eye.unused", count=wording.number(unused)))
    if dataset.rules is None and not subject.foreign:
        points.append(wording.plain("eye.old_rules"))
    decided = {code: rows for code, rows in dataset.languages.items() if code != "und"}
    if (
        decided
        and (other := 1 - decided.get(subject.manifest.language or "", 0) / (sum(decided.values()) or 1)) > MUCH_FOREIGN
    ):
        points.append(wording.plain("eye.language", share=wording.percent(other)))
    if uncredited := [source.name for source in dataset.sources if "-by" in source.license and not source.credit]:
        points.append(wording.plain("eye.credit", names=", ".join(uncredited[:5]), count=len(uncredited)))
    return points


def _regressions(old: Subject, new: Subject, wording: Wording) -> list[str]:
    points = []
    if not old.foreign and not new.foreign and old.manifest.license != new.manifest.license:
        points.append(wording.plain("eye.license", before=old.manifest.license, after=new.manifest.license))
    if (before := old.manifest.measured.dataset) and (after := new.manifest.measured.dataset):
        for name, size in before.splits.items():
            if (lost := size.rows - (after.splits[name].rows if name in after.splits else 0)) > 0:
                points.append(wording.plain("eye.rows", split=name, count=wording.number(lost)))
    if (
        (was := _comparable_loss(old))
        and (now := _comparable_loss(new))
        and was[0] == now[0]
        and now[1] > was[1] + WORSE_LOSS
    ):
        points.append(wording.plain("eye.loss", before=wording.number(was[1], 2), after=wording.number(now[1], 2)))
    earlier = {(result.dataset.sha256, result.metric): result.scores[result.metric] for result in old.task_results}
    for result in new.task_results:
        had, has = earlier.get((result.dataset.sha256, result.metric)), result.scores[result.metric]
        if had and has.value < (had.value if had.low is None else had.low):
            scores = {"before": wording.number(had.value, 3), "after": wording.number(has.value, 3)}
            points.append(wording.plain("eye.score", dataset=result.dataset.name, **scores))
    return points


def _comparable_loss(subject: Subject) -> tuple[object, float] | None:
    """The held-out loss, after all that another must share with it to be compared."""
    manifest = subject.manifest
    training, data = manifest.measured.training, manifest.inputs.get("dataset")
    if training is None or training.held_out_loss is None or data is None:
        return None
    return (data.sha256, manifest.files.get("tokenizer.json"), training.objective), training.held_out_loss


@dataclass(frozen=True)
class Change:
    what: str
    before: str | None  # None where it is new
    after: str | None  # None where it is gone


def compare(old: Subject, new: Subject, wording: Wording) -> list[Change]:
    before, after = _facts(old, wording), _facts(new, wording)
    changes = [Change(name, before.get(name), after.get(name)) for name in {**after, **before}]
    return [change for change in changes if change.before != change.after]


def _facts(subject: Subject, wording: Wording) -> dict[str, str]:
    manifest, figures, facts = subject.manifest, Figures(subject, wording), {}

    def add(key: str, name: str, value: object) -> None:
        if value not in (None, "", []):
            facts[wording.plain(f"fact.{key}", name=name)] = shorten(value)

    add("license", "", manifest.license)
    add("language", "", manifest.language)
    if dataset := manifest.measured.dataset:
        for name, size in dataset.splits.items():
            add("rows", name, wording.number(size.rows))
        for source in dataset.sources:
            add(
                "source",
                source.name,
                wording.plain("fact.source_value", rows=wording.number(source.size.rows), license=source.license),
            )
        add("columns", "", ", ".join(dataset.examples[0]) if dataset.examples else None)
        add("labels", "", ", ".join(dataset.labels))
        add("dropped", "", wording.number(sum(dataset.dropped.values())))
        add("redacted", "", None if dataset.redacted is None else wording.number(sum(dataset.redacted.values())))
    if tokenizer := manifest.measured.tokenizer:
        add("tokens_per_word", "", wording.number(tokenizer.overall.tokens_per_word, 2))
    add("parameters", "", wording.number(subject.parameters))
    if trimming := manifest.measured.trimming:
        add("vocabulary", "", wording.number(trimming.vocab_size))
    if training := manifest.measured.training:
        add("tokens_seen", "", wording.number(training.tokens_seen))
    for result in subject.results("card"):
        key = "probe" if result.stage == "probe" else "score"
        name = f"{result.dataset.name}, {result.metric}" if result.dataset else result.metric
        if result.stage in ("training", "held_out"):
            key = TRAINING_FACTS.get(result.metric, key) if result.stage == "training" else key
            name += f", {result.split}"
        add(key, name, figures.score(result))
    for role, read in manifest.inputs.items():
        if role != "sources":
            add("input", wording.name("role", role), f"{read.name} ({read.sha256[:8]})")
    for name, value in manifest.settings.items():
        if name not in ("license", "language"):
            add("setting", name, value)
    for name, value in manifest.about:
        add("answer", name, ", ".join(value) if isinstance(value, list) else value)
    total, digest = sum(file.bytes for file in manifest.files.values()), Artifact(subject.folder, manifest).digest
    add("files", "", f"{wording.size(total)} ({digest[:8]})")
    return facts
