"""The objects that one worker shares among all its requests."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack
from typing import Any, TypeVar

from events.store import Store
from service.auth.authenticator import Authenticator
from service.auth.throttle import Throttle
from service.combat.handler import CommandHandler
from service.combat.repository import CombatRepository
from service.runtime.settings import Settings

T = TypeVar("T")


class Services:
    """One worker's store, repository, authenticator and command handler, built from its settings."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.store = Store(
            settings.redis_url, cluster=settings.redis_cluster, replicas=settings.wait_replicas
        )
        self.throttle = Throttle(settings.rate_limit)
        self.combats = CombatRepository(self.store)
        self.authenticator = Authenticator(self.combats, settings.operator_keys)
        self.handler = CommandHandler(self.combats, self.authenticator)
        self.stopping = asyncio.Event()  # set while the server waits for its last requests
        self.on_shutdown = AsyncExitStack()
        self.on_shutdown.push_async_callback(self.store.close)
        self._parts: dict[object, Any] = {}

    def part(self, make: Callable[["Services"], T]) -> T:
        """The worker's one instance of something, made on first use. It may add to `on_shutdown`."""
        if make not in self._parts:
            self._parts[make] = make(self)
        part: T = self._parts[make]
        return part

    async def close(self) -> None:
        await self.on_shutdown.aclose()
