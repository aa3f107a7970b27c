"""Free rolls under undo, redo, amendments, what-ifs and disputes."""

import pytest
from click.testing import CliRunner

from service.cli import main
from tests.support.combat import Combat, ok, refused
from tests.support.free_rolls import audited, close_and_verify, requests, roll


def standing(fight):
    return [(it["expression"], it["faces"]) for it in audited(fight, voided="false")]


def test_after_an_undo_the_same_dice_show_the_old_faces_whatever_the_label_or_entropy(fight):
    first = roll(fight, "9d1000", label="Climb")
    ok(fight.post("undo"))
    ok(fight.post("entropy", entropy="try again"))
    again, following = roll(fight, "9d1000+1", label="Jump"), roll(fight, "9d1000")
    assert (again["faces"], again["epoch"]) == (first["faces"], first["epoch"])
    assert following["epoch"] > first["epoch"]
    ok(fight.post("undo", to=first["seq"] - 2, dice="fresh"))
    assert roll(fight, "9d1000")["faces"] not in (first["faces"], following["faces"])
    close_and_verify(fight, fight.red)


def test_a_free_roll_binds_no_roll_of_the_phase(fight):
    free = roll(fight, "d20", combatant="astrid")
    entropy = ok(fight.post("entropy", entropy="owlbear"))["seq"]
    assert (
        {e["epoch"] for e in fight.exchange()["events"] if e["type"] == "rolled"}
        == {entropy}
        != {free["epoch"]}
    )
    close_and_verify(fight)


def test_an_undone_roll_is_listed_with_what_took_its_place(fight):
    undone = roll(fight, "1d20", combatant="astrid", faces=[1], label="Save")
    ok(fight.post("undo"))
    later = [roll(fight, it, combatant="astrid")["seq"] for it in ("1d4", "1d20")]
    roll(fight, "1d20", combatant="bjorn")
    [listed] = audited(fight, fight.blue, voided="true")
    [reported] = close_and_verify(fight).undone_rolls
    assert listed["seq"] == reported.seq == undone["seq"]
    assert [it["seq"] for it in listed["replaced_by"]] == [it.seq for it in reported.replaced_by] == later
    data = fight.get("export", fight.blue).content
    for command in (["verify"], *(["replay", "--format", it] for it in ("text", "markdown", "html"))):
        printed = CliRunner().invoke(main, [*command, "-"], input=data, catch_exceptions=False).output
        assert "n its place: 1d4 = " in printed
        assert command == ["verify"] or "The chance of at least 1 was 100.0%." in printed


def test_a_players_roll_leaves_the_redo_and_stands_after_it(fight):
    ok(fight.post("roll-requests", combatants=["astrid"], expression="d6"))
    ok(fight.correct("bjorn", damage=3))
    hurt = fight.fighter("bjorn")["hp"]
    ok(fight.post("undo"))
    between = roll(fight, token=fight.red, prompt=requests(fight)[0]["id"])
    roll(fight, "d6", fight.red, combatant="astrid", versus={"combatant": "bjorn"})
    ok(fight.post("redo"))
    assert fight.fighter("bjorn")["hp"] == hurt
    assert [prompt["combatant"] for prompt in requests(fight)] == ["bjorn"]
    assert audited(fight, voided="false")[0]["seq"] == between["seq"]
    assert roll(fight, "d6", combatant="astrid")["key"].endswith("/3")
    close_and_verify(fight, fight.red, fight.blue)


def test_the_game_masters_roll_is_a_new_line_of_play(fight):
    ok(fight.correct("bjorn", damage=3))
    ok(fight.post("undo"))
    roll(fight, "d6")
    refused(fight.post("redo"), 409, "nothing_to_redo")


def test_an_amended_roll_may_explode_and_all_later_play_keeps_its_dice(api):
    fight = Combat(api, start=False)
    full = fight.fighter("astrid")["hp"]
    mistyped = roll(fight, "1d4!", faces=[1], apply={"combatant": "astrid", "as": "damage"})
    ok(fight.post("start"))
    ok(fight.post("roll-requests", combatants=["bjorn"], expression="5d1000"))
    later = roll(fight, prompt=requests(fight)[0]["id"])
    assert ok(fight.post("amendments", roll=mistyped["seq"], faces=[4, 2]))["stopped"] is None
    assert (fight.state()["status"], fight.fighter("astrid")["hp"]) == ("running", full - 6)
    assert standing(fight) == [("1d4!", [4, 2]), ("5d1000", later["faces"])]
    assert audited(fight, voided="false")[0]["amends"] == {"seq": mistyped["seq"], "faces": [1]}
    assert [it["faces"] for it in audited(fight)[0]["replaced_by"]] == [[4, 2]]
    refused(fight.post("amendments", roll=audited(fight)[-1]["seq"], faces=[1] * 5), 422, "server_roll")
    close_and_verify(fight)


def test_a_seat_amends_its_roll_until_play_goes_on(api):
    fight = Combat(api, dice="table")
    red = fight.seat("astrid")["token"]
    ok(
        fight.post(
            "amendments", red, roll=roll(fight, "d6", red, combatant="astrid", faces=[1])["seq"], faces=[2]
        )
    )
    [amended] = audited(fight, voided="false")
    roll(fight, "d6")
    refused(fight.post("amendments", red, roll=amended["seq"], faces=[3]), 403, "game_master_only")


@pytest.mark.parametrize("amended", ["free_rolled", "rolled"])
def test_a_roll_made_while_a_phase_waited_keeps_its_dice(api, amended):
    fight = Combat(api, dice="table")
    fight.exchange()
    typed, drawn = roll(fight, "d20", faces=[3]), roll(fight, "5d1000")
    for prompt in fight.state()["prompts"]:
        ok(fight.post("rolls", prompt=prompt["id"], faces=[19]))
    seq = next(event["seq"] for event in fight.events() if event["type"] == amended)
    assert ok(fight.post("amendments", roll=seq, faces=[18]))["stopped"] is None
    assert standing(fight) == [("1d20", [18] if seq == typed["seq"] else [3]), ("5d1000", drawn["faces"])]
    close_and_verify(fight)


def test_a_what_if_plays_free_rolls_again(fight):
    fall = roll(fight, "2d6+6", faces=[1, 1], apply={"combatant": "astrid", "as": "blow"})
    roll(fight, "d20", combatant="astrid", versus={"combatant": "bjorn"})
    roll(fight, "d20", secret="gm")
    assert ok(fight.post("what-if", round=1))["same"]
    [shift] = ok(fight.post("what-if", round=1, faces=[{"roll": fall["seq"], "faces": [1, 2]}]))["shifts"]
    assert (shift["combatant"], shift["wounds"]) == ("astrid", 1)
    before = standing(fight)
    sheets = [{"combatant": "bjorn", "sheet": {"armour": 1}}]
    ok(fight.post("what-if", round=1, sheets=sheets, apply="replay", seq=fight.state()["seq"]))
    assert standing(fight) == before
    close_and_verify(fight, fight.red)


@pytest.mark.parametrize("subject", ["roll", "contest"])
def test_a_roll_of_the_set_up_is_disputed_and_undone(api, subject):
    fight = Combat(api, start=False)
    kept = roll(fight, "d6")
    first = roll(fight, "d20", combatant="astrid", versus={"combatant": "bjorn"})
    named = {"roll": first["seq"], "contest": ok(fight.get("contests"))["items"][0]["id"]}[subject]
    id = ok(fight.post("disputes", fight.seat("bjorn")["token"], note="Too soon", **{subject: named}))["id"]
    ok(fight.post(f"disputes/{id}/ruling", verdict="undone"))
    assert standing(fight) == [("1d6", kept["faces"])]
    assert ok(fight.get("rounds/0"))["disputes"][0][subject] == named


@pytest.mark.parametrize("undone", ["a roll of the same key", "a phase"])
def test_a_roll_between_an_undo_and_its_redo_stands_through_amendments(fight, undone):
    start = roll(fight, "d6", faces=[1])["seq"]
    roll(fight, "5d1000", combatant="astrid") if undone.startswith("a roll") else ok(fight.post("advance"))
    ok(fight.post("effects", combatant="astrid", name="dazzled", modifier=-2))
    ok(fight.post("undo", to=start))
    between = roll(fight, "4d1000", fight.red, combatant="astrid", needs=5)
    ok(fight.post("redo"))
    roll(fight, "3d1000", combatant="astrid")
    before = standing(fight)[1:]
    assert ok(fight.post("what-if", round=1))["same"]
    for face in (2, 3):
        ok(fight.post("amendments", roll=audited(fight, voided="false")[0]["seq"], faces=[face]))
        assert standing(fight) == [("1d6", [face]), *before]
        assert audited(fight, voided="false")[-2]["total"] == between["total"]
    close_and_verify(fight, fight.red, fight.blue)


def test_a_roll_between_an_undo_and_its_redo_can_itself_be_amended(fight):
    ok(fight.correct("astrid", dice="table"))
    ok(fight.post("advance"))
    reached = fight.state()["round"], fight.state()["phase"]
    ok(fight.post("undo"))
    mistyped = roll(fight, "d6", fight.red, combatant="astrid", faces=[1])
    ok(fight.post("redo"))
    ok(fight.post("amendments", roll=mistyped["seq"], faces=[4]))
    assert standing(fight) == [("1d6", [4])]
    assert (fight.state()["round"], fight.state()["phase"]) == reached
    close_and_verify(fight, fight.red)


def test_a_challenge_between_an_undo_and_its_redo_keeps_its_answer(fight):
    mistyped = roll(fight, "d6", faces=[1])
    ok(fight.post("advance"))
    ok(fight.post("undo"))
    roll(fight, "2d1000", fight.red, combatant="astrid", versus={"combatant": "bjorn"})
    ok(fight.post("redo"))
    roll(fight, token=fight.blue, prompt=requests(fight)[0]["id"])
    before = standing(fight)[1:]
    ok(fight.post("amendments", roll=mistyped["seq"], faces=[2]))
    assert (standing(fight)[1:], requests(fight)) == (before, [])
    close_and_verify(fight, fight.red)
