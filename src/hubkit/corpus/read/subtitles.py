"""SRT and VTT: what is said, with sentences put together again across cues."""

import html
import re
from collections.abc import Iterator

import pysubs2

from hubkit.core.errors import HubkitError
from hubkit.core.messages import msg
from hubkit.corpus.read.files import SourceFile, whole_text
from hubkit.corpus.read.limits import Unusable, check_whole
from hubkit.corpus.read.markup import count_comments
from hubkit.corpus.read.notes import Notes
from hubkit.corpus.read.plain import SENTENCE_ENDS
from hubkit.corpus.read.settings import ReadSettings

LONGEST_CUE = 10_000  # characters
PAUSE_MS = 4000  # a longer silence opens a paragraph
_NOT_SAID = re.compile(r"<[^<>]{0,200}>|\[[^\[\]]{0,200}\]|[♪♫]")  # tags, [sounds] and music
_TIMING = re.compile(r"^[ \t]*(\d\d?:\d\d.{0,20}->.*)", re.MULTILINE)
_RIGHT_TIMING = {
    suffix: re.compile(rf"{time}\d* *--> *{time}")
    for suffix, time in {".srt": r"\d\d?:\d\d?:\d\d?[.,]\d", ".vtt": r"(\d+:)?\d\d:\d\d\.\d\d"}.items()
}
_NOTE = re.compile(r"(?<=\n\n)NOTE(?!\S).*(?:\n.+)*")
_OPENING_DOTS = re.compile(r"^(?:\.\.\.|…)\s*")
_CLOSING_DOTS = re.compile(r"(?:\.\.\.|…)$")


def read_subtitles(file: SourceFile, settings: ReadSettings, notes: Notes) -> Iterator[str]:
    text = whole_text(file, settings)
    check_whole(file.name, len(text), text.count("\n"))
    if file.suffix == ".vtt":
        text, comments = _NOTE.subn(lambda note: "\n" * note[0].count("\n"), text)  # errors keep their lines
        count_comments(notes, comments)
    if max(map(len, text.split("-->"))) > LONGEST_CUE:
        raise Unusable(
            file.name, msg("it is not subtitles, since it runs {limit:,} characters without a cue time", LONGEST_CUE)
        )
    for timing in _TIMING.finditer(text):
        if not _RIGHT_TIMING[file.suffix].match(timing[1]):  # it would pass for speech, or take its words away
            number = text.count("\n", 0, timing.start()) + 1
            raise HubkitError(
                "{file}, line {number}, is not a cue time such as 00:01:02.500 --> 00:01:04.000.", file.name, number
            )
    # pysubs2 takes a cue's name or a note for words of the cue before, so each cue is handed over without them.
    cues = re.findall(r"^[ \t]*\d[\d:.,]{4,14} *--> *\d.*(?:\n.+)*" if file.suffix == ".vtt" else "(?s).+", text, re.M)
    try:
        events = pysubs2.SSAFile.from_string("\n\n".join(cues), file.suffix[1:])
    except (pysubs2.Pysubs2Error, ValueError):
        raise HubkitError(
            "{file} is not laid out as {suffix} subtitles: save it again.", file.name, file.suffix
        ) from None
    parts: list[str] = []
    shown: list[str] = []
    last_end = 0
    for event in events:
        lines = [" ".join(html.unescape(_NOT_SAID.sub("", line)).split()) for line in event.plaintext.split("\n")]
        lines = list(filter(None, lines))
        # Automatic captions scroll: each cue opens with the line that closed the last.
        scrolled = lines[:1] == shown[-1:] and event.start <= last_end + 20 and (len(lines) > 1 or len(shown) > 1)
        for position, line in enumerate(lines[scrolled:]):
            _append(parts, line, paused=position == 0 and event.start - last_end > PAUSE_MS, new_cue=position == 0)
        shown, last_end = lines, event.end
    yield "".join(parts)


def _append(parts: list[str], line: str, paused: bool, new_cue: bool) -> None:
    if parts:
        continued = _OPENING_DOTS.sub("", line)
        if _CLOSING_DOTS.search(parts[-1]) and continued[:1].islower():
            parts[-1], line = _CLOSING_DOTS.sub("", parts[-1]).rstrip(), continued
            parts.append(" ")
        elif line.startswith(("-", "–", "—")) or (new_cue and parts[-1].endswith(SENTENCE_ENDS)) or paused:
            parts.append("\n\n" if paused else "\n")
        else:
            line = continued
            parts.append(" ")
    parts.append(line)
