"""What Skirmish stores in the log, and the state that it keeps for each fighter."""

from typing import Annotated, Literal

from msgspec import Meta

from clashlog.game import Fighter, FighterEvent, FighterView, Maneuver, Options, Reference, Sheet

Rating = Annotated[int, Meta(ge=0, le=20)]


class SkirmishSheet(Sheet, frozen=True, kw_only=True):
    hp: Annotated[int, Meta(ge=1, le=1000)] = 10
    skill: Rating = 0
    defence: Rating = 8
    armour: Rating = 0
    damage_die: Literal[4, 6, 8, 10, 12] = 6


class SkirmishOptions(Options, frozen=True, kw_only=True):
    guard_bonus: Annotated[Rating, Meta(description="What guarding adds to a fighter's defence.")] = 3


class Strike(Maneuver, frozen=True, kw_only=True):
    target: Reference


class Guard(Maneuver, frozen=True, kw_only=True):
    pass


class PoiseSet(FighterEvent, frozen=True, kw_only=True):
    poised: bool


class Brawler(Fighter, kw_only=True):
    poised: bool = False


class BrawlerView(FighterView, frozen=True, kw_only=True):
    poised: bool


def evolve(fighter: Brawler, event: PoiseSet) -> None:
    fighter.poised = event.poised
