"""What a viewer sees of a campaign. A seat sees its party, and no creature or fight that has not started."""

from collections.abc import Iterator

from msgspec import Struct

from events.log.base import side_audience
from events.log.commands import Kind, Policy
from events.log.values import AnyOptions, AnySheet, DiceMode
from projections.state.combat import AnyCombat, Fighter
from projections.views.shapes import RollPrompt
from projections.views.visibility import Viewer, requested_of


class CharacterView(Struct, frozen=True, kw_only=True):
    """A character or a creature, as it stands between fights.

    `fight` is the one that holds the character now. What happens there shows here once that is closed.
    `dice` is null if he rolls as his fight does.
    """

    id: str
    name: str
    shown_as: str | None
    kind: Kind
    side: str
    preset: str | None
    sheet: AnySheet
    hp: int
    max_hp: int
    bruises: int
    conditions: tuple[str, ...]
    counters: dict[str, int]
    radius: float
    hidden: bool
    dormant: bool
    dice: DiceMode | None
    bot: Policy | None
    external_id: str | None
    fight: str | None
    yours: bool


class CampaignSeat(Struct, frozen=True):
    """A campaign's seat, with those of its characters that the viewer knows of."""

    id: str
    name: str
    characters: tuple[str, ...]


class CampaignView(Struct, frozen=True, kw_only=True):
    """A campaign as one viewer sees it. Its characters and its fights are listed apart.

    `fight` is the present one: that in which the viewer's character is, or else the last that started.
    `prompts` are the free rolls that the viewer is asked for.
    """

    id: str
    ruleset: str
    name: str
    seq: int
    closed: bool
    viewer: str
    dice: DiceMode
    commitment: str
    options: AnyOptions
    tags: tuple[str, ...]
    fight: str | None
    seats: list[CampaignSeat]
    prompts: list[RollPrompt]


def campaign_view(campaign: AnyCombat, viewer: Viewer) -> CampaignView:
    """The campaign as `viewer` may see it."""
    table = campaign.table
    known = {fighter.id for fighter in known_to(campaign, viewer)}
    own_fights = (_fight_of(campaign, id, viewer) for id in viewer.combatants)
    return CampaignView(
        id=table.id,
        ruleset=table.ruleset,
        name=table.name,
        seq=campaign.seq,
        closed=table.closed,
        viewer=viewer.id,
        dice=table.dice,
        commitment=table.epoch.commitment,
        options=campaign.play.options,
        tags=table.tags,
        fight=next(filter(None, own_fights), table.ledger.present),
        seats=[
            CampaignSeat(seat.id, seat.name, tuple(id for id in seat.combatants if id in known))
            for seat in table.seats.values()
        ],
        prompts=[] if table.closed else requested_of(campaign, viewer),
    )


def known_to(campaign: AnyCombat, viewer: Viewer) -> Iterator[Fighter]:
    """The characters and creatures that the viewer may see, in the order they were added."""
    for fighter in campaign.play.fighters.values():
        in_party = side_audience(fighter.side) in viewer.audiences and viewer.knows_of(fighter)
        if viewer.is_gm or (in_party and campaign.table.ledger.is_character(fighter.id)):
            yield fighter


def character_view(campaign: AnyCombat, fighter: Fighter, viewer: Viewer) -> CharacterView:
    """One of those that are `known_to` the viewer."""
    member = campaign.table.ledger.members[fighter.id]
    return CharacterView(
        id=fighter.id,
        name=viewer.name_of(fighter),
        shown_as=fighter.name if fighter.true_name else None,
        kind=member.kind,
        side=fighter.side,
        preset=member.preset,
        sheet=fighter.sheet,
        hp=fighter.hp,
        max_hp=fighter.max_hp,
        bruises=fighter.bruises,
        conditions=fighter.conditions,
        counters=fighter.counters,
        radius=fighter.radius,
        hidden=fighter.hidden,
        dormant=fighter.dormant,
        dice=fighter.dice,
        bot=fighter.bot,
        external_id=fighter.external_id,
        fight=_fight_of(campaign, fighter.id, viewer),
        yours=viewer.controls(fighter.id),
    )


def _fight_of(campaign: AnyCombat, character: str, viewer: Viewer) -> str | None:
    ledger = campaign.table.ledger
    fight = ledger.fight_of(character)
    return fight if fight and (viewer.is_gm or ledger.unsettled[fight].started) else None
