"""Fetching one URL up to a size, and keeping an address that someone else chose away from private networks."""

import ipaddress
import mimetypes
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from http.client import HTTPS_PORT, HTTPConnection, HTTPException
from pathlib import Path, PurePosixPath
from typing import Any
from urllib import request
from urllib.error import HTTPError
from urllib.parse import quote, unquote, urlsplit
from urllib.request import Request

from hubkit.core.errors import HubkitError
from hubkit.core.formats import (
    HTML,
)
from hubkit.core.messages import msg
from hubkit.core.progress import track
from hubkit.corpus.read.limits import BLOCK

TIMEOUT_SECONDS = 60

_PUBLIC_ONLY = ContextVar("public_only", default=False)
# These IPv6 ranges carry an IPv4 address in their last 32 bits: compatible, mapped, and NAT64.
_CARRIERS = [ipaddress.ip_network(prefix) for prefix in ("::/96", "::ffff:0:0/96", "64:ff9b::/96")]


def public_url(url: str) -> str:
    """Without the user, password and query, where secrets travel."""
    try:
        parts = urlsplit(url)
    except ValueError:
        raise HubkitError("One source starts like a URL but is not one: check the address.") from None
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query="", fragment="").geturl()


def download(url: str, target: Path, max_bytes: int) -> str:
    """Write the URL's content to `target`, and return a file name that tells its format."""
    shown = public_url(url)
    if "@" in urlsplit(url).netloc:
        raise HubkitError("{address} was given with a password: download it yourself and give the file.", shown)
    too_large = HubkitError("{address} is larger than {limit:,} bytes: raise --max-download.", shown, max_bytes)
    try:
        request = Request(quote(url, safe="%/:=&?~#+!$,;'@()*[]"), headers={"User-Agent": "hubkit"})
        with open_url(request, TIMEOUT_SECONDS) as response, target.open("wb") as file:
            announced = int(response.headers.get("Content-Length", 0))
            if announced > max_bytes:
                raise too_large
            with track(msg("Downloading {address}", shown), announced or max_bytes) as update:
                while block := response.read(BLOCK):
                    file.write(block)
                    if file.tell() > max_bytes:
                        raise too_large
                    update(file.tell() if announced else 0)
            if file.tell() < announced:
                raise HubkitError("The download of {address} was cut short: run this again.", shown)
    except HTTPError as error:
        raise HubkitError("{address} answered with status {code}: check the address.", shown, error.code) from None
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", None) or getattr(error, "strerror", None) or type(error).__name__
        raise HubkitError(
            "{address} cannot be fetched ({cause}): check the address and your connection.", shown, cause
        ) from None
    offered = response.headers.get_filename() or unquote(urlsplit(url).path)
    name = PurePosixPath(offered.replace("\\", "/")).name or "index"
    kind = response.headers.get_content_type()
    if kind == "text/html":
        if not name.lower().endswith(HTML.suffixes):
            name += ".html"
    elif PurePosixPath(name).suffix.lower() in ("", ".php", ".jsp", ".asp", ".aspx"):
        name += mimetypes.guess_extension(kind) or ""
    return name


@contextmanager
def public_addresses_only() -> Iterator[None]:
    """Within the block, a source's URL and its redirects are fetched only from the public internet."""
    token = _PUBLIC_ONLY.set(True)
    try:
        yield
    finally:
        _PUBLIC_ONLY.reset(token)


def is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address):
        if any(address in carrier for carrier in _CARRIERS):
            return is_public(str(ipaddress.IPv4Address(address.packed[-4:])))
        if address.sixtofour or address.is_site_local:
            return False
    return address.is_global and not (address.is_multicast or address.is_reserved)


def open_url(asked: request.Request, timeout: float) -> Any:
    if not _PUBLIC_ONLY.get():
        return request.urlopen(asked, timeout=timeout)
    # No handler for proxies, which would look the name up again, and none for ftp: or file: after a redirect.
    opener = request.OpenerDirector()
    errors = [request.HTTPDefaultErrorHandler(), request.HTTPErrorProcessor(), request.UnknownHandler()]
    for handler in [_PublicHandler(), request.HTTPRedirectHandler(), *errors]:
        opener.add_handler(handler)
    return opener.open(asked, timeout=timeout)


def _connect(address: tuple[str, int], *options: Any) -> socket.socket:
    """Connect to the very address that was checked, so that a second look-up cannot give another."""
    host, port = address
    found = [str(entry[4][0]) for entry in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    if not all(map(is_public, found)):
        raise OSError(None, msg("{host} is on a private network", host))
    for number in found[:-1]:
        try:
            return socket.create_connection((number, port), *options)
        except OSError:
            continue
    return socket.create_connection((found[-1], port), *options)


class _PublicConnection(HTTPConnection):
    def connect(self) -> None:
        self.sock = _connect((self.host, self.port), self.timeout)


class _PublicTlsConnection(HTTPConnection):
    default_port = HTTPS_PORT

    def connect(self) -> None:
        link = _connect((self.host, self.port), self.timeout)
        self.sock = ssl.create_default_context().wrap_socket(link, server_hostname=self.host)


class _PublicHandler(request.HTTPHandler):
    """It overrides only documented methods, so no renaming inside Python can take the guard away."""

    https_request = request.HTTPHandler.http_request

    def http_open(self, req: request.Request) -> Any:
        return self.do_open(_PublicConnection, req)

    def https_open(self, req: request.Request) -> Any:
        return self.do_open(_PublicTlsConnection, req)
