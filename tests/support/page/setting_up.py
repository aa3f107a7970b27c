"""The screen for a new fight, and the editors of sheets and options."""

import re

from playwright.sync_api import Locator, Page

from tests.support.page.basics import button, press

Fields = dict[str, str | bool]


def enter(within: Page | Locator, fields: Fields) -> None:
    """Set controls by their labels. A menu's value is given as it reads."""
    for label, value in fields.items():
        control = within.get_by_label(label, exact=True).locator("visible=true").first
        if isinstance(value, bool):
            control.set_checked(value)
        elif control.evaluate("control => control.tagName") == "SELECT":
            control.select_option(label=value)
        else:
            control.fill(value)


def unfold(within: Page | Locator, summary: str) -> None:
    """Open the first fold whose summary starts with these words."""
    folds = within.locator("summary:visible").filter(has_text=re.compile(f"^{re.escape(summary)}"))
    folds.first.click()


def pick(within: Locator, source: str) -> None:
    """Choose what a fighter starts from. The campaign's own come before presets of the same name."""
    within.get_by_role("button", name=re.compile(f"^{re.escape(source)}")).first.click()


def section(within: Page | Locator, name: str) -> Locator:
    return within.get_by_role("group", name=name, exact=True)


def add_entry(within: Page | Locator, table: str, name: str, figure: int) -> None:
    """Add a skill, a stat or the like to the table with this heading."""
    section(within, table).get_by_role("button", name="Add a").click()
    name_box, figure_box = section(within, table).get_by_role("listitem").last.locator("input").all()
    name_box.fill(name)
    figure_box.fill(str(figure))


class NewFight:
    """The form, which the page must be showing."""

    def __init__(self, page: Page, game: str | None = None) -> None:
        self.page = page
        self.form = page.get_by_role("form", name="New fight")
        self.opener = button(page, "Open the fight")
        if game:
            page.get_by_role("radio", name=re.compile(f"^{game}")).check()  # a pattern minds the case

    def add(self, side: str, source: str, fields: Fields | None = None) -> Locator:
        """Add a fighter from a preset, the campaign or "Blank sheet", and return his row."""
        rows = self.page.get_by_role("region", name=side, exact=True).locator("> ul > li")
        press(self.page, f"Add to {side}")
        place = rows.count()
        pick(self.page.get_by_role("dialog"), source)
        enter(rows.nth(place), fields or {})
        return rows.nth(place)

    def row(self, name: str) -> Locator:
        return self.form.get_by_role("listitem", name=name, exact=True)

    def open(self) -> str:
        """Send the form, and return the fight's id."""
        self.opener.click()
        return self.opened()

    def opened(self) -> str:
        address = re.compile(r"combat=(\w+)")
        self.page.wait_for_url(address)
        return address.search(self.page.url)[1]
