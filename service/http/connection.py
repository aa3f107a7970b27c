"""uvicorn's HTTP connection, with less work for each request, and live feeds hung up on at shutdown."""

from functools import partial
from typing import Any

from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol, RequestResponseCycle

_header_line = b"%b: %b\r\n".__mod__


def whole_answer(status: int, media_type: bytes, body: bytes) -> dict[str, Any]:
    """An ASGI response's first message, with its body in it. Only a `Connection` knows what to do with one.

    Its headers are not checked, so none may be added that holds a caller's text unchecked.
    """
    headers = [(b"content-type", media_type), (b"content-length", b"%d" % len(body))]
    return {"type": "http.response.start", "status": status, "headers": headers, "whole_body": body}


class Connection(HttpToolsProtocol):
    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        app = self.app
        # uvicorn's `send` is a method of the request's cycle.
        self.app = lambda scope, receive, send: app(scope, receive, partial(_send, send.__self__))
        self._answered_at = self.loop.time()
        self._watch = self.loop.call_later(self.timeout_keep_alive, self._close_if_idle)

    def connection_lost(self, error: Exception | None) -> None:
        self._watch.cancel()
        super().connection_lost(error)

    def on_response_complete(self) -> None:
        """One timer watches the connection, where uvicorn would set and cancel one for each request."""
        self._answered_at = self.loop.time()
        if self.pipeline:
            super().on_response_complete()
        elif not self.transport.is_closing():
            self.flow.resume_reading()

    def _close_if_idle(self) -> None:
        busy = self.cycle and not self.cycle.response_complete
        left = self.timeout_keep_alive - (0 if busy else self.loop.time() - self._answered_at)
        if left > 0:
            self._watch = self.loop.call_later(left, self._close_if_idle)
        else:
            self.transport.close()

    def shutdown(self) -> None:
        """A live feed never ends by itself, so hang up; its viewer reconnects and misses nothing."""
        if self.cycle and not self.cycle.response_complete and self.cycle.scope["path"].endswith("/stream"):
            self.transport.abort()
        else:
            super().shutdown()


async def _send(cycle: RequestResponseCycle, message: Any) -> None:
    """Send a `whole_answer` in one write, where uvicorn makes two. Anything less plain is left to it."""
    cycle.disconnected |= cycle.transport.is_closing()  # of pipelined requests, uvicorn tells only the last
    body = message.get("whole_body")
    if body is None:
        await cycle.send(message)
    elif cycle.disconnected or cycle.flow.write_paused or not cycle.keep_alive:
        await cycle.send(message)
        await cycle.send({"type": "http.response.body", "body": body})
    else:
        lines = map(_header_line, cycle.default_headers + message["headers"])
        cycle.transport.write(b"".join((STATUS_LINE[message["status"]], *lines, b"\r\n", body)))
        cycle.response_started = cycle.response_complete = True
        cycle.on_response()
