"""Other faces for a recorded roll, as an amendment or a what-if gives them."""

from typing import NamedTuple

from events.log.free_rolls import AnyRoll
from rules.commands.declarations import read_faces
from rules.dice.language import parse, roll_at_table
from rules.dice.records import refusing


class Landed(NamedTuple):
    """The sides and the face of each die of a roll, as a log records them."""

    dice: tuple[int, ...]
    faces: tuple[int, ...]


def read_other_faces(typed: tuple[int, ...], roll: AnyRoll) -> Landed:
    """The roll with these faces. An expression may then throw more dice or fewer, as they explode or not."""
    if roll.expression is None:
        return Landed(roll.dice, read_faces(typed, roll.dice))
    with refusing("wrong_faces", "faces"):
        result = roll_at_table(parse(roll.expression), typed)
    return Landed(result.dice, result.faces)
