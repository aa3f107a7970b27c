"""The Review and Charts tabs."""

import httpx
from playwright.sync_api import expect

from tests.support.table_page import Visit, answer, button, fighter, heading, open_tab, press, wounded_duel


def test_a_contests_link_opens_its_card_with_dice_and_rules(visit: Visit, api: httpx.Client):
    fight = wounded_duel(api)
    [contest] = fight.get("contests")["items"]
    page = visit(f"{fight.seat('Red', 'astrid')}&contest={contest['id']}")
    card = page.get_by_role("article", name="Astrid → Björn")
    expect(card).to_be_focused()
    expect(card.locator(".mark .die")).to_have_text(["12", "18"])
    assert "token" not in page.url
    press(card, "Rule M45")
    expect(page.get_by_role("dialog", name="M45")).to_contain_text("From the book")


def test_the_scrubber_shows_a_moment_as_a_player_saw_it(visit: Visit, api: httpx.Client):
    fight = wounded_duel(api)
    fight.seat("Red", "astrid")
    gm = visit(f"{fight.gm}&view=review")
    expect(fighter(gm, "Björn")).to_contain_text("24 / 30")
    gm.get_by_label("As seen by").select_option(label="Red")
    expect(fighter(gm, "Björn")).to_contain_text("Scratched")
    expect(gm.get_by_role("article")).not_to_contain_text("24 HP")
    gm.get_by_role("slider").fill(str(fight.events("locked")[0]["seq"]))
    expect(fighter(gm, "Björn")).to_contain_text("Unhurt")
    press(gm, "Undo to here")
    answer(gm, "Undo to round 1, phase 1", "Undo", {"Reason": "Wrong target."})
    expect(gm.get_by_role("region", name="Undone")).to_contain_text("Wrong target.")


def test_a_what_if_stands_beside_the_record_and_settles_a_dispute(visit: Visit, api: httpx.Client):
    fight = wounded_duel(api)
    gm = visit(fight.gm)
    press(gm, "Dispute")
    answer(gm, "Dispute contest", "Raise the dispute", {"What is wrong?": "That was a 19."})
    open_tab(gm, "Review")
    press(gm, "Try a what-if")
    gm.get_by_label("Die 1, d20").fill("19")
    press(gm, "Compare")
    expect(fighter(gm.get_by_role("region", name="As it happened"), "Björn")).to_contain_text("24 / 30")
    expect(fighter(gm.get_by_role("region", name="What if"), "Björn")).to_contain_text("30 / 30")
    assert fight.get()["combatants"][1]["hp"] == 24
    answer(gm, "What if", "Apply and rule")
    expect(fighter(gm, "Björn")).to_contain_text("30 / 30")
    assert fight.get("disputes")["items"][0]["ruling"]["verdict"] == "corrected"


def test_a_what_if_takes_another_declaration_or_sheet(visit: Visit, api: httpx.Client):
    gm = visit(f"{wounded_duel(api).gm}&round=1")
    supposed = fighter(gm.get_by_role("region", name="What if"), "Björn")
    press(gm, "What if…")
    gm.get_by_label("Suppose that").select_option("Someone had declared otherwise")
    press(gm.get_by_role("dialog"), "Parry", "Compare")
    expect(supposed).to_contain_text("30 / 30")
    gm.get_by_label("Suppose that").select_option("A sheet had been different")
    gm.get_by_label("Fighter", exact=True).select_option("bjorn")
    gm.get_by_label("Armour", exact=True).fill("13")
    press(gm, "Compare")
    expect(supposed).to_contain_text("28 / 30")


def test_the_game_master_amends_a_face_after_the_blow(visit: Visit, api: httpx.Client):
    gm = visit(wounded_duel(api).gm)
    press(gm.get_by_role("article"), "Amend")
    gm.get_by_label("Roll", exact=True).select_option(index=2)
    answer(gm, "Amend a roll", "Amend", {"Die 1, d6": "1"})
    expect(fighter(gm, "Björn")).to_contain_text("26 / 30")


def test_a_ruling_corrects_a_fighter(visit: Visit, api: httpx.Client):
    fight = wounded_duel(api)
    fight.post("disputes", round=1, note="He had cover.")
    gm = visit(f"{fight.gm}&view=review")
    press(gm, "Rule on it")
    answer(gm, "Rule on the dispute", "Rule", {"Verdict": "corrected", "Fighter": "bjorn", "Heal": "4"})
    expect(fighter(gm, "Björn")).to_contain_text("28 / 30")


def test_a_branch_starts_from_the_moment_on_show(visit: Visit, api: httpx.Client):
    fight = wounded_duel(api)
    gm = visit(f"{fight.gm}&view=review")
    expect(heading(gm, "Phase 2")).to_be_visible()
    gm.get_by_role("slider").fill(str(fight.events("phase_began")[0]["seq"]))
    expect(heading(gm, "Phase 1")).to_be_visible()
    press(gm, "Branch off here")
    answer(gm, "Branch off", "Open it", {"Name": "Another way"})
    expect(gm.get_by_role("heading", name="Another way")).to_be_visible()
    open_tab(gm, "Play")
    expect(fighter(gm, "Björn")).to_contain_text("30 / 30")


def test_a_players_charts_hold_his_own_hp_and_everyones_damage_and_dice(visit: Visit, api: httpx.Client):
    fight = wounded_duel(api)
    page = visit(f"{fight.seat('Red', 'astrid')}&view=charts")
    for chart, legend in ("HP over time", ["Astrid 30"]), ("Damage taken", ["Astrid 0", "Björn 6"]):
        expect(page.get_by_role("region", name=chart).get_by_role("listitem")).to_have_text(legend)
    expect(
        page.get_by_role("img", name="d6, at the table. 1: 0 times, 2: 0 times, 3: 5 times")
    ).to_be_visible()
    luck = round(fight.get("stats")["combatants"][0]["luck"]["net"], 1)
    expect(page.locator(".luck")).to_have_text([f"+{luck:g}", f"−{luck:g}"])
    expect(page.get_by_text("How will it end?")).to_have_count(0)


def test_the_game_master_simulates_the_rest_of_the_fight(visit: Visit, api: httpx.Client):
    gm = visit(f"{wounded_duel(api).gm}&view=charts")
    gm.get_by_label("Fights", exact=True).select_option("200")
    gm.get_by_text("Compare with other options").click()
    gm.get_by_label("Critical value").select_option("twenty")
    press(gm, "Simulate")
    expect(gm.get_by_text("200 fights from event")).to_be_visible()
    shares = [float(text.rstrip("%")) for text in gm.locator(".ending strong").all_inner_texts()]
    assert 196 <= sum(shares) <= 204, "the endings of both variants are all there"


def test_a_new_event_leaves_the_focus_on_the_same_contest(visit: Visit, api: httpx.Client):
    fight = wounded_duel(api)
    fight.exchange()
    fight.roll("astrid", 18)
    fight.roll("bjorn", 18)
    page = visit(f"{fight.gm}&view=review")
    second = button(page.get_by_role("article").nth(1), "Dispute")
    second.focus()
    seq = fight.post("entropy", entropy="three crows")["state"]["seq"]
    expect(page.get_by_text(f"Event {seq} of {seq}")).to_be_visible()
    expect(second).to_be_focused()


def test_a_new_seat_does_not_change_whose_view_is_on_show(visit: Visit, api: httpx.Client):
    fight = wounded_duel(api)
    fight.seat("Red", "astrid")
    gm = visit(f"{fight.gm}&view=review")
    eyes = gm.get_by_label("As seen by")
    eyes.select_option(label="Red")
    fight.seat("Blue", "bjorn")
    expect(eyes.get_by_role("option")).to_have_count(3)
    expect(eyes.locator(":checked")).to_have_text("Red")
