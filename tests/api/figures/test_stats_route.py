from functools import partial

import pytest

from projections.analytics import figures
from projections.views.visibility import GAME_MASTER
from rules.odds.attempts import attempts
from tests.support.campaign import Campaign
from tests.support.combat import ok, refused
from tests.support.duel import FIGHTERS, Duel
from tests.support.fight import Fight


def series(duel, name, token=None, **params):
    return {it["id"]: it[name] for it in ok(duel.get("stats", token, **params))["combatants"]}


def test_hp_follows_play_corrections_undo_and_redo(api):
    duel = Duel(api)
    duel.phase(astrid=8, damage=(6, 5))
    assert series(duel, "hp") == {"astrid": [30, 30], "bjorn": [30, 21]}
    duel.phase(bjorn=3, damage=(2, 3))
    ok(duel.correct("bjorn", heal=4))
    healed = {"astrid": [30, 27, 27], "bjorn": [30, 21, 25]}
    assert series(duel, "hp") == healed
    ok(duel.post("undo"))
    assert series(duel, "hp")["bjorn"] == [30, 21, 21]
    ok(duel.post("redo"))
    assert series(duel, "hp") == healed
    assert series(duel, "damage_dealt") == {"astrid": 9, "bjorn": 3}


def test_luck_is_results_less_the_audited_odds(api):
    duel = Duel(api)
    duel.phase(astrid=8, damage=(1, 1))
    luck = series(duel, "luck")
    assert 0 < luck["astrid"]["expected_hits"] < luck["astrid"]["hits"] == luck["bjorn"]["hits_taken"] == 1
    assert luck["astrid"]["net"] == pytest.approx(-luck["bjorn"]["net"])
    assert luck["astrid"]["z"] > 0


def test_a_blow_that_meets_the_attackers_is_an_attack_too(api):
    duel = Duel(api)
    duel.phase(bjorn=12, damage=(1, 1, 1, 1, 1))
    luck = series(duel, "luck")
    assert (luck["bjorn"]["attacks"], luck["bjorn"]["hits"], luck["astrid"]["hits_taken"]) == (1, 1, 1)
    assert luck["bjorn"]["expected_hits"] == luck["astrid"]["expected_hits"]
    assert series(duel, "criticals") == {"astrid": 0, "bjorn": 1}


def test_a_seat_learns_neither_a_foes_hp_nor_of_a_hidden_fighter(api):
    lurker = {**FIGHTERS[1], "id": "lurker", "name": "Lurker", "hidden": True, "dormant": True}
    duel = Duel(api, [*FIGHTERS, lurker])
    duel.phase(astrid=8, damage=(6, 5))
    token = duel.red["token"]
    assert "lurker" in series(duel, "hp")
    assert series(duel, "hp", token) == {"astrid": [30, 30], "bjorn": [None, None]}
    assert series(duel, "max_hp", token) == {"astrid": 30, "bjorn": None}
    assert series(duel, "damage", token)["bjorn"] == [0, 9]
    assert ok(duel.get("stats", **{"as": duel.red["id"]})) == ok(duel.get("stats", token))
    refused(duel.get("stats", token, **{"as": duel.blue["id"]}), 403)


def test_a_long_fight_is_thinned_and_may_be_counted_in_parts(monkeypatch):
    monkeypatch.setattr(figures, "MAX_POINTS", 8)
    fight = Fight("malleus", FIGHTERS, dice="server")
    while fight.play.round < 21:
        fight.send("advance")
    collector = figures.StatsCollector(fight.combat.table, GAME_MASTER, partial(attempts, "malleus"))
    collector.count(fight.events[:50])
    assert not collector.stats(fight.combat.seq).complete
    collector.count(fight.events[50:])
    stats = collector.stats(fight.combat.seq)
    assert (stats.complete, stats.rounds) == (True, [0, 4, 8, 12, 16, 20, 21])


def totals(fight, id, token=None):
    fighters = ok(fight.get("stats", token))["combatants"]
    return [(it["name"], it["damage_taken"], it["damage"][-1]) for it in fighters if it["id"] == id]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ({}, {"name": "Wolf"}, [("Björn", 9, None), ("Wolf", 0, 0)]),
        ({}, {}, [("Björn", 9, 9)]),
        ({"external_id": "a"}, {"external_id": "a", "name": "Bear"}, [("Bear", 9, 9)]),
        ({"external_id": "a"}, {"external_id": "b"}, [("Björn", 9, None), ("Björn", 0, 0)]),
    ],
)
def test_whoever_gets_a_leavers_id_has_his_figures_only_if_he_is_the_same(api, first, second, expected):
    reserve = FIGHTERS[1] | {"id": "reserve", "name": "Reserve", "dormant": True}
    duel = Duel(api, [FIGHTERS[0], FIGHTERS[1] | first, reserve])
    duel.phase(astrid=8, damage=(6, 5))
    ok(duel.request("DELETE", "combatants/bjorn"))
    ok(duel.post("combatants", **FIGHTERS[1] | second))
    assert totals(duel, "bjorn") == expected
    if not first:  # a foe is not told of external ids
        assert totals(duel, "bjorn", duel.red["token"]) == expected


def test_a_campaigns_character_who_comes_back_under_another_name_carries_on(api):
    campaign = Campaign(api)
    campaign.seat("astrid")
    fight = campaign.fight()
    ok(fight.post("free-rolls", expression="1d1+3", apply={"combatant": "astrid", "as": "damage"}))
    ok(fight.request("DELETE", "combatants/astrid"))
    ok(fight.post("combatants", **{"from": "astrid", "name": "The Stranger"}))
    assert totals(fight, "astrid") == [("The Stranger", 4, 4)]
