"""The feed as an HTTP response. Litestar's own cannot be ended while it waits on a stalled reader."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import Any

import structlog
from litestar.response.base import ASGIResponse
from litestar.response.streaming import ASGIStreamingResponse, Stream

from events.refusal import Missing
from events.store import STORE_ERRORS

MEDIA_TYPE = "text/event-stream"
# These keep a proxy from holding frames back, to compress or to buffer them.
_HEADERS = {"Cache-Control": "no-store, no-transform", "X-Accel-Buffering": "no"}

Frames = AsyncGenerator[bytes, None]


class EventStream(Stream):
    """A stream that is cut off when its reader is `dropped`, and ended when the server is `stopping`."""

    def __init__(self, frames: Frames, *, dropped: asyncio.Event, stopping: asyncio.Event) -> None:
        super().__init__(frames, media_type=MEDIA_TYPE, headers=_HEADERS)
        self._sending = _CancellableResponse(frames, dropped, stopping)

    def to_asgi_response(self, *_: Any, **__: Any) -> ASGIResponse:
        return self._sending


class _CancellableResponse(ASGIStreamingResponse):
    def __init__(self, frames: Frames, dropped: asyncio.Event, stopping: asyncio.Event) -> None:
        super().__init__(iterator=frames, media_type=MEDIA_TYPE, headers=_HEADERS)
        self._frames, self._dropped, self._stopping = frames, dropped, stopping

    async def send_body(self, send: Any, receive: Any) -> None:
        async with asyncio.TaskGroup() as group:
            disconnect = group.create_task(_wait_for_disconnect(receive))
            endings = (self._send_frames(send), self._dropped.wait(), self._stopping.wait())
            racing = [disconnect, *map(group.create_task, endings)]
            ended, _ = await asyncio.wait(racing, return_when=asyncio.FIRST_COMPLETED)
            # Again and again, since a cancellation that lands inside a Redis call can be swallowed.
            while running := [task for task in racing if task.cancel()]:
                await asyncio.wait(running, timeout=0.1)
        if self._dropped.is_set():
            structlog.get_logger().warning("feed_reader_dropped")
        elif disconnect not in ended:
            await send({"type": "http.response.body", "body": b"", "more_body": False})

    async def _send_frames(self, send: Any) -> None:
        # The status has gone out. If the reader is hung up on, it comes back and is told what is wrong.
        with suppress(Missing, OSError, *STORE_ERRORS):
            async with aclosing(self._frames) as frames:
                async for chunk in frames:
                    await send({"type": "http.response.body", "body": chunk, "more_body": True})


async def _wait_for_disconnect(receive: Any) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
