"""Between a roll of the dice language and what a log or a request holds of it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NotRequired, TypedDict

from events.log.commands import CarriedRoll
from events.log.free_rolls import AnyRoll
from events.log.play import RollSource
from events.refusal import Illegal
from projections.state.combat import Epoch
from rules.dice.keyed import DiceSource
from rules.dice.language import (
    DiceError,
    Expression,
    MissingFaces,
    Roll,
    roll_at_table,
    roll_keyed,
    roll_recorded,
)


class Working(TypedDict):
    """The fields in which an event records the roll of an expression."""

    expression: str
    dice: tuple[int, ...]
    faces: tuple[int, ...]
    total: int
    breakdown: str
    dropped: tuple[int, ...]


class Provenance(TypedDict):
    """The fields in which an event says where its faces came from."""

    source: RollSource
    epoch: NotRequired[int]
    origin: NotRequired[int]


def working_of(roll: Roll) -> Working:
    kept = (die.kept for die in roll.rolled for _ in die.faces)
    return Working(
        expression=str(roll.expression),
        dice=roll.dice,
        faces=roll.faces,
        total=roll.total,
        breakdown=roll.breakdown(),
        dropped=tuple(place for place, counts in enumerate(kept) if not counts),
    )


def carried_over(expression: Expression, carried: CarriedRoll | None) -> Roll | None:
    """The roll that carried faces make, unless there are none or the expression throws other dice."""
    try:
        return roll_recorded(expression, carried.dice, carried.faces) if carried else None
    except DiceError:
        return None


def carried_from(carried: CarriedRoll) -> Provenance:
    return Provenance(source="table" if carried.amended else "carried", origin=carried.origin)


def rolled_by_server(
    expression: Expression, dice: DiceSource, epoch: Epoch, key: str
) -> tuple[Roll, Provenance]:
    result = roll_keyed(expression, lambda sides: dice.faces(epoch, key, sides))
    return result, Provenance(source="server", epoch=epoch.seq)


def with_recorded(recorded: AnyRoll | None, dice: tuple[int, ...], others: Sequence[int]) -> tuple[int, ...]:
    """Faces for `dice`: the recorded one wherever that roll had the same die, and elsewhere the `others`."""
    had = dict(enumerate(zip(recorded.dice, recorded.faces, strict=False))) if recorded else {}
    return tuple(
        had[place][1] if place in had and had[place][0] == sides else others[place]
        for place, sides in enumerate(dice)
    )


def dice_wanted(expression: Expression, shown: Sequence[int] = ()) -> tuple[int, ...]:
    """The sides of the dice to throw after those `shown` at the table. None are left if it is complete."""
    try:
        roll_at_table(expression, shown)
    except MissingFaces as missing:
        return tuple(die.sides for die in missing.wanted)
    return ()


@contextmanager
def refusing(code: str, field: str) -> Iterator[None]:
    """Turn an error of the dice language into a refusal of the request's `field`."""
    try:
        yield
    except DiceError as error:
        raise Illegal(code, str(error), field=field) from None
