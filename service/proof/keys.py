"""The service's signing keys: making the first, listing them, and rotating to a new one."""

import secrets
from datetime import UTC, datetime

from msgspec import Struct

from events.signing.note import SigningKey
from events.store import PRIVATE, Store
from service.auth.idempotency import outcome_in, record_of
from service.combat.handler import RequestIdentity

NAME = "clashlog"


class PublicKey(Struct, frozen=True):
    """A key that checkpoints are verified with, as a C2SP verifier key. The `current` one signs new ones."""

    key: str
    current: bool
    made: str


async def current_key(store: Store) -> SigningKey:
    return _signing_key((await _stored(store))[PRIVATE])


async def public_keys(store: Store) -> list[PublicKey]:
    """Every key that the service has signed with: the current one, then the others from the newest."""
    stored = await _stored(store)
    current = str(_signing_key(stored.pop(PRIVATE)).verifier)
    keys = (PublicKey(key, key == current, made) for key, made in stored.items())
    return sorted(keys, key=lambda key: (key.current, key.made), reverse=True)


async def rotate(store: Store, identity: RequestIdentity) -> PublicKey:
    """Sign with a new key from now on. Of the old one, only the public half is kept."""
    key, fields = _new_key()
    earlier = await store.signing_keys.rotate(fields, record_of(identity, key))
    return outcome_in(earlier, identity, PublicKey) if earlier else key


async def _stored(store: Store) -> dict[str, str]:
    while not (stored := await store.signing_keys.read()):
        await store.signing_keys.create(_new_key()[1])
    return stored


def _new_key() -> tuple[PublicKey, dict[str, str]]:
    """A new key, and the fields that store it."""
    seed, now = secrets.token_hex(32), datetime.now(UTC).isoformat(timespec="milliseconds")
    key = PublicKey(str(_signing_key(seed).verifier), True, now.replace("+00:00", "Z"))
    return key, {PRIVATE: seed, key.key: key.made}


def _signing_key(seed: str) -> SigningKey:
    return SigningKey(NAME, bytes.fromhex(seed))
