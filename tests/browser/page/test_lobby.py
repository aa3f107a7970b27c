"""The lists of campaigns and fights: searching, renaming and erasing."""

from uuid import uuid4

import httpx
from playwright.sync_api import expect

from tests.support.campaign import Campaign
from tests.support.combat import ok
from tests.support.page.axe import assert_accessible
from tests.support.page.basics import DUEL, Arranged, Visit, open_tab, press
from tests.support.page.campaigns import CampaignPage, confirm, dialog, row, send, titled
from tests.support.page.mishaps import Mishap
from tests.support.page.playing import region
from tests.support.service import Service

MARKUP = "<img src=x onerror=alert(1)><b>" + "W" * 60


def test_a_search_reaches_past_the_first_page(visit: Visit, api: httpx.Client, service: Service):
    for name in ("Överfallet & 100%", *(f"Skirmish {number}" for number in range(20))):
        ok(api.post("/v1/combats", json={"ruleset": "malleus", "name": name}))
    page = visit(f"#token={service.key}", phone=True)
    fights = region(page, "Fights").get_by_role("listitem")
    expect(fights).to_have_count(20)
    assert_accessible(page)
    press(page, "Older fights")
    expect(row(page, "Fights", "Överfallet & 100%")).to_be_visible()
    page.get_by_label("Search").fill("överfallet & 100%")
    expect(fights).to_have_count(1)
    page.get_by_label("Search").fill("no such ambush")
    expect(page.get_by_text("No fight has “no such ambush” in its name.")).to_be_visible()


def test_each_thing_is_created_renamed_and_erased_once(visit: Visit, api, service: Service, mishap: Mishap):
    name = uuid4().hex
    fight = Arranged(api, name=name)
    page = visit(f"#token={service.key}")
    press(row(page, "Fights", name), "Rename")
    send(page, mishap, "Rename", {"Name": f"{name} at dawn"})
    assert fight.get()["name"] == f"{name} at dawn"
    press(row(page, "Fights", f"{name} at dawn"), "Erase")
    send(page, mishap, "Erase for good")
    expect(page.get_by_text(f"Erased {name} at dawn.")).to_be_visible()
    expect(row(page, "Fights", f"{name} at dawn")).to_have_count(0)
    assert api.get(f"/v1/combats/{fight.id}").status_code == 404

    press(page, "New campaign")
    send(page, mishap, "Create the campaign", {"Name": name})
    CampaignPage(page).show("Table")
    assert len(ok(api.get("/v1/campaigns", params={"q": name}))["items"]) == 1
    press(page, "Erase")  # with the campaign's own token, which goes with it
    send(page, mishap, "Erase for good", {"Erase its characters and all its fights too": True})
    expect(titled(page, "Campaigns and fights")).to_be_visible()
    expect(page.get_by_text(f"Erased {name}.")).to_be_visible()
    assert ok(api.get("/v1/campaigns", params={"q": name}))["items"] == []
    assert "campaign-" not in page.evaluate("localStorage['clashlog:combats']")


def test_without_a_key_the_lobby_has_the_links_that_were_opened(visit: Visit, api: httpx.Client):
    own, played, gone = (Arranged(api, name=name) for name in ("Mine", "Theirs", "Gone"))
    page = visit()
    for link, name in (own.gm, "Mine"), (played.seat("Red", "astrid"), "Theirs"), (gone.gm, "Gone"):
        page.goto(link)
        expect(titled(page, name)).to_be_visible()
    api.delete(f"/v1/combats/{gone.id}")
    expect(page.get_by_text("erased")).to_be_visible()
    ok(api.patch(f"/v1/combats/{played.id}", json={"name": "Renamed"}))
    page.get_by_role("link", name="Clashlog").click()
    expect(row(page, "Your links", "Renamed").get_by_role("button")).to_have_text(["Forget"])
    assert_accessible(page)

    press(row(page, "Your links", "Mine"), "Rename")
    assert_accessible(page)
    confirm(page, "Rename", {"Name": "Still mine"})
    page.get_by_label("Search").fill("still")
    expect(region(page, "Your links").get_by_role("link")).to_have_text(["Still mine"])
    press(page, "Forget")
    confirm(page, "Forget it")
    assert own.id not in page.evaluate("JSON.stringify(localStorage['clashlog:combats'])")


def test_a_fight_is_erased_from_within_and_its_players_go_back_to_the_campaign(visit: Visit, api):
    campaign = Campaign(api)
    ford = campaign.fight(name="The ford")
    anna = visit(f"#token={campaign.seat('astrid')['token']}", phone=True)
    expect(titled(anna, "The ford")).to_be_visible()
    gm = visit(f"#token={campaign.gm_token}&combat={ford.id}&view=table")
    press(gm, "Erase")
    expect(dialog(gm)).to_contain_text("cannot be undone")
    assert_accessible(gm)
    confirm(gm, "Erase for good")
    for page in (gm, anna):
        expect(titled(page, "The North")).to_be_visible()
    expect(row(anna, "Party", "Astrid")).to_contain_text("30 / 30 HP")


def test_names_and_notes_stay_text_and_fit_a_phone(visit: Visit, api: httpx.Client):
    hero = DUEL[0] | {"name": MARKUP, "side": MARKUP}
    campaign = Campaign(api, [hero, DUEL[1] | {"name": f"{MARKUP}!", "kind": "creature"}], name=MARKUP)
    ok(campaign.post("seats", name=MARKUP, characters=["astrid"]))
    fight = campaign.fight("astrid", "bjorn", name=MARKUP)
    ok(fight.post("disputes", round=1, note=MARKUP))
    page = visit(f"#token={campaign.gm_token}", phone=True)

    def check(screen):
        expect(page.get_by_role("main")).to_contain_text(MARKUP)
        expect(page.get_by_text("Loading…")).to_have_count(0)
        expect(page.locator("img[src=x]")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"], screen

    for tab in ("Party", "Bestiary", "Table", "Fights"):
        open_tab(page, tab)
        check(tab)
    page.get_by_role("link", name=MARKUP).click()
    for tab in ("Play", "Review", "Charts", "Table"):
        open_tab(page, tab)
        expect(page.get_by_role("link", name=tab).first).to_have_attribute("aria-current", "page")
        check(tab)
    page.get_by_role("link", name="Clashlog").click()
    expect(region(page, "Your links")).to_be_visible()
    check("the lobby")
