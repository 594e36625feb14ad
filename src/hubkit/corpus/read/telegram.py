"""Telegram's JSON export, of one chat or of a whole account. Only the chats' messages are looked at."""

import re
from typing import Any

from hubkit.corpus.read.chats import Chat, Message
from hubkit.corpus.read.records import as_cell

FOLDERS = ["files", "chats", "contacts", "lists"]  # of an export, beside its chats
_PARTS = re.compile(r'"messages"\s*:\s*\[|"(?:chats|left_chats|contacts|personal_information)"\s*:\s*\{')
_OWN_WORDS = re.compile(
    r'"(?:from_id|actor_id|date_unixtime|text_entities|personal_information)"\s*:|"about"\s*:\s*"[^"]{0,300}Telegram'
    r'|"type"\s*:\s*"(?:personal_chat|saved_messages|(?:private|public)_(?:group|supergroup|channel))"'
)
_PAGE = re.compile(r'class="page_wrap">\s*<div class="page_(?:header|body)|class="message (?:default clearfix|service)')
_NOT_TALK = ("saved_messages", "verification_codes", "bot_chat")  # notes to oneself, and passwords
_LOGIN_CODES = 777000  # the id of Telegram's own account
_NAMING = ("actor", "inviter", "forwarded_from", "saved_from", "author")
_HIDDEN = {"mention": "[NAME]", "phone": "[PHONE]"}


def is_telegram(opening: str) -> bool:
    return opening.lstrip().startswith("{") and bool(_PARTS.search(opening) and _OWN_WORDS.search(opening))


def is_telegram_page(opening: str) -> bool:
    return bool(_PAGE.search(opening))


def read_telegram(export: dict[str, Any]) -> list[Chat]:
    if "messages" in export:
        return [_chat(export)]
    lists = [part.get("list") for key in ("chats", "left_chats") if isinstance(part := export.get(key), dict)]
    return [
        Chat(notices=len(_records(chat.get("messages"))))
        if chat.get("type") in _NOT_TALK or chat.get("id") == _LOGIN_CODES
        else _chat(chat)
        for chats in lists
        for chat in _records(chats)
    ]


def _records(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _text(value: Any) -> str:
    return as_cell(value) or ""


def _chat(export: dict[str, Any]) -> Chat:
    chat = Chat()
    (chat.people if export.get("type") == "personal_chat" else chat.titles).append(_text(export.get("name")))
    for message in _records(export.get("messages")):
        named = [message.get(key) for key in _NAMING if not _text(message.get(f"{key}_id")).startswith("channel")]
        named += members if isinstance(members := message.get("members"), list) else []
        for card in _records([message.get("contact_information")]):
            named += [f"{_text(card.get('first_name'))} {_text(card.get('last_name'))}", card.get("phone_number")]
        named += [part.get("text") for part in _records(message.get("text")) if part.get("type") == "mention_name"]
        chat.people += map(_text, filter(None, named))
        if message.get("type") == "service":
            chat.titles.append(_text(message.get("title")))
            chat.notices += 1
            continue
        parts = text if isinstance(text := message.get("text"), list) else [text]
        said = "".join(
            _HIDDEN.get(_text(part.get("type")), _text(part.get("text"))) if isinstance(part, dict) else _text(part)
            for part in parts
        )
        speaker, account = _text(message.get("from")) or "?", _text(message.get("from_id"))  # a deleted one has no name
        chat.messages.append(Message(speaker, said.strip(), _text(message.get("date"))[:10], account))
    return chat
