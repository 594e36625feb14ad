"""What the stand-in Hub answers: the part of the Hub's HTTP API that the installed clients call."""

import base64
import fnmatch
import hashlib
import json
import re
from dataclasses import dataclass, field
from email.message import Message
from urllib.parse import parse_qs, unquote

import yaml
from stand_in.repos import Commit, Refusal, Repo, entries, is_large, object_id

DATE = "2027-01-02T10:00:00.000Z"
USER = "ana"
WRITE_TOKEN, READ_TOKEN, PUBLISHER_TOKEN = "hf_stand_in_write", "hf_stand_in_read", "hf_stand_in_publisher"
ID_TOKEN = "stand-in-id-token"

_API = r"/api/(?P<kind>model|dataset|space)s/(?P<id>[^/]+/[^/]+)"
_WEB = r"(?:/(?P<kind>dataset|space)s)?/(?P<id>[^/]+/[^/]+)"
_ROUTES = []


@dataclass
class Request:
    method: str
    path: str
    query: dict[str, str]
    headers: Message
    body: bytes

    def __str__(self):
        return f"{self.method} {self.path}"

    @property
    def token(self):
        return self.headers.get("Authorization", "").removeprefix("Bearer ") or None

    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    body: object = field(default_factory=dict)  # bytes, or anything that JSON holds
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


def route(methods, pattern):
    def register(function):
        _ROUTES.append((methods.split(), re.compile(pattern), function))
        return function

    return register


def answer(hub, request):
    try:
        for methods, pattern, function in _ROUTES:
            if request.method in methods and (match := pattern.fullmatch(request.path)):
                parts = {name: unquote(part) for name, part in match.groupdict().items() if part is not None}
                if "id" in parts:
                    parts["repo"] = _visible(hub, request, parts.pop("kind", "model"), parts.pop("id"))
                result = function(hub, request, **parts)
                return result if isinstance(result, Reply) else Reply(result)
        raise Refusal(404, "The stand-in has no such route")
    except Refusal as refusal:
        headers = {"X-Error-Message": refusal.message, **({"X-Error-Code": refusal.code} if refusal.code else {})}
        return Reply({"error": refusal.message}, refusal.status, headers)


def _may_read(hub, request, repo):
    own = request.token == PUBLISHER_TOKEN and hub.trusted_resource == repo.prefix
    return not repo.private or own or request.token in (WRITE_TOKEN, READ_TOKEN)


def _visible(hub, request, kind, repo_id):
    repo = hub.repos.get((kind, repo_id))
    if repo is None or not _may_read(hub, request, repo):
        raise Refusal(404 if request.token in (WRITE_TOKEN, READ_TOKEN) else 401, "Not found", "RepoNotFound")
    return repo


def _need_write(hub, request, repo=None):
    if request.token not in (WRITE_TOKEN, READ_TOKEN, PUBLISHER_TOKEN):
        raise Refusal(401, "Invalid credentials in Authorization header")
    own = request.token == PUBLISHER_TOKEN and repo is not None and hub.trusted_resource == repo.prefix
    if request.token != WRITE_TOKEN and not own:
        raise Refusal(403, "This token may not write here")


@route("GET", "/api/whoami-v2")
def whoami(hub, request):
    if request.token not in (WRITE_TOKEN, READ_TOKEN):
        raise Refusal(401, "Invalid credentials in Authorization header")
    return {"name": USER, "orgs": []}


@route("POST", "/oauth/token")
def exchange_token(hub, request):
    if (request.json()["subject_token"], request.json()["resource"]) != (ID_TOKEN, hub.trusted_resource):
        raise Refusal(400, "No trusted publisher matches")
    return {"access_token": PUBLISHER_TOKEN, "expires_in": 3600}


@route("POST", "/api/repos/create")
def create_repo(hub, request):
    _need_write(hub, request)
    asked = request.json()
    repo = Repo(f"{asked['organization'] or USER}/{asked['name']}", asked.get("type", "model"), False)
    repo.private = asked.get("visibility") == "private"
    created = hub.repos.setdefault((repo.kind, repo.id), repo) is repo
    return Reply({"url": f"{hub.url}/{repo.prefix}"}, 200 if created else 409)


@route("DELETE", "/api/repos/delete")
def delete_repo(hub, request):
    _need_write(hub, request)
    asked = request.json()
    repo = _visible(hub, request, asked.get("type", "model"), f"{asked['organization']}/{asked['name']}")
    del hub.repos[repo.kind, repo.id]
    return {}


@route("POST", "/api/validate-yaml")
def validate_yaml(hub, request):
    """Only the syntax: the Hub's schema is not public."""
    front = re.match(r"---\r?\n(.*?)\n---", request.json()["content"], re.DOTALL)
    try:
        yaml.safe_load(front[1] if front else "")
    except yaml.YAMLError:
        return Reply({"errors": [{"message": "The metadata is not YAML"}]}, 400)
    return {"errors": [], "warnings": []}


@route("GET", r"/api/(?P<kind>model|dataset|space)s")
def list_repos(hub, request, kind):
    author = request.query.get("author")
    repos = [repo for repo in hub.repos.values() if repo.kind == kind and author in (None, repo.id.split("/")[0])]
    return [repo_info(hub, request, repo) for repo in repos if _may_read(hub, request, repo)]


@route("GET", rf"{_API}(?:/revision/(?P<revision>[^/]+))?")
def repo_info(hub, request, repo, revision="main"):
    commit = repo.at(revision)
    siblings = [{"rfilename": name} for name in commit.files]
    return {"id": repo.id, "sha": commit.sha, "private": repo.private, "gated": repo.gated, "siblings": siblings}


@route("PUT", f"{_API}/settings")
def change_settings(hub, request, repo):
    _need_write(hub, request, repo)
    repo.private = request.json()["visibility"] == "private"
    return {}


@route("GET", rf"{_API}/tree/(?P<revision>[^/]+)(?:/(?P<folder>.*))?")
def tree(hub, request, repo, revision, folder=""):
    found, start = entries(repo.at(revision).files), f"{folder}/" if folder else ""
    if folder and found.get(folder, {}).get("type") != "directory":
        raise Refusal(404, "No such folder", "EntryNotFound")
    deep = request.query.get("recursive", "").lower() == "true"
    return [
        entry for path, entry in found.items() if path.startswith(start) and (deep or "/" not in path[len(start) :])
    ]


@route("POST", rf"{_API}/paths-info/(?P<revision>[^/]+)")
def paths_info(hub, request, repo, revision):
    found = entries(repo.at(revision).files)
    return [found[path] for path in parse_qs(request.body.decode()).get("paths", []) if path in found]


@route("GET", f"{_API}/refs")
def refs(hub, request, repo):
    def listed(prefix, commits):
        return [{"name": name, "ref": prefix + name, "targetCommit": commit.sha} for name, commit in commits.items()]

    pulls = {name.removeprefix("refs/pr/"): commit for name, commit in repo.refs.items() if name.startswith("refs/pr/")}
    branches = {name: commit for name, commit in repo.refs.items() if not name.startswith("refs/")}
    return {
        "branches": listed("refs/heads/", branches),
        "tags": listed("refs/tags/", repo.tags),
        "pullRequests": listed("refs/pr/", pulls),
        "converts": [],
    }


@route("GET", rf"{_API}/commits/(?P<revision>[^/]+)")
def commits(hub, request, repo, revision):
    return [
        {"id": commit.sha, "title": commit.title, "message": "", "date": DATE, "authors": [{"user": USER}]}
        for commit in repo.at(revision).history()
    ]


@route("GET", f"{_API}/discussions")
def discussions(hub, request, repo):
    found = [
        {"num": pull.number, "title": pull.title, "status": pull.status, "author": {"name": pull.author}}
        | {"isPullRequest": True, "createdAt": DATE, "repo": {"name": repo.id, "type": repo.kind}}
        for pull in repo.pull_requests
        if request.query.get("status") in (None, pull.status) and request.query.get("author") in (None, pull.author)
    ]
    return {"count": len(found), "start": 0, "discussions": found}


@route("POST", rf"{_API}/tag/(?P<revision>[^/]+)")
def create_tag(hub, request, repo, revision):
    _need_write(hub, request, repo)
    if request.json()["tag"] in repo.tags:
        raise Refusal(409, "The tag exists")
    repo.tags[request.json()["tag"]] = repo.at(revision)
    return {}


@route("POST", rf"{_API}/branch/(?P<name>[^/]+)")
def create_branch(hub, request, repo, name):
    _need_write(hub, request, repo)
    if name in repo.refs:
        raise Refusal(409, "The branch exists")
    repo.refs[name] = repo.at(request.json().get("startingPoint", "main"))
    return {}


@route("POST", rf"{_API}/super-squash/(?P<name>[^/]+)")
def squash(hub, request, repo, name):
    _need_write(hub, request, repo)
    for old in repo.at(name).history():
        del repo.by_sha[old.sha]
    squashed = Commit(request.json()["message"], repo.at(name).files)
    repo.refs[name] = repo.by_sha[squashed.sha] = squashed
    return {}


@route("GET POST PUT", "/github/repos/[^/]+/[^/]+/(?P<path>.+)")
def github(hub, request, path):
    return hub.github.answer(request, path)


@route("GET", "/api/jobs/hardware")
def job_hardware(hub, request):
    offer = {"name": "a10g-small", "prettyName": "A10G", "cpu": "4", "ram": "15 GB"}
    return [offer | {"unitCostMicroUSD": 16667, "unitCostUSD": 0.016667, "unitLabel": "minute"}]


@route("POST", r"/api/jobs/(?P<owner>[^/]+)")
def start_job(hub, request, owner):
    """Nothing runs: a test does the job's work when its state is asked for, and sets its stage."""
    _need_write(hub, request)
    job = {"id": f"job{len(hub.jobs)}", "owner": {"id": owner, "name": owner, "type": "org"}}
    hub.jobs.append(request.json() | job | {"status": {"stage": "RUNNING"}})
    return hub.jobs[-1]


@route("GET", r"/api/jobs/(?P<owner>[^/]+)")
def list_running_jobs(hub, request, owner):
    _need_write(hub, request)
    key, _, value = request.query["label"].partition("=")
    own = (job for job in hub.jobs if job["owner"]["name"] == owner and job["labels"].get(key) == value)
    return [job for job in own if job["status"]["stage"] == "RUNNING"]


@route("GET", r"/api/jobs/(?P<owner>[^/]+)/job(?P<number>\d+)")
def inspect_job(hub, request, owner, number):
    return hub.jobs[int(number)]


def _ignored(files, name):
    patterns = files.get(".gitignore", b"").decode().split()
    return any(fnmatch.fnmatchcase(part, pattern) for pattern in patterns for part in (name, *name.split("/")))


@route("POST", rf"{_API}/preupload/(?P<revision>[^/]+)")
def preupload(hub, request, repo, revision):
    _need_write(hub, request, repo)
    files = repo.at(revision).files
    return {
        "files": [
            {"path": name, "uploadMode": "lfs" if is_large(name) else "regular", "shouldIgnore": _ignored(files, name)}
            | ({"oid": object_id(name, files[name])} if name in files else {})
            for name in (file["path"] for file in request.json()["files"])
        ]
    }


@route("POST", rf"{_WEB}\.git/info/lfs/objects/batch")
def upload_batch(hub, request, repo):
    _need_write(hub, request, repo)
    return {
        "objects": [
            item
            if item["oid"] in hub.uploads
            else {**item, "actions": {"upload": {"href": f"{hub.url}/upload/{item['oid']}"}}}
            for item in request.json()["objects"]
        ]
    }


@route("PUT", r"/upload/(?P<oid>\w+)")
def upload(hub, request, oid):
    if hashlib.sha256(request.body).hexdigest() != oid:
        raise Refusal(400, "The content does not have that hash")
    hub.uploads[oid] = request.body
    return {}


@route("POST", rf"{_API}/commit/(?P<revision>[^/]+)")
def commit(hub, request, repo, revision):
    _need_write(hub, request, repo)
    header, *lines = (json.loads(line) for line in request.body.splitlines())
    head, title, parent = repo.at(revision), header["value"]["summary"], header["value"].get("parentCommit")
    as_pull_request = "create_pr" in request.query
    if parent not in (None, head.sha) and not as_pull_request:
        raise Refusal(412, "A commit has happened since")
    changes = {line["value"]["path"]: _content(hub, head, line["key"], line["value"]) for line in lines}
    changes = {name: data for name, data in changes.items() if data is None or not _ignored(head.files, name)}
    ref = repo.open_pull_request(title, USER, parent or revision) if as_pull_request else revision
    sha, url = repo.commit(changes, title, ref).sha, f"{hub.url}/{repo.prefix}"
    pull_url = f"{url}/discussions/{len(repo.pull_requests)}" if as_pull_request else None
    return {"commitOid": sha, "commitUrl": f"{url}/commit/{sha}", "pullRequestUrl": pull_url}


def _content(hub, head, operation, value):
    if operation == "file":
        return base64.b64decode(value["content"])
    if operation == "lfsFile" and value["oid"] in hub.uploads:
        return hub.uploads[value["oid"]]
    if operation == "deletedFile" and value["path"] in head.files:
        return None
    raise Refusal(400, f"This {operation} operation cannot be applied")


@route("GET HEAD", rf"{_WEB}/resolve/(?P<revision>[^/]+)/(?P<name>.+)")
def resolve(hub, request, repo, revision, name):
    commit = repo.at(revision)
    if repo.gated:
        raise Refusal(403, "Access is restricted", "GatedRepo")
    if name not in commit.files:
        return Reply({}, 404, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": commit.sha})
    data = commit.files[name]
    headers = {"X-Repo-Commit": commit.sha, "ETag": f'"{object_id(name, data)}"', "Accept-Ranges": "bytes"}
    if span := re.fullmatch(r"bytes=(\d+)-(\d*)", request.headers.get("Range", "")):
        start, end = int(span[1]), min(int(span[2] or len(data)), len(data) - 1)
        return Reply(data[start : end + 1], 206, {**headers, "Content-Range": f"bytes {start}-{end}/{len(data)}"})
    return Reply(data, 200, headers)
