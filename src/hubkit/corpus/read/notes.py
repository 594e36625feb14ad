"""What the reader of a table learns beside its cells."""

from dataclasses import dataclass, field


@dataclass
class Notes:
    unused: dict[str, str] = field(default_factory=dict)  # the reason, by the name of a part of the file
    places: list[str] | None = None  # if a list, it gets "line 7" for each row, in formats that have lines
