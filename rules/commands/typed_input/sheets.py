"""Sheets and options as people give them: a preset, changes on top of it, and weapons by name."""

from collections.abc import Collection
from functools import lru_cache
from typing import TYPE_CHECKING

import msgspec

from events.log.games import codec_of
from events.log.values import Json, Options, Sheet
from events.names import match_key, one_line, spelled_as
from events.reading import read, suggestion
from events.refusal import Malformed, Refusal, within
from projections.game import projection_of
from rules.commands.typed_input.house_rules import respelled_house_rules
from rules.engine.plug_in.presets import Preset

if TYPE_CHECKING:
    from rules.engine.plug_in.game import Game


def merged(base: Json, changes: Json) -> Json:
    """`base` with `changes`: objects are merged key by key, `null` removes a key, and the rest replaces."""
    result = dict(base)
    for key, value in changes.items():
        if value is None:
            result.pop(key, None)
        elif isinstance(value, dict) and isinstance(base.get(key), dict):
            result[key] = merged(base[key], value)
        else:
            result[key] = _without_nulls(value)
    return result


def _without_nulls(value: object) -> object:
    if isinstance(value, list):
        return [_without_nulls(item) for item in value]
    return merged({}, value) if isinstance(value, dict) else value


def as_json(value: object) -> Json:
    plain: Json = msgspec.json.decode(msgspec.json.encode(value))
    return plain


def preset_of(game: "Game", id: str) -> Preset:
    return game.presets.fighters[_preset_id(game.presets.fighters, id, "preset", "preset")]


def read_sheet(game: "Game", base: Json, changes: Json) -> Sheet:
    shape = codec_of(game.name).sheet
    with within("sheet"):
        if isinstance(skills := changes.get("skills"), dict):
            changes = changes | {"skills": _skills(skills, base.get("skills", {}))}
        sheet = merged(base, changes) | _unknown(changes, shape)
        for part in ("weapons", "spells"):
            if isinstance(items := sheet.get(part), list | tuple):
                sheet[part] = [expanded_gear(game, part, item, index) for index, item in enumerate(items)]
        _match_hands(sheet)
        result = read(sheet, shape)
        game.check_sheet(result)
        return result


def sheet_for(name: str, game: "Game", base: Json, changes: Json) -> Sheet:
    """`read_sheet` for the fighter of this name, whom a refusal then names."""
    try:
        return read_sheet(game, base, changes)
    except Refusal as refusal:
        refusal.detail = f"{one_line(name)}'s sheet: {refusal.detail}"
        raise


@lru_cache(maxsize=256)
def sheet_of_preset(game: "Game", id: str) -> Sheet:
    """A preset's sheet. All who have it share one object, so a game's caches need not compare it."""
    return read_sheet(game, preset_of(game, id).sheet, {})


def read_options(game: str, base: Json, changes: Json) -> Options:
    shape = codec_of(game).options
    with within("options"):
        changes = respelled_house_rules(projection_of(game).book, changes)
        return read(merged(base, changes) | _unknown(changes, shape), shape)


def _unknown(changes: Json, shape: type[msgspec.Struct]) -> Json:
    """The fields that `shape` lacks, so that a mistyped one is refused even if it is null."""
    return {key: value for key, value in changes.items() if key not in shape.__struct_fields__}


def _skills(changes: Json, base: Json) -> Json:
    """Changes to skills, each under the spelling that the sheet has for it, if it has one.

    The log does not keep the order of typing, so removals are taken first and then names in sorted order.
    """
    spellings = {match_key(name): name for name in sorted(base, reverse=True)}
    skills = {}
    for typed in sorted(changes, key=lambda it: (changes[it] is not None, str(it))):
        if not isinstance(typed, str):
            raise Malformed("malformed", f"A skill has a name, and `{typed}` is none.", field="skills")
        name = typed if typed in base else spellings.setdefault(match_key(typed), one_line(typed) or typed)
        skills[name] = changes[typed]
    return skills


def expanded_gear(game: "Game", part: str, item: object, index: int) -> object:
    """A weapon or a spell, with a preset weapon's id replaced by its figures."""
    if part == "weapons" and isinstance(item, str):
        id = _preset_id(game.presets.weapons, item, "weapon", f"weapons[{index}]")
        return {"id": id, **game.presets.weapons[id]}
    return _tidied(item)


def _tidied(item: object) -> object:
    """A weapon, a grip or a spell without spaces around its id, and with a fixed damage as text."""
    if not isinstance(item, dict):
        return item
    item = dict(item)
    if isinstance(item.get("id"), str):
        item["id"] = item["id"].strip(" ")
    if type(item.get("damage")) is int:
        item["damage"] = str(item["damage"])
    if isinstance(item.get("grips"), list):
        item["grips"] = [_tidied(grip) for grip in item["grips"]]
    return item


def _match_hands(sheet: Json) -> None:
    """Spell what the hands hold as `weapons` does."""
    if isinstance(weapons := sheet.get("weapons"), list):
        ids = [it["id"] for it in weapons if isinstance(it, dict) and isinstance(it.get("id"), str)]
        for hand in ("main_hand", "off_hand"):
            if isinstance(sheet.get(hand), str):
                sheet[hand] = spelled_as(sheet[hand], ids)


def _preset_id(presets: Collection[str], typed: str, noun: str, field: str) -> str:
    id = spelled_as(typed, presets)
    if id not in presets:
        hint = suggestion(id, presets) or f" There are {', '.join(presets)}."
        raise Malformed("unknown_preset", f"There is no {noun} `{id}`.{hint}", field=field)
    return id
