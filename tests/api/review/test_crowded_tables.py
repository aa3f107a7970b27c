"""Answers stay small at a table with many disputes, seats or undos."""

from tests.support.combat import ok
from tests.support.duel import Duel

NOTE = "x" * 2000


def test_a_state_lists_the_oldest_twenty_open_disputes_and_counts_all(api):
    duel = Duel(api)
    ids = [ok(duel.post("disputes", duel.red["token"], round=1, note=NOTE))["id"] for _ in range(25)]
    state = ok(duel.post(f"disputes/{ids[0]}/ruling", verdict="stands", note="No"))["state"]
    assert ([it["id"] for it in state["open_disputes"]], state["open_dispute_count"]) == (ids[1:21], 24)
    listed = ok(duel.get("disputes"))["items"]
    assert ([it["id"] for it in listed], listed[0]["ruling"]["note"]) == (ids, "No")
    assert ok(duel.get("rounds/1"))["disputes"] == listed


def test_a_round_repeats_seats_and_disputes_for_each_phase_only_while_they_are_short(api):
    duel = Duel(api)
    ok(duel.post("disputes", round=1, note="Hm"))
    duel.phase()
    for _ in range(40):
        ok(duel.post("seats", name="n" * 200))
    duel.phase()
    round = ok(duel.get("rounds/1"))
    short, long = round["phases"][0]["after"], round["phases"][1]["after"]
    assert (len(short["seats"]), len(short["open_disputes"])) == (2, 1)
    assert (long["seats"], long["open_disputes"], long["open_dispute_count"]) == ([], [], 1)
    assert (len(round["after"]["seats"]), len(round["after"]["open_disputes"])) == (42, 1)


def test_only_the_latest_twenty_voided_spans_have_states(api):
    duel = Duel(api)
    start = duel.state()["seq"]
    for _ in range(23):
        duel.lock()
        ok(duel.post("undo", to=start))
    voided = ok(duel.get("rounds/1"))["voided"]
    assert [span["undo"]["seq"] for span in voided] == sorted(span["undo"]["seq"] for span in voided)
    assert [span["phases"][0]["after"] is not None for span in voided] == [False] * 3 + [True] * 20
    assert all(span["phases"][0]["lines"] for span in voided)
