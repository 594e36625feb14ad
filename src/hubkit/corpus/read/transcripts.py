"""Transcripts whose turns open with the speaker's name, told apart from plays, proceedings, forms and glossaries."""

import html
import re
from collections import Counter
from itertools import groupby
from typing import NamedTuple

from hubkit.corpus.names import fold
from hubkit.corpus.read.chats import WORD, Chat, Message, capitalised_runs, captured, pattern, words
from hubkit.corpus.read.plain import SENTENCE_ENDS, join_wraps, wrap_width

LONGEST_HEADER = 2_000  # characters; a longer opening is prose, and is kept
LONGEST_MEAN_TURN = 2_500  # characters
SHORT_EXCHANGE = 6  # turns
_CLOCK = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?: ?[AaPp]\.? ?[Mm]\b\.?)?"
_TIME = rf"[\[(#]?(?:[\d/.-]{{6,10}},? )?{_CLOCK}(?: ?(?:-|–|-->) ?{_CLOCK})?(?:-\d)?[\])#]?"
_NAME = r"(?:[^\W\d_]|\+\d)[^\n:()\[\]¿?¡!;=<>{}/\t]{0,69}?"
_TURN = re.compile(
    rf"\n[ \t\xa0\u200b-\u200f\ufeff]{{0,40}}"
    rf"(?:(?P<before>{_TIME})[ \t–-]{{0,4}}|\d{{1,4}}[.)]?[ \t]|[-–—•>] ?)?[*\[]{{0,2}}(?P<name>{_NAME})"
    r"[*\]]{0,2}(?: ?\((?P<aside>[^\n()]{1,60})\))?"
    # "Ana: ...", "ANA.- ...", or the name and the time on a line of their own.
    rf"(?:(?: ?(?P<after>{_TIME}))? ?(?:[:：](?!//|\d)|\. ?(?:--?|[–—]))\**|,?[ \t]{{1,8}}(?P<alone>{_TIME})(?= ?$))",
    re.MULTILINE,
)
# Far quicker than _TURN, since the search skips from one colon or dash to the next.
_SEPARATOR = re.compile(r"[:：.](?:(?<!\.)|(?= ?[-–—]))")
_JOINED_LABEL = re.compile(
    rf" (?<=[.?!…»”)] )(?<!\b[A-Z]\w\. )(?<!\b[A-Z]\w\w\. )"  # not after "Dr." or "Sra."
    rf"(?=(?:{_TIME} )?[A-ZÁÉÍÓÚÑ]\w{{0,20}}(?: [A-ZÁÉÍÓÚÑ\d]\w{{0,20}}){{0,3}}: )"
)
_STRAY_TIME = re.compile(rf"^ *{_TIME} *$|(?=[\[(#]){_TIME}(?<=[\])#]) ?", re.MULTILINE)
_CUE = re.compile(r"^[ \t]*\d[\d:.,]{4,14} *--> *\d.*((?:\n.+)*)", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[^\s<>]{1,80})?[ \t]([^\n<>]{1,200})>")
_TAG = re.compile(r"<[^<>]{0,200}>")


class Turn(NamedTuple):
    name: str
    key: tuple[str, ...]  # the name's words, folded
    aside: str  # "Ana (the neighbour): ..."
    timed: bool
    start: int
    end: int  # of the label


def with_labels_on_new_lines(text: str) -> str:
    """Where wrapped lines were joined, a turn that followed a full line now begins in the middle of one."""
    return _JOINED_LABEL.sub("\n", text)


def find_turns(text: str) -> list[Turn]:
    """The labels that could be a speaker's. `text` opens with a line break."""
    turns, line_end = [], 0
    while separator := _SEPARATOR.search(text, line_end):
        start = text.rfind("\n", 0, separator.start())
        line_end = text.find("\n", separator.end()) % (len(text) + 1)
        if separator.start() - start > 150 or not (match := _TURN.match(text, start)):
            continue
        timed = bool(match["before"] or match["after"] or match["alone"] or re.match(_TIME, match["aside"] or ""))
        name = " ".join(match["name"].split())
        name = next(iter(captured("addressed", fold(name)) if timed else []), name)
        if key := tuple(WORD.findall(fold(name))):
            turns.append(Turn(name, key, match["aside"] or "", timed, start, match.end()))
    return turns


def _is_field(turn: Turn) -> bool:
    """ "Nota", "Paso 2" or "Tiempo de cocción", but not "De la Cruz"."""
    known = words("fields", "participant_fields")
    surname = turn.key[0] in words("particles") and len(turn.key) > 1
    return fold(turn.name) in known or (turn.key[0] in known and not surname)


def _is_name(turn: Turn) -> bool:
    lower = any(word[0].islower() and fold(word) not in words("particles") for word in turn.name.split())
    titled = turn.key[0] in words("not_names", "roles") and len(turn.key) == 2 and turn.name[0].isupper()
    return len(turn.key) <= 9 and (not lower or titled or (turn.timed and len(turn.key) <= 4))


def _named(text: str, turns: list[Turn]) -> list[Turn]:
    """A label in lower case is a name only if it is one elsewhere, or if the text is little but such labels."""
    counts = Counter(turn.key for turn in turns)
    names = {turn.key for turn in turns if _is_name(turn)}
    repeated = {key for key, count in counts.items() if count > 1 and len(key) <= 3} - names
    if repeated and 5 * len(turns) >= 3 * _paragraphs(text):
        names |= repeated
    return [turn for turn in turns if turn.key in names]


def _paragraphs(text: str) -> int:
    """Lines, less those that go on with a sentence."""
    return len(re.findall(r"\n[ \t]*[^\sa-záéíóúñ]|\n[a-z][^\n:]{0,30}: ", text))


def is_transcript(text: str, turns: list[Turn], name: str) -> bool:
    """Whether a few people speak by turns, who are neither a play's characters nor in public office."""
    named = _named(text, turns) if turns else []
    spoken = [turn for turn in named if not _is_field(turn)]
    if not spoken or not (_is_exchange(text, spoken, name) or (len(spoken) > 1 and _take_turns(text, spoken, named))):
        return False
    counts = Counter(turn.key for turn in spoken)
    if any(key[0] in words("roles") for key, _ in counts.most_common(2)):
        return True
    if all(key[0] in words("questions") for key in counts):
        return any(turn.key[0] in words("participant_fields") for turn in turns)
    public = sum(count for key, count in counts.items() if pattern("public_speakers").fullmatch(" ".join(key)))
    header = fold(text[: spoken[0].start][:LONGEST_HEADER])
    return not (5 * public >= len(spoken) or pattern("public_titles").search(header) or _is_play(text))


def _is_exchange(text: str, spoken: list[Turn], name: str) -> bool:
    """Too short for speakers to come back: nothing but turns, or turns of someone whom the file is named after."""
    if len(spoken) > SHORT_EXCHANGE or spoken[0].start > LONGEST_HEADER:
        return False
    ends = [turn.start for turn in spoken[1:]] + [len(text)]
    said = [text[turn.end : end].strip() for turn, end in zip(spoken, ends, strict=True)]
    if any(one[:1].islower() for one in said) or not any(one.endswith(SENTENCE_ENDS) for one in said):
        return False  # definitions, or the values of a record
    in_name = set(WORD.findall(fold(name.rpartition("/")[2])))
    is_named = any(in_name.issuperset(turn.key) for turn in spoken if len(turn.name) > 2)
    asks = len(spoken) > 1 and any(one.endswith("?") for one in said[:-1])
    if not text[: spoken[0].start].strip() and _paragraphs(text) <= len(spoken):
        return is_named or asks or len({turn.key for turn in spoken}) == 2
    return is_named and (asks or (len(spoken) > 1 and 4 * len(spoken) >= _paragraphs(text)))


def _take_turns(text: str, spoken: list[Turn], named: list[Turn]) -> bool:
    first, last = spoken[0].start, spoken[-1].start
    if last - first > LONGEST_MEAN_TURN * (len(spoken) - 1):
        return False
    changes = [key for key, _ in groupby(turn.key for turn in spoken)]
    speakers = set(changes)
    returns = len(changes) - len(speakers)  # a speaker comes back after another, and a glossary's term does not
    share = len(spoken) / max(1, _paragraphs(text[first if first <= LONGEST_HEADER else 0 :]))
    if share >= 1 / 3 and len(speakers) < max(3, len(spoken)) and all(turn.timed for turn in spoken):
        return True
    if len(speakers) == 1:
        return len(spoken) >= 3 and share >= 0.8
    if any(key[0] in words("roles") for key in speakers) and (4 * returns >= len(changes) or len(changes) <= 4):
        return returns > 1 or (share >= 0.1 and 2 * len(spoken) >= sum(turn.start >= first for turn in named))
    values = (text[turn.end : turn.end + 200].strip().partition("\n")[0] for turn in spoken)
    bare = sum(len(value.split()) < 3 and not value.endswith(SENTENCE_ENDS) for value in values)
    if 3 * bare > 2 * len(spoken) and (len(speakers) > 3 or spoken[0].name.islower()):  # the fields of records
        return False
    if 2 * len(spoken) <= sum(first <= turn.start <= last for turn in named):
        return False
    return (4 * returns >= len(changes) and share >= 0.25) or (returns >= 8 and 2 * returns >= len(changes))


def _is_play(text: str) -> bool:
    short = re.findall(r"\n[ \t#*(\[-]{0,40}([A-ZÁÉÍÓÚ][^\n]{0,99})(?=\n)", text)
    return any(pattern("play_lines").fullmatch(fold(line).rstrip(".)]*- ")) for line in short)


def read_transcript(text: str, turns: list[Turn]) -> tuple[str, Chat]:
    """What comes before the first turn, and the conversation."""
    turns = [turn for turn in _named(text, turns) if not _is_field(turn)]
    ends = [turn.start for turn in turns[1:]] + [len(text)] * bool(turns)
    width = wrap_width(text[:200_000])
    chat, opening = Chat(), text[: turns[0].start] if turns else text
    for turn, end in zip(turns, ends, strict=True):
        said = _STRAY_TIME.sub("", text[turn.end : end]).strip()
        if not chat.messages and end <= LONGEST_HEADER and _introduces(turn, said):
            chat.people += [capitalised_runs(said[:200])[0][1]]
            opening = text[:end]
            continue
        chat.possible_names += [run for _, run in capitalised_runs(turn.aside)]
        lines = [line.strip() for line in said.split("\n") if line.strip()]
        kept = [line for line in lines if not pattern("marks").fullmatch(fold(line))]
        chat.notices += len(lines) - len(kept)
        # What a transcriber adds at the end, or between two interviews, names people as a header does.
        for line in kept[1:]:
            chat.people += _participants(line)
        said = "\n".join(kept)
        chat.messages.append(Message(turn.name, join_wraps(said, width) if width and said else said))
    return opening, chat


def _introduces(turn: Turn, said: str) -> bool:
    """Whether a label is followed by its owner's name, as in "Informante: Ana Ruiz, 67 años", and not by speech."""
    runs = capitalised_runs(line := said.partition("\n")[0][:200])
    if not (turn.key[0] in words("roles", "generic_speakers") or len(turn.name) <= 3) or not runs or runs[0][0]:
        return False
    name, rest = runs[0][1], line[len(runs[0][1]) :]
    if fold(name).split()[0] in words("greetings") or (len(turn.name) <= 3 and " " not in name):
        return False
    return bool(re.match(r"$| ?\(|,? \d", rest) or (" " in name and re.fullmatch(r"\.|(,| de )[^?!]*[^.?!]", rest)))


def _participants(line: str) -> list[str]:
    label, colon, value = line[:LONGEST_HEADER].partition(":")
    named = colon and len(label) < 40 and words("participant_fields", "roles") & {*WORD.findall(fold(label))}
    return [run for _, run in capitalised_runs(re.sub(r"\([^()]*\)", ",", value))] if named else []


def with_opening(opening: str, chat: Chat) -> Chat:
    """A header is dropped, since it says who spoke, where and when. The people in it are hidden in what is said."""
    lines = [line.strip() for line in opening.split("\n") if line.strip()]
    is_header = len(opening) <= LONGEST_HEADER and bool(chat.messages or chat.notices)
    for line in lines:
        label, colon, _ = line.partition(":")
        if people := _participants(line):
            chat.people += people
        elif is_header and not (colon and fold(label).partition(" ")[0] in words("fields")):
            chat.possible_names += [run for _, run in capitalised_runs(line)]
        if people or is_header:
            chat.notices += 1
    if not is_header:
        chat.messages[:0] = [Message("", line) for line in lines if not _participants(line)]
    return chat


def cue_text(subtitles: str) -> str:
    """What the cues show, a line each, without their times and names."""
    return "\n" + "\n".join(" ".join(html.unescape(_TAG.sub("", cue)).split()) for cue in _CUE.findall(subtitles))


def has_voices(subtitles: str) -> bool:
    return bool(_VOICE.search(subtitles))


def read_voices(subtitles: str) -> Chat:
    """WebVTT that names its speakers in voice tags. A cue without one goes on with the last voice."""
    said: list[tuple[str, str]] = []
    speaker = ""
    for cue in _CUE.findall(subtitles):
        parts = _VOICE.split(cue)
        for voice, part in zip([speaker, *parts[1::2]], parts[::2], strict=True):
            speaker = html.unescape(voice).strip()
            lines = [" ".join(line.split()) for line in html.unescape(_TAG.sub("", part)).split("\n") if line.strip()]
            scrolled = len(lines) > 1 and said[-1:] == [(speaker, lines[0])]  # as automatic captions do
            said += [(speaker, line) for line in lines[scrolled:]]
    turns = groupby(said, key=lambda line: line[0])
    return Chat([Message(speaker, " ".join(line for _, line in lines)) for speaker, lines in turns])
