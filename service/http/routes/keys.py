"""Routes for API keys that can do less than the operator's."""

from msgspec import Struct

from events.log.values import Name, Value
from rules.commands.spelling import required_name
from service.auth import keys
from service.auth.authenticator import Key, KeyScope
from service.http.call import Call
from service.http.routing import Access, route


class KeyRequest(Value, frozen=True, kw_only=True):
    """A request for an API key.

    An `open` key only opens combats. A `read` key reads all of them, secrets included, and writes none.
    """

    name: Name
    scope: KeyScope


class IssuedKey(Key, frozen=True):
    """A new API key, with its bearer `token`."""

    token: str


class KeyList(Struct, frozen=True):
    """The API keys in force."""

    items: list[Key]


@route("POST", "/v1/keys", Access.OPERATOR, answer=IssuedKey, status=201)
async def issue_key(call: Call, body: KeyRequest) -> IssuedKey:
    """Issue a narrower key. Its token is not shown again."""
    name = required_name(body.name, "name")
    key, token = await keys.issue(call.services.store, call.identity(), name, body.scope)
    return IssuedKey(key.id, key.name, key.scope, token)


@route("GET", "/v1/keys", Access.OPERATOR, answer=KeyList)
async def list_keys(call: Call) -> KeyList:
    """The narrower keys that are in force, by name."""
    in_force = await keys.by_digest(call.services.store)
    return KeyList(sorted(in_force.values(), key=lambda key: (key.name, key.id)))


@route("DELETE", "/v1/keys/{key}", Access.OPERATOR, answer=Key)
async def revoke_key(call: Call) -> Key:
    """Revoke a key, its tickets and its feeds. Combats that it opened go on."""
    return await keys.revoke(call.services.store, call.identity(), call.path["key"])
