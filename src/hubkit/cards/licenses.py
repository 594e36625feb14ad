"""The licence ids that the Hub accepts in a card, and what stands beside `other`."""

import re
import unicodedata
from pathlib import Path
from typing import Any

from hubkit.core.measures.about import LICENSE_LINK

_IDS = """
afl-3.0 agpl-3.0 apache-2.0 apple-amlr apple-ascl artistic-2.0 bigcode-openrail-m bigscience-bloom-rail-1.0
bigscience-openrail-m bsd bsd-2-clause bsd-3-clause bsd-3-clause-clear bsl-1.0 c-uda cc cc-by-2.0 cc-by-2.5 cc-by-3.0
cc-by-4.0 cc-by-nc-2.0 cc-by-nc-3.0 cc-by-nc-4.0 cc-by-nc-nd-3.0 cc-by-nc-nd-4.0 cc-by-nc-sa-2.0 cc-by-nc-sa-3.0
cc-by-nc-sa-4.0 cc-by-nd-4.0 cc-by-sa-3.0 cc-by-sa-4.0 cc0-1.0 cdla-permissive-1.0 cdla-permissive-2.0
cdla-sharing-1.0 creativeml-openrail-m deepfloyd-if-license ecl-2.0 epl-1.0 epl-2.0 etalab-2.0 eupl-1.1 eupl-1.2
fair-noncommercial-research-license gemma gfdl gpl gpl-2.0 gpl-3.0 grok2-community h-research intel-research isc lgpl
lgpl-2.1 lgpl-3.0 lgpl-lr llama2 llama3 llama3.1 llama3.2 llama3.3 llama4 lppl-1.3c mit mpl-2.0 ms-pl ncsa odbl odc-by
ofl-1.1 openmdw-1.0 openmdw-1.1 openrail openrail++ osl-3.0 other pddl postgresql unknown unlicense wtfpl zlib
"""
HUB_LICENSES = _IDS.split()


def license_slug(name: str) -> str | None:
    """The Hub takes only a-z, digits, dots and hyphens in `license_name`."""
    plain = unicodedata.normalize("NFD", name).encode("ascii", "ignore").decode().lower()
    return re.sub(r"[^a-z0-9.]+", "-", plain).strip("-.") or None


def declared_terms(folder: Path) -> dict[str, Any]:
    """The name and link that a folder's card gives to a licence `other`, as fields of an `Input`."""
    from hubkit.cards.document import read_card

    card = read_card(folder / "README.md")
    if card is None or card.metadata.get("license") != "other":
        return {}
    name, link = (card.metadata.get(key) for key in ("license_name", "license_link"))
    linked = isinstance(link, str) and re.fullmatch(rf"{LICENSE_LINK}|LICENSE(\.md)?", link)
    return {"license_name": name if isinstance(name, str) else None, "license_link": link if linked else None}
