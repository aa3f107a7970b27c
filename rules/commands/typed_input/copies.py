"""Turns a combatant with a `count` into numbered copies, such as `Bandit 1` and `Bandit 2`."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count, islice

from msgspec.structs import replace

from events.log.commands import Entrant
from events.log.values import MAX_ID_LENGTH, MAX_NAME_LENGTH
from events.names import match_key
from projections.state.combat import AnyPlay

_NUMBER_ROOM = 8  # characters that are kept free for a separator and a number


def copies_of(entrant: Entrant, name: str, play: AnyPlay, others: Sequence[Entrant] = ()) -> list[Entrant]:
    """The combatants that `entrant`, whose name is `name`, stands for. `others` join in the same command.

    A name and an alias are numbered apart, and an id goes by the alias, so that no number hints at a name.
    """
    if entrant.count is None:
        return [replace(entrant, name=name)]
    alone = entrant.count == 1
    in_use = {match_key(it) for it in _names_in_use(play, others)}
    names = _numbered(name, in_use, entrant.count)
    aliases = _numbered(entrant.shown_as, in_use, entrant.count) if entrant.shown_as else None
    ids: Iterable[str | None] = [entrant.id] * entrant.count
    taken = {*play.fighters, *(other.id for other in others if other.count is None)}
    if entrant.id and (not alone or entrant.id in taken):
        first = _next_number(entrant.shown_as or name, in_use)
        ids = islice(_numbered_ids(entrant.id, first, taken), entrant.count)
    return [
        replace(entrant, count=None, id=id, name=names[index], shown_as=aliases[index] if aliases else None)
        for index, id in enumerate(ids)
    ]


def _names_in_use(play: AnyPlay, others: Sequence[Entrant]) -> Iterator[str]:
    yield from play.former_names
    for fighter in play.fighters.values():
        yield from (fighter.name, fighter.own_name)
    for other in others:
        if other.count is None:
            yield from filter(None, (other.name, other.shown_as))


def _numbered(name: str, in_use: Collection[str], wanted: int) -> list[str]:
    """`wanted` names that are not in use. The only one of a name needs no number."""
    first = _next_number(name, in_use)
    if wanted == first == 1 and match_key(name) not in in_use:
        return [name]
    names = (f"{_stem(name)} {number}" for number in count(first))
    return list(islice((it for it in names if match_key(it) not in in_use), wanted))


def _next_number(name: str, in_use: Collection[str]) -> int:
    """The number after the highest that this name has had. The bare name counts as number 1."""
    pattern = re.compile(re.escape(match_key(_stem(name))) + r"(?: ([0-9]{1,6}))?")
    return 1 + max((int(found[1] or 1) for it in in_use if (found := pattern.fullmatch(it))), default=0)


def _stem(name: str) -> str:
    return name[: MAX_NAME_LENGTH - _NUMBER_ROOM].rstrip()


def _numbered_ids(id: str, first: int, taken: Collection[str | None]) -> Iterator[str]:
    ids = (f"{id[: MAX_ID_LENGTH - _NUMBER_ROOM]}-{number}" for number in count(first))
    return (it for it in ids if it not in taken)
