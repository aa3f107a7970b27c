from random import Random

import pytest
from msgspec import structs

from events.log.play import Declared, Hurt
from events.log.values import target_of
from projections.views.visibility import GAME_MASTER
from rules.bots.policies import declare_for_bots
from rules.engine.plug_in.game import ruleset_of
from rules.odds.forecast import forecast
from tests.support.combat import DUEL, Combat, attack, ok
from tests.support.fight import Fight, do

GAMES = ["malleus", "rogues"]
POLICIES = ["random", "sensible"]


def melee(ruleset, policy, seed):
    """Four of the game's presets, taken in turn so that all get to play; every other fight is on a map."""
    presets, rng = list(ruleset_of(ruleset).presets.fighters), Random(seed)
    entrants = [
        {"id": f"f{n}", "side": "ab"[n % 2], "preset": presets[(seed * 2 + n) % len(presets)], "bot": policy}
        for n in range(4)
    ]
    if seed % 2:
        entrants = [e | {"position": {"x": rng.randint(0, 40), "y": rng.randint(0, 40)}} for e in entrants]
    return Fight(ruleset, entrants, seed=seed)


def play(fight, phases, rng):
    for _ in range(phases):
        if declarations := declare_for_bots(fight.combat, rng):
            yield declarations
            fight.run(declarations, "bot")


@pytest.mark.parametrize("ruleset", GAMES)
@pytest.mark.parametrize("policy", POLICIES)
def test_bots_declare_only_what_is_legal_and_never_turn_on_a_friend(ruleset, policy):
    for seed in range(8):
        fight = melee(ruleset, policy, seed)
        for declarations in play(fight, 25, Random(seed)):
            for it in declarations.items:
                targets = filter(None, map(target_of, it.maneuvers))
                assert all(fight[id].side != fight[it.combatant].side for id in targets)


@pytest.mark.parametrize("ruleset", GAMES)
def test_sensible_bots_close_in_and_finish_their_fights(ruleset):
    for seed in range(8):
        fight = melee(ruleset, "sensible", seed)
        list(play(fight, 300, Random(seed)))
        assert fight.play.status == "decided", seed
        assert fight.all(Hurt)


@pytest.mark.parametrize("ruleset", GAMES)
@pytest.mark.parametrize("policy", POLICIES)
def test_whatever_a_bot_declares_has_odds_that_add_up(ruleset, policy):
    weighed = 0
    for seed in range(4):
        fight = melee(ruleset, policy, seed)
        for declarations in play(fight, 8, Random(seed)):
            it = declarations.items[0]
            for prospect in forecast(fight.combat, GAME_MASTER, it.combatant, it.maneuvers, {}).prospects:
                assert sum(prospect.outcomes.values()) == sum(prospect.damage.values()) == 1
                weighed += 1
    assert weighed


@pytest.mark.parametrize("ruleset", GAMES)
@pytest.mark.parametrize("policy", POLICIES)
def test_a_bot_is_not_swayed_by_what_its_seat_cannot_see(ruleset, policy):
    def choices(skills, lurkers):
        entrants = [
            {"id": "bot", "side": "a", "preset": "knight", "bot": policy},
            {"id": "foe", "side": "b", "preset": "knight"},
            {"id": "other", "side": "b", "preset": "knight"},
            *({"id": id, "side": "b", "preset": "bandit", "hidden": True} for id in lurkers),
        ]
        fight = Fight(ruleset, entrants)
        fight["foe"].sheet = structs.replace(fight["foe"].sheet, skills=skills)
        if lurkers:
            fight.declare("foe", *([do("attack", "bot")] if ruleset == "malleus" else [do("sidestep")]))
        return [declare_for_bots(fight.combat, Random(seed)).items[0].maneuvers for seed in range(20)]

    assert choices({"sword": 1}, []) == choices({"sword": 19}, ["lurker"])


def test_nothing_is_declared_for_a_fighter_without_a_bot():
    assert declare_for_bots(Fight("malleus", DUEL).combat, Random(0)) is None


def test_a_disarmed_fighter_draws_his_dagger_and_a_fallen_one_gets_up():
    fight = Fight("malleus", [entrant | {"bot": "sensible"} for entrant in DUEL])
    fight.correct("astrid", sheet={"weapons": ["dagger"], "main_hand": None})
    fight.correct("bjorn", add_conditions=["prone"])
    fight.run(declare_for_bots(fight.combat, Random(0)), "bot")
    astrid, bjorn = (declared.maneuvers[0] for declared in fight.all(Declared))
    assert (astrid.weapon, bjorn.feat) == ("dagger", "stand_up")


def test_the_game_master_hands_a_combatant_to_a_bot_in_a_live_fight(api):
    combat = Combat(api)
    ok(combat.correct("bjorn", bot="sensible"))
    ok(combat.declare("astrid", attack("bjorn")))
    declared = next(event for event in combat.events() if event["type"] == "declared")
    assert (declared["actor"], declared["maneuvers"]) == ("bot", attack("astrid"))
