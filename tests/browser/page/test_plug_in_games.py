"""Games that the page has never heard of are set up and played in it."""

import pytest
from playwright.sync_api import expect

from tests.support.combat import ok
from tests.support.page.basics import open_tab, press
from tests.support.page.playing import declare, region
from tests.support.page.setting_up import NewFight, enter, unfold
from tests.support.plug_ins import SKIRMISH, environment_with
from tests.support.service import Service


@pytest.fixture(scope="module")
def service(tmp_path_factory, redis_url):
    folder = tmp_path_factory.mktemp("plugged")
    env = environment_with(folder, {**SKIRMISH, "bare": "variants:bare"})
    with Service(folder / "data", env=env, redis_url=redis_url) as running:
        yield running


def start(page):
    open_tab(page, "Play")
    press(page, "Start the fight")


def test_a_game_with_no_words_for_its_forms_is_set_up_and_played_against_a_bot(visit, service, api):
    page = visit(f"#token={service.key}&view=new")
    form = NewFight(page, "Skirmish")
    unfold(page, "Options and house rules")
    enter(page, {"Guard bonus": "5"})
    form.add("Party", "Blank sheet", {"Name": "Ada", "HP": "70", "Damage die": "12"})
    form.add("Foes", "Cutpurse", {"Played by": "A sensible bot"})
    state = ok(api.get(f"/v1/combats/{form.open()}"))
    assert state["options"]["guard_bonus"] == 5
    sheet = {"hp": 70, "skill": 0, "defence": 8, "armour": 0, "damage_die": 12}
    assert state["combatants"][0]["sheet"] == sheet

    start(page)
    declare(page, "Ada", "Guard")
    expect(page.get_by_role("heading", name="Round 2").first).to_be_visible()
    expect(region(page, "Fighters")).to_contain_text("Poised", ignore_case=True)
    declare(page, "Ada", "Strike")
    open_tab(page, "Review")
    expect(page.get_by_role("article", name="Ada against Cutpurse")).to_contain_text(
        "poise", ignore_case=True
    )


def test_a_game_without_sheets_or_presets_is_played(visit, service):
    page = visit(f"#token={service.key}&view=new")
    form = NewFight(page, "Bare")
    form.add("Party", "Blank sheet", {"Name": "Ada"})
    form.add("Foes", "Blank sheet", {"Name": "Grub"})
    form.open()
    start(page)
    for name in "Ada", "Grub":
        declare(page, name, "Stare")
    expect(page.get_by_role("heading", name="Round 2").first).to_be_visible()
