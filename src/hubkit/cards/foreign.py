"""Measuring a dataset that hubkit did not make, and clearing the Hub's stock template of its blanks."""

import re
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from hubkit.cards.check_text import STOCK_PLACEHOLDER
from hubkit.cards.document import Card
from hubkit.cards.markdown import paragraphs
from hubkit.core.errors import HubkitError
from hubkit.core.measures.dataset import DatasetMeasures, Size

_BLANK_LINE = re.compile(
    rf"^(- )?(\*\*[^*\n]+\*\*:? *)?(?:{STOCK_PLACEHOLDER})[ \t]*(<!--.*-->)?$\n?", re.MULTILINE | re.IGNORECASE
)


def load_splits(folder: Path, config: str | None = None) -> dict[str, Any]:
    """As `load_dataset` gives them, whatever sizes the card claims."""
    import datasets

    try:
        loaded = datasets.load_dataset(str(folder.resolve()), config, verification_mode="no_checks")
    except Exception as error:  # each of its readers fails in its own way
        cause = " ".join(str(error.__cause__ or error).replace(str(folder.resolve()), ".").split())[:200]
        raise HubkitError(
            "{name} holds no model, and no data that `datasets` can load ({cause}): "
            "make a dataset of it with `hubkit dataset build`.",
            folder.resolve().name,
            cause,
        ) from None
    return {str(name): rows for name, rows in loaded.items()}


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
