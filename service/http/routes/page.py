"""The table page, and the links that bring players to the table."""

import ipaddress
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlencode, urlsplit

import segno
from msgspec import Meta, Struct

from events.log.values import Value
from events.refusal import Malformed
from service.http.call import Call
from service.http.files import files_under, serve_files
from service.http.routing import Access, route

WEB = Path(__file__).parents[2] / "web"
PAGES = {"/": WEB / "index.html"}
ASSETS = {path: file for path, file in files_under("/web", WEB).items() if file not in PAGES.values()}

# With Trusted Types required and no policy allowed, the browser refuses to turn any string into markup.
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)

serve_files(PAGES | ASSETS, {"Content-Security-Policy": POLICY})


class Invitee(Value, frozen=True, kw_only=True):
    """A request for an invitation that signs in with `token`."""

    token: Annotated[str, Meta(min_length=1, max_length=200, pattern=r"^[!-~]+$(?!\n)")]


class Invitation(Struct, frozen=True):
    """A sign-in link and its QR code.

    `image` is the QR code, as a `data:` URL. A `local` link works only on the service's own computer.
    """

    link: str
    image: str
    local: bool


Role = Literal["operator", "open", "read", "game_master", "seat"]


class CallerView(Struct, frozen=True, kw_only=True):
    """The holder of a token. `name` is the key's or the seat's, and one who is `read_only` gives no commands.

    Links start with `public_url`. If that is `local`, they work only on the service's own computer.
    """

    role: Role
    name: str | None
    read_only: bool
    public_url: str
    local: bool


@route("POST", "/v1/qr", Access.ANY_TOKEN, answer=Invitation)
async def make_invitation(call: Call, body: Invitee) -> Invitation:
    """A link that opens the table page signed in with a token, and its QR code.

    The link starts with `--public-url`, or else with the address that this request was sent to,
    and lies under `--root-path`.
    """
    with _refusing_a_bad_host():
        base, local = _public_address(call)
        link = f"{base}/#{urlencode({'token': body.token})}"
        return Invitation(link, segno.make_qr(link, error="m").svg_data_uri(scale=6, light="white"), local)


@route("GET", "/v1/caller", Access.ANY_TOKEN, answer=CallerView)
async def get_caller(call: Call) -> CallerView:
    """What the caller's token is, and where links to this service should point.

    A token that was revoked or replaced gets 401, so this also tells whether a link still works.
    """
    caller, seat = call.caller, None
    if caller.combat:
        issuer = await call.services.combats.current(caller.combat)
        _, seat = await call.services.authenticator.admit(caller, issuer)
    role: Role = caller.scope if caller.scope != "combat" else "seat" if seat else "game_master"
    named = seat or caller.key
    with _refusing_a_bad_host():
        base, local = _public_address(call)
    return CallerView(
        role=role, name=named.name if named else None, read_only=role == "read", public_url=base, local=local
    )


@contextmanager
def _refusing_a_bad_host() -> Iterator[None]:
    try:
        yield
    except ValueError:
        raise Malformed("malformed", "No link can be made of this address.", field="Host") from None


def _public_address(call: Call) -> tuple[str, bool]:
    """Where players reach the service, and whether only its own computer can."""
    base = call.services.settings.public_address(f"{call.scope['scheme']}://{call.header('Host')}")
    return base, _is_local(urlsplit(base).hostname or "")


def _is_local(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified
