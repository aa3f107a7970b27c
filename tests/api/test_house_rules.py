"""The option `house_rules`, and all that follows it."""

import re
from pathlib import Path

import pytest

from events.log.files import export
from rules.engine.plug_in.game import ruleset_of
from rules.verification import verify
from tests.support.combat import Combat, attack, ok, refused

# The dagger is shorter than the knight's sword: M52.
UNEQUAL = [
    {
        "id": "astrid",
        "side": "red",
        "preset": "peasant",
        "sheet": {"weapons": ["dagger"], "main_hand": "dagger"},
    },
    {"id": "bjorn", "side": "blue", "preset": "knight"},
]


def reach_in(value):
    """Each modifier of M52 that is anywhere in a JSON value."""
    if isinstance(value, dict) and value.get("rule") == "M52" and "value" in value:
        return [(value["value"], value.get("before_house_rule"))]
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [found for it in inner for found in reach_in(it)]


@pytest.mark.parametrize("figure", [-3, 0])
def test_a_house_rule_sets_the_figure_and_the_breakdown_marks_it(api, figure):
    combat = Combat(api, UNEQUAL, options={"house_rules": {"m52": figure}})
    assert combat.state()["options"]["house_rules"] == {"M52": figure}
    odds = ok(combat.post("odds", combatant="astrid", maneuvers=attack("bjorn")))
    for shown in (odds, combat.exchange()["events"], ok(combat.get("contests"))):
        assert set(reach_in(shown)) == {(figure, -5)}
    assert "M52, house rule in place of -5" in combat.get("rounds/1").text
    assert verify(*export.scan(combat.get("export").content)).first_fault is None


def test_corrections_merge_house_rules_and_null_takes_one_back(api):
    combat = Combat(api, UNEQUAL)

    def correct(**rules):
        return ok(combat.post("corrections", reason="Agreed", options={"house_rules": rules}))["state"]

    correct(M52=0)
    assert correct(M14=3)["options"]["house_rules"] == {"M52": 0, "M14": 3}
    assert "house_rules" not in correct(M52=None, M14=None)["options"]
    assert set(reach_in(combat.exchange()["events"])) == {(-5, None)}


def test_a_what_if_plays_by_another_house_rule(api):
    combat = Combat(api, UNEQUAL)
    combat.exchange()
    compared = ok(combat.post("what-if", round=1, options={"house_rules": {"M52": 0}}))
    assert set(reach_in(compared["recorded"])) == {(-5, None)}
    assert set(reach_in(compared["what_if"])) == {(0, -5)}


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"M520": 0}, "no rule `M520`. Did you mean `M52`?"),
        ({"R11": 0}, "House rules can change M14, "),
        ({"M01": 0}, "`M01` (check) gives no modifier."),
        ({"M52": "half"}, "Expected `int`"),
        ([], "Expected `object`"),
    ],
)
def test_a_house_rule_that_could_do_nothing_is_refused(api, rules, words):
    encounter = {"ruleset": "malleus", "options": {"house_rules": rules}}
    problem = refused(api.post("/v1/combats", json=encounter), 400)
    assert problem["field"].startswith("options.house_rules")
    assert words in problem["detail"]


@pytest.mark.parametrize(("ruleset", "rule"), [("malleus", "M45"), ("rogues", "R25")])
def test_armour_that_a_house_rule_drops_stops_nothing_in_play_or_in_the_odds(api, ruleset, rule):
    options = {"house_rules": {rule: 0}}
    bots = [{"side": side, "preset": "knight", "bot": "sensible"} for side in "ab"]
    terms = [
        it for event in Combat(api, bots, ruleset, options=options).events() for it in event.get("terms", ())
    ]
    assert {it["value"] for it in terms if it["rule"] == rule and "before_house_rule" in it} == {0}

    def damage(sheet, **duel):
        sides = {"attacker": {"preset": "knight"}, "defender": {"preset": "knight", "sheet": sheet}}
        return ok(api.post("/v1/odds", json={"ruleset": ruleset, **sides, **duel}))["attacks"][0]["damage"]

    assert damage({}, options=options) == damage({"armour": None}) != damage({})


def test_a_rogues_bot_strikes_more_often_when_extra_actions_cost_nothing(api):
    def blows(**options):
        fighters = [{"id": "a", "side": "a", "preset": "bandit", "bot": "sensible"}, UNEQUAL[1]]
        combat = Combat(api, fighters, "rogues", options=options)
        while not (
            turns := [
                it
                for it in combat.events()
                if it["type"] == "declared" and it["maneuvers"] and it["by"] == "bot" and it["phase"] > 1
            ]
        ):
            ok(combat.post("advance"))
        return len(turns[0]["maneuvers"])

    assert blows(house_rules={"R03": 0}) > blows()


def test_freeforms_soak_and_half_damage_follow_house_rules_in_play_and_in_the_odds(api):
    blast = {"id": "blast", "roll": "1", "against": "2", "damage": "8", "on_miss": "half"}
    fighters = [
        {"id": id, "name": id, "side": id, "sheet": {"hp": 20, "soak": "3", "actions": [blast]}}
        for id in "ab"
    ]
    for rules, amount in (({}, 1), ({"F16": 0}, 4), ({"F14": 0, "F16": -1}, 7)):
        combat = Combat(api, fighters, "freeform", options={"house_rules": rules})
        actor = combat.state()["prompts"][0]["combatant"]
        act = [{"type": "act", "action": "blast", "target": "ab".replace(actor, "")}]
        odds = ok(combat.post("odds", combatant=actor, maneuvers=act))
        events = ok(combat.declare(actor, act))["events"]
        assert [it["amount"] for it in events if it["type"] == "hurt"] == [amount]
        assert odds["attacks"][0]["mean_damage"]["value"] == amount


@pytest.mark.parametrize("game", ["malleus", "rogues", "freeform"])
def test_the_book_lists_every_rule_that_gives_a_modifier(game):
    source = "".join(path.read_text("utf-8") for path in Path("games", game, "rules").rglob("*.py"))
    cited = set(re.findall(r'Modifier\("(\w+)"', source))
    assert cited <= set(ruleset_of(game).book.modifiers) <= set(re.findall(r'"([MRF]\d\d)"', source))
