"""What-ifs on the Review tab."""

import httpx
import pytest
from playwright.sync_api import Locator, expect

from tests.support.duel import Duel
from tests.support.page.axe import assert_accessible
from tests.support.page.basics import Arranged, Visit, button, fighter, press, wounded_duel
from tests.support.page.mishaps import Mishap
from tests.support.page.reviewing import contest, fighter_then, preview, suppose


def supposed(dialog: Locator, name: str) -> Locator:
    return fighter(dialog.get_by_role("region", name="What if"), name)


def test_a_what_if_is_applied_once_as_previewed_and_says_so(visit: Visit, api: httpx.Client, mishap: Mishap):
    fight = wounded_duel(api)
    gm = visit(f"{fight.gm}&view=review")
    press(contest(gm), "What if…")
    press(suppose(gm, "A bonus or penalty", "damage"), "−2")
    dialog = preview(gm)
    expect(fighter(dialog.get_by_role("region", name="As it happened"), "Björn")).to_contain_text("24 / 30")
    expect(supposed(dialog, "Björn")).to_contain_text("26 / 30")
    dialog.get_by_role("radio", name="Only correct the fighters").check()
    mishap.press(button(dialog, "Apply"))
    expect(dialog.get_by_role("status")).to_contain_text("It is applied")
    expect(fighter(dialog, "Björn")).to_contain_text("26 / 30")
    press(dialog, "Done")

    fight.post("disputes", round=1, note="That was a 19.")
    press(gm, "Try a what-if")
    suppose(gm, "Other dice").get_by_label("Die 1, d20").fill("19")
    expect(preview(gm)).to_contain_text("No play is lost, and no new roll is needed.")
    mishap.press(button(dialog, "Apply and rule"))
    expect(dialog.get_by_role("status")).to_contain_text("the dispute is settled")
    press(dialog, "Done")
    expect(fighter_then(gm, "Björn")).to_contain_text("30 / 30")
    assert [len(fight.events(it)) for it in ("undone", "ruled")] == [1, 1]


def test_it_starts_from_what_was_declared_and_keeps_several_changes(visit: Visit, api: httpx.Client):
    fight = Arranged(api, dice="table")
    fight.declare("astrid", {"type": "attack", "target": "bjorn", "situation": {"surprise": True}})
    fight.declare("bjorn", {"type": "attack", "target": "astrid"})
    for who, *faces in ("astrid", 5), ("bjorn", 18), ("astrid", 3, 3, 3, 3, 3):
        fight.roll(who, *faces)
    gm = visit(f"{fight.gm}&round=1", phone=True)
    button(gm, "What if…").first.click()
    declaration = suppose(gm, "Another declaration", "Astrid attacks")
    expect(button(declaration, "Attack")).to_have_attribute("aria-pressed", "true")
    suppose(gm, "Another sheet", "Björn").get_by_label("Armour", exact=True).first.fill("13")
    press(gm, "Preview")
    expect(declaration.get_by_role("alert")).to_contain_text("This is still as it happened.")
    declaration.get_by_text("Details and situation: surprise").click()
    declaration.get_by_label("Surprise").uncheck()
    assert_accessible(gm)

    gm.reload()
    button(gm, "What if…").first.click()
    dialog = preview(gm)
    expect(supposed(dialog, "Björn")).to_contain_text("28 / 30")
    expect(dialog.get_by_role("region", name="As it happened")).to_contain_text("surprise")
    expect(dialog.get_by_role("region", name="What if")).not_to_contain_text("surprise")
    assert_accessible(gm)
    assert fight.get()["combatants"][1]["hp"] == 24

    fight.post("corrections", combatant="astrid", damage=1, reason="A thorn")
    expect(button(dialog, "Apply")).to_be_disabled()
    press(dialog, "Preview again", "Apply")
    expect(fighter(dialog.get_by_role("group", name="The fighters now"), "Björn")).to_contain_text("28 / 30")
    assert_accessible(gm)


def test_it_says_beforehand_what_is_lost_and_what_is_yet_to_be_rolled(visit: Visit, api: httpx.Client):
    duel = Duel(api)
    duel.phase(astrid=10, damage=(6, 5))
    for _ in range(3):
        duel.phase()
    gm = visit(f"#token={duel.gm_token}&round=1")
    press(contest(gm).nth(1), "What if…")
    change = suppose(gm, "Other dice")
    change.get_by_label("Die 1, d20").fill("5")
    dialog = preview(gm)
    expect(dialog).to_contain_text("Yet to be rolled, by the server: Astrid's damage in round 1")
    expect(dialog).to_contain_text("is lost from wherever the new dice make it impossible")
    expect(button(dialog, "Apply")).to_be_disabled()

    press(dialog, "Back to the changes", "Remove")
    suppose(gm, "A bonus or penalty", "damage").get_by_label("Bonus or penalty", exact=True).fill("-1")
    dialog.get_by_role("radio", name="To the end of round 1").check()
    expect(preview(gm).get_by_role("radio", name="Play it again this way")).to_be_disabled()

    press(dialog, "Back to the changes", "Remove")
    dialog.get_by_role("radio", name="Up to the present").check()
    suppose(gm, "Another sheet", "Björn").get_by_label("HP", exact=True).fill("9")
    lost = "The play from round 1, phase 2 to round 2"
    expect(preview(gm).locator(".loss")).to_contain_text(lost)
    dialog.get_by_label("I accept that later play").check()
    press(dialog, "Apply")
    expect(dialog.get_by_role("status")).to_contain_text(lost)


@pytest.mark.parametrize("game", ["rogues", "freeform"])
def test_every_kind_of_change_is_offered_in_the_other_games(visit: Visit, api: httpx.Client, game: str):
    bots = [
        {"name": "Guard", "side": side, "preset": "knight", "bot": "sensible"} for side in ("Red", "Blue")
    ]
    fight = Arranged(api, game, combatants=bots)
    first = fight.get("contests")["items"][0]
    gm = visit(f"{fight.gm}&contest={first['id']}")
    card = gm.locator(".current article")
    expect(card.get_by_role("heading")).to_contain_text("Guard (2)")
    press(card, "What if…")
    expect(suppose(gm, "Another declaration").get_by_role("button", pressed=True).first).to_be_visible()
    press(gm.get_by_role("dialog"), "Remove")
    for kind in "Other dice", "Another sheet", "Other options":
        press(suppose(gm, kind), "Remove")
    press(suppose(gm, "A bonus or penalty"), "+5")
    expect(preview(gm).get_by_role("region", name="What if")).to_contain_text("the game master's ruling")
