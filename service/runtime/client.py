"""The HTTP client with which the command line calls a running service."""

import ipaddress
import socket
from urllib.parse import urlsplit

import httpx


def client_for(url: str, key: str, *, seconds: float) -> httpx.Client:
    """A client that sends `key` with each request, and waits `seconds` for an answer.

    It obeys `http_proxy` and its kin, except for this machine: a proxy would see the key, to no purpose.
    """
    return httpx.Client(
        base_url=url,
        headers={"Authorization": f"Bearer {key}"},
        timeout=httpx.Timeout(seconds, connect=10),
        # Given a transport, httpx uses no proxy. `trust_env=False` would also drop SSL_CERT_FILE.
        transport=httpx.HTTPTransport() if _is_this_machine(urlsplit(url).hostname or "") else None,
    )


def _is_this_machine(host: str) -> bool:
    if host.removesuffix(".").rpartition(".")[2] == "localhost":
        return True
    try:  # As the connection will read it, so `127.1` too. No name server is asked.
        number = socket.getaddrinfo(host, None, flags=socket.AI_NUMERICHOST)[0][4][0]
    except (OSError, UnicodeError):
        return False
    address = ipaddress.ip_address(number)
    if isinstance(address, ipaddress.IPv6Address):
        address = address.ipv4_mapped or address
    return address.is_loopback or address.is_unspecified
