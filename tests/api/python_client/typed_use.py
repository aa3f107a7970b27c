"""What a type checker must make of the Python client. mypy checks this file, and nothing runs it."""

from typing import assert_type

from clashlog_client import AsyncClient, CampaignUpdate, Client, Update
from clashlog_client.types import CampaignState, Json, State


def blocking(client: Client) -> None:
    assert_type(client.combat().start()["state"], State)
    assert_type(client.campaign().note("Dawn")["state"], CampaignState)
    assert_type(next(client.combat().follow()), Update)
    assert_type(next(client.items("/v1/combats")), Json)
    client.combat().note(7)  # type: ignore[arg-type]


async def awaiting(client: AsyncClient) -> None:
    assert_type(await client.combat().read(), State)
    assert_type(await anext(client.campaign().follow()), Update | CampaignUpdate)
    client.combat().start()  # type: ignore[unused-coroutine]
