import pytest

from events.log.files import export
from projections.audit.contests import contests
from rules.commands.typed_input.sheets import as_json
from tests.support.combat import ok, refused
from tests.support.duel import FIGHTERS, SHEET, Duel


def test_a_contest_explains_itself(api):
    duel = Duel(api)
    duel.phase(astrid=14, bjorn=6, damage=(6, 5), situation={"surprise": True})
    [contest] = duel.contests()
    assert contest == ok(duel.get(f"contests/{contest['id']}"))
    assert [it["maneuvers"][0]["target"] for it in contest["declarations"]] == ["bjorn", "astrid"]
    astrid, bjorn = contest["marks"]
    assert (astrid["base"], astrid["effective"], astrid["faces"], astrid["grade"]) == (
        12,
        17,
        [14],
        "success",
    )
    [surprise] = astrid["modifiers"]
    assert (surprise["rule"], surprise["value"], surprise["origin"]) == ("M60", 5, "book")
    assert (surprise["by"], surprise["by_name"]) == (duel.red["id"], duel.state()["seats"][0]["name"])
    assert (bjorn["value"], contest["winner"], contest["rule"]["id"]) == (6, "astrid", "M02")
    assert [(roll["purpose"], roll["source"]) for roll in contest["rolls"]] == [
        ("attack", "table"),
        ("attack", "table"),
        ("damage", "table"),
    ]
    [blow] = contest["damage"]
    assert (blow["rolled"], sorted(term["value"] for term in blow["terms"]), blow["amount"]) == (
        11,
        [-3, -2],
        6,
    )
    assert (blow["hp_before"], blow["hp_after"]) == (30, 24)
    assert "Björn takes 6 damage" in contest["explanation"]


def test_a_foe_s_hit_points_are_in_neither_audit_nor_round(api):
    duel = Duel(api)
    duel.phase(astrid=10, damage=(6, 5))
    [seen] = duel.contests(duel.red["token"])
    assert (seen["damage"][0]["amount"], seen["damage"][0]["hp_after"]) == (9, None)
    assert duel.contests(**{"as": duel.red["id"]}) == [seen]
    assert duel.contests(duel.blue["token"])[0]["damage"][0]["hp_after"] == 21
    round = duel.get("rounds/1", duel.red["token"])
    assert "21 HP" not in round.text
    bjorn = ok(round)["phases"][0]["after"]["combatants"][1]
    assert (bjorn["hp"], bjorn["health"]) == (None, "wounded")
    refused(duel.get("contests", duel.red["token"], **{"as": duel.blue["id"]}), 403)


def test_a_hidden_fighter_is_in_no_seat_s_round(api):
    lurker = {"id": "lurker", "name": "Lurker", "side": "blue", "sheet": SHEET, "hidden": True}
    duel = Duel(api, [*FIGHTERS, lurker])
    ok(duel.declare("lurker", [{"type": "run"}]))
    duel.phase()
    assert "Lurker" in duel.get("rounds/1").text
    for route in ("rounds/0", "rounds/1", "contests"):
        assert "lurker" not in duel.get(route, duel.red["token"]).text.lower()


def test_voided_contests_stay_with_who_voided_them_and_why(api):
    duel = Duel(api)
    start = duel.state()["seq"]
    duel.phase(astrid=10, damage=(1, 2))
    ok(duel.post("undo", to=start, reason="Wrong target"))
    duel.phase()
    voided, standing = duel.contests()
    assert (voided["voided_by"]["by"], voided["voided_by"]["reason"]) == ("gm", "Wrong target")
    assert (duel.contests(voided=True), duel.contests(voided=False)) == ([voided], [standing])
    round = ok(duel.get("rounds/1"))
    assert round["phases"][0]["contests"] == [standing]
    [span] = round["voided"]
    assert span["phases"][0]["contests"] == [voided]
    assert [it["combatants"][1]["hp"] for it in (span["phases"][0]["after"], round["after"])] == [29, 30]


def test_a_redo_makes_a_contest_stand_again(api):
    duel = Duel(api)
    duel.phase()
    ok(duel.post("undo"))
    ok(duel.post("redo"))
    assert [contest["voided"] for contest in duel.contests()] == [False]
    assert ok(duel.get("rounds/1"))["voided"] == []


def test_a_round_has_the_state_before_and_after_each_phase(api):
    duel = Duel(api)
    duel.phase(astrid=10, damage=(3, 3))
    duel.phase(astrid=10, damage=(4, 4))
    duel.phase()
    round = ok(duel.get("rounds/1"))
    bjorn = [
        [phase[when]["combatants"][1]["hp"] for when in ("before", "after")] for phase in round["phases"]
    ]
    assert bjorn == [[30, 26], [26, 20]]
    assert (round["before"], round["after"]) == (round["phases"][0]["before"], round["phases"][1]["after"])


def test_pages_and_exports_give_the_same_audit(api):
    duel = Duel(api)
    for _ in range(3):
        roll = duel.phase(astrid=10, damage=(1, 2))
        ok(duel.post("amendments", roll=roll, faces=[9]))
    for token in (None, duel.red["token"]):
        paged, after = [], 0
        while after is not None:
            page = ok(duel.get("contests", token, after=after, limit=2))
            paged, after = paged + page["items"], page["next"]
        assert len(paged) == 6
        assert all(contest["odds"] for contest in paged)  # the rules add these to what the log holds
        for roll in (roll for contest in paged for roll in contest["rolls"]):
            roll["amendable"] = False  # nothing in a file is
    assert [contest | {"odds": None} for contest in paged] == as_json(
        contests(export.parse(duel.get("export", token).content).events)
    )
    assert [contest["round"] for contest in duel.contests(round=2)] == [2, 2]
    assert duel.contests(combatant="nobody") == []


def test_namesakes_are_told_apart_and_an_undone_name_is_forgotten(api):
    duel = Duel(api)
    start = duel.state()["seq"]
    ok(duel.correct("bjorn", name="Astrid"))
    duel.phase()
    ok(duel.post("undo", to=start))
    duel.phase()
    assert [contest["defender_name"] for contest in duel.contests()] == ["Astrid (bjorn)", "Björn"]


@pytest.mark.parametrize(
    "route", ["contests/2", "contests/0", "contests/x", "contests/٣", "rounds/9", "rounds/-1"]
)
def test_what_is_not_there_is_not_found(api, route):
    refused(Duel(api).get(route), 404)
