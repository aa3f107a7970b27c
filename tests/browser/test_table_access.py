"""Getting to the table, and what the page will not do."""

from pathlib import Path

import httpx
import pytest
import segno
from playwright.sync_api import expect

from events.log.files.export import load
from tests.support.service import Service
from tests.support.table_page import DUEL, Arranged, Visit, answer, fighter, open_tab, press, wounded_duel

MARKUP = "<img src=x onerror=alert(1)><b>" + "W" * 60


def test_a_link_and_its_qr_code_use_the_public_url(tmp_path: Path, redis_url: str):
    with (
        Service(tmp_path, "--public-url", "http://table.example:8000", redis_url=redis_url) as lan,
        lan.client() as api,
    ):
        invitation = api.post("/v1/qr", json={"token": "a+b.c"}).json()
    link = "http://table.example:8000/#token=a%2Bb.c"
    image = segno.make_qr(link, error="m").svg_data_uri(scale=6, light="white")
    assert invitation == {"link": link, "image": image, "local": False}


def test_without_a_public_url_a_link_is_marked_local(api: httpx.Client, service: Service):
    invitation = api.post("/v1/qr", json={"token": "abc"}).json()
    assert (invitation["link"], invitation["local"]) == (f"{service.url}/#token=abc", True)


@pytest.mark.parametrize("token", ["", "two words", "x" * 201, "å"])
def test_no_link_is_made_of_what_is_no_token(api: httpx.Client, token: str):
    refusal = api.post("/v1/qr", json={"token": token})
    assert (refusal.status_code, refusal.json()["field"]) == (400, "token")


@pytest.mark.parametrize("path", ["/", "/docs", "/web/main.js", "/web/styles/base.css"])
def test_files_carry_a_strict_policy_and_are_revalidated(api: httpx.Client, path: str):
    headers = api.get(path).headers
    assert headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert api.get(path, headers={"If-None-Match": headers["ETag"]}).status_code == 304


def test_a_wrong_key_is_refused_and_the_right_one_lists_the_fights(
    visit: Visit, service: Service, api: httpx.Client
):
    fight = Arranged(api, name="On the list")
    page = visit()
    page.get_by_label("Link or key").fill("not-the-key")
    press(page, "Sign in")
    expect(page.get_by_role("alert")).to_contain_text("not known here")
    page.get_by_label("Link or key").fill(service.key)
    press(page, "Sign in")
    page.locator(f"a[href='#combat={fight.id}']").click()
    expect(fighter(page, "Björn")).to_contain_text("30 / 30")
    assert service.key not in page.evaluate("JSON.stringify(localStorage) + location.href")


def test_a_reissued_link_turns_the_old_one_out_and_lasts_into_a_new_tab(visit: Visit, api: httpx.Client):
    fight = Arranged(api)
    player = visit(fight.seat("Red", "astrid"))
    expect(player.get_by_text("Live")).to_be_visible()
    gm = visit(f"{fight.gm}&view=table")
    press(gm, "New link")
    answer(gm, "A new link for Red", "Make a new link")
    expect(gm.get_by_role("img", name="QR code")).not_to_have_js_property("naturalWidth", 0)
    expect(player.get_by_role("heading", name="Take your seat")).to_be_visible()
    player.goto(gm.get_by_label("Link", exact=True).input_value())
    expect(fighter(player, "Astrid")).to_be_visible()
    another_tab = player.context.new_page()
    another_tab.goto(player.url)
    expect(fighter(another_tab, "Astrid")).to_contain_text("30 / 30")


def test_a_player_mixes_in_entropy_and_downloads_his_log(visit: Visit, api: httpx.Client):
    fight = wounded_duel(api)
    page = visit(f"{fight.seat('Red', 'astrid')}&view=table")
    page.get_by_label("Any words").fill("three crows")
    press(page, "Mix in")
    expect(page.get_by_text("Mixed into all dice")).to_be_visible()
    with page.expect_download() as download:
        press(page, "Download the log")
    log = load(download.value.path())
    assert not log.full
    assert log.events[-1].entropy == "three crows"


def test_the_next_fight_keeps_wounds_options_and_seats(visit: Visit, api: httpx.Client):
    fight = wounded_duel(api)
    fight.seat("Red", "astrid")
    gm = visit(f"{fight.gm}&view=table")
    press(gm, "Change the options")
    answer(gm, "Change the options", "Change", {"Sheets": "open", "Reason": "Among friends."})
    press(gm, "Next fight")
    answer(gm, "Next fight", "Open it", {"Name": "The morning after"})
    expect(gm.get_by_role("heading", name="The morning after")).to_be_visible()
    press(gm, "Show link")
    player = visit(gm.get_by_label("Link", exact=True).input_value())
    expect(fighter(player, "Björn")).to_contain_text("24 / 30")
    press(gm, "Close", "Revoke")
    answer(gm, "Revoke the seat of Red", "Revoke")
    expect(player.get_by_role("heading", name="Take your seat")).to_be_visible()


def test_names_and_notes_stay_text_and_fit_a_phone(visit: Visit, api: httpx.Client):
    fight = wounded_duel(api, name=MARKUP, combatants=[DUEL[0] | {"name": MARKUP, "side": MARKUP}, DUEL[1]])
    fight.seat(MARKUP, "bjorn")
    fight.post("disputes", round=1, note=MARKUP)
    page = visit(fight.gm, phone=True)
    for tab, last_drawn in (
        ("Play", ".contest"),
        ("Review", ".contest"),
        ("Charts", ".legend"),
        ("Table", ".facts"),
    ):
        open_tab(page, tab)
        expect(page.locator(last_drawn).first).to_be_visible()
        expect(page.get_by_role("main")).to_contain_text(MARKUP)
        expect(page.locator("img[src=x]")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"], tab


def test_a_bad_figure_that_is_folded_away_is_pointed_out(visit: Visit, service: Service):
    page = visit(f"#token={service.key}&view=new")
    fold, armour = page.get_by_text("Sheet and secrecy").first, page.get_by_label("Armour", exact=True).first
    fold.click()
    armour.fill("-3")
    fold.click()
    press(page, "Open the fight")
    expect(armour).to_be_focused()


def test_a_notice_lies_above_a_dialog(visit: Visit, api: httpx.Client):
    page = visit(f"{Arranged(api).gm}&view=table")
    page.context.grant_permissions(["clipboard-write"])
    press(page, "My own link", "Copy the link")
    expect(page.locator(":popover-open")).to_have_text("Copied.")


def test_signing_in_goes_on_to_the_round_that_was_linked(visit: Visit, service: Service, api: httpx.Client):
    fight = wounded_duel(api)
    page = visit(f"#combat={fight.id}&round=1")
    page.get_by_label("Link or key").fill(page.url)
    press(page, "Sign in")
    expect(page.get_by_role("alert")).to_contain_text("signs nobody in")
    page.get_by_label("Link or key").fill(f"{service.url}/{fight.seat('Red', 'astrid')} ")
    press(page, "Sign in")
    expect(page.get_by_role("heading", name="Round 1", exact=True)).to_be_visible()


def test_a_link_that_was_cut_short_is_not_kept(visit: Visit, api: httpx.Client):
    page = visit(f"{Arranged(api).gm[:40]}…")
    expect(page.get_by_text("That link is damaged")).to_be_visible()
    page.reload()
    expect(page.get_by_role("heading", name="Take your seat")).to_be_visible()


def test_an_open_key_finds_the_fights_that_it_opened_here(visit: Visit, api: httpx.Client):
    key = api.post("/v1/keys", json={"name": "Club", "scope": "open"}).json()["token"]
    page = visit(f"#token={key}&view=new")
    press(page, "Open the fight")
    expect(page.get_by_role("heading", name="Seats")).to_be_visible()
    page.get_by_role("link", name="Clashlog").click()
    expect(page.get_by_role("link", name="A new fight")).to_be_visible()
