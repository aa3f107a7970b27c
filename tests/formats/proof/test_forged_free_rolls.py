"""Each way of falsifying a free roll is named from a seat's export, though the chain is made to fit."""

import pytest
from msgspec import to_builtins

from events.log.free_rolls import FreeRolled
from tests.support.combat import DUEL
from tests.support.fight import Fight
from tests.support.fights import Forgery
from tests.support.javascript import verified


@pytest.fixture(scope="module")
def seats_export():
    fight = Fight("malleus", DUEL, dice="server", start=False)
    seat = fight.send("add_seat", name="Red", combatants=["astrid"])[1].seat
    fight.send("roll_freely", expression="3d1000", secret="gm")
    fight.send("reveal_roll", event=to_builtins(fight.all(FreeRolled)[0]))
    fight.send("add_entropy", seat, entropy="owlbear")
    fight.send("roll_freely", expression="4d6dl1+2", combatant="astrid", needs=1)
    fight.send("close", seed=fight.seed)
    return fight.export(seat)


@pytest.mark.parametrize(
    ("forged", "why"),
    [
        ({"total": 99}, "has the total 99"),
        ({"dropped": [0, 1]}, "has the dropped"),
        ({"expression": "5d6dl1+2"}, "is not a roll of"),
        ({"expression": "4d6 +"}, "is not a roll of"),
        ({"success": False}, "has the success"),
        ({"key": "0/0/astrid/#free/open/2"}, "but the next for this roll is"),
        ({"key": "nonsense"}, "but the next for this roll is"),
        ({"key": "0/0/astrid/#free/gm/1", "secret": "gm"}, "does not fit its secrecy"),
        ({"epoch": 3}, "its key is bound to"),
        (
            {
                "faces": [6] * 4,
                "total": 20,
                "dropped": [3],
                "breakdown": "4d6dl1 (6, 6, 6, 6 dropped) + 2 = 20",
            },
            "but the seed gives",
        ),
        ({"source": "carried", "origin": 3}, "which no undo has voided"),
    ],
)
def test_a_forged_free_roll_is_named(seats_export, forged, why):
    log = Forgery(seats_export)
    roll = log.first("free_rolled")
    roll.update(forged)
    fault = verified(log.rechained()).checks.dice.fault
    assert fault.seq == roll["seq"]
    assert why in fault.why


def test_a_revealed_roll_is_derived_and_must_be_the_one_that_was_withheld(seats_export):
    assert "2 of 2." in verified(seats_export).checks.dice.summary
    log = Forgery(seats_export)
    reveal = log.first("roll_revealed")
    reveal["event"]["label"] = "Something else"
    assert "reveals another roll" in verified(log.rechained()).checks.dice.fault.why
