"""Takes the pictures of the table page's manual again: `python -m docs.table.pictures`."""

import tempfile
from pathlib import Path

import httpx
from playwright.sync_api import Browser, Page, sync_playwright

from tests.support.campaign import Campaign
from tests.support.combat import Combat, ok
from tests.support.needs import require_program
from tests.support.page.basics import open_tab
from tests.support.page.campaigns import CampaignPage
from tests.support.page.playing import choose
from tests.support.service import Service

HERE = Path(__file__).parent
LAPTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 720}, "is_mobile": True, "has_touch": True}
PLAYERS = {"astrid": "Anna", "odo": "Bence"}
CAST = [
    {"id": "astrid", "name": "Astrid", "side": "Travellers", "preset": "knight"},
    {"id": "odo", "name": "Brother Odo", "side": "Travellers", "preset": "guard"},
    {"id": "bandit", "name": "Bandit", "side": "Raiders", "preset": "bandit", "kind": "creature"},
    {"id": "chief", "name": "Ulf the Red", "side": "Raiders", "preset": "mercenary", "kind": "creature"},
]


def ambush(api: httpx.Client) -> tuple[Campaign, Combat, str]:
    """A campaign, its fight after one exchange of blows, and a player's token."""
    campaign = Campaign(api, CAST, name="The north road")
    seats = [ok(campaign.post("seats", name=name, characters=[id])) for id, name in PLAYERS.items()]
    fight = campaign.fight(
        "astrid", "odo", "chief", {"from": "bandit", "count": 2}, name="Ambush at the ford"
    )
    ok(fight.post("notes", text="Rain hammers the ford. Three figures rise from the reeds."))
    ok(fight.post("free-rolls", expression="1d20 # keeping her feet", combatant="astrid"))
    ok(fight.post("effects", combatant="astrid", name="Blessed", rounds=3))
    astrid, odo, chief, first, second = (it["id"] for it in fight.state()["combatants"])
    for attacker, target in {astrid: chief, odo: first, chief: astrid, first: odo, second: odo}.items():
        ok(fight.declare(attacker, [{"type": "attack", "target": target}]))
    return campaign, fight, seats[0]["token"]


def visit(browser: Browser, address: str, device: dict) -> Page:
    page = browser.new_context(color_scheme="dark", **device).new_page()
    page.goto(address)
    return page


def take(page: Page, name: str) -> None:
    page.wait_for_timeout(3000)  # for whatever is still being fetched
    page.evaluate("scrollTo(0, 0)")
    page.screenshot(path=HERE / f"{name}.png")


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Service(folder) as service,
        service.client() as api,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=require_program("chromium")) as browser,
    ):
        campaign, fight, token = ambush(api)
        phone = visit(browser, f"{service.url}/#token={token}", PHONE)
        choose(phone, "Astrid", "Attack")
        take(phone, "phone")
        gm = visit(browser, f"{service.url}/#token={campaign.gm_token}&combat={fight.id}", LAPTOP)
        choose(gm, "Ulf the Red", "Attack")
        take(gm, "play")
        gm.goto(f"{gm.url}&round=1")
        take(gm, "review")
        ok(fight.post("close"))
        open_tab(phone, "Verify")
        take(phone, "verify")
        CampaignPage(gm).show("Party")
        take(gm, "campaign")
        CampaignPage(gm).new_fight().add("Raiders", "Ogre")
        take(gm, "setting-up")


if __name__ == "__main__":
    main()
