"""Warnings about input that is legal but probably not what was meant."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

from msgspec import Struct

from events.log.base import Event
from events.log.play import Corrected, Enrolled, SheetSet
from events.log.table import Commanded
from events.names import one_line, spelled_as
from events.reading import suggestion
from projections.state.combat import Fighter


class InputWarning(Struct, frozen=True, kw_only=True):
    """A warning about input that was accepted but is probably a mistake.

    `code` is stable and `detail` is for a person. `combatant` is null for the options.
    """

    code: Literal["missing_skill", "nothing_to_change"]
    combatant: str | None
    detail: str


def warnings_about(events: Iterable[Event], fighters: Mapping[str, Fighter]) -> tuple[InputWarning, ...]:
    """The warnings for a request's events. Pass only those that the caller may see."""
    warnings: list[InputWarning] = []
    repeated = False  # a re-executed command was warned about when it was first given
    for event in events:
        if isinstance(event, Commanded):
            repeated = event.repeats is not None
        elif repeated:
            continue
        elif isinstance(event, Enrolled | SheetSet) and event.combatant in fighters:
            warnings += missing_skills(fighters[event.combatant])
        elif isinstance(event, Corrected) and not event.changed:
            fighter = fighters.get(event.combatant or "")
            subject = one_line(fighter.name) if fighter else event.combatant or "the options"
            detail = f"The correction changes nothing about {subject}."
            warnings.append(InputWarning(code="nothing_to_change", combatant=event.combatant, detail=detail))
    return tuple(dict.fromkeys(warnings))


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
