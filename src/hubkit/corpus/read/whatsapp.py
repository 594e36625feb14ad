"""WhatsApp's exported and copied chats, from Android, iPhone and the web."""

import re
from pathlib import PurePosixPath

from hubkit.corpus.names import fold
from hubkit.corpus.read.chats import (
    DIRECTION_MARKS,
    LONGEST_NAME,
    Chat,
    Message,
    capitalised_runs,
    captured,
    pattern,
    words,
)

_SPACE = "[ \xa0\u202f\u200e\u200f]"
_DATE = r"\d{1,4}[/.-] ?\d\d?[/.-] ?\d{1,4}\.?"
_SHORT_DATE = r"\d\d?[/.]\d\d?\.?"
# The words around the hour are the phone's own: "p. m.", "PM", "de la tarde", "klo", "下午".
_CLOCK = rf"(?:[^\W\d]{{1,5}}\.?{_SPACE}?)?\d\d?[:.]\d\d(?:[:.]\d\d)?(?:{_SPACE}?[^\W\d]{{1,9}}\.?){{0,3}}"
_THEN = rf"[,،]?{_SPACE}{{1,2}}"
_STAMP = (
    "[\ufeff\u200e\u200f \t]{0,4}"
    rf"(?:\[(?:({_DATE}|{_SHORT_DATE}){_THEN}{_CLOCK}|{_CLOCK}{_THEN}({_DATE}))\]"
    rf"|({_DATE}){_THEN}{_CLOCK}{_SPACE}[-–]|({_DATE}){_THEN}\d\d?:\d\d:\d\d(?:{_SPACE}[APap][. mM]{{1,4}})?:){_SPACE}"
)
# How a stamp opens, which Polars finds in a table's cells many times faster than the whole stamp.
STAMP_OPENING = "(?m)^[\ufeff\u200e\u200f \t]{0,4}(\\[|[0-9]+[/.-] ?[0-9]+[/.-]) ?[0-9]"
_STAMPED = re.compile(f"\n{_STAMP}")
_SENDER = re.compile(rf"([^\n]{{1,{LONGEST_NAME}}}?):(?: |$)", re.MULTILINE)
_QUOTES = '"“”«»„'
_QUOTED = re.compile(f"[{_QUOTES}]([^{_QUOTES}\n]{{1,100}})[{_QUOTES}]")
_PHONE = re.compile(r"\+\d[\d ()\xa0‑-]{6,20}\d")
_FILE = r"[^\n<>]{1,200}\.[A-Za-z][A-Za-z0-9]{1,4}"
_ATTACHED = re.compile(rf"<[^\n<>:]{{1,30}}: ({_FILE})>|^(?!\S*://)({_FILE}) \([^\W\d]+ [^\W\d]+\)$", re.MULTILINE)
_BRACKETED = re.compile(r"\A<[^\W\d][^\n<>]{3,80}>|<[^\W\d][^\n<>]{0,40} [^\n<>]{1,200}>\Z")  # omitted, edited
_LONGEST_NOTICE = 2_000


def is_one_message(text: str) -> bool:
    return "\n" not in text and bool(_STAMPED.match(f"\n{text}"))


def with_stamps_on_new_lines(text: str) -> str:
    return re.sub(rf" (?=[\[\d])(?<![\d,] )(?={_STAMP})", "\n", text)


def is_whatsapp(text: str, name: str) -> bool:
    text = "\n" + text.lstrip()
    stamps = list(_STAMPED.finditer(text))
    if not stamps:
        return False
    senders = [sender for stamp in stamps if (sender := _sender(text[stamp.end() : stamp.end() + 100])[0])]
    if "whatsapp" in (name + text[stamps[0].end() :][:300]).lower() and (senders or stamps[0].start() == 0):
        return True
    people = sum(fold(sender).rpartition(".")[2] not in words("fields") for sender in senders)  # a log has levels
    if stamps[0].start() == 0:
        return people > 0 and (4 * people >= len(stamps) or 2 * people > len(senders) > 2)
    return people >= (1 if stamps[0].start() < 300 else 3) and 2 * people >= len(stamps)


def read_whatsapp(text: str, name: str) -> tuple[str, Chat]:
    """What comes before the first message, and the chat."""
    opening, *parts = _STAMPED.split(f"\n{text}")
    chat = Chat(titles=captured("export_names", fold(PurePosixPath(name).stem)))
    for start in range(0, len(parts), 5):
        *dates, entry = parts[start : start + 5]
        sender, body = _sender(entry)
        day = next(filter(None, dates))
        plain = DIRECTION_MARKS.sub("", body).strip()
        # An iPhone gives its notices a sender, and opens them with a direction mark.
        marked = not dates[2] and body.startswith(("\u200e", "\u200f")) and not plain.startswith("@")
        general = pattern("notices").fullmatch(fold(plain[:_LONGEST_NOTICE]))
        if sender and (general or (marked and not start and not _ATTACHED.search(plain) and len(plain) > 60)):
            chat.titles.append(sender)
            chat.notices += 1
        elif not sender or (marked and sender in chat.titles[:3] and not _is_mark(plain)):
            _note_names(chat, plain, has_actor=False)
            chat.notices += 1
        else:
            if marked and not _is_mark(plain):
                _note_names(chat, plain, has_actor=True)
            chat.people += [file[:-4].lstrip("0123456789-") for file in attached_files(plain) if file.endswith(".vcf")]
            chat.people += re.findall("@\u2068([^\u2069\n]{1,80})\u2069", body)
            chat.messages.append(Message(sender, "" if marked else _said(body, iphone=not dates[2]), day))
    return opening, chat


def attached_files(text: str) -> list[str]:
    found = _ATTACHED.findall(DIRECTION_MARKS.sub("", text)) if "(" in text or "<" in text else []
    return [(iphone or android).rpartition(": ")[2] for iphone, android in found]


def _sender(entry: str) -> tuple[str, str]:
    match = _SENDER.match(entry)
    # A colon inside quotation marks is part of a group's name, in a notice.
    if not match or sum(map(match[1].count, _QUOTES)) % 2:
        return "", entry
    return " ".join(DIRECTION_MARKS.sub("", match[1]).lstrip("~").split()), entry[match.end() :]


def _is_mark(text: str) -> bool:
    return bool(pattern("marks").fullmatch(fold(text[:_LONGEST_NOTICE]).rstrip(".")) or _BRACKETED.match(text))


def _said(body: str, iphone: bool) -> str:
    """The message without the app's own words. A picture's caption stays."""
    if iphone and re.match(f"{_FILE} (?:• )?\u200e", body):  # a document, by its name and its pages
        return ""
    if iphone:
        body = re.sub(" \u200e[^\n\u200e@]{1,60}\\Z", "", body.rstrip())
    text = DIRECTION_MARKS.sub("", body).strip()
    if files := attached_files(text):
        text = "\n".join(line for line in _ATTACHED.sub("", text).split("\n") if line != files[0])
    text = _BRACKETED.sub("", text.strip()).strip()
    return "" if _is_mark(text) else text


def _note_names(chat: Chat, notice: str, has_actor: bool) -> None:
    notice = notice[:_LONGEST_NOTICE]
    chat.titles += _QUOTED.findall(notice)
    chat.people += _PHONE.findall(notice)
    notice = _QUOTED.sub("", notice).strip()
    if listed := captured("members", fold(notice).rstrip(".")):
        chat.people += re.split(f",| (?:{'|'.join(words('and_words'))}) ", ",".join(listed))
        return
    # In any other language: a lone capitalised word that opens a sentence is a name only in a one-sentence notice.
    lone_is_name = not has_actor and ". " not in notice
    for start, run in capitalised_runs(notice):
        if " " in run or (lone_is_name if start == 0 else notice[start - 2 : start] != ". "):
            chat.people.append(run)
