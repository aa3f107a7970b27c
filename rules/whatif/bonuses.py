"""A what-if's plain bonus or penalty on a roll. It is played as an effect that lasts for the roll's phase."""

from events.log import commands as c
from events.log.effects import Until
from events.log.free_rolls import AnyRoll
from events.log.play import Rolled
from events.refusal import Illegal
from rules.whatif.recording import Step, moment_of

EFFECT_NAME = "the game master's ruling"


def insert_bonus(steps: list[Step], roll: AnyRoll, value: int, field: str) -> None:
    """Add the step that gives `value` to a recorded roll, before the first declaration of its phase."""
    moment = moment_of(roll)
    declared = [
        (index, item.combatant)
        for index, step in enumerate(steps)
        if step.moment == moment and isinstance(step.command, c.Declare)
        for item in step.command.items
    ]
    if not (declared and isinstance(roll, Rolled)):
        detail = "Only a roll that the game's rules called for takes a modifier. Give it other `faces`."
        raise Illegal("takes_no_modifier", detail, field="roll")
    if not value:
        raise Illegal("nothing_to_change", "A modifier of 0 changes nothing.", field="value")
    # A defender may have no turn in this phase, so it lasts for that of one who has.
    opening, actor = declared[0]
    effect = c.AddEffect(
        combatant=roll.combatant,
        name=EFFECT_NAME,
        modifier=value,
        applies_to=("damage" if roll.against and roll.purpose.endswith("_damage") else roll.purpose,),
        until=Until(
            combatant=roll.combatant if any(id == roll.combatant for _, id in declared) else actor,
            at="turn_end",
        ),
    )
    steps.insert(opening, Step(command=effect, moment=moment, before=steps[opening].place, field=field))
