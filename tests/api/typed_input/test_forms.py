"""What the service offers an editor of sheets: forms, checks, and the sheet that a correction starts from."""

from dataclasses import replace
from typing import Annotated, Literal

import pytest
from msgspec import Meta

from clashlog.game import Book, Presets, Sheet, Value
from events.log.games import game_names
from rules.engine.plug_in.game import ruleset_of
from service.forms.fields import forms_of
from tests.support.campaign import BANDIT, Campaign
from tests.support.combat import Combat, ok, refused


def by_path(fields, parent=""):
    found = {}
    for field in fields:
        path = parent + field.name
        found |= {path: field} | by_path((field.item or field).fields, f"{path}.")
    return found


@pytest.mark.parametrize("form", ["sheet", "options"])
@pytest.mark.parametrize("game", [ruleset_of(it) for it in game_names()], ids=repr)
def test_every_field_can_be_edited_and_the_books_words_all_name_something(game, form):
    fields = by_path(getattr(forms_of(game), form))
    assert [path for path, it in fields.items() if it.kind == "other" or "`" in it.hint] == []
    for path, words in getattr(game.book.forms, form).items():
        assert list(words.choices) in ([], [it.value for it in fields[path].choices])
        assert words.rule in (None, *(rule.id for rule in game.book.rules))
        assert {words.among, words.reads} <= {None, *fields}


class Retainer(Value, frozen=True):
    master: "Retainer | None" = None


class PlainSheet(Sheet, frozen=True, kw_only=True):
    max_hp: Annotated[int, Meta(gt=0, le=9, description="At most nine.")]
    die: Annotated[Literal[4, 6], Meta(title="Hit die")] = 6
    retainer: Retainer | None = None


def test_a_game_without_words_gets_a_form_from_its_types():
    book, presets = Book("Plain", "A game."), Presets("", {}, {})
    game = replace(ruleset_of("freeform"), sheet=PlainSheet, book=book, presets=presets)
    fields = by_path(forms_of(game).sheet)
    hp, die = fields["max_hp"], fields["die"]
    assert (hp.label, hp.hint, hp.required, hp.min, hp.max) == ("Max HP", "At most nine.", True, 1, 9)
    assert (die.label, die.default, [it.value for it in die.choices]) == ("Hit die", 6, [4, 6])
    assert fields["retainer.master"].kind == "other"


def checked(api, game, **sheet):
    return ok(api.post(f"/v1/rulesets/{game}/sheet-checks", json={"sheet": sheet}))


def test_each_expression_of_a_half_made_sheet_is_checked_by_itself(api):
    sword = {"roll": "1d20+@dex", "against": "@anything", "damage": "1d8+@srt", "heal": "2d"}
    check = checked(api, "freeform", stats={"dex": 2, "str": 1}, soak="1d6!", actions=[{}, sword])
    assert [it["field"] for it in check["faults"]] == ["actions[1].damage", "actions[1].heal"]
    assert "Did you mean `@str`?" in check["faults"][0]["detail"]
    assert check["dice"] == [
        {"field": "soak", "min": 1, "max": None},
        {"field": "actions[1].roll", "min": 3, "max": 22},
    ]


def test_a_sheet_with_sound_dice_is_checked_as_a_whole(api):
    sheet = {
        "dexterity": 3,
        "fitness": 3,
        "cool": 3,
        "weapons": [{"id": "a", "skill": "axe", "damage": "d66"}],
    }
    dice = [{"field": "weapons[0].damage", "min": 1, "max": 66}]
    assert checked(api, "rogues", **sheet) == {"faults": [], "dice": dice, "missing_skills": ["axe"]}
    assert [it["field"] for it in checked(api, "rogues", **sheet | {"cool": 101})["faults"]] == ["cool"]
    assert checked(api, "freeform", hp=1, stats=[], actions=[[[]], None, {"roll": {}}])["faults"]
    refused(api.post("/v1/rulesets/chess/sheet-checks", json={"sheet": {}}), 404)


def test_the_current_sheet_has_the_counters_as_they_stand(api):
    combat = Combat(api, [{"id": "astrid", "side": "red", "preset": "knight"}], ruleset="freeform")
    ok(combat.post("corrections", combatant="astrid", counters={"potions": 1}, reason="She drank one"))
    assert ok(combat.get("combatants/astrid/sheet"))["sheet"]["counters"] == {"potions": 1}
    refused(combat.get("combatants/nobody/sheet"), 404)


@pytest.mark.parametrize(
    ("counters", "expected"),
    [
        ({"bullets": 1, "bandages": None}, {"bullets": 1}),
        ({"bullets": 1}, {"bullets": 1, "bandages": 2}),
        (None, {}),
    ],
)
def test_a_counter_that_a_recruits_sheet_changes_does_not_come_back_from_the_campaign(
    api, counters, expected
):
    creature = {"id": "cop", "preset": "detective", "kind": "creature"}
    fight = Campaign(api, [creature], "freeform").fight({"from": "cop", "sheet": {"counters": counters}})
    assert fight.state()["combatants"][0]["counters"] == expected


def test_an_alias_that_a_recruit_drops_does_not_come_back_from_the_campaign(api):
    campaign = Campaign(api, [BANDIT | {"shown_as": "Shepherd"}])
    fight = campaign.fight("bandit", {"from": "bandit", "shown_as": None})
    assert [it.get("shown_as") for it in fight.state()["combatants"]] == ["Shepherd", None]
