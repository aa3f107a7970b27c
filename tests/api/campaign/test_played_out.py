"""Fights that bots play to the end, in each game: the next one begins as `next` would begin it."""

import pytest

from tests.support.campaign import Campaign
from tests.support.combat import Combat, ok


def lasting(fighter):
    return [fighter[field] for field in ("hp", "max_hp", "counters", "sheet")]


@pytest.mark.parametrize("game", ["malleus", "rogues", "freeform"])
def test_a_character_enters_the_next_fight_as_the_last_one_left_him(api, game):
    characters = [
        {"id": f"p{n}", "preset": "knight", "side": f"side {n % 2}", "bot": "sensible"} for n in range(6)
    ]
    campaign = Campaign(api, characters, ruleset=game)
    ids = [it["id"] for it in characters]
    fight = campaign.fight(*ids)
    ok(fight.post("close"))
    ended = {it["id"]: it for it in fight.state()["combatants"]}
    assert any(it["hp"] < it["max_hp"] for it in ended.values())
    again = {it["id"]: it for it in campaign.fight(*ids, start=False).state()["combatants"]}
    for id, fighter in again.items():
        assert fighter["hp"] == ended[id]["hp"]
        assert set(fighter["conditions"]) <= set(ended[id]["conditions"]) - {"prone", "fled", "surrendered"}
        assert ("dead" in fighter["conditions"]) == ("dead" in ended[id]["conditions"])
    fork = Combat(api, opened=ok(fight.post("fork")))
    for survivor in ok(fork.post("next"))["state"]["combatants"]:
        assert lasting(again[survivor["id"]]) == lasting(survivor)
