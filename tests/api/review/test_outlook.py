"""A what-if says beforehand what applying it will do, and takes a plain modifier on a roll."""

import pytest
from click.testing import CliRunner

from service.cli import main
from tests.support.combat import Combat, ok, refused
from tests.support.duel import Duel

NO_SURPRISE = [{"combatant": "astrid", "phase": 1, "situation": {"surprise": False}}]


@pytest.fixture
def duel(api):
    """Astrid hits for 9 with a 14, thanks to surprise. Then her 14 misses in three more phases."""
    duel = Duel(api)
    duel.rolls = [duel.phase(astrid=14, damage=(6, 5), situation={"surprise": True})]
    duel.rolls += [duel.phase(astrid=14) for _ in range(3)]
    return duel


def apply(duel, how, **changes):
    return duel.what_if(**changes, apply=how, seq=duel.state()["seq"])


def span(stretch):
    return [stretch[it] for it in ("round", "phase", "last_round", "last_phase", "contests")]


def new_rolls(outlook):
    return [(it["round"], it["phase"], it["name"], it["purpose"], it["by"]) for it in outlook["new_rolls"]]


def test_an_exact_replay_gives_what_the_preview_shows(duel):
    preview = duel.what_if(situations=NO_SURPRISE)
    assert (preview["replay"]["exact"], preview["replay"]["stopped"]) == (True, None)
    assert (
        apply(duel, "replay", situations=NO_SURPRISE)["state"]["combatants"]
        == preview["what_if"]["combatants"]
    )


def test_the_play_that_a_replay_loses_is_named_before_and_after(duel):
    sheets = [{"combatant": "bjorn", "sheet": {"hp": 9}}]
    stopped = duel.what_if(sheets=sheets)["replay"]["stopped"]
    assert span(stopped["lost"]) == [1, 2, 2, 2, 3]
    assert apply(duel, "replay", sheets=sheets)["stopped"] == stopped
    assert len(duel.contests(voided=False)) == 1


def test_a_new_roll_in_an_earlier_phase_is_the_server_s_and_puts_later_play_at_risk(duel):
    outlook = duel.what_if(faces=[{"roll": duel.rolls[1], "faces": [5]}])["replay"]
    assert not outlook["exact"]
    assert new_rolls(outlook) == [(1, 2, "Astrid", "damage", "server")]
    assert span(outlook["at_risk"]) == [2, 1, 2, 2, 2]


def test_a_new_roll_in_the_last_phase_is_the_table_s_and_what_was_done_since_is_lost(duel):
    ok(duel.correct("astrid", damage=1))
    faces = [{"roll": duel.rolls[3], "faces": [5]}]
    preview = duel.what_if(faces=faces)
    outlook = preview["replay"]
    assert (preview["stopped"], outlook["at_risk"]) == (None, None)
    assert new_rolls(outlook) == [(2, 2, "Astrid", "damage", "table")]
    assert span(outlook["stopped"]["lost"]) == [3, 1, 3, 1, 0]
    answer = apply(duel, "replay", faces=faces)
    assert answer["stopped"] == outlook["stopped"]
    assert [it["purpose"] for it in answer["state"]["prompts"]] == ["damage"]


def test_a_replay_is_not_exact_if_bots_would_play_on(duel):
    ok(duel.correct("bjorn", damage=21, bot="random"))
    outlook = duel.what_if(situations=NO_SURPRISE)["replay"]
    assert (outlook["plays_on"], outlook["exact"]) == (True, False)


def test_the_difference_is_shown_on_the_fighters_as_they_are_now(duel):
    ok(duel.correct("bjorn", damage=5))
    changes = {"situations": NO_SURPRISE, "through": "round"}
    preview = duel.what_if(**changes)
    assert preview["replay"]["refused"]["code"] == "later_rounds"
    assert [(it["hp_recorded"], it["hp_what_if"]) for it in preview["difference"]["shifts"]] == [(16, 25)]
    apply(duel, "difference", **changes)
    assert duel.hp() == (30, 25)


def test_what_would_be_refused_is_said_beforehand(duel):
    def assert_refused(how, code, **changes):
        obstacle = duel.what_if(**changes)[how]["refused"]
        problem = duel.post("what-if", round=1, apply=how, seq=duel.state()["seq"], **changes).json()
        assert obstacle == {"code": code, "detail": problem["detail"]}

    assert_refused("difference", "nothing_to_change")
    duel.lock()
    assert_refused("difference", "phase_locked", situations=NO_SURPRISE)
    ok(duel.post("advance"))
    roll = next(it["seq"] for it in duel.events() if it["type"] == "rolled" and it["source"] == "server")
    faces = duel.events()[roll - 1]["faces"]
    assert_refused("replay", "server_roll", faces=[{"roll": roll, "faces": [faces[0] % 20 + 1]}])
    ok(duel.post("close"))
    for how in ("replay", "difference"):
        assert_refused(how, "closed", situations=NO_SURPRISE)


def test_a_modifier_counts_in_its_roll_and_in_no_later_one(duel, tmp_path):
    damage = duel.contests()[0]["rolls"][-1]["seq"]
    modifiers = [{"roll": damage, "value": -4}, {"roll": duel.rolls[1], "value": 1}]
    assert duel.what_if(modifiers=modifiers)["replay"]["exact"]
    apply(duel, "replay", modifiers=modifiers)
    assert [it["marks"][0]["effective"] for it in duel.contests(voided=False)] == [17, 13, 12, 12]
    assert (duel.hp(), duel.fighter("astrid")["effects"]) == ((30, 25), [])
    assert duel.what_if()["same"]
    ok(duel.post("close"))
    (tmp_path / "log").write_bytes(duel.get("export").content)
    assert CliRunner().invoke(main, ["verify", str(tmp_path / "log")]).exit_code == 0


def test_a_modifier_lasts_while_the_table_is_asked_for_the_damage_that_it_leads_to(duel):
    apply(duel, "replay", modifiers=[{"roll": duel.rolls[3], "value": 3}])
    duel.roll("astrid", 3, 3)
    assert (duel.hp(), duel.fighter("astrid")["effects"]) == ((30, 17), [])


@pytest.mark.parametrize("game", ["malleus", "rogues", "freeform"])
def test_either_side_s_roll_takes_a_modifier_in_every_game(api, game):
    fighters = [{"id": side, "side": side, "preset": "knight", "bot": "sensible"} for side in "ab"]
    fight = Combat(api, fighters, game, options={"defence": "rolled"} if game == "rogues" else {})
    contest = next(it for it in ok(fight.get("contests"))["items"] if it["marks"][0]["roll"])
    for side, mark in enumerate(contest["marks"]):
        if mark["roll"]:
            asked = {"round": contest["round"], "modifiers": [{"roll": mark["roll"], "value": -2}]}
            supposed = ok(fight.post("what-if", **asked))["what_if"]["contests"]
            assert supposed[0]["marks"][side]["effective"] == mark["effective"] - 2


def test_a_modifier_that_cannot_count_is_refused(duel):
    free = ok(duel.post("free-rolls", expression="d6"))["roll"]["seq"]
    for roll, value, code in [
        (free, 1, "takes_no_modifier"),
        (2, 1, "unknown_roll"),
        (duel.rolls[0], 0, None),
    ]:
        response = duel.post("what-if", round=1, modifiers=[{"roll": roll, "value": value}])
        assert refused(response, 422, code)["field"].startswith("modifiers[0].")
