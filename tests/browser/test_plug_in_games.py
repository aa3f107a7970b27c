"""Games that the page has never heard of are set up, played and audited in it."""

import pytest
from playwright.sync_api import expect

from tests.support.plug_ins import SKIRMISH, environment_with
from tests.support.service import Service
from tests.support.table_page import fighter, heading, picker, press


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugged")
    env = environment_with(folder, {**SKIRMISH, "bare": "variants:bare"})
    with Service(folder / "data", env=env) as running:
        yield running


def new_fight(page, title):
    """The rows of the form's fighters."""
    page.get_by_role("link", name="New fight", exact=True).click()
    page.get_by_role("radio", name=title).check()
    return page.get_by_role("list", name="Fighters").get_by_role("listitem")


def test_the_example_is_played_against_a_bot(visit, service):
    page = visit(f"#token={service.key}")
    rows = new_fight(page, "Skirmish")
    rows.first.get_by_label("Preset").select_option("sentry")
    rows.last.get_by_label("Preset").select_option("cutpurse")
    rows.last.get_by_label("Played by").select_option("sensible")
    press(page, "Open the fight", "Start the fight")
    press(picker(page, "Sentry"), "Guard", "Declare")
    expect(heading(page, "Round 2")).to_be_visible()
    expect(fighter(page, "Sentry")).to_contain_text("Poised", ignore_case=True)
    press(picker(page, "Sentry"), "Strike", "Declare")
    expect(page.get_by_role("article", name="Sentry → Cutpurse")).to_contain_text("poise")


def test_a_game_without_presets_is_played(visit, service):
    page = visit(f"#token={service.key}")
    rows = new_fight(page, "Bare")
    rows.first.get_by_label("Name", exact=True).fill("Ada")
    rows.last.get_by_label("Name", exact=True).fill("Grub")
    press(page, "Open the fight", "Start the fight")
    for name in "Ada", "Grub":
        press(picker(page, name), "Stare", "Declare")
    expect(heading(page, "Round 2")).to_be_visible()
