"""Check digits. Each function takes a number in capitals, without separators, in the form that its rule matched.

python-stdnum has most of them, but it is under the LGPL, and the project prefers permissive licences.
"""

import re
from collections.abc import Callable, Iterable
from itertools import cycle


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
