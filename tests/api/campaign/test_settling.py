"""What carries from fight to fight: every wound once, and nothing that belongs to one fight."""

import pytest

from tests.support.campaign import Campaign
from tests.support.combat import Combat, ok, refused


@pytest.fixture
def campaign(api):
    return Campaign(api)


def lost_in(fight, id):
    fighter = fight.fighter(id)
    return fighter["max_hp"] - fighter["hp"]


def test_the_party_and_six_bandits_are_one_call(campaign):
    fight = campaign.fight("astrid", "bjorn", {"from": "bandit", "count": 6, "sheet": {"hp": 7}})
    fighters = fight.state()["combatants"]
    assert [it["name"] for it in fighters] == ["Astrid", "Björn", *(f"Bandit {n}" for n in range(1, 7))]
    assert [it["id"] for it in fighters[:2]] == ["astrid", "bjorn"]
    assert {(it["side"], it["max_hp"]) for it in fighters[2:]} == {("foes", 7)}
    assert campaign.characters()["bandit"]["max_hp"] != 7


def test_wounds_sheets_and_counters_carry_and_the_rest_stays_behind(campaign):
    fight = campaign.fight()
    change = {"sheet": {"wits": 17}, "counters": {"arrows": 4}, "position": {"x": 1, "y": 2}, "temp_hp": 3}
    ok(fight.correct("astrid", damage=2))
    ok(fight.correct("astrid", add_conditions=["prone", "seriously_wounded"], side="foes", **change))
    ok(fight.correct("bjorn", add_conditions=["fled", "surrendered"]))
    ok(fight.post("close"))
    astrid, bjorn, _ = campaign.characters().values()
    assert (campaign.lost("astrid"), astrid["conditions"], bjorn["conditions"]) == (
        2,
        ["seriously_wounded"],
        [],
    )
    again = campaign.fight().fighter("astrid")
    assert (again["sheet"]["wits"], again["counters"], again["side"]) == (17, {"arrows": 4}, "party")
    assert (again["hp"], again["position"], again["temp_hp"]) == (astrid["hp"], None, 0)


def test_a_creature_is_a_pattern_and_takes_no_wounds(campaign):
    fight = campaign.fight()
    ok(fight.correct(fight.state()["combatants"][2]["id"], damage=3))
    ok(fight.post("close"))
    assert campaign.lost("bandit") == 0


def test_the_dead_stay_dead(campaign):
    fight = campaign.fight()
    ok(fight.correct("astrid", add_conditions=["dead"]))
    ok(fight.post("close"))
    assert ok(campaign.post("rests", heal="all"))["skipped"] == ["astrid"]
    assert campaign.fight().fighter("astrid")["conditions"] == ["dead"]


def test_one_who_leaves_and_comes_back_keeps_each_wound_once(campaign):
    fight = campaign.fight()
    for damage in (1, 2):
        ok(fight.correct("astrid", damage=damage))
        ok(fight.request("DELETE", "combatants/astrid"))
        ok(fight.post("combatants", **{"from": "astrid"}))
    assert lost_in(fight, "astrid") == 3
    ok(fight.correct("astrid", damage=1))
    ok(fight.request("DELETE", "combatants/astrid"))
    ok(fight.post("close"))
    assert campaign.lost("astrid") == 4


def test_a_latecomer_is_held_and_settled_too(campaign):
    ok(campaign.patch("characters/bjorn", damage=1))
    fight = campaign.fight("astrid", "bandit")
    refused(fight.post("combatants", **{"from": "bjorn", "conditions": ["sleepy"]}), 422, "unknown_condition")
    assert campaign.characters()["bjorn"]["fight"] is None
    ok(fight.post("combatants", **{"from": "bjorn"}))
    assert campaign.characters()["bjorn"]["fight"] == fight.id
    ok(fight.correct("bjorn", damage=2))
    ok(fight.post("close"))
    refused(fight.post("combatants", **{"from": "bjorn"}), 409, "closed")
    assert (campaign.lost("bjorn"), campaign.characters()["bjorn"]["fight"]) == (3, None)


def test_an_undone_wound_does_not_carry(campaign):
    fight = campaign.fight()
    ok(fight.correct("astrid", damage=1))
    ok(fight.correct("astrid", damage=2))
    ok(fight.post("undo"))
    ok(fight.post("close"))
    assert campaign.lost("astrid") == 1


def test_a_character_is_in_one_fight_at_a_time(campaign):
    fight, other = campaign.fight("astrid", "bandit"), campaign.fight("bjorn", "bandit")
    assert fight.id in refused(campaign.post("combats", combatants=[{"from": "astrid"}]), 409)["detail"]
    refused(other.post("combatants", **{"from": "astrid"}), 409, "in_a_fight")
    refused(campaign.patch("characters/astrid", heal=1), 409, "in_a_fight")
    refused(campaign.request("DELETE", "characters/astrid"), 409, "in_a_fight")
    ok(campaign.patch("characters/astrid", name="Astrid the Red"))
    assert campaign.fight_ids() == [other.id, fight.id]


@pytest.mark.parametrize(
    ("combatant", "code", "field"),
    [
        ({"from": "astird"}, "unknown_character", "combatants[0].from"),
        ({"from": "astrid", "count": 2}, "one_of_a_kind", "combatants[0].count"),
        ({"from": "astrid", "wounds": 1}, "one_of_a_kind", "combatants[0].wounds"),
        ({"from": "astrid", "id": "twin"}, "one_of_a_kind", "combatants[0].id"),
        ({"from": "bandit", "preset": "knight"}, "two_sources", "combatants[0].preset"),
        ({"from": "bandit", "id": "astrid"}, "id_taken", "id"),
        ({"from": "astrid", "conditions": ["sleepy"]}, "unknown_condition", "combatants[0].conditions"),
    ],
)
def test_a_refused_fight_leaves_no_trace(campaign, combatant, code, field):
    before = campaign.state()["seq"]
    assert refused(campaign.post("combats", combatants=[combatant]), 422, code)["field"] == field
    assert campaign.state()["seq"] == before


def test_a_fork_never_settles(campaign, api):
    fight = campaign.fight()
    ok(fight.correct("astrid", damage=1))
    fork = campaign.fight_of(ok(fight.post("fork")))
    ok(fork.correct("astrid", damage=4))
    ok(fork.post("close"))
    assert campaign.characters()["astrid"]["fight"] == fight.id
    ok(fight.post("close"))
    ok(Combat(api, opened=ok(fight.post("fork"))).post("close"))
    assert (campaign.lost("astrid"), campaign.fight_ids()) == (1, [fight.id])


def test_a_rest_heals_wakes_and_skips_whoever_is_fighting(campaign):
    for id in ("astrid", "bjorn"):
        ok(campaign.patch(f"characters/{id}", damage=3, bruises=2, add_conditions=["unconscious"]))
    campaign.fight("bjorn", start=False)
    rest = ok(campaign.post("rests", key="night", heal=2))
    assert ok(campaign.post("rests", key="night", heal=2)) == rest
    assert (rest["rested"], rest["skipped"]) == (["astrid"], ["bjorn"])
    astrid = campaign.characters()["astrid"]
    assert (campaign.lost("astrid"), astrid["bruises"], astrid["conditions"]) == (1, 0, [])
    assert campaign.lost("bjorn") == 3
    refused(campaign.post("rests", characters=["bandit"]), 422, "not_a_character")


def test_opening_a_fight_again_with_its_key_gives_the_first_answer(campaign):
    body = {"combatants": [{"from": "astrid"}, {"from": "bandit"}]}
    first = ok(campaign.post("combats", key="ambush", **body))
    assert ok(campaign.post("combats", key="ambush", **body)) == first
    refused(campaign.post("combats", key="ambush", name="Another"), 422, "idempotency_key_reused")
    assert campaign.fight_ids() == [first["id"]]
