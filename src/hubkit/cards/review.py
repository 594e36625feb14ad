"""`hubkit review`: one page from which a maintainer can approve a release, and a short version for a pull request."""

import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from markdown_it import MarkdownIt
from markupsafe import Markup

from hubkit.cards.check import check_subject
from hubkit.cards.data_figures import shorten
from hubkit.cards.document import Card, read_card
from hubkit.cards.figures import Figures
from hubkit.cards.findings import Finding
from hubkit.cards.markdown import without_mentions
from hubkit.cards.merge import fingerprint, peoples_paragraphs
from hubkit.cards.opening import as_hub_id, find, open_subject
from hubkit.cards.render import draw_plots, title_of
from hubkit.cards.review_flags import Change, compare, review_flags
from hubkit.cards.settings import ReviewSettings
from hubkit.cards.subject import Subject
from hubkit.cards.templates import inline_image, render_template, save_pages, with_code
from hubkit.cards.wording import wording_for
from hubkit.core.artifact import StrPath
from hubkit.core.display import framed
from hubkit.core.errors import HubkitError
from hubkit.core.measures.dataset import own_columns
from hubkit.core.messages import msg
from hubkit.core.progress import say
from hubkit.hub.fetch import Located, repo_type_of

if TYPE_CHECKING:
    from hubkit.hub.remote import Proposal

ROWS_A_SPLIT = 3
CELLS_A_COLUMN = 3


@dataclass(frozen=True)
class Review:
    verdict: Literal["ready", "look", "blocked"]
    findings: list[Finding]
    attention: list[str]  # what needs a human eye, beside the findings that do not block
    against: str | None  # the version that `changes` start from
    changes: list[Change]
    page: Path
    summary: Path

    def _repr_html_(self) -> str:
        return framed(self.page.read_text(encoding="utf-8"))


def review(reference: StrPath, *, against: StrPath | None = None, out: StrPath | None = None, **options: Any) -> Review:
    """Write review.html and review.md in `out`.

    Without `against`, a pushed folder is compared with its Hub repo, and a pull request with the main branch.
    """
    settings = ReviewSettings.parse(options)
    located = find(reference, settings.kind)
    subject = open_subject(located)
    wording = wording_for(settings.language or subject.manifest.language)
    proposal = _proposal(located, subject) if "@refs/pr/" in as_hub_id(reference) else None
    earlier = _earlier_version(located, subject, against, proposal)
    old = open_subject(earlier) if earlier else None
    if earlier and old and not old.foreign and old.manifest.kind != subject.manifest.kind:
        raise HubkitError(
            "{name} is a {kind}: compare a {manifest_kind} with another.",
            earlier.name,
            msg(old.manifest.kind),
            msg(subject.manifest.kind),
        )

    report, card = check_subject(subject, wording), read_card(subject.folder / "README.md") or Card({}, [])
    attention = review_flags(subject, old, wording)
    if proposal and proposal.unlisted and not subject.foreign:
        attention.insert(0, wording.plain("eye.unlisted", names=shorten(", ".join(proposal.unlisted))))
    if proposal and subject.manifest.kind == "model" and not subject.foreign:
        attention.append(wording.plain("eye.recorded"))
    changed = {finding.file for finding in report.findings if finding.code == "changed"}
    columns = {} if changed else _chosen_columns(subject)
    if columns:
        attention.append(wording.plain("eye.columns", names=", ".join(columns)))
    edits = [] if subject.foreign else peoples_paragraphs(card)
    removed = len(set(card.ledger.text.split()).difference(map(fingerprint, card.paragraphs)))
    if edits or removed:
        attention.append(wording.plain("eye.edited", added=len(edits), removed=removed))
    folder = Path(f"review-{located.name.rpartition('/')[2]}" if out is None else out)
    result = Review(
        verdict="blocked" if not report.ok else "look" if attention or report.findings else "ready",
        findings=report.findings,
        attention=attention,
        against="@".join(filter(None, [earlier.name, (earlier.revision or "")[:8]])) if earlier else None,
        changes=compare(old, subject, wording) if old and not (old.foreign or subject.foreign) else [],
        page=folder / "review.html",
        summary=folder / "review.md",
    )
    context = {
        "t": wording,
        "review": result,
        "title": title_of(subject, wording),
        "name": located.name,
        "subject": subject,
        "figures": Figures(subject, wording),
        "columns": ([wording.plain("column.name"), wording.plain("column.samples")], [*map(list, columns.items())]),
        "comparison": _comparison(old, subject, result.changes),
        "blocking": [finding for finding in report.findings if finding.blocking],
        "notes": [finding for finding in report.findings if not finding.blocking],
    }
    page = render_template(
        "pages/review.html.jinja",
        **context,
        edits=edits,
        kept=[] if changed else _kept_rows(subject),
        plots=[(plot.title, inline_image(plot.svg)) for plot in draw_plots(subject, wording).values()],
        card=_card_as_html(card),
        with_code=with_code,
    )
    summary = without_mentions(render_template("pages/review.md.jinja", **context))
    save_pages(folder, {result.page.name: page, result.summary.name: re.sub(r"\n{3,}", "\n\n", summary)})
    return result


def _proposal(located: Located, subject: Subject) -> "Proposal | None":
    from hubkit.hub.remote import read_proposal

    if not (located.hub_id and located.revision):
        return None
    return read_proposal(located.hub_id, repo_type_of(subject.manifest.kind), located.revision)


def _earlier_version(
    located: Located, subject: Subject, against: StrPath | None, proposal: "Proposal | None"
) -> Located | None:
    if against is not None:
        return find(against, subject.manifest.kind, cards_only=True)
    published = located.hub_id if proposal and not proposal.first else None if located.hub_id else subject.repo_id
    if published is None:
        return None
    try:
        return find(published, subject.manifest.kind, cards_only=True)
    except HubkitError as error:  # a review must work from a fork, with no token
        say("The published version was not compared. {error}", error)
        return None


def _comparison(old: Subject | None, new: Subject, changes: list[Change]) -> str:
    if old is None:
        return "changes.first"
    return "changes.unknown" if old.foreign or new.foreign else "changes.some" if changes else "changes.none"


def _kept_rows(subject: Subject) -> list[tuple[str, dict[str, Any]]]:
    """From the data itself, spread over each split, so that they are not the rows that the card shows."""
    import pyarrow.parquet as pq

    dataset, rows = subject.manifest.measured.dataset, []
    for split in dataset.splits if dataset else ():
        paths = [subject.folder / name for name in subject.data_files(split)]
        groups = [(path, group) for path in paths for group in range(pq.read_metadata(path).num_row_groups)]
        chosen = groups[:: -(-len(groups) // ROWS_A_SPLIT) or 1]
        for path, group in chosen:
            with pq.ParquetFile(path) as file:
                table = file.read_row_group(group)
            count = min(len(table), ROWS_A_SPLIT // len(chosen))
            places = [len(table) * (2 * index + 1) // (2 * count) for index in range(count)]
            rows += [(split, table.slice(place, 1).to_pylist()[0]) for place in places]
    return rows


def _chosen_columns(subject: Subject) -> dict[str, str]:
    """Each column beside the text and hubkit's own, with a few of its values."""
    import pyarrow.parquet as pq

    dataset = None if subject.foreign else subject.manifest.measured.dataset
    if dataset is None:
        return {}
    samples: dict[str, list[str]] = {}
    for name in (name for split in dataset.splits for name in subject.data_files(split)):
        with pq.ParquetFile(subject.folder / name) as file:
            for column in file.schema_arrow.names:
                if column not in own_columns(dataset.task) and not samples.setdefault(column, []):
                    groups = (file.read_row_group(group, [column])[0].unique() for group in range(file.num_row_groups))
                    cells = (cell for values in groups for cell in values[:100].to_pylist() if cell)
                    samples[column] = list(dict.fromkeys(islice(cells, CELLS_A_COLUMN)))
    if dataset.rules is None or dataset.redacted is None:  # nobody chose these columns, or nothing searched them
        return dict.fromkeys(samples, "")
    return {column: " · ".join(shorten(cell, 80) for cell in cells) for column, cells in samples.items()}


def _card_as_html(card: Card) -> Markup:
    """With no HTML of its own and no image, so that the page loads nothing."""
    text = "\n\n".join(paragraph for paragraph in card.paragraphs if not paragraph.startswith("!["))
    return Markup(MarkdownIt("js-default").disable("image").render(text))
