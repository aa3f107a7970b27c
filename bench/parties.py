"""Mixed parties, drawn by lot from a game's presets and then varied, so that few fighters share a sheet.

The released version accepts them too, in the games that it has.
"""

from random import Random
from typing import Any

from rules.engine.plug_in.game import ruleset_of

Json = dict[str, Any]

GAMES = ("malleus", "rogues", "freeform")
RELEASED_GAMES = GAMES[:2]
_WOUNDED = 0.3  # the share who start hurt
_APART = 6  # metres from each side's line to the middle of the map


def fighter(game: str, rng: Random) -> Json:
    """A combatant without an id or a side: a preset with other skills and HP, and at times a wound."""
    id, preset = rng.choice(list(ruleset_of(game).presets.fighters.items()))
    sheet: Json = {}
    if "skills" in preset.sheet:
        sheet["skills"] = {name: max(1, n + rng.randint(-1, 1)) for name, n in preset.sheet["skills"].items()}
    if "hp" in preset.sheet:
        sheet["hp"] = preset.sheet["hp"] + rng.randint(-2, 4)
    return {"preset": id, "sheet": sheet, "wounds": rng.randint(1, 2) if rng.random() < _WOUNDED else 0}


def party(game: str, size: int, rng: Random) -> list[Json]:
    """That many fighters, each drawn anew."""
    return [fighter(game, rng) for _ in range(size)]


def encounter(game: str, west: list[Json], east: list[Json], *, on_map: bool = False) -> Json:
    """The body that opens a fight of two parties. Ids are `west1`, `east1` and so on."""
    combatants = [
        member
        | {"id": f"{side}{place}", "name": f"{side.title()} {place}", "side": side}
        | ({"position": {"x": x, "y": 2 * place}} if on_map else {})
        for side, x, members in (("west", -_APART, west), ("east", _APART, east))
        for place, member in enumerate(members, 1)
    ]
    return {"ruleset": game, "combatants": combatants}
