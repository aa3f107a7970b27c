"""The Review tab: moving through a fight, looking through a seat, disputes, amending and branching."""

import re

import httpx
from playwright.sync_api import expect

from tests.support.page.axe import assert_accessible
from tests.support.page.basics import (
    DUEL,
    Arranged,
    Visit,
    answer,
    button,
    fighter,
    heading,
    press,
    wounded_duel,
)
from tests.support.page.mishaps import Mishap
from tests.support.page.reviewing import begin_ruling, contest, dispute, fighter_then, look_through, scrub_to


def both_miss(fight: Arranged) -> None:
    fight.exchange()
    fight.roll("astrid", 18)
    fight.roll("bjorn", 18)


def test_a_blows_terms_add_up_with_the_weapons_bonus(visit: Visit, api: httpx.Client):
    bots = [it | {"preset": "bandit", "bot": "sensible"} for it in DUEL]
    fight = Arranged(api, "rogues", combatants=bots)
    hit = next(it for it in fight.get("contests?limit=100")["items"] if it["damage"])
    page = visit(f"{fight.gm}&contest={hit['id']}")
    terms = page.locator(".contest:focus .blow li")
    expect(terms.first.locator("b")).to_have_text(str(sum(hit["damage"][0]["faces"])))
    expect(terms.nth(1)).to_have_text("weapon+1")


def test_a_contests_link_opens_its_card_with_its_working_and_rules(visit: Visit, api: httpx.Client):
    fight = wounded_duel(api)
    both_miss(fight)
    first = fight.get("contests")["items"][0]["id"]
    page = visit(f"{fight.seat('Red', 'astrid')}&view=review&round=1&contest={first}", phone=True)
    card = contest(page).first
    expect(card).to_be_focused()
    expect(card).to_be_in_viewport()
    expect(card.locator(".mark .die")).to_have_text(["12", "18"])
    expect(card).to_contain_text("Björn takes 6 damage")
    card.get_by_text("Why, and the odds").click()
    expect(card.get_by_text("Astrid's odds were")).to_be_visible()
    assert_accessible(page)
    press(card, "Rule M45")
    expect(page.get_by_role("dialog", name="M45")).to_contain_text("From the book")
    assert_accessible(page)
    for place, says in ("round=9", "Round 9 has not been played."), ("contest=3", "is not in this view"):
        page.goto(f"#combat={fight.id}&{place}")
        expect(page.get_by_role("alert")).to_contain_text(says)


def test_a_blow_by_the_one_who_was_attacked_is_no_miss(visit: Visit, api: httpx.Client):
    fight = Arranged(api, dice="table")
    fight.exchange()
    fight.roll("astrid", 18)
    fight.roll("bjorn", 12)
    fight.roll("bjorn", 3, 3, 3, 3, 3)
    card = contest(visit(f"{fight.gm}&view=review"))
    expect(card.locator(".headline")).to_have_text(re.compile("^Björn hits"))
    expect(card).to_contain_text("Astrid takes 6 damage")


def test_a_replay_goes_through_the_round_and_ends_in_the_present(visit: Visit, api: httpx.Client):
    fight = wounded_duel(api)
    gm = visit(f"{fight.gm}&view=review")
    expect(fighter_then(gm, "Björn")).to_contain_text("24 / 30")
    press(gm, "Step back", "Step back")
    expect(gm.locator(".current")).to_contain_text("Björn attacks Astrid")
    expect(fighter_then(gm, "Björn")).to_contain_text("30 / 30")
    expect(gm.locator("[inert] article")).to_have_count(1)
    press(gm, "Step on")
    expect(fighter_then(gm, "Björn")).to_contain_text("24 / 30")

    press(gm, "Now")
    with gm.expect_request(re.compile(f"at={fight.events('revealed')[0]['seq']}$")):
        press(gm, "Replay")
    expect(button(gm, "Replay")).to_be_visible()
    expect(button(gm, "Now")).to_be_disabled()


def test_through_a_seat_the_screen_is_that_seats_own(visit: Visit, api: httpx.Client):
    lurker = {"id": "lurker", "name": "Lurker", "side": "Blue", "preset": "bandit"}
    masked = DUEL[1] | {"shown_as": "The stranger"}
    fight = wounded_duel(api, combatants=[DUEL[0], masked, lurker | {"hidden": True, "dormant": True}])
    player = visit(f"{fight.seat('Red', 'astrid')}&view=review")
    fight.post("notes", text="The Lurker waits.", secret=True)
    raised = fight.post("disputes", round=1, note="Too little")["id"]
    changes = [{"combatant": id, "damage": 4} for id in ("bjorn", "lurker")]
    fight.post(f"disputes/{raised}/ruling", verdict="corrected", changes=changes)
    gm = visit(f"{fight.gm}&view=review")
    expect(gm.get_by_role("region", name="Disputes")).to_contain_text("20 HP")

    look_through(gm, "Red")
    fight.seat("Blue", "bjorn")
    expect(gm.get_by_label("As seen by").get_by_role("option")).to_have_count(3)
    for page in player, gm:
        expect(page.get_by_role("region", name="Disputes")).to_contain_text("Corrected")
        expect(fighter_then(page, "The stranger")).to_contain_text("Wounded")
        expect(contest(page)).to_contain_text("The stranger takes 6")
    assert not re.search("Lurker|Björn|2[04] HP", gm.locator("main").inner_html())
    assert gm.locator(".then").inner_text() == player.locator(".then").inner_text()
    expect(gm.get_by_role("button", name=re.compile("What if|Amend|Undo|Branch|Dispute"))).to_have_count(0)
    assert_accessible(gm)
    scrub_to(gm, fight.events("locked")[0]["seq"])
    expect(fighter_then(gm, "The stranger")).to_contain_text("Unhurt")


def test_each_thing_that_the_tab_sends_happens_once(visit: Visit, api: httpx.Client, mishap: Mishap):
    fight = wounded_duel(api)
    gm = visit(f"{fight.gm}&view=review")
    dialog = gm.get_by_role("dialog")

    def send(verb: str) -> None:
        if mishap.kind == "double click":
            assert_accessible(gm)
        mishap.press(button(dialog, verb))
        expect(dialog).to_have_count(0)

    press(contest(gm), "Amend")
    dialog.get_by_label("Roll", exact=True).select_option(index=2)
    dialog.get_by_label("Die 1, d6").fill("1")
    expect(dialog).to_contain_text("Björn: 26 HP in place of 24")
    send("Amend")
    expect(contest(gm)).to_contain_text("amended from 3, 3, 3, 3, 3")

    press(contest(gm), "Dispute")
    dialog.get_by_label("What is wrong?").fill("He had cover.")
    send("Raise the dispute")
    expect(contest(gm)).to_contain_text("Disputed")
    begin_ruling(gm, "Correct a fighter")
    expect(dialog.get_by_label("Fighter", exact=True)).to_have_value("bjorn")
    dialog.get_by_label("Healing").fill("1")
    send("Rule")
    expect(fighter_then(gm, "Björn")).to_contain_text("27 / 30")

    button(gm, "Undo to here").first.click()
    dialog.get_by_label("Reason").fill("Wrong target.")
    send("Undo")
    expect(gm.get_by_role("region", name="Undone").last).to_contain_text("Wrong target.")
    assert [len(fight.events(it)) for it in ("disputed", "ruled", "undone")] == [1, 1, 2]
    assert not re.search(r"(event|contest) \d|\bd\d{2}\)", gm.locator("main").inner_text())
    assert_accessible(gm)

    press(gm, "Branch off here")
    name = f"Another way for {fight.id}"
    dialog.get_by_label("Name").fill(name)
    send("Open it")
    expect(gm.get_by_role("heading", name=name)).to_be_visible()
    assert [it["name"] for it in api.get("/v1/combats").json()["items"]].count(name) == 1


def test_a_branch_begins_where_the_dialog_says_and_never_past_the_moment(visit: Visit, api: httpx.Client):
    fight = wounded_duel(api)
    gm = visit(f"{fight.gm}&view=review")
    scrub_to(gm, fight.events("hurt")[0]["seq"] - 1)
    expect(heading(gm, "Phase 1")).to_be_visible()
    press(gm, "Branch off here")
    dialog = gm.get_by_role("dialog", name="Branch off")
    expect(dialog).to_contain_text("Round 1 · Phase 1")
    expect(dialog).to_contain_text("it begins just before that move")
    expect(fighter(dialog, "Björn")).to_contain_text("30 / 30")
    with gm.expect_response("**/fork") as forked:
        answer(gm, "Branch off", "Open it")
    state = forked.value.json()["state"]
    assert (state["phase"], [it["hp"] for it in state["combatants"]]) == (1, [30, 30])


def test_an_open_dispute_is_ruled_on_after_the_fight_is_closed(visit: Visit, api: httpx.Client):
    fight = wounded_duel(api)
    player = visit(f"{fight.seat('Blue', 'bjorn')}&view=review", phone=True)
    dispute(contest(player), "I had cover.")
    expect(button(player, "Rule on it")).to_have_count(0)
    fight.post("close")
    gm = visit(f"{fight.gm}&view=review")
    expect(begin_ruling(gm, "Upheld").get_by_role("radio")).to_have_count(2)
    answer(gm, "Rule on the dispute", "Rule", {"Note": "Next time."})
    expect(player.get_by_role("article", name="Dispute by Blue")).to_contain_text(
        re.compile("Upheld.*Next time.")
    )
    expect(gm.get_by_role("button", name=re.compile("Amend|Undo|Dispute"))).to_have_count(0)


def test_a_ruling_undoes_what_it_said_it_would(visit: Visit, api: httpx.Client):
    fight = wounded_duel(api)
    both_miss(fight)
    fight.post("disputes", contest=fight.get("contests")["items"][1]["id"], note="Wrong target.")
    gm = visit(f"{fight.gm}&view=review")
    expect(begin_ruling(gm, "Undo it")).to_contain_text("Play goes back to the start of round 1, phase 2.")
    answer(gm, "Rule on the dispute", "Rule")
    expect(heading(gm, "Round 1 · Phase 2")).to_be_visible()
    expect(contest(gm)).to_have_count(1)


def test_amend_is_offered_only_where_it_can_work(visit: Visit, api: httpx.Client):
    fight = wounded_duel(api)
    fight.post("free-rolls", expression="d20", label="Weather")
    fight.exchange()
    fight.roll("astrid", 18)
    player = visit(f"{fight.seat('Red', 'astrid')}&view=review", phone=True)
    expect(button(player, "Amend")).to_have_count(1)
    press(player, "Amend")
    answer(player, "Amend a roll", "Amend", {"Die 1, d20": "8"})
    expect(player.get_by_text("amended from 18")).to_be_visible()

    gm = visit(f"{fight.gm}&view=review")
    expect(button(gm, "Amend")).to_have_count(2)
    weather = gm.locator(".round > .phase").get_by_role("listitem").filter(has_text="Weather")
    expect(weather.get_by_role("button")).to_have_text(["Dispute"])


def test_new_play_leaves_the_focus_and_a_half_written_dispute(visit: Visit, api: httpx.Client):
    fight = wounded_duel(api)
    page = visit(f"{fight.gm}&view=review")
    first = button(contest(page).first, "Dispute")
    first.focus()
    both_miss(fight)
    expect(contest(page)).to_have_count(2)
    expect(first).to_be_focused()
    first.click()
    page.get_by_label("What is wrong?").fill("He had")
    while fight.get()["round"] < 3:
        both_miss(fight)
    expect(page.locator(".round h2")).to_have_text(["Round 2", "Round 3"])
    expect(page.get_by_label("What is wrong?")).to_have_value("He had")


def test_a_crowded_round_can_be_narrowed_to_one_fighter(visit: Visit, api: httpx.Client):
    crowd = [{"name": side, "side": side, "preset": "knight", "count": 7, "bot": "sensible"} for side in "AB"]
    fight = Arranged(api, "freeform", combatants=[*crowd, DUEL[0]])
    while fight.get()["round"] < 2:
        fight.post("advance")
    contests = fight.get("contests?round=1")["items"]
    name = contests[0]["attacker_name"]
    gm = visit(f"{fight.gm}&round=1")
    expect(contest(gm)).to_have_count(len(contests))
    initiative = gm.get_by_text("for initiative").first
    expect(initiative).to_be_hidden()
    scrub_to(gm, fight.events("rolled")[0]["seq"])
    expect(initiative).to_be_visible()
    gm.get_by_label("Only the contests of").select_option(label=name)
    expect(contest(gm)).to_have_count(
        sum(name in (it["attacker_name"], it["defender_name"]) for it in contests)
    )


def test_a_read_key_reviews_with_no_tools(visit: Visit, api: httpx.Client):
    fight = wounded_duel(api)
    fight.post("disputes", round=1, note="He had cover.")
    key = api.post("/v1/keys", json={"name": "Reader", "scope": "read"}).json()["token"]
    page = visit(f"#token={key}&combat={fight.id}&view=review")
    expect(contest(page)).to_have_count(1)
    expect(page.get_by_role("region", name="Disputes")).to_be_visible()
    tools = re.compile("[Ww]hat.if|Amend|Undo|Branch|Dispute|Rule on")
    expect(page.get_by_role("button", name=tools)).to_have_count(0)


def test_namesakes_have_the_same_numbers_on_their_cards_as_in_a_contest(visit: Visit, api: httpx.Client):
    fight = wounded_duel(api, combatants=[it | {"name": "Guard"} for it in DUEL])
    gm = visit(f"{fight.gm}&view=review")
    expect(contest(gm)).to_contain_text("Guard (1) takes 6 damage")
    expect(fighter_then(gm, "Guard (1)")).to_contain_text("24 / 30")
