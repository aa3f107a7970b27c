"""Sides, skills and weapons match however they are typed, and names are tidied."""

import pytest
from msgspec.structs import replace

from events.log.commands import Open
from events.log.play import Enrolled, Rolled, Shown
from events.log.values import Origin
from events.names import one_line, spelled_as
from events.refusal import Malformed
from projections.audit.event_index import EventIndex
from projections.audit.story import lines
from projections.state.fold import fold
from rules.commands.roster import survivors
from rules.dice.keyed import KeyedDice
from rules.engine.decide import decide
from rules.engine.emitter import CommandMetadata
from tests.support.combat import Combat, attack, ok, refused
from tests.support.fight import Fight, do

GAMES = pytest.mark.parametrize("game", ["malleus", "rogues"])


def knight(id, side, **more):
    return {"id": id, "side": side, "preset": "knight", **more}


def duel(game="malleus", start=True, **sheet):
    return Fight(game, [knight("a", "red", sheet=sheet), knight("b", "blue")], dice="server", start=start)


def stored_with(fight, **fields):
    """Refold the fight as if `b` had been stored with these fields."""
    fight.events = [
        replace(it, **fields) if isinstance(it, Enrolled | Shown) and it.combatant == "b" else it
        for it in fight.events
    ]
    fight.combat = fold(fight.events)


@pytest.mark.parametrize(
    ("typed", "known", "meant"),
    [
        ("party\u00a0", ["Party"], "Party"),
        ("ДРУЖИНА", ["дружина"], "дружина"),
        ("Ro\u0308vare", ["rövare"], "rövare"),
        ("party", ["Party", "party"], "party"),
        (" New\r\nside ", ["Party"], "New side"),
    ],
)
def test_a_name_is_spelled_as_the_one_it_matches(typed, known, meant):
    assert spelled_as(typed, known) == meant


@pytest.mark.parametrize("blank", [" ", "\t\n", "\u3000", "\u200b "])
def test_any_kind_of_space_is_blank(blank):
    assert one_line(blank) == ""


@GAMES
def test_a_side_is_shown_as_first_typed_on_every_route(api, game):
    combat = Combat(api, [knight("a", "Party"), knight("b", "party "), knight("c", " Foes")], game)
    ok(combat.post("combatants", **knight("d", "FOES")))
    ok(combat.correct("c", side="PARTY"))
    assert [it["side"] for it in combat.state()["combatants"]] == ["Party", "Party", "Party", "Foes"]
    following = ok(combat.post("next", combatants=[knight("e", "party"), knight("f", "X"), knight("g", "x")]))
    assert {it["side"] for it in following["state"]["combatants"]} == {"Party", "Foes", "X"}
    assert ok(combat.post("close", winner=" party"))["state"]["winner"] == "Party"


def test_a_stored_fight_keeps_two_sides_that_differ_in_case():
    fight = duel(start=False)
    stored_with(fight, side="Red")
    fight.send("start")
    fight.send("join", combatant=knight("c", "Red"))
    fight.send("join", combatant=knight("d", "RED"))
    assert [it.side for it in fight.play.fighters.values()] == ["red", "Red", "Red", "red"]
    assert fight.play.status == "running"


def test_a_blank_name_is_no_name(api):
    combat = Combat(api, [knight("a", "red", name=" "), knight("b", "blue", name="Old\nTom ")], name="  ")
    state = combat.state()
    assert [state["name"], *(it["name"] for it in state["combatants"])] == ["Combat", "Knight", "Old Tom"]
    refused(combat.correct("b", name=" "), 422, "nothing_to_change")
    assert refused(combat.correct("b", side=" "), 400)["field"] == "side"
    assert refused(combat.post("combatants", name=" ", side="red"), 400)["field"] == "name"
    assert refused(combat.post("seats", name=" "), 400)["field"] == "name"
    assert refused(api.post("/v1/keys", json={"name": " ", "scope": "read"}), 400)["field"] == "name"
    named = Combat(api, name="Ford")
    assert [ok(named.post(route, name=" "))["state"]["name"] for route in ("fork", "next")] == ["Ford"] * 2


def test_a_blank_side_is_refused_by_its_place():
    with pytest.raises(Malformed) as refusal:
        Fight("rogues", [knight("a", "red"), knight("b", " ")])
    assert refusal.value.field == "combatants[1].side"


def test_a_line_break_in_a_stored_name_reaches_no_sentence():
    fight = duel()
    stored_with(fight, name="Old\nTom", side="the\u2028rest")
    fight.phase(a=[do("attack", "b")], b=[do("attack", "a")])
    told = [line.text for line in lines(EventIndex(fight.events), fight.events)]
    assert "Old Tom appears, fighting for the rest." in told
    assert all(len(text.splitlines()) == 1 for text in told)


@GAMES
def test_a_skill_overrides_the_presets_however_it_is_typed(game):
    sheet = duel(game, skills={" SWORD": 9, "Cooking ": 4, "cooking": 5})["a"].sheet
    assert (sheet.skills["sword"], sheet.level("Sword"), sheet.skills["Cooking"]) == (9, 9, 5)
    assert len(sheet.skills) == len(duel(game)["a"].sheet.skills) + 1


@GAMES
def test_weapons_match_in_a_sheet(game):
    own = {"id": "Fang ", "skill": "sword", "damage": "1d6"}
    sheet = duel(game, weapons=[" Dagger", own], main_hand="FANG", off_hand="dagger ")["a"].sheet
    assert (sheet.main_hand, sheet.off_hand) == ("Fang", "dagger")


def test_weapons_match_in_a_declaration_a_dry_run_odds_and_a_what_if(api):
    combat, blow = Combat(api), attack("bjorn", weapon=" SWORD ")
    body = {"combatant": "astrid", "maneuvers": blow}
    asked = body | {"prompt": combat.prompt("astrid")}
    assert ok(combat.request("POST", "declarations", json=asked, params={"dry_run": "true"}))["cost"] == 1
    guess = {"bjorn": {"maneuvers": [do("parry", "astrid", weapon="Shield")]}}
    assert ok(combat.post("odds", **body, assume=guess))["attacks"][0]["weapon"] == "sword"
    ok(combat.declare("astrid", blow))
    assert combat.fighter("astrid")["declaration"]["maneuvers"][0]["weapon"] == "sword"
    ok(combat.declare("bjorn", attack("astrid")))
    assert ok(combat.post("what-if", round=1, declarations=[body | {"phase": 1}]))["same"]


def test_a_rogue_draws_a_weapon_however_it_is_typed():
    fight = Fight("rogues", [knight("a", "red"), knight("b", "blue")])
    fight.phase({"a initiative": [6, 6], "b initiative": [1, 1]}, a=[], b=[])
    fight.declare("a", do("draw", weapon="Dagger "))
    assert fight["a"].main_hand == "dagger"


@pytest.mark.parametrize(
    ("maneuver", "base"),
    [
        (do("use_skill", skill="Strength "), 17),
        (do("use_skill", skill="wits"), 3),
        (do("use_skill", skill="LEADERSHIP"), 12),
        (do("use_skill", skill="cooking"), 0),
        (do("dodge", "b", skill="DANCE"), 11),
    ],
)
def test_a_check_is_against_the_skill_or_attribute_that_was_meant(maneuver, base):
    fight = duel(strength=17, wits=3, skills={"Leadership": 12, "Dance": 11})
    fight.phase(a=[maneuver], b=[do("attack", "a") if maneuver["type"] == "dodge" else do("run")])
    assert next(roll.base for roll in fight.all(Rolled) if roll.combatant == "a") == base


def test_a_talent_is_tied_to_its_skill_in_any_case():
    fight = duel(skills={"sword": 10}, talents=[{"id": "fury", "tied_to": "Sword", "bonus": 3}])
    rolls = fight.phase(a=[do("attack", "b"), do("use_talent", talent="Fury")], b=[do("run")])
    assert rolls["a attack b"] == 13


def test_a_fight_that_follows_a_stored_one_keeps_both_its_sides():
    fight = duel(start=False)
    stored_with(fight, side="Red")
    after = Origin("0" * 20, fight.combat.seq, "")
    opening = Open(id="1" * 20, encounter=survivors(fight.combat), commitment="", after=after)
    following = decide(None, opening, KeyedDice({}), CommandMetadata("gm", "")).combat
    assert [it.side for it in following.play.fighters.values()] == ["red", "Red"]


@GAMES
def test_a_skill_typed_in_two_spellings_verifies(api, game):
    skills = {"zither": 12, "Zither": 5, "sword ": 7, "SWORD": 8}
    combat = Combat(api, [knight("a", "red", sheet={"skills": skills}), knight("b", "blue")], game)
    ok(combat.correct("b", sheet={"skills": skills}))
    ok(combat.post("close"))
    export = combat.get("export").content
    ok(api.post("/v1/erasures", json={"combat": combat.id}))
    ok(api.post("/v1/imports", content=export))  # an import verifies


@GAMES
def test_the_next_fight_keeps_both_spellings_of_a_stored_skill(game):
    fight = duel(game, start=False)
    sheet = replace(fight["b"].sheet, skills={"Axe": 5, "axe": 12})
    fight.events = [
        replace(it, sheet=sheet) if isinstance(it, Enrolled) and it.combatant == "b" else it
        for it in fight.events
    ]
    after = Origin("0" * 20, 1, "")
    opening = Open(id="1" * 20, encounter=survivors(fold(fight.events)), commitment="", after=after)
    following = decide(None, opening, KeyedDice({}), CommandMetadata("gm", "")).combat
    assert following.play.fighters["b"].sheet.skills == {"Axe": 5, "axe": 12}


def test_a_skill_that_is_removed_and_set_in_another_spelling_is_kept():
    fight = duel(start=False)
    fight.correct("b", sheet={"skills": {"riding": 5}})
    fight.correct("b", sheet={"skills": {"riding": None, "Riding": 9}})
    assert fight["b"].sheet.skills["riding"] == 9
