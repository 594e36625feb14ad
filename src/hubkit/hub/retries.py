"""Retrying the Hub's passing faults, and turning the rest into one sentence."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from json import JSONDecodeError
from time import sleep
from typing import TypeVar

from huggingface_hub import errors, get_session, get_token
from huggingface_hub.utils import httpx, parse_ratelimit_headers

from hubkit.core.errors import HubkitError
from hubkit.core.messages import msg
from hubkit.core.progress import say
from hubkit.hub.settings import MAX_WAIT

ATTEMPTS = 6
SILENCE_SECONDS = 300  # the client alone would wait for ever
LOG_IN = msg("run `hf auth login`, or set HF_TOKEN to a token from the Hub's settings")

# 409 is another commit in progress, and 412 a branch that moved.
_PASSING = {408, 409, 412, 429, 500, 502, 503, 504}
# An HTML error page where JSON was due raises JSONDecodeError.
_BROKEN = (httpx.TransportError, ConnectionError, TimeoutError, JSONDecodeError)
_OF_THE_HUB = (errors.HfHubHTTPError, errors.OIDCError, errors.HFValidationError, errors.FileMetadataError, *_BROKEN)

Result = TypeVar("Result")


def with_retries(action: Callable[[], Result], name: str, max_wait: float = MAX_WAIT) -> Result:
    """Run `action`, from its start again after each passing fault. `name` is the repo that errors speak of."""
    waited = 0.0
    for attempt in count(1):
        try:
            with _deadline():
                has_token()  # a bad login is named as such, before it fails a request
                return action()
        except HubkitError:
            raise
        except Exception as error:
            fault = _cause(error)
            if fault is None:
                raise
            wait = _wait(fault, attempt)
            if wait is None or attempt == ATTEMPTS or waited + wait > max_wait:
                raise HubkitError(_sentence(fault, name)) from None
            say("{fault}: trying again in {wait} s.", _passing_fault(fault), wait)
            sleep(wait)
            waited += wait
    raise AssertionError("count() does not end")


def has_token() -> bool:
    """Asked anew each time, since a Trusted Publisher's token expires."""
    try:
        token = get_token()
    except errors.HfHubHTTPError as error:
        if error.response.status_code in _PASSING:
            raise
        raise errors.OIDCError(_server_says(error)) from None
    if token is not None and not (token.isascii() and token.isprintable()):
        raise HubkitError("Your Hub token has characters that no token has: {advice}.", LOG_IN)
    return token is not None


@contextmanager
def _deadline() -> Iterator[None]:
    session = get_session()
    before = session.timeout
    if before.read is None:
        session.timeout = httpx.Timeout(SILENCE_SECONDS, connect=20)
    try:
        yield
    finally:
        session.timeout = before


def _cause(error: BaseException | None) -> BaseException | None:
    """The client wraps a failed upload or download in an error of another class."""
    while error is not None and not isinstance(error, _OF_THE_HUB):
        error = error.__cause__
    return error


def _status(fault: BaseException) -> int | None:
    return fault.response.status_code if isinstance(fault, errors.HfHubHTTPError) else None


def _asked_wait(fault: BaseException) -> int | None:
    if not isinstance(fault, errors.HfHubHTTPError):
        return None
    limit = parse_ratelimit_headers(fault.response.headers)
    if _status(fault) == 429 and limit is not None and limit.remaining == 0:
        return limit.reset_in_seconds + 1
    after = fault.response.headers.get("Retry-After", "").strip()
    return int(after) + 1 if after.isdecimal() else None


def _wait(fault: BaseException, attempt: int) -> int | None:
    """Seconds until the next attempt, or None where trying again cannot help."""
    unreachable = isinstance(fault, httpx.ConnectError | httpx.ConnectTimeout | httpx.ProxyError)
    if isinstance(fault, errors.OfflineModeIsEnabled) or (unreachable and attempt == 1):
        return None
    if _status(fault) in _PASSING or isinstance(fault, _BROKEN):
        return _asked_wait(fault) or (30 if _status(fault) == 429 else 1) * 2 ** (attempt - 1)
    return None


def _passing_fault(fault: BaseException) -> str:
    if _status(fault) == 429:
        return msg("The Hub's rate limit is reached")
    if _status(fault) in (409, 412):
        return msg("Someone else is changing the repo")
    if _status(fault) is not None:
        return msg("The Hub failed with error {status}", _status(fault))
    return (
        msg("The Hub sent an error page")
        if isinstance(fault, JSONDecodeError)
        else msg("The connection to the Hub failed")
    )


def _server_says(error: errors.HfHubHTTPError) -> str:
    return " ".join((error.server_message or f"error {error.response.status_code}").split())[:300].rstrip(".")


def _sentence(fault: BaseException, name: str) -> str:
    if isinstance(fault, errors.OfflineModeIsEnabled):
        return msg(
            "{name} needs the Hub, but HF_HUB_OFFLINE is set: unset it, or check the path if you meant a folder.", name
        )
    if isinstance(fault, errors.HFValidationError):
        return msg(
            "{name} is not a Hub id: write org/name with unaccented letters, digits and single - _ or . marks.", name
        )
    if isinstance(fault, errors.OIDCError):
        return msg(
            "The Trusted Publisher login for {resource} failed: give the job `id-token: "
            "write` and register its workflow in the repo's settings, or unset HF_OIDC_RESOURCE.",
            os.environ.get("HF_OIDC_RESOURCE"),
        )
    if isinstance(fault, errors.GatedRepoError):
        return msg("{name} is gated: accept its terms on its Hub page, then {advice}.", name, LOG_IN)
    if isinstance(fault, errors.RepositoryNotFoundError):
        seen = (
            msg("that your token can see: check the name")
            if has_token()
            else msg("in public: check the name, or {advice}", LOG_IN)
        )
        return msg("There is no folder {name}, and no such Hub repo {seen}.", name, seen)
    if isinstance(fault, errors.RevisionNotFoundError):
        return msg("The Hub has no revision {name}: check the branch, tag or commit after the @.", name)
    if _status(fault) == 401:
        return msg("The Hub does not accept your token for {name}: {advice}.", name, LOG_IN)
    if isinstance(fault, errors.HfHubHTTPError) and _status(fault) == 403:
        return msg(
            "The Hub denies access to {name} ({reason}): use a token with write access to it.",
            name,
            _server_says(fault),
        )
    if isinstance(fault, errors.HfHubHTTPError) and _status(fault) not in _PASSING:
        return msg(
            "The Hub refused the request for {name} ({reason}): correct that and run this again.",
            name,
            _server_says(fault),
        )
    if _status(fault) is not None or isinstance(fault, JSONDecodeError):
        when = msg("in {wait} s", wait) if (wait := _asked_wait(fault)) else msg("later")
        return msg("{fault}, so {name} must wait: run this again {when}.", _passing_fault(fault), name, when)
    return msg("The Hub cannot be reached for {name}: check your connection, or the path if you meant a folder.", name)
