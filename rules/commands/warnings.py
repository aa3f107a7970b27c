"""Warnings about input that is legal but probably not what was meant."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

from msgspec import Struct

from events.log.base import Event
from events.log.commands import Correct, Join, Open
from events.log.play import Aliased, Corrected, Enrolled, SheetSet
from events.log.table import Commanded
from events.names import match_key, one_line, spelled_as
from events.reading import suggestion
from projections.state.combat import Fighter


class InputWarning(Struct, frozen=True, kw_only=True):
    """A warning about input that was accepted but is probably a mistake.

    `code` is stable and `detail` is for a person. `combatant` is null for the options.
    """

    code: Literal["missing_skill", "nothing_to_change", "true_name_shown"]
    combatant: str | None
    detail: str


def warnings_about(events: Iterable[Event], fighters: Mapping[str, Fighter]) -> tuple[InputWarning, ...]:
    """The warnings for a request's events. Pass only those that the caller may see."""
    warnings: list[InputWarning] = []
    repeated = False  # a re-executed command was warned about when it was first given
    naming = False  # whether the command is one that can give an alias
    for event in events:
        if isinstance(event, Commanded):
            repeated = event.repeats is not None
            naming = isinstance(event.input, Open | Join | Correct)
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


def _giveaways(fighter: Fighter) -> Iterator[InputWarning]:
    """A warning for each field that other sides see, and that holds the name which an alias is to hide."""
    secret = _letters(fighter.true_name or "")
    for field, text in (("id", fighter.id), ("external_id", fighter.external_id), ("side", fighter.side)):
        if len(secret) > 1 and secret in _letters(text or ""):
            detail = f"Other sides see the `{field}` of {one_line(fighter.name)}, and it holds the true name."
            yield InputWarning(code="true_name_shown", combatant=fighter.id, detail=detail)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, match_key(text)))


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
