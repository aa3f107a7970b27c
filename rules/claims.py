"""Favourable `situation` claims, which the game master may want to hear before they count."""

from collections.abc import Collection, Iterator

from msgspec import structs

from events.values import Maneuver, Situation


def _claimed(maneuver: Maneuver) -> Iterator[structs.FieldInfo]:
    situation: Situation | None = getattr(maneuver, "situation", None)
    if situation is not None:
        for field in structs.fields(situation):
            if field.name in situation.favourable and getattr(situation, field.name) != field.default:
                yield field


def claims_in(maneuvers: tuple[Maneuver, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(field.encode_name for maneuver in maneuvers for field in _claimed(maneuver)))


def strike(maneuver: Maneuver, claims: Collection[str]) -> Maneuver:
    struck = {field.name: field.default for field in _claimed(maneuver) if field.encode_name in claims}
    if not struck:
        return maneuver
    return structs.replace(maneuver, situation=structs.replace(getattr(maneuver, "situation"), **struck))  # noqa: B009
