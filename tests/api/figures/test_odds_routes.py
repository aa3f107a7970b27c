from fractions import Fraction

import pytest

from tests.support.combat import DUEL, Combat, attack, ok, refused

KNIGHTS = {"attacker": {"preset": "knight"}, "defender": {"preset": "knight"}}


@pytest.mark.parametrize(("defence", "hit"), [("fixed", Fraction(10, 36)), ("rolled", Fraction(575, 1296))])
def test_odds_between_any_two_fighters(api, defence, hit):
    odds = ok(api.post("/v1/odds", json={"ruleset": "rogues", "options": {"defence": defence}, **KNIGHTS}))
    [blow] = odds["attacks"]
    assert blow["hit"] == {"exact": str(hit), "value": float(hit)}
    damage = {entry["amount"]: Fraction(entry["chance"]["exact"]) for entry in blow["damage"]}
    assert sum(damage.values()) == 1
    assert Fraction(blow["mean_damage"]["exact"]) == sum(amount * p for amount, p in damage.items())


def test_both_duellists_can_be_given_maneuvers_and_conditions(api):
    defender = {"preset": "knight", "conditions": ["prone"], "maneuvers": [{"type": "run"}]}
    odds = ok(api.post("/v1/odds", json={"ruleset": "malleus", **KNIGHTS, "defender": defender}))
    [blow] = odds["attacks"]
    assert [mark["effective"] for mark in blow["marks"]] == [21]
    assert blow["outcomes"]["critical"]["exact"] == "1/10"


HUGE = {"weapons": [{"id": "sword", "skill": "sword", "damage": "100d1000"}]}


@pytest.mark.parametrize(
    ("change", "status", "field"),
    [
        ({"ruleset": "malleos"}, 400, "ruleset"),
        ({"options": {"rounding": "up"}}, 400, "options.rounding"),
        ({"defender": {"preset": "knigt"}}, 400, "defender.preset"),
        (
            {"attacker": {"preset": "knight", "maneuvers": [{"type": "sing"}]}},
            400,
            "attacker.maneuvers[0].type",
        ),
        ({"attacker": {"preset": "knight", "maneuvers": attack("x")}}, 422, "attacker.maneuvers[0].target"),
        ({"defender": {"preset": "knight", "maneuvers": []}}, 422, "defender.maneuvers"),
        ({"attacker": {"preset": "knight", "sheet": HUGE}}, 422, None),
        ({"defender": {"preset": "knight", "wounds": 100}}, 422, None),
    ],
)
def test_a_bad_question_names_its_field(api, change, status, field):
    problem = refused(api.post("/v1/odds", json={"ruleset": "malleus", **KNIGHTS, **change}), status)
    assert problem.get("field") == field


@pytest.mark.parametrize(
    ("ruleset", "secrets"),
    [
        ("malleus", [({"armour": 1}, attack("astrid")), ({"skills": {"sword": 30}}, [{"type": "run"}])]),
        (
            "rogues",
            [({"size": "huge"}, []), ({"dexterity": 9, "armour": {"head": 9}}, [{"type": "sidestep"}])],
        ),
    ],
)
def test_a_seats_odds_tell_nothing_of_a_secret_sheet_or_declaration(api, ruleset, secrets):
    by_seat, by_gm = [], []
    for sheet, declaration in secrets:
        combat = Combat(api, [DUEL[0], DUEL[1] | {"sheet": sheet}], ruleset)
        ok(combat.declare("bjorn", declaration))
        question = {"combatant": "astrid", "maneuvers": attack("bjorn")}
        by_seat.append(ok(combat.post("odds", combat.seat("astrid")["token"], **question)))
        by_gm.append(ok(combat.post("odds", **question)))
    assert by_seat[0] == by_seat[1]
    assert by_gm[0]["attacks"] != by_gm[1]["attacks"]
    bases = [
        (o["assumed"][0]["sheet_basis"], o["assumed"][0]["maneuvers_basis"]) for o in (by_seat[0], by_gm[0])
    ]
    assert bases == [("default", "default"), ("known", "known")]


def test_a_seat_that_guesses_right_gets_the_odds_that_the_audit_later_shows(api):
    combat = Combat(api)
    token = combat.seat("astrid")["token"]
    ok(combat.declare("astrid", attack("bjorn"), token))
    guess = {"bjorn": {"preset": "knight", "maneuvers": attack("astrid")}}
    seq = combat.state()["seq"]
    odds = ok(combat.post("odds", token, combatant="astrid", assume=guess))
    assert combat.state()["seq"] == seq
    assert odds["assumed"][0]["sheet_basis"] == odds["assumed"][0]["maneuvers_basis"] == "given"
    ok(combat.declare("bjorn", attack("astrid")))
    foreseen = {outcome: chance["exact"] for outcome, chance in odds["attacks"][0]["outcomes"].items()}
    assert ok(combat.get("contests", token))["items"][0]["odds"] == foreseen
    assert ok(combat.get("rounds/1", token))["phases"][0]["contests"][0]["odds"] == foreseen


def test_odds_are_only_for_ones_own_fighters_and_foes_in_sight(api):
    combat = Combat(api, [*DUEL, {"id": "lurker", "side": "blue", "preset": "bandit", "hidden": True}])
    token = combat.seat("astrid")["token"]
    refused(combat.post("odds", token, combatant="bjorn", maneuvers=attack("astrid")), 403)
    refused(combat.post("odds", token, combatant="astrid"), 409, "nothing_declared")

    def answers(id):
        as_target = combat.post("odds", token, combatant="astrid", maneuvers=attack(id))
        as_guess = combat.post("odds", token, combatant="astrid", maneuvers=attack("bjorn"), assume={id: {}})
        return [str(refused(answer, 422)).replace(id, "X") for answer in (as_target, as_guess)]

    assert answers("lurker") == answers("nobody")
