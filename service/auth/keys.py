"""API keys that can do less than the operator's. Only the digests of their tokens are stored."""

import secrets

import msgspec

from events.refusal import Missing
from events.store import Store
from service.auth.authenticator import Key, KeyScope, digest_of
from service.auth.idempotency import outcome_in, record_of, stored_outcome
from service.combat.handler import RequestIdentity


async def issue(store: Store, identity: RequestIdentity, name: str, scope: KeyScope) -> tuple[Key, str]:
    """A new key and its token, derived from the operator's token and the key's id so that a retry matches."""

    def token_of(key: Key) -> str:
        return f"{key.scope}_{identity.caller.derive('key', key.id)[:48]}"

    new = Key(secrets.token_hex(8), name, scope)
    stored = msgspec.json.encode(new)
    first = await store.access_keys.add(digest_of(token_of(new)), stored, record_of(identity, new))
    key = outcome_in(first, identity, Key) if first else new
    return key, token_of(key)


async def by_digest(store: Store) -> dict[str, Key]:
    """The keys in force, by the digests of their tokens."""
    stored = await store.access_keys.by_digest()
    return {digest: msgspec.json.decode(key, type=Key) for digest, key in stored.items()}


async def revoke(store: Store, identity: RequestIdentity, id: str) -> Key:
    """Revoke the key with this id, and return it."""
    for digest, key in (await by_digest(store)).items():
        if key.id == id:
            first = await store.access_keys.remove(digest, record_of(identity, key))
            return outcome_in(first, identity, Key) if first else key
    # An earlier try may have reached only the master, and a failover would bring the key back.
    await store.access_keys.wait_for_replicas()
    if revoked := await stored_outcome(store, identity, Key):
        return revoked
    raise Missing("unknown_key", "There is no key with that id. GET /v1/keys lists them.")
