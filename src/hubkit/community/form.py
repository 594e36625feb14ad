"""From the text of a filled-in issue form to a recipe. The text is only ever a value in it."""

import io
import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote, urlsplit

from pydantic import BaseModel
from ruamel.yaml import YAML

from hubkit.community.repository import RECIPES, Community
from hubkit.core.yaml_files import read_yaml
from hubkit.corpus.licenses import source_license
from hubkit.corpus.read.addresses import is_public
from hubkit.corpus.varieties import language_of, variety_in_cell
from hubkit.hub.fetch import HUB_ID
from hubkit.recipe import Recipe

FORM = ".github/ISSUE_TEMPLATE/dataset.yml"
MAX_ANSWER = 2000
_REQUIRED = ("name", "link", "license", "credit", "consent", "agreement")
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_VIEWERS = re.compile(r"(drive|docs)\.google\.com|(.*\.)?(onedrive\.live|sharepoint)\.com|1drv\.ms|mega\.nz")
# Where GitHub keeps what is dropped on an issue, today and in the past.
_ATTACHMENT = re.compile(
    r"github\.com\.?(:\d+)?/+(user-attachments/|[\w.-]+/[\w.-]+/(files|assets)/\d)|user-images\.githubusercontent\.com"
    r"|github-production-(repository-file|user-asset)",
    re.IGNORECASE,
)


class _Field(BaseModel):
    id: str = ""
    attributes: dict[str, Any]


class _Form(BaseModel):
    body: list[_Field]


class _Mistake(ValueError):
    """Its argument is the key of the advice in the pack's community.yaml."""


@dataclass(frozen=True)
class Proposal:
    mistakes: list[tuple[str, str]]  # a question's label, and the key of the advice
    name: str = ""
    recipe: str = ""


def has_attachment(text: str) -> bool:
    return bool(_ATTACHMENT.search(unquote(_CONTROL.sub("", text))))


def read_proposal(community: Community, body: str, number: int) -> Proposal | None:
    """None where the issue did not come from the form."""
    # An issue holds labels and no ids, so they are read from the form, which maintainers may reword.
    labels = {
        field.id: str(field.attributes.get("label"))
        for field in read_yaml(community.root / FORM, _Form).body
        if field.id
    }
    parts = re.split(rf"^### ({'|'.join(map(re.escape, labels.values()))})\s*$", body, flags=re.MULTILINE)
    given = {
        key: [text for head, text in zip(parts[1::2], parts[2::2], strict=True) if head == label]
        for key, label in labels.items()
    }
    if sum(map(bool, given.values())) < 3:
        return None
    language = language_of(community.settings.language)
    readers: dict[str, Callable[[str], str]] = {
        "link": _link,
        "license": source_license,
        "variety": lambda text: _variety(text, language),
        "agreement": _agreement,
    }
    answers, mistakes = {}, []
    for key, label in labels.items():
        try:
            if text := _answer(given[key], key in _REQUIRED):
                answers[key] = readers.get(key, str)(text)
        except ValueError as error:
            mistakes.append((label, error.args[0] if isinstance(error, _Mistake) else f"mistake.{key}"))
    name = _slug(answers.get("name", "")) or f"dataset-{number}"
    target = f"{community.settings.org}/{name}".lower()
    if any(name == entry.name or target == (entry.target("dataset") or "").lower() for entry in community.entries()):
        mistakes.append((labels["name"], "mistake.taken"))
    return Proposal(mistakes) if mistakes else Proposal([], name, _recipe(community, name, answers))


def _answer(texts: list[str], required: bool) -> str:
    if len(texts) > 1:
        raise _Mistake("mistake.twice")
    text = _CONTROL.sub("", "".join(texts).replace("\t", " ")).strip()
    text = "" if text == "_No response_" else text
    if len(text) > MAX_ANSWER:
        raise _Mistake("mistake.long")
    if required and not text:
        raise _Mistake("mistake.empty")
    return text


def _link(text: str) -> str:
    if markdown := re.fullmatch(r"\[[^\n]*\]\((\S+)\)|<(\S+)>", text):
        text = markdown[1] or markdown[2]
    if page := re.fullmatch(r"https://(?:huggingface|hf)\.co/datasets/([^/]+/[^/?#]+)(/tree/main|/viewer.*)?/?", text):
        text = page[1]
    if HUB_ID.fullmatch(text) and "." not in text.partition("/")[0] and ".." not in text and "@" not in text:
        return text
    url = urlsplit(text)
    host = (url.hostname or "").rstrip(".")
    if url.scheme not in ("http", "https") or not host or "@" in url.netloc or re.search(r"\s", text):
        raise _Mistake("mistake.link")
    # Only what shows without a look-up. Each address is checked again when it is fetched.
    public = "." in host and not host.endswith((".localhost", ".local", ".internal"))
    with suppress(ValueError):
        public = is_public(host)
    if not public:
        raise _Mistake("mistake.private")
    if _VIEWERS.fullmatch(host) and "export" not in text:
        raise _Mistake("mistake.viewer")
    text = re.sub(r"^https://github\.com/([^/]+/[^/]+)/blob/", r"https://raw.githubusercontent.com/\1/", text)
    return re.sub(r"^(https://huggingface\.co/datasets/[^/]+/[^/]+)/blob/", r"\1/resolve/", text)


def _variety(text: str, language: str) -> str:
    tag = variety_in_cell(text, language)
    if language_of(tag) != language:
        raise _Mistake("mistake.variety")
    return tag


def _agreement(text: str) -> str:
    if set(re.findall(r"^- \[(.)\]", text.lower(), re.MULTILINE)) != {"x"}:
        raise _Mistake("mistake.agreement")
    return text


def _slug(title: str) -> str:
    plain = "".join(letter for letter in unicodedata.normalize("NFKD", title) if not unicodedata.combining(letter))
    return "-".join(re.findall("[a-z0-9]+", plain.lower()))[:50].strip("-")


def _recipe(community: Community, name: str, answers: Mapping[str, str]) -> str:
    def taken(**keys: str) -> dict[str, str]:
        return {setting: answers[key] for setting, key in keys.items() if key in answers}

    settings = community.settings
    fields = {
        "dataset": {
            "sources": [
                taken(path="link", license="license", credit="credit", variety="variety", text_column="column")
            ],
            "language": settings.language,
            "license": answers["license"].replace("public-domain", "cc0-1.0"),
            "about": taken(title="name", purpose="purpose", consent="consent"),
        },
        "push": {"dataset": f"{settings.org}/{name}", "public": settings.public},
    }
    Recipe.parse(fields)
    yaml, text = YAML(), io.StringIO()
    yaml.width = 2 * MAX_ANSWER
    yaml.dump(fields, text)
    return f"# yaml-language-server: $schema=recipe.schema.json\n{text.getvalue()}"


def recipe_path(proposal: Proposal) -> str:
    return f"{RECIPES}/{proposal.name}.yaml"
