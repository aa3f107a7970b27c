"""A campaign on the page, from its creation through its fights."""

from playwright.sync_api import expect

from tests.support.campaign import Campaign
from tests.support.combat import ok
from tests.support.page.axe import assert_accessible
from tests.support.page.campaigns import CampaignPage, confirm, row
from tests.support.page.playing import region
from tests.support.page.setting_up import enter
from tests.support.service import ROOT
from tests.support.table_page import open_tab, press


def open_fight(gm, name):
    form = gm.new_fight()
    enter(form.form, {"Name of the fight": name})
    form.add("Raiders", "Bandit")
    return form.open()


def showing(page, name):
    return page.get_by_role("heading", name=name, level=1)


def test_a_players_one_link_leads_to_each_fight_as_it_starts(visit, api, service):
    gm = CampaignPage.create(visit(f"#token={service.key}"), "The North", "Malleus")
    campaign = Campaign(api, created={"id": gm.id, "gm_token": service.key})
    gm.upload(ROOT / "examples/roster.csv")
    gm.add("character", "Knight", {"Name": "Sigrid"})
    link = gm.invite("Anna", "Sigrid")

    ford = campaign.fight_of({"id": open_fight(gm, "The ford"), "gm_token": None})
    anna = CampaignPage(visit(link, phone=True))
    expect(anna.character("Sigrid")).to_be_visible()
    assert not {"Bandit", "ford"} & set(anna.page.locator("body").inner_text().split())
    assert_accessible(anna.page)
    press(gm.page, "Start the fight")
    expect(showing(anna.page, "The ford")).to_be_visible()

    [sigrid] = campaign.state()["seats"][0]["characters"]
    ok(ford.post("free-rolls", expression="7", apply={"combatant": sigrid, "as": "damage"}))
    ok(ford.post("close"))
    anna.show("Party")
    expect(anna.character("Sigrid")).to_contain_text("23 / 30 HP")
    gm.rest()
    expect(anna.character("Sigrid")).to_contain_text("30 / 30 HP")
    anna.show("Fights")
    region(anna.page, "Fights").get_by_role("link", name="The ford").click()
    expect(showing(anna.page, "The ford")).to_be_visible()
    open_tab(anna.page, "Review")

    open_fight(gm, "The bridge")
    press(gm.page, "Start the fight")
    for page in (anna.page, visit(link)):
        expect(showing(page, "The bridge")).to_be_visible()

    gm.show("Table")
    press(row(gm.page, "Seats", "Anna"), "Revoke")
    confirm(gm.page, "Revoke")
    expect(showing(anna.page, "Take your seat")).to_be_visible()
