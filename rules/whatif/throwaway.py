"""Dice for play that is not stored. They do not use the combat's seed, so they reveal no future roll."""

from collections.abc import Iterable
from hashlib import sha256

from events.log.base import Event
from events.log.free_rolls import AnyRoll
from projections.state.combat import AnyCombat, Epoch
from rules.dice.keyed import derive
from rules.dice.records import with_recorded


class ThrowawayDice:
    """A dice source that depends only on the combat's id and seq, so a preview can be repeated.

    A roll among the `recorded` events keeps the faces that it had, even if it gains or loses dice.
    """

    def __init__(self, now: AnyCombat, recorded: Iterable[Event]) -> None:
        self._seed = sha256(f"what-if/{now.table.id}/{now.seq}".encode()).hexdigest()
        self._recorded = {roll.key: roll for roll in recorded if isinstance(roll, AnyRoll)}

    def faces(self, epoch: Epoch, key: str, dice: tuple[int, ...]) -> tuple[int, ...]:
        return with_recorded(self._recorded.get(key), dice, derive(self._seed, "", key, dice))
