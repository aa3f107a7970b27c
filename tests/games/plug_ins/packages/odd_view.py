"""A game whose view has a field that msgspec cannot describe."""

from dataclasses import replace

import skirmish


class OddView(skirmish.types.BrawlerView, frozen=True, kw_only=True):
    scars: list[int] | tuple[str, ...]


GAME = replace(skirmish.GAME, name="odd_view", fighter_view=OddView)
