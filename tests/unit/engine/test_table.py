"""What the game master can do in any game."""

import pytest

from events.log import play as p
from events.refusal import Illegal, WrongMoment
from projections.state.prompts import claim_prompt
from rules.bots.autopilot import next_move
from tests.support.fight import Fight, do

both_games = pytest.mark.parametrize("game", ["malleus", "rogues"])


def party(*ids, **changes):
    """Ids that start with `r` are on the red side."""
    return [{"id": id, "side": id[0], "preset": "knight", **changes.get(id, {})} for id in ids]


def rest_of_round(fight):
    """Who is asked in each phase, from here to the round's end."""
    round, asked = fight.play.round, []
    while fight.play.round == round:
        asked.append(fight.play.declarers)
        fight.send("advance")
    return asked


@both_games
def test_removing_the_last_undeclared_fighter_resolves_the_phase(game):
    fight = Fight(game, party("r1", "b1", "b2"), dice="server")
    fight.send("advance", prompts=[prompt.id for prompt in fight.view().prompts[:2]])
    fight.send("leave", combatant="b2")
    assert fight.play.phase == 2


@both_games
def test_a_latecomer_and_a_woken_sleeper_act_from_the_next_round(game):
    fight = Fight(game, party("r1", "b1", "b2", b2={"dormant": True}), dice="server")
    assert fight.play.declarers == ("r1", "b1")
    fight.send("advance")
    fight.send("join", combatant=party("b3")[0])
    fight.correct("b2", dormant=False)
    assert {id for asked in rest_of_round(fight) for id in asked} == {"r1", "b1"}
    assert fight.play.declarers == ("r1", "b1", "b2", "b3")


@pytest.mark.parametrize("change", [{"dormant": True}, {"add_conditions": ["fled"]}, {"hp": 0, "damage": 1}])
def test_nobody_elses_turn_is_skipped_or_repeated_when_one_drops_out_on_his_own(change):
    fight = Fight("rogues", party("r1", "r2", "b1", "b2"), dice="server")
    fight.send("advance")
    [first] = fight.play.declarers
    fight.correct(first, **change)
    assert sorted(id for [id] in rest_of_round(fight)) == sorted({"r1", "r2", "b1", "b2"} - {first})


@both_games
def test_three_sides_fight_until_one_is_left_and_reinforcements_reopen_it(game):
    fight = Fight(game, party("r1", "b1", "g1"), dice="server")
    fight.correct("b1", add_conditions=["surrendered"])
    assert fight.play.status == "running"
    fight.correct("g1", side="r")
    assert (fight.play.status, fight.play.winner, fight.view().prompts) == ("decided", "r", [])
    fight.send("join", combatant=party("b2")[0])
    assert (fight.play.status, fight.play.round, fight.play.declarers) == ("running", 2, ("r1", "g1", "b2"))


@both_games
def test_a_fight_in_which_everyone_sleeps_waits_for_someone_to_wake(game):
    fight = Fight(game, party("r1", "b1", r1={"dormant": True}, b1={"dormant": True}), dice="server")
    assert (fight.play.status, fight.play.declarers) == ("running", ())
    fight.correct("r1", dormant=False)
    assert fight.play.declarers == ("r1",)


def test_a_declaration_that_a_correction_makes_illegal_is_asked_for_again():
    fight = Fight("malleus", party("r1", "b1", "b2"))
    fight.declare("r1", do("attack", "b2"))
    fight.correct("b2", hidden=True)
    assert "r1" in fight.play.undeclared


def test_a_standing_order_repeats_until_its_target_is_down():
    fight = Fight("malleus", party("r1", "b1", "b2"))
    fight.declare("r1", do("attack", "b1"), standing=True)
    fight.phase({"r1 attack b1": 19}, b1=[do("run")], b2=[do("run")])
    fight.run(*next_move(fight.combat, None))
    assert fight.play.intents["r1"].maneuvers[0].target == "b1"
    fight.phase({"r1 attack b1": 19}, b1=[do("run")], b2=[do("run")])
    fight.correct("b1", hp=0)
    assert ("r1" in fight.play.undeclared, fight["r1"].orders) == (True, {})


@pytest.mark.parametrize(("strike", "bonus"), [((), 5), (("surprise",), 0)])
def test_a_players_claim_is_held_for_the_game_master(strike, bonus):
    fight = Fight("malleus", party("r1", "b1"), claims="held")
    seat = fight.send("add_seat", name="Anna", combatants=["r1"])[1].seat
    fight.declare("r1", do("attack", "b1", situation={"surprise": True}), actor=seat)
    fight.declare("b1", do("run"))
    assert ([prompt.claims for prompt in fight.view().prompts], fight.view(seat).prompts) == (
        [("surprise",)],
        [],
    )
    fight.send("rule_on_claim", prompt=claim_prompt(fight.combat, "r1"), strike=strike)
    fight.send("advance")
    roll = fight.all(p.Rolled)[0]
    assert roll.effective == roll.base + bonus
    assert [modifier.by for modifier in roll.modifiers] == [seat] * bool(bonus)


def test_a_one_off_modifier_counts_once():
    fight = Fight("malleus", party("r1", "b1"))
    fight.correct("r1", modifier=-3)
    blow = {"r1": [do("attack", "b1")], "b1": [do("run")]}
    first, second = (fight.phase({"r1 attack b1": 19}, **blow)["r1 attack b1"] for _ in range(2))
    assert first == second - 3


def test_one_combatant_can_roll_at_the_table():
    fight = Fight("malleus", party("r1", "b1", r1={"dice": "table"}), dice="server")
    fight.declare("r1", do("attack", "b1"))
    fight.declare("b1", do("attack", "r1"))
    assert [roll.combatant for roll in fight.play.wanted.values()] == ["r1"]
    assert [(roll.combatant, roll.source) for roll in fight.all(p.Rolled)] == [("b1", "server")]


def test_a_combatant_starts_hurt_and_a_rest_takes_only_his_bruises():
    fight = Fight("malleus", party("r1", "b1", r1={"sheet": {"hp": 40}, "wounds": 10, "bruises": 11}))
    assert (fight["r1"].hp, fight["r1"].conditions) == (30, ("half_hp",))
    fight.correct("r1", rest=True)
    assert (fight["r1"].hp, fight["r1"].bruises, fight["r1"].conditions) == (30, 0, ())
    with pytest.raises(Illegal, match="at most 40"):
        fight.correct("r1", hp=41)


def test_names_may_repeat_and_never_make_ids():
    fight = Fight("malleus", [{"name": "ゴブリン", "side": side, "preset": "bandit"} for side in "aab"])
    assert len(fight.play.fighters) == 3
    assert all(id.isascii() for id in fight.play.fighters)


def test_a_fight_needs_someone_standing_and_starts_once():
    with pytest.raises(Illegal, match="at least one combatant"):
        Fight("malleus", [])
    with pytest.raises(WrongMoment):
        Fight("malleus", party("r1", "b1")).send("start")


@pytest.mark.parametrize("flag", ["hidden", "dormant"])
def test_a_view_gives_each_field_under_its_own_name(flag):
    fight = Fight(
        "malleus",
        [
            {"id": "a", "name": "Ann", "side": "red", "preset": "knight", "wounds": 3},
            {"id": "b", "name": "Bo", "side": "blue", "preset": "knight"},
            {
                "id": "c",
                "name": "Cy",
                "side": "blue",
                "preset": "knight",
                "external_id": "7",
                "bot": "sensible",
                flag: True,
            },
        ],
    )
    fight.send("advance")
    view = fight.view()
    for field in ("id", "ruleset", "name", "closing_reason", "dice", "tags"):
        assert getattr(view, field) == getattr(fight.combat.table, field)
    for field in ("round", "phase", "step", "locked", "winner", "options"):
        assert getattr(view, field) == getattr(fight.play, field)
    for shown in view.combatants:
        for field in ("name", "side", "hp", "max_hp", "hidden", "dormant", "external_id", "bot"):
            assert getattr(shown, field) == getattr(fight[shown.id], field)
