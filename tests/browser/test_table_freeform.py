"""Freeform on the table page, where each action of a sheet is a chip of its own."""

import httpx
from playwright.sync_api import expect

from tests.support.table_page import Arranged, Visit, button, picker, press

FIGHTERS = [
    {"id": "mira", "name": "Mira", "side": "Red", "preset": "mage", "sheet": {"initiative": 9}},
    {"id": "c1", "name": "Ulf", "side": "Blue", "preset": "knight", "sheet": {"initiative": 5}},
    {"id": "c2", "name": "Orm", "side": "Blue", "preset": "knight", "sheet": {"initiative": 1}},
]


def test_a_player_blasts_two_foes_and_picks_who_is_next(visit: Visit, api: httpx.Client):
    fight = Arranged(api, "freeform", combatants=FIGHTERS, options={"turn_order": "popcorn"})
    page, gm = visit(fight.seat("Red", "mira"), phone=True), visit(fight.gm)
    form = picker(page, "Mira")
    press(form, "Spark", "Blast", "Pick")
    expect(button(form, "Spark")).to_have_attribute("aria-pressed", "false")
    blast, pick = form.get_by_role("listitem").all()
    blast.get_by_text("Details and situation").click()
    blast.get_by_role("checkbox", name="Orm").check()
    blast.get_by_label("Modifier").fill("-2")
    pick.get_by_label("Target").select_option(label="Orm")
    press(form, "Odds")
    odds = page.get_by_role("dialog", name="The odds for Mira")
    expect(odds.get_by_role("row").filter(has_text="45%")).to_have_count(2)
    press(odds, "Close")
    press(form, "Declare")

    press(picker(gm, "Orm"), "Delay", "Declare")
    expect(picker(gm, "Ulf")).to_be_visible()
    assert [(it["weapon"], it["defender"]) for it in fight.events("contested")] == [
        ("blast", "c1"),
        ("blast", "c2"),
    ]
    expect(page.get_by_text("Mira uses blast on Ulf and Orm and picks Orm to go next.")).to_be_visible()


def test_initiative_and_an_attack_are_rolled_at_the_table(visit: Visit, api: httpx.Client):
    foes = [{"id": id, "name": id.title(), "side": id, "preset": "bandit"} for id in ("ulf", "orm")]
    gm = visit(Arranged(api, "freeform", combatants=foes, dice="table").gm)

    def enter(roll: str, face: int) -> None:
        box = gm.get_by_role("form", name=roll).get_by_role("spinbutton")
        box.fill(str(face))
        box.press("Enter")

    enter("Roll initiative for Ulf", 3)
    enter("Roll initiative for Orm", 15)
    press(picker(gm, "Orm"), "Cudgel", "Declare")
    enter("Roll attack for Orm", 12)
    enter("Roll damage for Orm", 4)
    card = gm.get_by_role("article", name="Orm → Ulf")
    expect(card).to_contain_text("1d20 (12) + 1 + 2 = 15")
    expect(card).to_contain_text("11 → 6 HP")
