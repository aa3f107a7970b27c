"""The keys of rolls made outside a phase's resolution, and the epochs that those keys are bound to.

A key is `ROUND/PHASE/ROLLER/#PURPOSE/SECRECY/COUNT`. The keys that share the middle three parts are a series.
Whoever sees one roll of a series sees them all, so a count tells of no secret roll. The state holds only each
series' last place and one binding for each epoch that it used, however many rolls there are.
"""

from operator import attrgetter

from events.log.commands.free_rolls import Secret
from projections.state.chunked_list import ChunkedList
from projections.state.combat import AnyCombat, AnyPlay, Epoch, Place, SeriesBinding, Table

_THROUGH = attrgetter("through")
_UNBOUND: ChunkedList[SeriesBinding] = ChunkedList()
_NOWHERE: Place = (0, 0, 0)


def series_of(combatant: str | None, actor: str, purpose: str, secret: Secret | None) -> str:
    """The series of a combatant's roll, or of the actor's own. No id has a `#`, so no other key is alike."""
    return f"{combatant or f'#{actor}'}/#{purpose}/{secret or 'open'}"


def is_free(key: str) -> bool:
    """Whether a key, or the id of its prompt, is of this kind."""
    return "/#" in key


def next_key(play: AnyPlay, series: str) -> str:
    round, phase, count = play.free_places.get(series, _NOWHERE)
    count = count + 1 if (round, phase) == (play.round, play.phase) else 1
    return f"{play.round}/{play.phase}/{series}/{count}"


def split(key: str) -> tuple[str, Place]:
    """A key's series, and its place in it."""
    round, phase, *series, count = key.split("/")
    return "/".join(series), (int(round), int(phase), int(count))


def is_past(play: AnyPlay, key: str) -> bool:
    """Whether a key comes before the next of its series."""
    series, place = split(key)
    return place < split(next_key(play, series))[1]


def epoch_for_key(table: Table, key: str) -> Epoch:
    """The epoch that gives this key's dice: the one it is bound to, or else the current one."""
    series, (round, phase, count) = split(key)
    bindings = table.free_bindings.get(series, _UNBOUND)
    index = bindings.count_to((round, phase, count - 1), _THROUGH)
    return bindings[index].epoch if index < len(bindings) else table.epoch


def use(play: AnyPlay, key: str) -> None:
    """Count a key as used."""
    series, place = split(key)
    play.free_places = {**play.free_places, series: max(place, play.free_places.get(series, _NOWHERE))}


def is_used(play: AnyPlay, key: str) -> bool:
    series, place = split(key)
    return place <= play.free_places.get(series, _NOWHERE)


def use_and_bind(combat: AnyCombat, key: str) -> None:
    """Count a key as used, and bind it to the current epoch unless it was already bound before an undo."""
    use(combat.play, key)
    table, (series, place) = combat.table, split(key)
    bindings = _extended(table.free_bindings.get(series, _UNBOUND), SeriesBinding(place, table.epoch))
    table.free_bindings = {**table.free_bindings, series: bindings}


def _extended(bindings: ChunkedList[SeriesBinding], new: SeriesBinding) -> ChunkedList[SeriesBinding]:
    if bindings and new.through <= bindings[-1].through:
        return bindings
    if bindings and bindings[-1].epoch.seq == new.epoch.seq:
        bindings = bindings.first(len(bindings) - 1)
    return bindings.appended(new)


def unbind_unused(combat: AnyCombat) -> None:
    """Drop the bindings of the keys that an undo has made free again, so that they get new dice."""
    kept = {}
    for series, place in combat.play.free_places.items():
        bindings = combat.table.free_bindings.get(series, _UNBOUND)
        earlier = bindings.first(bindings.count_to(place, _THROUGH))
        if len(earlier) < len(bindings):
            earlier = _extended(earlier, SeriesBinding(place, bindings[len(earlier)].epoch))
        if earlier:
            kept[series] = earlier
    combat.table.free_bindings = kept


def merge_for_redo(combat: AnyCombat, undone: AnyPlay, past: Table) -> None:
    """Keep the keys that were used since an undo, as it is redone: those rolls still stand.

    `undone` is the play that the redo leaves, and `past` the table from before the undo.
    """
    play, table = combat.play, combat.table
    play.free_places = play.free_places | {
        series: max(place, play.free_places.get(series, _NOWHERE))
        for series, place in undone.free_places.items()
    }
    if past.committed != table.committed:
        return  # no key goes back to an earlier seed
    merged = dict(past.free_bindings)
    for series, since in table.free_bindings.items():
        bindings = merged.get(series, _UNBOUND)
        first = since.count_to(bindings[-1].through, _THROUGH) if bindings else 0
        for index in range(first, len(since)):
            bindings = _extended(bindings, since[index])
        merged[series] = bindings
    table.free_bindings = merged
