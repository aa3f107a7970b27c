"""The table page, and the links that bring players to the table."""

import ipaddress
from pathlib import Path
from typing import Annotated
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


@route("POST", "/v1/qr", Access.ANY_TOKEN, answer=Invitation)
async def make_invitation(call: Call, body: Invitee) -> Invitation:
    """A link that opens the table page signed in with a token, and its QR code.

    The link starts with `--public-url`, or else with the address that this request was sent to,
    and lies under `--root-path`.
    """
    try:
        base = call.services.settings.public_address(f"{call.scope['scheme']}://{call.header('Host')}")
        link = f"{base}/#{urlencode({'token': body.token})}"
        image = segno.make_qr(link, error="m").svg_data_uri(scale=6, light="white")
        return Invitation(link, image, _is_local(urlsplit(base).hostname or ""))
    except ValueError:
        raise Malformed("malformed", "No link can be made of this address.", field="Host") from None


def _is_local(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified
