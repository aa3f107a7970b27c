"""Routes for signed checkpoints, and for the keys that sign them."""

from litestar import Response
from msgspec import Struct

from events.refusal import WrongMoment
from service.http.call import Call
from service.http.routing import CAMPAIGN, COMBAT, Access, route
from service.proof import keys
from service.proof.checkpoints import checkpoint_of


class PublicKeyList(Struct, frozen=True):
    """The keys that the service has signed with, the current one first."""

    items: list[keys.PublicKey]


@route("GET", "/v1/signing-keys", Access.PUBLIC, answer=PublicKeyList)
async def list_signing_keys(call: Call) -> PublicKeyList:
    """The keys that verify this service's checkpoints, old ones included."""
    return PublicKeyList(await keys.public_keys(call.services.store))


@route("POST", "/v1/signing-keys", Access.OPERATOR, answer=keys.PublicKey, status=201)
async def rotate_signing_key(call: Call) -> keys.PublicKey:
    """Sign with a new key from now on. Earlier checkpoints still verify with the key that signed them."""
    return await keys.rotate(call.services.store, call.identity())


@route("GET", f"{COMBAT}/checkpoint", Access.VIEWER, answer=str, media_type="text/plain")
async def get_checkpoint(call: Call) -> Response[str]:
    """A C2SP signed note of the combat's id, seq and receipt. Every viewer gets the same one."""
    note = await checkpoint_of(call.services.store, call.loaded)
    if note is None:
        detail = "This log was imported without a checkpoint, and a service signs only what it played."
        raise WrongMoment("not_signed", detail)
    return Response(note, headers={"X-Content-Type-Options": "nosniff"})


@route("GET", f"{CAMPAIGN}/checkpoint", Access.VIEWER, answer=str, media_type="text/plain")
async def get_campaign_checkpoint(call: Call) -> Response[str]:
    """A C2SP signed note of the head of the campaign's own log. Each of its fights has its own."""
    return await get_checkpoint(call)
