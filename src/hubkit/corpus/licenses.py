"""Licence ids, and which sources may go into a dataset under which licence."""

import difflib
import re
from pathlib import Path

from hubkit.cards.licenses import HUB_LICENSES
from hubkit.core.errors import HubkitError
from hubkit.core.messages import msg

NON_COMMERCIAL = "non-commercial"  # a row's terms, where it names no licence
_SPELLINGS = {"cc0": "cc0-1.0", "apache-2": "apache-2.0", "apache2": "apache-2.0", "odbl-1.0": "odbl"}
_NO_CONDITIONS = {"public-domain", "cc0-1.0", "pddl", "unlicense", "wtfpl"}
_ATTRIBUTION = re.compile(
    r"cc-by-\d.*|mit|apache-2\.0|bsd.*|bsl-1\.0|isc|zlib|ncsa|postgresql|afl-3\.0|ecl-2\.0|odc-by|etalab-2\.0"
    r"|cdla-permissive.*"
)
# The licences, besides their own, that share-alike texts may move to.
_SHARE_ALIKE = {
    "cc-by-sa-2.0": ["cc-by-sa-3.0", "cc-by-sa-4.0"],
    "cc-by-sa-2.5": ["cc-by-sa-3.0", "cc-by-sa-4.0"],
    "cc-by-sa-3.0": ["cc-by-sa-4.0"],
    "cc-by-sa-4.0": ["gpl-3.0"],
    "cc-by-nc-sa-2.0": ["cc-by-nc-sa-3.0", "cc-by-nc-sa-4.0"],
    "cc-by-nc-sa-2.5": ["cc-by-nc-sa-3.0", "cc-by-nc-sa-4.0"],
    "cc-by-nc-sa-3.0": ["cc-by-nc-sa-4.0"],
    "cc-by-nc-sa-4.0": [],
    "mpl-2.0": ["gpl-2.0", "gpl-3.0", "lgpl-2.1", "lgpl-3.0", "agpl-3.0"],
    "lgpl-2.1": ["gpl-2.0", "gpl-3.0"],
    "lgpl-3.0": ["gpl-3.0"],
    **{name: [] for name in ["gpl", "gpl-2.0", "gpl-3.0", "agpl-3.0", "lgpl", "gfdl", "odbl", "cdla-sharing-1.0"]},
}


def source_license(text: str, suggest: bool = True) -> str:
    """The id for a licence as people write it (`CC BY-SA 4.0`). Raises ValueError where there is none."""
    name = re.sub(r"[\s_]+", "-", text.strip().lower())
    name = _SPELLINGS.get(name, name)
    if name in HUB_LICENSES or name == "public-domain":
        return name
    close = difflib.get_close_matches(name, HUB_LICENSES, n=3, cutoff=0.7) if suggest else []
    like = ", ".join(sorted(close, key=lambda known: not known.startswith(name))) or "cc-by-4.0"
    raise ValueError(
        msg("{text} is not a licence id of the Hub: give one such as {like} or, if none fits, other", repr(text), like)
    )


def dataset_license(text: str) -> str:
    name = source_license(text)
    if name == "public-domain":
        raise ValueError(msg("the Hub has no id for the public domain, so use cc0-1.0"))
    return name


def conflict(source: str, dataset: str) -> str | None:
    """Why texts under `source` cannot be published under `dataset`, or None where they can."""
    if source == dataset or source in _NO_CONDITIONS:
        return None
    if re.fullmatch(r"cc-by(-(nc|sa|nd))*", source):  # a row may give no version
        return None if dataset.rpartition("-")[0] == source else conflict(f"{source}-4.0", dataset)
    if source in _SHARE_ALIKE:
        return None if dataset in _SHARE_ALIKE[source] else msg("requires the same terms for what is made from it")
    if _ATTRIBUTION.fullmatch(source):
        return msg("requires credit to its authors") if dataset in _NO_CONDITIONS else None
    if "-nd-" in source:
        return msg("forbids publishing changed versions")
    if source.startswith("cc-by-nc-") or source == NON_COMMERCIAL:
        return None if dataset.startswith("cc-by-nc-") or dataset == "other" else msg("forbids commercial use")
    return None if dataset == "other" else msg("has terms that hubkit cannot compare with another licence's")


def check_combination(sources: list[tuple[str, str]], dataset: str) -> None:
    """Refuse the first (name, licence) that does not fit, naming a licence that would fit all of them."""
    for name, given in sources:
        if reason := conflict(given, dataset):
            candidates = [*(own for _, own in sources if own in HUB_LICENSES), "cc-by-sa-4.0", "cc-by-nc-4.0", "other"]
            fitting = (choice for choice in candidates if not any(conflict(own, choice) for _, own in sources))
            choice = next(fitting, None)
            advice = (
                msg("use the licence {choice}", choice)
                if choice
                else msg("no licence fits all the sources, so publish them apart")
            )
            raise HubkitError(
                "{name} cannot go into a {dataset} dataset, because {given} {reason}: {advice}.",
                name,
                dataset,
                given,
                reason,
                advice,
            )


def inherited_license(of_model: str | None, of_data: str | None) -> str | None:
    """The one of the two that meets the terms of both. Where either is unknown, none is claimed."""
    if of_model is None or of_data is None:
        return None
    fitting = (name for name in (of_data, of_model) if not conflict(of_model, name) and not conflict(of_data, name))
    return next(fitting, "other")


def declared_license(path: Path) -> str | None:
    """What a card's metadata declares. Anything but one known id counts as `other`."""
    from hubkit.cards.document import read_card  # the settings import this module, and help must not wait for it

    card = read_card(path)
    if card is None or card.problem:
        return "other" if card else None
    stated = card.metadata.get("license")
    try:
        names = [source_license(str(name)) for name in (stated if isinstance(stated, list) else [stated]) if name]
    except ValueError:
        return "other"
    return "other" if len(names) > 1 else next(iter(names), None)
