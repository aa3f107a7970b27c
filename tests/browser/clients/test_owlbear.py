"""The extension and the official SDK in Chromium, inside a stand-in for Owlbear's own page."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import FrameLocator, Locator, Page, expect

from tests.support.campaign import Campaign
from tests.support.combat import ok
from tests.support.feed import DUELLISTS, Table
from tests.support.page.axe import assert_accessible
from tests.support.page.basics import button, fighter, press
from tests.support.page.campaigns import confirm
from tests.support.page.playing import choose, declare, enter_faces, fill_roll_box, region
from tests.support.service import eventually

ON_THE_MAP = [{**DUELLISTS[0], "external_id": "token-a"}, {**DUELLISTS[1], "external_id": "token-b"}]


@pytest.fixture
def popover(tab, site, tmp_path, service) -> FrameLocator:
    shutil.copy(Path(__file__).with_name("room.html"), tmp_path)
    tab.goto(f"{site}/room.html#{service.url}/owlbear/manifest.json")
    return tab.frame_locator("iframe")


def sit(popover: FrameLocator, link: str) -> None:
    popover.get_by_label("Your link or token").fill(link)
    popover.get_by_role("button", name="Sit down").click()


def notice(popover: FrameLocator) -> Locator:
    return popover.locator("#notices")


def labels(tab: Page) -> dict[str, str]:
    return dict(tab.evaluate("room.local.map((label) => [label.attachedTo, label.text.plainText])"))


def test_the_game_master_links_tokens_and_takes_positions(tab, popover, service, api):
    table = Table(service, api)
    sit(popover, table.gm_token)
    press(popover, "Link Astrid")
    expect(notice(popover)).to_contain_text("Select one token")
    for name, token in (("Astrid", "token-b"), ("Astrid", "token-a"), ("Bjorn", "token-b")):
        tab.evaluate("(id) => (room.selection = [id])", token)
        region(popover, "Map").get_by_role("button", name=name).click()
        eventually(lambda token=token: token in labels(tab))
        expect(button(popover, f"Relink {name}")).to_be_visible()
        if token == "token-a":
            assert list(labels(tab)) == [token]

    take = popover.get_by_role("button", name="Take positions")
    tab.evaluate("room.scale.parsed.unit = 'sq'")
    take.click()
    expect(notice(popover)).to_contain_text("Give it in m, km, ft or yd")
    tab.evaluate("room.scale.parsed.unit = 'ft'")
    take.click()
    eventually(lambda: table.state()["combatants"][0]["position"])
    positions = [fighter["position"] for fighter in table.state()["combatants"]]
    assert positions == [{"x": 1.524, "y": 3.048}, {"x": 3.048, "y": 3.048}]
    assert tab.evaluate("room.items[0].metadata") == {
        "clashlog/link": {"combat": table.id, "combatant": "astrid"}
    }
    assert table.gm_token.partition(".")[2] not in tab.evaluate("JSON.stringify(room)")


def test_a_player_declares_rolls_and_sees_results(tab, popover, service, api):
    marked = {**ON_THE_MAP[1], "name": "<b>Bjorn</b>"}
    table = Table(service, api, combatants=[{**ON_THE_MAP[0], "dice": "table"}, marked])
    token = table.seat("astrid")["token"]
    hp = table.post("start")["state"]["combatants"][0]["hp"]
    sit(popover, f" {service.url}/#token={token}&combat={table.id} ")
    eventually(lambda: labels(tab) == {"token-a": f"{hp}/{hp} HP", "token-b": "unhurt"})

    form = choose(popover, "Astrid", "Attack")
    assert_accessible(tab.frames[1])
    table.post("advance", prompts=[p["id"] for p in table.state()["prompts"] if p["combatant"] == "bjorn"])
    expect(popover.get_by_text("Waiting for Astrid.")).to_be_visible()
    press(form, "Declare")  # The form has outlived Bjorn's declaration.
    enter_faces(popover, "Roll attack for Astrid", 9)
    eventually(lambda: any(event.get("source") == "table" for event in table.events()))
    while table.state()["locked"]:
        table.post("advance")

    told = table.send("GET", "events?told=true", token).json()["items"]
    [contest] = [event for event in told if event["type"] == "contested"]
    expect(region(popover, "Just now")).to_contain_text("Astrid")
    eventually(lambda: tab.evaluate("room.notifications") == [contest["sentence"]])
    table.post("corrections", combatant="astrid", hp=hp - 1, reason="A thorn")
    eventually(lambda: labels(tab).get("token-a", "").startswith(f"{hp - 1}/{hp} HP"))
    expect(fighter(popover, "<b>Bjorn</b>")).to_contain_text("<b>Bjorn</b>")
    assert token.partition(".")[2] not in tab.evaluate("JSON.stringify(room)")


def test_the_game_master_starts_declares_stops_waiting_and_undoes(popover, service, api):
    table = Table(service, api, ruleset="rogues", combatants=ON_THE_MAP)
    table.seat("bjorn")
    sit(popover, table.gm_token)
    press(popover, "Start the fight")
    declare(popover, "Astrid", "Sidestep")
    expect(button(popover, "Withdraw for Astrid")).to_be_visible()
    press(popover, "Stop waiting")
    confirm(popover, "Go on")
    press(popover, "Undo")
    confirm(popover, "Undo")
    assert table.state()["waiting_for"] == ["bjorn"]
    assert "undone" in [event["type"] for event in table.events()]


def test_a_move_goes_to_where_the_token_was_dragged(tab, popover, service, api):
    placed = [
        {**fighter, "position": {"x": 1.524 + 9 * n, "y": 3.048}} for n, fighter in enumerate(ON_THE_MAP)
    ]
    table = Table(service, api, combatants=placed)
    token = table.seat("astrid")["token"]
    table.post("start")
    [prompt] = table.state(token)["prompts"]
    move = next(legal for legal in prompt["legal"] if any(f["name"] == "to" for f in legal.get("fields", ())))
    sit(popover, token)
    form = choose(popover, "Astrid", move["type"].capitalize())
    tab.evaluate("room.items[0].position.x += 150; changed()")
    press(form, "To where the token stands")
    expect(form.get_by_label("x, in metres")).to_have_value("3.048")
    press(form, "Declare")
    declared = eventually(lambda: table.state(token)["combatants"][0]["declaration"])
    assert {"x": 3.048, "y": 3.048} in [maneuver.get("to") for maneuver in declared["maneuvers"]]


def test_a_seat_is_remembered_until_it_is_revoked(tab, popover, site, service, api):
    # A private window denies storage to another site's frame, so this room differs only in its port.
    tab.goto(tab.url.replace(site, site.replace("localhost", "127.0.0.1")))
    table = Table(service, api, name="The ford", combatants=ON_THE_MAP)
    seat = table.seat("astrid")
    sit(popover, f"{table.id}.wrong")
    expect(popover.get_by_role("alert")).to_contain_text("not known here")
    sit(popover, seat["token"])
    expect(popover.get_by_role("heading", name="The ford")).to_be_visible()
    tab.reload()
    expect(popover.get_by_role("heading", name="The ford")).to_be_visible()
    eventually(lambda: labels(tab))
    table.send("DELETE", f"seats/{seat['id']}")
    expect(popover.get_by_role("alert")).to_contain_text("revoked")
    expect(popover.get_by_role("button", name="Sit down")).to_be_visible()
    assert labels(tab) == {}


def test_outside_owlbear_the_page_says_what_it_is_for(tab, service):
    tab.goto(f"{service.url}/owlbear/index.html")
    expect(tab.get_by_role("alert")).to_have_text(re.compile(r"owlbear/manifest\.json"))


def test_an_address_without_a_token_says_where_the_link_is(popover, service, api):
    sit(popover, f"{service.url}/#combat={Table(service, api).id}")
    expect(popover.get_by_role("alert")).to_contain_text("My own link")


def test_a_long_line_leaves_a_fighters_buttons_in_the_popover(popover, service, api):
    wordy = {**DUELLISTS[1], "name": "Bjorn " * 20}
    table = Table(service, api, combatants=[DUELLISTS[0], wordy])
    table.post("start")
    sit(popover, table.gm_token)
    expect(popover.get_by_role("button", name="Link Bjorn")).to_be_visible()
    assert popover.locator("html").evaluate("page => page.scrollWidth <= page.clientWidth")


def test_the_map_gives_centres_sizes_and_squares(tab, popover, service, api):
    table = Table(service, api, combatants=ON_THE_MAP)
    sit(popover, table.gm_token)
    take = popover.get_by_role("button", name="Take positions")
    expect(take).to_be_visible()
    tab.evaluate("Object.assign(room.items[1], { size: 450, offset: 150, rotation: 30 })")
    take.click()
    eventually(lambda: table.state()["options"].get("grid") == 1.524)
    man, giant = table.state()["combatants"]
    assert (man["radius"], giant["radius"], giant["position"]) == (0.762, 2.286, {"x": 4.572, "y": 4.572})
    tab.evaluate("room.type = 'HEX_VERTICAL'")
    eventually(lambda: take.click() or "grid" not in table.state()["options"])


def test_a_campaign_link_rolls_between_fights_and_leads_into_each(tab, popover, service, api):
    campaign = Campaign(api)
    sit(popover, f"{service.url}/#token={campaign.seat('astrid')['token']}")

    def roll(label):
        press(fill_roll_box(popover, f"2d6 # {label}"), "Roll")
        expect(region(popover, "Story")).to_contain_text(f"Astrid rolls for “{label}”")

    for name in ("The ford", "The mill"):
        expect(popover.get_by_text("No fight is on")).to_be_visible()
        roll(f"before {name}")
        fight = campaign.fight({"from": "astrid", "external_id": "token-a"}, "bandit", name=name)
        expect(popover.get_by_role("heading", name=name)).to_be_visible()
        eventually(lambda: list(labels(tab)) == ["token-a"])
        roll(f"<b>{name}</b>")
        assert fight.events()[-1]["label"] == f"<b>{name}</b>"
        ok(fight.post("close"))
    eventually(lambda: len(tab.evaluate("room.notifications")) == 4 and not labels(tab))
