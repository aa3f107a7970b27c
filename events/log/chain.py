"""The hash chain: each event's canonical JSON, its digest, and the hash that links it to all before it."""

import os
import re
from collections.abc import Sequence
from decimal import Decimal
from hashlib import sha256
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from events.log.base import Event

FORMAT = 1
GENESIS = "0" * 64
SALT_BYTES = 16

_ENCODER = msgspec.json.Encoder(order="sorted")
_sorted, _sorted_lines = _ENCODER.encode, _ENCODER.encode_lines
# Patterns that begin with a literal are searched several times faster than `in`, or than one alternation.
_WHOLE_FLOAT, _TINY_FLOAT = re.compile(rb"\.0(?:[,}\]]|$)"), re.compile(rb"e-6")
_BEYOND_THE_BASIC_PLANE = re.compile(rb"[\xf0-\xf4]")


class Record(Struct, frozen=True, gc=False):
    """A stored event. `data` is the exact bytes that were hashed, so it is never encoded again."""

    seq: int
    hash: str
    data: bytes


def canonical(value: Any) -> bytes:
    """The RFC 8785 form of parsed JSON whose numbers, like the log's, are within ±2**53."""
    data = _sorted(value)
    return data if _is_canonical(data) else msgspec.json.encode(_in_canonical_order(value))


def _in_canonical_order(value: Any) -> Any:
    if isinstance(value, dict):
        keys = sorted(value, key=lambda key: key.encode("utf-16-be"))
        return {key: _in_canonical_order(value[key]) for key in keys}
    if isinstance(value, list):
        return [_in_canonical_order(item) for item in value]
    if isinstance(value, float) and 1e-6 <= abs(value) < 1e-5:  # msgspec turns to exponents too early
        return msgspec.Raw(f"{Decimal(repr(value)):f}")
    return int(value) if isinstance(value, float) and value.is_integer() else value


def encode(events: Sequence[Event]) -> list[bytes]:
    """Each event's canonical JSON."""
    data = _sorted_lines(events)
    lines = data.split(b"\n")[:-1]
    if _is_canonical(data):
        return lines
    return [line if _is_canonical(line) else canonical(msgspec.json.decode(line)) for line in lines]


def _is_canonical(data: bytes) -> bool:
    """Whether msgspec's sorted JSON is certain to be canonical.

    It can differ only in whole or tiny floats, and in keys beyond Unicode's basic plane.
    """
    if _WHOLE_FLOAT.search(data) or _TINY_FLOAT.search(data):
        return False
    return data.isascii() or not _BEYOND_THE_BASIC_PLANE.search(data)


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()


def link(previous_hash: str, event_digest: str) -> str:
    """An event's hash, from its digest and the hash of the event before it."""
    return sha256((previous_hash + event_digest).encode()).hexdigest()


def commitment_to(seed: str) -> str:
    """The public commitment to a secret seed: the SHA-256 of its bytes."""
    return sha256(bytes.fromhex(seed)).hexdigest()


def salted(events: Sequence[Event]) -> list[Event]:
    """The events, with a random salt on each secret one. One system call draws all the salts."""
    salts = os.urandom(SALT_BYTES * len(events)).hex(" ", SALT_BYTES).split()
    return [
        replace(event, salt=salt) if event.audience and not event.salt else event
        for event, salt in zip(events, salts, strict=True)
    ]


def seal(events: Sequence[Event], head: str) -> list[Record]:
    """Salt the secret events, and chain them all on to `head`."""
    return chained(salted(events), head)


def chained(events: Sequence[Event], head: str) -> list[Record]:
    """The records of events that are salted already, linked on to the hash `head`."""
    records = []
    for event, data in zip(events, encode(events), strict=True):
        head = link(head, digest(data))
        records.append(Record(event.seq, head, data))
    return records
