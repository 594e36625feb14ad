"""A card and its plots as hubkit would write them if nobody had edited them.

Plots are SVG from a template, since a plotting library takes longer to import than a card to write.
"""

import math
from dataclasses import dataclass, replace
from typing import Any

from hubkit.cards.answers import other_terms
from hubkit.cards.document import Card, Ledger, dump_yaml
from hubkit.cards.figures import Figures
from hubkit.cards.introduction import introduction
from hubkit.cards.markdown import Markdown, paragraphs
from hubkit.cards.metadata import build_metadata
from hubkit.cards.subject import Subject
from hubkit.cards.templates import render_template
from hubkit.cards.usage import citation, commands, usage
from hubkit.cards.wording import Wording, card_languages, load_wording
from hubkit.core.manifest import Manifest

_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 456, 64, 250
_MAX_POINTS = 200
_MAX_BARS = 16


def render_cards(subject: Subject) -> tuple[dict[str, Card], dict[str, str]]:
    """The cards and their plots, by file name."""
    cards, images = {}, {}
    about = subject.manifest.about if subject.foreign else None
    languages = card_languages(subject.manifest.language)
    for name, language in languages.items():
        wording = load_wording(language)
        shown = {}
        for plot_name, plot in draw_plots(subject, wording).items():
            path = f"plots/{plot_name}.{language}.svg"
            images[path], shown[plot_name] = plot.svg, Markdown(f"![{plot.title}]({path})")
        twins = [
            Markdown(f"[{load_wording(other)('read_in')}]({file})") for file, other in languages.items() if file != name
        ]
        context = _context(subject, wording) | {"plots": shown, "twins": twins}
        body = render_template(f"cards/{subject.manifest.kind}.md.jinja", **context)
        metadata = build_metadata(subject, title_of(subject, wording)) if name == "README.md" else {}
        cards[name] = Card(metadata, paragraphs(body), Ledger(repo_id=subject.repo_id, about=about))
    return cards, images


def title_of(subject: Subject, wording: Wording) -> str:
    """Never the folder's name: the same build gives the same card wherever it is written."""
    manifest = subject.manifest
    if manifest.about.title or subject.repo_id:
        return manifest.about.title or str(subject.repo_id).rpartition("/")[2]
    kind = wording.plain(f"kind.{manifest.kind}")
    return (
        wording.plain("title", kind=kind, language=wording.language_name(manifest.language))
        if manifest.language
        else kind
    )


def _context(subject: Subject, wording: Wording) -> dict[str, Any]:
    # Through JSON, so that a community's own template cannot reach the measures that stay local.
    manifest = Manifest.model_validate_json(subject.manifest.model_dump_json())
    subject, title = replace(subject, manifest=manifest), title_of(subject, wording)
    return {
        "t": wording,
        "subject": subject,
        "manifest": manifest,
        "about": manifest.about,
        "measured": manifest.measured,
        "figures": Figures(subject, wording),
        "title": title,
        "introduction": introduction(subject, wording),
        "other_terms": other_terms(subject),
        "usage": usage(subject),
        "commands": commands(subject),
        "citation": citation(subject, title),
        "settings": dump_yaml({key: value for key, value in manifest.settings.items() if value not in (None, [], {})}),
    }


@dataclass(frozen=True)
class Plot:
    title: str
    svg: str


def draw_plots(subject: Subject, wording: Wording) -> dict[str, Plot]:
    plots = {"loss": _loss(subject, wording), "lengths": None, "sources": None}
    if dataset := subject.manifest.measured.dataset:
        lengths = [(f"≥ {wording.number(length)}", rows) for length, rows in sorted(dataset.length_histogram.items())]
        sources = sorted(((source.name, source.size.words) for source in dataset.sources), key=lambda bar: -bar[1])
        plots["lengths"] = _bars(wording.plain("plot.lengths"), lengths, wording) if lengths else None
        plots["sources"] = (
            _bars(wording.plain("plot.sources"), sources[:_MAX_BARS], wording) if len(sources) > 1 else None
        )
    return {name: plot for name, plot in plots.items() if plot}


def _bars(title: str, bars: list[tuple[str, int]], wording: Wording) -> Plot:
    longest = max(value for _, value in bars) or 1
    rows = [
        {"label": "".join(filter(str.isprintable, label)), "share": value / longest, "value": wording.number(value)}
        for label, value in bars
    ]
    return Plot(title, render_template("cards/bars.svg.jinja", title=title, rows=rows))


def _loss(subject: Subject, wording: Wording) -> Plot | None:
    training = subject.manifest.measured.training
    curve = [point for point in (subject.effort.loss_curve if subject.effort else []) if math.isfinite(point[1])]
    if not curve:
        return None
    curve = [*curve[: -1 : math.ceil(len(curve) / _MAX_POINTS)], curve[-1]]
    levels = {"baseline": training.baseline_loss, "held_out": training.held_out_loss} if training else {}
    marked = {name: loss for name, loss in levels.items() if loss is not None and math.isfinite(loss)}
    losses = [*marked.values(), *(loss for _, loss in curve)]
    step = max(1, math.ceil((max(losses) - min(losses)) / 6))
    low = math.floor(min(losses))
    high = low + step * (math.floor((max(losses) - low) / step) + 1)
    tokens = curve[-1][0] or 1

    def x(seen: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * seen / tokens, 1)

    def y(loss: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (loss - low) / (high - low), 1)

    shapes: dict[str, Any] = {
        "points": " ".join(f"{x(seen)},{y(loss)}" for seen, loss in curve),
        "levels": {name: y(loss) for name, loss in marked.items()},
        "y_ticks": [(y(loss), wording.number(loss)) for loss in range(low, high + 1, step)],
        "x_ticks": [(x(seen), wording.number(seen)) for seen in (0, tokens // 2, tokens)],
    }
    title, shapes["unit"] = wording.plain("plot.loss"), wording.plain("plot.tokens" if training else "plot.steps")
    frame = {"left": _LEFT, "right": _RIGHT, "bottom": _BOTTOM}
    return Plot(title, render_template("cards/loss.svg.jinja", title=title, t=wording.plain, **shapes, **frame))
