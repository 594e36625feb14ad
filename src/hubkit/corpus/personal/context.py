"""Whether a match is personal data, by what stands around it: a cue, a currency, the rest of a table."""

import re

from hubkit.corpus.personal.checks import not_a_range, not_round
from hubkit.corpus.personal.rules import Rule, Rules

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
