"""Checks a roll against itself: that its dice can show its faces, and that these make its total."""

from events.log.free_rolls import AnyRoll, FreeRolled
from rules.dice.language import DiceError, parse, roll_recorded
from rules.dice.language.limits import MAX_SIDES
from rules.dice.records import working_of
from rules.verification.report import CheckFailed


def check_working(roll: AnyRoll) -> None:
    if len(roll.faces) != len(roll.dice) or not all(
        1 <= face <= sides <= MAX_SIDES for face, sides in zip(roll.faces, roll.dice, strict=True)
    ):
        raise CheckFailed(
            roll.seq, f"shows {list(roll.faces)}, which dice of {list(roll.dice)} sides cannot."
        )
    if roll.expression is None:
        return
    try:
        working = working_of(roll_recorded(parse(roll.expression), roll.dice, roll.faces))
    except DiceError as error:
        raise CheckFailed(roll.seq, f"is not a roll of {roll.expression!r:.200}. {error.reason}") from None
    if isinstance(roll, FreeRolled):
        working["total"] += roll.bonus
    for field, value in working.items():
        if (recorded := getattr(roll, field)) != value:
            raise CheckFailed(
                roll.seq, f"has the {field} {recorded!r:.200}, but its dice give {value!r:.200}."
            )
    if isinstance(roll, FreeRolled) and roll.success != roll.meets_needs:
        raise CheckFailed(
            roll.seq, f"has the success {roll.success}, which a total of {roll.total} does not give."
        )
