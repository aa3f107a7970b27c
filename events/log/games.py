"""The registry of games. Each has a package of its name in `events`, `projections` and `rules`."""

from functools import cache
from importlib import import_module
from typing import Any

from events.log.codec import GameCodec
from events.reading import suggestion
from events.refusal import Malformed

GAMES = ("malleus", "rogues")


def part_of_game(layer: str, game: str, name: str) -> Any:
    if game not in GAMES:
        detail = f"There is no rule set `{game}`; there are {', '.join(GAMES)}.{suggestion(game, GAMES)}"
        raise Malformed("unknown_ruleset", detail, field="ruleset")
    return getattr(import_module(f"games.{game}.{layer}"), name)


@cache
def vocabulary_of(game: str) -> GameCodec:
    vocabulary: GameCodec = part_of_game("vocabulary", game, "VOCABULARY")
    return vocabulary
