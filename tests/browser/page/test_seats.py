"""A fight's Table tab: seats and their links, and going on to the next fight."""

from pathlib import Path

import httpx
from playwright.sync_api import expect

from events.log.files.export import load
from tests.support.campaign import Campaign
from tests.support.combat import ok
from tests.support.page.axe import assert_accessible
from tests.support.page.basics import DUEL, Arranged, Visit, button, fighter, open_tab, press, wounded_duel
from tests.support.page.campaigns import (
    CampaignPage,
    confirm,
    dialog,
    invite,
    link_of,
    row,
    send,
    signed_in_as,
    take_link,
    titled,
)
from tests.support.page.mishaps import Mishap
from tests.support.page.playing import region
from tests.support.page.setting_up import pick
from tests.support.service import Service


def test_a_seat_is_made_changed_renewed_and_revoked_once(visit: Visit, api, service: Service, mishap: Mishap):
    fight = Arranged(api)
    gm = visit(f"{fight.gm}&view=table")

    def status(link):
        with service.client(link.partition("#token=")[2]) as player:
            return player.get(f"/v1/combats/{fight.id}").status_code

    press(gm, "Invite a player")
    send(gm, mishap, "Make a link", {"Player's name": "Red", "Astrid": True})
    first = take_link(gm)
    press(row(gm, "Seats", "Red"), "Change")
    send(gm, mishap, "Save", {"Astrid": False, "Björn": True})
    assert [seat["combatants"] for seat in fight.get()["seats"]] == [["bjorn"]]
    assert status(first) == 200

    press(gm, "Show link")
    gm.get_by_text("Lost, or in the wrong hands?").click()
    mishap.press(button(gm, "Make a new link"))
    expect(dialog(gm).get_by_label("Link", exact=True)).not_to_have_value(first)
    second = take_link(gm)
    assert (status(first), status(second)) == (401, 200)

    press(gm, "Revoke")
    send(gm, mishap, "Revoke")
    expect(gm.get_by_text("Red's link no longer works.")).to_be_visible()
    assert (status(second), fight.get()["seats"]) == (401, [])


def test_a_players_page_follows_a_change_of_his_fighters(visit: Visit, api: httpx.Client):
    campaign = Campaign(api)
    gm = CampaignPage(visit(f"#token={campaign.gm_token}"))
    anna = visit(gm.invite("Anna", "Astrid"), phone=True)
    campaign.fight()
    expect(anna.get_by_role("form", name="Declare for Astrid")).to_be_visible()
    press(gm.page, "Change")
    assert_accessible(gm.page)
    confirm(gm.page, "Save", {"Astrid": False, "Björn": True})
    expect(anna.get_by_role("form", name="Declare for Björn")).to_be_visible()
    expect(anna.get_by_role("form", name="Declare for Astrid")).to_have_count(0)


def test_show_link_never_gives_a_link_that_was_replaced(visit: Visit, api: httpx.Client):
    fight = Arranged(api)
    laptop = visit(fight.gm)
    first = invite(laptop, "Red", "Astrid")
    next_week = laptop.context.new_page()
    next_week.goto(laptop.url)
    assert link_of(next_week, "Red") == first
    next_week.close()
    player = visit(first)
    expect(signed_in_as(player, "Red")).to_be_visible()
    press(laptop, "Show link")
    expect(laptop.get_by_role("img", name="QR code")).not_to_have_js_property("naturalWidth", 0)
    assert_accessible(laptop)

    phone = visit(f"{fight.gm}&view=table", phone=True)
    press(phone, "Show link", "Make a new link")
    second = take_link(phone)
    expect(player.get_by_text("That link no longer works")).to_be_visible()
    expect(dialog(laptop)).to_contain_text("has since been replaced")
    expect(laptop.get_by_label("Link", exact=True)).to_have_count(0)

    player.goto(second)
    expect(signed_in_as(player, "Red")).to_be_visible()
    another_tab = player.context.new_page()
    another_tab.goto(player.url)
    expect(signed_in_as(another_tab, "Red")).to_be_visible()


def test_every_copied_link_follows_the_public_url(visit: Visit, tmp_path: Path, redis_url: str):
    public = "http://table.example:8000"
    with Service(tmp_path, "--public-url", public, redis_url=redis_url) as lan, lan.client() as api:
        fight = wounded_duel(api)
        gm = visit(f"{lan.url}/{fight.gm}")
        gm.context.grant_permissions(["clipboard-read", "clipboard-write"])
        assert invite(gm, "Red", "Astrid").startswith(f"{public}/#token=")
        press(gm, "My own link", "Copy the link")
        expect(gm.locator(":popover-open")).to_have_text("Copied.")  # above the dialog
        assert gm.evaluate("navigator.clipboard.readText()") == f"{public}/{fight.gm}"
        press(gm, "Close")
        open_tab(gm, "Review")
        button(gm, "Copy link").first.click()
        expect(gm.locator(":popover-open")).to_contain_text("Whoever opens it")
        assert gm.evaluate("navigator.clipboard.readText()").startswith(f"{public}/#combat={fight.id}&")


def test_the_chosen_go_on_to_one_next_fight_with_their_wounds(visit: Visit, api, mishap: Mishap):
    others = [
        {"id": name.lower(), "name": name, "side": "Blue", "preset": "knight"} for name in ("Cat", "Dag")
    ]
    fight = Arranged(api, name="The ford", combatants=[*DUEL, *others], options={"sheets": "open"})
    fight.post("corrections", items=[{"combatant": "bjorn", "hp": 24}], reason="A fall")
    fight.seat("Blue", "bjorn")
    gm = visit(f"{fight.gm}&view=table")
    press(gm, "Next fight")
    expect(dialog(gm).get_by_role("checkbox", checked=True)).to_have_count(3)
    send(gm, mishap, "Open it", {"Astrid (30 / 30 HP)": True, "Cat (30 / 30 HP)": False})
    expect(titled(gm, "The ford 2")).to_be_visible()
    following = ok(api.get(f"/v1/combats/{fight.get()['next']}"))
    assert {it["id"]: it["hp"] for it in following["combatants"]} == {"astrid": 30, "bjorn": 24, "dag": 30}
    assert following["id"] in gm.url
    assert following["options"]["sheets"] == "open"

    player = visit(link_of(gm, "Blue"), phone=True)
    mishap.press(button(gm, "Start the fight"))
    expect(fighter(player, "Björn").first).to_contain_text("24 / 30")
    expect(player.get_by_role("form", name="Declare for Björn")).to_be_visible()


def test_in_a_campaign_the_next_fight_closes_this_one_and_keeps_the_links(visit: Visit, api: httpx.Client):
    campaign = Campaign(api)
    ford = campaign.fight(name="The ford")
    anna = visit(f"#token={campaign.seat('astrid')['token']}", phone=True)
    bandit = ford.state()["combatants"][-1]["id"]
    ok(ford.post("corrections", items=[{"combatant": bandit, "hp": 0}], reason="The river"))
    gm = visit(f"#token={campaign.gm_token}&combat={ford.id}&view=table")
    press(gm, "Next fight")
    assert_accessible(gm)
    confirm(gm, "Open it", {"Name": "The far bank", "Björn (30 / 30 HP)": False})
    press(gm, "Add a fighter")
    pick(dialog(gm), "Bandit")
    confirm(gm, "Add")
    press(gm, "Start the fight")
    expect(titled(anna, "The far bank")).to_be_visible()
    assert ford.state()["status"] == "closed"
    assert [id for id, it in campaign.characters().items() if it["fight"]] == ["astrid"]


def test_a_player_looks_up_a_rule_and_downloads_his_own_log(visit: Visit, api: httpx.Client):
    fight = wounded_duel(api, options={"sheets": "open", "house_rules": {"M52": -3}})
    page = visit(f"{fight.seat('Red', 'astrid')}&view=table", phone=True)
    expect(region(page, "Malleus").get_by_role("definition").nth(2)).to_have_text("−3")
    assert_accessible(page)
    with page.expect_download() as download:
        press(page, "Download the log")
    assert not load(download.value.path()).full
    press(page, "Look up a rule")
    page.get_by_label("Search").fill("m52")
    expect(dialog(page).get_by_role("heading", name="M52")).to_be_visible()
    assert_accessible(page)
