"""The few calls of GitHub's API that the Propose workflow makes, answered on the stand-in's port."""

import base64
from dataclasses import dataclass, field

from stand_in.routes import Reply

REPOSITORY, TOKEN = "comunidad/textos", "stand-in-github-token"


@dataclass
class GitHub:
    url: str
    branches: dict[str, dict[str, str]] = field(default_factory=dict)
    pulls: list[dict] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)

    @classmethod
    def on(cls, hub):
        github = cls(f"{hub.url}/github")
        hub.github = github
        return github

    def answer(self, request, path):
        if request.token != TOKEN:
            return Reply({}, 401)
        body, exists = request.json() if request.body else {}, Reply({}, 422)
        match request.method, *path.split("/", 1):
            case "POST", "issues", _:
                self.comments.append(body["body"])
            case "POST", "git", "refs":
                if (name := body["ref"].removeprefix("refs/heads/")) in self.branches:
                    return exists
                self.branches[name] = {}
            case "PUT", "contents", name:
                if name in self.branches[body["branch"]]:
                    return exists
                self.branches[body["branch"]][name] = base64.b64decode(body["content"]).decode()
            case "POST", "pulls":
                if any(pull["head"] == body["head"] for pull in self.pulls):
                    return exists
                self.pulls.append(body | {"html_url": f"{self.url}/pull/{len(self.pulls) + 1}"})
                return Reply(self.pulls[-1], 201)
            case "GET", "pulls":
                return Reply([pull for pull in self.pulls if request.query["head"].endswith(f":{pull['head']}")])
            case _:
                return Reply({}, 404)
        return Reply({}, 201)
