"""The Propose workflow: from an issue form to a recipe and a pull request. The form's text is only ever a value."""

import base64
import io
import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import unquote, urlsplit

from pydantic import BaseModel
from ruamel.yaml import YAML

from hubkit.cards.markdown import escape, fenced
from hubkit.community import github
from hubkit.community.repository import RECIPES, Community, words
from hubkit.core.artifact import json_sha256
from hubkit.core.errors import HubkitError
from hubkit.core.yaml_files import read_yaml
from hubkit.corpus.licenses import source_license
from hubkit.corpus.names import variety_in_cell
from hubkit.corpus.read.download import is_public
from hubkit.hub.fetch import HUB_ID
from hubkit.languages import base_language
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

LABEL = "approved"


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
    language = base_language(community.settings.language)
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
    if base_language(tag) != language:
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


@dataclass(frozen=True)
class Answered:
    status: Literal["ignored", "mistaken", "waiting", "proposed"]
    pull_request: str | None = None


def propose(community: Community) -> Answered:
    """The text is the event's, as the maintainer saw it: an edit after the label changes nothing."""
    event, say = github.event(), words(community.settings.language)
    if "issue" not in event:
        raise HubkitError("This event is not about an issue: run this step from the Propose workflow.")
    issue = event["issue"]
    number = int(issue["number"])
    body = (issue.get("body") or "") if issue.get("state") != "closed" else ""
    if has_attachment(body):  # in any issue, from any form; the reply quotes none of it
        _reply(number, say["reply.attachment"], say["reply.removal"], say["reply.own_files"])
        return Answered("mistaken")
    proposal = read_proposal(community, body, number)
    if proposal is None:
        return Answered("ignored")
    if proposal.mistakes:
        points = [f"- **{escape(label)}**: {say[advice]}" for label, advice in proposal.mistakes]
        _reply(number, say["reply.mistakes"], "\n".join(points), say["reply.edit"])
        return Answered("mistaken")
    if event.get("action") != "labeled" or event["label"]["name"] != LABEL:
        _reply(number, say["reply.waiting"], fenced(proposal.recipe, "yaml"))
        return Answered("waiting")
    url = _pull_request(proposal, number, event["repository"]["default_branch"], say)
    _reply(number, f"{say['reply.proposed']} {url}")
    return Answered("proposed", url)


def _reply(number: int, *paragraphs: str) -> None:
    github.call("POST", f"issues/{number}/comments", {"body": "\n\n".join(paragraphs)})


def _pull_request(proposal: Proposal, number: int, base: str, say: dict[str, str]) -> str:
    """The same answers give the same branch, so a second run repeats nothing and keeps a maintainer's edits."""
    branch, title = f"proposal-{number}-{json_sha256(proposal.recipe)[:8]}", f"{say['pull.title']} {proposal.name}"
    start = {"ref": f"refs/heads/{branch}", "sha": github.setting("GITHUB_SHA")}
    github.call("POST", "git/refs", start, may_exist=True)
    file = {"branch": branch, "message": title, "content": base64.b64encode(proposal.recipe.encode()).decode()}
    github.call("PUT", f"contents/{recipe_path(proposal)}", file, may_exist=True)
    pull = {"head": branch, "base": base, "title": title, "body": f"{say['pull.body']}\n\nCloses #{number}"}
    if opened := github.call("POST", "pulls", pull, may_exist=True):
        return str(opened["html_url"])
    owner = github.setting("GITHUB_REPOSITORY").partition("/")[0]
    for earlier in github.call("GET", f"pulls?head={owner}:{branch}"):
        return str(earlier["html_url"])
    raise HubkitError("GitHub refused the pull request for the branch {branch}: open it by hand.", branch)
