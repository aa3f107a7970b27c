"""Effects and notes over HTTP: who may give them, who sees them, and how they are played again."""

import pytest

from tests.support.combat import ok, refused
from tests.support.duel import Duel


@pytest.fixture
def duel(api):
    return Duel(api)


def effects(duel, who, token=None):
    return [(it["id"], it["name"], it["rounds_left"]) for it in duel.fighter(who, token)["effects"]]


def told(duel, token=None):
    round = ok(duel.get("rounds/1", token))
    return [line["text"] for phase in round["phases"] for line in phase["lines"]]


def test_an_effect_is_put_on_once_taken_off_and_brought_back(duel):
    body = {"combatant": "bjorn", "name": "<b>Häxeld</b>", "rounds": 2}
    first, again = (ok(duel.post("effects", key="once", **body)) for _ in range(2))
    id = first["events"][1]["id"]
    assert (again, effects(duel, "bjorn", duel.red["token"])) == (first, [(id, "<b>Häxeld</b>", 2)])
    ok(duel.request("DELETE", f"effects/{id}"))
    refused(duel.request("DELETE", f"effects/{id}"), 404, "unknown_effect")
    ok(duel.post("undo"))
    assert effects(duel, "bjorn") == [(id, "<b>Häxeld</b>", 2)]


def test_they_are_the_game_masters(duel):
    token = duel.red["token"]
    refused(duel.post("effects", token, combatant="astrid", name="blessed", modifier=5), 403)
    refused(duel.request("DELETE", "effects/e1", token), 403)
    refused(duel.post("notes", token, text="I win."), 403)


def test_an_effect_cannot_come_between_the_dice_of_a_phase_but_a_note_can(duel):
    duel.lock()
    refused(duel.post("effects", combatant="astrid", name="blessed", modifier=5), 409, "phase_locked")
    ok(duel.post("notes", text="Steel rings."))


def test_a_secret_note_is_in_the_game_masters_story_alone(duel):
    ok(duel.post("notes", text="The bridge sways."))
    ok(duel.post("notes", text="It will fall in round 3.", secret=True))
    token = duel.red["token"]
    assert told(duel, token) == ["The game master notes: “The bridge sways.”"]
    assert told(duel)[-1] == "The game master notes in secret: “It will fall in round 3.”"
    assert "will fall" not in duel.get("export", token).text + duel.get("events", token).text


@pytest.mark.parametrize("text", ["", " \n", "x" * 2001])
def test_a_note_needs_a_text_of_some_sense(duel, text):
    assert refused(duel.post("notes", text=text), 400)["field"] == "text"


def test_a_what_if_plays_effects_and_notes_again(duel):
    ok(duel.post("effects", combatant="astrid", name="blessed", modifier=5, id="blessing"))
    ok(duel.post("effects", combatant="bjorn", name="burning", rounds=1, each_round={"damage": "1d6"}))
    duel.phase(astrid=14, damage=(6, 5))
    ok(duel.post("notes", text="The light fades."))
    ok(duel.request("DELETE", "effects/blessing"))
    duel.phase()
    burn = duel.roll("bjorn", 4)
    assert (duel.hp(), duel.what_if()["same"]) == ((30, 17), True)

    change = {"faces": [{"roll": burn, "faces": [1]}]}
    duel.what_if(**change, apply="replay", seq=duel.what_if(**change)["seq"])
    assert (duel.hp(), effects(duel, "astrid"), effects(duel, "bjorn")) == ((30, 20), [], [])
    assert "The game master notes: “The light fades.”" in told(duel)


def test_a_mistyped_burn_can_be_amended(duel):
    ok(duel.post("effects", combatant="bjorn", name="burning", each_round={"damage": "1d6"}))
    duel.phase()
    duel.phase()
    ok(duel.post("amendments", roll=duel.roll("bjorn", 6), faces=[2], reason="It was a 2"))
    assert duel.hp() == (30, 28)


def test_a_difference_in_wounds_passes_by_temporary_hp_gained_since(duel):
    duel.phase(astrid=5, damage=(6, 5))
    ok(duel.correct("bjorn", temp_hp=7))
    change = {"sheets": [{"combatant": "bjorn", "sheet": {"armour": 0}}]}
    duel.what_if(**change, apply="difference", seq=duel.what_if(**change)["seq"])
    assert (duel.fighter("bjorn")["hp"], duel.fighter("bjorn")["temp_hp"]) == (19, 7)


def test_the_breakdown_in_a_free_rolls_answer_comes_to_its_total(duel):
    ok(duel.post("effects", combatant="astrid", name="dazzled", modifier=-2))
    roll = ok(duel.post("free-rolls", combatant="astrid", expression="d20", faces=[9], needs=8))["roll"]
    assert (roll["breakdown"], roll["total"]) == ("1d20 (9) = 9, -2 (dazzled) = 7", 7)


def test_a_purpose_that_no_roll_has_gets_a_warning(duel):
    applies_to = ["Attack", "defense", "knockdown", "Sword", "atack", "to hit"]
    answer = ok(duel.post("effects", combatant="astrid", name="blessed", modifier=1, applies_to=applies_to))
    typo, unknown = answer["warnings"]
    assert (typo["code"], typo["combatant"]) == ("unknown_purpose", "astrid")
    assert typo["detail"].endswith("Did you mean `attack`?")
    assert "The purposes are: " in unknown["detail"]
