"""A fighter to reckon with in place of a foe whose sheet is secret."""

from functools import lru_cache
from typing import TYPE_CHECKING, Any

from projections.state.combat import Fighter
from rules.commands.typed_input.sheets import sheet_of_preset

if TYPE_CHECKING:
    from rules.engine.plug_in.game import Game


@lru_cache(maxsize=1024)
def sheet_like(game: "Game", weapons: tuple[str, ...]) -> Any:
    """The sheet of the preset that has most of these weapons, or else that of the odds model's `stand_in`."""
    assert game.odds_model
    usual = game.odds_model.stand_in

    def likeness(id: str) -> tuple[int, bool, bool]:
        own = list(sheet_of_preset(game, id).names("weapon"))
        return len(set(own).intersection(weapons)), bool(own) and weapons[:1] == (own[0],), id == usual

    return sheet_of_preset(game, max(game.presets.fighters, key=likeness))


def stand_in_for(game: "Game", foe: Fighter, sheet: Any) -> Fighter:
    """An unhurt fighter with an assumed sheet, and as much of the foe's state as anyone can see."""
    fighter = game.fighter(
        id=foe.id,
        name=foe.name,
        side=foe.side,
        sheet=sheet,
        max_hp=game.max_hp(sheet),
        dormant=foe.dormant,
        position=foe.position,
        radius=foe.radius,
        grid=foe.grid,
        conditions=foe.conditions,
        one_off=foe.one_off,
        initiative=foe.initiative,
    )
    if game.odds_model:
        game.odds_model.dress(fighter, foe)
    return fighter
