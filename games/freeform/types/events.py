"""Freeform's own events."""

from typing import Literal

from clashlog.game import FighterEvent
from games.freeform.types.maneuvers import Edge

Turn = Literal["due", "delayed", "taken", "missed"]


class TurnSet(FighterEvent, frozen=True, kw_only=True):
    """A fighter's turn in this round became due, or was delayed, taken or missed."""

    turn: Turn
    rule: str


class PickSet(FighterEvent, frozen=True, kw_only=True):
    """A fighter was picked to go next, or is no longer."""

    picked: bool


class RollDiscarded(FighterEvent, frozen=True, kw_only=True):
    """Of two rolls made with an edge, the one at seq `roll`, which came to `total`, does not count."""

    edge: Edge
    roll: int
    total: int
    kept: int


class MarkCompared(FighterEvent, frozen=True, kw_only=True):
    """A roll that a fighter made for himself, and so in no contest, came to `value` against `needed`."""

    value: int
    needed: int


class SoakRolled(FighterEvent, frozen=True, kw_only=True):
    """A fighter's soak was rolled, at seq `roll`, for the blow that follows."""

    roll: int


class ActionLost(FighterEvent, frozen=True, kw_only=True):
    """A declared action came to nothing, since the fighter or all his targets had fallen by then."""

    action: str


EVENTS = (TurnSet, PickSet, RollDiscarded, MarkCompared, SoakRolled, ActionLost)
