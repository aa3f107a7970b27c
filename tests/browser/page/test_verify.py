"""The Verify tab."""

import re

import httpx
from playwright.sync_api import Route, expect

from tests.support.page.axe import assert_accessible
from tests.support.page.basics import Arranged, Visit, button, open_tab, press
from tests.support.page.mishaps import Mishap
from tests.support.service import clashlog


def test_a_player_checks_his_own_log_and_gets_a_report_that_others_can_use(
    visit: Visit, api: httpx.Client, tmp_path
):
    fight = Arranged(api)
    page = visit(f"{fight.seat('Red', 'astrid')}&view=charts", phone=True)
    expect(page.get_by_text("Live")).to_be_visible()
    fight.exchange()
    fight.post("corrections", items=[{"combatant": "astrid", "hp": 7}], reason="A falling beam")
    open_tab(page, "Verify")
    expect(page.get_by_role("heading", name="Sound, as far as it can be checked")).to_be_visible()
    expect(page.get_by_text("It has not been rewritten since").first).to_be_visible()
    expect(page.get_by_text("under a seed that has not been revealed").first).to_be_visible()
    page.get_by_text("1 correction.").first.click()
    expect(page.get_by_role("listitem").filter(has_text="A falling beam")).to_be_visible()
    assert_accessible(page)

    fight.post("close")
    expect(page.get_by_role("heading", name="Sound", exact=True)).to_be_visible()
    report = page.locator("pre").text_content()
    (tmp_path / "kept.txt").write_text(report[report.index("clashlog checkpoint") :], "utf-8")
    with page.expect_download() as saved:
        press(page, "Save my log")
    key = re.search(r"key: (\S+)", report)[1]
    checked = clashlog("verify", saved.value.path(), "--signer", key, "--checkpoint", tmp_path / "kept.txt")
    assert checked.returncode == 0, checked.stdout


def test_a_log_that_was_changed_or_cut_short_is_not_sound(visit: Visit, api: httpx.Client):
    fight = Arranged(api)
    earlier = api.get(f"/v1/combats/{fight.id}/export").text
    fight.exchange()
    page = visit(f"{fight.gm}&view=charts")
    expect(page.get_by_text("Live")).to_be_visible()
    open_tab(page, "Verify")
    expect(page.get_by_text("It has not been rewritten since").first).to_be_visible()

    served = [earlier, earlier.replace("Astrid", "Ingrid")]

    def forge(route: Route) -> None:
        route.fulfill(body=served.pop(0), content_type="application/x-ndjson")

    page.route("**/export", forge)
    for finding in "It is not the log that you watched", "The log is broken.":
        press(page, "Check again")
        expect(page.get_by_text(finding).first).to_be_visible()
        expect(page.get_by_role("heading", name="Not sound")).to_be_visible()


def test_entropy_is_added_and_the_seed_revealed_once(visit: Visit, api: httpx.Client, mishap: Mishap):
    fight = Arranged(api)
    gm = visit(f"{fight.gm}&view=verify")
    expect(button(gm, "Copy the report")).to_be_visible()
    gm.get_by_label("Any words").fill("the cat is on the map")
    mishap.press(button(gm, "Mix them in"))
    expect(gm.get_by_text("Your words are mixed into the dice.")).to_be_visible()
    press(gm, "Reveal the seed now")
    mishap.press(button(gm, "Reveal"))
    expect(gm.get_by_text("The seed is revealed.")).to_be_visible()
    assert len(fight.events("entropy_added")) == len(fight.events("seed_revealed")) == 1
