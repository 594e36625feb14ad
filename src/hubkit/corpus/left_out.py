"""Telling the person who builds a dataset what was left out of it. These names are shown nowhere else."""

from collections.abc import Iterable

from hubkit.cards.wording import wording_for
from hubkit.core.artifact import LOCAL
from hubkit.core.measures.dataset import DatasetMeasures, Omitted
from hubkit.core.messages import joined, msg, user_language
from hubkit.core.progress import say
from hubkit.corpus.read.gather import SYSTEM_FILE
from hubkit.corpus.selection import NO_CONSENT, OTHER_LICENSE

_MOST_LINES = 20


def report_left_out(measures: DatasetMeasures) -> None:
    unused = [(name, reason) for name, reason in measures.unused_files.items() if reason != SYSTEM_FILE]
    for name, reason in unused[:_MOST_LINES]:
        say("Not used: {name}: {reason}.", name, msg(reason))
    if unnamed := len(measures.unused_files) - len(unused[:_MOST_LINES]):
        say("Hidden and other unused files, listed in {local}/unused-files.json: {unnamed:,}.", LOCAL, unnamed)
    parts = [part for part in measures.omitted if part.kind not in (NO_CONSENT, OTHER_LICENSE)]
    for part in parts[:_MOST_LINES]:
        kind = wording_for(user_language()).name("left_out" if part.kind in measures.left_out else "rule", part.kind)
        place = part.file if part.place == part.file else joined(", ", [part.file, part.place])
        say("Left out of {place}: {kind} ({number:,}).", place, kind, part.number)
    if len(parts) > _MOST_LINES:
        say(
            "Other parts that were left out, listed in {local}/omitted.json: {count:,}.",
            LOCAL,
            len(parts) - _MOST_LINES,
        )
    explain_withheld(measures.omitted)
    if columns := ", ".join(measures.left_out_columns):
        say("These columns were left out: {columns}. To publish one, name it with --keep-column.", columns)


def explain_withheld(omitted: Iterable[Omitted]) -> None:
    for part in [part for part in omitted if part.kind in (NO_CONSENT, OTHER_LICENSE)][:_MOST_LINES]:
        if part.kind == NO_CONSENT:
            say(
                "Rows of {file} that were left out, with no clear yes under {place}: {number:,}. If one of those "
                "answers is a yes, name it with --consent-answer. If that column is not about consent, give "
                "--consent-column another, or none.",
                part.file,
                part.place,
                part.number,
            )
        else:
            say(
                "Rows of {file} that were left out, as the dataset's licence does not meet theirs ({place}): "
                "{number:,}. To include them, choose a --license that does. If that column gives no licence, add "
                "--license-column none.",
                part.file,
                part.place,
                part.number,
            )
