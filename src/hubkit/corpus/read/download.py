"""Fetching one URL, up to a size."""

import mimetypes
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from urllib.error import HTTPError
from urllib.parse import quote, unquote, urlsplit
from urllib.request import Request

from hubkit.core.errors import HubkitError
from hubkit.core.messages import msg
from hubkit.core.progress import track
from hubkit.corpus.read.addresses import open_url
from hubkit.corpus.read.limits import BLOCK

TIMEOUT_SECONDS = 60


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
        if not name.lower().endswith((".html", ".htm", ".xhtml")):
            name += ".html"
    elif PurePosixPath(name).suffix.lower() in ("", ".php", ".jsp", ".asp", ".aspx"):
        name += mimetypes.guess_extension(kind) or ""
    return name
