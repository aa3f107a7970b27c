"""Taking a whole combat out of Redis. Nothing else ever deletes from a log."""

from contextlib import suppress

import msgspec
import structlog
from msgspec import Struct
from redis.exceptions import ResponseError

from events.refusal import Missing, WrongMoment
from events.store import INDEX, keys_of, wake_channel
from service.commanding import KeyReused, Order
from service.services import Services

REMEMBERED_SECONDS = 24 * 60 * 60

# It must work on a full Redis, since it is how room is made. The first key is for the idempotency record.
_REMOVE = """#!lua flags=allow-oom
local expected, digest, seconds, channel = unpack(ARGV)
local earlier = redis.call('GET', KEYS[1])
if earlier then return earlier end

local last = redis.call('XREVRANGE', KEYS[2], '+', '-', 'COUNT', 1)[1]
if not last or (expected ~= '' and last[2][2] ~= expected) then return false end

local record = cjson.encode({digest, tonumber(string.match(last[1], '%d+')), last[2][2]})
redis.call('UNLINK', unpack(KEYS, 2))
if digest ~= '' then redis.call('SET', KEYS[1], record, 'EX', seconds) end
redis.call('SPUBLISH', channel, 0)
return record
"""


class Removed(Struct, frozen=True):
    """`seq` and `receipt` are those of the last event that the combat had."""

    combat: str
    seq: int
    receipt: str


async def erase(services: Services, id: str, order: Order) -> Removed:
    """It reads no event, so a log that cannot be read can still be erased."""
    removed = await _remove(services, id, order, "")
    if removed is None:
        raise Missing("unknown_combat", f"There is no combat `{id}`.", field="combat")
    if services.settings.private_store:
        with suppress(ResponseError):  # A rewrite is under way already.
            await services.store.redis.bgrewriteaof()  # Or the events would linger on disk.
    return removed


async def archive(services: Services, id: str, order: Order, receipt: str) -> Removed:
    """`receipt` shows that the caller's copy is whole: no event can slip in between export and removal."""
    with suppress(Missing):  # It may be a repeat.
        if (await services.combats.current(id)).combat.status != "closed":
            raise WrongMoment("not_closed", "Only a closed combat can be archived. Close it first.")
    if removed := await _remove(services, id, order, receipt):
        return removed
    await services.combats.current(id)  # Refuses if there is no such combat.
    raise WrongMoment(
        "stale_receipt", "The log does not end at that receipt. Export it again.", field="receipt"
    )


async def _remove(services: Services, id: str, order: Order, receipt: str) -> Removed | None:
    redis, keys = services.store.redis, keys_of(id)
    keys_used = (f"{keys.requests}:{order.record}", *keys)
    arguments = (receipt, order.digest, REMEMBERED_SECONDS, wake_channel(id))
    record = await redis.eval(_REMOVE, len(keys_used), *keys_used, *arguments)
    if record is None:
        return None
    digest, seq, head = msgspec.json.decode(record, type=tuple[str, int, str])
    if digest != order.digest:
        raise KeyReused
    services.combats.forget(id)
    if not await redis.exists(keys.events):  # Before a repeat, it may have been imported again.
        await redis.zrem(INDEX, id)
    structlog.get_logger().info("removed", combat=id, seq=seq, receipt=head)
    return Removed(id, seq, head)
