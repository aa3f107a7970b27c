"""Favourable claims such as surprise or cover, which the game master may want to hear first."""

from collections.abc import Collection, Iterator
from typing import TypeVar

from msgspec import structs

from events.log.values import Maneuver, Situation

Claiming = TypeVar("Claiming", Maneuver, Situation)


def claims_in(maneuvers: tuple[Maneuver, ...]) -> tuple[str, ...]:
    """The names of the claims that the maneuvers and their situations make, each once."""
    parts = (part for maneuver in maneuvers for part in (maneuver, _situation_of(maneuver)) if part)
    return tuple(dict.fromkeys(field.encode_name for part in parts for field in _claimed(part)))


def strike(maneuver: Maneuver, claims: Collection[str]) -> Maneuver:
    """The maneuver without the named claims."""
    if situation := _situation_of(maneuver):
        maneuver = structs.replace(maneuver, situation=_without(situation, claims))
    return _without(maneuver, claims)


def _situation_of(maneuver: Maneuver) -> Situation | None:
    return getattr(maneuver, "situation", None)


def _claimed(part: Maneuver | Situation) -> Iterator[structs.FieldInfo]:
    for field in structs.fields(part):
        if field.name in part.favourable and getattr(part, field.name) != field.default:
            yield field


def _without(part: Claiming, claims: Collection[str]) -> Claiming:
    struck = {field.name: field.default for field in _claimed(part) if field.encode_name in claims}
    return structs.replace(part, **struck)
