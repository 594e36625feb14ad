"""The Propose workflow: answering a form, and turning an approved one into a pull request."""

import base64
from dataclasses import dataclass
from typing import Literal

from hubkit.cards.markdown import escape, fenced
from hubkit.community import github
from hubkit.community.form import Proposal, has_attachment, read_proposal, recipe_path
from hubkit.community.repository import Community
from hubkit.community.wording import words
from hubkit.core.artifact import json_sha256
from hubkit.core.errors import HubkitError

LABEL = "approved"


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
