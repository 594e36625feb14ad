"""Keeps a Python process on loopback. The suite runs it, and puts it on the path of every process it starts."""

import ipaddress
import socket
import sys

_ADDRESS_AT = {"socket.connect": 1, "socket.sendto": 1, "socket.sendmsg": 1, "socket.getnameinfo": 0}
_LOOKUPS = {"socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"}
_WATCHED = {"import", *_ADDRESS_AT, *_LOOKUPS}


def _is_local(host):
    host = host.decode() if isinstance(host, bytes) else host
    if host in (None, "", "localhost"):
        return True
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return False
    return address.is_loopback or address.is_unspecified


def _watch(event, arguments):
    if event not in _WATCHED:
        return
    if event == "import":
        if arguments[0] == "datasets.load" and "datasets.config" in sys.modules:
            # No variable turns off this call to the dataset viewer, which is another host.
            sys.modules["datasets.config"].USE_PARQUET_EXPORT = False
        return
    target = arguments[:1] if event in _LOOKUPS else arguments[_ADDRESS_AT[event]]
    if isinstance(target, tuple) and not _is_local(target[0]):
        raise socket.gaierror(socket.EAI_NONAME, f"Tests stay on loopback, and {target[0]} is not on it")


sys.addaudithook(_watch)
