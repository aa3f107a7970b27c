"""All that waits: for the network or between tries, by blocking or by awaiting. Nothing is decided here."""

import asyncio
import time
from collections.abc import AsyncGenerator, Generator
from contextlib import aclosing, closing
from dataclasses import dataclass
from typing import TypeVar

import httpx
from httpx_sse import EventSource

from clashlog_client._calls import Call, Pages
from clashlog_client._errors import error_for, media_type
from clashlog_client._feeds import Feed
from clashlog_client._retries import Retries
from clashlog_client.types import Json

T = TypeVar("T")

SILENCE = 45  # seconds without even a heartbeat, after which a feed's connection counts as dead


@dataclass(frozen=True)
class Blocking:
    """The transport of a `Client`."""

    http: httpx.Client
    retries: int
    timeout: float

    def call(self, call: Call[T]) -> T:
        retries = Retries(self.retries, call.idempotency_key)
        while True:
            with retries:
                return call.answer(self.http.send(call.request(self.http, self.timeout)))
            time.sleep(retries.pause())

    def items(self, pages: Pages) -> Generator[Json, None, None]:
        while pages.next:
            yield from pages.turn(self.call(pages.next))

    def follow(self, feed: Feed[T]) -> Generator[T, None, None]:
        while True:
            request = feed.connect().request(self.http, SILENCE)
            with feed.retries, closing(self.http.send(request, stream=True)) as response:
                if media_type(response) != "text/event-stream":
                    response.read()
                    raise error_for(response)
                for message in EventSource(response).iter_sse():
                    yield from feed.hear(message)
            time.sleep(feed.retries.pause())


@dataclass(frozen=True)
class Awaiting:
    """The transport of an `AsyncClient`."""

    http: httpx.AsyncClient
    retries: int
    timeout: float

    async def call(self, call: Call[T]) -> T:
        retries = Retries(self.retries, call.idempotency_key)
        while True:
            with retries:
                return call.answer(await self.http.send(call.request(self.http, self.timeout)))
            await asyncio.sleep(retries.pause())

    async def items(self, pages: Pages) -> AsyncGenerator[Json, None]:
        while pages.next:
            for item in pages.turn(await self.call(pages.next)):
                yield item

    async def follow(self, feed: Feed[T]) -> AsyncGenerator[T, None]:
        while True:
            request = feed.connect().request(self.http, SILENCE)
            with feed.retries:
                async with aclosing(await self.http.send(request, stream=True)) as response:
                    if media_type(response) != "text/event-stream":
                        await response.aread()
                        raise error_for(response)
                    async for message in EventSource(response).aiter_sse():
                        for update in feed.hear(message):
                            yield update
            await asyncio.sleep(feed.retries.pause())
