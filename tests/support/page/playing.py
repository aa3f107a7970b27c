"""The Play tab as its users meet it."""

from playwright.sync_api import Locator, Page, expect

from tests.support.page.basics import Json, button, fighter, press


def region(page: Page, name: str) -> Locator:
    """One of "Just now", "Story", "Dice", "Fighters" and "Declared"."""
    return page.get_by_role("region", name=name, exact=True)


def choose(page: Page, name: str, *maneuvers: str) -> Locator:
    """Open a fighter's form if it is folded, and press these maneuvers. Returns the form."""
    form = page.get_by_role("form", name=f"Declare for {name}", exact=True)
    folded = button(page, f"Choose for {name}")
    expect(form.or_(folded)).to_be_visible()
    if folded.count():
        folded.click()
    for maneuver in maneuvers:
        if not button(form, maneuver).count():
            form.get_by_role("button", expanded=False).click()
        press(form, maneuver)
    return form


def declare(page: Page, name: str, *maneuvers: str) -> None:
    press(choose(page, name, *maneuvers), "Declare" if maneuvers else "Declare nothing")


def enter_faces(page: Page, roll: str, *faces: int) -> None:
    """Answer a prompt for table dice, such as "Roll attack for Astrid"."""
    form = page.get_by_role("form", name=roll, exact=True)
    for number, face in enumerate(faces, 1):
        form.get_by_label(f"Die {number},").fill(str(face))
    press(form, "Enter")


def fill_roll_box(
    page: Page, expression: str, kind: str = "Plain", fields: dict[str, str] | None = None
) -> Locator:
    """Fill in the roll box, and return its form. A menu's choice is given by its label."""
    form = page.get_by_role("form", name="Roll dice")
    form.get_by_label("Dice to roll").fill(expression)
    if not form.get_by_role("radio", name=kind).is_visible():
        form.locator("summary").click()
    form.get_by_role("radio", name=kind).check()
    for label, value in (fields or {}).items():
        control = form.get_by_label(label, exact=True)
        if control.evaluate("control => control.tagName") == "SELECT":
            control.select_option(label=value)
        else:
            control.fill(value)
    return form


def open_fighter(page: Page, name: str, onward: str | None = None) -> Locator:
    """Press a fighter's card, and then one of his dialog's buttons, such as "Correct". Returns the dialog."""
    press(fighter(page, name), name)
    if onward:
        press(page.get_by_role("dialog"), onward)
    return page.get_by_role("dialog")


def notice(page: Page) -> Locator:
    return page.locator("#notices")


def foes(count: int, **entrant: object) -> list[Json]:
    """Bandit 1, Bandit 2 and so on, on the side Blue."""
    bandit = {"side": "Blue", "preset": "bandit"} | entrant
    return [bandit | {"id": f"b{number}", "name": f"Bandit {number}"} for number in range(1, count + 1)]
