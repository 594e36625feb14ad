"""Reading what a form's headings and answers say about consent and licences, in the words of any pack."""

import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from hubkit.corpus.licenses import source_license
from hubkit.corpus.names import fold
from hubkit.languages import in_every_pack
from hubkit.settings import Settings
from hubkit.yaml_files import read_yaml

_TICKS = "✓✔☑✅"
_LONGEST_ANSWER = 1000  # characters


class _Words(Settings):
    consent: str = ""  # in a heading that asks for it
    not_consent: str = ""  # in a heading that only mentions it, such as its date
    refusal: str = ""  # in a heading under which a yes means no
    agreed: str = ""  # opens an answer that agrees
    doubt: str = ""  # anywhere in an answer, makes it unclear
    license: str = ""  # in the heading of a column of licences
    public_domain: str = ""
    reserved: str = ""
    by: str = ""  # these four are the conditions of Creative Commons
    nc: str = ""
    sa: str = ""
    nd: str = ""


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    files = [read_yaml(path, _Words) for path in [Path(__file__).with_name("forms.yaml"), *in_every_pack("forms.yaml")]]
    either = {key: "|".join(filter(None, (getattr(file, key) for file in files))) for key in _Words.model_fields}
    return {key: re.compile(rf"\b(?:{words})\b") for key, words in either.items()}


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:_LONGEST_ANSWER]))))


def _find(key: str, text: str) -> re.Match[str] | None:
    return _patterns()[key].search(_words(text))


def heads_licenses(heading: str) -> bool:
    return bool(_find("license", heading))


def asks_for_consent(heading: str) -> bool:
    mentions = _find("consent", heading) or _find("refusal", heading)
    # A question or a sentence may hold any word, so only a short name is ruled out by one.
    only_mentions = len(heading.split()) <= 8 and _find("not_consent", heading)
    return bool(mentions) and not only_mentions and not heads_licenses(heading)


def asks_for_refusal(heading: str) -> bool:
    """True for "No autorizo", and false for "Autorizo / No autorizo"."""
    refusal, consent = _find("refusal", heading), _find("consent", heading)
    return bool(refusal and not (consent and consent.start() < refusal.start()))


def is_clear_yes(answer: str) -> bool:
    if answer.strip().removesuffix("\ufe0f") in set(_TICKS):
        return True
    if "?" in answer or len(answer) > _LONGEST_ANSWER or _find("doubt", answer):
        return False
    opening = re.split(r"[,.;:(!]| [-–—] ", answer.strip(" ¡"))[0]
    found = _patterns()["agreed"].match(_words(opening))
    # A mark such as "x" or "1" stands alone: "1/3/2026" and "y luego vemos" are no answers.
    return bool(found and not answer.startswith("-") and (len(found[0]) > 1 or _words(answer) in (found[0], "1 0")))


def names_a_license(text: str) -> bool:
    """Whether a cell is plainly about terms of use, under whatever heading."""
    words = _words(text)
    return bool(re.search(r"\b(cc ?(by|0|zero)|creative ?commons)\b", words) or _find("reserved", text))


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
