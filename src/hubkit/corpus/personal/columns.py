"""Columns whose heading says that they name or locate a person, as in the answers to a form."""

import re
from collections.abc import Iterator

import polars as pl

from hubkit.corpus.names import fold
from hubkit.corpus.personal.rules import all_rules

_CONTACT = r"^\s*\[(EMAIL|PHONE|NATIONAL_ID)\]\s*$"
_NOTHING_LEFT = r"^\s*(\[[A-Z_]+\])?\s*$"


def personal_cells(frame: pl.DataFrame) -> Iterator[tuple[str, str, pl.Series]]:
    """Each such column with its kind, and which of its cells are filled. Contact details must be redacted first."""
    columns = [name for name, dtype in frame.schema.items() if dtype == pl.String and not name.startswith("_")]
    for name in columns:
        heading = " ".join(re.findall(r"[^\W_]+", fold(name)))
        if rule := next((rule for rule in all_rules().columns if rule.heading.fullmatch(heading)), None):
            filled = ~frame[name].str.contains(_NOTHING_LEFT).fill_null(True)
            # A bare "name" may be a town's or a book's. Beside somebody's e-mail address or phone, it is theirs.
            contact = pl.any_horizontal(frame[other].str.contains(_CONTACT) for other in columns)
            if not rule.ambiguous or frame.select((contact & filled).any()).item():
                yield name, rule.kind, filled
