"""A whole evening in each game, through the page alone: a game master on a laptop, two players on phones."""

import re

import httpx
import pytest
from playwright.sync_api import Page, expect

from tests.support.service import Service
from tests.support.table_page import Visit, answer, button, fighter, heading, open_tab, picker, press
from tests.support.wiretap import Wiretap

MAX_PHASES = 200
LURKER = "Lurker in the reeds"
# Frail fighters keep the evening short. `bluff` is declared and withdrawn, so that it is never revealed.
GAMES = {
    "malleus": {"title": "Malleus", "sheet": {"HP": "4", "Armour": "0"}, "bluff": "dodge"},
    "rogues": {"title": "RogueS", "sheet": {"Fitness": "0"}, "bluff": "sidestep"},
}


def set_up(gm: Page, game: dict) -> None:
    gm.get_by_role("link", name="New fight", exact=True).click()
    gm.get_by_role("radio", name=game["title"]).check()
    press(gm, "Add a fighter")
    rows = gm.get_by_role("list", name="Fighters").get_by_role("listitem")
    for row, (name, side) in zip(
        rows.all(), [("Astrid", "Red"), ("Björn", "Blue"), (LURKER, "Blue")], strict=True
    ):
        row.get_by_label("Preset").select_option("bandit")
        row.get_by_label("Name", exact=True).fill(name)
        row.get_by_label("Side", exact=True).fill(side)
        row.get_by_text("Sheet and secrecy").click()
        skills = f'{{"sword": 15, "axe": 9, "secret of {name}": 1}}'
        for label, value in (game["sheet"] | {"Skills, as JSON": skills}).items():
            row.get_by_label(label, exact=True).fill(value)
    rows.last.get_by_label("Hidden until acting").check()
    rows.last.get_by_label("Dormant until woken").check()
    press(gm, "Open the fight")


def invite(gm: Page, player: str, name: str) -> str:
    """The token in the link that the game master is shown."""
    press(gm, "Invite a player")
    gm.get_by_role("checkbox", name=name).check()
    answer(gm, "Invite a player", "Make a link", {"Player's name": player})
    shown = gm.get_by_role("dialog", name=f"Link for {player}")
    link = shown.get_by_label("Link", exact=True).input_value()
    press(shown, "Close")
    return link.partition("#token=")[2]


def play_to_the_end(gm: Page, players: dict[str, Page]) -> None:
    """Whoever the game master's page waits for attacks, if he can."""
    standing = gm.locator(".play .standing")
    expect(standing).to_be_visible()
    for _ in range(MAX_PHASES):
        moment, awaited = standing.locator("> *").all_inner_texts()
        if not moment.startswith("Round"):
            return
        for name in (name for name in players if name in awaited):
            expect(heading(players[name], "")).to_have_text(moment)
            form = picker(players[name], name)
            if button(form, "Attack").count():
                press(form, "Attack")
            elif not button(form, "Declare nothing").count():
                form.get_by_role("toolbar").first.get_by_role("button").first.click()
            form.get_by_role("button", name="Declare").click()
        expect(heading(gm, "")).not_to_have_text(moment)
    pytest.fail("The fight did not end.")


@pytest.mark.parametrize("ruleset", GAMES)
def test_a_table_plays_disputes_undoes_and_scrubs_and_no_secret_leaks(
    ruleset: str, visit: Visit, service: Service, api: httpx.Client
):
    game = GAMES[ruleset]
    gm = visit(f"#token={service.key}")
    set_up(gm, game)
    tokens = {"Astrid": invite(gm, "Red player", "Astrid"), "Björn": invite(gm, "Blue player", "Björn")}
    combat = tokens["Astrid"].partition(".")[0]
    gm_token = gm.evaluate("id => JSON.parse(sessionStorage[`clashlog:${id}`])", combat)

    with Wiretap(service.port) as red_tap, Wiretap(service.port) as blue_tap:
        taps = {"Astrid": red_tap, "Björn": blue_tap}
        players = {name: visit(f"{taps[name].url}/#token={tokens[name]}", phone=True) for name in taps}
        red, blue = players.values()
        press(gm, "Start the fight")

        press(picker(red, "Astrid"), game["bluff"].title(), "Declare")
        expect(fighter(blue, "Astrid")).to_contain_text("Ready")
        press(red, "Withdraw for Astrid")
        expect(fighter(gm, "Astrid")).to_contain_text("Waiting")
        play_to_the_end(gm, players)
        ending = heading(gm, "").inner_text()

        press(gm, "Undo")
        answer(gm, "Undo the last move", "Undo")
        expect(heading(blue, "Round")).to_be_visible()
        press(gm, "Redo")
        expect(heading(blue, ending)).to_be_visible()

        blue.goto(f"{blue_tap.url}/#combat={combat}&round=1")
        press(blue, "Dispute this round")
        answer(blue, "Dispute round 1", "Raise the dispute", {"What is wrong?": "I was not ready."})
        open_tab(gm, "Review")
        expect(gm.get_by_role("article", name="Dispute by Blue player")).to_contain_text("I was not ready.")
        press(gm, "Rule on it")
        answer(gm, "Rule on the dispute", "Rule", {"Verdict": "undone", "Note": "From the top."})
        expect(heading(red, "Round 1 · Phase 1")).to_be_visible()
        expect(blue.get_by_role("region", name="Undone")).to_contain_text("From the top.")
        expect(blue.locator(".contest.voided h3").first).to_have_css("text-decoration-line", "line-through")

        for page in gm, blue:
            open_tab(page, "Play")
        play_to_the_end(gm, players)
        press(gm, "Close the fight")
        answer(gm, "Close the fight", "Close for good")

        for page in gm, red, blue:
            open_tab(page, "Review")
            expect(page.locator(".review .roster .down").first).to_be_visible()
            page.get_by_role("slider", name="Timeline").press("Home")
            expect(heading(page, "Setting up")).to_be_visible()
            press(page, "The round after")
            expect(page.get_by_role("heading", name="Round 1", exact=True)).to_be_visible()
            open_tab(page, "Charts")
            expect(page.get_by_role("img", name="HP over time")).to_be_visible()
        heard = {name: tap.heard for name, tap in taps.items()}

    state = api.get(f"/v1/combats/{combat}").json()
    assert state["status"] == "closed"
    ids = {it["name"]: it["id"] for it in state["combatants"]}
    for owner, other in ("Astrid", "Björn"), ("Björn", "Astrid"):
        exact_hp = rf'"name":"{owner}","side":"\w+","hp":\d'
        for secret in f"secret of {owner}", exact_hp, rf'"type":"declared"[^}}]*"combatant":"{ids[owner]}"':
            assert re.search(secret, heard[owner]), "the tap would miss it"
            assert not re.search(secret, heard[other])
        for secret in tokens[owner], gm_token, service.key, LURKER, f'"{ids[LURKER]}"':
            assert secret not in heard[other]
    bluff = f'"maneuvers":[{{"type":"{game["bluff"]}"'
    assert bluff in heard["Astrid"]
    assert bluff not in heard["Björn"]
