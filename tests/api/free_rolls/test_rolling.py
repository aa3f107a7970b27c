"""Plain rolls, checks, opposed rolls, requests, and totals that are applied."""

import pytest

from tests.support.combat import DUEL, Combat, ok, refused
from tests.support.free_rolls import audited, close_and_verify, requests, roll, story


@pytest.mark.parametrize("ruleset", ["malleus", "rogues"])
def test_any_seat_rolls_in_the_set_up_of_any_game(api, ruleset):
    fight = Combat(api, [], ruleset, start=False)
    watcher = fight.seat()["token"]
    answer = ok(fight.post("free-rolls", watcher, expression="/r 4D6 dl1 + 2 # Strength"))
    [_, event] = answer["events"]
    assert answer["roll"]["expression"] == "4d6dl1+2"
    assert answer["roll"]["total"] == sum(sorted(event["faces"])[1:]) + 2
    assert story(fight, 0) == [f"Spectator rolls for “Strength”: {event['breakdown']}."]
    for expression in ("8d2!", "3dF+d66", "2d6rr<3*2", "7"):
        roll(fight, expression)
    close_and_verify(fight, watcher)
    refused(fight.post("free-rolls", expression="d6"), 409, "closed")


def test_a_repeated_request_rolls_once(fight):
    first, again = (ok(fight.post("free-rolls", key="once", expression="1d1000")) for _ in range(2))
    assert first["roll"] == again["roll"]
    assert len(audited(fight)) == 1


def test_a_check_reads_the_sheet_and_has_its_odds(fight):
    agility = fight.fighter("astrid")["sheet"]["agility"]
    check = {"combatant": "astrid", "needs": "@agility", "succeeds": "at_most", "label": "Climb"}
    assert roll(fight, "d20", faces=[agility], **check)["success"]
    assert not roll(fight, "d20", faces=[agility + 1], **check)["success"]
    roll(fight, "3d6", needs=17, faces=[6, 6, 6])
    assert audited(fight)[2]["odds"] == {"success": "1/54", "at_least": "1/216", "at_most": "1"}
    told = f"Astrid rolls at the table for “Climb”: 1d20 ({agility}) = {agility}, needing at most {agility}"
    assert f"{told}: a success." in story(fight)


@pytest.mark.parametrize(
    ("expression", "needs", "success"),
    [
        ("1d6!", 8, "5/36"),
        ("9-1d6!", 2, "31/36"),
        ("1d6", 7, "0"),
        ("1d6!", 900, None),
        ("1d6!-1d6!", 0, None),
    ],
)
def test_a_checks_odds_are_exact_or_left_out(fight, expression, needs, success):
    roll(fight, expression, needs=needs)
    assert (audited(fight)[0]["odds"] or {}).get("success") == success


def test_a_roll_that_is_read_alone_gets_odds_that_are_too_costly_for_a_list(fight):
    seq = roll(fight, "1d1000", needs=1000)["seq"]
    assert audited(fight)[0]["odds"] is None
    assert ok(fight.get(f"free-rolls/{seq}"))["odds"]["success"] == "1/1000"


def test_what_a_check_needs_may_be_rolled(fight):
    checked = roll(fight, "1d20", fight.red, combatant="astrid", needs="2d6+3")
    assert [it["total"] for it in audited(fight)] == [checked["needs"], checked["total"]]
    close_and_verify(fight, fight.blue)


def test_effects_count_in_checks_and_in_their_odds(fight):
    ok(fight.post("effects", combatant="astrid", name="Blessed", modifier=2))
    ok(fight.correct("astrid", modifier=1))
    plain, high, low = (
        roll(fight, "d20", combatant="astrid", faces=[10], **check)
        for check in ({}, {"needs": 13}, {"needs": 8, "succeeds": "at_most"})
    )
    assert (plain["total"], high["total"], high["success"]) == (10, 13, True)
    assert (low["total"], low["needs"], low["success"]) == (10, 10, True)
    assert [it["odds"].get("success") for it in audited(fight)] == [None, "11/20", "1/2"]
    assert "+2 (Blessed) +1 (game master's modifier) = 13" in audited(fight)[1]["text"]
    close_and_verify(fight, fight.blue)


@pytest.mark.parametrize(
    ("body", "status", "field"),
    [
        ({}, 400, "expression"),
        ({"expression": "4d6k3"}, 422, "expression"),
        ({"expression": "1d20+@agility"}, 422, "expression"),
        ({"expression": "1d20", "needs": "6/(1d6-1)"}, 422, "needs"),
        ({"expression": "1d20", "succeeds": "at_most"}, 400, "succeeds"),
        ({"expression": "2d6!", "faces": [6, 1]}, 422, "faces"),
        ({"expression": "1d6", "combatant": "nobody"}, 404, "combatant"),
        ({"expression": "1d6", "versus": {"combatant": "bjorn"}}, 400, "combatant"),
        ({"expression": "1d6", "apply": {"combatant": "nobody", "as": "heal"}}, 404, "apply.combatant"),
        ({"prompt": "0/1/1/astrid/#asked/open/1"}, 409, "prompt"),
    ],
)
def test_a_mistake_is_refused_and_nothing_is_written(fight, body, status, field):
    seq = fight.state()["seq"]
    assert refused(fight.post("free-rolls", **body), status)["field"] == field
    assert fight.state()["seq"] == seq


def test_a_seat_rolls_only_for_its_own_and_gives_faces_only_on_table_dice(fight):
    for more, code in [
        ({"combatant": "bjorn"}, "not_your_combatant"),
        ({"combatant": "astrid", "faces": [6]}, "server_dice"),
        ({"apply": {"combatant": "astrid", "as": "heal"}}, "game_master_only"),
    ]:
        refused(fight.post("free-rolls", fight.red, expression="d6", **more), 403, code)
    ok(fight.correct("astrid", dice="table"))
    assert roll(fight, "d6", fight.red, combatant="astrid", faces=[6])["source"] == "table"


def test_an_opposed_roll_is_a_contest(fight):
    versus = {"combatant": "bjorn", "expression": "1d6+1", "faces": [2]}
    roll(fight, "1d6", combatant="astrid", faces=[5], versus=versus)
    [contest] = ok(fight.get("contests", fight.blue))["items"]
    assert (contest["kind"], contest["winner"]) == ("opposed", "astrid")
    assert contest["explanation"] == "Astrid beats Björn, 5 to 3."
    assert [contest["odds"][it] for it in ("win", "tie", "miss")] == ["5/18", "5/36", "7/12"]
    assert [it["breakdown"] for it in contest["rolls"]] == ["1d6 (5) = 5", "1d6 (2) + 1 = 3"]
    ok(fight.get("stats", fight.blue))


def test_a_seats_challenge_is_answered_by_the_other_seat(fight):
    roll(fight, "d20+@strength", fight.red, combatant="astrid", versus={"combatant": "bjorn"})
    [prompt] = requests(fight, fight.blue)
    assert (prompt["against"], prompt["dice"], requests(fight, fight.red)) == ("astrid", [20], [])
    refused(fight.post("free-rolls", fight.red, prompt=prompt["id"]), 403)
    fight.exchange()
    roll(fight, token=fight.blue, prompt=prompt["id"])
    refused(fight.post("free-rolls", fight.blue, prompt=prompt["id"]), 409, "stale_prompt")
    contest = ok(fight.get("contests", fight.red))["items"][-1]
    assert [it["combatant"] for it in contest["rolls"]] == ["astrid", "bjorn"]
    close_and_verify(fight, fight.red, fight.blue)


def test_the_fight_does_not_wait_for_a_request_which_any_route_for_rolls_answers(api):
    fight = Combat(api, [*DUEL, {"id": "cora", "side": "red", "preset": "knight", "dormant": True}])
    ask = {"combatants": ["astrid", "bjorn", "cora"], "expression": "1d20", "needs": 12, "label": "Fireball"}
    ok(fight.post("roll-requests", **ask))
    ok(fight.post("advance"))
    assert fight.state()["phase"] == 2
    astrid, bjorn, cora = (prompt["id"] for prompt in requests(fight))
    ok(fight.post("rolls", prompt=astrid, faces=[12]))
    ok(fight.post("advance", prompts=[bjorn]))
    ok(fight.post("roll-requests/decline", prompts=[cora]))
    assert [(it["combatant"], it["source"], it["needs"]) for it in audited(fight)] == [
        ("astrid", "table", 12),
        ("bjorn", "server", 12),
    ]
    assert requests(fight) == []
    close_and_verify(fight)


def test_a_leavers_requests_and_challenges_go_with_him(fight):
    roll(fight, "d6", fight.red, combatant="astrid", versus={"combatant": "bjorn"})
    ok(fight.post("roll-requests", combatants=["astrid"], expression="d6"))
    ok(fight.request("DELETE", "combatants/astrid"))
    assert requests(fight) == []


def test_damage_takes_temporary_hp_first_and_healing_stops_at_the_maximum(fight):
    def hp_after(expression, how):
        roll(fight, expression, apply={"combatant": "astrid", "as": how})
        return fight.fighter("astrid")["hp"]

    full = fight.fighter("astrid")["hp"]
    ok(fight.correct("astrid", temp_hp=2))
    assert hp_after("5", "damage") == full - 3
    assert hp_after("1d4-9", "damage") == hp_after("1d4-9", "heal") == full - 3
    assert hp_after("1d4+3", "heal") == full
    assert hp_after("1000", "damage") == 0
    assert fight.state()["winner"] == "blue"
    close_and_verify(fight, fight.blue)


def test_a_locked_phase_takes_a_roll_but_no_damage(api):
    fight = Combat(api, dice="table")
    fight.exchange()
    roll(fight, "d6")
    applied = {"combatant": "astrid", "as": "damage"}
    refused(fight.post("free-rolls", expression="d6", apply=applied), 409, "phase_locked")


def test_the_list_is_paged(fight):
    seqs = [roll(fight, "d6")["seq"] for _ in range(3)]
    page = ok(fight.get("free-rolls", limit=2))
    assert [it["seq"] for it in (*page["items"], *audited(fight, after=page["next"]))] == seqs
    assert ok(fight.get(f"free-rolls/{seqs[0]}")) == page["items"][0]
    refused(fight.get("free-rolls/first"), 404, "unknown_roll")
