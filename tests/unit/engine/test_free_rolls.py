"""Free rolls without a service: blows in each game, the size of the state, and random evenings."""

from contextlib import suppress
from random import Random

import pytest
from msgspec import to_builtins

from events.log.free_rolls import FreeRolled
from events.log.play import Rolled
from events.refusal import Refusal
from projections.analytics.tabulate import tabulate
from projections.audit.event_index import EventIndex
from projections.audit.rounds import rounds
from projections.state.fold import fold
from projections.state.snapshot import decode_snapshot, encode_snapshot
from rules.odds.attempts import attempts
from tests.formats.proof.second_verifier import rolls_derived
from tests.support.combat import DUEL
from tests.support.exports import exported, verified
from tests.support.fight import Fight

KNIGHTS = [{"id": id, "side": id, "preset": "knight"} for id in ("astrid", "bjorn")]
SOAKING = [{**knight, "sheet": {"soak": "1d2"}} for knight in KNIGHTS]


def applied(fight, amount, how):
    return fight.send("roll_freely", expression=str(amount), apply={"combatant": "astrid", "as": how})


@pytest.mark.parametrize(("how", "brings"), [("blow", {"seriously_wounded", "prone"}), ("damage", set())])
def test_in_malleus_only_a_blow_wounds_seriously_and_knocks_down(how, brings):
    sturdy = {**DUEL[0], "sheet": {"hp": 100, "serious_wound": 40}}
    fight = Fight("malleus", [sturdy, DUEL[1]])
    applied(fight, 45, how)
    assert (fight["astrid"].hp, set(fight["astrid"].conditions)) == (55, brings)


def test_the_server_makes_the_check_that_a_blow_calls_for_even_on_table_dice():
    fight = Fight("malleus", DUEL, dice="table")
    applied(fight, fight["astrid"].sheet.stability + 1, "blow")
    [check] = fight.all(Rolled)
    assert (check.key, check.source, fight.play.rolls) == ("1/1/astrid/#knockdown/open/1", "server", {})


@pytest.mark.parametrize(("how", "purposes"), [("blow", {"location"}), ("damage", set())])
def test_in_rogues_only_a_blow_lands_somewhere(how, purposes):
    fight = Fight("rogues", KNIGHTS)
    applied(fight, 1, how)
    assert (fight["astrid"].wounds, {roll.purpose for roll in fight.all(Rolled)}) == (1, purposes)


def test_the_state_does_not_grow_with_the_number_of_rolls():
    fight = Fight("malleus", DUEL, dice="server", start=False)

    def size_after(rolls):
        for _ in range(rolls):
            fight.send("roll_freely", expression="1d20", combatant="astrid", needs="1d6")
        return len(encode_snapshot(fight.combat, ""))

    assert size_after(300) == size_after(30)  # each number in it has as many digits as before


def random_command(fight, random, seats):
    roller, other = random.sample(["astrid", "bjorn"], 2)
    actor = random.choice(["gm", seats[roller]])
    rolled = {
        "expression": random.choice(["1d20+2", "2d4!kh2", "3dF", "d66ro<30", "3"]),
        "secret": random.choice([None, None, "own", "gm"]),
    }
    own = {**rolled, "combatant": roller}
    asked = [
        it.id for it in fight.view().prompts if it.combatant == roller and getattr(it, "requested", False)
    ]
    secrets = [to_builtins(it) for it in fight.all(FreeRolled) if it.secret]
    applied = {"combatant": other, "as": random.choice(["damage", "blow", "heal", "heal"])}
    back = {"to": random.randrange(2, fight.combat.seq), "dice": random.choice(["keep", "fresh"])}
    return random.choice(
        [
            ("roll_freely", actor, rolled),
            ("roll_freely", actor, {**own, "needs": random.choice([10, "2d6"])}),
            ("roll_freely", actor, {**own, "versus": {"combatant": other}}),
            ("roll_freely", "gm", {**own, "apply": applied}),
            ("request_rolls", "gm", {**rolled, "combatants": [roller, other]}),
            *[("roll_freely", actor, {"prompt": prompt}) for prompt in asked[:2]],
            *[("decline_rolls", actor, {"prompts": [prompt]}) for prompt in asked[:1]],
            *[("reveal_roll", "gm", {"event": event}) for event in secrets[-1:]],
            ("add_entropy", actor, {"entropy": str(random.random())}),
            ("advance", "gm", {}),
            ("undo", "gm", {"dice": back["dice"]}),
            ("undo", "gm", back),
            ("redo", "gm", {}),
            ("redo", "gm", {}),
        ]
    )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("ruleset", "fighters"), [("malleus", DUEL), ("rogues", KNIGHTS), ("freeform", SOAKING)]
)
def test_a_random_evening_folds_verifies_and_is_reported_on(ruleset, fighters, seed):
    fight, random = Fight(ruleset, fighters, dice="server", seed=seed), Random(seed)
    seats = {id: fight.send("add_seat", name=id, combatants=[id])[1].seat for id in ("astrid", "bjorn")}
    for _ in range(120):
        command, actor, fields = random_command(fight, random, seats)
        with suppress(Refusal):
            fight.send(command, actor, **fields)
    fight.send("close", seed=fight.seed)
    assert fold(fight.events) == fight.combat == decode_snapshot(encode_snapshot(fight.combat, "head"))[0]
    assert verified(fight).checks.rules.status == "passed"
    for seat in (None, *seats.values()):
        dice = verified(fight, seat).checks.dice
        derived = rolls_derived(exported(fight, seat))
        assert (dice.status, derived > 5) == ("passed", True), dice
        assert f" {derived} of {derived}." in dice.summary
        assert rounds(EventIndex(fight.viewer(seat).among(fight.events)))
    assert tabulate(fight.events, "", lambda contest: attempts(ruleset, contest))
