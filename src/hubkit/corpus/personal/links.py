"""The parts of a link that let its reader in: a password, a signature, an invitation's code."""

import re
from collections.abc import Iterator

from hubkit.corpus.personal.rules import LinkWords

_REST_OF_A_LINK = re.compile(r"[!#-;=?-\[\]-~À-ɏ]*")
_HOST = re.compile(r"[A-Za-z0-9.-]{0,60}$")
_LOGIN = re.compile(r"://([^/:@\[]{0,100}:[^/]{1,200})@(?=[\w\[])")
# A link may hold another, percent-encoded, as the place to go next.
_PARAMETER = re.compile(r"(?:[?&#;]|%3[Ff]|%26)([\w.\[\]-]{1,60})(?:=|%3[Dd])")
_VALUE = re.compile(r"(?![\[{$]\w+[\]}]|\$\{)(?:(?!%26|\]\(|[,;?]\w+[:=]|,http)[^&#|])*")
_SEGMENT = re.compile(r"(?<=[/#])[\w.~%+=-]+")
_STEP = re.compile(
    r"(?<=/)[^\W_]{1,20}(?:[_-][^\W_]{1,20})?(?:\.(?:php|aspx?|html?))?(?=/|$)"
)  # a word or two of a path
_WORD = re.compile(r"[A-Z]?[a-zà-ÿ]+|[A-Z]+(?![a-z])")
_PLAIN_WORD = r"(?:[A-Z]?[a-zà-ÿ]+(?:[A-Z][a-z]{2,})*|[A-Z]{2,5}|\d{1,4})"
_SLUG = re.compile(rf"{_PLAIN_WORD}(?:[_.-]{_PLAIN_WORD})*")
_PUNCTUATION = ".,;:!?)]}'*`"


def link_around(text: str, position: int) -> tuple[int, int]:
    host = _HOST.search(text, max(0, position - 60), position)
    rest = _REST_OF_A_LINK.match(text, position)
    assert host and rest
    return host.start(), rest.end()


def secrets_in(link: str, known: dict[LinkWords, re.Pattern[str]]) -> Iterator[tuple[int, int]]:
    """Where each secret starts and ends. They may overlap."""
    for pattern in (_LOGIN, known["invitations"]):
        for match in pattern.finditer(link):
            yield match.span(match.lastindex or 0)
    steps = _STEP.finditer(link.partition("?")[0])
    action = next((step for step in steps if known["actions"].search(step[0].lower())), None)
    if action:
        for segment in _SEGMENT.finditer(link, action.end()):
            if len(code := segment[0].rstrip(_PUNCTUATION)) >= 6 and _is_random(code) and "=" not in code.rstrip("="):
                yield segment.start(), segment.start() + len(code)
    position = 0
    while parameter := _PARAMETER.search(link, position):
        position = parameter.end()
        name = " ".join(_WORD.findall(parameter[1])).lower()
        is_secret, may_be = known["secret"].search(name), known["secret_if_long"].search(name)
        if not (is_secret or may_be or action) or not (found := _VALUE.match(link, position)):
            continue
        value = found[0].rstrip(_PUNCTUATION)
        is_long = len(value) >= (4 if action else 6 if _is_random(value) else 8)
        if (is_secret and value) or (may_be and is_long) or (len(value) >= 12 and _is_random(value) and action):
            yield position, position + len(value)
        position = found.end()


def _is_random(text: str) -> bool:
    """Unlike words, or a page's name."""
    return not _SLUG.fullmatch(text) and not re.search(r"/|%2[Ff]|%[C-Fc-f]\w%", text)
