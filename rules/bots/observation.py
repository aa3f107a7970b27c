"""All that a bot is handed: what a player in its seat could see or ask."""

from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any, Generic, cast, get_args

from msgspec import Struct, structs

from events.log.values import Position
from events.refusal import Refusal
from projections.state.combat import F, Fighter, O, Play
from projections.views.shapes import Health, Legal
from projections.views.visibility import health_of
from rules.odds.stand_ins import sheet_like, stand_in_for

if TYPE_CHECKING:
    from rules.engine.plug_in.game import Game

Maneuvers = tuple[Any, ...]

_HARM = {health: rank for rank, health in enumerate(get_args(Health))}
# The share of his HP that a fighter in each band of health is taken to have lost.
_LOST: dict[Health, float] = {
    "unhurt": 0,
    "scratched": 1 / 8,
    "wounded": 3 / 8,
    "badly_wounded": 2 / 3,
    "down": 1,
}
MAX_STAND_INS = 8
_PREYING = 0.8  # how often a foe is taken to choose as `prey` does, and not by lot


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


def rough_wounds(fighter: Fighter, max_hp: int) -> int:
    """The wounds that would give one with `max_hp` the fighter's band of health."""
    return round(_LOST[health_of(fighter)] * max_hp)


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

    @cached_property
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

    def stand_ins(self) -> list[F]:
        """A whole fighter to reckon with for each foe; of more than eight, for the nearest and worst hurt.

        Unless sheets are open he has the sheet of the preset that the foe looks most like, or in a game with
        no odds model the bot's own. His wounds match the foe's band of health.
        """
        foes = self.foes
        if len(foes) > MAX_STAND_INS:
            foes = sorted(foes, key=lambda foe: (foe.metres or 0, -_HARM[foe.health]))[:MAX_STAND_INS]
        return [self._stand_in(_as_seen(self._play.fighters[foe.id])) for foe in foes]

    def _stand_in(self, foe: F) -> F:
        if self.options.sheets == "open":
            return structs.replace(foe, orders={}, true_name=None)
        game, model = self._game, self._game.odds_model
        sheet = sheet_like(game, model.weapons_seen(foe)) if model else self.me.sheet
        fighter = cast(F, stand_in_for(game, foe, sheet))
        fighter.wounds, fighter.effects = rough_wounds(foe, fighter.max_hp), foe.effects
        return fighter

    def threat(self, foe: F) -> float:
        """The chance that a foe goes for him, and not for a friend."""
        ours = [self.me, *(friend for friend in self.friends if friend.active)]
        ranks = [(0 if foe.in_reach_of(it) else foe.distance_to(it), -_HARM[health_of(it)]) for it in ours]
        as_prey = 1 / ranks.count(ranks[0]) if ranks[0] == min(ranks) else 0
        return _PREYING * as_prey + (1 - _PREYING) / len(ours)

    def has_cover(self) -> bool:
        """Whether a friend with more HP fights on. If only such a bot may just defend, fights still end."""
        return any(friend.active and friend.hp > self.me.hp for friend in self.friends)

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
