"""A weapon may have a display name, in any script. It is as secret as its sheet."""

import pytest

from tests.support.combat import Combat, attack, ok

NAME = "草薙の剣 / سيف #1_b"
WEAPONS = {
    "malleus": {"id": "old_blade", "name": NAME, "skill": "sword"},
    "rogues": {"id": "old_blade", "name": NAME, "skill": "sword", "damage": "1d6"},
}


def armed(api, game):
    sheet = {"weapons": [WEAPONS[game]], "main_hand": "old_blade", "off_hand": None}
    fighters = [
        {"id": "astrid", "side": "red", "preset": "knight", "sheet": sheet},
        {"id": "bjorn", "side": "blue", "preset": "knight"},
    ]
    return Combat(api, fighters, game)


def strike(combat):
    while not any(event["type"] == "contested" for event in combat.events()):
        for prompt in combat.state()["prompts"]:
            attacks = prompt["combatant"] == "astrid" and "attack" in (it["type"] for it in prompt["legal"])
            if attacks:
                ok(combat.declare("astrid", attack("bjorn", weapon="old_blade")))
        ok(combat.post("advance"))


@pytest.mark.parametrize("game", WEAPONS)
def test_the_story_uses_the_name_for_those_who_see_the_sheet(api, game):
    combat = armed(api, game)
    own, foe = (combat.seat(id)["token"] for id in ("astrid", "bjorn"))
    strike(combat)
    assert combat.fighter("astrid")["sheet"]["weapons"][0]["name"] == NAME
    for route in ("rounds/1", "contests"):
        assert f"with the {NAME}" in combat.get(route, own).text
        assert "with the old blade" in combat.get(route, foe).text
        assert NAME not in combat.get(route, foe).text
    following = Combat(api, opened=ok(combat.post("next")))
    assert following.fighter("astrid")["sheet"]["weapons"][0]["name"] == NAME


def test_a_name_that_was_undone_is_not_used(api):
    combat = armed(api, "malleus")
    ok(combat.correct("astrid", sheet={"weapons": [WEAPONS["malleus"] | {"name": "Mistake"}]}))
    ok(combat.post("undo"))
    strike(combat)
    assert f"with the {NAME}" in combat.get("rounds/1").text
