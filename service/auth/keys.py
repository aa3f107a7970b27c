"""Keys that are narrower than the operator's. Only their digests are stored."""

import secrets

import msgspec

from events.refusal import Missing
from events.store import Store
from service.auth.authenticator import Key, KeyScope, digest_of
from service.auth.once import earlier, outcome_in, record_of
from service.combat.handler import RequestIdentity


async def issue(store: Store, identity: RequestIdentity, name: str, scope: KeyScope) -> tuple[Key, str]:
    """The token follows from the operator's and the key's id, so a repeat gets the same one."""

    def token_of(key: Key) -> str:
        return f"{key.scope}_{identity.caller.derive('key', key.id)[:48]}"

    new = Key(secrets.token_hex(8), name, scope)
    stored = msgspec.json.encode(new)
    first = await store.access_keys.add(digest_of(token_of(new)), stored, record_of(identity, new))
    key = outcome_in(first, identity, Key) if first else new
    return key, token_of(key)


async def by_digest(store: Store) -> dict[str, Key]:
    stored = await store.access_keys.by_digest()
    return {digest: msgspec.json.decode(key, type=Key) for digest, key in stored.items()}


async def revoke(store: Store, identity: RequestIdentity, id: str) -> Key:
    for digest, key in (await by_digest(store)).items():
        if key.id == id:
            first = await store.access_keys.remove(digest, record_of(identity, key))
            return outcome_in(first, identity, Key) if first else key
    # An earlier try may have reached only the master, and a failover would bring the key back.
    await store.access_keys.wait_for_replicas()
    if revoked := await earlier(store, identity, Key):
        return revoked
    raise Missing("unknown_key", "There is no key with that id. GET /v1/keys lists them.")
