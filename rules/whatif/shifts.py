"""How a what-if leaves each fighter different, and the commands that make just that difference."""

from collections import Counter
from collections.abc import Iterator
from operator import attrgetter

from msgspec import Struct, structs

from events.log.commands import AddEffect, AnyCommand, Change, Correct, EndEffect
from events.log.effects import Effect
from events.log.values import GM, MAX_AMOUNT
from events.refusal import Illegal
from projections.state.combat import DEAD, SHARED_CONDITIONS, AnyCombat, Fighter
from projections.state.effects import ActiveEffect
from rules.engine import turns
from rules.engine.emitter import CommandMetadata, EventEmitter
from rules.engine.health import healing_to
from rules.engine.plug_in.game import ruleset_of
from rules.whatif.reexecution import Reexecution

_HEALTH = attrgetter("hp", "wounds", "bruises", "temp_hp", "conditions")
_LIKENESS = attrgetter("effect", "last_round")  # an effect that a rule gives has a new id each time


class Shift(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """How a what-if changes one fighter.

    `wounds`, `bruises`, `temp_hp` and `counters` say how many more he has. `gained` and `lost` are
    conditions.
    """

    combatant: str
    name: str
    hp_recorded: int
    hp_what_if: int
    wounds: int
    bruises: int
    temp_hp: int
    gained: tuple[str, ...]
    lost: tuple[str, ...]
    counters: dict[str, int] = {}
    effects_gained: tuple[str, ...] = ()
    effects_lost: tuple[str, ...] = ()


def shifts(was: AnyCombat, would_be: AnyCombat) -> list[Shift]:
    """How each fighter's health, conditions, counters and effects differ between the two states."""
    pairs = ((a, would_be.play.fighters.get(id)) for id, a in was.play.fighters.items())
    return [
        Shift(
            combatant=a.id,
            name=a.name,
            hp_recorded=a.hp,
            hp_what_if=b.hp,
            wounds=b.wounds - a.wounds,
            bruises=b.bruises - a.bruises,
            temp_hp=b.temp_hp - a.temp_hp,
            gained=tuple(condition for condition in b.conditions if condition not in a.conditions),
            lost=tuple(condition for condition in a.conditions if condition not in b.conditions),
            counters=_more_of_counters(a, b),
            effects_gained=tuple(it.effect.name for it in _effects_beyond(b, a)),
            effects_lost=tuple(it.effect.name for it in _effects_beyond(a, b)),
        )
        for a, b in pairs
        if b
        and (
            _HEALTH(a) != _HEALTH(b)
            or _more_of_counters(a, b)
            or _effects_beyond(a, b)
            or _effects_beyond(b, a)
        )
    ]


def _more_of_counters(was: Fighter, would_be: Fighter) -> dict[str, int]:
    more = Counter(would_be.counters)
    more.subtract(was.counters)
    return {name: count for name, count in more.items() if count}


def _effects_beyond(fighter: Fighter, other: Fighter) -> list[ActiveEffect]:
    """Those of a fighter's effects that the other version of him lacks."""
    unmatched, beyond = list(map(_LIKENESS, other.effects)), []
    for active in fighter.effects:
        if _LIKENESS(active) in unmatched:
            unmatched.remove(_LIKENESS(active))
        else:
            beyond.append(active)
    return beyond


def as_commands(reexecution: Reexecution, reason: str) -> list[AnyCommand]:
    """The commands that make the shifts in the fighters as they are now. It is refused if there are none.

    The correction is last, since it may end a turn or the round, and with it some of the effects.
    """
    recording = reexecution.recording
    was = recording.state_before(reexecution.stop.seq if reexecution.stop else None)
    commands: list[AnyCommand] = []
    changes = []
    for shift in shifts(was, reexecution.combat):
        if now := recording.now.play.fighters.get(shift.combatant):
            would_be = reexecution.combat.play.fighters[now.id]
            commands += _effect_commands(was.play.fighters[now.id], would_be, recording.now)
            if (change := _change(shift, was, would_be, now)) != Change(combatant=now.id):
                changes.append(change)
    if not (commands or changes):
        detail = "It makes no difference to HP, conditions, counters or the effects that still last."
        raise Illegal("nothing_to_change", detail, field="apply")
    return [*commands, Correct(reason=reason, items=tuple(changes))] if changes else commands


def _effect_commands(was: Fighter, would_be: Fighter, now: AnyCombat) -> Iterator[AnyCommand]:
    still_on = {active.id for active in now.play.fighters[was.id].effects}
    yield from (EndEffect(effect=it.id) for it in _effects_beyond(was, would_be) if it.id in still_on)
    for active in _effects_beyond(would_be, was):
        if effect := _remainder(active, now):
            yield AddEffect(combatant=was.id, **structs.asdict(effect))


def _remainder(active: ActiveEffect, now: AnyCombat) -> Effect | None:
    """The effect that, put on now, ends when this one does. None if it would be over by now."""
    effect, play = active.effect, now.play
    if (left := active.rounds_left(play.round)) is not None:
        return structs.replace(effect, rounds=left) if left > 0 else None
    if effect.until is None:
        return effect
    if effect.until.combatant not in play.fighters:
        return None
    game = ruleset_of(now.table.ruleset)
    timings = (structs.replace(effect, until=structs.replace(effect.until, next=it)) for it in (False, True))
    return next((it for it in timings if turns.last_round_of(game, play, it) == active.last_round), None)


def _change(shift: Shift, was: AnyCombat, would_be: Fighter, now: Fighter) -> Change:
    """The correction that applies one shift to the fighter as it is `now`.

    Conditions that wounds imply are left to the correction, which goes by the current wounds.
    """
    game, emitter = ruleset_of(was.table.ruleset), EventEmitter(was.copy(), CommandMetadata(GM, ""))
    rewounded = emitter.play.fighters[now.id]
    if shift.wounds or shift.bruises:
        emitter.set_health(rewounded, would_be.wounds, would_be.bruises)
        game.on_health_set(emitter, rewounded, was.play.fighters[now.id])
    settable = game.conditions | SHARED_CONDITIONS
    implied, wanted = settable.intersection(rewounded.conditions), settable.intersection(would_be.conditions)
    wounds = max(0, now.wounds + _more_wounds(was.play.fighters[now.id], would_be, now))
    damage, heal = _amount(wounds - now.wounds), _amount(healing_to(now, wounds))
    changing = bool(damage or heal or shift.bruises)
    # Healing cannot lead from 0 HP to 0 HP, though in some games only the one is fatal.
    survives = game.out_by_wounds(now) == DEAD != game.out_by_wounds(structs.replace(now, wounds=wounds))
    if survives and not heal:
        implied |= {DEAD}
    change = Change(
        combatant=now.id,
        damage=damage,
        heal=heal,
        bruises=_amount(now.bruises + shift.bruises) if shift.bruises else None,
        counters={name: _count(now.counters.get(name, 0), more) for name, more in shift.counters.items()},
        add_conditions=tuple(sorted(it for it in wanted - implied if changing or it not in now.conditions)),
        remove_conditions=tuple(sorted(it for it in implied - wanted if changing or it in now.conditions)),
    )
    return _with_temp_hp(change, now, _amount(now.temp_hp + shift.temp_hp))


def _with_temp_hp(change: Change, now: Fighter, temp_hp: int) -> Change:
    """The change, also setting his temporary HP. Its `damage` is wounds, so these must not take it."""
    if temp_hp and 0 < change.damage <= now.hp:
        return structs.replace(change, damage=0, hp=_amount(now.hp - change.damage), temp_hp=temp_hp)
    temp_hp = 0 if change.damage else temp_hp
    return change if temp_hp == now.temp_hp else structs.replace(change, temp_hp=temp_hp)


def _more_wounds(recorded: Fighter, would_be: Fighter, now: Fighter) -> int:
    """How many more wounds the fighter would have by now. Healing forgets wounds past 0 HP."""
    if recorded.hp == would_be.hp == 0 and (DEAD in recorded.conditions) == (DEAD in would_be.conditions):
        return 0
    if now.wounds < recorded.wounds:
        return min(would_be.wounds, would_be.max_hp) - min(recorded.wounds, recorded.max_hp)
    return would_be.wounds - recorded.wounds


def _count(present: int, more: int) -> int:
    """A counter with `more` added. What has been spent since cannot take it below 0."""
    return min(max(present + more, min(present, 0)), MAX_AMOUNT)


def _amount(points: int) -> int:
    """`points`, clamped to what a recorded command may hold."""
    return min(max(0, points), MAX_AMOUNT)
