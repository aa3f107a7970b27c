"""API keys that can do less than the operator's. Only the digests of their tokens are stored."""

import secrets

import msgspec
from msgspec import Struct, structs

from events.refusal import Illegal, Missing
from events.store import Store
from service.auth.authenticator import Key, digest_of
from service.auth.idempotency import outcome_in, record_of, stored_outcome
from service.auth.quotas import NO_QUOTAS, Quotas
from service.combat.handler import RequestIdentity


class UnknownKey(Missing):
    """There is no such key, or the caller may not know of it."""

    def __init__(self, field: str | None = None) -> None:
        super().__init__("unknown_key", "There is no key with that id. GET /v1/keys lists them.", field=field)


class _Reissue(Struct, frozen=True):
    """What a key's new token is derived from."""

    key: Key
    nonce: str


def new_id() -> str:
    return secrets.token_hex(8)


async def issue(store: Store, identity: RequestIdentity, new: Key, quotas: Quotas) -> tuple[Key, str]:
    """Store a key, and return it with its token. A retry gets the key of its first try."""
    digest = digest_of(_token(identity, new))
    first = await store.access_keys.add(digest, msgspec.json.encode(new), record_of(identity, new))
    key = outcome_in(first, identity, Key) if first else new
    if quotas != NO_QUOTAS:  # Nobody has the token until this has succeeded too.
        await store.access_keys.set_quotas(key.id, msgspec.json.encode(quotas), unless_set=True)
    return key, _token(identity, key)


async def reissue(store: Store, identity: RequestIdentity, id: str) -> tuple[Key, str]:
    """Give a key a new token in place of its old one. It keeps its id, and so all that it owns."""
    while not (done := await stored_outcome(store, identity, _Reissue)):
        old, key = await find(store, id)
        new = _Reissue(key, secrets.token_hex(16))
        digest = digest_of(_token(identity, key, new.nonce))
        if await store.access_keys.move(old, digest, record_of(identity, new)):
            done = new
            break
    await store.access_keys.wait_for_replicas()  # An earlier try may have reached only the master.
    return done.key, _token(identity, done.key, done.nonce)


async def set_quotas(store: Store, identity: RequestIdentity, id: str, quotas: Quotas) -> Key:
    """Replace the quotas of the key with this id, and return the key."""
    if key := await stored_outcome(store, identity, Key):
        await store.access_keys.wait_for_replicas()
        return key
    _, key = await find(store, id)
    require_fitting(key, quotas)
    await store.access_keys.set_quotas(id, msgspec.json.encode(quotas), record=record_of(identity, key))
    return key


def require_fitting(key: Key, quotas: Quotas) -> None:
    """Refuse quotas for a key that stores nothing."""
    if key.scope != "open" and any(most is not None for most in structs.astuple(quotas)):
        raise Illegal("not_an_open_key", "Only an `open` key has quotas.", field="quotas")


async def by_digest(store: Store) -> dict[str, Key]:
    """The keys in force, by the digests of their tokens."""
    stored = await store.access_keys.by_digest()
    return {digest: msgspec.json.decode(key, type=Key) for digest, key in stored.items()}


async def find(store: Store, id: str, field: str | None = None) -> tuple[str, Key]:
    """The digest of the token of the key with this id, and the key."""
    for digest, key in (await by_digest(store)).items():
        if key.id == id:
            return digest, key
    raise UnknownKey(field)


async def require_open_key(store: Store, id: str, field: str) -> None:
    """Refuse a request's `field` unless it is the id of an `open` key."""
    if (await find(store, id, field))[1].scope != "open":
        raise Illegal("not_an_open_key", "That is not an `open` key, so it owns nothing.", field=field)


async def revoke(store: Store, identity: RequestIdentity, id: str) -> Key:
    """Revoke the key with this id, and return it."""
    try:
        digest, key = await find(store, id)
    except UnknownKey:
        # An earlier try may have reached only the master, and a failover would bring the key back.
        await store.access_keys.wait_for_replicas()
        if revoked := await stored_outcome(store, identity, Key):
            return revoked
        raise
    first = await store.access_keys.remove(digest, record_of(identity, key))
    return outcome_in(first, identity, Key) if first else key


def _token(identity: RequestIdentity, key: Key, *nonce: str) -> str:
    """A key's token, derived from the operator's so that a retry gets the same."""
    return f"{key.scope}_{identity.caller.derive('key', key.id, *nonce)[:48]}"
