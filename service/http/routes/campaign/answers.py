"""The response bodies of a campaign's commands, filtered to what the caller may see."""

from functools import partial
from typing import Any

from msgspec import Struct

from events.log.base import Event
from projections.views.campaign import CampaignView, campaign_view
from projections.views.visibility import viewer_at
from rules.commands.typed_input.warnings import InputWarning, warnings_about
from service.combat.handler import CommandResult


class CampaignAnswer(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The result of a command to a campaign: the events that it added and the campaign after them.

    `receipt` is the hash of the campaign's log up to `seq`.
    """

    seq: int
    receipt: str
    events: list[Event]
    state: CampaignView
    warnings: tuple[InputWarning, ...] = ()


def answer_fields(result: CommandResult) -> dict[str, Any]:
    """The fields that `CampaignAnswer` and its subclasses share. `encode_answer` builds the state."""
    viewer = viewer_at(result.combat, result.seat)
    events = viewer.among(result.events)
    return {
        "seq": result.combat.seq,
        "receipt": result.receipt,
        "events": events,
        "state": partial(campaign_view, result.combat, viewer),
        "warnings": warnings_about(events, result.combat),
    }


def answer(result: CommandResult) -> CampaignAnswer:
    """The response to an ordinary command."""
    return CampaignAnswer(**answer_fields(result))
