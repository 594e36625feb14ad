"""What a match must pass to count as personal data: a check digit, or a check of its form. A rule names one.

python-stdnum has most of the check digits, but it is under the LGPL, and the project prefers permissive licences.
"""

import ipaddress
import re
from collections.abc import Callable, Iterable
from functools import cache
from itertools import cycle

import phonenumbers

from hubkit.core.messages import msg

Check = Callable[[str], bool]

_YEAR = r"(?:1[5-9]|20)\d\d"
_DATE = re.compile(
    rf"\(?(?:[0-3]?\d([./-])[01]?\d\1(?:{_YEAR}|\d\d)|{_YEAR}([./-])[01]?\d\2[0-3]?\d"
    rf"|(?:1\d\d\d|20\d\d) ?[/-] ?(?:1\d\d\d|20\d\d))(?:[ )].*)?"
)
_ROUND = re.compile(r"[1-9]\d{0,2}(?:[ .,]?\d{3})*[ .,]?000")
_PRICE = re.compile(r"1\d?\.\d{3}\.\d{3}|[1-9]\d?[. ]\d{3}[. ](?:\d00|99\d)|[1-9]\d{0,2}\.000 .*")
_FILE_ENDINGS = {"png", "jpg", "jpeg", "gif", "svg", "webp", "css", "js"}


def _weighted(digits: Iterable[str], weights: Iterable[int]) -> int:
    return sum(int(digit) * weight for digit, weight in zip(digits, weights, strict=False))


def _luhn(number: str) -> bool:
    return sum(sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(number[::-1])) % 10 == 0


def _iban(number: str) -> bool:
    return int("".join(str(int(character, 36)) for character in number[4:] + number[:4])) % 97 == 1


def _es_dni(number: str) -> bool:
    """An NIE counts its X, Y or Z as 0, 1 or 2."""
    return "TRWAGMYFPDXBNJZSQVHLCKE"[int(number[:-1].translate(str.maketrans("XYZ", "012"))) % 23] == number[-1]


def _es_nss(number: str) -> bool:
    province, serial = int(number[:2]), int(number[2:-2])
    return (province * (10**7 if serial < 10**7 else 10**8) + serial) % 97 == int(number[-2:])


def _es_ccc(number: str) -> bool:
    sums = [_weighted(part, (1, 2, 4, 8, 5, 10, 9, 7, 3, 6)) for part in ("00" + number[:8], number[10:])]
    return "".join("01234567891"[-total % 11] for total in sums) == number[8:10]


def _mx_curp(number: str) -> bool:
    values = ["0123456789ABCDEFGHIJKLMNÑOPQRSTUVWXYZ".index(character) for character in number]
    return sum(value * (18 - place) for place, value in enumerate(values)) % 10 == 0


def _mx_rfc(number: str) -> bool:
    """Only its date: many RFCs in use have a wrong check digit."""
    return bool(re.fullmatch(r"\D{3,4}\d\d(0[1-9]|1[012])(0[1-9]|[12]\d|3[01])...", number))


def _ar_cbu(number: str) -> bool:
    parts = (number[:8], number[8:])
    return all(-_weighted(part[-2::-1], cycle((3, 1, 7, 9))) % 10 == int(part[-1]) for part in parts)


CHECKSUMS: dict[str, Callable[[str], bool]] = {
    "ar_cbu": _ar_cbu,
    "ar_cuit": lambda number: "01234567899"[-_weighted(number, (5, 4, 3, 2, 7, 6, 5, 4, 3, 2)) % 11] == number[-1],
    "cl_rut": lambda number: "0123456789K"[-_weighted(number[-2::-1], cycle(range(2, 8))) % 11] == number[-1],
    "es_ccc": _es_ccc,
    "es_dni": _es_dni,
    "es_nss": _es_nss,
    "iban": _iban,
    "luhn": _luhn,
    "mx_curp": _mx_curp,
    "mx_rfc": _mx_rfc,
    "uy_ci": lambda number: _weighted(number, (2, 9, 8, 7, 6, 3, 4, 1)) % 10 == 0,
}


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)


def not_round(text: str) -> bool:
    return not text.endswith("0000") if text.isdigit() else not _ROUND.fullmatch(text)


def not_a_range(text: str) -> bool:
    """Years and pages end soon after they start, sums are round, and a law is numbered within its year."""
    if not (pair := re.fullmatch(r"([1-9]\d{2,3}) ?[ -] ?(\d{4})", text)):
        return True
    first, last = map(int, pair.groups())
    is_round = first % 50 == last % 50 == 0
    return not (abs(last - first) <= 300 or is_round or first < last < 2100 or re.fullmatch(_YEAR, pair[2]))


def _unlike_other_numbers(text: str) -> bool:
    is_a_date = _DATE.fullmatch(text) or re.fullmatch(rf"[0-3]\d[01]\d{_YEAR}", text)
    return not is_a_date and not_round(text) and not_a_range(text) and text not in "01234567890"


@cache
def _numbering_plans(regions: tuple[str, ...]) -> re.Pattern[str]:
    """One pattern from libphonenumber's tables: parsing a number for each region in turn would be far slower."""
    plans = []
    for plan in filter(None, map(phonenumbers.PhoneMetadata.metadata_for_region, regions)):
        numbers = "|".join(kind.national_number_pattern or "(?!)" for kind in (plan.mobile, plan.fixed_line) if kind)
        plans.append(f"(?:{plan.country_code})?(?:{plan.national_prefix or ''})?(?:{numbers})")
    return re.compile("|".join(plans))


def is_dialled_in(regions: tuple[str, ...], text: str) -> bool:
    """A phone of one of these regions, with or without its trunk prefix or country code."""
    return bool(_numbering_plans(regions).fullmatch(_digits(text)))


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
    is_a_network = address.is_multicast or (address.is_private and text.endswith(".0"))
    return not (is_a_network or address.is_loopback or text.startswith(("0.", "255.")))


def _international(text: str) -> bool:
    try:
        number = phonenumbers.parse("+" + _digits(text).removeprefix("00"))
    except phonenumbers.NumberParseException:
        return False
    if "+" not in text:  # "00" also opens codes and closes times, so ask for more
        return phonenumbers.is_valid_number(number) and not re.search(r"\d\.(?:\d\d?|000) ", text)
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
    "not_a_date_or_price": lambda text: not (_DATE.fullmatch(text) or _PRICE.fullmatch(text)),
    "not_a_range": not_a_range,
    "not_round": not_round,
    "random": lambda text: bool(re.search(r"[A-Z0-9]", text)) or "-" not in text,  # not "sk-words-of-a-web-address"
    "unlike_other_numbers": _unlike_other_numbers,
    "unlike_a_section": lambda text: _ip_address(text) and max(map(int, text.split("."))) > 31,
}


def find_check(name: str) -> Check:
    if name in _CHECKS:
        return _CHECKS[name]
    if name not in CHECKSUMS:
        raise ValueError(msg("{name} is not one of {names}", name, ", ".join([*_CHECKS, *CHECKSUMS])))
    return lambda text: CHECKSUMS[name](re.sub(r"[ ./-]", "", text).upper())
