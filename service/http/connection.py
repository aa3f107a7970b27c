"""uvicorn's HTTP connection, with an answer sent in one piece and a live feed hung up on at shutdown."""

import asyncio
from typing import Any, cast

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol


class Connection(HttpToolsProtocol):
    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._gathering = _Gathering(transport)
        self.transport = cast(asyncio.Transport, self._gathering)

    def eof_received(self) -> None:
        """The transport closes next, and a client that has only stopped sending still wants its answer."""
        self._gathering.flush()

    def shutdown(self) -> None:
        """A live feed never ends by itself, so hang up; its viewer reconnects and misses nothing."""
        if self.cycle and not self.cycle.response_complete and self.cycle.scope["path"].endswith("/stream"):
            self.transport.abort()
        else:
            super().shutdown()


class _Gathering:
    """A transport that sends what one turn of the event loop wrote, together.

    uvicorn writes a head and its body apart: two system calls, two packets, and a client woken twice.
    """

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._soon = asyncio.get_running_loop().call_soon
        self._pieces: list[bytes] = []
        self.is_closing, self.abort = transport.is_closing, transport.abort

    def write(self, data: bytes) -> None:
        if not self._pieces:
            self._soon(self.flush)
        self._pieces.append(data)

    def close(self) -> None:
        self.flush()
        self._transport.close()

    def flush(self) -> None:
        pieces, self._pieces = self._pieces, []
        if pieces and not self.is_closing():
            self._transport.writelines(pieces)
