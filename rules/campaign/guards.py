"""What a campaign, or a fight of one, refuses of the commands that any combat takes."""

from events.log import commands as c
from events.log.commands.free_rolls import RequestRolls, RollFreely
from events.log.values import is_campaign_seat
from events.refusal import Missing, WrongMoment
from projections.state.combat import AnyCombat
from projections.views.campaign import known_to
from projections.views.visibility import Viewer, viewer_at
from rules.campaign.characters import require_at_leisure, require_character
from rules.commands.typed_input.sheets import as_json

# The fields of a correction that settling a fight leaves alone.
_NOT_SETTLED = frozenset(("combatant", "name", "shown_as", "side", "hidden", "dormant", "dice", "bot"))
_IN_THE_FIGHT = "Make the change there, or close that first."


def guard(combat: AnyCombat, command: c.AnyCommand, actor: str) -> None:
    """Refuse a command that would set a campaign and its fights at odds."""
    if combat.table.is_campaign:
        _guard_campaign(combat, command, actor)
    elif combat.table.booked_by:
        _guard_fight(command)


def _guard_campaign(campaign: AnyCombat, command: c.AnyCommand, actor: str) -> None:
    match command:
        case c.Correct():
            for change in command.items:
                if as_json(change).keys() - _NOT_SETTLED:
                    require_at_leisure(campaign, change.combatant, _IN_THE_FIGHT)
        case c.Leave():
            require_at_leisure(campaign, command.combatant)
        case c.Close():
            for id in campaign.play.fighters:
                require_at_leisure(campaign, id)
        case c.AddSeat() | c.ChangeSeat():
            for index, id in enumerate(command.combatants or ()):
                require_character(campaign, id, f"characters[{index}]")
        case RequestRolls():
            for index, id in enumerate(command.combatants):
                require_character(campaign, id, f"combatants[{index}]")
        case RollFreely():
            _guard_roll(campaign, command, viewer_at(campaign, campaign.table.seats.get(actor)))


def _guard_roll(campaign: AnyCombat, roll: RollFreely, viewer: Viewer) -> None:
    """An open roll names whom it is about, so it is about no creature. Nor may a seat probe for one."""
    known = {fighter.id for fighter in known_to(campaign, viewer)}
    named = {
        "combatant": roll.combatant,
        "versus.combatant": roll.versus and roll.versus.combatant,
        "apply.combatant": roll.apply and roll.apply.combatant,
    }
    for field, id in named.items():
        if id and id not in known:
            raise Missing("unknown_combatant", f"There is no character `{id}`.", field=field)
        if id:
            require_character(campaign, id, field)
    if roll.apply:
        require_at_leisure(campaign, roll.apply.combatant, _IN_THE_FIGHT)


def _guard_fight(command: c.AnyCommand) -> None:
    if isinstance(command, c.ReissueSeat | c.RevokeSeat | c.ChangeSeat) and is_campaign_seat(command.seat):
        raise WrongMoment(
            "campaign_seat", "That is a seat of the campaign. Change it there, for every fight."
        )
