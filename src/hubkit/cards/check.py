"""`hubkit card check`: whether a card is valid and true. It needs no network and no token."""

from pathlib import Path
from typing import Any

from hubkit.cards.answers import unanswered
from hubkit.cards.check_metadata import Shapes, check_data, check_metadata
from hubkit.cards.check_text import PLACEHOLDER, check_figures, check_text
from hubkit.cards.document import UNREADABLE_FENCE, Card, read_card
from hubkit.cards.figures import Figures
from hubkit.cards.findings import CardReport, Findings
from hubkit.cards.merge import peoples_paragraphs
from hubkit.cards.opening import as_list, find, open_subject
from hubkit.cards.removed_text import still_quoted
from hubkit.cards.render import render_cards
from hubkit.cards.settings import CheckSettings
from hubkit.cards.subject import SEQ2SEQ, WEIGHTS, Subject
from hubkit.cards.wording import Wording, wording_for
from hubkit.core.artifact import MANIFEST, Artifact, StrPath, file_sha256
from hubkit.core.gates import failed_without_evaluating

# By a failed gate's `detail_key`: its finding, and the digits of its figures.
_GATE_FINDINGS = {
    "frequencies": ("baseline", 2),
    "no_loss": ("unmeasured", 0),
    "collapsed": ("collapsed", 0),
    "copying": ("copying", 3),
}


def check_card(reference: StrPath, *, language: str = "en", **options: Any) -> CardReport:
    """Check a folder, a Hub id, or one Markdown file by itself. `ok` is false where a finding blocks a push."""
    settings, wording, path = CheckSettings.parse(options), wording_for(language), Path(reference)
    if path.is_file():
        findings = Findings(wording)
        _check_alone(read_card(path), path.name, None, findings)
        return findings.report()
    return check_subject(open_subject(find(reference, settings.kind)), wording)


def check_subject(subject: Subject, wording: Wording) -> CardReport:
    findings = Findings(wording)
    card = read_card(subject.folder / "README.md")
    shapes = _check_alone(card, "README.md", subject.folder, findings)
    intact = subject.foreign or _check_manifest(subject, findings)
    if card and shapes and intact:
        check_data(subject.folder, shapes, as_list(card.metadata.get("size_categories")), findings)
        _check_task(subject, shapes, findings)
    if card and intact and not subject.foreign:
        _check_against_manifest(subject, card, shapes, findings)
    return findings.report()


def _check_task(subject: Subject, shapes: Shapes, findings: Findings) -> None:
    says = shapes.pipeline_tag
    if not subject.stock and shapes.library_name == "transformers":
        findings.block("no_class")
    if subject.head == SEQ2SEQ and not (says or subject.foreign):
        findings.note("no_task")
    if says and subject.head == SEQ2SEQ and says not in ("translation", "summarization", SEQ2SEQ):
        findings.note("pipeline", says=says, true="translation / summarization")
    elif says and subject.head not in (says, SEQ2SEQ, None):
        findings.note("pipeline", says=says, true=subject.head)


def _check_alone(card: Card | None, file: str, folder: Path | None, findings: Findings) -> Shapes | None:
    if card is None:
        findings.block("no_card", file)
        return None
    check_text(card, file, folder, findings)
    if card.problem:
        findings.block("yaml", file, reason=card.problem)
        return None
    if any(UNREADABLE_FENCE in paragraph.partition("\n")[0] for paragraph in card.paragraphs):
        findings.block("set_aside", file)
    return check_metadata(card.metadata, findings)


def _check_manifest(subject: Subject, findings: Findings) -> bool:
    """Whether the files are those that were measured."""
    measured = subject.manifest.measured
    changed = Artifact(subject.folder, subject.manifest).changed_files()
    for name in changed:
        findings.block("changed", name)
    if evaluation := measured.evaluation:
        replaced = WEIGHTS in changed and (subject.folder / WEIGHTS).is_file()
        if subject.evaluation is None or (
            replaced and file_sha256(subject.folder / WEIGHTS) != evaluation.weights_sha256
        ):
            findings.block("other_weights", MANIFEST)
        for gate in evaluation.gates:
            if not gate.passed:
                detail = Figures(subject, findings.wording).detail(gate).rstrip(".")
                findings.block("gate", MANIFEST, name=findings.wording.name("gate_name", gate.name), detail=detail)
    for gate in failed_without_evaluating(measured):
        code, digits = _GATE_FINDINGS[str(gate.detail_key)]
        numbers = {name: value for name, value in gate.detail_values.items() if not isinstance(value, str)}
        findings.block(
            code, MANIFEST, **{name: findings.wording.number(value, digits) for name, value in numbers.items()}
        )
    for name, answer in subject.manifest.about:
        if name != "citation" and isinstance(answer, str) and (found := PLACEHOLDER.search(answer)):
            findings.block("placeholder_answer", MANIFEST, name=name, first=found[0])
    for name in unanswered(subject.manifest):
        question = findings.wording.plain(f"question.{name}")
        findings.note("unanswered", MANIFEST, question=question, option=name.replace("_", "-"))
    return not changed


def _check_against_manifest(subject: Subject, readme: Card, shapes: Shapes | None, findings: Findings) -> None:
    fresh_cards, _ = render_cards(subject)
    for name, fresh in fresh_cards.items():
        if card := readme if name == "README.md" else read_card(subject.folder / name):
            for text in still_quoted(peoples_paragraphs(card), subject.folder, subject.manifest):
                findings.block("departed", name, text=text)
            check_figures(card, fresh, name, findings)
            if card is not readme:
                check_text(card, name, subject.folder, findings)
    if shapes is None:
        return
    true = fresh_cards["README.md"].metadata
    for key in ("license", "language"):
        said = as_list(readme.metadata.get(key))
        if key in true and as_list(true[key])[0] not in said:
            findings.block("differs", key=key, says=", ".join(map(str, said)), true=as_list(true[key])[0])
    if missing := set(as_list(true.get("base_model"))).difference(map(str, as_list(readme.metadata.get("base_model")))):
        findings.note("no_base", name=min(missing))
    measured = _scores(Shapes.model_validate({"model-index": true.get("model-index", [])}))
    for score, values in _scores(shapes).items():
        if wrong := [value for value in values if score in measured and value not in measured[score]]:
            findings.block("score", dataset=score[0], metric=score[-1], says=wrong[0], true=measured[score][0])


def _scores(shapes: Shapes) -> dict[tuple[str, ...], list[Any]]:
    scores: dict[tuple[str, ...], list[Any]] = {}
    for result in (result for model in shapes.results for result in model.results):
        for metric in result.metrics:
            key = (result.dataset.name, str(result.dataset.split), result.task.type, metric.type)
            scores.setdefault(key, []).append(metric.value)
    return scores
