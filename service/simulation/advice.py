"""Hints and warnings for a person who writes an encounter file by hand, without the API's schema."""

import re
from collections.abc import Iterator

from msgspec import inspect

from events.names import spelled_as
from events.reading import fields_of, suggestion
from events.refusal import Refusal
from projections.state.combat import AnyCombat
from rules.commands.typed_input.sheets import as_json
from rules.engine.plug_in.game import ruleset_of
from service.simulation.coercion import game_parts

_GUESS = re.compile(r" Did you mean `[^`]*`\?$")
_MISMATCH = re.compile(r"Expected `(\w+)[^`]*`, got `(\w+)`\.")


def detail_with_hint(refusal: Refusal, shape: type, ruleset: object) -> str:
    """The detail of a refusal to read `shape`, with a way out if there is one."""
    detail, path = refusal.detail, re.sub(r"\[[^]]*\]", "", refusal.field or "").split(".")
    parts = game_parts(ruleset)
    around: dict[str, inspect.Type] = {}
    here: inspect.Type | None = inspect.type_info(shape)
    for name in path:
        around = fields_of(here)
        here = parts.get(name, around[name]) if name in around else None

    if "unknown field" in detail:
        for part in parts.keys() & around.keys():
            if path[-1] in fields_of(parts[part]):
                return f"{_GUESS.sub('', detail)} It belongs in `{part}`."
        return f"{detail} The fields are {', '.join(around)}." if around else detail
    if mismatch := _MISMATCH.fullmatch(detail):  # with more after it, it has its hint already
        return f"{detail} {_type_hint(mismatch[1], mismatch[2], fields_of(here))}".rstrip()
    return detail


def _type_hint(expected: str, got: str, fields: dict[str, inspect.Type]) -> str:
    match expected, got:
        case _, "null":
            return "Give it a value, or leave it out."
        case "str", "bool" | "int" | "float":
            return "Put it in quotes."
        case "int", "float":
            return "Write a whole number."
        case "int" | "float", "str":
            return "Write a plain number, with no quotes or unit."
        case "bool", _:
            return "Write true or false, or yes or no."
        case "array", _:
            return "Write a list: [a, b]."
        case "object", _ if fields:
            return f"Its fields are {', '.join(fields)}."
    return ""


def skill_warnings(combat: AnyCombat) -> Iterator[str]:
    """A warning for each skill that looks mistyped. It is legal, but would leave the real one unchanged."""
    presets = ruleset_of(combat.table.ruleset).presets
    usual = {skill for preset in presets.fighters.values() for skill in preset.sheet.get("skills", ())}
    usual |= {weapon["skill"] for weapon in presets.weapons.values() if "skill" in weapon}
    for fighter in combat.play.fighters.values():
        # A weapon or a spell of his own may name any skill.
        known = sorted(usual | {skill for _, skill in fighter.sheet.skills_needed()})
        for skill in as_json(fighter.sheet).get("skills", ()):
            if spelled_as(skill, known) not in known and (hint := suggestion(skill, known)):
                yield f"`{fighter.id}` has the unknown skill `{skill}`.{hint}"
