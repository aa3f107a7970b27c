from tests.support.combat import attack, ok, refused
from tests.support.duel import Duel


def test_the_game_master_amends_an_old_face_and_play_since_is_kept(api):
    duel = Duel(api)
    roll = duel.phase(astrid=1, damage=(6, 5))
    duel.phase(bjorn=3, damage=(2, 3))
    answer = ok(duel.post("amendments", roll=roll, faces=[17], reason="It was a 17"))
    assert (duel.hp(), duel.moment(), answer["stopped"]) == ((27, 30), (2, 1), None)
    amended, other = duel.contests(voided=False)[0]["rolls"]
    assert (amended["faces"], amended["amends"]) == ([17], {"seq": roll, "faces": [1]})
    assert (other["faces"], other["source"], other["amends"]) == ([19], "table", None)
    assert duel.contests(voided=True)[0]["voided_by"]["reason"] == "It was a 17"


def test_a_second_amendment_keeps_the_first_in_the_audit(api):
    duel = Duel(api)
    ok(duel.post("amendments", roll=duel.phase(), faces=[17]))
    ok(duel.post("amendments", roll=duel.contests(voided=False)[0]["rolls"][1]["seq"], faces=[16]))
    rolls = duel.contests(voided=False)[0]["rolls"]
    assert [(roll["amends"]["faces"], roll["faces"]) for roll in rolls] == [([18], [17]), ([19], [16])]


def test_a_roll_that_the_amendment_calls_for_is_asked_of_the_table(api):
    duel = Duel(api)
    roll = duel.phase()
    ok(duel.declare("astrid", attack("bjorn")))
    answer = ok(duel.post("amendments", key="once", roll=roll, faces=[8]))
    assert [prompt["purpose"] for prompt in answer["state"]["prompts"]] == ["damage"]
    assert (answer["stopped"]["phase"], answer["stopped"]["combatant"]) == (2, "astrid")
    assert ok(duel.post("amendments", key="once", roll=roll, faces=[8])) == answer
    duel.roll("astrid", 3, 3)
    assert duel.hp() == (30, 26)


def test_the_server_rolls_it_if_waiting_would_lose_later_phases(api):
    duel = Duel(api)
    roll = duel.phase()
    duel.phase()
    ok(duel.post("amendments", roll=roll, faces=[8]))
    assert duel.moment() == (2, 1)
    assert duel.contests(voided=False)[0]["rolls"][-1]["source"] == "server"


def test_a_seat_amends_its_own_roll_while_the_phase_is_locked(api):
    duel = Duel(api)
    duel.lock()
    roll = duel.roll("astrid", 1, token=duel.red["token"])
    refused(duel.post("amendments", duel.blue["token"], roll=roll, faces=[2]), 403, "not_your_combatant")
    answer = ok(duel.post("amendments", duel.red["token"], roll=roll, faces=[17]))
    assert answer["state"]["waiting_for"] == ["bjorn"]
    assert "carry_faces" not in str(answer["events"])
    refused(duel.post("amendments", duel.red["token"], roll=roll, faces=[2]), 409, "voided_roll")
    duel.roll("bjorn", 19)
    standing = duel.contests()[0]["rolls"][0]["seq"]
    refused(duel.post("amendments", duel.red["token"], roll=standing, faces=[2]), 403, "game_master_only")


def test_a_server_roll_cannot_be_amended(api):
    duel = Duel(api, dice="server")
    duel.lock()
    duel.what_if(apply="replay", seq=duel.state()["seq"])  # nor once it has been carried over
    roll = duel.contests(voided=False)[0]["rolls"][0]
    other = {"roll": roll["seq"], "faces": [roll["faces"][0] % 20 + 1]}
    refused(duel.post("amendments", **other), 422, "server_roll")
    assert not duel.what_if(faces=[other])["same"]
    applied = duel.post("what-if", round=1, faces=[other], apply="replay", seq=duel.state()["seq"])
    refused(applied, 422, "server_roll")


def test_bad_amendments_write_nothing(api):
    duel = Duel(api)
    roll = duel.phase()
    seq = duel.state()["seq"]
    refused(duel.post("amendments", roll=2, faces=[1]), 422, "unknown_roll")
    refused(duel.post("amendments", roll=2**53 - 1, faces=[1]), 422, "unknown_roll")
    refused(duel.post("amendments", roll=roll, faces=[1, 2]), 422, "wrong_faces")
    refused(duel.post("amendments", roll=roll, faces=[18]), 422, "nothing_to_change")
    assert duel.state()["seq"] == seq
