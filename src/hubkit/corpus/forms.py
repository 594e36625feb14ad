"""Reading what a form's headings and answers say about consent and licences, in the words of any pack."""

import re
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from hubkit.core.settings import Settings
from hubkit.corpus.licenses import NON_COMMERCIAL, source_license
from hubkit.corpus.names import fold
from hubkit.languages import in_every_pack
from hubkit.languages.catalogues import read_pack_yaml

_TICKS = "✓✔☑✅"
_LONGEST_ANSWER = 1000  # characters


class _Words(Settings):
    consent: str = ""  # in a heading that asks for it
    permission: str = ""  # the same, in a heading that is short or also has a word of `publishing`
    publishing: str = ""
    work: str = ""  # with a word of `going_out`, in a heading that asks for it where the answers are yes and no
    going_out: str = ""
    signed: str = ""  # the same, by itself
    no: str = ""
    other_subject: str = ""  # in a heading that asks about something else, unless it has a word of `work`
    companion: str = ""  # in the heading of a quiz's points or feedback for a question
    not_consent: str = ""  # in a heading that only mentions it, such as its date
    refusal: str = ""  # in a heading under which a yes means no
    refused: str = ""  # a cell that refuses under any heading; matched by Polars, with its accents and punctuation
    agreed: str = ""  # in an answer that agrees
    plain: str = ""  # what else a clear yes may say
    doubt: str = ""  # makes a licence unclear
    terms: str = ""  # in a heading under which one licence shows that all cells are about licences
    license: str = ""  # in the heading of a column of licences
    public_domain: str = ""
    reserved: str = ""
    by: str = ""  # these four are the conditions of Creative Commons
    nc: str = ""
    sa: str = ""
    nd: str = ""


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    paths = [Path(__file__).with_name("forms.yaml"), *in_every_pack("forms.yaml")]
    files = [_Words.model_validate(read_pack_yaml(path)) for path in paths]
    either = {key: "|".join(filter(None, (getattr(file, key) for file in files))) for key in _Words.model_fields}
    return {key: re.compile(words if key == "refused" else rf"\b(?:{words})\b") for key, words in either.items()}


def refusing_cell() -> str:
    return f"(?i){_patterns()['refused'].pattern}"


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:_LONGEST_ANSWER]))))


def _find(key: str, text: str) -> re.Match[str] | None:
    return _patterns()[key].search(_words(text))


@lru_cache
def heads_licenses(heading: str) -> bool:
    return bool(_find("license", heading))


@lru_cache
def asks_for_consent(heading: str) -> bool:
    # "¿Te dan permiso para salir?" is a question like any other.
    permission = _find("permission", heading) and (len(_words(heading).split()) <= 3 or _find("publishing", heading))
    mentions = permission or _find("consent", heading) or _find("refusal", heading)
    # A question or a sentence may hold any word, so only a short name is ruled out by one.
    only_mentions = len(heading.split()) <= 8 and _find("not_consent", heading)
    return bool(mentions) and not only_mentions and not _is_about_something_else(heading)


def _is_about_something_else(heading: str) -> bool:
    other = _find("other_subject", heading) and not _find("work", heading)
    return bool(other or _find("companion", heading) or heads_licenses(heading))


def holds_consent(heading: str, cells: list[str]) -> bool:
    """Forms word the question in endless ways, so any yes-or-no question on publishing one's text counts."""
    publishes = _find("signed", heading) or (_find("work", heading) and _find("going_out", heading))
    if not publishes or _is_about_something_else(heading):
        return False
    return 2 * sum(is_clear_yes(cell, heading) or bool(_patterns()["no"].match(_words(cell))) for cell in cells) > len(
        cells
    )


def asks_for_refusal(heading: str) -> bool:
    """True for "No autorizo", and false for "Autorizo / No autorizo"."""
    refusal, consent = _find("refusal", heading), [_find(key, heading) for key in ("consent", "permission")]
    return bool(refusal and not any(found and found.start() < refusal.start() for found in consent))


def is_clear_yes(answer: str, heading: str = "") -> bool:
    """A yes and nothing but known, harmless words, since any other may be a condition."""
    patterns, words = _patterns(), _words(re.sub(r"^\s*\w[.)] +(?=\w)", "", answer))  # "1. Sí" numbers its choice
    if answer.strip().removesuffix("\ufe0f") in set(_TICKS) or (words == _words(heading) and " " in words):
        return True  # a form's checkbox repeats its heading
    if "?" in answer or answer.strip().startswith("-") or len(answer) > _LONGEST_ANSWER:
        return False
    if patterns["agreed"].fullmatch(words):
        return True
    # A mark such as "x" or "1" agrees only alone, and a "si" after other words is "if".
    if re.search(r"\d| si ", words) or not any(len(found) > 1 for found in patterns["agreed"].findall(words)):
        return False
    asked = set() if _find("doubt", heading) else set(_words(heading).split())
    return asked.issuperset(re.sub(f"{patterns['agreed'].pattern}|{patterns['plain'].pattern}", "", words).split())


def names_a_license(text: str) -> bool:
    """Whether a cell is plainly about terms of use, under whatever heading."""
    return bool(re.search(r"\b(cc ?(by|0|zero)|creative ?commons)\b", _words(text)) or _find("reserved", text))


def holds_licenses(heading: str, cells: list[str]) -> bool:
    """By most of its cells, since one title in a table may be "Creative Commons"."""
    if _find("terms", heading) and not asks_for_consent(heading):
        return any(names_a_license(cell) or _find("nc", cell) for cell in cells)
    return 2 * sum(map(names_a_license, cells)) > len(cells)


def license_agreed_to(heading: str) -> str | None:
    """ "Acepto publicarlo bajo CC BY-NC" states the terms of those who say yes."""
    if _find("nc", heading):
        return stated_license(heading) or NON_COMMERCIAL
    return heading if _find("reserved", heading) else stated_license(heading) if names_a_license(heading) else None


def stated_license(text: str) -> str | None:
    """The id of a licence as people write it, or None where it is unclear. No version is made up."""
    with suppress(ValueError):
        return source_license(text, suggest=False)
    patterns, words = _patterns(), _words(text)
    conditions = [key for key in ("nc", "sa", "nd") if patterns[key].search(words)]
    rest = words
    for key in ("nc", "nd"):
        rest = patterns[key].sub("", rest)
    if patterns["doubt"].search(rest) or patterns["reserved"].search(words):
        return None
    if conditions == ["nc"] and not rest.strip():
        return NON_COMMERCIAL
    if re.search(r"\bcc ?(0|zero)\b|publicdomain zero", words) or patterns["public_domain"].search(words):
        return None if conditions else "cc0-1.0" if re.search(r"\bcc ?0|zero", words) else "public-domain"
    version = re.search(r"(?<![\d.])([1-4])[.,]([05])\b", text)
    creative_commons = re.search(r"\bcc|creative ?commons", words) or (
        patterns["by"].match(words) and (conditions or version)
    )
    if creative_commons and (conditions or re.search(r"\bccby", words) or patterns["by"].search(words)):
        if "nd" in conditions and "sa" in conditions:
            return None
        return "-".join(["cc-by", *conditions, *([f"{version[1]}.{version[2]}"] if version else [])])
    # "Licencia MIT", "Apache License, Version 2.0", "GNU GPLv3"
    name = re.sub(r"\b(the|gnu|licen[cs]e|licencia|version)\b|(?<=[a-z ])v(?=\d)|[,()]", " ", fold(text)).strip()
    with suppress(ValueError):
        return source_license(re.sub(r"(?<= )(\d)$", r"\1.0", name), suggest=False)
    return None
