"""A campaign in the table page: one link for each player, through two fights."""

from playwright.sync_api import expect

from tests.support.campaign import Campaign
from tests.support.combat import ok
from tests.support.table_page import answer, fighter, open_tab, picker, press


def open_fight(master, name, bandits):
    press(master, "New fight")
    answer(master, "New fight", "Open it", {"Name": name, "Bandit": bandits})
    expect(master.get_by_role("heading", name=name)).to_be_visible()


def to_campaign(page):
    page.get_by_role("link", name="Campaign", exact=True).click()
    expect(page.get_by_role("heading", name="The North")).to_be_visible()


def test_a_players_one_link_leads_to_each_fight_as_it_starts(api, visit):
    campaign = Campaign(api)
    master = visit(f"#token={campaign.gm_token}", phone=True)
    press(master, "Invite a player")
    master.get_by_role("dialog").get_by_label("Astrid").check()
    answer(master, "Invite a player", "Make a link", {"Player's name": "Anna"})
    link = master.get_by_role("dialog", name="Link for Anna").get_by_label("Link", exact=True).input_value()
    master.keyboard.press("Escape")

    open_fight(master, "The ford", "2")
    anna = visit(link, phone=True)
    expect(fighter(anna, "Astrid")).to_contain_text("30 / 30 HP")
    assert not {"Bandit", "ford"} & set(anna.locator("body").inner_text().split())
    press(master, "Start the fight")
    expect(picker(anna, "Astrid")).to_be_visible()
    expect(fighter(anna, "Bandit 2")).to_be_visible()

    first = campaign.fight_of({"id": campaign.state()["fight"], "gm_token": None})
    ok(first.post("free-rolls", expression="7", apply={"combatant": "astrid", "as": "damage"}))
    expect(fighter(anna, "Astrid")).to_contain_text("23")
    ok(first.post("close"))
    to_campaign(anna)
    expect(fighter(anna, "Astrid")).to_contain_text("23 / 30 HP")
    anna.get_by_role("link", name="The ford").click()
    open_tab(anna, "Review")

    to_campaign(master)
    open_fight(master, "The bridge", "1")
    press(master, "Start the fight")
    for page in (anna, visit(link)):
        expect(page.get_by_role("heading", name="The bridge")).to_be_visible()
        expect(picker(page, "Astrid")).to_be_visible()

    to_campaign(master)
    press(fighter(master, "Anna"), "Revoke")
    answer(master, "Revoke the seat of Anna", "Revoke")
    expect(anna.get_by_role("heading", name="Take your seat")).to_be_visible()
