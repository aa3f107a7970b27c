"""Rolls with each source of faces: the server's keyed dice, dice thrown at the table, and a log's record."""

from collections.abc import Callable, Sequence
from itertools import groupby

from rules.dice.language.errors import DiceError
from rules.dice.language.evaluation import Roll, roll
from rules.dice.language.expression import Expression
from rules.dice.language.tree import FATE, Die

_TOP_FACE_IS_ZERO = (Die(10), Die(100))


class MissingFaces(DiceError):
    """Too few faces were given. `wanted` has the dice to throw next, all of which can be thrown together."""

    def __init__(self, reason: str, wanted: tuple[Die, ...] = ()) -> None:
        super().__init__(reason)
        self.wanted = wanted


def roll_keyed(expression: Expression, faces_for: Callable[[tuple[int, ...]], Sequence[int]]) -> Roll:
    """Roll with `faces_for(sides)`, whose first faces must stay the same when more sides are added."""
    drawn: list[int] = []
    known_sides: tuple[int, ...] = ()
    known_faces: Sequence[int] = ()

    def draw(batch: tuple[Die, ...]) -> Sequence[int]:
        nonlocal known_sides, known_faces
        start, sides = len(drawn), tuple(die.sides for die in batch)
        drawn.extend(sides)
        if known_sides[start : len(drawn)] != sides:
            # Each call starts over, so ask ahead: a long run of rerolls would otherwise cost its square.
            known_sides = (*drawn, *sides[-1:] * start)
            known_faces = faces_for(known_sides)
        return known_faces[start : len(drawn)]

    return roll(expression, draw)


def roll_at_table(expression: Expression, shown: Sequence[int]) -> Roll:
    """Roll with what real dice show: -1, 0 or 1 on a Fate die, and 0 for the top face of a d10 or d100."""
    return _roll_given(expression, shown, _face_at_table)


def roll_recorded(expression: Expression, dice: Sequence[int], faces: Sequence[int]) -> Roll:
    """Work a roll out again from a log's `dice` and `faces`. Raises `DiceError` if they do not fit it."""
    result = _roll_given(expression, faces, _face_recorded)
    if result.dice != tuple(dice):
        raise DiceError(f"With these faces `{expression}` throws {list(result.dice)}, not {list(dice)}.")
    return result


def _face_recorded(die: Die, face: int, place: int) -> int:
    if not 1 <= face <= die.sides:
        raise DiceError(f"Die {place} is a {die}, whose faces are 1 to {die.sides}, not {face}.")
    return face


def _face_at_table(die: Die, shown: int, place: int) -> int:
    if die == FATE:
        if shown not in die.naturals:
            raise DiceError(f"Die {place} is a Fate die, which shows -1, 0 or 1, not {shown}.")
        return die.naturals.index(shown) + 1
    return die.sides if shown == 0 and die in _TOP_FACE_IS_ZERO else _face_recorded(die, shown, place)


def _roll_given(expression: Expression, given: Sequence[int], read: Callable[[Die, int, int], int]) -> Roll:
    used = 0

    def draw(batch: tuple[Die, ...]) -> list[int]:
        nonlocal used
        pairs = zip(batch, given[used : used + len(batch)], strict=False)
        faces = [read(die, face, place) for place, (die, face) in enumerate(pairs, start=used + 1)]
        used += len(faces)
        if wanted := batch[len(faces) :]:
            throw = " and ".join(f"{len(list(same))}{die}" for die, same in groupby(wanted))
            raise MissingFaces(f"Too few faces for `{expression}`: after {used}, throw {throw}.", wanted)
        return faces

    result = roll(expression, draw)
    if used < len(given):
        raise DiceError(f"Too many faces for `{expression}`: it takes {used} here, not {len(given)}.")
    return result
