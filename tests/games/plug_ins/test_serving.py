"""A service with plug-ins that are sound, broken, or gone since their fights were stored."""

import json
import re
from fractions import Fraction
from types import SimpleNamespace

import pytest

from tests.support.combat import Combat, ok, refused
from tests.support.plug_ins import BRAWL, SKIRMISH, environment_with
from tests.support.service import Service, clashlog, eventually

BROKEN = {
    "lost": ("no_such_module:GAME", "No module named 'no_such_module'"),
    "no_game": ("variants:Lunge", "expected a clashlog.game.Game"),
    "misnamed": ("variants:bare", "the game's own name"),
    "odd_sheet": ("odd_sheet:GAME", "Fraction"),
    "odd_view": ("odd_view:GAME", "more than one array-like"),
    "rogues": ("skirmish:GAME", "another package has a game of this name"),
}


@pytest.fixture(scope="module")
def plugged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugged")
    broken = {name: source for name, (source, _) in BROKEN.items()}
    env = environment_with(folder, {**SKIRMISH, "lucky": "variants:lucky", "bare": "variants:bare", **broken})
    with Service(folder / "data", env=env) as service, service.client() as api:
        yield SimpleNamespace(service=service, api=api, env=env)


def brawl(api, ruleset="skirmish"):
    """Ada's 11 hits the troll, a bot, for 6 less 2 of armour. His own roll misses."""
    combat = Combat(api, [BRAWL[0], BRAWL[1] | {"dice": "table", "bot": "sensible"}], ruleset, dice="table")
    ok(combat.declare("ada", [{"type": "strike", "target": "grub"}]))
    for who, faces in ("ada", [5, 6]), ("ada", [6]), ("grub", [1, 1]):
        ok(combat.post("rolls", prompt=combat.prompt(who), faces=faces))
    return combat


def test_broken_plug_ins_are_named_at_start_up_and_the_others_serve(plugged):
    lines = [line for line in plugged.service.log.splitlines() if "game_not_served" in line]
    for source, cause in BROKEN.values():
        assert any(source in line and cause in line for line in lines), lines
    assert "schema_name_taken" not in plugged.service.log
    names = [game["name"] for game in ok(plugged.api.get("/v1/rulesets"))["items"]]
    assert names[:2] + names[-3:] == ["malleus", "rogues", "bare", "lucky", "skirmish"]
    assert Combat(plugged.api, ruleset="rogues").state()["status"] == "running"
    refused(plugged.api.post("/v1/combats", json={"ruleset": "lost"}), 400, "unknown_ruleset")
    assert ok(plugged.api.get("/openapi.json"))["paths"]


def test_the_example_has_audit_rounds_stats_and_what_if(plugged):
    combat = brawl(plugged.api)
    assert combat.fighter("grub")["hp"] == 20
    assert Fraction(ok(combat.get("contests"))["items"][0]["odds"]["win"]) == Fraction(30, 36)
    assert "Grub strikes at Ada" in combat.get("rounds/1").text
    assert "grub" in json.dumps(ok(combat.get("stats")))
    thicker = ok(combat.post("what-if", round=1, sheets=[{"combatant": "grub", "sheet": {"armour": 5}}]))
    assert [fighter["hp"] for fighter in thicker["what_if"]["combatants"]] == [12, 23]


def test_bots_play_the_example_to_the_end_and_its_export_verifies(plugged, tmp_path):
    combat = Combat(plugged.api, [BRAWL[0] | {"bot": "sensible"}, BRAWL[1] | {"bot": "tactical"}], "skirmish")
    while combat.state()["status"] == "running":
        ok(combat.post("advance"))
    ok(combat.post("close"))
    (tmp_path / "fight.jsonl").write_bytes(combat.get("export").content)
    verified = clashlog("verify", tmp_path / "fight.jsonl", env=plugged.env)
    assert verified.returncode == 0, verified.stdout + verified.stderr


def test_only_a_game_with_odds_offers_the_tactical_bot(plugged):
    assert ok(plugged.api.get("/v1/rulesets/skirmish"))["bots"] == ["random", "sensible", "tactical"]
    assert ok(plugged.api.get("/v1/rulesets/bare"))["bots"] == ["random", "sensible"]
    encounter = {"ruleset": "bare", "combatants": [{"name": side, "side": side} for side in "ab"]}
    answer = plugged.api.post("/v1/simulations", json={"encounter": encounter, "policy": "tactical"})
    assert refused(answer, 422, "no_odds")["field"] == "policy"


def test_the_example_is_simulated(plugged):
    request = {"encounter": {"ruleset": "skirmish", "combatants": BRAWL}, "runs": 10, "seed": 1}
    path = f"/v1/simulations/{ok(plugged.api.post('/v1/simulations', json=request))['id']}"
    job = eventually(lambda: (job := ok(plugged.api.get(path)))["status"] in ("done", "failed") and job)
    assert (job["status"], job["done"]) == ("done", 10)


def test_a_game_that_subclasses_another_leaves_its_parent_as_it_was(plugged):
    child, parent = brawl(plugged.api, "lucky"), brawl(plugged.api)
    lunge = [{"type": "lunge", "target": "grub"}]
    ok(child.declare("ada", lunge))
    refused(parent.declare("ada", lunge), 400)
    assert child.fighter("ada")["sheet"]["luck"] == 1
    assert "luck" not in parent.fighter("ada")["sheet"]


def test_a_fight_whose_game_is_gone_is_refused_and_kept_while_all_else_works(tmp_path):
    env, data = environment_with(tmp_path, SKIRMISH), tmp_path / "data"
    with Service(data, env=env) as service, service.client() as api:
        orphan, unwanted, other = brawl(api), brawl(api), Combat(api)
        listed, export = ok(api.get("/v1/combats")), orphan.get("export").content

    with Service(data) as service, service.client() as api:
        orphan.api = other.api = api
        assert ok(api.get("/v1/combats")) == listed
        paths = ok(api.get("/openapi.json"))["paths"]
        reads = [path for path in paths if path.startswith("/v1/combats/") and "get" in paths[path]]
        assert len(reads) > 5
        for path in reads:
            url = re.sub(r"{\w+}", "1", re.sub(r"^/v1/combats/{\w+}", orphan.url, path))
            assert "`skirmish`" in refused(api.get(url), 409, "ruleset_not_installed")["detail"], path
        refused(orphan.post("undo"), 409, "ruleset_not_installed")
        assert "skirmish" in refused(api.post("/v1/imports", content=export), 400)["detail"]
        other.exchange()
        ok(api.post("/v1/erasures", json={"combat": unwanted.id}))
        assert clashlog("backup", tmp_path / "backup.gz", "--data-dir", data).stdout == "Combats saved: 2\n"
    restored = clashlog("restore", tmp_path / "backup.gz", "--data-dir", tmp_path / "restored")
    assert restored.returncode == 0, restored.stderr

    with Service(tmp_path / "restored", env=env) as service, service.client() as orphan.api:
        assert orphan.get("export").content == export
