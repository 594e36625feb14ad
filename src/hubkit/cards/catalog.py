"""`hubkit catalog`: a community's datasets and models on one static page, with a leaderboard."""

import math
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hubkit.cards.figures import Figures
from hubkit.cards.markdown import Link
from hubkit.cards.opening import find, open_subject
from hubkit.cards.settings import CatalogSettings
from hubkit.cards.subject import Subject, hub_url
from hubkit.cards.templates import render_template, save_pages
from hubkit.cards.wording import Wording, wording_for
from hubkit.core.artifact import MANIFEST, StrPath
from hubkit.core.display import framed
from hubkit.core.errors import HubkitError
from hubkit.core.measures.record import Estimate, Input
from hubkit.core.progress import say
from hubkit.hub.fetch import Located

# Reading from left to right is harder than filling a gap, so the two never share a table.
BITS = {"mlm": "bits_per_byte", "clm": "causal_bits_per_byte"}


@dataclass(frozen=True)
class Place:
    model: str
    score: Estimate
    warned: bool  # it failed a gate, or had seen test rows


@dataclass(frozen=True)
class Board:
    """Models measured on the very same data, best first."""

    dataset: str
    split: str
    metric: str
    places: list[Place]
    baselines: dict[str, float]


@dataclass(frozen=True)
class Catalog:
    page: Path
    datasets: list[str]
    tokenizers: list[str]
    models: list[str]
    leaderboard: list[Board]

    def _repr_html_(self) -> str:
        return framed(self.page.read_text(encoding="utf-8"))


def build_catalog(sources: StrPath | Sequence[StrPath], *, out: StrPath, **options: Any) -> Catalog:
    """Write index.html in `out`. A source is a Hub organisation, a Hub id, an artifact, or a folder of artifacts."""
    settings = CatalogSettings.parse(options)
    references = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
    entries = _entries([located for reference in references for located in _expand(reference)])
    if not entries:
        raise HubkitError("Nothing public that hubkit made was found there: name folders, or push with --public.")
    languages = [subject.manifest.language for _, subject in entries]
    wording = wording_for(settings.language or max(languages, key=languages.count))
    kinds = {kind: [entry for entry in entries if entry[1].manifest.kind == kind] for kind in _ROWS}
    boards = _leaderboard(kinds["model"])
    page = render_template(
        "pages/catalog.html.jinja",
        t=wording,
        title=settings.title or wording.plain("catalog.title"),
        tables={kind: _table(kind, found, wording) for kind, found in kinds.items() if found},
        boards=boards,
        links={name: _link(name, subject) for name, subject in kinds["model"]},
        figures=Figures(entries[0][1], wording),
    )
    save_pages(Path(out), {"index.html": page})
    names = {f"{kind}s": [name for name, _ in found] for kind, found in kinds.items()}
    return Catalog(page=Path(out) / "index.html", leaderboard=boards, **names)


def _expand(reference: StrPath) -> list[Located]:
    path = Path(reference)
    if path.is_dir():
        found = (file.parent for depth in ("", "*/", "*/*/") for file in sorted(path.glob(f"{depth}{MANIFEST}")))
        folders = [folder for folder in found if not any(part[0] == "." for part in folder.relative_to(path).parts)]
        # Recipes all call their folders dataset and model, so the run's name is part of the artifact's.
        return [
            Located(one, one.relative_to(path).as_posix() if one != path else one.resolve().name) for one in folders
        ]
    if len(path.parts) > 1 or path.exists():
        return [find(reference, cards_only=True)]
    from hubkit.hub.listing import list_artifacts

    return list_artifacts(os.fspath(reference))


def _entries(found: list[Located]) -> list[tuple[str, Subject]]:
    entries: dict[tuple[str, str], Subject] = {}
    for located in {located.path.resolve(): located for located in found}.values():
        try:
            subject = open_subject(located)
        except HubkitError as error:  # one member's broken repo must not take the page down
            say("{name} is left out. {error}", located.name, error)
            continue
        if subject.foreign:
            say("{name} is left out, since hubkit did not make it.", located.name)
            continue
        name, kind = located.name, subject.manifest.kind
        if (name, kind) in entries:
            name = f"{name} ({(located.revision or '')[:8] or located.path.resolve().parent.name})"
        entries[name, kind] = replace(subject, repo_id=located.hub_id or subject.repo_id)
    return [(name, entries[name, kind]) for name, kind in sorted(entries)]


def _link(name: str, subject: Subject) -> Link:
    return Link(name, hub_url(subject.repo_id, subject.manifest.kind))


def _dataset_cells(subject: Subject, wording: Wording) -> list[str]:
    dataset = subject.manifest.measured.dataset
    sizes = list(dataset.splits.values()) if dataset else []
    return [wording.number(sum(size.rows for size in sizes)), wording.number(sum(size.words for size in sizes))]


def _tokenizer_cells(subject: Subject, wording: Wording) -> list[str]:
    found = subject.manifest.measured.tokenizer
    return [wording.number(found.vocab_size), wording.number(found.overall.tokens_per_word, 2)] if found else ["", ""]


def _model_cells(subject: Subject, wording: Wording) -> list[str]:
    training = subject.manifest.measured.training
    sizes = [wording.number(subject.parameters), wording.number(training.tokens_seen if training else None)]
    job = wording.name("job", subject.pipeline or subject.head or "")
    return [job, *sizes, wording.plain("little.title") if subject.knows_little else ""]


_ROWS = {
    "dataset": ("rows words", _dataset_cells),
    "tokenizer": ("vocabulary tokens_per_word", _tokenizer_cells),
    "model": ("job parameters tokens_seen note", _model_cells),
}


def _table(kind: str, entries: list[tuple[str, Subject]], wording: Wording) -> tuple[list[str], list[list[Any]]]:
    columns, cells = _ROWS[kind]
    rows = []
    for name, subject in entries:
        manifest = subject.manifest
        language = manifest.language and wording.language_name(manifest.language)
        about = ": ".join(filter(None, [manifest.about.title, manifest.about.purpose]))
        rows.append([_link(name, subject), about, language, manifest.license, *cells(subject, wording)])
    return [wording.plain(f"column.{column}") for column in f"name about language license {columns}".split()], rows


def _leaderboard(models: list[tuple[str, Subject]]) -> list[Board]:
    boards: dict[tuple[str, str, str], Board] = {}
    baselines: dict[tuple[str, str, str], dict[str, float]] = defaultdict(dict)
    for name, subject in models:
        for data, split, metric, score, leaked, rivals in _scores(subject):
            key = (data.sha256, split, metric)
            board = boards.setdefault(key, Board(data.name, split, metric, [], baselines[key]))
            baselines[key].update({rival: value for rival, value in rivals.items() if rival != "untrained"})
            if math.isfinite(score.value):
                board.places.append(Place(name, score, subject.fails_a_gate or leaked))
    for board in boards.values():
        board.places.sort(key=lambda place: place.score.value, reverse=board.metric not in BITS.values())
    return sorted(
        (board for board in boards.values() if board.places), key=lambda board: (-len(board.places), board.dataset)
    )


def _scores(subject: Subject) -> Iterator[tuple[Input, str, str, Estimate, bool, dict[str, float]]]:
    """The loss is not among them: it depends on the tokenizer, so it ranks nothing."""
    for result in subject.task_results:
        leaked = bool(result.pretraining_overlap or result.train_overlap)
        yield result.dataset, result.split, result.metric, result.scores[result.metric], leaked, result.baselines
    held_out = subject.evaluation and subject.evaluation.held_out
    if held_out and held_out.bits_per_byte:
        metric = BITS[held_out.objective]
        yield held_out.dataset, held_out.split, metric, held_out.bits_per_byte, bool(held_out.unknown_words), {}
