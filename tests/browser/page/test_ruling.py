"""The game master's controls in the Play tab."""

from playwright.sync_api import expect

from tests.support.page.axe import assert_accessible
from tests.support.page.basics import Arranged, answer, button, fighter, heading, press, wounded_duel
from tests.support.page.playing import notice, open_fighter, region
from tests.support.page.setting_up import enter, unfold


def test_undo_names_its_move_and_never_takes_back_a_later_one(visit, api):
    fight = wounded_duel(api)
    gm = visit(fight.gm)
    press(gm, "Undo")
    dialog = gm.get_by_role("dialog", name="Undo")
    expect(dialog).to_contain_text(fight.get("timeline")["undo_move"])
    expect(dialog.get_by_role("list")).to_contain_text("Björn takes 6 damage")
    assert_accessible(gm)

    fight.declare("bjorn", {"type": "parry"})
    expect(dialog).to_contain_text("Play has moved on")
    expect(button(dialog, "Undo")).to_be_disabled()
    press(dialog, "Show the latest move")
    move = fight.get("timeline")["undo_move"]
    answer(gm, "Undo", "Undo", {"Reason": "He was not ready."})
    expect(notice(gm)).to_have_text(f"Took back {move}.")
    expect(region(gm, "Just now")).to_contain_text("He was not ready.")
    expect(fighter(gm, "Björn")).to_contain_text("Waiting24 / 30")
    press(gm, "Redo")
    expect(gm.get_by_role("dialog")).to_contain_text(move)
    assert_accessible(gm)


def test_an_undo_on_a_screen_that_has_fallen_behind_is_refused_and_says_so(visit, api):
    fight = wounded_duel(api)
    gm = visit(fight.gm)
    press(gm, "Undo")

    def move_first(route):
        fight.declare("bjorn", {"type": "parry"})
        route.fallback()

    gm.route("**/undo", move_first)
    press(gm.get_by_role("dialog"), "Undo")
    expect(notice(gm).locator(".bad")).to_be_visible()
    assert not fight.events("undone")


def test_a_correction_sends_only_what_was_touched_and_waits_out_a_refusal(visit, api):
    fight = Arranged(api, dice="table")
    gm = visit(fight.gm)
    dialog = open_fighter(gm, "Björn", "Correct")
    for fold in "Conditions", "Counters", "Name":
        unfold(dialog, fold)
    fields = {"Damage": "7", "Prone": True, "New counter": "potions", "Its number": "2", "Reason": "A pit."}
    enter(dialog, fields | {"Dice": "The server's"})
    assert_accessible(gm)

    fight.exchange()
    press(dialog, "Correct")
    expect(notice(gm).locator(".bad")).to_contain_text("phase")
    fight.post("undo")
    fight.post("corrections", combatant="bjorn", temp_hp=3, reason="A charm.")
    press(dialog, "Correct")
    for shown in "26 / 30 HP", "prone", "potions 2":
        expect(fighter(gm, "Björn")).to_contain_text(shown)
    assert fight.get()["combatants"][1]["dice"] == "server"
    expect(button(gm, "Björn")).to_be_focused()


def test_effects_notes_and_reasons_reach_a_player_as_text_unless_secret(visit, api):
    fight = Arranged(api)
    gm, player = visit(fight.gm), visit(fight.seat("Ann", "astrid"), phone=True)
    enter(
        open_fighter(gm, "Astrid", "Add an effect"), {"Name": "Cursed", "Secret: only you know of it": True}
    )
    answer(gm, "An effect", "Put it on")
    dialog = open_fighter(gm, "Astrid", "Add an effect")
    enter(dialog, {"Name": "<b>on_fire</b>", "Modifier": "-2", "Each round": "Damage", "How much": "1d"})
    press(dialog, "Put it on")
    expect(dialog.get_by_label("How much")).to_have_attribute("aria-invalid", "true")
    assert_accessible(gm)
    answer(gm, "An effect", "Put it on", {"How much": "1d6"})
    open_fighter(gm, "Astrid", "Correct")
    answer(gm, "Correct", "Correct", {"Temporary HP": "5", "Reason": "A <gift>"})
    press(gm, "Write a note")
    assert_accessible(gm)
    answer(gm, "Write a note", "Add to the story", {"Note": "<i>Smoke</i> rises."})

    for shown in "<i>Smoke</i> rises.", "A <gift>":
        expect(region(player, "Just now")).to_contain_text(shown)
    for shown in "<b>on_fire</b>, 2 rounds", "30 / 30 HP + 5 temp":
        expect(fighter(player, "Astrid")).to_contain_text(shown)
    expect(open_fighter(player, "Astrid")).to_contain_text("−2 on all checks · 1d6 damage each round")
    expect(player.locator("body")).not_to_contain_text("Cursed")
    assert_accessible(player)


def test_he_steps_in_hands_a_fighter_to_a_bot_and_closes_a_running_fight(visit, api):
    fight = Arranged(api)
    fight.seat("Ann", "astrid")
    gm = visit(fight.gm)
    press(open_fighter(gm, "Björn", "Hand to a bot"), "Close")
    expect(fighter(gm, "Björn")).to_contain_text("botReady")
    press(gm, "Step in for Astrid", "Dodge", "Declare")
    expect(heading(gm, "Phase 2")).to_be_visible()

    press(gm, "Close the fight")
    assert_accessible(gm)
    answer(gm, "Close the fight", "Close for good", {"Winner": "Red"})
    expect(heading(gm, "Victory for Red")).to_be_visible()
    expect(gm.get_by_role("group", name="Game master")).to_have_count(0)
    assert_accessible(gm)


def test_a_read_key_gets_no_controls(visit, api):
    fight = Arranged(api, dice="table")
    fight.post("free-rolls", expression="1d6", faces=[4], secret="gm")
    fight.post("effects", combatant="astrid", name="Held")
    fight.declare("astrid", {"type": "parry"})
    key = api.post("/v1/keys", json={"name": "Analyst", "scope": "read"}).json()["token"]
    page = visit(f"#token={key}&combat={fight.id}")
    expect(region(page, "Dice")).to_contain_text("1d6 (4)")
    expect(page.get_by_role("main").get_by_role("button")).to_have_text(["Astrid", "Björn"])
    expect(open_fighter(page, "Astrid").get_by_role("button")).to_have_text(["×"])
