"""Routes for exact odds: between any two fighters, and of a declaration in a live combat."""

import asyncio
import re
from fractions import Fraction
from typing import Annotated, Any

from msgspec import Meta, Struct, structs

from events.log import commands as c
from events.log.games import codec_of
from events.log.play import Outcome
from events.log.values import Amount, Id, Json, Modifier, Position, Radius, Value, target_of
from events.reading import read
from events.refusal import Refusal, within
from projections.views.visibility import GAME_MASTER
from rules.commands.authority import require_control
from rules.commands.typed_input.warnings import InputWarning, missing_skills
from rules.odds.contests import HITS, OUTCOMES
from rules.odds.forecast import (
    MAX_FOES,
    Assumed,
    Forecast,
    Guess,
    Maneuvers,
    first_phase,
    forecast,
    odds_model_of,
)
from rules.odds.model import Prospect
from service.http.call import Call
from service.http.routing import COMBAT, Access, route

ATTACKER, DEFENDER = "attacker", "defender"


class Duellist(Value, frozen=True, kw_only=True):
    """One side of a duel. It is given like a combatant, and its id is `attacker` or `defender`.

    With a `count`, further copies have the ids `defender-2` and so on.
    """

    preset: Id | None = None
    sheet: Json = {}
    position: Position | None = None
    radius: Radius | None = None
    wounds: Amount = 0
    bruises: Amount = 0
    conditions: c.Conditions = ()
    maneuvers: Annotated[tuple[Json, ...], Meta(max_length=40)] | None = None
    count: Annotated[int, Meta(ge=1, le=MAX_FOES)] = 1


class Duel(Value, frozen=True, kw_only=True):
    """A request for the odds between two fighters.

    By default the attacker makes one plain attack, and the defender meets it as best he can.
    """

    ruleset: Id
    options: Json = {}
    attacker: Duellist
    defender: Duellist


class Question(Value, frozen=True, kw_only=True):
    """A request for the odds of a combatant's `maneuvers`, by default those already declared.

    `assume` is by the id of a target.
    """

    combatant: Id
    maneuvers: Maneuvers | None = None
    assume: dict[Id, Guess] = {}


class Exact(Struct, frozen=True):
    """A fraction in its lowest terms, such as `5/18`, and the same as a number."""

    exact: str
    value: float


class Roller(Struct, frozen=True):
    """One side's figure before the dice. If it is not `rolled`, it stands as it is."""

    combatant: str
    purpose: str
    skill: str | None
    base: int
    modifiers: tuple[Modifier, ...]
    effective: int
    rolled: bool


class DamageChance(Struct, frozen=True):
    """The chance of one amount of damage."""

    amount: int
    chance: Exact


class AttackOdds(Struct, frozen=True):
    """The odds of one attack.

    `outcomes` add up to 1, and `hit` is the first three. `damage` is what gets through, a miss being 0.
    """

    kind: str
    target: str
    weapon: str | None
    marks: list[Roller]
    hit: Exact
    outcomes: dict[Outcome, Exact]
    mean_damage: Exact
    damage: list[DamageChance]


class Odds(Struct, frozen=True, omit_defaults=True):
    """The odds of each roll against a foe. `caveat` is what holds for all of them."""

    attacks: list[AttackOdds]
    assumed: list[Assumed]
    caveat: str
    warnings: tuple[InputWarning, ...] = ()


@route("POST", "/v1/odds", Access.ANY_TOKEN, answer=Odds)
async def duel_odds(call: Call, body: Duel) -> Odds:
    """The exact odds of one fighter's attack on another, outside any combat."""
    return await asyncio.to_thread(_odds_of, body)


@route("POST", f"{COMBAT}/odds", Access.VIEWER, answer=Odds)
async def declaration_odds(call: Call, body: Question) -> Odds:
    """The exact odds of a declaration, from what the caller may know. Nothing is written.

    A foe's secret sheet or declaration is never used: `assumed` says what stood in for it.
    """
    require_control(call.seat, body.combatant)
    combat, viewer = call.combat, call.viewer()
    return await asyncio.to_thread(
        lambda: _as_response(forecast(combat, viewer, body.combatant, body.maneuvers, body.assume))
    )


def _odds_of(duel: Duel) -> Odds:
    (attacker, *friends), defenders = _entrants(ATTACKER, duel.attacker), _entrants(DEFENDER, duel.defender)
    entrants = (attacker, *defenders, *friends)
    encounter = c.Encounter(ruleset=duel.ruleset, options=duel.options, combatants=entrants)
    attack = _maneuvers(duel, ATTACKER, duel.attacker)
    if attack is None:
        attack = odds_model_of(duel.ruleset).plain_attack(DEFENDER)
    defence = _maneuvers(duel, DEFENDER, duel.defender)
    meeting = [it.id for it in defenders if it.id in map(target_of, attack)] or [DEFENDER]
    guesses = {id: Guess(maneuvers=defence) for id in meeting if id and defence is not None}
    try:
        combat = first_phase(encounter)
        found = forecast(combat, GAME_MASTER, ATTACKER, attack, guesses)
    except Refusal as refusal:
        for inner, outer in _FIELDS.items():
            if refusal.field and refusal.field.startswith(inner):
                refusal.field = outer + re.sub(r"^-\d+", "", refusal.field.removeprefix(inner))
        raise
    warnings = (it for fighter in combat.play.fighters.values() for it in missing_skills(fighter))
    return _as_response(found, tuple(warnings))


# Where the fields of the combat that is set up for a duel stand in the request.
_FIELDS = {
    "combatants[0]": ATTACKER,
    "combatants[1]": DEFENDER,
    "maneuvers": f"{ATTACKER}.maneuvers",
    f"assume.{DEFENDER}": DEFENDER,
}


def _entrants(role: str, it: Duellist) -> list[c.Entrant]:
    first = c.Entrant(
        id=role,
        name=role.title(),
        side=role,
        preset=it.preset,
        sheet=it.sheet,
        position=it.position,
        radius=it.radius,
        wounds=it.wounds,
        bruises=it.bruises,
        conditions=it.conditions,
    )
    others = (
        structs.replace(first, id=f"{role}-{n}", name=f"{first.name} {n}") for n in range(2, it.count + 1)
    )
    return [first, *others]


def _maneuvers(duel: Duel, role: str, it: Duellist) -> tuple[Any, ...] | None:
    hook = codec_of(duel.ruleset).hook
    with within(role):
        return read({"maneuvers": it.maneuvers}, Guess, hook).maneuvers


def _as_response(found: Forecast, warnings: tuple[InputWarning, ...] = ()) -> Odds:
    return Odds([_attack(prospect) for prospect in found.prospects], found.assumed, found.caveat, warnings)


def _attack(prospect: Prospect) -> AttackOdds:
    chances = {outcome: prospect.outcomes.get(outcome, Fraction()) for outcome in OUTCOMES}
    damage = [(amount, chance) for amount, chance in sorted(prospect.damage.items()) if chance]
    return AttackOdds(
        kind=prospect.kind,
        target=prospect.target,
        weapon=prospect.weapon,
        marks=[
            Roller(m.combatant, m.purpose, m.skill, m.base, m.modifiers, m.effective, m.roll is not None)
            for m in prospect.marks
        ],
        hit=_exact(sum(chances[outcome] for outcome in HITS)),
        outcomes={outcome: _exact(chance) for outcome, chance in chances.items()},
        mean_damage=_exact(sum(amount * chance for amount, chance in damage)),
        damage=[DamageChance(amount, _exact(chance)) for amount, chance in damage],
    )


def _exact(number: Fraction | int) -> Exact:
    return Exact(str(number), float(number))
