"""The hash chain: each event's canonical JSON, its digest, and the hash that links it to all before it."""

import re
import secrets
from collections.abc import Iterable
from decimal import Decimal
from hashlib import sha256
from typing import Any

import msgspec
from msgspec import Struct, structs

from events.base import Event

FORMAT = 1
GENESIS = "0" * 64

_sorted = msgspec.json.Encoder(order="sorted").encode
# Patterns that begin with a literal are searched several times faster than `in`, or than one alternation.
_WHOLE_FLOAT, _TINY_FLOAT = re.compile(rb"\.0[,}\]]"), re.compile(rb"e-6")


class Record(Struct, frozen=True, gc=False):
    """An event as it is stored. `data` is what was hashed, and is never encoded again."""

    seq: int
    hash: str
    data: bytes


def canonical(value: Any) -> bytes:
    """The RFC 8785 form of parsed JSON whose numbers, like the log's, are within ±2**53."""
    return msgspec.json.encode(_in_canonical_order(value))


def _in_canonical_order(value: Any) -> Any:
    if isinstance(value, dict):
        keys = sorted(value, key=lambda key: key.encode("utf-16-be"))
        return {key: _in_canonical_order(value[key]) for key in keys}
    if isinstance(value, list):
        return [_in_canonical_order(item) for item in value]
    if isinstance(value, float) and 1e-6 <= abs(value) < 1e-5:  # msgspec turns to exponents too early
        return msgspec.Raw(f"{Decimal(repr(value)):f}")
    return int(value) if isinstance(value, float) and value.is_integer() else value


def encode(event: Event) -> bytes:
    data = _sorted(event)
    # msgspec's sorted form is canonical but for whole or tiny floats and for keys beyond the basic plane.
    if _WHOLE_FLOAT.search(data) or _TINY_FLOAT.search(data) or not data.isascii():
        return canonical(msgspec.json.decode(data))
    return data


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()


def link(previous_hash: str, event_digest: str) -> str:
    return sha256((previous_hash + event_digest).encode()).hexdigest()


def commitment_to(seed: str) -> str:
    return sha256(bytes.fromhex(seed)).hexdigest()


def salted(event: Event) -> Event:
    return structs.replace(event, salt=secrets.token_hex(16)) if event.audience and not event.salt else event


def seal(events: Iterable[Event], head: str) -> list[Record]:
    """Salt the secret events, and chain them all on to `head`."""
    records = []
    for event in events:
        data = encode(salted(event))
        head = link(head, digest(data))
        records.append(Record(event.seq, head, data))
    return records
