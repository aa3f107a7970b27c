"""The client of the Clashlog combat service.

with Client(url, token) as client:
    for update in client.combat().follow():
        print(update.events, update.state["prompts"])
"""

from clashlog_client._clients import AsyncCampaign, AsyncClient, AsyncCombat, Campaign, Client, Combat
from clashlog_client._errors import (
    ClashlogError,
    Forbidden,
    Illegal,
    Malformed,
    Missing,
    Unauthorized,
    Unavailable,
    WrongMoment,
)
from clashlog_client._feeds import CampaignUpdate, Update

__all__ = [
    "AsyncCampaign",
    "AsyncClient",
    "AsyncCombat",
    "Campaign",
    "CampaignUpdate",
    "ClashlogError",
    "Client",
    "Combat",
    "Forbidden",
    "Illegal",
    "Malformed",
    "Missing",
    "Unauthorized",
    "Unavailable",
    "Update",
    "WrongMoment",
]
