"""The Review tab as its users meet it."""

from playwright.sync_api import Locator, Page, expect

from tests.support.page.basics import answer, button, fighter, press


def contest(page: Page, name: str | None = None) -> Locator:
    """The cards of the contests that stand, or of those such as "Astrid against Björn"."""
    cards = page.locator(".round > .phase")
    return cards.get_by_role("article", name=name)


def fighter_then(page: Page, name: str) -> Locator:
    """A fighter's card at the moment on show."""
    return fighter(page.get_by_role("group", name="At that moment"), name)


def look_through(page: Page, seat: str) -> None:
    page.get_by_label("As seen by").select_option(label=seat)


def scrub_to(page: Page, seq: int) -> None:
    page.get_by_role("slider", name="Timeline").fill(str(seq))


def dispute(card: Locator, note: str) -> None:
    """Dispute the contest on this card."""
    press(card, "Dispute")
    answer(card.page, "Dispute", "Raise the dispute", {"What is wrong?": note})


def begin_ruling(page: Page, verdict: str) -> Locator:
    """Choose "It stands", "Upheld", "Correct a fighter" or "Undo it" for the oldest open dispute.

    Returns the dialog, whose button is "Rule".
    """
    button(page, "Rule on it").first.click()
    dialog = page.get_by_role("dialog", name="Rule on the dispute")
    dialog.get_by_role("radio", name=verdict).check()
    return dialog


def suppose(page: Page, kind: str, subject: str | None = None) -> Locator:
    """Add a change to the open what-if, such as "Other dice". `subject` is a part of its name in the menu."""
    dialog = page.get_by_role("dialog", name="What if")
    press(dialog, kind)
    change = dialog.get_by_role("listitem", name=kind).last
    if subject:
        menu = change.get_by_role("combobox").first
        menu.select_option(menu.get_by_role("option", name=subject).first.get_attribute("value"))
    return change


def preview(page: Page) -> Locator:
    """Preview the open what-if, and return the dialog."""
    dialog = page.get_by_role("dialog", name="What if")
    press(dialog, "Preview")
    expect(dialog.get_by_role("group", name="Preview")).to_be_visible()
    return dialog
