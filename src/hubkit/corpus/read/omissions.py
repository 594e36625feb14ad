"""Noting what a reader leaves out, in lists that stay short however long the file is."""

from hubkit.core.messages import joined
from hubkit.corpus.read.notes import Omission

MOST_PLACES = 5  # of one kind; the last one takes the count of all that follow
LONGEST_QUOTE = 60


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
