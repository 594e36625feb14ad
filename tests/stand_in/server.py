"""A Hub on loopback that the real clients talk to, and that fails on request."""

import contextlib
import json
import os
import re
import threading
from collections.abc import Callable
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from stand_in.repos import Repo
from stand_in.routes import Reply, Request, answer


@dataclass
class _Fault:
    pattern: str
    action: Callable
    times: float
    skip: int


class StandInHub:
    def __init__(self):
        self._lock = threading.RLock()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.hub = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.reset()
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def reset(self):
        self.repos: dict[tuple[str, str], Repo] = {}
        self.uploads: dict[str, bytes] = {}
        self.requests: list[Request] = []
        self.faults: list[_Fault] = []
        self.jobs: list[dict] = []
        self.trusted_resource = None  # the one repo for which a Trusted Publisher is registered

    def environment(self, **changes):
        """The environment for a subprocess. A variable given as None is unset."""
        return {name: str(value) for name, value in {**os.environ, **changes}.items() if value is not None}

    def repo(self, repo_id, kind="model"):
        return self.repos[kind, repo_id]

    def add_repo(self, repo_id, kind="model", files=None, private=False):
        """A repo that someone made without hubkit."""
        repo = self.repos[kind, repo_id] = Repo(repo_id, kind, private)
        if files:
            repo.commit(files)
        return repo

    def asked(self, pattern):
        """The requests so far whose "METHOD /path" matches."""
        return [request for request in self.requests if re.search(pattern, str(request))]

    def intercept(self, pattern, action, times=1, skip=0):
        """Answer matching requests with `action(proceed)`, which may call `proceed()`. None drops the connection."""
        self.faults.append(_Fault(pattern, action, times, skip))

    def fail(self, pattern, status, body=None, headers=None, times=1, skip=0):
        reply = Reply(body or {"error": "A planned fault"}, status, headers or {})
        self.intercept(pattern, lambda proceed: reply, times, skip)

    def respond(self, request):
        def proceed():
            with self._lock:
                return answer(self, request)

        with self._lock:
            self.requests.append(request)
            action = self._next_fault(request)
        return action(proceed) if action else proceed()

    def _next_fault(self, request):
        for fault in self.faults:
            if fault.times > 0 and re.search(fault.pattern, str(request)):
                fault.skip -= 1
                if fault.skip < 0:
                    fault.times -= 1
                    return fault.action
        return None


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(ConnectionError):  # tests kill clients
            super().handle()

    def _serve(self):
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        if len(body) < length:
            reply = None
        elif not self.path.startswith("/"):
            reply = Reply({"error": "Tests stay on loopback"}, 403)  # asked as a proxy
        else:
            url = urlsplit(self.path)
            request = Request(self.command, url.path, dict(parse_qsl(url.query)), self.headers, body)
            reply = self.server.hub.respond(request)
        if reply is None:
            self.close_connection = True
            return
        raw = isinstance(reply.body, bytes)
        data = reply.body if raw else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        kind = "application/octet-stream" if raw else "application/json"
        for name, value in {"Content-Type": kind, "Content-Length": len(data), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = do_CONNECT = _serve

    def log_message(self, *arguments):
        pass
