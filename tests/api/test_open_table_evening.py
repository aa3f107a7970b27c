"""An evening of Freeform in each style, over HTTP: all that happens in it verifies, for every viewer."""

import pytest

from tests.support.combat import Combat, ok
from tests.support.free_rolls import close_and_verify

MAX_TURNS = 200
# The hero's preset and the foe's, and how that style rolls a check.
STYLES = {
    "d20": ("knight", "bandit", {"expression": "1d20+@str", "needs": "12"}),
    "percentile": (
        "detective",
        "smuggler",
        {"expression": "d%", "needs": "@skills.brawl", "succeeds": "at_most"},
    ),
    "dice pool": ("courier", "enforcer", {"expression": "(@dex+@guile)d6!cs>=5", "needs": "2"}),
}


def take_turn(combat, token, foe):
    """Make the first attack that is offered."""
    (prompt,) = combat.state(token)["prompts"]
    attack = next(offer["example"] for offer in prompt["legal"] if offer["example"][0].get("target") == foe)
    return ok(combat.declare(prompt["combatant"], attack, token, prompt=prompt["id"]))


@pytest.mark.parametrize(("hero", "foe", "check"), STYLES.values(), ids=STYLES)
def test_an_evening_verifies_from_the_game_masters_export_and_from_a_seats(api, hero, foe, check):
    combatants = [
        {"id": "hero", "side": "party", "preset": hero, "sheet": {"hp": 500, "initiative": 99}},
        {
            "id": "foe",
            "side": "foes",
            "preset": foe,
            "sheet": {"hp": 20, "stats": {"cunning": 7}},
            "bot": "sensible",
        },
    ]
    combat = Combat(api, combatants, "freeform")
    player = combat.seat("hero")["token"]

    climb = ok(combat.post("free-rolls", player, combatant="hero", label="Climb", **check))["roll"]
    assert climb["success"] in (True, False)
    assert "@" not in climb["expression"]

    ok(combat.post("free-rolls", combatant="foe", expression="1d20+@cunning", label="Sneak up", secret="gm"))
    ok(combat.post("free-rolls", player, combatant="hero", expression="3d12", label="Listen", secret="gm"))

    falling = {"expression": "2d6", "label": "Fall", "apply": {"combatant": "hero", "as": "damage"}}
    fall = ok(combat.post("free-rolls", **falling))["roll"]
    assert combat.fighter("hero", player)["hp"] == 500 - fall["total"]

    ok(combat.post("effects", combatant="foe", name="burning", rounds=2, each_round={"damage": "1d4"}))
    before = combat.state()
    ok(combat.declare("hero", [], player))
    burnt = combat.fighter("foe")
    assert 16 <= burnt["hp"] < 20
    assert [(it["name"], it["rounds_left"]) for it in burnt["effects"]] == [("burning", 1)]

    ok(combat.post("undo", to=before["seq"], reason="Once more, slowly"))
    assert combat.state()["combatants"] == before["combatants"]
    for _ in range(2):
        ok(combat.declare("hero", [], player))
    assert combat.fighter("foe", player)["effects"] == []

    for _ in range(MAX_TURNS):
        if take_turn(combat, player, "foe")["state"]["status"] == "decided":
            break
    assert combat.state(player)["winner"] == "party"

    close_and_verify(combat, player)
    full, seats = (combat.get("export", token).content for token in (None, player))
    for secret in (b"Sneak up", b"cunning"):
        assert (secret in full, secret in seats) == (True, False)
