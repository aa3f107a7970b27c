"""How each event changes the state. Nothing here consults a rule or a die."""

from typing import Any

from events.log import table as t
from events.log.base import Event, PlayEvent
from projections.game import projection_of
from projections.state import free_rolls
from projections.state.combat import AnyCombat, Combat, Play, Table
from projections.state.evolve import fighters, phases, table  # noqa: F401 - importing them fills `APPLY`
from projections.state.evolve.base import APPLY

# Actors that play without anyone asking. A plain undo steps over their moves.
BOT, ORDERS = "bot", "orders"
_UNASKED = (BOT, ORDERS)


def begin(opened: t.Opened, size: int) -> AnyCombat:
    """The state after a log's first two events. Its first command has `size` events."""
    opening = Table(
        id=opened.id,
        ruleset=opened.ruleset,
        name=opened.name,
        dice=opened.dice,
        tags=opened.tags,
        opened_at=opened.time,
        after=opened.after,
        campaign=opened.campaign,
    )
    return Combat(table=opening, play=Play(options=opened.options), seq=2, command_first=1, command_last=size)


def evolve(combat: AnyCombat, event: Event) -> None:
    """Apply an event in place. For an undo or a redo, `fold.go_back` comes first."""
    combat.seq = event.seq
    if apply := APPLY.get(type(event), _apply_games_own):
        apply(combat, event)
    if combat.table.redoable and isinstance(event, PlayEvent) and not free_rolls.leaves_redo(event):
        combat.table.redoable = 0
    if event.actor not in _UNASKED and isinstance(event, PlayEvent):
        combat.play.last_move = combat.command_first


def _apply_games_own(combat: AnyCombat, event: Any) -> None:
    game = projection_of(combat.table.ruleset)
    if type(event) not in game.events:  # once stored, it would make the whole log unreadable
        raise TypeError(f"{type(event).__name__} is not among the events of the game `{game.name}`")
    game.evolve(combat.play.fighters[event.combatant], event)
