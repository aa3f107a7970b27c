"""Sheets and options as people give them: a preset, changes on top of it, and weapons by name."""

from functools import cache
from typing import Any

import msgspec

from events.games import vocabulary_of
from events.reading import read, suggestion
from events.refusal import Malformed, within
from events.values import Json, Options, Sheet
from rules.ruleset import AnyRuleset, Preset


def merged(base: Json, changes: Json) -> Json:
    """Objects are merged field by field; lists and all else are replaced."""
    return base | {
        key: merged(base[key], value)
        if isinstance(value, dict) and isinstance(base.get(key), dict)
        else value
        for key, value in changes.items()
    }


def as_json(value: object) -> Json:
    plain: Json = msgspec.json.decode(msgspec.json.encode(value))
    return plain


def preset_of(game: AnyRuleset, id: str) -> Preset:
    preset: Preset = _look_up(game.presets.fighters, id, "preset", "preset")
    return preset


def read_sheet(game: AnyRuleset, base: Json, changes: Json) -> Sheet:
    sheet = merged(base, changes)
    with within("sheet"):
        if isinstance(weapons := sheet.get("weapons"), list):
            sheet["weapons"] = [_weapon(game, weapon, index) for index, weapon in enumerate(weapons)]
        return read(sheet, vocabulary_of(game.name).sheet)


@cache
def sheet_of_preset(game: AnyRuleset, id: str) -> Sheet:
    """One for all who have it, so that a game's cache of choices knows it without comparing it."""
    return read_sheet(game, preset_of(game, id).sheet, {})


def read_options(game: str, base: Json, changes: Json) -> Options:
    with within("options"):
        return read(base | changes, vocabulary_of(game).options)


def _weapon(game: AnyRuleset, weapon: object, index: int) -> object:
    if not isinstance(weapon, str):
        return weapon
    return {"id": weapon, **_look_up(game.presets.weapons, weapon, "weapon", f"weapons[{index}]")}


def _look_up(presets: dict[str, Any], id: str, noun: str, field: str) -> Any:
    if id not in presets:
        hint = suggestion(id, presets) or f" There are {', '.join(presets)}."
        raise Malformed("unknown_preset", f"There is no {noun} `{id}`.{hint}", field=field)
    return presets[id]
