"""Whether a match is personal data, by what stands around it: a cue, a currency, a table, the rest of a link."""

import re
from collections.abc import Iterator

from hubkit.corpus.personal.checks import not_a_range, not_round
from hubkit.corpus.personal.rules import LinkWords, Rule, Rules

CONTEXT = 60  # characters before a match in which its cue may stand
_AFTER_A_CUE = re.compile(r"[^\d\ufffc]{0,32}")
_NEXT_IN_A_LIST = re.compile(r"\W{0,3}(?:[a-z]{1,3} )?")
_STARTS_EARLIER = re.compile(r"(?<!\d)\d{1,6}[.,-]$|%$|[/=][^\s/]+[/=_-]$|10\.\d{4}/\S*$")  # decimals, codes, links
_ENDS_LATER = re.compile(r"[.,]\d{1,2}(?![\d ,.]?\d)|(?: \d{3})?[. ]000\b|-\d(?!\d)")
_IN_A_TABLE = re.compile(r"\d[.,]\d\d? \0 -?\d|\d \d\d? \0 \d\d \d\d |\d[.,]\d\d \d+ \0")  # \0 stands for the match
_DECIMALS = re.compile(r"\d\.\d{2,3} -?\d")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[ .]\d{3})+")
_GROUP_BEFORE = re.compile(r"(?<![^\s(])(?:[1-9]\d?|\d{1,3} \d{3}) $|(?<![\d:])\d:$")
_IN_A_SERIES = re.compile(r"(?<!\S)(?:\d{3,4}|-?\d+\.\d\d) \0|\0 \d{3,4}(?!\S)")
_PAIRS = re.compile(r"[0-5]\d(?:[ -]+[0-5]\d){3,}")
_LAUGHTER = re.compile(r"(\d)\1{7}")  # Thai writes it as 55555555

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


def accepted_end(match: re.Match[str], rule: Rule, rules: Rules, previous: int | None) -> int | None:
    """Where the personal data ends, if it is any. `previous` is the end of the rule's last match."""
    window, start, found = match.string, match.start(), match[0]
    before = window[max(0, start - CONTEXT) : start].lower()
    in_a_list = previous is not None and _NEXT_IN_A_LIST.fullmatch(window, previous, start)
    doubtful = rule.ambiguous
    if rule.cue:
        cues = rules.cues[rule.cue].finditer(before + found)
        gaps = [before[cue.end() :] for cue in cues if cue.end() <= len(before)]
        if not in_a_list and not (gaps and _AFTER_A_CUE.fullmatch(gaps[-1])):
            return None
        # Other words between the cue and the number, as in "el teléfono costó 1.200.000".
        doubtful = not gaps or bool(re.search(r"[^\W\d]{4}", gaps[-1]))
        is_a_sum = _THOUSANDS.fullmatch(found) or found.endswith(("00", "990"))
        if doubtful and not (not_round(found) and not_a_range(found)):
            return None
        if doubtful and _THOUSANDS.fullmatch(found) and rule.kind == "phone" and "." in found[:3]:
            return None
        if is_a_sum and (rules.not_before.match(window, match.end()) or rules.not_after.search(before)):
            return None
    elif found.isdigit() and _is_a_pattern_of_digits(found, rule):
        return None
    if doubtful and _is_another_number(match, "" if in_a_list else before, rules):
        return None
    # A greedy match may have taken the next word or number too: try it without its last groups.
    while not rule.accepts(found):
        found = found.rpartition(" ")[0]
        if rule.cue or not rule.compiled.fullmatch(found):
            return None
    return start + len(found)


def _is_a_pattern_of_digits(digits: str, rule: Rule) -> bool:
    """One digit over and over, or a limit of a computer's integers."""
    if rule.kind != "phone":
        return len(set(digits)) == 1
    return bool(_LAUGHTER.search(digits)) or 1 in (int(digits).bit_count(), (int(digits) + 1).bit_count())


def _is_a_draw(found: str) -> bool:
    """A lottery's numbers are small, and are listed in order."""
    numbers = re.findall(r"\d+", found)
    return bool(_PAIRS.fullmatch(found)) and numbers == sorted(set(numbers))


def _is_another_number(match: re.Match[str], before: str, rules: Rules) -> bool:
    after = match.string[match.end() : match.end() + 20].lower()
    if before.endswith(",") and re.match(r",\S", after):
        return False  # a cell of a pasted CSV line, not the decimals of its neighbour
    if _THOUSANDS.fullmatch(match[0]) and _GROUP_BEFORE.search(before) and not rules.cues["phone"].search(before):
        return True
    if _IN_A_TABLE.search(f"{before}\0{after}") or _DECIMALS.search(match[0]) or _is_a_draw(match[0]):
        return True
    if re.fullmatch(r"[1-9]\d{3,5} \d{4}", match[0]) and _IN_A_SERIES.search(f"{before}\0{after}"):
        return True
    return bool(
        rules.not_before.match(after)
        or _ENDS_LATER.match(after)
        or _STARTS_EARLIER.search(before)
        or rules.not_after.search(before)
    )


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
