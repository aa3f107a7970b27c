from fractions import Fraction

import pytest

from tests.support.combat import attack, ok, refused
from tests.support.duel import Duel

SURPRISE = {"combatant": "astrid", "phase": 1, "situation": {"surprise": False}}


@pytest.fixture
def duel(api):
    """Astrid hits for 9 with a 14, thanks to surprise. Then both miss, into the second round."""
    duel = Duel(api)
    duel.first_roll = duel.phase(astrid=14, damage=(6, 5), situation={"surprise": True})
    duel.phase()
    duel.phase()
    return duel


def hit_points(outcome):
    return [fighter["hp"] for fighter in outcome["combatants"]]


def test_with_nothing_changed_it_is_the_same_and_nothing_is_written(duel):
    before = duel.events()
    answer = duel.what_if()
    assert (answer["same"], answer["first_difference"], answer["seq"]) == (True, None, len(before))
    assert answer["recorded"]["combatants"] == answer["what_if"]["combatants"]
    assert duel.events() == before


@pytest.mark.parametrize(
    ("change", "bjorn"),
    [
        ({"situations": [SURPRISE]}, 30),
        ({"declarations": [{"combatant": "astrid", "phase": 1, "maneuvers": attack("bjorn")}]}, 30),
        ({"sheets": [{"combatant": "bjorn", "sheet": {"armour": 7}}]}, 26),
    ],
)
def test_a_change_shows_both_outcomes_and_where_they_part(duel, change, bjorn):
    answer = duel.what_if(**change)
    assert (hit_points(answer["recorded"]), hit_points(answer["what_if"])) == ([30, 21], [30, bjorn])
    difference = answer["first_difference"]
    assert (difference["round"], difference["phase"]) == (1, 1)
    assert difference["recorded"] != difference["what_if"]
    assert [(shift["combatant"], shift["wounds"]) for shift in answer["shifts"]] == [("bjorn", 21 - bjorn)]


def test_each_side_shows_the_odds_that_it_had(duel):
    answer = duel.what_if(situations=[SURPRISE])
    recorded, supposed = (answer[side]["contests"][0]["odds"] for side in ("recorded", "what_if"))
    assert recorded == duel.contests()[0]["odds"]
    assert Fraction(supposed["win"]) < Fraction(recorded["win"])


def test_a_rule_option_can_be_changed(api):
    duel = Duel(api)
    duel.phase(astrid=10, bjorn=5, damage=(6, 5))
    assert hit_points(duel.what_if(options={"rounding": "down"})["what_if"]) == [30, duel.hp()[1] - 1]


def test_it_can_end_with_its_round(duel):
    assert [duel.what_if(through=it)["what_if"]["phase"] for it in ("round", "present")] == [1, 2]


def test_a_roll_that_was_never_made_is_marked(duel):
    answer = duel.what_if(faces=[{"roll": duel.contests()[1]["marks"][0]["roll"], "faces": [5]}])
    [invented] = answer["throwaway"]
    assert (invented["purpose"], invented["source"]) == ("damage", "throwaway")
    assert answer["what_if"]["contests"][1]["rolls"][-1] == invented


def test_throwaway_dice_are_not_the_live_ones(api):
    duel = Duel(api, dice="server")
    ok(duel.declare("astrid", [{"type": "run"}]))
    ok(duel.declare("bjorn", [{"type": "run"}]))
    change = [{"combatant": "astrid", "phase": 1, "maneuvers": attack("bjorn")}]
    shown = set()
    for _ in range(12):  # the phase is bound to its epoch, so live dice would show one face throughout
        duel.seat()
        shown.add(duel.what_if(declarations=change)["throwaway"][0]["faces"][0])
    assert len(shown) > 1


def test_it_stops_at_a_declaration_made_illegal(duel):
    answer = duel.what_if(sheets=[{"combatant": "bjorn", "sheet": {"hp": 9}}])
    stopped = answer["stopped"]
    assert (stopped["round"], stopped["phase"], stopped["combatant"]) == (1, 2, "astrid")
    assert "already decided" in stopped["detail"]
    assert (answer["what_if"]["winner"], answer["recorded"]["phase"]) == ("red", 2)


def test_a_phase_is_not_resolved_without_a_declaration_that_it_had(duel):
    answer = duel.what_if(sheets=[{"combatant": "bjorn", "sheet": {"agility": 1}}])
    assert (answer["stopped"]["phase"], answer["stopped"]["combatant"]) == (2, "bjorn")
    assert len(answer["what_if"]["contests"]) == len(answer["recorded"]["contests"]) == 1


def test_applying_it_is_an_undo_and_the_same_commands(duel):
    seq = duel.what_if(situations=[SURPRISE])["seq"]
    body = {"round": 1, "situations": [SURPRISE], "apply": "replay", "seq": seq}
    answer = ok(duel.post("what-if", key="once", **body))
    assert (duel.hp(), duel.moment(), answer["stopped"]) == ((30, 30), (2, 2), None)
    commands = [event for event in answer["events"] if event["type"] == "commanded"]
    assert [it["input"]["command"] for it in commands] == ["undo", "carry_faces", *["declare"] * 6]
    assert [it["actor"] for it in commands[2:5]] == ["gm", duel.blue["id"], duel.red["id"]]
    assert all(it["repeats"] < seq for it in commands[2:])
    assert ok(duel.post("what-if", key="once", **body)) == answer
    refused(duel.post("what-if", **body), 409, "stale_preview")
    assert duel.what_if()["same"]


def test_a_later_what_if_prevails_over_an_applied_one(duel):
    for armour, hp in ((7, 26), (4, 23)):
        sheets = [{"combatant": "bjorn", "sheet": {"armour": armour}}]
        duel.what_if(sheets=sheets, apply="replay", seq=duel.state()["seq"])
        assert duel.hp() == (30, hp)


def test_only_the_difference_can_be_applied(duel):
    duel.phase(astrid=10, damage=(5, 5))
    assert (duel.hp(), duel.fighter("bjorn")["conditions"]) == ((30, 13), ["half_hp"])
    duel.what_if(situations=[SURPRISE], through="round", apply="difference", seq=duel.state()["seq"])
    assert (duel.hp(), duel.fighter("bjorn")["conditions"], duel.moment()) == ((30, 22), [], (3, 1))
    assert duel.contests(voided=True) == []


def test_fresh_dice_are_asked_for_again_after_a_what_if(duel):
    answer = duel.what_if(apply="replay", seq=duel.state()["seq"])
    carried = next(event["seq"] for event in answer["events"] if event["type"] == "faces_carried")
    ok(duel.post("undo", to=carried, dice="fresh"))
    duel.lock()
    assert [prompt["kind"] for prompt in duel.state()["prompts"]] == ["roll", "roll"]


def test_a_closed_combat_can_be_asked_about_but_not_changed(duel):
    ok(duel.post("close"))
    seq = duel.what_if(situations=[SURPRISE])["seq"]
    refused(duel.post("what-if", round=1, situations=[SURPRISE], apply="replay", seq=seq), 409, "closed")


def test_bad_requests_name_their_field_and_write_nothing(duel):
    seq = duel.state()["seq"]
    other = {"combatant": "astrid", "phase": 1}
    for body, field in [
        ({"round": 7}, "round"),
        ({"faces": [{"roll": 2, "faces": [1]}]}, "faces[0].roll"),
        ({"faces": [{"roll": duel.first_roll, "faces": [21]}]}, "faces[0].faces[0]"),
        ({"declarations": [{**other, "phase": 9, "maneuvers": []}]}, "declarations[0].phase"),
        ({"declarations": [{**other, "maneuvers": attack("nobody")}]}, "declarations[0].maneuvers[0].target"),
        ({"situations": [{**other, "situation": {"suprise": True}}]}, "situations[0].situation.suprise"),
        ({"situations": [{**SURPRISE, "maneuver": 3}]}, "situations[0].maneuver"),
        ({"sheets": [{"combatant": "nobody", "sheet": {"hp": 1}}]}, "sheets[0].combatant"),
        ({"sheets": [{"combatant": "bjorn", "sheet": {"hp": "x"}}]}, "sheets[0].sheet.hp"),
        ({"options": {"rounding": "up"}}, "options.rounding"),
        ({"apply": "replay"}, "seq"),
        ({"apply": "replay", "seq": seq, "through": "round"}, "through"),
        ({"apply": "difference", "seq": seq}, "apply"),
    ]:
        response = duel.post("what-if", **{"round": 1, **body})
        assert (response.is_client_error, response.json()["field"]) == (True, field)
    refused(duel.post("what-if", duel.red["token"], round=1), 403)
    assert duel.state()["seq"] == seq


def test_what_advance_and_a_ruling_on_a_claim_settled_is_repeated(api):
    duel = Duel(api, options={"claims": "held"})
    ok(duel.declare("astrid", attack("bjorn", situation={"surprise": True}), duel.red["token"]))
    for _ in range(2):  # Björn's declaration, then her claim
        ok(duel.post("advance"))
    while duel.state()["locked"]:
        ok(duel.post("advance"))
    assert duel.what_if()["same"]
    for change in (
        {"options": {"claims": "trusted"}},
        {"situations": [{**SURPRISE, "situation": {"surprise": True}}]},
    ):
        [contest] = duel.what_if(**change)["what_if"]["contests"]
        assert [term["rule"] for term in contest["marks"][0]["modifiers"]] == ["M60"]


def test_a_changed_declaration_replaces_all_that_he_made_in_that_phase(api):
    duel = Duel(api)
    ok(duel.declare("astrid", [{"type": "run"}]))
    ok(duel.request("DELETE", "declarations/astrid"))
    prompt = duel.prompt("astrid")
    for maneuvers in ([{"type": "dodge"}], attack("bjorn")):
        ok(duel.declare("astrid", maneuvers, prompt=prompt))
    ok(duel.declare("bjorn", [{"type": "run"}]))
    duel.roll("astrid", 10)
    duel.roll("astrid", 6, 5)
    answer = duel.what_if(declarations=[{"combatant": "astrid", "phase": 1, "maneuvers": [{"type": "run"}]}])
    assert (answer["stopped"], hit_points(answer["what_if"])) == (None, [30, 30])


def test_a_latecomer_keeps_the_id_that_he_was_given(duel):
    id = ok(duel.post("combatants", side="blue", preset="bandit"))["id"]
    ok(duel.correct(id, damage=1))
    duel.what_if(situations=[SURPRISE], apply="replay", seq=duel.state()["seq"])
    assert duel.fighter(id)["health"] == "scratched"
