"""Finding chats and transcripts among the sources, and cutting them into rows with their speakers as pseudonyms."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import PurePosixPath

import polars as pl

from hubkit.core.errors import HubkitError
from hubkit.core.formats import (
    ARCHIVES,
    HTML,
    JSON,
    PLAIN,
    SUBTITLES,
    suffix_of,
)
from hubkit.core.messages import msg
from hubkit.core.progress import say
from hubkit.corpus.names import fold
from hubkit.corpus.read import telegram, transcripts, whatsapp
from hubkit.corpus.read.chats import Chat, capitalised_runs, captured
from hubkit.corpus.read.files import SourceFile, open_text
from hubkit.corpus.read.limits import MAX_WHOLE, Unusable
from hubkit.corpus.read.notes import Notes, omit
from hubkit.corpus.read.pseudonyms import Pseudonyms, without_places
from hubkit.corpus.read.records import parse_json
from hubkit.corpus.read.settings import ReadSettings

OPENING = 64_000  # characters of a file that decide whether it is a conversation
ROW = 1_500  # characters after which a stretch of talk ends, if its day has not
ATTACHED = msg("it was attached to a chat; to include it, give it as a source")
_NOTICES = msg("notices, headers and messages without words")
_WHATSAPP_NAME = re.compile(r"whatsapp|(^|/)_chat|\.zip/[^/]*chat", re.IGNORECASE)
_TELEGRAM_NAMES = ("result.json", "messages.html", "export_results.html")


def read_conversation(
    file: SourceFile, settings: ReadSettings, notes: Notes, start: str | None = None
) -> Iterator[str] | None:
    """The file's documents, or None where it is no conversation. `start` is its text, as far as it was read."""
    saved_as, is_card = file.format, file.suffix == ".vcf"
    if not is_card and saved_as not in (PLAIN, JSON, SUBTITLES, HTML):
        return None
    opening = _opening(file, settings) if start is None else _without_controls(start[:OPENING])
    if is_card or opening.startswith("BEGIN:VCARD"):
        raise Unusable(file.name, msg("it is a contact card"))
    if saved_as is HTML:
        if telegram.is_telegram_page(opening):
            notes.conversation = True
            raise Unusable(
                file.name, msg("it is a page of a Telegram export; export the chat again in the format JSON")
            )
        return None
    if saved_as is JSON:
        if not telegram.is_telegram(opening):
            return None
        chats = telegram.read_telegram(parse_json(_whole(file, settings), file.name))
        return _rows(chats, file, settings, notes)
    if saved_as is SUBTITLES:
        if settings.speakers != "keep" and transcripts.has_voices(opening):
            _say_transcript(file)
            return _rows([transcripts.read_voices(_whole(file, settings))], file, settings, notes)
        opening = transcripts.cue_text(opening)
    if not (kind := _kind(opening, file, settings)):
        return None
    text = _whole(file, settings)
    if kind == "transcript":
        _say_transcript(file)
    chat = _read(kind, transcripts.cue_text(text) if saved_as is SUBTITLES else text, file)
    return _rows([chat], file, settings, notes)


def with_conversations(
    documents: Iterable[str], file: SourceFile, settings: ReadSettings, notes: Notes
) -> Iterator[str]:
    """The documents of any other reader, with each conversation among them as its rows."""
    for document in documents:
        text = document
        if file.format.joins_lines:
            text = transcripts.with_labels_on_new_lines(whatsapp.with_stamps_on_new_lines(text))
        if (not file.format.edited or settings.speakers == "pseudonyms") and (kind := _kind(text, file, settings)):
            if kind == "transcript" and not notes.conversation:
                _say_transcript(file)
            yield from _rows([_read(kind, text, file)], file, settings, notes)
        else:
            yield document


def with_conversations_in_cells(texts: pl.Series, file: SourceFile, settings: ReadSettings, notes: Notes) -> pl.Series:
    """A table's texts, with pseudonyms in each pasted chat, and in each transcript if they were asked for."""
    if settings.speakers == "keep":
        return texts
    asked = settings.speakers == "pseudonyms"
    found = texts.str.contains(r"[:：]|\. ?[-–—]" if asked else whatsapp.STAMP_OPENING)
    if not found.any():
        return texts
    rows = found.arg_true().to_list()
    cells = dict(zip(rows, texts.gather(rows), strict=True))
    # An export that was opened as a table has a message in each row, and all of them share their speakers.
    lines = {row: cell for row, cell in cells.items() if whatsapp.is_one_message(cell)}
    if not whatsapp.is_whatsapp(together := "\n".join(lines.values()), file.name):
        lines = {}
    shared = Pseudonyms(whatsapp.read_whatsapp(together, file.name)[1]) if lines else None
    changed = {}
    for row, cell in cells.items():
        kind = "whatsapp" if row in lines else _kind(cell, file, settings, whatsapp_only=not asked)
        if kind:
            chat = _read(kind, cell, file)
            changed[row] = "\n".join(_stretches(chat, shared if row in lines else Pseudonyms(chat)))
            notes.conversation = True
            if changed[row]:  # an emptied row is counted as empty
                omit(notes.removed_parts, "chat_notice", _NOTICES, chat.notices)
    return texts.clone().scatter(list(changed), list(changed.values())) if changed else texts


def attachments(files: Iterable[SourceFile], settings: ReadSettings) -> list[str]:
    """The names of the files that came with an exported chat, which nobody chose to publish."""
    files, chats = list(files), set[str]()
    found, folders, exports = set[PurePosixPath](), set[PurePosixPath](), set[PurePosixPath]()
    for file in files:
        is_telegram = file.name.rpartition("/")[2] in _TELEGRAM_NAMES
        if not (is_telegram or (_WHATSAPP_NAME.search(file.name) and file.suffix == ".txt")):
            continue
        path = PurePosixPath(file.name)
        folder = fold(path.parent.name or file.path.absolute().parent.name)
        with suppress(Unusable):  # reading it says so
            opening = _opening(file, settings)
            if is_telegram and (telegram.is_telegram(opening) or telegram.is_telegram_page(opening)):
                chats.add(file.name)
                parts = [""] if folder.startswith(("chatexport", "dataexport")) else telegram.FOLDERS
                folders.update(path.parent / part for part in parts)
            elif not is_telegram and whatsapp.is_whatsapp(opening, file.name):
                chats.add(file.name)
                found.update(path.with_name(name) for name in _attached_names(file, settings))
                if _is_whatsapp_export(folder, fold(path.stem)):
                    exports.add(path.parent)

    def is_attached(path: PurePosixPath) -> bool:
        # An archive that was attached has been unpacked by now.
        holders = [path, *(parent for parent in path.parents if suffix_of(parent.name) in ARCHIVES)]
        return any(one in found or one.parent in exports for one in holders) or not folders.isdisjoint(path.parents)

    return [file.name for file in files if chats and file.name not in chats and is_attached(PurePosixPath(file.name))]


def _is_whatsapp_export(folder: str, chat: str) -> bool:
    """Whether the app made the folder or archive, by its name and the chat's, and no person collected texts in it."""
    if chat == "_chat" or folder.startswith("whatsapp chat - ") or captured("export_names", folder):
        return True
    return "whatsapp" in chat and folder.startswith(chat)


def _attached_names(file: SourceFile, settings: ReadSettings) -> list[str]:
    return [name for name in whatsapp.attached_files(_whole(file, settings)) if "/" not in name]


def _opening(file: SourceFile, settings: ReadSettings) -> str:
    with open_text(file, settings) as stream:
        return _without_controls(stream.read(OPENING))


def _whole(file: SourceFile, settings: ReadSettings) -> str:
    """A name may be used long before its owner speaks, so a conversation is read whole."""
    with open_text(file, settings) as stream:
        text = stream.read(MAX_WHOLE + 1)
    if len(text) > MAX_WHOLE:
        raise HubkitError(
            "{file} is past the limit of {limit} million characters for a conversation: "
            "export a shorter period, or split it.",
            file.name,
            MAX_WHOLE // 10**6,
        )
    return _without_controls(text)


def _without_controls(text: str) -> str:
    """The build's repair comes later, and a colour code would hide the label behind it."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
    return re.sub(r"\x1b\[[\d;]*m", "", text) if "\x1b" in text else text


def _kind(text: str, file: SourceFile, settings: ReadSettings, whatsapp_only: bool = False) -> str | None:
    if whatsapp.is_whatsapp(text, file.name):
        return "whatsapp"
    if whatsapp_only or settings.speakers == "keep":
        return None
    turns = transcripts.find_turns(text := f"\n{text}")
    if settings.speakers == "pseudonyms":
        return "transcript" if len(transcripts.read_transcript(text, turns)[1].messages) > 1 else None
    return "transcript" if transcripts.is_transcript(text, turns, file.name) else None


def _read(kind: str, text: str, file: SourceFile) -> Chat:
    if kind == "whatsapp":
        return transcripts.with_opening(*whatsapp.read_whatsapp(text, file.name))
    chat = transcripts.with_opening(*transcripts.read_transcript(text := f"\n{text}", transcripts.find_turns(text)))
    # "Eusebio Gauto.txt" gives the surname of the speaker Eusebio.
    speakers = {fold(message.speaker) for message in chat.messages}
    runs = capitalised_runs(PurePosixPath(file.name).stem.replace("_", " "))
    chat.possible_names += [run for _, run in runs if not speakers.isdisjoint(fold(run).split())]
    return chat


def _say_transcript(file: SourceFile) -> None:
    say("{file} is read as a transcript, with pseudonyms. If its speakers are public, use --speakers keep.", file.name)


def _rows(chats: list[Chat], file: SourceFile, settings: ReadSettings, notes: Notes) -> Iterator[str]:
    notes.conversation = True
    rows = [
        row for chat in chats for row in _stretches(chat, None if settings.speakers == "keep" else Pseudonyms(chat))
    ]
    omit(notes.removed_parts, "chat_notice", _NOTICES, sum(chat.notices for chat in chats))
    return iter(rows)


def _stretches(chat: Chat, pseudonyms: Pseudonyms | None) -> list[str]:
    """Where a stretch ends depends only on what came before, so a longer export gives the same rows again.

    Messages that hold nothing said are added to the chat's notices.
    """
    stretches: list[list[str]] = []
    day, size = None, 0
    for message in chat.messages:
        if not (text := without_places(message.text)):
            chat.notices += 1
            continue
        if message.day != day or size >= ROW:
            stretches.append([])
            day, size = message.day, 0
        size += len(text)
        said = message._replace(text=text)
        stretches[-1].append(pseudonyms.line(said) if pseudonyms else f"{said.speaker}: {text}".removeprefix(": "))
    return ["\n".join(lines) for lines in stretches]
