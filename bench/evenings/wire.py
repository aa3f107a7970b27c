"""Just enough of an HTTP client to play and to follow a feed. It shares the cores with what it measures."""

import asyncio
import re
from itertools import count
from secrets import token_hex
from typing import Any

import msgspec

_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)
_STATE = b"event: state\ndata: "
_keys = (f"{run}-{number}" for run in [token_hex(4)] for number in count())


def _head(method: str, path: str, token: str) -> str:
    return f"{method} /v1/combats{path} HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer {token}\r\n"


class Line:
    """One person's kept-alive connection for commands."""

    def __init__(self, port: int, *, short_answers: bool) -> None:
        self._port = port
        self._preference = "Prefer: return=minimal\r\n" if short_answers else ""
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def post(self, path: str, token: str, body: object) -> bytes:
        """The body of the answer, which must be a success."""
        if self._streams is None or self._streams[0].at_eof():
            self._streams = await asyncio.open_connection("127.0.0.1", self._port, limit=2**22)
        (reader, writer), data = self._streams, msgspec.json.encode(body)
        headers = f"{self._preference}Idempotency-Key: {next(_keys)}\r\nContent-Length: {len(data)}\r\n\r\n"
        writer.write((_head("POST", path, token) + headers).encode() + data)
        head = await reader.readuntil(b"\r\n\r\n")
        answer = await reader.readexactly(int(_LENGTH.findall(head)[0]))
        assert head.startswith(b"HTTP/1.1 2"), (path, data, answer)
        return answer

    def close(self) -> None:
        if self._streams:
            self._streams[1].close()


class Feed(asyncio.Protocol):
    """One person's live feed. It reads everything, and keeps only the latest state."""

    def __init__(self, path: str, token: str) -> None:
        self._request = f"{_head('GET', path, token)}\r\n".encode()
        self._unread, self._state, self._seq = b"", b"", 0
        self._changed, self._is_lost = asyncio.Event(), False

    async def state_at(self, seq: int) -> bytes:
        """The `state` message for `seq` or a later one, once it has come."""
        while self._seq < seq:
            assert not self._is_lost, f"The feed has ended: {self._unread!r}"
            self._changed.clear()
            await self._changed.wait()
        return self._state

    def close(self) -> None:
        self._transport.close()

    def connection_made(self, transport: Any) -> None:
        self._transport = transport
        transport.write(self._request)

    def connection_lost(self, error: Exception | None) -> None:
        self._is_lost = True
        self._changed.set()

    def data_received(self, data: bytes) -> None:
        # The service never parts a message between two chunks, so their framing can be ignored.
        self._unread += data
        end = self._unread.rfind(b"\n\n")
        if end > 0 and (start := self._unread.rfind(_STATE, 0, end)) >= 0:
            self._state = self._unread[start + len(_STATE) : self._unread.index(b"\n\n", start)]
            self._seq = int(self._state[len(b'{"seq":') : self._state.index(b",")])
            self._unread = self._unread[end:]
            self._changed.set()
