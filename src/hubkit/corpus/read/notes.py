"""What a reader learns about one file beside its text, and what it leaves out."""

from dataclasses import dataclass, field
from typing import NamedTuple

from hubkit.core.messages import joined

MOST_PLACES = 5  # of one kind; the last one takes the count of all that follow
LONGEST_QUOTE = 60


class Omission(NamedTuple):
    """Something that a reader left out. A card gives the sum by kind, and the place is shown only locally."""

    kind: str
    place: str
    number: int = 1


@dataclass
class Notes:
    unused: dict[str, str] = field(default_factory=dict)  # the reason, by the name of a part of the file
    places: list[tuple[str | None, int]] | None = None  # if a list, it gets each row's sheet and line, where it has one
    skipped_rows: list[Omission] = field(default_factory=list)  # in no frame, yet counted as read and dropped
    removed_parts: list[Omission] = field(default_factory=list)  # what is no row: a hidden column, sheet or passage
    table: bool = False  # whatever its suffix
    conversation: bool = False  # its speakers got pseudonyms, so the file's name, which often has theirs, is private


def omit(omissions: list[Omission], kind: str, place: str, number: int = 1) -> None:
    if not number:
        return
    alike = [at for at, omission in enumerate(omissions) if omission.kind == kind]
    if same := [at for at in alike if omissions[at].place == place]:
        omissions[same[0]] = Omission(kind, place, omissions[same[0]].number + number)
    elif len(alike) < MOST_PLACES:
        omissions.append(Omission(kind, place, number))
    else:
        last = omissions[alike[-1]]
        omissions[alike[-1]] = Omission(
            kind, last.place if last.place.endswith(", …") else joined(", ", [last.place, "…"]), last.number + number
        )


def quoted(*cells: str) -> str:
    words = " ".join(" | ".join(cell[: 2 * LONGEST_QUOTE] for cell in cells if cell.strip()).split())
    return f"“{words[:LONGEST_QUOTE]}{'…' * (len(words) > LONGEST_QUOTE)}”"
