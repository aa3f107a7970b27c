"""The table page shows a weapon's display name as it was typed."""

from playwright.sync_api import expect

from tests.support.table_page import DUEL, Arranged, picker, press

NAME = "草薙 <b>no_tsurugi</b>"


def test_a_weapon_is_picked_and_declared_by_its_name(api, visit):
    weapons = [{"id": "blade", "name": NAME, "skill": "sword"}, {"id": "spare", "skill": "sword"}]
    sheet = {"weapons": weapons, "main_hand": "blade", "off_hand": "spare"}
    fight = Arranged(api, combatants=[DUEL[0] | {"sheet": sheet}, DUEL[1]])
    page = visit(fight.seat("Åsa", "astrid"))
    form = picker(page, "Astrid")
    press(form, "Attack")
    form.get_by_label("Weapon").first.select_option(label=NAME)
    press(form, "Declare")
    expect(page.get_by_text(f"attack → Björn ({NAME})").first).to_be_visible()
