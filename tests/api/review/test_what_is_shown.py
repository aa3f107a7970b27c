"""What a review reads: the same `as` a seat as for that seat, and true of both sides."""

import re

import pytest
from click.testing import CliRunner

from service.cli import main
from tests.support.combat import attack, ok, refused
from tests.support.duel import FIGHTERS, SHEET, Duel


def test_every_read_as_a_seat_is_what_that_seat_gets(api):
    lurker = {
        "id": "lurker",
        "name": "Lurker",
        "side": "blue",
        "sheet": SHEET,
        "hidden": True,
        "dormant": True,
    }
    duel = Duel(api, [*FIGHTERS, lurker])
    duel.phase(astrid=10, damage=(6, 5))
    ok(duel.post("free-rolls", expression="d20", label="Lurker listens", secret="gm"))
    ok(duel.post("notes", text="The Lurker waits.", secret=True))
    dispute = ok(duel.post("disputes", duel.red["token"], round=1, note="Too little"))["id"]
    changes = [{"combatant": id, "damage": 4} for id in ("bjorn", "lurker")]
    ok(duel.post(f"disputes/{dispute}/ruling", verdict="corrected", changes=changes))
    ok(duel.correct("lurker", damage=1))
    duel.lock()
    contest, seq = duel.contests()[0]["id"], duel.state()["seq"]
    reads = [
        (it, {}) for it in ("", "timeline", "disputes", "rounds/0", "rounds/1", "contests", "free-rolls")
    ]
    reads += [(f"contests/{contest}", {}), ("", {"at": seq - 1, "between_commands": True})]
    for route, query in reads:
        seen = duel.get(route, **query, **{"as": duel.red["id"]})
        assert ok(seen) == ok(duel.get(route, duel.red["token"], **query)), route
        assert not re.search("lurker|17 HP", seen.text, re.IGNORECASE), route
        refused(duel.get(route, duel.blue["token"], **query, **{"as": duel.red["id"]}), 403)
    assert "17 HP" in duel.get("disputes").text


@pytest.mark.parametrize(
    ("astrid", "bjorn", "outcome", "headline"),
    [
        (10, 19, "win", "Astrid hits"),
        (12, 19, "critical", "Astrid hits critically"),
        (18, 10, "miss", "Björn hits"),
        (5, 10, "miss", "Björn hits"),
        (20, 10, "fumble", "Björn hits, Astrid fumbles"),
        (12, 12, "partial_win", "Both hit"),
        (7, 7, "tie", "A tie"),
        (18, 19, "miss", "Neither hits"),
    ],
)
def test_a_headline_is_true_of_both_who_attack_each_other(api, astrid, bjorn, outcome, headline):
    duel = Duel(api)
    duel.phase(astrid, bjorn)
    while duel.state()["locked"]:
        ok(duel.post("advance"))
    [contest] = duel.contests()
    assert (contest["outcome"], contest["headline"]) == (outcome, headline)


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_a_report_has_each_blow_under_its_own_contest(api, format):
    others = [
        {"id": id, "name": id.title(), "side": side, "sheet": SHEET}
        for id, side in (("cai", "red"), ("dag", "blue"))
    ]
    duel = Duel(api, [*FIGHTERS, *others])
    for who, whom in ("astrid", "bjorn"), ("bjorn", "astrid"), ("cai", "dag"), ("dag", "cai"):
        ok(duel.declare(who, attack(whom)))
    for who, *faces in ("astrid", 18), ("bjorn", 10), ("cai", 8), ("dag", 19), ("bjorn", 6, 5), ("cai", 3, 3):
        duel.roll(who, *faces)
    report = (
        CliRunner().invoke(main, ["replay", "-", "--format", format], input=duel.get("export").content).stdout
    )
    in_order = ["Björn hits", "6+5 = 11", "Astrid takes 9", "Cai hits", "3+3 = 6", "Dag takes 4"]
    assert sorted(in_order, key=report.index) == in_order
    assert ">miss<" not in report


def test_what_is_told_for_players_has_no_ids(api):
    duel = Duel(api, [it | {"name": "Guard"} for it in FIGHTERS])
    duel.phase(astrid=10, damage=(6, 5))
    contest = duel.contests()[0]["id"]
    dispute = ok(duel.post("disputes", contest=contest, note="Cover"))["id"]
    preview = duel.request("POST", "what-if", json={"round": 1}, params={"told": True})
    ok(duel.post(f"disputes/{dispute}/ruling", verdict="undone"))
    ids = re.compile(r"\((astrid|bjorn|d\d+)\)|(event|contest|dispute) d?\d")
    for route in "rounds/1", "contests", f"contests/{contest}", "disputes":
        assert ids.search(duel.get(route).text), route
        assert not ids.search(duel.get(route, told=True).text), route
    assert ok(preview)["what_if"]["contests"][0]["headline"] == "Guard (2) hits"


def test_a_round_can_leave_out_its_states(api):
    duel = Duel(api)
    duel.phase()
    whole, lean = (ok(duel.get("rounds/1", states=states)) for states in (True, False))
    blank = {"before": None, "after": None}
    assert whole["before"]
    assert lean == whole | blank | {"phases": [phase | blank for phase in whole["phases"]]}


def rolls_in(duel, token=None):
    """Whether each roll of round 1 is said to be amendable, by seq."""
    round = ok(duel.get("rounds/1", token))
    phases = [*round["phases"], *(phase for span in round["voided"] for phase in span["phases"])]
    rolls = [roll for phase in phases for contest in phase["contests"] for roll in contest["rolls"]]
    assert rolls == [
        roll for it in sorted(duel.contests(token), key=lambda it: it["voided"]) for roll in it["rolls"]
    ]
    rolls += [roll for phase in phases for roll in phase["other_rolls"]]
    return {roll["seq"]: roll["amendable"] for roll in rolls + ok(duel.get("free-rolls", token))["items"]}


def test_a_roll_is_amendable_just_when_an_amendment_would_be_taken(api):
    duel = Duel(api)
    duel.phase()
    ok(duel.post("undo"))
    duel.roll("bjorn", 19)
    ok(duel.post("free-rolls", expression="d20"))
    duel.lock()
    mine = duel.roll("astrid", 18, token=duel.red["token"])
    free = ok(duel.post("free-rolls", duel.red["token"], combatant="astrid", expression="d20", faces=[4]))
    assert [seq for seq, may in rolls_in(duel, duel.red["token"]).items() if may] == [
        mine,
        free["roll"]["seq"],
    ]
    assert sorted(rolls_in(duel).values()) == [False] * 2 + [True] * 4
    for seat in (None, duel.red, duel.blue):
        token = seat and seat["token"]
        for seq, amendable in rolls_in(duel, token).items():
            # Faces that no d20 has are refused last of all, so nothing is changed.
            problem = duel.post("amendments", token, roll=seq, faces=[21]).json()
            assert problem.get("field", "").startswith("faces") == amendable, problem
    key = ok(api.post("/v1/keys", json={"name": "Reader", "scope": "read"}))
    assert not any(rolls_in(duel, key["token"]).values())
    ok(duel.post("close"))
    assert not any(rolls_in(duel).values())


@pytest.mark.parametrize("verdict", ["stands", "upheld"])
def test_an_open_dispute_is_ruled_on_after_the_fight_is_closed(api, verdict, tmp_path):
    duel = Duel(api)
    duel.phase(astrid=10, damage=(6, 5))
    ruling = f"disputes/{ok(duel.post('disputes', duel.blue['token'], round=1, note='Cover'))['id']}/ruling"
    ok(duel.post("close"))
    assert "`upheld`" in refused(duel.post(ruling, verdict="undone"), 409, "closed")["detail"]
    assert ok(duel.post(ruling, verdict=verdict, note="Next time"))["state"]["open_dispute_count"] == 0
    [dispute] = ok(duel.get("disputes", duel.blue["token"]))["items"]
    assert (dispute["ruling"]["verdict"], duel.hp()) == (verdict, (30, 21))
    (tmp_path / "log").write_bytes(duel.get("export").content)
    assert CliRunner().invoke(main, ["verify", str(tmp_path / "log")]).exit_code == 0
    assert f"Ruling: {verdict}" in CliRunner().invoke(main, ["replay", str(tmp_path / "log")]).stdout


def test_a_branch_point_is_never_past_anything_that_happened(api):
    duel = Duel(api)
    duel.phase(astrid=10, damage=(6, 5))
    duel.phase()
    events = duel.events()
    told = {line["seq"] for phase in ok(duel.get("rounds/1"))["phases"] for line in phase["lines"]}
    ends = {it["seq"] + it["size"] - 1 for it in events if it["type"] == "commanded"}
    for seq in range(min(ends), len(events) + 1):
        point = duel.state(at=seq, between_commands=True)["seq"]
        assert point in ends
        assert not told.intersection(range(seq + 1, point + 1))
        assert not ends.intersection(range(point + 1, seq + 1))
    round_two = ok(duel.get("timeline"))["legs"][-1]["seq"]
    assert duel.state(at=round_two - 1, between_commands=True)["round"] == 2
    point = duel.state(at=int(duel.contests()[0]["id"]), between_commands=True)
    fork = ok(duel.post("fork", at=point["seq"]))["state"]
    assert (fork["origin"]["seq"], fork["combatants"]) == (point["seq"], point["combatants"])
    assert [it["hp"] for it in fork["combatants"]] == [30, 30]
