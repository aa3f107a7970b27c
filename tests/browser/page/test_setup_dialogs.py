"""Adding fighters, and changing sheets and options, in a fight or a campaign that exists."""

import pytest
from playwright.sync_api import expect

from tests.support.campaign import Campaign
from tests.support.combat import Combat, ok
from tests.support.page.axe import assert_accessible
from tests.support.page.basics import button, open_tab, press
from tests.support.page.campaigns import dialog, row
from tests.support.page.playing import region
from tests.support.page.setting_up import enter, pick, unfold


def send(page, verb, mishap):
    if mishap.kind == "double click":  # one look at each dialog is enough
        assert_accessible(page)
    mishap.press(button(dialog(page), verb))
    expect(dialog(page)).to_have_count(0)


def edit_sheet(page, name):
    region(page, "Fighters").get_by_role("button", name=name).click()
    press(page, "Edit the sheet")


def test_a_fighter_a_sheet_and_the_options_each_change_a_fight_once(visit, api, mishap):
    fight = Combat(api)
    page = visit(f"#token={fight.gm_token}")
    press(page, "Add a fighter")
    pick(dialog(page), "Ogre")
    unfold(dialog(page), "Dice, secrecy and place")
    enter(dialog(page), {"Dice": "Real dice, typed in"})
    send(page, "Add", mishap)

    edit_sheet(page, "Astrid")
    press(dialog(page), "Remove lance")
    enter(dialog(page), {"Armour": "0", "Reason": "Rust"})
    send(page, "Save", mishap)

    open_tab(page, "Table")
    press(page, "Change the options")
    enter(dialog(page), {"Other sides' sheets": "Open, with exact HP"})
    send(page, "Save", mishap)

    astrid, _, ogre = fight.state()["combatants"]
    assert (ogre["name"], ogre["dice"]) == ("Ogre", "table")
    assert astrid["sheet"]["armour"] == 0
    assert "lance" not in astrid["sheet"]["skills"]
    assert fight.state()["options"]["sheets"] == "open"
    reasons = [it["reason"] for it in fight.events() if it["type"] == "corrected"]
    assert reasons == ["Rust", "The options were changed"]


def test_a_creature_a_character_and_the_options_each_change_a_campaign_once(visit, api, mishap):
    campaign = Campaign(api, [{"id": "astrid", "name": "Astrid", "preset": "knight"}], "rogues")
    page = visit(f"#token={campaign.gm_token}")
    press(row(page, "Party", "Astrid"), "Edit")
    press(dialog(page), "Remove knife")
    enter(dialog(page), {"Name": "Astrid the Bold", "Head": ""})
    send(page, "Save", mishap)

    open_tab(page, "Bestiary")
    press(page, "Add a creature")
    pick(dialog(page), "Wolf")
    send(page, "Add", mishap)

    open_tab(page, "Table")
    press(page, "Change the options")
    enter(dialog(page), {"Other sides' sheets": "Open, with exact HP"})
    send(page, "Save", mishap)

    astrid, wolf = campaign.characters().values()
    assert (astrid["name"], wolf["kind"], wolf["side"]) == ("Astrid the Bold", "creature", "Foes")
    assert astrid["sheet"]["skills"] == {"sword": 6, "unarmed": 3}
    assert "head" not in astrid["sheet"]["armour"]
    assert campaign.state()["options"]["sheets"] == "open"


@pytest.mark.parametrize(
    ("sides", "seated", "foes"),
    [
        (["Party"], [], "Foes"),
        (["Orcs", "Party"], [], "Orcs"),
        (["Red", "Blue"], [], "Blue"),
        (["Red", "Blue"], ["blue"], "Red"),
    ],
)
def test_a_new_foe_does_not_join_the_players(visit, api, sides, seated, foes):
    knights = [{"id": side.lower(), "name": side, "side": side, "preset": "knight"} for side in sides]
    fight = Combat(api, knights, start=False)
    fight.seat(*seated)
    page = visit(f"#token={fight.gm_token}&view=play")
    press(page, "Add a fighter")
    pick(dialog(page), "Bandit")
    expect(dialog(page).get_by_label("Side", exact=True)).to_have_value(foes)


def test_a_half_changed_sheet_outlasts_a_reload_and_leaves_other_changes_alone(visit, api):
    fight = Combat(api)
    page = visit(f"#token={fight.gm_token}", phone=True)
    edit_sheet(page, "Astrid")
    enter(dialog(page), {"Strength": "3"})
    press(dialog(page), "Discard changes")
    enter(dialog(page), {"Wits": "400"})
    ok(fight.post("corrections", combatant="astrid", sheet={"agility": 7}, reason="Lamed"))
    page.reload()

    edit_sheet(page, "Astrid")
    press(dialog(page), "Save")
    wits = dialog(page).get_by_label("Wits")
    expect(wits).to_have_accessible_description("Astrid: “Wits” must be at most 100.")
    wits.fill("4")
    press(dialog(page), "Save")
    expect(dialog(page)).to_have_count(0)
    assert {"strength": 15, "agility": 7, "wits": 4}.items() <= fight.fighter("astrid")["sheet"].items()


def test_a_half_edited_character_follows_what_others_change_meanwhile(visit, api):
    campaign = Campaign(api, [{"id": "astrid", "name": "Astrid", "side": "Red", "preset": "knight"}])
    page = visit(f"#token={campaign.gm_token}")
    press(row(page, "Party", "Astrid"), "Edit")
    enter(dialog(page), {"Side": "Blue", "Wits": "4"})
    changes = {"name": "Astrid the Bold", "dice": "table", "sheet": {"agility": 7}}
    ok(api.patch(f"/v1/campaigns/{campaign.id}/characters/astrid", json=changes))
    expect(dialog(page).get_by_label("Name", exact=True).first).to_have_value("Astrid the Bold")
    press(dialog(page), "Save")
    expect(dialog(page)).to_have_count(0)
    astrid = campaign.characters()["astrid"]
    assert (astrid["name"], astrid["side"], astrid["dice"]) == ("Astrid the Bold", "Blue", "table")
    assert {"agility": 7, "wits": 4}.items() <= astrid["sheet"].items()
