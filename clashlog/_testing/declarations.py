"""Random declarations, made from nothing but what a prompt lists."""

from collections.abc import Sequence
from math import cos, hypot, sin, tau
from random import Random
from typing import Any

from msgspec import structs

from events.log.values import Json, Position, tag_of, target_of
from projections.views.shapes import Input, Legal
from rules.commands.typed_input.sheets import as_json

MAX_MANEUVERS = 5  # after which no more are combined


def example_against(entry: Legal, target: str) -> tuple[Any, ...]:
    """The entry's example with another target, for its own maneuver and any other that had one."""
    return tuple(
        structs.replace(m, target=target) if tag_of(m) == entry.type or target_of(m) else m
        for m in entry.example
    )


def point_near(random: Random, x: float, y: float, metres: float) -> Json:
    angle, length = random.uniform(0, tau), random.uniform(0, metres * 0.99)
    return {"x": round(x + length * cos(angle), 2), "y": round(y + length * sin(angle), 2)}


class RandomDeclarer:
    """Makes up declarations for a fighter who stands at `position`. The rules may well refuse them."""

    def __init__(self, random: Random, position: Position | None) -> None:
        self._random, self._position = random, position

    def declaration(self, entry: Legal, legal: Sequence[Legal]) -> list[Json]:
        """The entry's maneuver with random fields, and perhaps others that it combines with."""
        random = self._random
        # Some rules show only when fighters keep at the same foe.
        target = random.choice(entry.targets[: random.choice((1, 1, None, None))]) if entry.targets else ""
        maneuvers = self._varied_example(entry, target)
        partners = [other for other in legal if other.type in entry.combines_with]
        while partners and len(maneuvers) < MAX_MANEUVERS and random.random() < 0.4:
            partner = random.choice(partners)
            if partner.targets and (target not in partner.targets or random.random() < 0.3):
                target = random.choice(partner.targets)
            maneuvers += [m for m in self._varied_example(partner, target) if m["type"] == partner.type]
        return maneuvers

    def _varied_example(self, entry: Legal, target: str) -> list[Json]:
        example = map(as_json, example_against(entry, target) if entry.targets else entry.example)
        return [self._varied(entry, m) if m["type"] == entry.type else m for m in example]

    def _varied(self, entry: Legal, maneuver: Json) -> Json:
        random = self._random
        if not entry.target_required and random.random() < 0.3:
            maneuver.pop("target", None)
        if entry.weapons and random.random() < 0.3:
            maneuver["weapon"] = random.choice(entry.weapons)
        for field in entry.fields:
            if field.required or random.random() < (0.8 if field.kind == "position" else 0.25):
                maneuver = _with_field(maneuver, field.name, self._value_for(field))
        return maneuver

    def _value_for(self, field: Input) -> object:
        random = self._random
        match field.kind:
            case "flag":
                return True
            case "choice":
                return random.choice(field.choices)
            case "choices":
                count = min(int(field.most or len(field.choices)), len(field.choices))
                return random.sample(field.choices, random.randint(1, count))
            case "number":
                most = 10 if field.most is None else field.most
                if field.required and random.random() < 0.1:
                    return int(most) + 1  # one too many, for the rules to refuse
                return min(int(most), 1 + int(most * random.random() ** 4))
            case "position":
                return self._step_towards_the_middle(field.most or 2)
        return "something daring"

    def _step_towards_the_middle(self, metres: float) -> Json:
        """Left to wander, fighters would drift apart and never meet."""
        here = self._position or Position(0, 0)
        steps = [point_near(self._random, here.x, here.y, min(metres, 3)) for _ in range(4)]
        return min(steps, key=lambda point: hypot(point["x"], point["y"]))


def _with_field(maneuver: Json, name: str, value: object) -> Json:
    """The maneuver with one field set. A name such as `situation.surprise` is that of a nested field."""
    outer, _, inner = name.partition(".")
    return {**maneuver, outer: {**maneuver.get(outer, {}), inner: value} if inner else value}
