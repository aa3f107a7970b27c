"""What the Play tab shows: on a phone, in a long fight, and in a large one."""

import pytest
from playwright.sync_api import Locator, expect

from tests.support.page.axe import assert_accessible
from tests.support.page.basics import DUEL, Arranged, button, fighter, heading, picker, press
from tests.support.page.playing import choose, enter_faces, foes, open_fighter, region

ASTRID = DUEL[0]
UNCOVERED = """element => {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return [top + 2, bottom - 2].every(y => element.contains(document.elementFromPoint((left + right) / 2, y)));
}"""
COUNT_MUTATIONS = """() => {
  window.mutations = 0;
  const all = { subtree: true, childList: true, attributes: true, characterData: true };
  new MutationObserver(records => (window.mutations += records.length)).observe(document.body, all);
}"""


def assert_in_sight(*parts: Locator) -> None:
    """Each is on the screen from top to bottom, under no bar, and nothing has been scrolled."""
    for part in parts:
        expect(part).to_be_visible()
        assert part.evaluate(UNCOVERED), part
    assert parts[0].page.evaluate("[scrollY, document.documentElement.scrollWidth]") == [0, 390]


@pytest.mark.parametrize(
    ("ruleset", "trait", "maneuver"),
    [("malleus", "sword", "Attack"), ("rogues", "initiative", "Attack"), ("freeform", "initiative", "Sword")],
)
def test_a_phone_shows_what_matters_without_scrolling_among_many_foes(visit, api, ruleset, trait, maneuver):
    fight = Arranged(api, ruleset, combatants=[ASTRID, *foes(20)])
    seat = fight.seat("Ann", "astrid")
    while (state := fight.get())["phase"] == 1 or "astrid" not in state["waiting_for"]:
        fight.post("advance")
    fight.post("notes", text="The river roars, and more of them come out of the reeds. " * 8)
    fight.post("effects", combatant="astrid", name="Blessed", rounds=3, modifier=1)
    fight.post("corrections", combatant="astrid", damage=2, reason="A rotten plank gives way under her.")
    page = visit(seat, phone=True)
    card, latest = fighter(page, "Astrid"), region(page, "Just now")
    for shown in " HP", trait, "Blessed":
        expect(card).to_contain_text(shown)
    assert_in_sight(card, latest.get_by_text("A rotten plank"), picker(page, "Astrid"))
    choose(page, "Astrid", maneuver)
    assert_in_sight(card, latest, button(page, "Declare"), page.get_by_text("→ Bandit"))
    assert_accessible(page)


def test_many_blows_are_summed_up_and_the_phone_returns_to_them(visit, api):
    fight = Arranged(api, dice="table", combatants=[ASTRID, *foes(6)])
    page = visit(fight.seat("Ann", "astrid"), phone=True)
    for number in range(1, 7):
        fight.declare(f"b{number}", {"type": "attack", "target": "astrid"})
    choose(page, "Astrid", "Walk")
    page.evaluate("scrollTo(0, 150)")
    press(page, "Declare")
    expect(picker(page, "Astrid")).to_have_count(0)
    while rolls := [it for it in fight.get()["prompts"] if it["kind"] == "roll"]:
        combatant, dice = rolls[0]["combatant"], rolls[0]["dice"]
        faces = [3] * len(dice) if combatant in ("b5", "b6") else [19]
        if combatant == "astrid":
            enter_faces(page, "Roll desperate defence for Astrid", *faces)
        else:
            fight.roll(combatant, *faces)
    lines = region(page, "Just now").get_by_role("listitem")
    expect(lines).to_have_text(
        ["Bandit 1, Bandit 2 and 2 others miss Astrid.", "Bandit 5 and Bandit 6 hit Astrid for 6 in all."]
    )
    assert_in_sight(*lines.all())
    for name in "Dazed", "Muddy", "Cold":
        fight.post("effects", combatant="astrid", name=name)
    expect(lines).to_contain_text(["for 6 in all", "Dazed", "Muddy", "Cold", "miss Astrid"])


def test_arrivals_take_a_line_a_side_and_one_who_comes_back_opens_no_dialog(visit, api):
    fight = Arranged(api, combatants=[ASTRID, *foes(6)])
    page = visit(fight.seat("Ann", "astrid"), phone=True)
    expect(region(page, "Just now").get_by_role("listitem")).to_have_text(
        ["Astrid appears, fighting for Red.", "Bandit 1, Bandit 2 and 4 others appear, fighting for Blue."]
    )
    dialog = open_fighter(page, "Bandit 1")
    for hidden in True, False:
        fight.post("corrections", combatant="b1", hidden=hidden, reason="Fog")
        expect(fighter(page, "Bandit 1")).to_have_count(int(not hidden))
    expect(dialog).to_have_count(0)


def test_the_whole_story_is_in_reach_and_a_failed_fetch_leaves_no_old_one(visit, api):
    fight = Arranged(api, combatants=[it | {"sheet": {"hp": 900}} for it in DUEL])
    fight.post("notes", text="It begins at dawn.")
    while fight.get()["seq"] < 400:
        fight.post("advance")
    page = visit(fight.seat("Ann", "astrid"), phone=True)
    press(page, "Story")
    story = region(page, "Story")
    expect(story.get_by_role("link").first).to_be_in_viewport()
    expect(story).not_to_contain_text("at dawn")
    press(story, "Earlier in the story")
    expect(story).to_contain_text("at dawn")

    page.route("**/events?*", lambda route: route.abort())
    fight.post("notes", text="Night falls.")
    expect(story.get_by_role("alert")).to_be_visible()
    expect(story.get_by_role("listitem")).to_have_count(0)
    page.unroute_all(behavior="ignoreErrors")
    press(story, "Try again")
    expect(story).to_contain_text("Night falls.")


def test_in_a_fight_of_100_a_move_costs_little_and_an_army_declares_in_one_request(visit, api):
    fight = Arranged(api, combatants=[ASTRID, *foes(99)])
    fight.seat("Ann", "astrid")
    gm = visit(fight.gm)
    expect(choose(gm, "Bandit 1", "Dodge")).to_contain_text("1 action")
    expect(region(gm, "Story")).to_contain_text("Bandit 99")
    requests = []
    gm.on("request", lambda request: requests.append(request.url))
    gm.evaluate(COUNT_MUTATIONS)
    fight.declare("astrid", {"type": "dodge"})
    expect(button(gm, "Undo")).to_have_attribute("title", f"Undo {fight.get('timeline')['undo_move']}")
    assert gm.evaluate("mutations") < 40
    assert len(requests) <= 3

    press(gm, "Copy to allies")
    expect(gm.get_by_text("99 of 99 chosen")).to_be_visible()
    press(gm, "Declare together")
    expect(heading(gm, "Phase 2")).to_be_visible()
    assert len([url for url in requests if "/declarations" in url]) == 2
    assert gm.locator("*").count() < 3000
