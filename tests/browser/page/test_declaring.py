"""Choosing maneuvers, and answering the prompts for dice and claims."""

import pytest
from playwright.sync_api import Locator, Page, expect

from tests.support.page.axe import assert_accessible
from tests.support.page.basics import DUEL, Arranged, answer, button, fighter, heading, picker, press
from tests.support.page.playing import choose, declare, enter_faces, foes, notice, region
from tests.support.page.setting_up import enter, unfold

ASTRID = DUEL[0]
ULF = {"id": "ulf", "name": "Ulf", "side": "Blue", "preset": "knight"}


def tab_to(page: Page, control: Locator) -> None:
    expect(control).to_be_visible()
    for _ in range(30):
        page.keyboard.press("Tab")
        if control.evaluate("control => control === document.activeElement"):
            return
    raise AssertionError("Tab never reaches it.")


def test_a_phase_with_table_dice_is_played_by_keyboard_alone(visit, api):
    sheet = {"weapons": [{"id": "sword", "skill": "sword", "damage": "2d10"}]}
    fight = Arranged(api, dice="table", combatants=[ASTRID | {"sheet": sheet}, DUEL[1]])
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
    expect(fighter(page, "Astrid")).not_to_contain_text("Ready")
    assert_accessible(page)
    page.keyboard.type("12\n")
    expect(page.get_by_label("Die 1, d10")).to_be_focused()
    for key in "0", "Tab", "5", "Enter":  # a real d10 shows 0 for 10
        page.keyboard.press(key)
    expect(region(page, "Just now")).to_contain_text("Astrid hits Björn for 6.")


@pytest.mark.parametrize(
    ("ruleset", "preset"),
    [("malleus", "knight"), ("malleus", "sorcerer"), ("rogues", "duellist"), ("freeform", "mage")],
)
def test_every_maneuver_on_offer_is_legal_at_one_press(visit, api, ruleset, preset):
    fight = Arranged(api, ruleset, combatants=[ASTRID | {"preset": preset}, *foes(2)])
    page = visit(fight.seat("Red", "astrid"))
    for _ in range(2 if ruleset == "rogues" else 1):  # stances, and then a turn
        while "astrid" not in fight.get()["waiting_for"]:
            fight.post("advance")
        state = fight.get()
        expect(heading(page, f"Phase {state['phase']}")).to_be_visible()
        form = choose(page, "Astrid")
        pressed = set()
        for fold in [None, *form.locator(".chip.more").all()]:
            if fold:
                fold.click()
            for name in set(form.locator(".chip[aria-pressed]").all_inner_texts()) - pressed:
                press(form, name)
                expect(form.locator(".quote .hint")).to_contain_text("action")  # its cost, and no refusal
                assert form.evaluate("form => form.checkValidity()"), name
                while (remove := form.get_by_role("button", name="Remove")).count():
                    remove.last.dispatch_event("click")
                pressed.add(name)
        assert len(pressed) == next(
            len(it["legal"]) for it in state["prompts"] if it["combatant"] == "astrid"
        )
        fight.post("advance")


def test_the_picker_adds_what_is_needed_and_quotes_the_cost_the_odds_or_the_rule(visit, api):
    fight = Arranged(api)
    page = visit(fight.gm)
    form = choose(page, "Astrid", "Attack")
    form.get_by_role("button", name="Odds").click()
    odds = fight.post("odds", combatant="astrid", maneuvers=[{"type": "attack", "target": "bjorn"}])
    expect(page.get_by_title(odds["attacks"][0]["hit"]["exact"])).to_be_visible()
    expect(page.get_by_role("dialog")).to_contain_text("Björn is taken to declare")
    assert_accessible(page)
    press(page, "Close")

    choose(page, "Astrid", "Sprint", "Power blow")
    expect(form.get_by_role("button", pressed=True)).to_have_text(["Attack", "Power blow"])
    expect(form).to_contain_text("→ Björn · 2 actions")
    assert_accessible(page)
    press(form, "Extra attack")  # on the only foe, whom he already attacks
    expect(form.locator(".quote.problem")).to_contain_text("M")
    press(form, "Declare")
    expect(form.get_by_role("alert")).to_be_visible()
    assert not fight.events("declared")


def test_a_half_made_declaration_outlives_other_moves_an_undo_enter_and_a_reload(visit, api):
    fight = Arranged(api)
    page = visit(fight.seat("Red", "astrid"))
    unfold(choose(page, "Astrid", "Walk"), "Details")
    page.get_by_label("Note").fill("over the")
    fight.declare("bjorn", {"type": "parry"})
    expect(fighter(page, "Björn")).to_contain_text("Ready")
    page.keyboard.type(" table\n")
    fight.post("undo")
    expect(fighter(page, "Björn")).to_contain_text("Waiting")
    page.keyboard.type("!")
    page.reload()
    expect(page.get_by_label("Note")).to_have_value("over the table!")
    assert [it["combatant"] for it in fight.events("declared")] == ["bjorn"]

    fight.declare("bjorn", {"type": "parry"})
    press(page, "Declare")
    expect(heading(page, "Phase 2")).to_be_visible()
    assert fight.events("revealed")[0]["maneuvers"] == [{"type": "walk", "note": "over the table!"}]


def test_a_move_on_the_map_is_typed_in_metres(visit, api):
    placed = [it | {"position": {"x": x, "y": 0}} for it, x in zip(DUEL, (0, 10), strict=True)]
    fight = Arranged(api, combatants=placed)
    fight.declare("bjorn", {"type": "dodge"})
    page = visit(fight.seat("Red", "astrid"))
    enter(choose(page, "Astrid", "Run"), {"x, in metres": "8.5", "y, in metres": "-1"})
    press(page, "Declare")
    expect(fighter(page, "Astrid")).to_contain_text("at 8.5, -1 m")


def test_namesakes_and_weapons_go_by_the_names_that_people_read(visit, api):
    name = "草薙 <b>no_tsurugi</b>"
    weapons = [{"id": "spare", "skill": "sword"}, {"id": "blade", "name": name, "skill": "sword"}]
    sheet = {"weapons": weapons, "main_hand": "blade", "off_hand": "spare"}
    bandits = [{"id": id, "side": "Blue", "preset": "bandit"} for id in ("b1", "b2")]
    fight = Arranged(api, combatants=[ASTRID | {"sheet": sheet}, *bandits])
    page = visit(fight.seat("Åsa", "astrid"))
    enter(choose(page, "Astrid", "Attack"), {"Target": "Bandit (2)", "Weapon": name})
    press(page, "Declare")
    expect(region(page, "Declared")).to_contain_text(f"attack → Bandit (2) ({name})")
    assert fight.events("declared")[0]["maneuvers"][0]["target"] == "b2"


def test_a_plan_is_copied_to_allies_of_any_kind_and_repeated_but_never_for_a_player(visit, api):
    allies = [*foes(1), ULF | {"preset": "archer"}]
    fight = Arranged(api, combatants=[*DUEL, *allies])
    fight.seat("Red", "astrid")
    gm = visit(fight.gm)
    press(choose(gm, "Björn", "Attack"), "Copy to allies")
    expect(notice(gm)).to_have_text("Copied to 2 fighters.")
    press(gm, "Declare together")
    expect(gm.locator(".standing")).to_contain_text("Waiting for Astrid.")
    aims = {it["combatant"]: it["maneuvers"][0]["target"] for it in fight.events("declared")}
    assert aims == {"bjorn": "astrid", "b1": "astrid", "ulf": "astrid"}

    fight.post("undo")
    press(choose(gm, "Björn", "Dodge"), "Copy to allies")
    expect(button(gm, "Choose for Ulf")).to_contain_text("dodge")
    press(gm, "Declare together")
    expect(gm.locator(".standing")).to_contain_text("Waiting for Astrid.")
    fight.declare("astrid", {"type": "dodge"})
    press(gm, "Same again for all", "Declare together")
    expect(gm.locator(".standing")).to_have_text("Round 1 · Phase 2Waiting for Astrid.")


def test_stop_waiting_ticks_nobody_and_a_standing_order_holds_until_it_is_withdrawn(visit, api):
    fight = Arranged(api, combatants=[*DUEL, ULF])
    player, gm = visit(fight.seat("Red", "astrid")), visit(fight.gm)
    choose(player, "Astrid", "Parry").get_by_label("Standing order").check()
    press(player, "Declare")
    expect(fighter(gm, "Astrid")).to_contain_text("Ready")
    fight.post("roll-requests", combatants=["ulf"], expression="1d20")
    expect(gm.get_by_role("form", name="Free roll for Ulf")).to_be_visible()
    press(gm, "Stop waiting")
    expect(gm.get_by_role("dialog").get_by_role("checkbox", checked=False)).to_have_count(3)
    expect(button(gm, "Go on")).to_be_disabled()
    assert_accessible(gm)
    enter(gm.get_by_role("dialog"), {"Ulf: declaration": True, "Ulf: roll": True})
    answer(gm, "Stop waiting", "Go on")
    assert [it["combatant"] for it in fight.get()["prompts"]] == ["bjorn"]

    declare(gm, "Björn", "Parry")
    expect(heading(player, "Phase 2")).to_be_visible()
    expect(region(player, "Declared")).to_contain_text("standing order")
    press(player, "Withdraw for Astrid")
    expect(button(player, "Parry")).to_have_attribute("aria-pressed", "true")


def test_a_player_amends_a_mistyped_face_but_is_not_offered_the_servers(visit, api):
    fight = Arranged(api, dice="table", combatants=[*DUEL, ULF | {"side": "Red", "dice": "server"}])
    fight.declare("ulf", {"type": "attack", "target": "bjorn"})
    fight.exchange()
    page = visit(fight.seat("Red", "astrid", "ulf"), phone=True)
    enter_faces(page, "Roll attack for Astrid", 2)
    expect(page.get_by_role("button", name="Amend")).to_have_count(1)
    press(page, "Amend Astrid’s attack roll")
    assert_accessible(page)
    answer(page, "Amend", "Amend", {"Die 1, d20": "12"})
    expect(page.get_by_text("Astrid rolls 12 for attack")).to_contain_text("amended from 2")
    fight.post("close")
    expect(page.get_by_text("No free rolls.")).to_be_visible()
    expect(page.get_by_role("button", name="Amend")).to_have_count(0)


def test_a_blast_hits_two_foes_and_the_player_picks_who_is_next(visit, api):
    mira = {"id": "mira", "name": "Mira", "side": "Red", "preset": "mage", "sheet": {"initiative": 9}}
    fighters = [mira, *foes(2, sheet={"initiative": 1, "hp": 99})]
    fight = Arranged(api, "freeform", combatants=fighters, options={"turn_order": "popcorn"})
    page = visit(fight.seat("Red", "mira"), phone=True)
    form = choose(page, "Mira", "Spark", "Blast", "Pick")
    expect(button(form, "Spark")).to_have_attribute("aria-pressed", "false")
    blast, pick = form.get_by_role("listitem").all()
    unfold(blast, "Details")
    enter(blast, {"Bandit 2": True, "Modifier": "-2"})
    enter(pick, {"Target": "Bandit 2"})
    press(form, "Declare")
    expect(page.locator(".standing")).to_contain_text("Waiting for Bandit 2.")
    assert [(it["weapon"], it["defender"]) for it in fight.events("contested")] == [
        ("blast", "b1"),
        ("blast", "b2"),
    ]


def test_initiative_and_an_attack_are_rolled_at_the_table_in_freeform(visit, api):
    gm = visit(Arranged(api, "freeform", combatants=[ASTRID, *foes(1)], dice="table").gm)
    enter_faces(gm, "Roll initiative for Astrid", 3)
    expect(region(gm, "Declared")).to_have_count(0)
    enter_faces(gm, "Roll initiative for Bandit 1", 15)
    expect(picker(gm, "Bandit 1")).to_be_visible()
    expect(fighter(gm, "Astrid")).to_contain_text("initiative 4")
    declare(gm, "Bandit 1", "Cudgel")
    enter_faces(gm, "Roll attack for Bandit 1", 19)
    enter_faces(gm, "Roll damage for Bandit 1", 4)
    expect(region(gm, "Story")).to_contain_text("1d20 (19) + 1 + 2 = 22")
    expect(region(gm, "Just now")).to_contain_text("Bandit 1 hits Astrid for 5.")
