"""What a reader learns about one file beside its text."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Omission(NamedTuple):
    """Something that a reader left out. A card gives the sum by kind, and the place is shown only locally."""

    kind: str
    place: str
    number: int = 1


@dataclass
class Notes:
    unused: dict[str, str] = field(default_factory=dict)  # the reason, by the name of a part of the file
    places: list[str] | None = None  # if a list, it gets "line 7" for each row, in formats that have lines
    skipped_rows: list[Omission] = field(default_factory=list)  # in no frame, yet counted as read and dropped
    removed_parts: list[Omission] = field(default_factory=list)  # what is no row: a hidden column, sheet or passage
    table: bool = False  # whatever its suffix
    conversation: bool = False  # its speakers got pseudonyms, so the file's name, which often has theirs, is private
