"""A campaign on the page, from its creation through its fights."""

from playwright.sync_api import expect

from tests.support.campaign import BANDIT, PARTY, Campaign
from tests.support.combat import ok
from tests.support.page.axe import assert_accessible
from tests.support.page.basics import button, open_tab, press
from tests.support.page.campaigns import CampaignPage, confirm, dialog, row, send, titled
from tests.support.page.playing import region
from tests.support.page.setting_up import enter
from tests.support.service import ROOT
from tests.support.wiretap import Wiretap


def open_fight(gm, name):
    form = gm.new_fight()
    enter(form.form, {"Name of the fight": name})
    form.add("Raiders", "Bandit")
    return form.open()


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
    expect(titled(anna.page, "The ford")).to_be_visible()

    [sigrid] = campaign.state()["seats"][0]["characters"]
    ok(ford.post("free-rolls", expression="7", apply={"combatant": sigrid, "as": "damage"}))
    ok(ford.post("close"))
    anna.show("Party")
    expect(anna.character("Sigrid")).to_contain_text("23 / 30 HP")
    gm.rest()
    expect(anna.character("Sigrid")).to_contain_text("30 / 30 HP")
    anna.show("Fights")
    region(anna.page, "Fights").get_by_role("link", name="The ford").click()
    expect(titled(anna.page, "The ford")).to_be_visible()
    open_tab(anna.page, "Review")

    open_fight(gm, "The bridge")
    press(gm.page, "Start the fight")
    for page in (anna.page, visit(link)):
        expect(titled(page, "The bridge")).to_be_visible()

    gm.show("Table")
    press(row(gm.page, "Seats", "Anna"), "Revoke")
    confirm(gm.page, "Revoke")
    expect(titled(anna.page, "Take your seat")).to_be_visible()


def test_what_is_done_between_fights_happens_once(visit, api, mishap):
    campaign = Campaign(api)
    gm = CampaignPage(visit(f"#token={campaign.gm_token}"))
    page = gm.page
    press(gm.character("Astrid"), "Health")
    send(page, mishap, "Save", {"HP left": "20"})
    press(page, "Rest")
    dialog(page).get_by_role("radio", name="Some HP").check()
    send(page, mishap, "Rest", {"HP for each": "4", "Björn (30 / 30 HP)": False})
    expect(page.get_by_text("Astrid rested.")).to_be_visible()
    expect(gm.character("Astrid")).to_contain_text("24 / 30 HP")

    press(gm.character("Björn"), "Remove")
    send(page, mishap, "Remove")
    expect(page.get_by_text("Removed Björn.")).to_be_visible()
    assert list(campaign.characters()) == ["astrid", "bandit"]

    gm.show("Table")
    press(page, "End the campaign")
    send(page, mishap, "End it for good")
    expect(page.get_by_text("The campaign has ended.")).to_be_visible()
    gm.show("Party")
    expect(gm.character("Astrid").get_by_role("button")).to_have_text(["Sheet"])


def test_a_players_phone_puts_what_is_asked_and_what_is_new_first(visit, api):
    party = [{"name": f"Hero {number}", "preset": "knight"} for number in range(8)]
    campaign = Campaign(api, [*party, *PARTY, BANDIT])
    ford = campaign.fight(name="The ford")
    anna = CampaignPage(visit(f"#token={campaign.seat('astrid')['token']}", phone=True))
    expect(titled(anna.page, "The ford")).to_be_visible()
    ok(ford.post("close"))
    ok(campaign.post("notes", text="Wolves howl."))
    ok(campaign.post("notes", text="They are werewolves.", secret=True))
    ok(campaign.post("roll-requests", combatants=["astrid"], expression="1d20", label="Keep watch"))
    anna.page.get_by_role("link", name="Campaign 1").click()

    request = anna.page.get_by_role("form").filter(has_text="Keep watch")
    for wanted in (
        request,
        region(anna.page, "Just now").get_by_text("Wolves howl."),
        anna.character("Astrid"),
    ):
        expect(wanted).to_be_in_viewport(ratio=1)
    assert "werewolves" not in anna.page.content()
    press(request, "Roll")
    expect(request).to_have_count(0)
    press(anna.character("Astrid"), "Sheet")
    expect(dialog(anna.page)).to_contain_text("Strength")
    assert_accessible(anna.page)


def test_a_player_who_was_away_catches_up_with_the_party(visit, api, service):
    campaign = Campaign(api)
    ford = campaign.fight(name="The ford")
    with Wiretap(service.port) as network:
        anna = visit(f"{network.url}/#token={campaign.seat('astrid')['token']}", phone=True)
        expect(titled(anna, "The ford")).to_be_visible()
        address = anna.url
        anna.goto("about:blank")
        ok(ford.post("close"))
        bridge = campaign.fight(name="The bridge")
        anna.goto(address)
        expect(titled(anna, "The bridge")).to_be_visible()
        expect(anna.get_by_text("Live")).to_be_visible()

        network.is_cut = True
        ok(bridge.post("close"))
        campaign.fight(name="The gate")
        network.is_cut = False
        expect(titled(anna, "The gate")).to_be_visible()


def test_the_game_masters_screens_are_accessible(visit, api, service):
    campaign = Campaign(api)
    campaign.seat("astrid")
    campaign.fight("bjorn", "bandit", start=False)
    page = visit(f"#token={service.key}")

    def check(opener):
        button(page, opener).first.click()
        expect(dialog(page)).to_be_visible()
        assert_accessible(page)
        page.keyboard.press("Escape")

    check("New campaign")
    page.goto(f"#campaign={campaign.id}")
    for tab, openers in {
        "Party": ["Rest", "Health", "Remove"],
        "Bestiary": [],
        "Fights": [],
        "Table": ["Invite a player", "Revoke", "End the campaign", "Erase"],
    }.items():
        open_tab(page, tab)
        expect(page.get_by_role("main").get_by_role("listitem").first).to_be_visible()
        assert_accessible(page)
        for opener in openers:
            check(opener)
