"""Free rolls: the roll box, its history, and the rolls that are asked for."""

from playwright.sync_api import expect

from tests.support.page.axe import assert_accessible
from tests.support.page.basics import Arranged, answer, button, press
from tests.support.page.playing import fill_roll_box, notice, region


def test_a_check_shows_its_odds_before_and_after_and_can_be_amended(visit, api):
    fight = Arranged(api, dice="table")
    page = visit(fight.seat("Ann", "astrid"), phone=True)
    dice = region(page, "Dice")
    press(dice, "d6", "d6")
    expect(dice).to_contain_text("2 to 12, 7 on average")
    fields = {"Needs": "10", "What for": "<b>Leap</b>", "Faces of real dice": "6 3"}
    form = fill_roll_box(page, "2d6", "Check", fields)
    expect(form).to_contain_text("17% to succeed")
    page.reload()
    press(form, "Roll")
    expect(notice(page)).to_have_text("Rolled 9: a failure.")
    expect(dice.get_by_role("listitem")).to_contain_text(["Astrid: <b>Leap</b> Failure"])
    expect(dice.get_by_role("listitem")).to_contain_text(["17% to succeed"])
    assert_accessible(page)

    press(dice, "Amend Astrid’s roll of 9")
    answer(page, "Amend", "Amend", {"Faces": "6 5"})
    expect(dice.get_by_role("listitem")).to_contain_text(["Success", "Undone"])
    press(fill_roll_box(page, "2d"), "Roll")
    expect(form.get_by_label("Dice to roll")).to_have_attribute("aria-invalid", "true")


def test_a_secret_roll_is_shown_only_once_it_is_revealed(visit, api):
    fight = Arranged(api)
    gm, player = visit(fight.gm), visit(fight.seat("Ann", "astrid"))
    fields = {"What for": "Ambush", "Seen by": "The game master alone (blind)"}
    press(fill_roll_box(gm, "1d1 + 776", fields=fields), "Roll")
    expect(button(gm, "Reveal")).to_be_visible()
    for number in range(4):
        fight.post("free-rolls", expression="1d6", label=f"Open {number}")
    press(player, "Earlier rolls")
    expect(region(player, "Dice").get_by_role("listitem")).to_have_count(4)
    expect(player.get_by_role("main")).not_to_contain_text("777")
    press(gm, "Earlier rolls", "Reveal")
    expect(region(player, "Dice")).to_contain_text("777")
    expect(button(gm, "Reveal")).to_have_count(0)


def test_a_player_answers_and_declines_requests_and_makes_an_opposed_roll(visit, api):
    fight = Arranged(api, dice="table")
    page = visit(fight.seat("Ann", "astrid"))
    form = page.get_by_role("form", name="Free roll for Astrid")
    fight.post("roll-requests", combatants=["astrid"], expression="1d6!", needs=7, label="Leap")
    form.get_by_label("Faces").fill("6, 2")
    assert_accessible(page)
    press(form, "Roll")
    expect(region(page, "Just now")).to_contain_text("for “Leap”: 1d6! (6!, 2) = 8")
    fight.post("roll-requests", combatants=["astrid"], expression="1d20", secret="gm")
    expect(form).to_contain_text("Roll blind.")
    press(form, "Decline")
    expect(form).to_have_count(0)

    press(fill_roll_box(page, "1d6", "Opposed", {"Against": "Björn", "Faces of real dice": "5"}), "Roll")
    expect(notice(page)).to_contain_text("Rolled 5")
    prompt = next(it for it in fight.get()["prompts"] if it["kind"] == "roll")
    fight.post("free-rolls", prompt=prompt["id"], faces=[2])
    expect(region(page, "Story")).to_contain_text(fight.get("events?told=true")["items"][-1]["sentence"])
    assert [it["winner"] for it in fight.events("contested")] == ["astrid"]
