"""`hubkit card write`: add a person's answers to a card, or write one for something that hubkit did not make."""

import re
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from hubkit.cards.answers import interview
from hubkit.cards.check_text import STOCK_PLACEHOLDER
from hubkit.cards.document import Card, read_card
from hubkit.cards.licenses import HUB_LICENSES
from hubkit.cards.markdown import paragraphs
from hubkit.cards.merge import peoples_paragraphs
from hubkit.cards.opening import as_list, find, load_splits, open_subject
from hubkit.cards.settings import CardSettings
from hubkit.cards.subject import Subject
from hubkit.cards.wording import wording_for
from hubkit.cards.write import earlier_cards, write_card, write_files
from hubkit.core.artifact import Artifact, StrPath, exclusive
from hubkit.core.errors import HubkitError
from hubkit.core.measures.about import About
from hubkit.core.measures.dataset import DatasetMeasures, Size
from hubkit.core.messages import msg, user_language
from hubkit.core.progress import say

_BLANK_LINE = re.compile(
    rf"^(- )?(\*\*[^*\n]+\*\*:? *)?(?:{STOCK_PLACEHOLDER})[ \t]*(<!--.*-->)?$\n?", re.MULTILINE | re.IGNORECASE
)


def update_card(reference: StrPath, *, out: StrPath | None = None, **options: Any) -> Path:
    """Write the cards again and return the path of README.md. The options are those of `CardSettings`.

    A folder's cards are written in place. Those of a Hub id go to the folder `out`.
    """
    settings = CardSettings.parse(options)
    located = find(reference, settings.kind)
    if located.hub_id and out is None:
        raise HubkitError("{name} is on the Hub: name a folder for its card with --out.", located.name)
    if out is not None and Artifact.find(out):
        raise HubkitError("{folder} has a card of its own: leave out --out, or choose another folder.", Path(out))
    target = located.path if out is None else Path(out)
    subject = open_subject(located)
    _declare(subject, settings)
    manifest = subject.manifest
    given = settings.model_dump(include=set(About.model_fields), exclude_unset=True)
    given |= {name: list(filter(None, names)) for name, names in given.items() if isinstance(names, list)}  # "" clears
    manifest.about = manifest.about.model_copy(update=given)
    if settings.interview:
        wording = wording_for(user_language() if user_language() != "en" else manifest.language)
        manifest.about = manifest.about.model_copy(update=interview(subject, wording))
    if subject.foreign or out is not None:
        _write_aside(subject, target, settings)
    else:
        with exclusive(target):
            artifact = Artifact.open(target)  # again: an interview can outlast a rebuild
            before, artifact.manifest.about = artifact.manifest.about, manifest.about
            write_card(artifact)
        card = read_card(target / "README.md")
        edits = " ".join(peoples_paragraphs(card)).casefold() if card else ""
        for name, old in before:
            words = (
                re.findall(r"\w{4,}", old.casefold())
                if isinstance(old, str) and old != getattr(manifest.about, name)
                else []
            )
            if 2 * sum(word in edits for word in words) > len(words):
                say(
                    "An edit of the card still gives the old answer to {name}, “{old}”: correct it there too.",
                    name,
                    old,
                )
    return target / "README.md"


def _declare(subject: Subject, settings: CardSettings) -> None:
    manifest = subject.manifest
    if not subject.foreign and (settings.language or settings.license):
        raise HubkitError(
            "The language and licence of this {kind} come from its data: build that again.", msg(manifest.kind)
        )
    if settings.license and settings.license.lower() not in HUB_LICENSES:
        raise HubkitError(
            "{license} is not a licence id of the Hub: use one such as cc-by-4.0, or other.", settings.license
        )
    manifest.language = settings.language or manifest.language
    manifest.license = settings.license.lower() if settings.license else manifest.license


def _write_aside(subject: Subject, target: Path, settings: CardSettings) -> None:
    """Cards without a manifest beside them."""
    readme = read_card(subject.folder / "README.md")
    if subject.foreign and subject.manifest.kind == "dataset":
        configs = [config for config in as_list(readme and readme.metadata.get("configs")) if isinstance(config, dict)]
        default = next((config for config in configs if config.get("default")), configs[0] if configs else {})
        subject = replace(subject, subset=default.get("config_name") if len(configs) > 1 else None)
        subject.manifest.measured.dataset = measure_dataset(subject.folder, subject.subset)

    def prepared(card: Card) -> Card:
        replaced = ["license"] * bool(settings.license and card.metadata.get("license") != subject.manifest.license)
        return without_blanks(replace(card, metadata={k: v for k, v in card.metadata.items() if k not in replaced}))

    earlier = earlier_cards(dict.fromkeys([target, subject.folder]), {})
    write_files(subject, target, lambda name: [prepared(card) for card in earlier(name)])


def measure_dataset(folder: Path, config: str | None) -> DatasetMeasures:
    """Sizes only. No row is quoted, since nobody has searched these for personal data."""
    import pyarrow as pa
    import pyarrow.compute as pc

    sizes: dict[str, Size] = {}
    labels: list[str] = []
    for name, rows in load_splits(folder, config).items():
        size = sizes[name] = Size(rows=len(rows))
        for batch in rows.with_format("arrow").iter(4096):
            for column in batch.columns:
                if pa.types.is_list(column.type) or pa.types.is_large_list(column.type):
                    column = pc.list_flatten(column)
                if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
                    size.bytes += pc.sum(pc.binary_length(column)).as_py() or 0
                    size.words += pc.sum(pc.count_substring_regex(column, r"[^\s\p{Z}]+")).as_py() or 0
        features = [getattr(feature, "feature", feature) for feature in rows.features.values()]
        labels = next((feature.names for feature in features if hasattr(feature, "names")), [])
    return DatasetMeasures(splits=sizes, labels=labels)


def without_blanks(card: Card) -> Card:
    """Drop the lines that nobody filled in, and the headings and hints that this leaves with nothing under them."""
    if not any(_BLANK_LINE.search(paragraph) for paragraph in card.paragraphs):
        return card
    templates = files("huggingface_hub") / "templates"
    stock = "\n\n".join(file.read_text(encoding="utf-8") for file in templates.iterdir() if file.name.endswith(".md"))
    hints = {text for text in paragraphs(stock) if not text.startswith(("#", "**"))}
    hints |= {text for _, text in re.findall(r"default\(([\"'])(.+?)\1, true\)", stock)}
    kept: list[str] = []
    following = 0  # the level of the heading that follows; 7 where text does
    for paragraph in reversed(card.paragraphs):
        text = _BLANK_LINE.sub("", paragraph).strip("\n")
        heading = re.fullmatch(r"(#{1,6}) .*", text)
        level = len(heading[1]) if heading else 7
        if text in hints:
            continue
        if re.fullmatch(r"\*\*[^*]+:\*\*", text):  # a label, as in **BibTeX:**
            kept += [text] * (following == 7)
        elif text and (not heading or following > level):
            kept.append(text)
            following = level
    return replace(card, paragraphs=kept[::-1])
