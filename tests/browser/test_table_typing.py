"""What is typed into the table page."""

from playwright.sync_api import expect

from tests.support.table_page import DUEL, Arranged, fighter, press


def test_a_skill_deleted_in_the_editor_is_removed_and_its_weapon_warned_of(visit, api):
    fight = Arranged(api)
    page = visit(fight.gm)
    press(fighter(page, "Astrid"), "Astrid")
    press(page, "Correct")
    dialog = page.get_by_role("dialog", name="Correct Astrid")
    for summary in dialog.locator("summary").all():
        summary.click()
    dialog.get_by_label("Skills, as JSON").fill('{"Riding": 9}')
    dialog.get_by_label("Reason").fill("He forgot the rest")
    press(dialog, "Correct")
    expect(page.locator("#notices")).to_contain_text("uses the skill `sword`")
    assert fight.get()["combatants"][0]["sheet"]["skills"] == {"riding": 9}


def test_the_zero_on_a_d10_can_be_entered(visit, api):
    sheet = {"weapons": [{"id": "sword", "skill": "sword", "damage": "d10"}]}
    fight = Arranged(api, dice="table", combatants=[DUEL[0] | {"sheet": sheet}, DUEL[1]])
    fight.exchange()
    fight.roll("astrid", 12)
    fight.roll("bjorn", 18)
    page = visit(fight.gm)
    page.get_by_label("Die 1, d10").fill("0")
    page.keyboard.press("Enter")
    expect(page.get_by_role("article", name="Astrid → Björn")).to_contain_text("Björn takes 1 damage")


def test_an_effects_name_and_a_note_stay_text(visit, api):
    fight = Arranged(api)
    page = visit(fight.seat("Ann", "astrid"))
    fight.post("effects", combatant="astrid", name="<b>on_fire</b>", rounds=2, each_round={"damage": 1})
    fight.post("corrections", combatant="astrid", temp_hp=5, counters={"potions": 2}, reason="A gift")
    fight.post("notes", text="<i>Smoke</i> rises.")
    for shown in ("<b>on_fire</b>, 2 rounds", "temp HP 5", "potions 2"):
        expect(fighter(page, "Astrid")).to_contain_text(shown)
    expect(page.get_by_text("<i>Smoke</i> rises.")).to_be_visible()
