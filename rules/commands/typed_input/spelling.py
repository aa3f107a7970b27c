"""Normalises the names in a command to the spelling that the fight already uses.

This happens once, before a command is decided and recorded. So the rules compare names exactly, and nothing
that is stored is ever respelled.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from events.log import commands as c
from events.log.values import Maneuver, Sheet
from events.names import one_line, spelled_as
from events.refusal import Malformed, within
from projections.state.combat import AnyCombat

_UNNAMED = c.Encounter(ruleset="").name


def respelled(command: c.AnyCommand, combat: AnyCombat, *, repeated: bool = False) -> c.AnyCommand:
    """The command with its names normalised.

    A `repeated` command comes from the log, so its sides stay as they were recorded.
    """
    match command:
        case c.Declare():
            return respelled_declarations(command, combat)
        case c.Join() if not repeated:
            return replace(command, combatant=_entrant(command.combatant, sides_of(combat)))
        case c.Correct() if not repeated:
            return replace(command, items=tuple(_changes(command.items, sides_of(combat))))
        case c.FileCharacters():
            return replace(command, items=tuple(_filings(command.items, sides_of(combat))))
        case c.Close(winner=str(winner)):
            return replace(command, winner=spelled_as(winner, sides_of(combat)) or None)
        case c.Fork():
            return replace(command, name=optional_name(command.name))
        case c.AddSeat(name=name) | c.Retitle(name=name) | c.ChangeSeat(name=str(name)):
            return replace(command, name=required_name(name, "name"))
    return command


def respelled_opening(command: c.Open) -> c.Open:
    """The `Open` command with the names of the combat, its combatants and its sides normalised."""
    encounter = command.encounter
    # The sides of a fight that follows another were settled against that fight's.
    sides = [entrant.side for entrant in encounter.combatants] if command.after else []
    combatants = tuple(respelled_entrants(encounter.combatants, sides))
    name = one_line(encounter.name) or _UNNAMED
    return replace(command, encounter=replace(encounter, name=name, combatants=combatants))


def respelled_entrants(entrants: Iterable[c.Entrant], sides: list[str]) -> Iterator[c.Entrant]:
    """The entrants with their names and sides normalised. New sides are added to `sides`."""
    for index, entrant in enumerate(entrants):
        with within(f"combatants[{index}]"):
            yield _entrant(entrant, sides)


def respelled_declarations(command: c.Declare, combat: AnyCombat) -> c.Declare:
    items = []
    for item in command.items:
        if item.maneuvers and (fighter := combat.play.fighters.get(item.combatant)):
            item = replace(item, maneuvers=respelled_maneuvers(item.maneuvers, fighter.sheet))
        items.append(item)
    return c.Declare(items=tuple(items))


def respelled_maneuvers(maneuvers: Iterable[Maneuver], sheet: Sheet) -> tuple[Any, ...]:
    """The maneuvers with their weapons, skills and so on spelled as on this sheet."""
    spelled = []
    for maneuver in maneuvers:
        for field in maneuver.sheet_fields:
            typed = getattr(maneuver, field, None)
            if typed and (name := spelled_as(typed, sheet.names(field))) != typed:
                maneuver = replace(maneuver, **{field: name or typed})
        spelled.append(maneuver)
    return tuple(spelled)


def sides_of(combat: AnyCombat) -> list[str]:
    return list(dict.fromkeys(fighter.side for fighter in combat.play.fighters.values()))


def optional_name(typed: str | None) -> str | None:
    return one_line(typed or "") or None


def required_name(typed: str, field: str) -> str:
    if name := one_line(typed):
        return name
    raise Malformed("malformed", f"The `{field}` is blank.", field=field)


def _entrant(entrant: c.Entrant, sides: list[str]) -> c.Entrant:
    name, side = optional_name(entrant.name), _side(entrant.side, sides)
    alias = entrant.shown_as and required_name(entrant.shown_as, "shown_as")
    return replace(entrant, name=name, side=side, shown_as=alias)


def _filings(filings: Iterable[c.Filing], sides: list[str]) -> Iterator[c.Filing]:
    for index, filing in enumerate(filings):
        with within(f"items[{index}]"):
            entrant = _entrant(filing.combatant, sides)
        yield replace(filing, combatant=entrant)


def _changes(changes: Iterable[c.Change], sides: list[str]) -> Iterator[c.Change]:
    for index, change in enumerate(changes):
        with within(f"items[{index}]"):
            side = change.side and _side(change.side, sides)
            alias = change.shown_as
            if isinstance(alias, str):
                alias = required_name(alias, "shown_as")
        yield replace(change, name=optional_name(change.name), side=side, shown_as=alias)


def _side(typed: str, sides: list[str]) -> str:
    side = spelled_as(typed, sides)
    if side not in sides:
        sides.append(required_name(side, "side"))
    return side
