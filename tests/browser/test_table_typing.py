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
