"""Routes for API keys that can do less than the operator's."""

from typing import Annotated

from msgspec import Meta, Struct, structs

from events.log.values import CAMPAIGN_ID, Name, Value
from events.refusal import Illegal
from events.store import Store
from rules.commands.typed_input.spelling import required_name
from service.auth import keys
from service.auth.authenticator import Key, KeyScope
from service.auth.quotas import NO_QUOTAS, Quotas, quotas_of
from service.combat.history import UnknownCombat
from service.http.call import Call
from service.http.routing import Access, route

KeyId = Annotated[str, Meta(max_length=64, description="The id of an `open` key.")]
CampaignId = Annotated[str, Meta(pattern=rf"^{CAMPAIGN_ID.pattern}$(?!\n)")]


class KeyRequest(Value, frozen=True, kw_only=True):
    """A request for an API key.

    An `open` key opens combats, and rules those that it opened, within its `quotas`. A `read` key reads
    combats, secrets included, and writes none: all of them, those `opened_by` one `open` key, or one
    `campaign` with its fights.
    """

    name: Name
    scope: KeyScope
    quotas: Quotas = NO_QUOTAS
    opened_by: KeyId | None = None
    campaign: CampaignId | None = None


class KeyChange(Value, frozen=True, kw_only=True):
    """An `open` key's new quotas, which replace all its old ones."""

    quotas: Quotas


class IssuedKey(Key, frozen=True, kw_only=True):
    """A new API key, with its bearer `token`."""

    token: str


class KeyList(Struct, frozen=True):
    """The API keys in force."""

    items: list[Key]


class KeyUsage(Key, frozen=True, kw_only=True):
    """An API key, with its quotas and the number of `combats` and `campaigns` that it owns."""

    quotas: Quotas
    combats: int
    campaigns: int


@route("POST", "/v1/keys", Access.OPERATOR, answer=IssuedKey, status=201)
async def issue_key(call: Call, body: KeyRequest) -> IssuedKey:
    """Issue a narrower key. Its token is not shown again."""
    store = call.services.store
    new = Key(keys.new_id(), required_name(body.name, "name"), body.scope, body.opened_by, body.campaign)
    keys.require_fitting(new, body.quotas)
    await _check_limit(store, body)
    return _issued(*await keys.issue(store, call.identity(), new, body.quotas))


@route("GET", "/v1/keys", Access.OPERATOR, answer=KeyList)
async def list_keys(call: Call) -> KeyList:
    """The narrower keys that are in force, by name."""
    in_force = await keys.by_digest(call.services.store)
    return KeyList(sorted(in_force.values(), key=lambda key: (key.name, key.id)))


@route("GET", "/v1/keys/{key}", Access.OPENER, answer=KeyUsage)
async def get_key(call: Call) -> KeyUsage:
    """A key's quotas, and how much of them it uses. An `open` key can ask only for itself, as `self`."""
    id, own = call.path["key"], call.caller.key
    if own and id not in ("self", own.id):
        raise keys.UnknownKey
    return await _usage(call.services.store, own or (await keys.find(call.services.store, id))[1])


@route("PATCH", "/v1/keys/{key}", Access.OPERATOR, answer=KeyUsage)
async def change_key(call: Call, body: KeyChange) -> KeyUsage:
    """Replace an `open` key's quotas. Lowering one removes nothing."""
    store = call.services.store
    return await _usage(store, await keys.set_quotas(store, call.identity(), call.path["key"], body.quotas))


@route("POST", "/v1/keys/{key}/reissue", Access.OPERATOR, answer=IssuedKey)
async def reissue_key(call: Call) -> IssuedKey:
    """Give a key a new token. The old one stops working, and the key keeps what it opened."""
    return _issued(*await keys.reissue(call.services.store, call.identity(), call.path["key"]))


@route("DELETE", "/v1/keys/{key}", Access.OPERATOR, answer=Key)
async def revoke_key(call: Call) -> Key:
    """Revoke a key, its tickets and its feeds. Combats that it opened go on, within its quotas."""
    return await keys.revoke(call.services.store, call.identity(), call.path["key"])


async def _check_limit(store: Store, body: KeyRequest) -> None:
    """Refuse a limit on reading that would mean nothing."""
    if body.scope != "read" and (body.campaign or body.opened_by is not None):
        field = "campaign" if body.campaign else "opened_by"
        raise Illegal("not_a_read_key", "Only a `read` key can be limited.", field=field)
    if body.opened_by is not None:
        if body.campaign:
            raise Illegal("two_limits", "Give `opened_by` or `campaign`, not both.", field="campaign")
        await keys.require_open_key(store, body.opened_by, "opened_by")
    if body.campaign and not await store.read(body.campaign, 1, 1):
        raise UnknownCombat(body.campaign, "campaign")


def _issued(key: Key, token: str) -> IssuedKey:
    return IssuedKey(**structs.asdict(key), token=token)


async def _usage(store: Store, key: Key) -> KeyUsage:
    quotas, combats = await quotas_of(store, key.id), await store.index.count(key.id)
    campaigns = await store.campaign_index.count(key.id)
    return KeyUsage(**structs.asdict(key), quotas=quotas, combats=combats, campaigns=campaigns)
