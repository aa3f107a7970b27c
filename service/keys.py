"""Keys that are narrower than the operator's. Only their digests are stored."""

import secrets

import msgspec

from events.refusal import Missing
from events.store import Store
from service.access import KEYS, Key, KeyScope, digest_of
from service.commanding import Order
from service.once import earlier, once


async def issue(store: Store, order: Order, name: str, scope: KeyScope) -> tuple[Key, str]:
    """The token follows from the operator's and the key's id, so a repeat gets the same one."""

    def token_of(key: Key) -> str:
        return f"{key.scope}_{order.caller.derive('key', key.id)[:48]}"

    new = Key(secrets.token_hex(8), name, scope)
    key = await once(store, order, new, "HSET", digest_of(token_of(new)), msgspec.json.encode(new))
    return key, token_of(key)


async def by_digest(store: Store) -> dict[str, Key]:
    stored = await store.redis.hgetall(KEYS)
    return {digest.decode(): msgspec.json.decode(key, type=Key) for digest, key in stored.items()}


async def revoke(store: Store, order: Order, id: str) -> Key:
    for digest, key in (await by_digest(store)).items():
        if key.id == id:
            return await once(store, order, key, "HDEL", digest)
    if revoked := await earlier(store, order, Key):
        return revoked
    raise Missing("unknown_key", "There is no key with that id. GET /v1/keys lists them.")


async def revoked_among(store: Store, digests: set[str]) -> set[str]:
    asked = list(digests)
    found = await store.redis.hmget(KEYS, asked) if asked else []
    return {digest for digest, key in zip(asked, found, strict=True) if key is None}
