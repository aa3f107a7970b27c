"""Null in a sheet, fixed damage, the 0 on a d10, warnings and suggestions."""

import pytest

from events.log.play import Hurt
from events.refusal import Malformed
from rules.commands.typed_input.warnings import missing_skills
from rules.engine.plug_in.game import ruleset_of
from tests.support.combat import Combat, attack, ok, refused
from tests.support.fight import Fight, do
from tests.support.games import GAMES as GAME_NAMES

GAMES = pytest.mark.parametrize("game", GAME_NAMES)
FLAIL = {"weapons": [{"id": "flail", "skill": "flails", "damage": "1d6"}], "main_hand": "flail"}


def pair(**sheet):
    return [
        {"id": "a", "side": "red", "preset": "knight", "sheet": sheet},
        {"id": "b", "side": "blue", "preset": "knight"},
    ]


def warned(answer):
    return [(it["code"], it["combatant"]) for it in answer.get("warnings", [])]


def test_null_removes_a_key_at_any_depth():
    weapon = {"id": "sword", "skill": "sword", "damage": "2d6", "attack": None}
    fight = Fight("rogues", pair(skills={"Knife": None, "never": None}, weapons=[weapon]), light="dim")
    fight.correct("a", sheet={"armour": {"torso": None}, "shield": None, "skills": {"unarmed": None}})
    fight.send("correct", reason="Dawn", options={"light": None})
    sheet = fight["a"].sheet
    assert (sheet.skills, sheet.shield, sheet.weapons[0].attack) == ({"sword": 6}, None, 0)
    assert set(sheet.armour) == set(fight["b"].sheet.armour) - {"torso"}
    assert fight.play.options.light == "normal"


@pytest.mark.parametrize("field", ["hp", "armor"])
def test_null_for_a_required_or_unknown_field_is_refused(field):
    with pytest.raises(Malformed) as refusal:
        Fight("malleus", pair(**{field: None}))
    assert refusal.value.field == f"combatants[0].sheet.{field}"


@GAMES
@pytest.mark.parametrize(
    "change",
    [
        {"heal": 3},
        {"side": "RED"},
        {"name": "Knight"},
        {"sheet": {"skills": {}}},
        {"sheet": {"skills": {"x": None}}},
    ],
)
def test_a_correction_that_changes_nothing_says_so(api, game, change):
    combat = Combat(api, pair(), game)
    answer = ok(combat.correct("a", **change))
    assert warned(answer) == [("nothing_to_change", "a")]
    assert [it["type"] for it in answer["events"]] == ["commanded", "corrected"]
    assert "warnings" not in ok(combat.correct("a", **change, damage=5))


def test_options_that_stay_the_same_are_warned_of(api):
    answer = ok(Combat(api).post("corrections", options={"sheets": "secret"}, reason="Again"))
    assert warned(answer) == [("nothing_to_change", None)]


@GAMES
def test_a_missing_skill_is_warned_of_wherever_a_sheet_is_typed(api, game):
    expected = [("missing_skill", "a")]
    combat = Combat(api, pair(**FLAIL), game)
    assert warned(combat.opened) == warned(ok(combat.post("next"))) == expected
    assert "`flails`" in combat.opened["warnings"][0]["detail"]
    assert warned(ok(combat.post("what-if", round=1, sheets=[{"combatant": "b", "sheet": FLAIL}]))) == [
        ("missing_skill", "b")
    ]
    assert warned(ok(combat.correct("a", sheet={"skills": {"FLAILS": 3}}))) == []
    first, again = (ok(combat.post("combatants", key="k", **pair(**FLAIL)[0] | {"id": "c"})) for _ in "12")
    assert (warned(first), first["warnings"]) == ([("missing_skill", "c")], again["warnings"])
    duel = {
        "ruleset": game,
        "attacker": {"preset": "knight", "sheet": FLAIL},
        "defender": {"preset": "knight"},
    }
    assert warned(ok(api.post("/v1/odds", json=duel))) == [("missing_skill", "attacker")]
    job = {"encounter": {"ruleset": game, "combatants": pair(**FLAIL)}, "runs": 1}
    for _ in "12":
        assert (
            warned(ok(api.post("/v1/simulations", json=job, headers={"Idempotency-Key": game}))) == expected
        )


@GAMES
def test_no_preset_draws_a_warning(game):
    entrants = [{"side": "red", "preset": id} for id in ruleset_of(game).presets.fighters]
    fighters = Fight(game, entrants, start=False).play.fighters.values()
    assert [warning for fighter in fighters for warning in missing_skills(fighter)] == []


@pytest.mark.parametrize(
    ("damage", "face", "dice", "rolled"), [(7, 5, {}, 7), ("7", 10, {"a damage b": [1, 2, 3]}, 13)]
)
def test_fixed_damage_rolls_only_the_dice_that_a_critical_adds(damage, face, dice, rolled):
    sheet = {"skills": {"sword": 10}, "weapons": [{"id": "sword", "skill": "sword", "damage": damage}]}
    entrants = pair(**sheet)
    entrants[1]["sheet"] = {"stability": 100}
    fight = Fight("malleus", entrants)
    fight.phase({"a attack b": face, **dice}, a=[do("attack", "b")], b=[do("run")])
    assert [hurt.rolled for hurt in fight.all(Hurt)] == [rolled]


def test_a_spell_may_do_fixed_damage():
    spell = {"id": "spark", "skill": "fire", "phases": 1, "damage": 12}
    fight = Fight("malleus", pair(skills={"fire": 10}, spells=[spell]))
    fight.phase({"a spell b": 5}, a=[do("cast", "b", spell="Spark")], b=[do("run")])
    assert [(hurt.rolled, hurt.rolls) for hurt in fight.all(Hurt)] == [(12, ())]


def test_odds_tell_the_fixed_damage_of_each_hand(api):
    weapons = [{"id": id, "skill": "sword", "damage": damage} for id, damage in (("sword", 4), ("pin", 2))]
    sheet = {"weapons": weapons, "off_hand": "pin", "shield": False, "skills": {"two_weapons": 15}}
    maneuvers = [*attack("defender"), do("off_hand_attack", "defender")]
    attacker = {"preset": "knight", "sheet": sheet, "maneuvers": maneuvers}
    defender = {"preset": "knight", "sheet": {"armour": 0}, "maneuvers": [do("run")]}
    odds = ok(api.post("/v1/odds", json={"ruleset": "malleus", "attacker": attacker, "defender": defender}))
    assert {it["weapon"]: it["damage"][1]["amount"] for it in odds["attacks"]} == {"sword": 4, "pin": 2}


def test_the_zero_on_a_d10_is_ten_when_entered_supposed_or_amended(api):
    entrants = pair(skills={"sword": 10}, weapons=[{"id": "sword", "skill": "sword", "damage": "d10+d6"}])
    entrants[1]["sheet"] = {"stability": 100}
    combat = Combat(api, entrants, dice="table")
    ok(combat.declare("a", attack("b")))
    ok(combat.declare("b", [do("run")]))
    ok(combat.post("rolls", prompt=combat.prompt("a"), faces=[5]))
    assert refused(combat.post("rolls", prompt=combat.prompt("a"), faces=[1, 0]), 422)["field"] == "faces[1]"

    def damage_roll(answer):
        return next(it for it in answer["events"] if it["type"] == "rolled" and it["purpose"] == "damage")

    roll = damage_roll(ok(combat.post("rolls", prompt=combat.prompt("a"), faces=[0, 1])))
    assert roll["faces"] == [10, 1]
    refused(combat.post("amendments", roll=roll["seq"], faces=[0, 1]), 422, "nothing_to_change")
    assert ok(combat.post("what-if", round=1, faces=[{"roll": roll["seq"], "faces": [0, 1]}]))["same"]
    assert damage_roll(ok(combat.post("amendments", roll=roll["seq"], faces=[0, 2])))["faces"] == [10, 2]


@pytest.mark.parametrize(
    ("game", "maneuver", "field", "meant"),
    [
        ("malleus", do("atack", "b"), "type", "attack"),
        ("rogues", do("Attack", "b"), "type", "attack"),
        ("malleus", do("attack", "b", wepon="sword"), "wepon", "weapon"),
        ("malleus", do("attack", "b", skil="sword"), "skil", None),  # only other maneuvers have a `skill`
        ("rogues", do("attack", "b", situation={"from": "behnd"}), "situation.from", "behind"),
    ],
)
def test_a_suggestion_for_a_maneuver_is_valid_at_that_place(game, maneuver, field, meant):
    with pytest.raises(Malformed) as refusal:
        Fight(game, pair()).declare("a", maneuver)
    assert refusal.value.field == f"items[0].maneuvers[0].{field}"
    assert f"Did you mean `{meant}`?" in refusal.value.detail if meant else "mean" not in refusal.value.detail


@pytest.mark.parametrize(
    ("sheet", "meant"),
    [
        ({"weapons": [{"id": "sword", "skill": "sword", "damage": "1", "page": 12}]}, None),
        ({"name": "Fang"}, None),
        ({"armour": {"torzo": 1}}, "torso"),
        ({"Dexterity": 1}, "dexterity"),
        ({"size": "smal"}, "small"),
    ],
)
def test_a_suggestion_for_a_sheet_is_near_or_absent(sheet, meant):
    with pytest.raises(Malformed) as refusal:
        Fight("rogues", pair(**sheet))
    assert f"Did you mean `{meant}`?" in refusal.value.detail if meant else "mean" not in refusal.value.detail
