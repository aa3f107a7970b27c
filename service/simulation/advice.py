"""What to write instead. A program reads the API's schema; a person at a file needs to be told."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from msgspec import inspect

from events.games import GAMES, vocabulary_of
from events.reading import fields_of
from events.refusal import Refusal
from projections.state import AnyCombat
from rules.ruleset import ruleset_of
from rules.sheets import as_json

_GUESS = re.compile(r" Did you mean `[^`]*`\?$")
_MISMATCH = re.compile(r"Expected `(\w+)[^`]*`, got `(\w+)`\.")
_ALIKE = 0.75  # a sheet may have any skill, so only a near miss is taken for a typo


def advised(refusal: Refusal, shape: type, ruleset: object) -> str:
    """The detail of a refusal to read `shape`, with a way out if there is one."""
    detail, path = refusal.detail, re.sub(r"\[[^]]*\]", "", refusal.field or "").split(".")
    parts: dict[str, inspect.Type] = {}
    if isinstance(ruleset, str) and ruleset in GAMES:
        words = vocabulary_of(ruleset)
        parts = {"sheet": inspect.type_info(words.sheet), "options": inspect.type_info(words.options)}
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
        return f"{detail} {_retyping(mismatch[1], mismatch[2], fields_of(here))}".rstrip()
    return detail


def _retyping(expected: str, got: str, fields: dict[str, inspect.Type]) -> str:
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
            return "Write true or false, with no quotes."
        case "array", _:
            return "Write a list: [a, b]."
        case "object", _ if fields:
            return f"Its fields are {', '.join(fields)}."
    return ""


def doubts(combat: AnyCombat) -> Iterator[str]:
    """A mistyped skill is legal, and would leave the real one as it was without a word."""
    presets = ruleset_of(combat.table.ruleset).presets
    usual = {skill for preset in presets.fighters.values() for skill in preset.sheet.get("skills", ())}
    usual |= {weapon["skill"] for weapon in presets.weapons.values() if "skill" in weapon}
    for fighter in combat.play.fighters.values():
        sheet = as_json(fighter.sheet)
        # A weapon or a spell of his own may name any skill.
        gear = (it for part in sheet.values() if isinstance(part, list) for it in part)
        known = usual | {it["skill"] for it in gear if isinstance(it, dict) and it.get("skill")}
        for skill in sheet.get("skills", ()):
            if skill not in known and (close := get_close_matches(skill.lower(), sorted(known), 1, _ALIKE)):
                yield f"`{fighter.id}` has the unknown skill `{skill}`. Did you mean `{close[0]}`?"
