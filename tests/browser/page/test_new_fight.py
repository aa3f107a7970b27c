"""Setting a fight up, alone and in a campaign."""

from uuid import uuid4

from playwright.sync_api import expect

from tests.support.campaign import BANDIT, PARTY, Campaign
from tests.support.combat import ok
from tests.support.page.axe import assert_accessible
from tests.support.page.basics import press
from tests.support.page.setting_up import NewFight, enter, pick, unfold


def fighters(api, id):
    return {it["name"]: it for it in ok(api.get(f"/v1/combats/{id}"))["combatants"]}


def test_a_fight_and_its_seats_are_opened_once(visit, service, api, mishap):
    page, name = visit(f"#token={service.key}&view=new"), uuid4().hex
    form = NewFight(page, "RogueS")
    enter(page, {"Name of the fight": name})
    form.add("Party", "Knight", {"Name": "Astrid", "Played by": "A player", "Player's name": "Anna"})
    form.add("Foes", "Wolf", {"How many": "2"})
    form.add("Party", "Archer", {"Played by": "A player", "Player's name": "Anna"})
    mishap.press(form.opener)

    id = form.opened()
    assert [it["id"] for it in ok(api.get("/v1/combats", params={"q": name}))["items"]] == [id]
    ids = {name: it["id"] for name, it in fighters(api, id).items()}
    assert list(ids) == ["Astrid", "Archer", "Wolf 1", "Wolf 2"]
    seats = ok(api.get(f"/v1/combats/{id}"))["seats"]
    assert [(it["name"], it["combatants"]) for it in seats] == [("Anna", [ids["Astrid"], ids["Archer"]])]


def test_all_that_is_entered_outlasts_enter_another_game_and_a_reload(visit, service, api):
    page = visit(f"#token={service.key}&view=new", phone=True)
    form = NewFight(page, "Malleus")
    enter(page, {"Dice for everyone": "Real dice, typed in"})
    unfold(page, "Options and house rules")
    options = {"Fractions are rounded": "Down", "A tie can break a weapon": False, "Size of a square": "1.5"}
    enter(page, options | {"Rule to change": "Shorter weapon (M52)"})
    press(page, "Add a house rule")
    enter(page, {"Shorter weapon (M52)": "-3"})
    form.add("Party", "Knight", {"Name": "<b>Åsa</b>"})
    wolf = form.add("Party", "Ogre", {"Name": "Werewolf", "Played by": "A sensible bot"})
    unfold(wolf, "Dice, secrecy and place")
    enter(wolf, {"Dice": "Clashlog rolls", "Shown as": "Shepherd", "Hidden until he acts": True})
    enter(wolf, {"Position across": "3", "Position down": "-1.5", "Radius": "0.9", "Side": "Foes"})
    enter(page.get_by_role("region", name="Foes"), {"Name of the side": "Night"})
    press(page, "Remove Werewolf", "Put back")
    form.row("Werewolf").get_by_label("Name", exact=True).press("Enter")
    assert_accessible(page)

    NewFight(page, "Freeform")
    expect(form.row("Werewolf")).to_have_count(0)
    page.reload()
    id = NewFight(page, "Malleus").open()

    state = ok(api.get(f"/v1/combats/{id}"))
    chosen = {"rounding": "down", "ties_break_weapons": False, "grid": 1.5, "house_rules": {"M52": -3}}
    assert chosen.items() <= state["options"].items()
    knight, wolf = state["combatants"]
    assert (knight["name"], knight["side"], knight["dice"]) == ("<b>Åsa</b>", "Party", "table")
    secrecy = {"side": "Night", "bot": "sensible", "dice": "server", "shown_as": "Shepherd", "hidden": True}
    assert (secrecy | {"position": {"x": 3, "y": -1.5}, "radius": 0.9}).items() <= wolf.items()
    page.goto("#view=new")
    expect(NewFight(page).opener).to_be_visible()
    expect(form.row("Werewolf")).to_have_count(0)


def test_the_party_meets_six_bandits_once_though_the_page_is_reloaded_without_an_answer(visit, api):
    dead = {"id": "ulf", "name": "Ulf", "preset": "knight", "conditions": ["dead"]}
    campaign = Campaign(api, [*PARTY, dead, BANDIT | {"bot": "sensible"}], options={"sheets": "open"})
    page = visit(f"#token={campaign.gm_token}&view=new")
    form = NewFight(page)
    press(page, "Add to Foes")
    assert_accessible(page)
    pick(page.get_by_role("region", name="Bestiary"), "Bandit")
    expect(form.row("Bandit").get_by_label("How many")).to_be_focused()
    page.keyboard.type("6")

    def lose_answer(route):
        route.fetch()
        route.abort()

    page.route("**/combats", lose_answer)
    with page.expect_event("requestfailed"):
        form.opener.click()
    page.reload()
    page.unroute_all(behavior="ignoreErrors")
    id = form.open()

    assert campaign.fight_ids() == [id]
    cast = [(name, it["side"], it["bot"]) for name, it in fighters(api, id).items()]
    bandits = [(f"Bandit {number}", "Foes", "sensible") for number in range(1, 7)]
    assert cast == [("Astrid", "Party", None), ("Björn", "Party", None), *bandits]
    assert ok(api.get(f"/v1/combats/{id}"))["options"]["sheets"] == "open"


def test_an_error_stands_beside_its_field_and_names_the_fighter(visit, service):
    page = visit(f"#token={service.key}&view=new")
    form = NewFight(page, "Malleus")
    form.opener.click()
    expect(page.get_by_role("alert")).to_have_text("Add at least one fighter.")
    form.add("Party", "Knight")
    row = form.add("Foes", "Bandit", {"Name": "Grub", "How many": "0"})

    def refused_at(label, message):
        form.opener.click()
        expect(row.get_by_label(label, exact=True)).to_have_accessible_description(message)

    refused_at("How many", "Grub: There can be from 1 to 100.")
    enter(row, {"How many": "2"})
    expect(page.get_by_role("alert")).to_have_count(0)
    unfold(row, "Sheet")
    enter(row, {"Wits": "400"})
    expect(row.get_by_label("Wits")).to_have_accessible_description("“Wits” must be at most 100.")
    unfold(row, "Sheet")
    refused_at("Wits", "Grub: “Wits” must be at most 100.")
    expect(row.get_by_role("alert")).to_be_in_viewport()
    enter(row, {"Wits": "4", "Off hand": "Short sword"})
    refused_at("Main hand", "Grub: “Main hand” and “Off hand” name the same weapon.")
    assert_accessible(page)
    press(page, "Remove Knight")
    expect(page.get_by_role("alert")).to_have_count(0)
