"""What a match must pass to count as personal data. A rule names one of these, or a checksum."""

import ipaddress
import re
from collections.abc import Callable

import phonenumbers

from hubkit.corpus.personal.checksums import CHECKSUMS

Check = Callable[[str], bool]

_YEAR = r"(?:1[5-9]|20)\d\d"
_DATE = re.compile(
    rf"\(?(?:[0-3]?\d([./-])[01]?\d\1(?:{_YEAR}|\d\d)|{_YEAR}([./-])[01]?\d\2[0-3]?\d"
    rf"|{_YEAR} ?[/-] ?{_YEAR})(?:[ )].*)?"
)
_ROUND = re.compile(r"[1-9]\d{0,2}(?:[ .,]?\d{3})*[ .,]?000")
_FILE_ENDINGS = {"png", "jpg", "jpeg", "gif", "svg", "webp", "css", "js"}


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)


def not_round(text: str) -> bool:
    return not text.endswith("0000") if text.isdigit() else not _ROUND.fullmatch(text)


def _not_a_range(text: str) -> bool:
    """Years and pages end soon after they start, sums are round, and a law is numbered within its year."""
    first, last = map(int, text.split("-"))
    return not (abs(last - first) <= 300 or first % 100 == last % 100 == 0 or re.fullmatch(_YEAR, str(last)))


def _email(text: str) -> bool:
    labels = text.rpartition("@")[2].lower().split(".")
    if labels[-1] in _FILE_ENDINGS:  # "logo@2x.png" is none, but a file can be named after an address
        labels.pop()
    inclusive = labels[0] == "s" and "whatsapp" not in labels  # "amig@s.Hola"
    return len(labels) > 1 and not labels[-1][-1].isdigit() and not inclusive


def _ip_address(text: str) -> bool:
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return False
    return not (address.is_loopback or text.startswith(("0.", "255.")))


def _international(text: str) -> bool:
    try:
        number = phonenumbers.parse("+" + _digits(text).removeprefix("00"))
    except phonenumbers.NumberParseException:
        return False
    if "+" not in text:  # "00" also opens codes and closes times, so ask for more
        return phonenumbers.is_valid_number(number) and not re.search(r"\d\.\d\d? ", text)
    whole = phonenumbers.is_possible_number_with_reason(number) == phonenumbers.ValidationResult.IS_POSSIBLE
    old_mexican_mobile = number.country_code == 52 and len(str(number.national_number)) == 11
    if re.fullmatch(r"\+ ?\d{1,3}(\.\d{3})+", text):  # also how a gain is written
        return phonenumbers.is_valid_number(number) and not_round(text.lstrip("+ ")) and text.count(".") > 2
    return (whole or old_mexican_mobile) and not re.fullmatch(r"\+ ?\d+\.\d+|.* 000 000", text)


_CHECKS: dict[str, Check] = {
    "email": _email,
    "international": _international,
    "ip_address": _ip_address,
    "not_a_date": lambda text: not _DATE.fullmatch(text),
    "not_a_range": _not_a_range,
    "not_round": not_round,
    "random": lambda text: bool(re.search(r"[A-Z0-9]", text)) or "-" not in text,  # not "sk-words-of-a-web-address"
    "unlike_a_section": lambda text: _ip_address(text) and max(map(int, text.split("."))) > 31,
}


def find_check(name: str) -> Check:
    if name in _CHECKS:
        return _CHECKS[name]
    if name not in CHECKSUMS:
        raise ValueError(f"{name} is not one of {', '.join([*_CHECKS, *CHECKSUMS])}")
    return lambda text: CHECKSUMS[name](re.sub(r"[ ./-]", "", text).upper())
