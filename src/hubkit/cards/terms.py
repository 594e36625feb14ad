"""What a licence `other` stands for: a person's answer, or the terms of what the artifact was made from."""

from hubkit.cards.markdown import Link
from hubkit.cards.subject import Subject, hub_url
from hubkit.core.measures.record import MODEL_ROLES, Input


def other_terms(subject: Subject) -> list[Link]:
    """Every one applies. It is empty for a licence that has an id, and where nobody has said what the terms are."""
    manifest = subject.manifest
    if manifest.license != "other":
        return []
    if manifest.about.license_name:
        return [Link(manifest.about.license_name, manifest.about.license_link)]
    inherited = [_terms_of(role, read) for role, read in manifest.inputs.items() if read.license]
    known = [terms for terms in inherited if terms]
    return list(dict.fromkeys(known)) if manifest.kind != "dataset" and len(known) == len(inherited) else []


def _terms_of(role: str, read: Input) -> Link | None:
    if read.license != "other":
        return Link(str(read.license), None)
    link = read.license_link
    if link and "://" not in link:  # a file of that repo
        repo = hub_url(read.hub_id, "model" if role in MODEL_ROLES else "dataset")
        link = repo and f"{repo}/blob/{read.revision or 'main'}/{link}"
    return Link(read.license_name, link) if read.license_name else None
