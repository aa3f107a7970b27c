"""uvicorn's HTTP connection, with an answer sent in one piece and a live feed hung up on at shutdown."""

import asyncio
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol


class Connection(HttpToolsProtocol):
    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        pairing: Any = _Pairing(transport)
        self.transport = pairing

    def shutdown(self) -> None:
        """A live feed never ends by itself, so hang up; its viewer reconnects and misses nothing."""
        if self.cycle and not self.cycle.response_complete and self.cycle.scope["path"].endswith("/stream"):
            self.transport.abort()
        else:
            super().shutdown()


class _Pairing:
    """uvicorn writes a head and its body apart: two system calls, two packets, and a client woken twice.

    So a head waits for what follows it, but only until the event loop's next turn.
    """

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._soon = asyncio.get_running_loop().call_soon
        self._head = b""
        self.is_closing, self.abort = transport.is_closing, transport.abort

    def write(self, data: bytes) -> None:
        if self._head:
            self._transport.writelines((self._head, data))
            self._head = b""
        elif data.startswith(b"HTTP/"):
            self._head = data
            self._soon(self._flush)
        else:
            self._transport.write(data)

    def close(self) -> None:
        self._flush()
        self._transport.close()

    def _flush(self) -> None:
        if self._head and not self.is_closing():
            self._transport.write(self._head)
        self._head = b""
