"""Links and keys: what they open, what the browser keeps of them, and signing out."""

import httpx
from playwright.sync_api import expect

from tests.support.campaign import Campaign
from tests.support.combat import ok
from tests.support.page.axe import assert_accessible
from tests.support.page.basics import Arranged, Visit, button, open_tab, press, wounded_duel
from tests.support.page.campaigns import CampaignPage, confirm, dialog, invite, row, signed_in_as, titled
from tests.support.page.playing import region
from tests.support.page.setting_up import NewFight
from tests.support.service import Service

STORED = "JSON.stringify([localStorage, sessionStorage])"
NOTHING = "[{},{}]"


def sign_in(page, pasted):
    page.get_by_label("Link or key").fill(pasted)
    press(page, "Sign in")


def test_a_wrong_key_is_refused_and_the_right_one_stays_in_its_tab(visit: Visit, service: Service, api):
    fight = Arranged(api, name="On the list")
    page = visit()
    sign_in(page, "not-the-key")
    expect(page.get_by_role("alert")).to_contain_text("not known here")
    assert_accessible(page)
    sign_in(page, service.key)
    page.locator(f"a[href='#combat={fight.id}']").click()
    expect(titled(page, "On the list")).to_be_visible()
    assert service.key not in page.evaluate("JSON.stringify(localStorage) + location.href")


def test_signing_in_goes_on_to_the_round_that_was_linked(visit: Visit, service: Service, api: httpx.Client):
    fight = wounded_duel(api)
    page = visit(f"#combat={fight.id}&round=1")
    sign_in(page, page.url)
    expect(page.get_by_role("alert")).to_contain_text("signs nobody in")
    sign_in(page, f"{service.url}/{fight.seat('Red', 'astrid')} ")
    expect(page.get_by_role("link", name="Review")).to_have_attribute("aria-current", "page")
    assert "round=1" in page.url


def test_a_link_that_was_cut_short_is_not_kept(visit: Visit, api: httpx.Client):
    page = visit(f"{Arranged(api).gm[:40]}…")
    expect(page.get_by_text("That link is damaged")).to_be_visible()
    assert page.evaluate(STORED) == NOTHING


def test_a_players_link_does_not_trap_the_game_master(visit: Visit, api: httpx.Client):
    fight, campaign = Arranged(api, name="A duel"), Campaign(api)
    ford = campaign.fight(name="The ford")
    page = visit(fight.gm)
    expect(signed_in_as(page, "Game master")).to_be_visible()

    page.goto(fight.seat("Red", "astrid"))
    expect(signed_in_as(page, "Red")).to_be_visible()
    assert_accessible(page)
    page.reload()
    press(page, "Back to game master")
    expect(signed_in_as(page, "Game master")).to_be_visible()

    page.goto(f"#token={campaign.gm_token}")
    expect(titled(page, "The North")).to_be_visible()
    trial = page.context.new_page()
    trial.goto(f"#token={campaign.seat('astrid')['token']}")
    expect(titled(trial, "The ford")).to_be_visible()
    expect(button(trial, "Back to game master")).to_be_visible()
    page.goto(f"#combat={ford.id}")
    expect(titled(page, "The ford")).to_be_visible()
    expect(signed_in_as(page, "Game master")).to_be_visible()

    trial.get_by_role("link", name="Clashlog").click()
    trial.get_by_role("link", name="The North").click()
    expect(signed_in_as(trial, "Game master")).to_be_visible()


def test_a_player_of_two_campaigns_finds_a_fight_by_its_address_alone(visit: Visit, api: httpx.Client):
    campaigns = [Campaign(api, name=name) for name in ("Mondays", "Fridays")]
    page = visit()
    for campaign in campaigns:
        page.goto(f"#token={campaign.seat('astrid')['token']}")
        expect(titled(page, campaign.state()["name"])).to_be_visible()
    page.goto(f"#combat={campaigns[0].fight(name='The ford').id}")
    expect(titled(page, "The ford")).to_be_visible()
    page.get_by_role("link", name="Clashlog").click()
    expect(region(page, "Your links").get_by_role("link")).to_have_text(["Mondays", "Fridays"])


def test_signing_out_forgets_every_token_and_link_in_every_tab(visit: Visit, api, service: Service):
    fight = Arranged(api)
    gm = CampaignPage(visit(f"#token={Campaign(api).gm_token}"))
    gm.invite("Anna", "Astrid")
    tabs = [gm.page.context.new_page() for _ in range(2)]
    tabs[0].goto(fight.gm)
    invite(tabs[0], "Red", "Astrid")
    tabs[1].goto(f"#token={service.key}")
    expect(region(tabs[1], "Fights")).to_be_visible()

    press(gm.page, "Sign out")
    expect(dialog(gm.page)).to_contain_text("2 game master's links")
    assert_accessible(gm.page)
    confirm(gm.page, "Sign out")
    for page in (gm.page, *tabs):
        expect(titled(page, "Take your seat")).to_be_visible()
        assert page.evaluate(STORED) == NOTHING
    gm.page.go_back()
    expect(gm.page.get_by_text("This browser has no link to that campaign")).to_be_visible()


def test_a_read_key_gets_no_controls(visit: Visit, api: httpx.Client):
    campaign = Campaign(api, name="Read only")
    campaign.seat("astrid")
    ford = campaign.fight(name="Read only, at the ford", dice="table")
    ok(ford.post("disputes", round=1, note="Too dark to see"))
    ok(campaign.post("roll-requests", combatants=["astrid"], expression="1d20"))
    key = ok(api.post("/v1/keys", json={"name": "Archivist", "scope": "read"}))["token"]
    page = visit(f"#token={key}&view=new")

    def controls(last_drawn):
        expect(last_drawn.first).to_be_visible()
        expect(page.get_by_text("Loading…")).to_have_count(0)
        expect(page.get_by_role("link", name="New fight")).to_have_count(0)
        return set(page.get_by_role("main").get_by_role("button").all_inner_texts())

    assert controls(row(page, "Campaigns", "Read only")) <= {"Older campaigns", "Older fights"}
    page.get_by_role("link", name="Read only", exact=True).click()
    assert controls(row(page, "Party", "Astrid")) == {"Sheet"}
    open_tab(page, "Bestiary")
    assert controls(row(page, "Bestiary", "Bandit")) == {"Sheet"}
    open_tab(page, "Table")
    assert controls(region(page, "Seats")) == {"Download the log", "Look up a rule", "Sign out"}
    open_tab(page, "Fights")
    assert controls(row(page, "Fights", "Read only, at the ford")) == set()
    page.get_by_role("link", name="at the ford").click()
    assert controls(region(page, "Fighters")) == {"Astrid", "Björn", "Bandit"}
    open_tab(page, "Review")
    assert controls(page.get_by_text("Too dark to see")) <= {*"«‹›»", "Replay", "Now", "Copy link"}
    open_tab(page, "Verify")
    assert controls(button(page, "Save my log")) == {"Check again", "Copy the report", "Save my log"}
    open_tab(page, "Table")
    assert controls(region(page, "Seats")) == {"Download the log", "Look up a rule", "Sign out"}


def test_an_open_key_lists_what_it_opened_and_nothing_else(visit: Visit, api: httpx.Client):
    Arranged(api)
    key = ok(api.post("/v1/keys", json={"name": "Club", "scope": "open"}))["token"]
    page = visit(f"#token={key}&view=new")
    form = NewFight(page)
    form.add("Party", "Knight")
    form.open()
    expect(region(page, "Seats")).to_be_visible()
    expect(region(visit(f"#token={key}"), "Fights").get_by_role("listitem")).to_have_count(1)
