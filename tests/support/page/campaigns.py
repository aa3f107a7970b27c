"""The lobby, a campaign's screen, and the seats of a campaign or a fight."""

import re
from pathlib import Path
from typing import Self

from playwright.sync_api import Locator, Page, expect

from tests.support.page.basics import button, open_tab, press
from tests.support.page.mishaps import Mishap
from tests.support.page.playing import region
from tests.support.page.setting_up import Fields, NewFight, enter, pick


def row(page: Page, panel: str, name: str) -> Locator:
    """A fight, a campaign, a character or a seat, in the panel with this heading."""
    return region(page, panel).get_by_role("listitem", name=name, exact=True)


def dialog(page: Page) -> Locator:
    return page.get_by_role("dialog")


def titled(page: Page, name: str) -> Locator:
    return page.get_by_role("heading", name=name, level=1, exact=True)


def signed_in_as(page: Page, role: str) -> Locator:
    return page.get_by_role("banner").get_by_text(role, exact=True)


def confirm(page: Page, verb: str, fields: Fields | None = None) -> None:
    """Fill in the open dialog and send it."""
    send(page, None, verb, fields)


def send(page: Page, mishap: Mishap | None, verb: str, fields: Fields | None = None) -> None:
    """As `confirm`, with something going wrong."""
    name = dialog(page).get_attribute("aria-label")
    enter(dialog(page), fields or {})
    (mishap.press if mishap else Locator.click)(button(dialog(page), verb))
    expect(page.get_by_role("dialog", name=name, exact=True)).to_have_count(0)


def take_link(page: Page) -> str:
    """Read the link that a dialog shows, and close that."""
    link = dialog(page).get_by_label("Link", exact=True).input_value()
    press(dialog(page), "Close")
    return link


def invite(page: Page, player: str, *fighters: str) -> str:
    """Seat a player in the campaign or the lone fight that the page shows, and return his link."""
    open_tab(page, "Table")
    press(page, "Invite a player")
    confirm(page, "Make a link", {"Player's name": player} | dict.fromkeys(fighters, True))
    return take_link(page)


def link_of(page: Page, player: str) -> str:
    open_tab(page, "Table")
    press(row(page, "Seats", player), "Show link")
    return take_link(page)


class CampaignPage:
    """A page that shows a campaign, or one of its fights."""

    def __init__(self, page: Page) -> None:
        self.page = page
        address = re.compile(r"campaign=([\w-]+)")
        page.wait_for_url(address)
        self.id = address.search(page.url)[1]

    @classmethod
    def create(cls, lobby: Page, name: str, game: str, fields: Fields | None = None) -> Self:
        press(lobby, "New campaign")
        dialog(lobby).get_by_role("radio", name=game).check()
        confirm(lobby, "Create the campaign", {"Name": name} | (fields or {}))
        return cls(lobby)

    def show(self, tab: str) -> None:
        """Open one of the campaign's own tabs, from one of its fights too."""
        if "combat=" in self.page.url:
            self.page.get_by_role("banner").get_by_role("link", name="Campaign").click()
            expect(region(self.page, "Party")).to_be_visible()
        open_tab(self.page, tab)

    def character(self, name: str) -> Locator:
        return row(self.page, "Party", name)

    def add(self, kind: str, source: str, fields: Fields | None = None) -> None:
        """Add a "character" or a "creature" from a preset or "Blank sheet"."""
        self.show("Party" if kind == "character" else "Bestiary")
        press(self.page, f"Add a {kind}")
        pick(dialog(self.page), source)
        confirm(self.page, "Add", fields)

    def choose_roster(self, file: Path) -> Locator:
        """Get as far as the preview, and return its dialog."""
        if not dialog(self.page).count():
            press(self.page, "Upload a roster")
        dialog(self.page).locator("input[type=file]").set_input_files(file)
        return dialog(self.page)

    def upload(self, file: Path) -> None:
        self.show("Party")
        self.choose_roster(file)
        confirm(self.page, "Import")

    def invite(self, player: str, *characters: str) -> str:
        self.show("Table")
        return invite(self.page, player, *characters)

    def new_fight(self) -> NewFight:
        """The form, which begins with the party. Once sent, it leads to the fight's Table tab."""
        self.show("Party")
        self.page.get_by_role("link", name="New fight").click()
        return NewFight(self.page)

    def rest(self, fields: Fields | None = None) -> None:
        self.show("Party")
        press(self.page, "Rest")
        confirm(self.page, "Rest", fields)
