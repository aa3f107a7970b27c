"""What a seat must not learn, on any route."""

import json
import random
import re

import pytest
import redis

from events.log.chain import commitment_to
from events.store import keys_of
from tests.support.combat import DUEL, RUN, Combat, attack, ok, refused

LURKER = {"id": "lurker", "name": "Skuggan", "side": "blue", "preset": "bandit", "hidden": True}


def everything(combat, token):
    """Each answer that a seat can get, by route."""
    seq = combat.state()["seq"]
    routes = ["", "events", "timeline", "contests", "rounds/1", "export", "disputes", "stats"]
    seen = {route: combat.get(route, token).text for route in routes}
    seen |= {f"at {at}": combat.get("", token, at=at).text for at in range(seq - 5, seq + 1)}
    headers = {"Authorization": f"Bearer {token}"}
    with combat.api.stream("GET", f"{combat.url}/stream", params={"after": 0}, headers=headers) as stream:
        seen["stream"] = next(text for text in accumulated(stream) if '"waiting_for"' in text)
    return seen


def accumulated(stream):
    text = ""
    for line in stream.iter_lines():
        text += f"{line}\n"
        yield text


def without_hashes_and_times(text):
    """A checkpoint's signature counts as a hash."""
    return re.sub(r"[A-Za-z0-9+/]{91}=|[0-9a-f]{20,}|\d{4}-\d\d-\d\dT[\d:.]+Z", "…", text)


@pytest.mark.parametrize("ruleset", ["malleus", "rogues"])
@pytest.mark.parametrize("seed", range(3))
def test_fights_that_differ_in_an_unrevealed_declaration_look_alike(api, ruleset, seed):
    rng = random.Random(seed)
    fights = [Combat(api, ruleset=ruleset, options={"claims": "held"}) for _ in range(2)]
    choices = {json.dumps(legal["example"]) for legal in fights[0].state()["prompts"][0]["legal"]}
    views = []
    for combat, maneuvers, standing in zip(
        fights, rng.sample(sorted(choices), 2), (True, False), strict=True
    ):
        mine, theirs = combat.seat("astrid")["token"], combat.seat("bjorn")["token"]
        ok(combat.declare("astrid", json.loads(maneuvers), mine, standing=standing))
        views.append(
            {route: without_hashes_and_times(text) for route, text in everything(combat, theirs).items()}
        )
    assert views[0] == views[1]


def test_other_sides_get_a_band_in_place_of_sheet_and_hp(api):
    combat = Combat(api, [*DUEL, {"id": "sigrid", "side": "red", "preset": "bandit"}])
    token = combat.seat("astrid")["token"]
    ok(combat.correct("bjorn", damage=1, sheet={"skills": {"forbidden_lore": 7}}))
    foe, friend = combat.fighter("bjorn", token), combat.fighter("sigrid", token)
    assert (foe["hp"], foe["max_hp"], foe["sheet"], foe["health"]) == (None, None, None, "scratched")
    assert friend["hp"] == friend["sheet"]["hp"]
    seen = everything(combat, token)
    assert not [route for route, text in seen.items() if "forbidden_lore" in text]
    assert "The table agreed" in seen["events"]


def test_the_table_may_open_the_sheets(api):
    combat = Combat(api, options={"sheets": "open"})
    assert combat.fighter("bjorn", combat.seat()["token"])["hp"] == combat.fighter("bjorn")["hp"]


@pytest.mark.parametrize("ruleset", ["malleus", "rogues"])
def test_a_hidden_combatant_is_on_no_route(api, ruleset):
    combat = Combat(api, [*DUEL, LURKER], ruleset)
    token = combat.seat("astrid")["token"]
    combat.seat("lurker")
    ok(combat.correct("lurker", damage=1))
    while combat.state()["round"] == 1:
        ok(combat.post("advance"))
    assert not [
        route for route, text in everything(combat, token).items() if re.search("lurker|Skuggan", text)
    ]


def test_a_hidden_combatant_is_refused_like_nobody_and_shown_by_his_blow(api):
    combat = Combat(api, [*DUEL, LURKER])
    token = combat.seat("astrid")["token"]
    hidden, nobody = (combat.declare("astrid", attack(id), token).text for id in ("lurker", "nobody"))
    assert hidden.replace("lurker", "nobody") == nobody
    ok(combat.declare("lurker", attack("astrid")))
    ok(combat.post("advance"))
    assert combat.fighter("lurker", token)["name"] == "Skuggan"


def test_the_game_master_sees_a_past_state_as_a_seat_saw_it(api):
    combat = Combat(api)
    seat = combat.seat("astrid")
    ok(combat.declare("bjorn", attack("astrid")))
    then = combat.state(seat["token"])
    ok(combat.declare("astrid", RUN))
    assert combat.state(at=then["seq"], **{"as": seat["id"]}) == then
    refused(combat.get("", combat.seat("bjorn")["token"], **{"as": seat["id"]}), 403)


def test_no_token_is_stored_and_no_seed_is_exported_before_its_time(api, redis_url):
    combat = Combat(api)
    token = ok(combat.post("seats", key="keyed", name="Anna"))["token"]
    store, keys = redis.Redis.from_url(redis_url), keys_of(combat.id)
    secrets = store.hgetall(keys.secrets)
    stored = repr(
        [
            secrets,
            store.hgetall(keys.requests),
            store.xrange(keys.events),
            store.zrange(keys.snapshots, 0, -1),
        ]
    )
    assert not [t for t in (token, combat.gm_token) if t.partition(".")[2] in stored]
    seed = secrets[f"seed:{combat.state()['commitment']}".encode()].decode()
    assert commitment_to(seed) == combat.state()["commitment"]
    assert seed not in combat.get("export").text
    ok(combat.post("seed"))
    assert seed in combat.get("export", token).text
