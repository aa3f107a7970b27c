"""Sound games: one that inherits from Skirmish, and one that leaves out all that it may."""

from dataclasses import replace

from clashlog.game import Book, Game, Legal, Maneuver, Reference, Sheet
from skirmish import GAME, rules, types


class LuckySheet(types.SkirmishSheet, frozen=True, kw_only=True):
    luck: int = 1


class Lunge(types.Strike, frozen=True, kw_only=True):
    pass


def _with_lunges(play, fighter):
    lunges = [Legal.of(Lunge(target=foe.id), "S1") for foe in play.foes_of(fighter)[:1]]
    return [*lunges, *rules.legal(play, fighter)]


lucky = replace(GAME, name="lucky", sheet=LuckySheet, maneuvers=(*GAME.maneuvers, Lunge), legal=_with_lunges)


class Stare(Maneuver, frozen=True, kw_only=True):
    target: Reference | None = None


bare = Game(
    name="bare",
    version=1,
    book=Book("Bare", "Nothing happens.", rules=GAME.book.rules[:1]),
    sheet=Sheet,
    maneuvers=(Stare,),
    legal=lambda play, fighter: [Legal.of(Stare(), "S1")],
    resolve=lambda phase: None,
)
