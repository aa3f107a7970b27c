"""`shown_as`: other sides find a true name nowhere, until a correction lifts the alias."""

import re

import pytest
from click.testing import CliRunner

from events.log.files import export
from rules.verification import verify
from service.cli import main
from tests.support.combat import DUEL, Combat, attack, ok, refused

HERO = DUEL[0]
STRANGER = {"id": "x", "name": "Strahd", "shown_as": "Stranger", "side": "blue", "preset": "knight"}
TRUE_NAMES = re.compile("strahd|vasili", re.IGNORECASE)


def fetched_by(combat, token):
    """The text of every answer to a `GET` under the combat that the OpenAPI document lists."""
    state, events = combat.state(), combat.events()
    choices = {
        "contest": [it["seq"] for it in events if it["type"] == "contested"],
        "dispute": [it["id"] for it in state["open_disputes"]],
    }
    for path, methods in ok(combat.api.get("/openapi.json"))["paths"].items():
        route = path.removeprefix("/v1/combats/{id}").lstrip("/")
        if "get" not in methods or not path.startswith("/v1/combats/{id}") or route == "stream":
            continue
        name = re.search(r"\{(\w+)\}", route)
        for value in choices.get(name[1], range(state["round"] + 1)) if name else [""]:
            yield combat.get(re.sub(r"\{\w+\}", str(value), route), token).text
    yield from (combat.get("", token, at=it["seq"]).text for it in events if it["type"] == "commanded")
    with combat.api.stream(
        "GET", f"{combat.url}/stream?after=0", headers={"Authorization": f"Bearer {token}"}
    ) as feed:
        assert feed.is_success
        for line in feed.iter_lines():
            yield line
            if line.startswith("id:") and line.endswith(f"{state['seq']}"):
                break


@pytest.mark.parametrize(("ruleset", "sheets"), [("malleus", "open"), ("rogues", "secret")])
def test_nothing_that_a_foes_seat_can_fetch_holds_the_true_name(api, tmp_path, ruleset, sheets):
    combat = Combat(api, [HERO, STRANGER | {"hidden": True}], ruleset, options={"sheets": sheets})
    token = combat.seat("astrid")["token"]
    ok(combat.correct("x", hidden=False, position={"x": 50, "y": 0}))
    ok(combat.correct("astrid", position={"x": 0, "y": 0}))
    seen = [
        combat.declare("astrid", attack("x"), token).text,
        combat.declare("astrid", attack("Strad"), token).text,
        combat.post("odds", token, combatant="astrid", maneuvers=attack("x")).text,
        combat.post("declarations", token, combatant="x", prompt="0/1/1/x", maneuvers=[]).text,
    ]
    assert "Stranger is 50" in seen[2]
    ok(combat.correct("x", position=None, name="Vasili"))
    seen.append(combat.post("odds", token, combatant="astrid", maneuvers=attack("x")).text)
    ok(combat.post("combatants", **STRANGER | {"id": None, "count": 2}))
    ok(
        combat.post(
            "corrections", reason="On", items=[{"combatant": it, "bot": "sensible"} for it in ("x", "astrid")]
        )
    )
    ok(combat.post("undo"))
    ok(combat.post("redo"))
    ok(combat.post("effects", combatant="x", name="cursed", rounds=1))
    versus = {"combatant": "x", "expression": "d6"}
    ok(combat.post("free-rolls", combatant="astrid", expression="d6", versus=versus))
    seen.append(combat.post("free-rolls", token, combatant="astrid", expression="d6", versus=versus).text)
    seen.append(combat.post("disputes", token, round=1, note="Who?").text)
    following = Combat(api, opened=ok(combat.post("next")))
    seen += fetched_by(following, following.opened["seats"][0]["token"])
    ok(combat.post("close"))
    seen += fetched_by(combat, token)

    text = "\n".join(seen)
    assert TRUE_NAMES.findall(text) == []
    assert "Stranger 2" in text
    assert "against Stranger" in text
    for viewer in (token, None):
        assert verify(*export.scan(combat.get("export", viewer).content)).first_fault is None
    (log := tmp_path / "seat.jsonl").write_bytes(combat.get("export", token).content)
    report = CliRunner().invoke(main, ["replay", str(log)]).output
    assert "Stranger" in report
    assert not TRUE_NAMES.search(report)


def test_his_own_side_and_the_game_master_know_both_names(api):
    combat = Combat(api, [HERO, STRANGER, DUEL[1]])
    ok(combat.declare("astrid", attack("x")))
    ok(combat.post("advance"))
    for token in (None, combat.seat("bjorn")["token"]):
        assert [combat.fighter("x", token)[it] for it in ("name", "shown_as")] == ["Strahd", "Stranger"]
        assert "attacks Strahd" in combat.get("rounds/1", token).text
        assert "Strahd" in combat.get("stats", token).text
    assert "shown_as" not in combat.fighter("x", combat.seat("astrid")["token"])


def test_a_correction_lifts_the_alias_and_an_undo_puts_it_back(api):
    combat = Combat(api, [HERO, STRANGER])
    token = combat.seat("astrid")["token"]
    ok(combat.correct("x", shown_as="Tall man"))
    assert combat.fighter("x", token)["name"] == "Tall man"
    ok(combat.correct("x", shown_as=None))
    assert combat.fighter("x", token)["name"] == "Strahd"
    assert "shown_as" not in combat.fighter("x")
    assert "Tall man turns out to be Strahd." in combat.get("rounds/1", token).text
    assert ok(combat.correct("x", shown_as=None))["warnings"][0]["code"] == "nothing_to_change"
    ok(combat.post("undo"))
    ok(combat.post("undo"))
    assert combat.fighter("x", token)["name"] == "Tall man"


def test_a_hidden_fighter_can_be_given_an_alias_as_he_appears(api):
    combat = Combat(api, [HERO, STRANGER | {"shown_as": None, "hidden": True}])
    ok(combat.correct("x", hidden=False, shown_as="Stranger"))
    assert not TRUE_NAMES.search("".join(fetched_by(combat, combat.seat("astrid")["token"])))
    assert combat.fighter("x")["name"] == "Strahd"


def test_a_blank_alias_is_refused_and_not_taken_for_none(api):
    combat = Combat(api, [HERO, STRANGER])
    assert (
        refused(combat.post("combatants", **STRANGER | {"id": "y", "shown_as": " "}), 400)["field"]
        == "shown_as"
    )
    assert refused(combat.correct("x", shown_as=" "), 400)["field"] == "shown_as"


def test_an_id_that_gives_the_name_away_gets_a_warning(api):
    combat = Combat(api, [HERO, STRANGER])
    assert "warnings" not in combat.opened
    [warning] = ok(combat.post("combatants", **STRANGER | {"id": "strahd", "count": 1}))["warnings"]
    assert (warning["code"], warning["combatant"]) == ("true_name_shown", "strahd")
