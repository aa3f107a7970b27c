"""The rules of RogueS. `games/rogues/book.toml` has them in words, under the same ids."""

from collections.abc import Collection, Sequence

from msgspec import structs

from events.log.values import Maneuver
from games.rogues.rules import checks, legal, rounds, sums, upkeep, wounds
from games.rogues.rules.actions import RoguesTurn
from games.rogues.rules.upkeep import Phase, RoguesEmitter
from games.rogues.state import LIMBS, WOUND_LEVELS, Rogue, RoguesPlay, disabled, lost
from games.rogues.types.maneuvers import Sidestep
from games.rogues.types.sheet import RoguesOptions, RoguesSheet
from projections.state.combat import DEAD
from projections.views.shapes import Legal
from rules.engine.game import Cost, Ruleset

_MAIMINGS = frozenset(condition(limb) for limb in LIMBS for condition in (disabled, lost))


class Rogues(Ruleset[Rogue, RoguesOptions]):
    name = "rogues"
    version = 2
    conditions = _MAIMINGS.union(WOUND_LEVELS)

    def max_hp(self, sheet: RoguesSheet) -> int:
        return sums.hit_points(sheet.fitness)

    def outfit(self, emitter: RoguesEmitter, fighter: Rogue, changed: Collection[str] | None) -> None:
        upkeep.set_hands(emitter, fighter, fighter.sheet.main_hand, fighter.sheet.off_hand, None)

    def assess(self, emitter: RoguesEmitter, fighter: Rogue, was: Rogue) -> None:
        wounds.assess(emitter, fighter, was)

    def out_by_wounds(self, fighter: Rogue) -> str | None:
        return DEAD if sums.is_fatal(fighter.wounds, fighter.max_hp) else None

    def tidy(self, emitter: RoguesEmitter) -> None:
        upkeep.tidy(emitter)

    def sheet_now(self, fighter: Rogue) -> RoguesSheet:
        return structs.replace(fighter.sheet, main_hand=fighter.main_hand, off_hand=fighter.off_hand)

    def lasting_conditions(self, fighter: Rogue) -> tuple[str, ...]:
        return tuple(condition for condition in fighter.conditions if condition in _MAIMINGS)

    def begin_round(self, emitter: RoguesEmitter) -> None:
        rounds.begin_round(emitter)

    def next_phase(self, play: RoguesPlay) -> tuple[str, list[Rogue]]:
        return rounds.next_phase(play)

    def check(self, play: RoguesPlay, fighter: Rogue, maneuvers: Sequence[Maneuver]) -> Cost:
        return {"actions": checks.actions_in(play, fighter, maneuvers)}

    def legal(self, play: RoguesPlay, fighter: Rogue) -> Sequence[Legal]:
        return legal.legal(play, fighter)

    def may_be_empty(self, play: RoguesPlay) -> bool:
        return True

    def fallback(self, play: RoguesPlay, fighter: Rogue) -> tuple[Maneuver, ...]:
        return (Sidestep(),) if play.step == rounds.STANCES and not fighter.lame else ()

    def resolve(self, phase: Phase) -> None:
        if phase.play.step == rounds.STANCES:
            rounds.resolve_stances(phase)
        else:
            (id,) = phase.play.declarers
            RoguesTurn(phase, phase.play.fighters[id]).play()


RULESET = Rogues()
