"""The Play tab."""

import httpx
import pytest
from playwright.sync_api import Locator, Page, expect

from tests.support.games import GAMES
from tests.support.table_page import (
    DUEL,
    Arranged,
    Visit,
    answer,
    button,
    fighter,
    heading,
    open_tab,
    picker,
    press,
)

ULF = {"id": "ulf", "name": "Ulf", "side": "Blue", "preset": "knight"}
CHOOSE_ONLY = """name => {
  for (let chosen; (chosen = document.querySelector(".chip[aria-pressed=true]")); ) chosen.click();
  [...document.querySelectorAll(".chip")].find(chip => chip.textContent === name).click();
}"""


def tab_to(page: Page, control: Locator) -> None:
    expect(control).to_be_visible()
    for _ in range(30):
        page.keyboard.press("Tab")
        if control.evaluate("control => control === document.activeElement"):
            return
    raise AssertionError("Tab never reaches it.")


def test_a_phase_with_table_dice_is_played_by_keyboard_alone(visit: Visit, api: httpx.Client):
    fight = Arranged(api, dice="table")
    page = visit(fight.seat("Red", "astrid"))
    tab_to(page, button(page, "Attack"))
    for key in "ArrowRight", "Enter", "ArrowLeft", "Space":
        page.keyboard.press(key)
    expect(button(page, "Parry")).to_have_attribute("aria-pressed", "false")
    tab_to(page, button(page, "Declare"))
    page.keyboard.press("Enter")
    expect(fighter(page, "Astrid")).to_contain_text("Ready")
    fight.declare("bjorn", {"type": "attack", "target": "astrid"})
    fight.roll("bjorn", 18)

    expect(page.get_by_label("Die 1, d20")).to_be_focused()
    page.keyboard.type("12\n")
    expect(page.get_by_label("Die 1, d6")).to_be_focused()
    for key in ["3", "Tab"] * 4 + ["3", "Enter"]:
        page.keyboard.press(key)
    expect(page.get_by_role("article", name="Astrid → Björn")).to_contain_text("Björn takes 6 damage")


def test_the_picker_adds_what_a_maneuver_needs_and_quotes_the_cost(visit: Visit, api: httpx.Client):
    fight = Arranged(api)
    form = picker(visit(fight.seat("Red", "astrid")), "Astrid")
    press(form, "Power blow")
    expect(button(form, "Attack")).to_have_attribute("aria-pressed", "true")
    expect(form).to_contain_text("Costs 2 actions")
    press(form, "Extra attack")  # on the only foe, whom he already attacks
    expect(form.locator(".price .problem")).to_contain_text("(M")
    press(form, "Sprint")
    expect(form.get_by_role("button", pressed=True)).to_have_text(["Sprint"])


@pytest.mark.parametrize("ruleset", GAMES)
def test_every_maneuver_on_offer_makes_a_legal_declaration_at_one_press(
    ruleset: str, visit: Visit, api: httpx.Client
):
    fight = Arranged(api, ruleset, combatants=[*DUEL, ULF])
    page = visit(fight.seat("Red", "astrid"))
    legal = fight.get()["prompts"][0]["legal"]
    expect(page.locator(".chip")).to_have_count(len(legal))
    for offer in legal:
        with page.expect_response(
            lambda it, offer=offer: f'"{offer["type"]}"' in (it.request.post_data or "")
        ) as quote:
            page.evaluate(CHOOSE_ONLY, offer["type"].replace("_", " ").capitalize())
        assert quote.value.ok, quote.value.text()


def test_a_move_on_the_map_is_typed_in_metres(visit: Visit, api: httpx.Client):
    placed = [it | {"position": {"x": x, "y": 0}} for it, x in zip(DUEL, (0, 10), strict=True)]
    fight = Arranged(api, combatants=placed)
    fight.declare("bjorn", {"type": "dodge"})
    page = visit(fight.seat("Red", "astrid"))
    press(page, "Run")
    page.get_by_label("x", exact=True).fill("8.5")
    page.get_by_label("y", exact=True).fill("-1")
    press(page, "Declare")
    expect(fighter(page, "Astrid")).to_contain_text("at 8.5, -1 m")


def test_the_odds_are_the_services_and_say_what_they_assume(visit: Visit, api: httpx.Client):
    fight = Arranged(api)
    page = visit(fight.gm)
    press(picker(page, "Astrid"), "Attack", "Odds")
    odds = fight.post("odds", combatant="astrid", maneuvers=[{"type": "attack", "target": "bjorn"}])
    expect(page.get_by_title(odds["attacks"][0]["hit"]["exact"])).to_be_visible()
    expect(page.get_by_role("dialog")).to_contain_text("Björn is taken to declare")


def test_another_players_move_leaves_a_half_made_declaration_alone(visit: Visit, api: httpx.Client):
    fight = Arranged(api)
    page = visit(fight.seat("Red", "astrid"))
    press(page, "Walk")
    page.get_by_text("Details and situation").click()
    page.get_by_label("Note").fill("over the")
    fight.declare("bjorn", {"type": "parry"})
    expect(fighter(page, "Björn")).to_contain_text("Ready")
    page.keyboard.type(" table\n")
    expect(heading(page, "Phase 2")).to_be_visible()
    assert fight.events("revealed")[0]["maneuvers"] == [{"type": "walk", "note": "over the table"}]


def test_several_fighters_declare_at_once_and_again_but_never_a_players(visit: Visit, api: httpx.Client):
    fight = Arranged(api, combatants=[*DUEL, ULF])
    fight.seat("Red", "astrid")
    gm = visit(fight.gm)
    press(picker(gm, "Björn"), "Parry")
    press(gm, "Copy to allies", "Declare together")
    expect(fighter(gm, "Ulf")).to_contain_text("Ready")
    fight.declare("astrid", {"type": "parry"})
    press(gm, "Same again for all", "Declare together")
    expect(gm.locator(".standing")).to_contain_text("Phase 2Action: waiting for Astrid.")
    assert [it["combatant"] for it in fight.events("declared")] == ["bjorn", "ulf", "astrid", "bjorn", "ulf"]


def test_a_standing_order_holds_while_the_game_master_stops_waiting(visit: Visit, api: httpx.Client):
    fight = Arranged(api)
    player, gm = visit(fight.seat("Red", "astrid")), visit(fight.gm)
    player.get_by_label("Standing order").check()
    press(player, "Parry", "Declare")
    expect(fighter(gm, "Astrid")).to_contain_text("Ready")
    press(gm, "Stop waiting")
    answer(gm, "Stop waiting", "Go on")
    expect(heading(player, "Phase 2")).to_be_visible()
    expect(player.get_by_role("region", name="Declared")).to_contain_text("standing order")
    press(player, "Withdraw for Astrid")
    expect(picker(player, "Astrid")).to_be_visible()


def test_the_game_master_strikes_a_held_claim(visit: Visit, api: httpx.Client):
    fight = Arranged(api, options={"claims": "held"})
    player, gm = visit(fight.seat("Red", "astrid")), visit(fight.gm)
    press(player, "Attack")
    player.get_by_text("Details and situation").click()
    player.get_by_label("Surprise").check()
    press(player, "Declare")
    fight.declare("bjorn", {"type": "parry"})
    claims = gm.get_by_role("form", name="Claims of Astrid")
    claims.get_by_label("Surprise").uncheck()
    press(claims, "Rule")
    expect(player.get_by_text("strikes Astrid's claim of surprise")).to_be_visible()


def test_the_game_master_corrects_adds_and_hands_a_fighter_to_a_bot(visit: Visit, api: httpx.Client):
    gm = visit(Arranged(api).gm)
    press(gm, "Björn", "Correct")
    gm.get_by_text("Conditions").first.click()
    gm.get_by_role("checkbox", name="Prone").first.check()
    answer(gm, "Correct Björn", "Correct", {"Damage": "7", "Reason": "A pit."})
    expect(fighter(gm, "Björn")).to_contain_text("23 / 30prone")
    press(gm, "Björn", "Hand to a bot")
    expect(fighter(gm, "Björn")).to_contain_text("Ready")
    press(gm, "Add fighter")
    answer(gm, "Add a fighter", "Add", {"Name": "Ulf", "Preset": "bandit"})
    press(gm, "Ulf", "Remove")
    answer(gm, "Remove Ulf", "Remove")
    expect(fighter(gm, "Ulf")).to_have_count(0)


def test_a_player_amends_a_mistyped_face_while_the_phase_is_rolled(visit: Visit, api: httpx.Client):
    fight = Arranged(api, dice="table")
    fight.exchange()
    fight.roll("astrid", 2)
    page = visit(fight.seat("Red", "astrid"))
    press(page, "Amend")
    answer(page, "Amend a roll", "Amend", {"Die 1, d20": "12"})
    expect(page.get_by_text("Astrid rolls 12 for attack")).to_contain_text("amended from 2")


def test_namesakes_are_told_apart_as_in_the_story(visit: Visit, api: httpx.Client):
    bandits = [{"id": id, "side": "Blue", "preset": "bandit"} for id in ("b1", "b2")]
    fight = Arranged(api, combatants=[DUEL[0], *bandits])
    for bandit in "b1", "b2":
        fight.declare(bandit, {"type": "parry"})
    page = visit(fight.seat("Red", "astrid"))
    expect(page.locator(".fighter h3")).to_have_text(["Astrid", "Bandit (b1)", "Bandit (b2)"])
    press(page, "Attack")
    page.get_by_label("Target", exact=True).select_option(label="Bandit (b2)")
    press(page, "Declare")
    expect(page.get_by_role("article", name="Astrid → Bandit (b2)")).to_be_visible()


def test_a_phone_shows_the_target_beside_declare(visit: Visit, api: httpx.Client):
    page = visit(Arranged(api, combatants=[*DUEL, ULF]).seat("Red", "astrid"), phone=True)
    press(page, "Attack")
    expect(page.get_by_text("→ Björn · Costs 1 action")).to_be_in_viewport()


def test_a_refused_declaration_is_not_offered_again(visit: Visit, api: httpx.Client):
    fight = Arranged(api)
    fight.declare("bjorn", {"type": "parry"})
    page = visit(fight.seat("Red", "astrid"))
    press(page, "Parry", "Declare")
    expect(heading(page, "Phase 2")).to_be_visible()
    press(page, "Attack", "Extra attack", "Declare")
    expect(page.get_by_role("alert")).to_contain_text("(M")
    page.reload()
    expect(page.get_by_role("button", name="Same again")).to_contain_text("parry")


def test_a_dialog_gives_the_focus_back_to_a_control_that_was_drawn_anew(visit: Visit, api: httpx.Client):
    gm = visit(Arranged(api).gm)
    press(gm, "Björn", "Correct")
    answer(gm, "Correct Björn", "Correct", {"Damage": "7", "Reason": "A pit."})
    expect(button(gm, "Björn")).to_be_focused()
    open_tab(gm, "Table")
    press(gm, "Invite a player")
    answer(gm, "Invite a player", "Make a link", {"Player's name": "Red"})
    gm.keyboard.press("Escape")
    expect(button(gm, "Invite a player")).to_be_focused()
