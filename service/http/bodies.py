"""Reading request bodies: limited in size and depth, and parsed as JSON whatever their content type."""

import math
from collections.abc import AsyncIterator
from typing import Any

import msgspec
from litestar.types import Receive

from events.log.values import Json, to_millimetre
from events.refusal import Malformed
from events.text import encoding_of
from service.runtime.overload import TooLarge

MAX_BYTES = 1024 * 1024
MAX_DEPTH = 64


def _fraction(text: str) -> float:
    number = float(text)
    if not math.isfinite(number):
        raise ValueError("Number out of range")
    return to_millimetre(number)  # a command is recorded as given, and the log holds no finer fraction


_decode = msgspec.json.Decoder(float_hook=_fraction).decode


async def read_bytes(receive: Receive, max_bytes: int = MAX_BYTES) -> bytes:
    """The whole request body, or a refusal if it is longer than `max_bytes`."""
    body, more = bytearray(), True
    while more:
        chunk, more = _chunk_in(await receive(), len(body), max_bytes)
        body += chunk
    return bytes(body)


async def read_chunks(receive: Receive, max_bytes: int) -> AsyncIterator[bytes]:
    """The request body in chunks as they arrive, or a refusal once it passes `max_bytes`."""
    size, more = 0, True
    while more:
        chunk, more = _chunk_in(await receive(), size, max_bytes)
        size += len(chunk)
        yield chunk


def _chunk_in(message: Any, received: int, max_bytes: int) -> tuple[bytes, bool]:
    """The part of the body that an ASGI message holds, and whether more will come."""
    if message["type"] != "http.request":
        raise Malformed("malformed", "The request was cut off.")
    chunk = message.get("body", b"")
    if received + len(chunk) > max_bytes:
        raise TooLarge("body_too_large", f"A body here holds at most {max_bytes:,} bytes.")
    return chunk, message.get("more_body", False)


def parse_object(body: bytes) -> Json:
    """The JSON object in a request body. An empty body reads as an empty object."""
    try:
        data = _decode(body.decode(encoding_of(body)).strip() or "{}")
    except RecursionError:
        raise Malformed("malformed", "The body is nested too deeply.") from None
    except UnicodeError:
        raise Malformed("malformed", "The body is not UTF-8 text.") from None
    except ValueError as error:
        raise Malformed("malformed", f"The body cannot be read. {error}.") from None
    if not isinstance(data, dict):
        raise Malformed("malformed", "The body must be a JSON object.")
    if body.count(b"[") + body.count(b"{") > MAX_DEPTH and _too_deep(data):
        raise Malformed("malformed", "The body is nested too deeply.")
    return data


def _too_deep(data: Json) -> bool:
    """Whether the data nests past `MAX_DEPTH`, which could overflow the stack of code that walks it."""
    level: list[Any] = [data]
    for _ in range(MAX_DEPTH):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(inner, dict | list)
        ]
    return bool(level)


def as_batch(data: Json, batch: type[msgspec.Struct]) -> Json:
    """Rewrite a body that has one item's fields at the top as a batch with that one item."""
    item = dict(data)
    own = {field: item.pop(field) for field in batch.__struct_fields__ if field in item}
    return own | {"items": [item]} if item or not own else own
