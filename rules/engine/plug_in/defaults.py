"""What a game does where it says nothing. Each function is the default of the `Game` field of its name."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import msgspec

from events.log.play import Contested, Hurt
from events.log.values import Maneuver, Sheet, target_of
from projections.game import Names
from projections.state.combat import DEAD, UNCONSCIOUS, AnyPlay, Fighter
from projections.views.shapes import FighterView
from rules.bots.tactics import GIVING_UP
from rules.engine.emitter import EventEmitter
from rules.engine.plug_in.offers import cost_as_offered

if TYPE_CHECKING:
    from rules.engine.plug_in.game import Game

_VERDICTS = {
    "critical": "wins critically against",
    "win": "wins against",
    "partial_win": "partly wins against",
    "tie": "ties with",
    "miss": "fails against",
    "fumble": "fumbles against",
}


class PlainFighterView(FighterView, frozen=True, kw_only=True):
    """A combatant in a game that shows nothing of its own."""


def nothing(*_: object) -> None:
    """The default of every hook that has nothing to do."""


def view(game: "Game", fighter: Fighter, sees_sheet: bool, shared: dict[str, Any]) -> FighterView:
    own = (name for name in game.fighter_view.__struct_fields__ if name not in shared)
    return game.fighter_view(**shared, **{name: getattr(fighter, name) for name in own})


def next_phase(play: AnyPlay) -> tuple[str, list[Fighter]]:
    return "action", [] if play.phase else [fighter for fighter in play.fighters.values() if fighter.active]


def turn_of(play: AnyPlay) -> tuple[str, ...]:
    return play.declarers


def turn_to_come(play: AnyPlay, fighter: Fighter) -> bool:
    return False


def check(game: "Game", play: AnyPlay, fighter: Fighter, maneuvers: Sequence[Maneuver]) -> dict[str, int]:
    if not maneuvers and game.may_be_empty(play):
        return {"actions": 0}
    return {"actions": cost_as_offered(fighter, maneuvers, game.legal(play, fighter))}


def may_be_empty(play: AnyPlay) -> bool:
    return False


def fallback(game: "Game", play: AnyPlay, fighter: Fighter) -> tuple[Maneuver, ...]:
    offers = game.legal(play, fighter)
    examples = [offer.example for offer in offers if offer.type not in GIVING_UP]
    for example in examples:
        if not any(map(target_of, example)):
            return example
    if game.may_be_empty(play) or not offers:
        return ()
    return examples[0] if examples else offers[0].example


def max_hp(sheet: Sheet) -> int:
    return getattr(sheet, "hp", 1)


def out_by_wounds(fighter: Fighter) -> str | None:
    return None if fighter.hp else UNCONSCIOUS


def on_hurt(game: "Game", emitter: EventEmitter[Any, Any], fighter: Fighter) -> None:
    if DEAD not in fighter.conditions and (out := game.out_by_wounds(fighter)):
        emitter.change_conditions(fighter, None, gain=[out], lose=[UNCONSCIOUS] if out == DEAD else [])


def on_health_set(game: "Game", emitter: EventEmitter[Any, Any], fighter: Fighter, was: Fighter) -> None:
    if fighter.max_hp - fighter.wounds < was.max_hp - was.wounds:
        on_hurt(game, emitter, fighter)
    elif game.out_by_wounds(was) and not game.out_by_wounds(fighter):
        emitter.change_conditions(fighter, None, lose=[UNCONSCIOUS])


def current_sheet(fighter: Fighter) -> Any:
    return fighter.sheet


def lasting_sheet(game: "Game", fighter: Fighter) -> Any:
    return game.current_sheet(fighter)


def lasting_conditions(fighter: Fighter) -> tuple[str, ...]:
    return ()


def values(game: "Game", fighter: Fighter) -> dict[str, object]:
    sheet = game.current_sheet(fighter)
    # A sheet may leave its defaults out of its JSON, but they are on the sheet all the same.
    fields: dict[str, object] = msgspec.to_builtins(msgspec.structs.asdict(sheet))
    return fields


def blow(phase: EventEmitter[Any, Any], hurt: Hurt) -> None:
    phase.hurt(hurt)


def describe(maneuver: Maneuver, name: Names) -> str:
    target = target_of(maneuver)
    return f"chooses {maneuver.tag().replace('_', ' ')}{f' against {name(target)}' if target else ''}"


def explain(contest: Contested, faces: dict[int, tuple[int, ...]], name: Names) -> str:
    verdict = f"{name(contest.attacker)} {_VERDICTS[contest.outcome]} {name(contest.defender)}"
    values = " against ".join(str(mark.value) for mark in contest.marks)
    return f"{verdict}{f': {values}' if values else ''} ({contest.rule})."
