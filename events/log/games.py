"""The installed games, found through their entry points when the first one is asked for."""

from collections.abc import Iterable, Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, NamedTuple

from events.log.codec import GameCodec, GameTypes
from events.reading import suggestion
from events.refusal import Malformed, WrongMoment

ENTRY_POINT_GROUP = "clashlog.games"
_OWN_DISTRIBUTION = "clashlog"


class NotInstalled(WrongMoment):
    """A stored fight's game is not installed here, or is broken."""

    def __init__(self, name: str) -> None:
        detail = (
            f"This combat's rule set, `{name}`, is not installed here, or failed to load. The combat is kept "
            "whole, and opens again once the operator installs that game and restarts the service."
        )
        super().__init__("ruleset_not_installed", detail)


class Installed(NamedTuple):
    """A game that loaded. It is a `Game`, which this layer cannot name."""

    game: Any
    codec: GameCodec


class Broken(NamedTuple):
    """A plug-in that cannot be served, and why."""

    name: str
    source: str
    reason: str


class Catalogue(NamedTuple):
    """What the entry points gave. `games` is in the order of listing."""

    games: Mapping[str, Installed]
    broken: tuple[Broken, ...]


@cache
def catalogue() -> Catalogue:
    """Every game that is installed. Where two clash, a bundled one wins, and else the first by package."""
    games: dict[str, Installed] = {}
    places, broken = {}, []
    for point in sorted(entry_points(group=ENTRY_POINT_GROUP), key=_precedence):
        try:
            game = _load(point, games)
            games[point.name] = Installed(game, GameCodec(game))
            places[point.name] = (_package_of(point) != _OWN_DISTRIBUTION, game.listing_order, point.name)
        except (Exception, SystemExit) as error:  # a plug-in's import may do anything
            source = f"{point.value} in the package {_package_of(point)}"
            broken.append(Broken(point.name, source, f"{type(error).__name__}: {error}"))
    return Catalogue({name: games[name] for name in sorted(games, key=places.__getitem__)}, tuple(broken))


def game_names() -> list[str]:
    """The names of the games that can be played, in the order of listing."""
    return list(catalogue().games)


def is_installed(name: str) -> bool:
    """Whether a game of this name can be played."""
    return name in catalogue().games


def installed(name: str) -> Installed:
    """The game of this name. Raises `Malformed` if it is unknown or broken."""
    games = catalogue().games
    if name not in games:
        detail = f"There is no rule set `{name}`; there are {', '.join(games)}.{suggestion(name, games)}"
        raise Malformed("unknown_ruleset", detail, field="ruleset")
    return games[name]


@cache
def codec_of(name: str) -> GameCodec:
    """The codec of the game of this name."""
    return installed(name).codec


def _package_of(point: EntryPoint) -> str:
    return point.dist.name if point.dist else ""


def _precedence(point: EntryPoint) -> tuple[bool, str, str]:
    return _package_of(point) != _OWN_DISTRIBUTION, _package_of(point), point.name


def _load(point: EntryPoint, earlier: Mapping[str, Installed]) -> GameTypes:
    if point.name in earlier:
        raise ValueError("another package has a game of this name")
    game = point.load()
    if not isinstance(game, GameTypes):
        raise TypeError(f"expected a clashlog.game.Game, and found a {type(game).__name__}")
    if game.name != point.name:
        raise ValueError(f"the entry point must have the game's own name, `{game.name}`")
    _check_schema_names(game, (it.game for it in earlier.values()))
    return game


def _check_schema_names(game: GameTypes, others: Iterable[GameTypes]) -> None:
    named = {name: kind for kind, name in game.schema_names.items()}
    for other in others:
        for kind, name in other.schema_names.items():
            if named.get(name, kind) is not kind:
                raise ValueError(f"the game `{other.name}` has another class with the schema name `{name}`")
