"""Checks a declaration against a list of `Legal` offers, for a game that has no `check` of its own."""

from collections.abc import Sequence
from typing import Any

from msgspec import structs

from events.log.values import Maneuver, target_of
from events.refusal import AgainstRule, Illegal, Refusal, within
from projections.state.combat import Fighter
from projections.views.shapes import Input, Legal


def cost_as_offered(fighter: Fighter, maneuvers: Sequence[Maneuver], offers: Sequence[Legal]) -> int:
    """The sum of the maneuvers' costs. Refuses any that no offer covers."""
    if offers and not maneuvers:
        raise Illegal("against_the_rules", f"{fighter.name} must declare a maneuver.", field="maneuvers")
    cost = 0
    for index, maneuver in enumerate(maneuvers):
        beside = [other.tag() for other in (*maneuvers[:index], *maneuvers[index + 1 :])]
        with within(f"maneuvers[{index}]"):
            cost += _offer_for(fighter, maneuver, beside, offers).cost
    return cost


def _offer_for(fighter: Fighter, maneuver: Maneuver, beside: list[str], offers: Sequence[Legal]) -> Legal:
    """The first offer that covers the maneuver. One type may be offered more than once."""
    refusals: list[Refusal] = []
    for offer in offers:
        if offer.type == maneuver.tag():
            try:
                _check_company(offer, beside)
                _check_fields(offer, fighter, maneuver)
            except AgainstRule as refusal:
                refusals.append(refusal)
            else:
                return offer
    detail = f"{fighter.name} cannot declare `{maneuver.tag()}` now."
    raise refusals[0] if refusals else Illegal("against_the_rules", detail, field="type")


def _check_company(offer: Legal, beside: list[str]) -> None:
    for other in beside:
        if other not in offer.combines_with and other not in offer.needs:
            raise AgainstRule(offer.rule, f"`{offer.type}` cannot be declared with `{other}`.", "type")
    if not offer.alone and not set(offer.needs or beside).intersection(beside):
        needed = " or ".join(f"`{it}`" for it in offer.needs) or "another maneuver"
        raise AgainstRule(offer.rule, f"`{offer.type}` needs {needed} beside it.", "type")


def _check_fields(offer: Legal, fighter: Fighter, maneuver: Maneuver) -> None:
    target, weapon = target_of(maneuver), getattr(maneuver, "weapon", None)
    if target is None and offer.target_required:
        raise AgainstRule(offer.rule, f"`{offer.type}` needs a target.", "target")
    if target is not None and target not in offer.targets:
        raise AgainstRule(offer.rule, f"`{target}` is no target for `{offer.type}` now.", "target")
    if weapon is not None and weapon not in offer.weapons:
        raise AgainstRule(offer.rule, f"{fighter.name} cannot use `{weapon}` for `{offer.type}`.", "weapon")
    for field in offer.fields:
        if fault := _fault_in(field, _value_at(maneuver, field.name), fighter):
            raise AgainstRule(offer.rule, f"`{field.name}` {fault}.", field.name)


def _value_at(part: Any, path: str) -> Any:
    """The value at a path of JSON names, such as `situation.surprise`."""
    for name in path.split("."):
        if part is not None:
            part = getattr(part, {it.encode_name: it.name for it in structs.fields(part)}[name])
    return part


def _fault_in(field: Input, value: Any, fighter: Fighter) -> str | None:
    if value is None:
        return "is required" if field.required else None
    if field.choices and not set(value if field.kind == "choices" else [value]).issubset(field.choices):
        return f"must be among {', '.join(map(str, field.choices))}"
    if field.most is None:
        return None
    if field.kind == "number" and value > field.most:
        return f"is at most {field.most:g}"
    if field.kind == "choices" and len(value) > field.most:
        return f"takes at most {field.most:g} choices"
    if (
        field.kind == "position"
        and fighter.position
        and fighter.measure(fighter.position, value) > field.most
    ):
        return f"is at most {field.most:g} m away"
    return None
