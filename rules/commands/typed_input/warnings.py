"""Warnings about input that is legal but probably not what was meant."""

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct

from events.log.base import Event
from events.log.commands import AddEffect, Correct, Join, Open
from events.log.play import Aliased, Corrected, Enrolled, SheetSet
from events.log.table import Commanded
from events.names import holds_name, one_line, spelled_as
from events.reading import suggestion
from projections.state.combat import AnyCombat, Fighter
from projections.state.effects import purpose_key
from rules.engine.plug_in.game import Game, ruleset_of

USUAL_PURPOSES = frozenset(("attack", "defence", "damage", "healing", "initiative", "check"))


class InputWarning(Struct, frozen=True, kw_only=True):
    """A warning about input that was accepted but is probably a mistake.

    `code` is stable and `detail` is for a person. `combatant` is null for the options.
    """

    code: Literal["missing_skill", "nothing_to_change", "true_name_shown", "unknown_purpose"]
    combatant: str | None
    detail: str


def warnings_about(events: Iterable[Event], combat: AnyCombat) -> tuple[InputWarning, ...]:
    """The warnings for a request's events. Pass only those that the caller may see."""
    warnings: list[InputWarning] = []
    fighters = combat.play.fighters
    repeated = False  # a re-executed command was warned about when it was first given
    naming = False  # whether the command is one that can give an alias
    for event in events:
        if isinstance(event, Commanded):
            repeated = event.repeats is not None
            naming = isinstance(event.input, Open | Join | Correct)
            if isinstance(given := event.input, AddEffect) and given.combatant in fighters and not repeated:
                game = ruleset_of(combat.table.ruleset)
                warnings += _unknown_purposes(game, fighters[given.combatant], given.applies_to)
        elif repeated:
            continue
        elif isinstance(event, Enrolled | SheetSet) and event.combatant in fighters:
            warnings += missing_skills(fighters[event.combatant])
        elif isinstance(event, Aliased) and naming and event.combatant in fighters:
            warnings += _giveaways(fighters[event.combatant])
        elif isinstance(event, Corrected) and not event.changed:
            fighter = fighters.get(event.combatant or "")
            subject = one_line(fighter.name) if fighter else event.combatant or "the options"
            detail = f"The correction changes nothing about {subject}."
            warnings.append(InputWarning(code="nothing_to_change", combatant=event.combatant, detail=detail))
    return tuple(dict.fromkeys(warnings))


def _unknown_purposes(game: Game, fighter: Fighter, applies_to: Iterable[str]) -> Iterator[InputWarning]:
    """A warning for each name in an effect's `applies_to` that none of the game's rolls has for him."""
    skills = (*fighter.sheet.rated_skills(), *(skill for _, skill in fighter.sheet.skills_needed()))
    purposes = sorted(USUAL_PURPOSES | game.purposes)
    known = set(map(purpose_key, (*purposes, *skills)))
    for name in applies_to:
        if purpose_key(name) not in known:
            advice = suggestion(name, (*purposes, *skills)) or f" The purposes are: {', '.join(purposes)}."
            detail = (
                f"`{one_line(name)}` is no roll's purpose, nor a skill of {one_line(fighter.name)}'s. "
                f"It picks out free rolls with that label.{advice}"
            )
            yield InputWarning(code="unknown_purpose", combatant=fighter.id, detail=detail)


def _giveaways(fighter: Fighter) -> Iterator[InputWarning]:
    """A warning for each field that other sides see, and that holds the name which an alias is to hide."""
    for field, text in (("id", fighter.id), ("external_id", fighter.external_id), ("side", fighter.side)):
        if holds_name(text or "", fighter.true_name or ""):
            detail = f"Other sides see the `{field}` of {one_line(fighter.name)}, and it holds the true name."
            yield InputWarning(code="true_name_shown", combatant=fighter.id, detail=detail)


def missing_skills(fighter: Fighter) -> Iterator[InputWarning]:
    """A warning for each weapon or spell whose skill is not on the fighter's sheet."""
    skills = fighter.sheet.rated_skills()
    for id, skill in fighter.sheet.skills_needed():
        if spelled_as(skill, skills) not in skills:
            detail = (
                f"{one_line(fighter.name)}'s `{id}` uses the skill `{one_line(skill)}`, which is not on the "
                f"sheet and counts as 0.{suggestion(skill, skills)}"
            )
            yield InputWarning(code="missing_skill", combatant=fighter.id, detail=detail)
