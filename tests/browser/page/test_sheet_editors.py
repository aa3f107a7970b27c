"""The editors of sheets, in each game."""

import pytest
from playwright.sync_api import expect

from tests.support.combat import ok
from tests.support.page.axe import assert_accessible
from tests.support.page.basics import press
from tests.support.page.setting_up import NewFight, add_entry, enter, section, unfold


def sheets(api, id):
    return [it["sheet"] for it in ok(api.get(f"/v1/combats/{id}"))["combatants"]]


def test_what_is_deleted_from_a_preset_stays_deleted(visit, service, api):
    page = visit(f"#token={service.key}&view=new")
    form = NewFight(page, "RogueS")
    row = form.add("Party", "Knight")
    unfold(row, "Sheet")
    press(row, "Remove knife", "Remove Sword")
    enter(row, {"Head": "", "Left leg": "", "Shield": False, "Weapon to add": "Dagger"})
    add_entry(row, "Skills", "Two Weapons", 4)
    press(row, "Add a weapon")
    enter(row, {"Off hand": "Dagger 2"})
    expect(row.get_by_text("The sheet has no skill in knife")).to_be_visible()
    unfold(row, "Dagger 2")
    enter(row.get_by_role("listitem", name="Dagger 2"), {"Damage": "d6+2", "Name": "Tooth of Ymir"})
    bare = form.add("Foes", "Bandit")
    unfold(bare, "Sheet")
    press(bare, "Remove axe", "Remove knife", "Remove unarmed", "Remove Axe", "Remove Dagger")
    assert_accessible(page)

    knight, bandit = sheets(api, form.open())
    assert knight["skills"] == {"sword": 6, "unarmed": 3, "two_weapons": 4}
    assert knight["armour"] == {"torso": 4, "right_arm": 3, "left_arm": 3, "right_leg": 3}
    weapons = [(it["id"], it.get("name"), it["damage"]) for it in knight["weapons"]]
    assert weapons == [("dagger", None, "1d6+1"), ("dagger_2", "Tooth of Ymir", "d6+2")]
    assert (knight["shield"], knight["main_hand"], knight["off_hand"]) == (None, None, "dagger_2")
    assert (bandit["skills"], bandit["weapons"], bandit["main_hand"]) == ({}, [], None)


def test_a_freeform_fighter_is_made_from_a_blank_sheet_with_his_dice_checked_as_they_are_typed(
    visit, service, api
):
    page = visit(f"#token={service.key}&view=new", phone=True)
    form = NewFight(page, "Freeform")
    form.add("Foes", "Bandit")
    row = form.add("Party", "Blank sheet", {"Name": "Mira", "HP": "9"})
    add_entry(row, "Stats", "dex", 2)
    add_entry(row, "Stats", "skills.knife", 45)
    add_entry(row, "Counters", "knives", 3)
    press(row, "Add an action")
    action = section(row, "Actions")
    enter(action, {"Name": "Throw a knife", "Roll": "d%", "Needs": "@knife", "Damage": "1d4+@dex"})
    mistyped = "At character 1: “@knife” is unknown. Did you mean “@skills.knife”?"
    expect(action.get_by_label("Needs")).to_have_accessible_description(mistyped)
    expect(action.get_by_label("Damage", exact=True)).to_have_accessible_description("Gives 3 to 6.")
    enter(action, {"Needs": "@skills.knife", "The roll must be": "At most that", "Uses up": "knives"})
    unfold(action, "More")
    enter(action, {"Critical": True, "Critical on": "1, 2", "Leaves an effect": True, "Effect's name": "cut"})
    enter(action, {"Rounds": "2", "Hurts or heals each round": True, "Damage each round": "1"})
    assert_accessible(page)

    form.opener.click()
    expect(page.get_by_role("alert")).to_contain_text("“@ac”, which cannot be read on Mira's sheet")
    add_entry(row, "Stats", "ac", 12)
    mira, _ = sheets(api, form.open())
    assert (mira["hp"], mira["counters"]) == (9, {"knives": 3})
    assert mira["stats"] == {"dex": 2, "ac": 12, "skills": {"knife": 45}}
    assert mira["actions"] == [
        {
            "id": "throw_a_knife",
            "roll": "d%",
            "needs": "@skills.knife",
            "succeeds": "at_most",
            "critical": {"on": [1, 2]},
            "damage": "1d4+@dex",
            "effect": {"name": "cut", "rounds": 2, "each_round": {"damage": 1}},
            "spends": "knives",
        }
    ]


# What the editor would send for each preset if it were typed into a blank sheet, and if nothing were touched.
RETYPED = """async (ruleset) => {
  const { changesIn, draftOf } = await import("./web/sheet/draft.js");
  const form = ruleset.forms.sheet;
  return Object.values(ruleset.presets.fighters).map(({ sheet }) => {
    const draft = JSON.parse(JSON.stringify(draftOf(form, sheet)));
    return [changesIn(form, { ...draft, was: {} }), changesIn(form, draft)];
  });
}"""


@pytest.mark.parametrize("game", ["malleus", "rogues", "freeform"])
def test_every_preset_goes_through_the_editor_unchanged(visit, api, game):
    ruleset = ok(api.get(f"/v1/rulesets/{game}"))
    retyped, untouched = zip(*visit().evaluate(RETYPED, ruleset), strict=True)
    assert not any(untouched)

    def accepted(combatants):
        body = {"ruleset": game, "combatants": [it | {"name": "A", "side": "A"} for it in combatants]}
        return sheets(api, ok(api.post("/v1/combats", json=body))["id"])

    presets = [{"preset": id} for id in ruleset["presets"]["fighters"]]
    assert accepted({"sheet": it} for it in retyped) == accepted(presets)
