"""Effects in both games: when they end, what they add to rolls, and what they do each round."""

import msgspec
import pytest

from events.log.effects import EffectEnded
from events.log.play import Hurt, Rolled
from events.log.values import Modifier
from events.refusal import Refusal
from projections.audit.contests import contests
from rules.bots.observation import Observation
from rules.engine.plug_in.game import ruleset_of
from rules.simulation.scenario import LiveStart, PreparedScenario, Scenario, seed_of_run
from tests.support.effects import attack, bandits, both_games, finish_round, names, odds, put, seat_for, story
from tests.support.exports import exported, verified


@both_games
def test_two_rounds_end_with_the_round_after_this_one(game):
    fight = bandits(game)
    put(fight, "a", rounds=2)
    left = []
    for _ in range(3):
        left.append([it.rounds_left for it in fight.view().combatants[0].effects])
        finish_round(fight)
    assert left == [[2], [1], []]
    assert fight.all(EffectEnded)[-1].round == 2


@both_games
def test_the_set_up_is_no_round(game):
    fight = bandits(game, start=False)
    put(fight, "a", rounds=1)
    fight.send("start")
    assert fight.view().combatants[0].effects[0].rounds_left == 1


@pytest.mark.parametrize("at", ["turn_start", "turn_end"])
@pytest.mark.parametrize("fate", ["falls", "leaves"])
def test_an_effect_that_waits_for_one_who_is_gone_ends_where_his_turn_would_have_been(at, fate):
    fight = bandits("rogues")
    assert fight.play.declarers == ("a",)
    put(fight, "a", until={"combatant": "c", "at": at})
    fight.correct("c", add_conditions=["dead"]) if fate == "falls" else fight.send("leave", combatant="c")
    fight.send("advance")
    assert (fight.play.declarers, names(fight, "a")) == (("b",), ["marked"])
    fight.send("advance")
    assert (fight.play.declarers, names(fight, "a")) == (("d",), [])


def test_one_who_falls_after_his_turn_keeps_his_initiative_for_the_next_round():
    fight = bandits("rogues")
    fight.correct("a", initiative=-50)
    while fight.play.declarers != ("a",):
        fight.send("advance")
    put(fight, "b", until={"combatant": "a", "at": "turn_start"})
    put(fight, "d", modifier=-99, applies_to=["initiative"])
    fight.correct("a", add_conditions=["dead"])
    while names(fight, "b"):
        fight.send("advance")
    assert (fight.play.round, fight.play.declarers) == (2, ("d",))


@pytest.mark.parametrize(("dexterity", "lasts_until"), [(9, "b"), (1, "d")])
def test_a_leaver_who_was_tied_keeps_the_place_that_his_dexterity_gave_him(dexterity, lasts_until):
    fight = bandits("rogues", start=False)
    fight.correct("c", sheet={"dexterity": dexterity})
    put(fight, "a", modifier=99, applies_to=["initiative"])
    fight.send("start")
    fight.send("advance")
    for id, initiative in zip("bcd", (5, 5, 1), strict=True):
        fight.correct(id, initiative=initiative)
    put(fight, "b", until={"combatant": "c", "at": "turn_start"})
    fight.send("leave", combatant="c")
    while names(fight, "b"):
        fight.send("advance")
    assert (fight.play.round, fight.play.declarers) == (1, (lasts_until,))


@both_games
def test_a_modifier_shows_by_name_in_the_roll_the_audit_the_story_and_the_odds(game):
    fight, plain = bandits(game), bandits(game)
    put(plain, "a", modifier=5)
    put(fight, "a", modifier=5)
    put(fight, "a", "dazzled", modifier=-2)
    put(fight, "a", "slowed", modifier=-7, applies_to=["Defense"])

    skill = odds(plain).marks[0].effective - 2
    assert odds(fight).marks[0].effective == skill
    assert odds(fight).damage[0] > odds(plain).damage[0]
    mark = attack(fight).marks[0]
    assert (Modifier("effect", -2, name="dazzled") in mark.modifiers, mark.effective) == (True, skill)
    assert "dazzled" in [term.title for term in contests(fight.events)[0].marks[0].modifiers]
    assert any("- 2 (dazzled)" in line for line in story(fight))


@both_games
def test_an_effect_on_defence_counts_however_he_defends(game):
    fight = bandits(game)
    put(fight, "b", "shielded", modifier=3, applies_to=["defence"])
    assert Modifier("effect", 3, name="shielded") in attack(fight).marks[1].modifiers


@both_games
def test_a_seats_odds_count_the_effects_on_a_foe_whose_sheet_is_secret(game):
    fight = bandits(game)
    put(fight, "b", "shielded", modifier=3)
    assert Modifier("effect", 3, name="shielded") in odds(fight, seat_for(fight, "a")).marks[1].modifiers


@both_games
def test_damage_gets_only_the_effects_that_name_it(game):
    fight = bandits(game)
    put(fight, "a", "guided", modifier=40)
    put(fight, "a", "raging", modifier=30, applies_to=["damage"])
    prospect = odds(fight)
    attack(fight)
    hurt = fight.all(Hurt)[0]
    assert [term.name for term in hurt.terms if term.name] == ["raging"]
    assert hurt.amount == hurt.rolled + sum(term.value for term in hurt.terms)
    assert prospect.damage[hurt.amount] > 0


@both_games
def test_it_burns_at_the_end_of_each_of_its_rounds(game):
    fight = bandits(game)
    put(fight, "b", "burning", rounds=2, each_round={"damage": "1d2+1"})
    seat = seat_for(fight, "a")
    for _ in range(3):
        finish_round(fight)
    burns = fight.all(Hurt)
    assert [(it.round, it.effect) for it in burns] == [(1, "burning"), (2, "burning")]
    assert fight["b"].wounds == sum(fight.events[it.rolls[0] - 1].faces[0] + 1 for it in burns)
    fight.send("close", seed=fight.seed)
    for report in (verified(fight), verified(fight, seat)):
        assert (report.first_fault, report.checks.dice.status) == (None, "passed")


@both_games
def test_an_undo_brings_it_back_and_it_burns_as_before(game):
    fight = bandits(game)
    put(fight, "b", rounds=1, each_round={"damage": "1d1000/200"})
    finish_round(fight)
    fight.send("undo")
    assert (names(fight, "b"), fight["b"].wounds) == (["marked"], 0)
    fight.send("add_entropy", entropy="another try")
    finish_round(fight)
    first, second = (it.faces for it in fight.all(Rolled) if it.purpose == "effect_damage")
    assert first == second


@both_games
def test_the_table_rolls_for_a_fighter_on_table_dice(game):
    fight = bandits(game, dice="table")
    put(fight, "b", rounds=1, each_round={"damage": "2d4"})
    finish_round(fight)
    fight.enter({"b effect_damage": [1, 3]})
    assert (fight.play.round, fight["b"].wounds, names(fight, "b")) == (2, 4, [])


def test_a_round_that_a_correction_ends_still_burns():
    fight = bandits("rogues")
    put(fight, "b", each_round={"damage": "1d4"})
    while fight.play.declarers != ("d",):
        fight.send("advance")
    fight.correct("d", add_conditions=["fled"])
    assert (fight.play.round, len(fight.all(Hurt))) == (2, 1)
    fight.send("close", seed=fight.seed)
    assert verified(fight).first_fault is None


@both_games
def test_it_can_decide_the_fight(game):
    fight = bandits(game, "ab")
    put(fight, "b", each_round={"damage": 500})
    finish_round(fight)
    assert (fight.play.status, fight.play.winner, fight.play.round) == ("decided", "red", 1)


def test_healing_wakes_the_unconscious_and_leaves_the_dead():
    fight = bandits("malleus", "abcdef")
    fight.correct("b", damage=fight["b"].max_hp - 1)
    fight.correct("d", damage=500)
    assert ("unconscious" in fight["b"].conditions, "dead" in fight["d"].conditions) == (True, True)
    for who in "bd":
        put(fight, who, each_round={"heal": 9})
    finish_round(fight)
    assert [(fight[who].hp, fight[who].standing) for who in "bd"] == [(10, True), (0, False)]


@both_games
def test_a_secret_effect_leaks_to_no_seat_not_even_his_own(game):
    fight = bandits(game, dice="table", sheets="open")
    seat = seat_for(fight, "a")
    before = odds(fight, seat).marks[0].modifiers
    view = msgspec.structs.replace(fight.view(seat), seq=0)
    put(fight, "a", "Mummy rot", id="rot", secret=True, rounds=1, modifier=-2, each_round={"damage": "1d7"})
    assert odds(fight, seat).marks[0].modifiers == before != odds(fight).marks[0].modifiers
    assert msgspec.structs.replace(fight.view(seat), seq=0) == view
    assert Modifier("GM", -2) in attack(fight).marks[0].modifiers
    finish_round(fight)
    assert (fight.play.round, fight["a"].wounds > 0) == (2, True)
    fight.send("close", seed=fight.seed)
    since = exported(fight, seat).partition(b'"type":"seat_added"')[2]
    assert since
    assert [it for it in (b"Mummy", b'"rot"', b"effect_", b'"effect"', b'"1d7"') if it in since] == []
    assert [verified(fight, it).first_fault for it in (None, seat)] == [None, None]


def test_an_effect_that_waits_for_a_hidden_fighter_does_not_name_him():
    fight = bandits("malleus")
    seat = seat_for(fight, "a")
    fight.send("join", combatant={"id": "lurker", "side": "blue", "preset": "bandit", "hidden": True})
    put(fight, "a", until={"combatant": "lurker", "at": "turn_start"})
    assert names(fight, "a", seat) == ["marked"]
    assert b"lurker" not in msgspec.json.encode(fight.view(seat)) + exported(fight, seat)
    finish_round(fight)
    assert names(fight, "a") == []


@pytest.mark.parametrize(
    ("effect", "code", "field"),
    [
        ({"name": " "}, "malformed", "name"),
        ({"until": {"combatant": "nobody", "at": "turn_end"}}, "unknown_combatant", "until.combatant"),
        ({"applies_to": ["attack"]}, "no_modifier", "modifier"),
        ({"each_round": {"damage": "1d1!"}}, "bad_dice", "each_round.damage"),
        ({"each_round": {"heal": "@luck"}}, "bad_dice", "each_round.heal"),
        ({"each_round": {}}, "malformed", "each_round"),
        ({"rounds": 0}, "malformed", "rounds"),
        ({"id": ".."}, "malformed", "id"),
    ],
)
def test_a_faulty_effect_is_refused_with_its_field(effect, code, field):
    with pytest.raises(Refusal) as refusal:
        put(bandits("malleus"), "a", **effect)
    assert (refusal.value.code, refusal.value.field) == (code, field)


def test_a_fighter_has_at_most_twenty():
    fight = bandits("malleus")
    assert len({put(fight, "a") for _ in range(20)}) == 20
    with pytest.raises(Refusal, match="at most 20 effects"):
        put(fight, "a")


@both_games
def test_a_simulation_of_a_live_fight_plays_its_effects(game):
    fight = bandits(game, "ab")
    put(fight, "a", modifier=-100)
    put(fight, "b", modifier=-100, each_round={"damage": "1d2+20"})
    scenario = PreparedScenario(Scenario(start=LiveStart(fight.combat, fight.records[-1].hash)))
    ends = [list(scenario.play(seed_of_run(0, run)))[-1].combat.play for run in range(3)]
    assert [(end.winner, end.round <= 2) for end in ends] == [("red", True)] * 3


def test_a_free_check_counts_them():
    fight = bandits("malleus")
    put(fight, "a", "dazzled", modifier=-2)
    put(fight, "a", "roped", modifier=5, applies_to=["climb"])
    rolled = fight.send("roll_freely", combatant="a", expression="1d20", needs="10", label="Climb")[1]
    assert ([it.name for it in rolled.modifiers], rolled.total) == (["dazzled", "roped"], rolled.faces[0] + 3)


def test_a_bot_knows_of_no_secret_effect_on_itself_or_a_friend():
    fight = bandits("malleus")
    for who in "ac":
        put(fight, who, "blessed")
        put(fight, who, "cursed", secret=True)
    seen = Observation(ruleset_of("malleus"), fight.play, fight["a"])
    assert [[it.effect.name for it in one.effects] for one in (seen.me, *seen.friends)] == [["blessed"]] * 2
