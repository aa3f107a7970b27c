"""The option `grid` and a combatant's `radius`: reach, range and movement on a map of squares."""

import pytest

from tests.support.campaign import Campaign
from tests.support.combat import DUEL, Combat, attack, ok, refused
from tests.support.fights import verified

SQUARE = 1.524  # five feet
GAMES = ["malleus", "rogues"]


def duel(api, ruleset, squares, grid=SQUARE, radii=(None, None), bot=None, **encounter):
    """Astrid at the origin, and Björn so many squares across and down."""
    places = ({"x": 0, "y": 0}, {"x": squares[0] * (grid or 1), "y": squares[1] * (grid or 1)})
    combatants = [
        {**it, "position": place, "radius": radius, "bot": bot}
        for it, place, radius in zip(DUEL, places, radii, strict=True)
    ]
    return Combat(api, combatants, ruleset, options={"grid": grid}, **encounter)


def astrids_offers(fight):
    """What she may declare, once the others' turns and any phase of stances have been skipped."""
    while True:
        prompts = fight.state()["prompts"]
        offers = {it["type"]: it for p in prompts if p["combatant"] == "astrid" for it in p["legal"]}
        if offers.keys() & {"walk", "move"}:
            return offers
        ok(fight.post("advance", prompts=[prompt["id"] for prompt in prompts]))


def reaches(fight):
    astrids_offers(fight)
    return fight.declare("astrid", attack("bjorn")).is_success


@pytest.mark.parametrize("ruleset", GAMES)
@pytest.mark.parametrize(
    ("squares", "grid", "radii", "expected"),
    [
        pytest.param((SQUARE, SQUARE), None, (None, None), False, id="a diagonal without a grid"),
        pytest.param((1, 1), SQUARE, (None, None), True, id="a diagonal neighbour"),
        pytest.param((2, 1), SQUARE, (None, None), False, id="a square between"),
        pytest.param((2, 0), SQUARE, (0.762, 0.762), False, id="a square between two who fill theirs"),
        pytest.param((2, 2), SQUARE, (0.762, 2.286), True, id="the corner of a giant"),
        pytest.param((1.5, 1.5), SQUARE, (None, 1.524), True, id="the corner of an ogre"),
        pytest.param((3, 0), SQUARE, (0.762, 2.286), False, id="a square short of a giant"),
        pytest.param((1, 1), 3.048, (None, None), True, id="a neighbour on ten-foot squares"),
        pytest.param((3, 4), None, (0.5, 2.5), True, id="edges two metres apart"),
        pytest.param((3, 4), None, (0.5, 2.499), False, id="edges a millimetre more"),
    ],
)
def test_reach(api, ruleset, squares, grid, radii, expected):
    assert reaches(duel(api, ruleset, squares, grid, radii)) is expected


@pytest.mark.parametrize(("grid", "expected"), [(None, False), (1, True)])
@pytest.mark.parametrize(("ruleset", "move"), [("malleus", "walk"), ("rogues", "move")])
def test_a_diagonal_move_costs_as_much_as_a_straight_one(api, ruleset, move, grid, expected):
    fight = duel(api, ruleset, (50, 0), grid)
    offer = astrids_offers(fight)[move]
    most = next(field["most"] for field in offer["fields"] if field["name"] == "to")
    assert fight.declare("astrid", [{"type": move, "to": {"x": most, "y": most}}]).is_success is expected


def test_corrections_set_both_and_an_undo_takes_them_back(api):
    fight = duel(api, "malleus", (3, 3), grid=None)
    before = fight.state()
    assert "grid" not in before["options"]
    assert "radius" not in before["combatants"][1]
    ok(fight.correct("bjorn", radius=2.00004, options={"grid": 1.5}))
    assert fight.fighter("bjorn", fight.seat("astrid")["token"])["radius"] == 2
    assert reaches(fight)
    assert verified(fight.get("export").content).sound
    ok(fight.post("undo", to=before["seq"]))
    assert not reaches(fight)
    ok(fight.post("corrections", options={"grid": 3}, reason="Squares"))
    cleared = ok(fight.post("corrections", options={"grid": None}, reason="No squares"))
    assert cleared["state"]["options"] == before["options"]
    assert not reaches(fight)


@pytest.mark.parametrize("ruleset", GAMES)
def test_bots_walk_up_to_a_giants_edge_and_fight(api, ruleset):
    fight = duel(api, ruleset, (9, 9), radii=(None, 4), bot="sensible")
    events = fight.events()
    assert any(event["type"] == "contested" for event in events)
    assert verified(fight.get("export").content).sound


def test_a_campaign_hands_both_to_its_fights(api):
    giant = {"id": "giant", "preset": "knight", "kind": "creature", "radius": 2}
    campaign = Campaign(api, [DUEL[0], giant], "freeform", options={"grid": SQUARE})
    ok(campaign.patch("characters/giant", radius=3))
    state = campaign.fight("astrid", "giant").state()
    assert (state["options"]["grid"], state["combatants"][1]["radius"]) == (SQUARE, 3)


def test_impossible_sizes_are_refused(api):
    fight = Combat(api)
    assert refused(fight.correct("bjorn", radius=-1), 400)["field"] == "radius"
    assert "grid" in fight.post("corrections", options={"grid": 0}, reason="None").json()["field"]
