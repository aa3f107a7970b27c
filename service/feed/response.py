"""The feed as an HTTP response. Litestar's own cannot be ended while it waits on a stalled reader."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import Any

import structlog
from litestar import Response
from litestar.response.base import ASGIResponse

from events.refusal import Missing
from service.feed.wakeups import STORE_TROUBLE

MEDIA_TYPE = "text/event-stream"
# These keep a proxy from holding frames back, to compress or to buffer them.
_HEADERS = {"Cache-Control": "no-store, no-transform", "X-Accel-Buffering": "no"}


class EventStream(Response[None]):
    def __init__(self, frames: AsyncGenerator[bytes, None], dropped: asyncio.Event) -> None:
        super().__init__(None)
        self._sending = _Sending(frames, dropped)

    def to_asgi_response(self, *_: Any, **__: Any) -> ASGIResponse:
        return self._sending


class _Sending(ASGIResponse):
    _should_set_content_length = False

    def __init__(self, frames: AsyncGenerator[bytes, None], dropped: asyncio.Event) -> None:
        super().__init__(media_type=MEDIA_TYPE, headers=_HEADERS)
        self._frames, self._dropped = frames, dropped

    async def send_body(self, send: Any, receive: Any) -> None:
        async with asyncio.TaskGroup() as group:
            racing = [
                group.create_task(ending)
                for ending in (self._pour(send), _hang_up(receive), self._dropped.wait())
            ]
            await asyncio.wait(racing, return_when=asyncio.FIRST_COMPLETED)
            # Again and again, since a cancellation that lands inside a Redis call can be swallowed.
            while running := [task for task in racing if task.cancel()]:
                await asyncio.wait(running, timeout=0.1)
        if self._dropped.is_set():
            structlog.get_logger().warning("feed_reader_dropped")

    async def _pour(self, send: Any) -> None:
        # The status has gone out. If the reader is hung up on, it comes back and is told what is wrong.
        with suppress(Missing, *STORE_TROUBLE):
            async with aclosing(self._frames) as frames:
                async for chunk in frames:
                    await send({"type": "http.response.body", "body": chunk, "more_body": True})
        await send({"type": "http.response.body", "body": b"", "more_body": False})


async def _hang_up(receive: Any) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
