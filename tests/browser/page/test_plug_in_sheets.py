"""Games that the page has never heard of get their editors too."""

import pytest

from tests.support.combat import ok
from tests.support.page.setting_up import NewFight, enter, unfold
from tests.support.plug_ins import SKIRMISH, environment_with
from tests.support.service import Service


@pytest.fixture(scope="module")
def service(tmp_path_factory, redis_url):
    folder = tmp_path_factory.mktemp("plugged")
    env = environment_with(folder, {**SKIRMISH, "bare": "variants:bare"})
    with Service(folder / "data", env=env, redis_url=redis_url) as running:
        yield running


def test_a_game_with_no_words_for_its_forms_is_set_up_and_so_is_one_with_no_sheet(visit, service, api):
    page = visit(f"#token={service.key}&view=new")
    form = NewFight(page, "Skirmish")
    unfold(page, "Options and house rules")
    enter(page, {"Guard bonus": "5"})
    form.add("Party", "Blank sheet", {"Name": "Ada", "HP": "7", "Damage die": "12"})
    state = ok(api.get(f"/v1/combats/{form.open()}"))
    assert state["options"]["guard_bonus"] == 5
    assert state["combatants"][0]["sheet"] == {
        "hp": 7,
        "skill": 0,
        "defence": 8,
        "armour": 0,
        "damage_die": 12,
    }

    page.goto("#view=new")
    form = NewFight(page, "Bare")
    form.add("Foes", "Blank sheet", {"Name": "Grub"})
    assert [it["name"] for it in ok(api.get(f"/v1/combats/{form.open()}"))["combatants"]] == ["Grub"]
