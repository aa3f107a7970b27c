"""The table page as its users meet it: controls are found by role and label, as a screen reader would."""

from collections.abc import Callable
from typing import Any

import httpx
from playwright.sync_api import Locator, Page, expect

Visit = Callable[..., Page]
Json = dict[str, Any]

DUEL = [
    {"id": "astrid", "name": "Astrid", "side": "Red", "preset": "knight"},
    {"id": "bjorn", "name": "Björn", "side": "Blue", "preset": "knight"},
]


class Arranged:
    """A started combat, arranged over HTTP so that a test can begin where its subject does."""

    def __init__(self, api: httpx.Client, ruleset: str = "malleus", **encounter: object) -> None:
        self._api = api
        opened = self._json(
            api.post("/v1/combats", json={"ruleset": ruleset, "combatants": DUEL} | encounter)
        )
        self.id, self.gm = opened["id"], f"#token={opened['gm_token']}"
        self.post("start")

    def seat(self, name: str, *combatants: str) -> str:
        """The fragment that signs the new seat in."""
        return f"#token={self.post('seats', name=name, combatants=combatants)['token']}"

    def get(self, route: str = "") -> Json:
        return self._json(self._api.get(f"/v1/combats/{self.id}/{route}".rstrip("/")))

    def post(self, route: str, **body: object) -> Json:
        return self._json(self._api.post(f"/v1/combats/{self.id}/{route}", json=body))

    def declare(self, combatant: str, *maneuvers: Json) -> None:
        self.post("declarations", combatant=combatant, prompt=self._prompt(combatant), maneuvers=maneuvers)

    def roll(self, combatant: str, *faces: int) -> None:
        self.post("rolls", prompt=self._prompt(combatant), faces=faces)

    def exchange(self) -> None:
        self.declare("astrid", {"type": "attack", "target": "bjorn"})
        self.declare("bjorn", {"type": "attack", "target": "astrid"})

    def events(self, kind: str) -> list[Json]:
        return [event for event in self.get("events?limit=1000")["items"] if event["type"] == kind]

    def _prompt(self, combatant: str) -> str:
        return next(prompt["id"] for prompt in self.get()["prompts"] if prompt["combatant"] == combatant)

    @staticmethod
    def _json(response: httpx.Response) -> Json:
        assert response.is_success, response.text
        return response.json()


def wounded_duel(api: httpx.Client, **encounter: object) -> Arranged:
    """Malleus with table dice: Astrid's 12 beats Björn's 18, and 15 damage less 9 armour leaves him 24 HP."""
    fight = Arranged(api, dice="table", **encounter)
    fight.exchange()
    fight.roll("astrid", 12)
    fight.roll("bjorn", 18)
    fight.roll("astrid", 3, 3, 3, 3, 3)
    return fight


def button(within: Page | Locator, name: str) -> Locator:
    return within.get_by_role("button", name=name, exact=True)


def press(within: Page | Locator, *names: str) -> None:
    for name in names:
        button(within, name).click()


def open_tab(page: Page, name: str) -> None:
    page.get_by_role("navigation").get_by_role("link", name=name).click()


def answer(page: Page, heading: str, verb: str, fields: dict[str, str] | None = None) -> None:
    """Fill in the dialog with this heading, and send it."""
    dialog = page.get_by_role("dialog", name=heading)
    for label, value in (fields or {}).items():
        control = dialog.get_by_label(label, exact=True)
        if control.evaluate("control => control.tagName") == "SELECT":
            control.select_option(value)
        else:
            control.fill(value)
    press(dialog, verb)
    expect(dialog).to_have_count(0)


def picker(page: Page, name: str) -> Locator:
    return page.get_by_role("form", name=f"Declare for {name}")


def fighter(within: Page | Locator, name: str) -> Locator:
    return within.get_by_role("listitem", name=name, exact=True)


def heading(page: Page, name: str) -> Locator:
    """The large one, which tells where the fight stands."""
    return page.locator(".standing").get_by_role("heading", name=name)
