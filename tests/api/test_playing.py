import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.combat import DUEL, RUN, Combat, attack, ok, refused
from tests.support.service import Service


def kinds(answer):
    return [event["type"] for event in answer["events"]]


def test_a_phase_resolves_when_the_last_declaration_is_in(api):
    combat = Combat(api)
    first = ok(combat.declare("astrid", attack("bjorn")))
    assert (first["state"]["phase"], first["state"]["waiting_for"]) == (1, ["bjorn"])
    last = ok(combat.declare("bjorn", attack("astrid")))
    assert kinds(last).count("contested") == 1
    assert last["state"] == combat.state()
    assert last["events"] == [event for event in combat.events() if event["seq"] > first["seq"]]


def test_a_declaration_is_replaced_but_never_by_a_lower_revision(api):
    combat = Combat(api)
    prompt = combat.prompt("astrid")
    ok(combat.declare("astrid", RUN, prompt=prompt, revision=1))
    ok(combat.declare("astrid", attack("bjorn"), prompt=prompt, revision=3))
    refused(combat.declare("astrid", RUN, prompt=prompt, revision=2), 409, "stale_revision")
    assert combat.fighter("astrid")["declaration"]["maneuvers"] == attack("bjorn")


def test_a_withdrawn_declaration_is_asked_for_again(api):
    combat = Combat(api)
    ok(combat.declare("astrid", RUN))
    assert ok(combat.request("DELETE", "declarations/astrid"))["state"]["waiting_for"] == ["astrid", "bjorn"]


def test_a_batch_is_all_or_none(api):
    combat = Combat(api)
    before = combat.state()
    items = [
        {"combatant": "astrid", "prompt": combat.prompt("astrid"), "maneuvers": RUN},
        {"combatant": "bjorn", "prompt": combat.prompt("bjorn"), "maneuvers": attack("nobody")},
    ]
    problem = refused(combat.post("declarations", items=items), 422)
    assert (problem["field"], problem["rule"][0]) == ("items[1].maneuvers[0].target", "M")
    assert combat.state() == before


def test_a_dry_run_gives_the_cost_and_writes_nothing(api):
    combat = Combat(api)
    before = combat.state()
    maneuvers = [*attack("bjorn"), {"type": "power_blow"}]
    body = {"combatant": "astrid", "prompt": combat.prompt("astrid"), "maneuvers": maneuvers}
    assert ok(combat.request("POST", "declarations", params={"dry_run": "true"}, json=body))["cost"] == 2
    assert combat.state() == before


def test_table_dice_are_checked_and_hold_other_play_back(api):
    combat = Combat(api, dice="table")
    prompts = combat.exchange()["state"]["prompts"]
    assert [(prompt["kind"], prompt["dice"]) for prompt in prompts] == [("roll", [20])] * 2
    assert refused(combat.post("rolls", prompt=prompts[0]["id"], faces=[21]), 422)["field"] == "faces[0]"
    refused(combat.post("rolls", prompt=prompts[0]["id"], faces=[2, 3]), 422, "wrong_faces")
    refused(combat.correct("astrid", damage=1), 409, "phase_locked")
    ok(combat.post("rolls", prompt=prompts[0]["id"], faces=[19]))
    refused(combat.post("rolls", prompt=prompts[0]["id"], faces=[19]), 409, "stale_prompt")
    ok(combat.post("advance", prompts=[prompts[1]["id"]]))
    assert [e["source"] for e in combat.events() if e["type"] == "rolled"][:2] == ["table", "server"]


def test_undo_gives_the_earlier_state_with_new_prompts_and_redo_takes_it_back(api):
    combat = Combat(api)
    before = combat.state()
    after = combat.exchange()["state"]
    undone = ok(combat.post("undo", to=before["seq"], reason="Wrong target"))
    assert undone["state"]["combatants"] == before["combatants"]
    refused(combat.declare("astrid", RUN, prompt=before["prompts"][0]["id"]), 409, "stale_prompt")
    assert ok(combat.post("redo", undo=undone["seq"]))["state"]["combatants"] == after["combatants"]
    assert combat.state(at=after["seq"]) == after
    assert combat.state(round=1, phase=1) == before


def test_undo_names_the_nearest_live_command(api):
    combat = Combat(api)
    start = combat.state()["seq"]
    end = combat.exchange()["seq"]
    assert str(start) in refused(combat.post("undo", to=start + 1), 422, "not_a_live_command")["detail"]
    ok(combat.post("undo", to=start))
    ok(combat.declare("astrid", RUN))
    assert f"is {start}." in refused(combat.post("undo", to=end), 422, "not_a_live_command")["detail"]
    refused(combat.post("redo"), 409, "nothing_to_redo")


def test_a_seat_outlives_an_undo_but_not_a_reissue_or_a_revocation(api):
    combat = Combat(api)
    start = combat.state()["seq"]
    seat = combat.seat("astrid")
    ok(combat.post("undo", to=start))
    assert combat.state(seat["token"])["viewer"] == seat["id"]
    reissued = ok(combat.post(f"seats/{seat['id']}/reissue"))["token"]
    refused(combat.get("", seat["token"]), 401)
    ok(combat.declare("astrid", RUN, reissued))
    ok(combat.request("DELETE", f"seats/{seat['id']}"))
    refused(combat.get("", reissued), 401)


def test_a_repeat_gets_the_first_answer_even_after_the_fight_has_moved_on(api):
    combat = Combat(api)
    prompt = combat.prompt("astrid")
    first = combat.declare("astrid", RUN, key="once", prompt=prompt)
    end = ok(combat.declare("bjorn", RUN))["seq"]
    assert combat.declare("astrid", RUN, key="once", prompt=prompt).content == first.content
    refused(combat.declare("astrid", attack("bjorn"), key="once"), 422, "idempotency_key_reused")
    assert combat.state()["seq"] == end


def test_a_repeated_opening_gets_the_same_combat_and_token(api):
    def opening(name):
        body = {"ruleset": "malleus", "name": name, "combatants": DUEL}
        return api.post("/v1/combats", json=body, headers={"Idempotency-Key": "one-opening"})

    assert ok(opening("Ford")) == ok(opening("Ford"))
    refused(opening("Bridge"), 422, "idempotency_key_reused")


def test_closing_records_the_winner_and_reveals_the_seed(api):
    combat = Combat(api)
    assert ok(combat.correct("bjorn", add_conditions=["surrendered"]))["state"]["status"] == "decided"
    closed = ok(combat.post("close", reason="Björn yields"))
    assert (closed["state"]["winner"], closed["state"]["closing_reason"]) == ("red", "Björn yields")
    assert "seed_revealed" in kinds(closed)
    refused(combat.post("undo"), 409, "closed")


def test_a_fork_shares_the_past_and_nothing_else(api):
    combat = Combat(api)
    seat = combat.seat("astrid")
    then = combat.exchange()
    ok(combat.post("close"))
    fork = Combat(api, opened=ok(combat.post("fork", at=then["seq"])))
    state = fork.state()
    assert state["origin"] == {"combat": combat.id, "seq": then["seq"], "receipt": then["receipt"]}
    assert state["combatants"] == then["state"]["combatants"]
    assert state["commitment"] != then["state"]["commitment"]
    refused(fork.get("", seat["token"]), 403)
    assert fork.state(fork.opened["seats"][0]["token"])["viewer"] == seat["id"]
    assert fork.state(at=then["seq"])["combatants"] == state["combatants"]
    assert fork.state(at=then["seq"])["id"] == fork.state(round=1)["id"] == fork.id
    assert ok(fork.get("rounds/1"))["phases"][0]["before"]["id"] == fork.id
    ok(fork.post("undo", to=seat["seq"]))
    assert "contested" in kinds(fork.exchange())
    assert combat.state()["status"] == "closed"


def test_the_next_fight_has_the_survivors_as_they_are(api):
    combat = Combat(api)
    combat.seat("astrid", "bjorn")
    ok(combat.correct("astrid", damage=5))
    ok(combat.correct("bjorn", hp=0))
    following = ok(combat.post("next", combatants=[{"id": "ulf", "side": "blue", "preset": "bandit"}]))
    fighters = {fighter["id"]: fighter for fighter in following["state"]["combatants"]}
    assert fighters.keys() == {"astrid", "ulf"}
    assert fighters["astrid"]["hp"] == combat.fighter("astrid")["hp"] == fighters["astrid"]["max_hp"] - 5
    assert following["state"]["seats"][0]["combatants"] == ["astrid"]


def test_standing_orders_play_on_for_a_while_and_then_wait(api):
    combat = Combat(api, [{**fighter, "preset": "bandit"} for fighter in DUEL])
    ok(combat.declare("astrid", RUN, standing=True))
    assert ok(combat.declare("bjorn", RUN))["state"]["waiting_for"] == ["bjorn"]
    paused = ok(combat.declare("bjorn", RUN, standing=True))["state"]
    assert paused["round"] > 5
    assert ok(combat.post("advance"))["state"]["round"] > paused["round"]


def test_combats_are_listed_newest_first_by_page(api):
    ids = [Combat(api, tags=["paging"], start=number == 1).id for number in range(3)]
    first = ok(api.get("/v1/combats", params={"tag": "paging", "limit": 2}))
    rest = ok(api.get("/v1/combats", params={"tag": "paging", "after": first["next"]}))
    assert [item["id"] for item in first["items"] + rest["items"]] == ids[::-1]
    running = ok(api.get("/v1/combats", params={"tag": "paging", "status": "running"}))
    assert [item["id"] for item in running["items"]] == [ids[1]]


def test_twenty_players_declare_at_once_through_two_services(api, service, redis_url, tmp_path):
    players = [{"id": f"p{n}", "side": f"side{n % 2}", "preset": "knight"} for n in range(20)]
    combat = Combat(api, players)
    tokens = [combat.seat(player["id"])["token"] for player in players]
    prompts = [prompt["id"] for prompt in combat.state()["prompts"]]
    with Service(tmp_path, redis_url=redis_url) as other:
        clients = [(service, other)[n % 2].client(token) for n, token in enumerate(tokens)]

        def declare(n):
            body = {"combatant": f"p{n}", "prompt": prompts[n], "maneuvers": attack(f"p{n ^ 1}")}
            with clients[n] as client:
                return client.post(f"{combat.url}/declarations", json=body).status_code

        with ThreadPoolExecutor(20) as pool:
            assert list(pool.map(declare, range(20))) == [200] * 20
    types = [event["type"] for event in combat.events()]
    assert (types.count("declared"), types.count("locked"), types.count("contested")) == (20, 1, 10)


def test_a_request_is_one_log_line_with_no_token(api, service):
    combat = Combat(api)
    request_id = combat.get().headers["x-request-id"]
    combat.get(combat.gm_token, ticket=combat.gm_token)
    combat.get()
    [line] = [json.loads(line) for line in service.log.splitlines() if f'"{request_id}"' in line]
    assert (line["combat"], line["status"], line["route"]) == (combat.id, 200, "/v1/combats/{id}")
    assert combat.gm_token not in service.log
    assert service.key not in service.log


def opening(**entrant):
    return json.dumps({"ruleset": "malleus", "combatants": [{**DUEL[0], **entrant}]})


@pytest.mark.parametrize(
    ("body", "status", "field", "words"),
    [
        ("{", 400, None, "cannot be read"),
        ("[]", 400, None, "JSON object"),
        (b'{"name": "\xff"}', 400, None, ""),
        ("[" * 100_000, 400, None, "nested"),
        ('{"ruleset": "malleus", "name": "\\ud800"}', 400, None, "cannot be read"),
        ('{"ruleset": "maleus"}', 400, "ruleset", "Did you mean `malleus`?"),
        ('{"ruleset": "malleus", "nmae": "x"}', 400, "nmae", "Did you mean `name`?"),
        ('{"ruleset": "malleus", "options": {"rounding": "up"}}', 400, "options.rounding", "nearest"),
        (opening(bot="clever"), 400, "combatants[0].bot", "Write one of random, sensible, tactical."),
        (opening(preset="knigt"), 400, "combatants[0].preset", "Did you mean `knight`?"),
        (opening(sheet={"agility": "high"}), 400, "combatants[0].sheet.agility", "int"),
        (opening(sheet={"agility": 10**30}), 400, "combatants[0].sheet.agility", ""),
        (opening(id="a/b"), 400, "combatants[0].id", "An id holds no"),
        (opening(name="x" * 201), 400, "combatants[0].name", "200"),
        (opening(position={"x": 1e300, "y": 0}), 400, "combatants[0].position.x", ""),
        (opening(conditions=["sad"]), 422, "combatants[0].conditions", "sad"),
        (json.dumps({"ruleset": "malleus", "combatants": [DUEL[0]] * 2}), 422, "combatants[1].id", "astrid"),
        (json.dumps({"ruleset": "malleus", "combatants": [DUEL[0]] * 101}), 400, "combatants", "100"),
        (" " * 2**21, 413, None, "bytes"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_is_refused_by_field(api, body, status, field, words):
    problem = refused(api.post("/v1/combats", content=body), status)
    assert problem.get("field") == field
    assert words in problem["detail"]


def test_a_games_own_field_is_named_too(api):
    combat = Combat(api)
    problem = refused(combat.declare("astrid", attack("bjorn", situation={"suprise": True})), 400)
    assert problem["field"] == "maneuvers[0].situation.suprise"
    assert refused(combat.get(rond=1), 400)["field"] == "rond"
    refused(api.get("/v1/nowhere"), 404)


def test_a_token_that_floods_is_told_to_wait_and_others_are_not(redis_url, tmp_path):
    with Service(tmp_path, "--rate-limit", "1", redis_url=redis_url) as service, service.client() as api:
        combat = Combat(api)
        flooded = next(answer for _ in range(200) if (answer := combat.get()).status_code != 200)
        refused(flooded, 429, "too_many_requests")
        assert flooded.headers["retry-after"] == "1"
        ok(api.get(combat.url))
