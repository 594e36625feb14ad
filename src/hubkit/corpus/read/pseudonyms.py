"""Hiding who speaks in a conversation, whom it names, and where they are."""

import re
from functools import lru_cache
from itertools import combinations, compress, islice, pairwise

from hubkit.corpus.names import fold
from hubkit.corpus.read.chats import DIRECTION_MARKS, LONGEST_NAME, WORD, Chat, Message, pattern, words

SOMEONE, GROUP, LOCATION = "[NAME]", "[GROUP]", "[LOCATION]"
MOST_WORDS = 8  # of a name
_SHORTEST_STEM, _TELLING_STEM = 3, 5  # letters of a name that takes a listed suffix, and any suffix
_PHONE_DIGITS = 8  # the end of a number, which is the same with or without its country's code
_MAP = (
    r"(?:https?://)?(?:www\.)?(?:maps\.google\.|google\.[a-z.]{2,6}/maps|goo\.gl/maps|maps\.app\.goo\.gl|maps\.apple"
    r"|(?:ul\.)?waze\.com/|openstreetmap\.org/|osm\.org/|foursquare\.com/v/|bing\.com/maps|w3w\.co/)\S*|geo:-?\d\S*"
)
_DEGREES = r"\d{1,3}[°º] ?\d\d?['′’] ?[\d.,]{1,8}[\"″”]? ?"
_PLACE = re.compile(
    rf"{_MAP}|(?<![\d.])-?\d\d?\.\d{{4,16}}°?[,;] ?-?\d{{1,3}}\.\d{{4,16}}°?|{_DEGREES}[NS],? ?{_DEGREES}[EWO]", re.I
)
_SHARED_PLACE = re.compile(r"(?:\S{1,30}: )?\[LOCATION\]")
_INVITATION = re.compile(r"(?:https?://)?\b(?:chat\.whatsapp\.com|wa\.me|t\.me)/\S+")
_NUMBER = re.compile(r"\+?\(?\d(?:[ ().\xa0‑-]{0,2}\d){6,14}")
_MENTION = re.compile(r"(?<![\w@.\]])@~?\s?(\[[A-Z]+(?:_\d+)?\])\w*|(?<![\w@.\]])@\+?\w(?:[\w.]*\w)?")
# An e-mail address is left whole for redaction, which would not know half of one.
_TOKEN = re.compile(rf"\[[A-Z]+(?:_\d+)?\]|(?<![\w.+-])[\w.+-]{{1,64}}@[\w-]+\.[\w.-]+|{WORD.pattern}")
_REPEATED = re.compile(r"(\[(?:SPEAKER_\d+|NAME)\])(?: \1)+")
_WITHIN_A_NAME = re.compile(r"\.?\s{0,3}|[-_'’]")
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u9fff]{2,}")


@lru_cache(100_000)
def _key(word: str) -> str:
    """The same for "Inés", "INES" and "Ineeesss"."""
    return re.sub(r"(\D)\1{2,}|(\D)\2$", r"\1\2", fold(word))


def _keys(name: str) -> tuple[str, ...]:
    return tuple(map(_key, WORD.findall(name[:LONGEST_NAME])))[:MOST_WORDS]


@lru_cache
def _listed(*fields: str) -> frozenset[str]:
    return frozenset(map(_key, words(*fields)))


def without_places(text: str) -> str:
    """Empty where the message was only a shared location."""
    if "/" not in text and not re.search(r"\d[.°º]", text):
        return text
    if "foursquare.com/v/" in text:  # the app puts the venue and its address before the link
        return ""
    text = _INVITATION.sub("[LINK]", _PLACE.sub(LOCATION, text))
    return "" if _SHARED_PLACE.fullmatch(text) else text


class Pseudonyms:
    """Speakers are numbered as they first speak, so a number says nothing of a name, and a longer export keeps it."""

    def __init__(self, chat: Chat) -> None:
        self.speakers: dict[str, str] = {}
        self.names: dict[tuple[str, ...], str] = {}  # the placeholder, by any run of a name's words
        self.phones: dict[str, str] = {}
        self.first_names: set[str] = set()
        self.only_capitalised = set(_listed("only_capitalised"))
        for speaker, account in dict.fromkeys((one.speaker, one.account) for one in chat.messages if one.speaker):
            label = self.speakers.setdefault(account or fold(speaker), f"[SPEAKER_{len(self.speakers) + 1}]")
            self._add(speaker, label)
        # With a single speaker, the chat's title is the person who never answered.
        for name in dict.fromkeys(chat.people + chat.titles * (len(self.speakers) == 1)):
            self._add(name, SOMEONE)
        certain = set(self.names)
        for name in dict.fromkeys(chat.possible_names):
            self._add(name, SOMEONE)
        self.guessed = self.names.keys() - certain
        self.only_capitalised.update(name[0] for name in self.guessed if len(name) == 1)
        for title in map(_keys, dict.fromkeys(chat.titles)):
            if len(title) > 1 or (title and title[0] not in _listed("not_names") and title not in self.names):
                self.names.setdefault(title, GROUP)
                self.only_capitalised.update(title if len(title) == 1 else ())
        self.stems = {
            name[0]: label
            for name, label in self.names.items()
            if len(name) == 1 and name in certain and name[0] not in self.only_capitalised
        }
        self.stem_openings = {stem[:_SHORTEST_STEM] for stem in self.stems}
        for (name, *rest), label in list(self.names.items()):
            if not rest and name not in self.only_capitalised:
                for suffix in words("diminutives"):
                    self.names.setdefault((re.sub("[aeo]s?$", "", name) + suffix,), label)
        self.first_words = {name[0] for name in self.names}
        self.unspaced = {
            name[0]: label for name, label in self.names.items() if len(name) == 1 and _UNSPACED.fullmatch(name[0])
        }

    def _add(self, name: str, label: str) -> None:
        digits = re.sub(r"\D", "", name)
        if len(digits) >= _PHONE_DIGITS - 1:
            self.phones.setdefault(digits[-_PHONE_DIGITS:], label)
        keys = _keys(name)
        unnamed = _listed("particles", "not_names", "roles", "generic_speakers", "questions", "greetings")
        telling = [len(key) > 1 and key not in unnamed and not key.isdigit() for key in keys]
        for start, end in combinations(range(len(keys) + 1), 2):
            run = keys[start:end]
            # "Tía Charo" goes whole, and "la" of "María de la Cruz" only from between two names.
            if telling[end - 1] and (telling[start] or (start == 0 and run[0] not in _listed("particles"))):
                known = self.names.setdefault(run, label)
                if label not in (known, SOMEONE):  # two speakers share it
                    self.names[run] = SOMEONE
        self.only_capitalised.update(key for key in keys if len(key) == 2)
        self.first_names.update(islice(compress(keys, telling), 1))

    def line(self, message: Message) -> str:
        text = self.hide(message.text)
        return f"{self.speakers[message.account or fold(message.speaker)]}: {text}" if message.speaker else text

    def hide(self, text: str) -> str:
        text = DIRECTION_MARKS.sub("", text)
        if self.phones:
            text = _NUMBER.sub(lambda at: self.phones.get(re.sub(r"\D", "", at[0])[-_PHONE_DIGITS:], at[0]), text)
        keys = list(map(_key, WORD.findall(text)))
        if not self.first_words.isdisjoint(keys):
            text = _REPEATED.sub(r"\1", self._without_names(text))
        if any(key[:_SHORTEST_STEM] in self.stem_openings and key not in self.stems for key in keys):
            text = _REPEATED.sub(r"\1", _TOKEN.sub(lambda word: self._without_stem(word[0]), text))
        if self.unspaced:
            text = _UNSPACED.sub(lambda run: self._without_unspaced_names(run[0]), text)
        return _MENTION.sub(lambda at: at[1] or SOMEONE, text) if "@" in text else text

    def _without_names(self, text: str) -> str:
        tokens = list(_TOKEN.finditer(text))
        keys = [_key(token[0]) for token in tokens]
        gaps = [text[one.end() : after.start()] for one, after in pairwise(tokens)]
        pieces, position = [], 0
        for start, token in enumerate(tokens):
            if token.start() < position or keys[start] not in self.first_words:
                continue
            for end in range(min(start + MOST_WORDS, len(tokens)), start, -1):
                label = self.names.get(tuple(keys[start:end]))
                if not label or not all(map(_WITHIN_A_NAME.fullmatch, gaps[start : end - 1])):
                    continue
                before = keys[start - 1] if start and gaps[start - 1] == " " else ""
                if not self._is_ordinary(text[token.start() : tokens[end - 1].end()], keys[start:end], before):
                    pieces += [text[position : token.start()], label]
                    position = tokens[end - 1].end()
                    break
        return "".join([*pieces, text[position:]])

    def _without_stem(self, word: str) -> str:
        """Guarani, Quechua and Basque join their endings to a name: "Wilsonpe", "Anawan", "Mikelek"."""
        if _key(word)[:_SHORTEST_STEM] not in self.stem_openings or "@" in word or _key(word) in self.stems:
            return word
        for size in range(min(len(word) - 1, LONGEST_NAME), _SHORTEST_STEM - 1, -1):
            if label := self.stems.get(stem := fold(word[:size])) or self.stems.get(stem := _key(word[:size])):
                telling = len(stem) >= _TELLING_STEM and stem not in _listed("also_words")
                listed = pattern("name_suffixes").fullmatch(fold(word[size:]))
                if (listed or (telling and len(word) > size + 1)) if word[0].isupper() else (listed and telling):
                    return label + word[size:]
        return word

    def _is_ordinary(self, written: str, keys: list[str], before: str) -> bool:
        if not written.islower() or len(keys) > 1:
            return written.islower() and tuple(keys) in self.guessed
        [key] = keys
        if key in _listed("also_words"):  # people type "hola rosa", but seldom a lone surname such as "flores"
            return key not in self.first_names or before in _listed("before_nouns")
        return key in self.only_capitalised or before in _listed("indefinite")

    def _without_unspaced_names(self, run: str) -> str:
        """Chinese, Japanese and Thai put no space around a name."""
        pieces, start = [], 0
        while start < len(run):
            parts = (run[start : start + size] for size in range(12, 1, -1))
            part = next((part for part in parts if fold(part) in self.unspaced), run[start])
            pieces.append(self.unspaced.get(fold(part), part))
            start += len(part)
        return "".join(pieces)
