"""A card as hubkit would write it if nobody had edited it."""

from dataclasses import replace
from typing import Any

from hubkit.cards import snippets
from hubkit.cards.document import Card, Ledger, dump_yaml
from hubkit.cards.environment import render_template
from hubkit.cards.figures import Figures
from hubkit.cards.introduction import introduction
from hubkit.cards.markdown import Markdown, paragraphs
from hubkit.cards.metadata import build_metadata
from hubkit.cards.plots import draw_plots
from hubkit.cards.subject import Subject
from hubkit.cards.terms import other_terms
from hubkit.cards.usage import usage
from hubkit.cards.wording import Wording, card_languages, load_wording
from hubkit.core.manifest import Manifest


def render_cards(subject: Subject) -> tuple[dict[str, Card], dict[str, str]]:
    """The cards and their plots, by file name."""
    cards, images = {}, {}
    about = subject.manifest.about if subject.foreign else None
    languages = card_languages(subject.manifest.language)
    for name, language in languages.items():
        say = load_wording(language)
        shown = {}
        for plot_name, plot in draw_plots(subject, say).items():
            path = f"plots/{plot_name}.{language}.svg"
            images[path], shown[plot_name] = plot.svg, Markdown(f"![{plot.title}]({path})")
        twins = [
            Markdown(f"[{load_wording(other)('read_in')}]({file})") for file, other in languages.items() if file != name
        ]
        context = _context(subject, say) | {"plots": shown, "twins": twins}
        body = render_template(f"cards/{subject.manifest.kind}.md.jinja", **context)
        metadata = build_metadata(subject, title_of(subject, say)) if name == "README.md" else {}
        cards[name] = Card(metadata, paragraphs(body), Ledger(repo_id=subject.repo_id, about=about))
    return cards, images


def title_of(subject: Subject, say: Wording) -> str:
    """Never the folder's name: the same build gives the same card wherever it is written."""
    manifest = subject.manifest
    if manifest.about.title or subject.repo_id:
        return manifest.about.title or str(subject.repo_id).rpartition("/")[2]
    kind = say.plain(f"kind.{manifest.kind}")
    return say.plain("title", kind=kind, language=say.language_name(manifest.language)) if manifest.language else kind


def _context(subject: Subject, say: Wording) -> dict[str, Any]:
    # Through JSON, so that a community's own template cannot reach the measures that stay local.
    manifest = Manifest.model_validate_json(subject.manifest.model_dump_json())
    subject, title = replace(subject, manifest=manifest), title_of(subject, say)
    return {
        "t": say,
        "subject": subject,
        "manifest": manifest,
        "about": manifest.about,
        "measured": manifest.measured,
        "figures": Figures(subject, say),
        "title": title,
        "introduction": introduction(subject, say),
        "other_terms": other_terms(subject),
        "usage": usage(subject),
        "commands": snippets.commands(subject),
        "citation": snippets.citation(subject, title),
        "settings": dump_yaml({key: value for key, value in manifest.settings.items() if value not in (None, [], {})}),
    }
