"""Each thing that the Play tab sends happens once, whatever befalls the press."""

from playwright.sync_api import expect

from tests.support.page.basics import Arranged, button, fighter, heading, press, wounded_duel
from tests.support.page.playing import choose, fill_roll_box, notice, open_fighter, region
from tests.support.page.setting_up import enter, unfold


def test_a_press_never_declares_for_the_next_turn_too(visit, api, mishap):
    # The answer brings the first turn, and with it the same button in the same place.
    fight = Arranged(api, "rogues")
    fight.declare("bjorn")
    page = visit(fight.seat("Ann", "astrid", "bjorn"), phone=True)
    mishap.press(button(page, "Declare nothing"))
    expect(heading(page, "Phase 2")).to_be_visible()
    assert len(fight.events("declared")) == 2


def test_the_steps_of_a_phase(visit, api, mishap):
    fight = Arranged(api, dice="table", options={"claims": "held"})
    player, gm = visit(fight.seat("Ann", "astrid")), visit(fight.gm)
    mishap.press(button(choose(gm, "Björn", "Parry"), "Declare"))
    mishap.press(button(gm, "Withdraw for Björn"))
    expect(fighter(gm, "Björn")).to_contain_text("Waiting")
    assert len(fight.events("declared")) == len(fight.events("withdrawn")) == 1

    form = choose(player, "Astrid", "Attack")
    unfold(form, "Details")
    enter(form, {"Surprise": True})
    press(form, "Declare")
    expect(fighter(gm, "Astrid")).to_contain_text("Ready")
    press(gm, "Stop waiting")
    mishap.press(button(gm, "Go on"))
    enter(gm.get_by_role("form", name="Claims of Astrid"), {"Surprise": False})
    mishap.press(button(gm, "Rule"))
    expect(region(gm, "Just now")).to_contain_text("strikes Astrid's claim of surprise")
    assert len(fight.events("claim_ruled")) == 1

    form = player.get_by_role("form", name="Roll attack for Astrid")
    form.get_by_label("Die 1").fill("2")
    mishap.press(button(form, "Enter"))
    press(player, "Amend Astrid’s attack roll")
    enter(player.get_by_role("dialog"), {"Die 1, d20": "12"})
    mishap.press(button(player.get_by_role("dialog"), "Amend"))
    expect(notice(player)).to_have_text("The roll is amended.")
    assert [it["faces"] for it in fight.events("rolled")] == [[2], [12]]
    assert len(fight.events("undone")) == 1


def test_the_game_masters_changes(visit, api, mishap):
    fight = wounded_duel(api)
    gm = visit(fight.gm)
    dialog = open_fighter(gm, "Astrid", "Correct")
    enter(dialog, {"Damage": "7", "Reason": "A pit."})
    mishap.press(button(dialog, "Correct"))
    expect(notice(gm)).to_have_text("Astrid is corrected.")
    expect(fighter(gm, "Astrid")).to_contain_text("23 / 30")

    for verb, said, hp in ("Undo", "Took back", 30), ("Redo", "Brought back", 23):
        press(gm, verb)
        mishap.press(button(dialog, verb))
        expect(notice(gm)).to_contain_text(said)
        assert [it["hp"] for it in fight.get()["combatants"]] == [hp, 24]

    enter(open_fighter(gm, "Björn", "Add an effect"), {"Name": "Burning"})
    mishap.press(button(dialog, "Put it on"))
    mishap.press(button(open_fighter(gm, "Björn"), "End Burning"))
    expect(dialog).not_to_contain_text("Burning")
    press(dialog, "Remove")
    mishap.press(button(dialog, "Remove"))
    expect(notice(gm)).to_have_text("Björn has left the fight.")

    press(gm, "Close the fight")
    mishap.press(button(dialog, "Close for good"))
    expect(notice(gm)).to_have_text("The fight is closed.")
    assert len(fight.events("effect_began")) == len(fight.events("effect_ended")) == 1


def test_rolls_and_notes(visit, api, mishap):
    fight = Arranged(api)
    gm = visit(fight.gm)
    form = fill_roll_box(gm, "1d1 + 4", "Damage or healing", {"To": "Björn"})
    mishap.press(button(form, "Roll and apply"))
    expect(fighter(gm, "Björn")).to_contain_text("25 / 30")

    fill_roll_box(gm, "1d20", "Ask for a roll", {"Seen by": "The roller and the game master"})
    enter(form, {"Astrid": True, "Björn": True})
    mishap.press(button(form, "Ask"))
    mishap.press(button(gm.get_by_role("form", name="Free roll for Björn"), "Decline"))
    mishap.press(button(gm.get_by_role("form", name="Free roll for Astrid"), "Roll"))
    mishap.press(button(gm, "Reveal"))
    expect(notice(gm)).to_have_text("Everyone can see it now.")

    press(gm, "Write a note")
    enter(gm.get_by_role("dialog"), {"Note": "Rain."})
    mishap.press(button(gm, "Add to the story"))
    expect(region(gm, "Just now")).to_contain_text("Rain.")
    kinds = "free_rolled", "roll_requested", "roll_revealed", "noted"
    assert [len(fight.events(kind)) for kind in kinds] == [2, 2, 1, 1]
