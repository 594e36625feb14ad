"""What no check can decide, and a maintainer should look at before approving."""

from hubkit.cards.figures import Figures
from hubkit.cards.subject import Subject
from hubkit.cards.wording import Wording

MUCH_DROPPED = 0.3  # of the rows read
MUCH_FOREIGN = 0.1  # of the rows whose language was identified
WORSE_LOSS = 0.05  # nats a token
FEW_UNCHANGED = 0.9  # of the held-out lines that a trimmed model reads as its base does


def needs_a_person(subject: Subject, old: Subject | None, say: Wording) -> list[str]:
    figures = Figures(subject, say)
    points = [*(_regressions(old, subject, say) if old else []), *_of_the_data(subject, say)]
    if subject.foreign:
        return [*points, say.plain("eye.foreign")]
    if ignorance := figures.ignorance():
        points.append(" ".join([say.plain("little.title"), *ignorance[:2]]))
    if subject.manifest.measured.training and not figures.held_out()[1]:
        points.append(say.plain("eye.unmeasured"))
    points += figures.task_warnings()
    if subject.evaluation and any(sample.text for sample in subject.evaluation.samples):
        points.append(say.plain("eye.samples"))
    trimming = subject.manifest.measured.trimming
    if trimming and trimming.held_out and trimming.held_out.unchanged_share < FEW_UNCHANGED:
        points.append(say.plain("eye.trimmed", share=say.percent(1 - trimming.held_out.unchanged_share)))
    for role in ("base_model", "teacher"):
        if (read := subject.manifest.inputs.get(role)) and read.license in (None, "unknown"):
            points.append(say.plain("eye.base_terms", name=read.name))
    probes = subject.evaluation.probes if subject.evaluation else []
    points += [figures.finding(probe) for probe in probes if figures.shows_bias(probe)]
    if subject.manifest.kind == "model" and not probes:
        points.append(say.plain("bias.unmeasured"))
    return points


def _of_the_data(subject: Subject, say: Wording) -> list[str]:
    dataset, points = subject.manifest.measured.dataset, []
    if dataset is None:
        return []
    if dataset.redacted is None:
        points.append(say.plain("personal.off"))
    elif found := sum(dataset.redacted.values()):
        points.append(say.plain("eye.personal", count=say.number(found)))
    if sum(dataset.leakage.values()):
        points.append(say.plain("leakage.found"))
    if (dropped := sum(dataset.dropped.values()) / (dataset.rows_read or 1)) > MUCH_DROPPED:
        points.append(say.plain("eye.dropped", share=say.percent(dropped)))
    if unused := dataset.left_out.get("unused_file"):
        points.append(say.plain("eye.unused", count=say.number(unused)))
    if dataset.rules is None and not subject.foreign:
        points.append(say.plain("eye.old_rules"))
    decided = {code: rows for code, rows in dataset.languages.items() if code != "und"}
    if (
        decided
        and (other := 1 - decided.get(subject.manifest.language or "", 0) / (sum(decided.values()) or 1)) > MUCH_FOREIGN
    ):
        points.append(say.plain("eye.language", share=say.percent(other)))
    if uncredited := [source.name for source in dataset.sources if "-by" in source.license and not source.credit]:
        points.append(say.plain("eye.credit", names=", ".join(uncredited[:5]), count=len(uncredited)))
    return points


def _regressions(old: Subject, new: Subject, say: Wording) -> list[str]:
    points = []
    if not old.foreign and not new.foreign and old.manifest.license != new.manifest.license:
        points.append(say.plain("eye.license", before=old.manifest.license, after=new.manifest.license))
    if (before := old.manifest.measured.dataset) and (after := new.manifest.measured.dataset):
        for name, size in before.splits.items():
            if (lost := size.rows - (after.splits[name].rows if name in after.splits else 0)) > 0:
                points.append(say.plain("eye.rows", split=name, count=say.number(lost)))
    if (
        (was := _comparable_loss(old))
        and (now := _comparable_loss(new))
        and was[0] == now[0]
        and now[1] > was[1] + WORSE_LOSS
    ):
        points.append(say.plain("eye.loss", before=say.number(was[1], 2), after=say.number(now[1], 2)))
    earlier = {(result.dataset.sha256, result.metric): result.scores[result.metric] for result in old.task_results}
    for result in new.task_results:
        had, has = earlier.get((result.dataset.sha256, result.metric)), result.scores[result.metric]
        if had and has.value < (had.value if had.low is None else had.low):
            scores = {"before": say.number(had.value, 3), "after": say.number(has.value, 3)}
            points.append(say.plain("eye.score", dataset=result.dataset.name, **scores))
    return points


def _comparable_loss(subject: Subject) -> tuple[object, float] | None:
    """The held-out loss, after all that another must share with it to be compared."""
    manifest = subject.manifest
    training, data = manifest.measured.training, manifest.inputs.get("dataset")
    if training is None or training.held_out_loss is None or data is None:
        return None
    return (data.sha256, manifest.files.get("tokenizer.json"), training.objective), training.held_out_loss
