"""A campaign's evening in each game, through the page alone: a game master on a laptop, and two phones."""

import re
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import Page, expect

from tests.support.page.axe import assert_accessible
from tests.support.page.basics import Visit, fighter, heading, open_tab, press
from tests.support.page.campaigns import CampaignPage, confirm
from tests.support.page.playing import choose, declare, fill_roll_box, region
from tests.support.page.reviewing import begin_ruling, contest
from tests.support.page.setting_up import enter, unfold
from tests.support.service import Service
from tests.support.wiretap import Wiretap

MAX_MOVES = 400
LURKER, PLOT = "Lurker in the reeds", "The ferryman is a spy"
PLAYERS = {"Astrid": "Anna", "Björn": "Bence"}


@dataclass
class Game:
    title: str
    frailty: dict[str, int]  # keeps the evening short
    figures: str  # the part of a sheet that takes any name, and so can hold a secret
    attack: str
    bluff: str  # declared and withdrawn, so that it is never revealed


GAMES = [
    Game("Malleus", {"hp": 4, "armour": 0}, "skills", "Attack", "Dodge"),
    Game("RogueS", {"fitness": 0}, "skills", "Attack", "Sidestep"),
    Game("Freeform", {"hp": 3}, "stats", "Cudgel", "Cudgel"),
]


def write_roster(game: Game, file: Path) -> Path:
    frail = ",".join(map(str, game.frailty.values()))
    secrets = ",".join(f"{game.figures}.secret_of_{name}" for name in ("astrid", "bjorn"))
    rows = [
        f"id,name,side,kind,preset,{','.join(game.frailty)},{secrets}",
        f"astrid,Astrid,Red,character,bandit,{frail},1,",
        f"bjorn,Björn,Blue,character,bandit,{frail},,1",
        f"lurker,{LURKER},Blue,creature,bandit,{frail},,",
    ]
    file.write_text("\n".join(rows), "utf-8")
    return file


def play_to_the_end(gm: Page, phones: dict[str, Page], game: Game) -> None:
    """Whoever the game master's page waits for attacks, if he can."""
    standing = gm.locator(".play .standing")
    expect(standing).to_be_visible()
    for _ in range(MAX_MOVES):
        moment, awaited = standing.locator("> *").all_inner_texts()
        if not moment.startswith("Round"):
            return
        name = next(name for name in phones if name in awaited)
        expect(heading(phones[name], "")).to_have_text(moment)
        form = choose(phones[name], name)
        attack = form.get_by_role("button", name=game.attack, exact=True, pressed=False)
        if attack.count():  # after an undo, it is still chosen
            attack.click()
        elif form.get_by_role("button", name="Declare").is_disabled():
            form.get_by_role("group", name="Maneuvers").get_by_role("button").first.click()
        form.get_by_role("button", name="Declare").click()
        expect(standing).not_to_have_text(moment + awaited)
    pytest.fail("The fight did not end.")


def before_the_fight(gm: CampaignPage, red: Page, blue: Page) -> None:
    gm.show("Party")
    press(gm.page, "Write a note")
    confirm(gm.page, "Add to the story", {"Note": PLOT, "Secret: only you see it": True})
    secretly = {"What for": "a whisper of astrid", "Seen by": "The roller and the game master"}
    press(fill_roll_box(red, "1d20", fields=secretly), "Roll")
    expect(region(gm.page, "Story")).to_contain_text("a whisper of astrid")
    press(fill_roll_box(blue, "2d6 # rowing"), "Roll")
    expect(region(red, "Story")).to_contain_text("rolls for “rowing”")

    form = gm.new_fight()
    enter(form.form, {"Name of the fight": "The ford"})
    lurker = form.add("Blue", LURKER)
    unfold(lurker, "Dice, secrecy")
    enter(lurker, {"Hidden until he acts": True, "Dormant until woken": True})
    form.open()
    press(gm.page, "Start the fight")


def bluff(gm: Page, phones: dict[str, Page], game: Game) -> None:
    declare(phones["Astrid"], "Astrid", game.bluff)
    expect(fighter(phones["Björn"], "Astrid")).to_contain_text("Ready")
    press(phones["Astrid"], "Withdraw for Astrid")
    expect(fighter(gm, "Astrid")).to_contain_text("Waiting")
    choose(phones["Astrid"], "Astrid", game.bluff)  # it has come back chosen, and this drops it


def undo_and_redo(gm: Page, phone: Page) -> None:
    ending = heading(gm, "").inner_text()
    press(gm, "Undo")
    confirm(gm, "Undo")
    expect(heading(phone, "Round")).to_be_visible()
    press(gm, "Redo")
    confirm(gm, "Redo")
    expect(heading(phone, ending)).to_be_visible()


def review_the_first_round(page: Page) -> None:
    page.goto(f"{page.url.partition('&view')[0]}&round=1")
    expect(contest(page).first).to_be_visible()


def dispute_the_first_round(gm: Page, phone: Page) -> None:
    review_the_first_round(phone)
    press(phone, "Dispute this round")
    confirm(phone, "Raise the dispute", {"What is wrong?": "I was not ready."})
    open_tab(gm, "Review")
    begin_ruling(gm, "Undo it")
    confirm(gm, "Rule", {"Note": "From the top."})
    for page in gm, phone:
        open_tab(page, "Play")
    expect(heading(phone, "Round 1")).to_be_visible()
    expect(region(phone, "Just now")).to_contain_text("From the top.")


def after_the_fight(gm: CampaignPage, phones: list[Page]) -> None:
    press(gm.page, "Close the fight")
    confirm(gm.page, "Close for good")
    for page in phones:
        review_the_first_round(page)
        assert_accessible(page)
        open_tab(page, "Charts")
        expect(page.get_by_role("img", name="HP over time")).to_be_visible()
        open_tab(page, "Verify")
        expect(page.get_by_role("heading", name="Sound", exact=True)).to_be_visible()

    form = gm.new_fight()
    enter(form.form, {"Name of the fight": "The mill"})
    for side in "Red", "Blue":
        if region(gm.page, side).count():
            form.add(side, "Bandit")
    form.open()
    press(gm.page, "Start the fight")
    for page in phones:
        expect(page.get_by_role("heading", name="The mill", level=1)).to_be_visible()
        assert_accessible(page)


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.title)
def test_a_table_plays_an_evening_and_no_secret_leaks(
    game: Game, visit: Visit, service: Service, api: httpx.Client, tmp_path: Path
):
    gm = CampaignPage.create(visit(f"#token={service.key}"), "The North", game.title)
    gm.upload(write_roster(game, tmp_path / "roster.csv"))
    tokens = {name: gm.invite(player, name).partition("#token=")[2] for name, player in PLAYERS.items()}

    with Wiretap(service.port) as red_tap, Wiretap(service.port) as blue_tap:
        taps = {"Astrid": red_tap, "Björn": blue_tap}
        phones = {name: visit(f"{taps[name].url}/#token={tokens[name]}", phone=True) for name in taps}
        red, blue = phones.values()
        before_the_fight(gm, red, blue)
        if game.bluff != game.attack:
            bluff(gm.page, phones, game)
        play_to_the_end(gm.page, phones, game)
        undo_and_redo(gm.page, blue)
        dispute_the_first_round(gm.page, blue)
        play_to_the_end(gm.page, phones, game)
        after_the_fight(gm, [red, blue])
        heard = {"astrid": red_tap.heard, "bjorn": blue_tap.heard}

    for (name, owner), other in zip(
        [("Astrid", "astrid"), ("Björn", "bjorn")], ["bjorn", "astrid"], strict=True
    ):
        exact_hp = rf'"name":"{name}"[^{{}}]*"hp":\d'
        for secret in f"secret_of_{owner}", exact_hp, rf'"type":"declared"[^}}]*"combatant":"{owner}"':
            assert re.search(secret, heard[owner]), f"the tap would miss {secret}"
            assert not re.search(secret, heard[other])
        for secret in tokens[name], service.key, LURKER, "lurker", PLOT:
            assert secret not in heard[other]
    only_astrids = ["a whisper of astrid"]
    if game.bluff != game.attack:
        only_astrids.append(f'"maneuvers":[{{"type":"{game.bluff.lower()}"')
    for secret in only_astrids:
        assert secret in heard["astrid"]
        assert secret not in heard["bjorn"]
