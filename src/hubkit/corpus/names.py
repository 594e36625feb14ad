"""One spelling for the names that people type, of columns, languages and varieties. It imports nothing slow."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from itertools import product
from string import ascii_uppercase

from hubkit.core.messages import msg


def fold(name: str) -> str:
    """A name without its case, accents and surrounding space."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name.strip().casefold()))


def distinct_names(names: Iterable[str]) -> list[str]:
    taken: dict[str, None] = {}
    for position, given in enumerate(names, 1):
        name = given.strip() or f"column_{position}"
        while name in taken:
            name = f"{name}_{position}"
        taken[name] = None
    return list(taken)


def standard_tag(text: str) -> str:
    """The BCP 47 form of a tag. Raises ValueError for anything else."""
    import langcodes

    try:
        # Unnormalised, because the standard would turn Tagalog into Filipino and Serbo-Croatian into Serbian.
        given = langcodes.Language.get(text.strip().replace("_", "-"), normalize=False)
        tag = given if len(given.language or "") == 2 else langcodes.Language.get(given.to_tag())
        if tag.language and tag.is_valid():
            return tag.to_tag()
    except ValueError:
        pass
    raise ValueError(msg("{text} is not a language code such as es, es-MX or es-419", repr(text)))


def variety_in_cell(cell: str, language: str) -> str:
    """What a table's cell means: a tag, a country of the dataset's language (`MX`, `México`), or `español`."""
    import langcodes

    cell = cell.strip()
    is_country = cell.isdigit() or (len(cell) == 2 and cell.isupper())
    try:
        return standard_tag(f"{language}-{cell}" if is_country else cell)
    except ValueError:
        names = {langcodes.Language.get(language).language_name(spoken).casefold() for spoken in (language, "en")}
        if cell.casefold() in names:
            return language
        if country := _countries(language).get(fold(cell)):
            return f"{language}-{country}"
        raise


@cache
def _countries(language: str) -> dict[str, str | None]:
    """Codes by whole names, where `langcodes.find` would take "México y Perú" for Mexico."""
    from langcodes import Language

    # Reading a tag replaces a retired code with today's.
    places = [Language.get(f"und-{first}{second}") for first, second in product(ascii_uppercase, repeat=2)]
    return {fold(place.territory_name(spoken)): place.territory for spoken in ("en", language) for place in places}
