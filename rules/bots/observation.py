"""All that a bot is handed: what a player in its seat could see or ask."""

from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING, Any, Generic, get_args

from msgspec import Struct, structs

from events.log.values import Position
from events.refusal import Refusal
from projections.state.combat import F, Fighter, O, Play
from projections.views.shapes import Health, Legal
from projections.views.visibility import health_of

if TYPE_CHECKING:
    from rules.engine.plug_in.game import Game

Maneuvers = tuple[Any, ...]

_HARM = {health: rank for rank, health in enumerate(get_args(Health))}


class VisibleFoe(Struct, frozen=True, gc=False):
    """A foe as the other side sees him. `metres` is None unless both are on the map."""

    id: str
    health: Health
    conditions: tuple[str, ...]
    position: Position | None
    metres: float | None

    @property
    def in_reach(self) -> bool:
        return (self.metres or 0) <= Fighter.MELEE_DISTANCE


def _as_seen(fighter: F) -> F:
    """A fighter as his own side knows him: without the game master's secret effects."""
    if not fighter.effects:
        return fighter
    return structs.replace(fighter, effects=tuple(it for it in fighter.effects if not it.effect.secret))


class Observation(Generic[F, O]):
    """What a bot knows: `me`, `foes`, `friends`, and the fight's `options`, `step` and `declarers`.

    It is far cheaper than a seat's whole view, which a simulation would build a million times.
    """

    def __init__(self, game: "Game", play: Play[F, O], me: F) -> None:
        self._game, self._play, self._me = game, play, me
        self.me = _as_seen(me)
        self.options = play.options
        self.step = play.step
        self.declarers = play.declarers
        self.foes = [
            VisibleFoe(foe.id, health_of(foe), foe.conditions, foe.position, me.distance_to(foe))
            for foe in play.foes_of(me)
        ]

    @property
    def friends(self) -> list[F]:
        """The others of his side who are in sight, fallen or not. A side sees its own sheets."""
        ours = (it for it in self._play.fighters.values() if it.side == self.me.side)
        return [_as_seen(it) for it in ours if it.in_sight and it is not self._me]

    def prey(self, rng: Random) -> VisibleFoe | None:
        """Of the foes in reach the worst hurt, else the nearest; by lot among equals."""
        if len(self.foes) < 2:
            return next(iter(self.foes), None)
        ranked = [
            (0 if foe.in_reach else foe.metres, -_HARM[foe.health], rng.random(), foe) for foe in self.foes
        ]
        return min(ranked)[-1]

    def towards(self, foe: VisibleFoe, most: float) -> Position:
        """Where `most` metres take him on his way to a foe who is out of reach."""
        return self.me.towards(self._play.fighters[foe.id], most)

    def legal(self) -> Sequence[Legal]:
        """The maneuvers that are open to him."""
        return self._game.legal(self._play, self._me)

    def may_be_empty(self) -> bool:
        """Whether he may declare nothing."""
        return self._game.may_be_empty(self._play)

    def accepts(self, maneuvers: Maneuvers) -> bool:
        """Whether a declaration would be accepted. Any player may make such a dry run."""
        try:
            self._game.check(self._play, self._me, maneuvers)
        except Refusal:
            return False
        return True

    def fallback(self) -> Maneuvers:
        """A declaration that is always accepted."""
        return self._game.fallback(self._play, self._me)
