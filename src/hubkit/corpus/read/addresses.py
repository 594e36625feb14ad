"""Keeping an address that someone else chose away from this machine and its network."""

import ipaddress
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any
from urllib import request

from hubkit.core.messages import msg

_PUBLIC_ONLY = ContextVar("public_only", default=False)
# These IPv6 ranges carry an IPv4 address in their last 32 bits: compatible, mapped, and NAT64.
_CARRIERS = [ipaddress.ip_network(prefix) for prefix in ("::/96", "::ffff:0:0/96", "64:ff9b::/96")]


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
    for handler in [_Http(), _Https(), request.HTTPRedirectHandler(), *errors]:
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


class _Guarded(request.AbstractHTTPHandler):
    def do_open(self, http_class: Any, req: request.Request, **options: Any) -> Any:
        def connection(host: str, **arguments: Any) -> Any:
            made = http_class(host, **arguments)
            made._create_connection = _connect
            return made

        return super().do_open(connection, req, **options)


class _Http(_Guarded, request.HTTPHandler):
    pass


class _Https(_Guarded, request.HTTPSHandler):
    pass
