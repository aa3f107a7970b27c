"""The public classes: the same routes, over a transport that blocks or one that awaits."""

import re
from typing import Self

import httpx

from clashlog_client._routes import CampaignRoutes, CombatRoutes, ServiceRoutes
from clashlog_client._transports import Awaiting, Blocking
from clashlog_client.types import Json


class Combat(CombatRoutes[Blocking]):
    """One combat, from `Client.combat`."""


class Campaign(CampaignRoutes[Blocking]):
    """One campaign, from `Client.campaign`."""


class AsyncCombat(CombatRoutes[Awaiting]):
    """One combat, from `AsyncClient.combat`."""


class AsyncCampaign(CampaignRoutes[Awaiting]):
    """One campaign, from `AsyncClient.campaign`."""


class Client(ServiceRoutes[Blocking]):
    """A service, as the holder of one token reaches it. `timeout` is in seconds, for each try.

    With `short_answers`, a command's answer has no `state` and no `events`: follow the feed for them.
    """

    def __init__(
        self,
        url: str,
        token: str,
        *,
        retries: int = 5,
        timeout: float = 30,
        short_answers: bool = False,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        http = httpx.Client(**_settings(url, token, short_answers), transport=transport)
        super().__init__(Blocking(http, retries, timeout), "")
        self._scope = _scope_of(token)

    def combat(self, id: str | None = None) -> Combat:
        """One combat. Its game master's token, or a seat's, needs no `id`."""
        return Combat(self._transport, _id_of("combat", id, self._scope))

    def campaign(self, id: str | None = None) -> Campaign:
        """One campaign. Its own tokens need no `id`."""
        return Campaign(self._transport, _id_of("campaign", id, self._scope))

    def close(self) -> None:
        """Close the connections."""
        self._transport.http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncClient(ServiceRoutes[Awaiting]):
    """A `Client` for asyncio."""

    def __init__(
        self,
        url: str,
        token: str,
        *,
        retries: int = 5,
        timeout: float = 30,
        short_answers: bool = False,
        transport: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        http = httpx.AsyncClient(**_settings(url, token, short_answers), transport=transport)
        super().__init__(Awaiting(http, retries, timeout), "")
        self._scope = _scope_of(token)

    def combat(self, id: str | None = None) -> AsyncCombat:
        """One combat. Its game master's token, or a seat's, needs no `id`."""
        return AsyncCombat(self._transport, _id_of("combat", id, self._scope))

    def campaign(self, id: str | None = None) -> AsyncCampaign:
        """One campaign. Its own tokens need no `id`."""
        return AsyncCampaign(self._transport, _id_of("campaign", id, self._scope))

    async def aclose(self) -> None:
        """Close the connections."""
        await self._transport.http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()


def _settings(url: str, token: str, short_answers: bool) -> Json:
    """The arguments that both of httpx's clients take."""
    if not re.match(r"https?://[^/]", url, re.IGNORECASE):
        raise ValueError("The url must start with http:// or https://, and name a host.")
    if not re.fullmatch(r"[!-~]+", token.strip()):
        raise ValueError("The token must be plain ASCII without spaces, and not empty.")
    preference = {"Prefer": "return=minimal"} if short_answers else {}
    return {
        "base_url": url,
        "headers": {"Authorization": f"Bearer {token.strip()}", **preference},
        # Each feed keeps a connection, so under a limit many feeds would hold up every command.
        "limits": httpx.Limits(max_connections=None, max_keepalive_connections=20),
    }


def _scope_of(token: str) -> dict[str, str]:
    """The combat or the campaign that a token names, by its kind."""
    id = token.strip().rpartition(".")[0]
    return {"campaign" if id.startswith("campaign-") else "combat": id}


def _id_of(kind: str, given: str | None, scope: dict[str, str]) -> str:
    if id := given or scope.get(kind):
        return id
    raise ValueError(f"This token is not of one {kind}: pass the {kind}'s id.")
