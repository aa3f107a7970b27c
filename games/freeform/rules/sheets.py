"""Finds the mistakes in a sheet when it is given, so that no expression can fail in a fight (F01)."""

from collections.abc import Collection, Iterator
from difflib import get_close_matches

from msgspec import structs

from clashlog.game import AgainstRule, DiceError, Spellings, dice_names
from games.freeform.state import Character, Emitter
from games.freeform.types.sheet import Action, Aftereffect, Formula, FreeformSheet

# These bound the work of trying each `against` on each sheet.
MAX_STATS = 300
MAX_READINGS = 50

# A field of an action, and the one without which it would do nothing.
_DEPENDS_ON = (
    *((field, "roll") for field in ("against", "needs", "succeeds", "ties", "critical", "fumble_on")),
    *((field, needed) for field in ("on_miss", "adds_margin") for needed in ("roll", "damage")),
)
_PURPOSES = ("attack", "defence", "defense", "damage", "healing", "initiative", "check")
_BLANK = Action(id="blank")


def check_sheet(sheet: FreeformSheet) -> None:
    """Refuse a sheet that is wrong in itself."""
    if sum(len(it) if isinstance(it, dict) else 1 for it in sheet.stats.values()) > MAX_STATS:
        raise _mistake("stats", f"A sheet holds at most {MAX_STATS} stats.")
    _check_formula(sheet, sheet.initiative, "initiative")
    _check_formula(sheet, sheet.soak, "soak")
    ids = [Spellings.key(action.id) for action in sheet.actions]
    for index, action in enumerate(sheet.actions):
        path = f"actions[{index}]"
        if ids.index(ids[index]) < index:
            raise _mistake(f"{path}.id", f"Another action has the id `{action.id}`.")
        _check_fields(action, path)
        for field, formula in _own_formulas(action):
            _check_formula(sheet, formula, f"{path}.{field}")
        _check_naturals(sheet, action, path)
        if action.against is not None:
            _check_against(sheet, action.against, f"{path}.against")
        if action.effect:
            _check_effect(action.effect, f"{path}.effect")


def on_sheet_set(emitter: Emitter, fighter: Character, changed: Collection[str] | None) -> None:
    """Refuse a sheet that does not fit those of the others, and set the counters that it names."""
    _check_among(fighter, [it for it in emitter.play.fighters.values() if it is not fighter])
    if fighter.sheet.counters and (changed is None or "counters" in changed):
        counters = {fighter.counter(name)[0]: number for name, number in fighter.sheet.counters.items()}
        emitter.set_counters(fighter, counters)


def current_sheet(fighter: Character) -> FreeformSheet:
    """His sheet, with its counters as they now stand."""
    counters = {name: max(0, fighter.counter(name)[1]) for name in fighter.sheet.counters}
    return structs.replace(fighter.sheet, counters=counters)


def _check_among(fighter: Character, others: list[Character]) -> None:
    """Refuse unless his sheet can be read by every other's `against`, and theirs by his."""
    readers: dict[str, list[tuple[Character, int]]] = {}
    for other in others:
        for formula, index in _readings(other).items():
            readers.setdefault(formula, []).append((other, index))
    own = _readings(fighter)
    if len(readers.keys() | own.keys()) > MAX_READINGS:
        detail = f"With {fighter.name}'s, more than {MAX_READINGS} different `against` would read the sheets."
        raise _mistake("sheet.actions", f"{detail} Write those that mean the same in the same way.")
    for formula, index in own.items():
        # What another already reads has been tried on every sheet but his own.
        for target in [readers[formula][0][0]] if formula in readers else others:
            _check_reading(fighter, index, target, f"sheet.actions[{index}].against")
    for (actor, index), *_ in readers.values():
        _check_reading(actor, index, fighter, "sheet.stats")


def _readings(fighter: Character) -> dict[str, int]:
    """Each `against` of his that reads a target's sheet, with the place of an action that has it."""
    againsts = (str(action.against or 0) for action in fighter.sheet.actions)
    return {formula: index for index, formula in enumerate(againsts) if dice_names(formula)}


def _check_reading(actor: Character, index: int, target: Character, field: str) -> None:
    action = actor.sheet.actions[index]
    try:
        target.sheet.dice(action.against or 0)
    except DiceError as error:
        rolled = f"{actor.name}'s `{action.id}` is rolled against `{action.against}`"
        unread = f"{rolled}, which cannot be read on {target.name}'s sheet."
        advice = f"Give {target.name} the stats that it needs, or change the action:"
        raise _mistake(field, f"{unread} {advice} {error.reason}") from None


def _mistake(field: str, detail: str) -> AgainstRule:
    return AgainstRule("F01", detail, field)


def _own_formulas(action: Action) -> Iterator[tuple[str, Formula]]:
    each_round = action.effect and action.effect.each_round
    formulas = {
        "roll": action.roll,
        "needs": action.needs,
        "damage": action.damage,
        "heal": action.heal,
        "critical.damage": action.critical.damage if action.critical else None,
        "effect.each_round.damage": each_round.damage if each_round else None,
        "effect.each_round.heal": each_round.heal if each_round else None,
    }
    return ((field, formula) for field, formula in formulas.items() if formula is not None)


def _check_formula(sheet: FreeformSheet, formula: Formula, field: str) -> None:
    try:
        sheet.dice(formula)
    except DiceError as error:
        raise _mistake(field, str(error)) from None


def _check_against(sheet: FreeformSheet, formula: Formula, field: str) -> None:
    """Its names are a target's, so one that has any is only parsed here."""
    try:
        if not dice_names(str(formula)):
            sheet.dice(formula)
    except DiceError as error:
        raise _mistake(field, str(error)) from None


def _check_fields(action: Action, path: str) -> None:
    for field, needed in _DEPENDS_ON:
        if getattr(action, field) != getattr(_BLANK, field) and getattr(action, needed) is None:
            raise _mistake(f"{path}.{field}", f"`{action.id}` has `{field}`, so it needs a `{needed}`.")
    if action.roll is not None and (action.against is None) == (action.needs is None):
        advice = "either `against`, which reads the target's sheet, or `needs`, which reads the actor's"
        raise _mistake(f"{path}.against", f"The `roll` of `{action.id}` takes {advice}.")
    if action.damage is None and action.critical_damage is not None:
        raise _mistake(f"{path}.damage", f"`{action.id}` has damage for a critical, but none for a hit.")


def _check_naturals(sheet: FreeformSheet, action: Action, path: str) -> None:
    if action.roll is None:
        return
    roll, critical_on = sheet.dice(action.roll), action.critical.on if action.critical else ()
    for field, naturals in (("critical.on", critical_on), ("fumble_on", action.fumble_on)):
        for natural in naturals:
            if not roll.main_die:
                raise _mistake(f"{path}.{field}", f"`{roll}` has no die that could show {natural}.")
            if natural not in roll.main_die.naturals:
                raise _mistake(f"{path}.{field}", f"The {roll.main_die} of `{roll}` never shows {natural}.")
    if both := set(critical_on).intersection(action.fumble_on):
        raise _mistake(f"{path}.fumble_on", f"{min(both)} cannot be both a critical and a fumble.")


def _check_effect(effect: Aftereffect, path: str) -> None:
    if not effect.name.strip():
        raise _mistake(f"{path}.name", "The effect's `name` is blank.")
    if effect.rounds and effect.until:
        raise _mistake(f"{path}.until", "An effect lasts for `rounds` or `until` a turn, not both.")
    if effect.applies_to and not effect.modifier:
        raise _mistake(f"{path}.modifier", "An effect with `applies_to` needs a `modifier`.")
    for index, name in enumerate(effect.applies_to):
        # Any other name may be a free roll's label, so only a near miss is a mistake.
        close = get_close_matches(key := Spellings.key(name), _PURPOSES, n=1, cutoff=0.8)
        if close and key not in _PURPOSES:
            raise _mistake(f"{path}.applies_to[{index}]", f"`{name}` is no roll. Did you mean `{close[0]}`?")
