import json
import os
from contextlib import suppress

import pytest
import redis
from click.testing import CliRunner

from events.store.key_names import job_keys
from service.cli import main
from service.simulation.jobs import MAX_JOBS_OF_A_CALLER
from tests.support.combat import DUEL, Combat, attack, ok, refused
from tests.support.service import Service, eventually
from tests.system.operations.processes import all_ended, descendants

ENCOUNTER = {"ruleset": "malleus", "combatants": DUEL}
ENDLESS = {"ruleset": "malleus", "combatants": [entrant | {"sheet": {"armour": 500}} for entrant in DUEL]}


def start(client, **request):
    response = client.post("/v1/simulations", json=request)
    assert response.status_code == 202, response.text
    return f"/v1/simulations/{response.json()['id']}"


def once(client, path, *statuses):
    return eventually(lambda: (job := ok(client.get(path)))["status"] in statuses and job)


def finished(client, path):
    job = once(client, path, "done", "failed")
    assert job["status"] == "done", job
    return job


def test_a_job_gives_what_the_command_gives(api, tmp_path):
    job = finished(api, start(api, encounter=ENCOUNTER, runs=12, seed=5))
    (tmp_path / "duel.json").write_text(json.dumps(ENCOUNTER))
    arguments = ["simulate", str(tmp_path / "duel.json"), "--runs", "12", "--seed", "5", "--json"]
    assert (job["done"], job["result"]) == (12, json.loads(CliRunner().invoke(main, arguments).stdout))


def test_a_job_plays_to_a_precision_as_the_command_does(api, tmp_path):
    path = start(api, encounter=ENCOUNTER, precision=15, policy="tactical", seed=5)
    job = finished(api, path)
    (tmp_path / "duel.json").write_text(json.dumps(ENCOUNTER))
    flags = ["--precision", "15", "--policy", "tactical", "--seed", "5", "--json"]
    printed = CliRunner().invoke(main, ["simulate", str(tmp_path / "duel.json"), *flags]).stdout
    assert job["result"] == json.loads(printed)
    assert 20 < job["done"] == job["runs"] == job["result"]["runs"] <= 43
    refused(api.get(f"{path}/runs/{job['runs'] + 1}"), 404, "unknown_run")
    assert (
        refused(api.post("/v1/simulations", json={"encounter": ENCOUNTER, "precision": 0}), 400)["field"]
        == "precision"
    )


def test_a_game_master_simulates_his_combat_and_exports_a_run_of_it(api, service, tmp_path):
    combat = Combat(api)
    ok(combat.declare("astrid", attack("bjorn")))
    seq = combat.state()["seq"]
    with service.client(combat.gm_token) as gm:
        compare = {"items": [{"combatant": "bjorn", "sheet": {"armour": 60}}]}
        path = start(gm, combat=combat.id, runs=8, compare=compare)
        job = finished(gm, path)
        assert job["seq"] == seq == combat.state()["seq"]
        wins = job["result"]["variant"]["sides"][1]["wins"]
        assert wins["count"] == 8
        ok(combat.declare("bjorn", attack("astrid")))
        log = gm.get(f"{path}/runs/{wins['first_run']}", params={"variant": True}).content
        refused(gm.get(f"{path}/runs/9"), 404, "unknown_run")
    (tmp_path / "run.jsonl").write_bytes(log)
    verdict = CliRunner().invoke(main, ["verify", str(tmp_path / "run.jsonl")])
    assert verdict.exit_code == 0, verdict.output
    assert json.loads(log.splitlines()[-2])["event"]["winner"] == "blue"


def test_only_its_game_master_simulates_a_combat_or_sees_the_job(api, service):
    combat, other = Combat(api), Combat(api)
    path = start(api, combat=combat.id, runs=1)
    for token in (combat.seat("astrid")["token"], other.gm_token):
        with service.client(token) as client:
            refused(client.post("/v1/simulations", json={"combat": combat.id}), 403)
            refused(client.post("/v1/simulations", json={"encounter": ENCOUNTER}), 403)
            for answer in (client.get(path), client.delete(path), client.get(f"{path}/runs/1")):
                refused(answer, 404, "unknown_simulation")
    ok(api.delete(path))


@pytest.mark.parametrize(
    ("request_", "status", "field"),
    [
        ({}, 400, "encounter"),
        ({"encounter": ENCOUNTER, "runs": 10**6}, 400, "runs"),
        ({"encounter": ENCOUNTER | {"ruleset": "chess"}}, 400, "encounter.ruleset"),
        ({"encounter": ENCOUNTER | {"combatants": DUEL[:1]}}, 422, "encounter"),
        ({"encounter": ENCOUNTER, "compare": {}}, 400, "compare"),
        ({"encounter": ENCOUNTER, "compare": {"options": {"x": 1}}}, 400, "compare.options.x"),
        ({"combat": "0" * 20}, 404, None),
    ],
)
def test_a_bad_request_is_refused_before_any_job_starts(api, request_, status, field):
    assert refused(api.post("/v1/simulations", json=request_), status).get("field") == field


def test_a_repeated_request_starts_one_job(api):
    def post(runs):
        body = {"encounter": ENCOUNTER, "runs": runs}
        return api.post("/v1/simulations", json=body, headers={"Idempotency-Key": "once"})

    first, second = ok(post(1)), ok(post(1))
    assert (first["id"], first["seed"]) == (second["id"], second["seed"])
    refused(post(2), 422, "idempotency_key_reused")
    ok(api.delete(f"/v1/simulations/{first['id']}"))


def niceness(pid):
    with suppress(ProcessLookupError):
        return os.getpriority(os.PRIO_PROCESS, pid)


def simulators(service):
    return [it for it in descendants(service.pid) if niceness(it.pid) == 19]


def test_jobs_are_bounded_shown_and_cancelled_by_any_worker_and_die_with_theirs(api, redis_url, tmp_path):
    with Service(tmp_path, redis_url=redis_url) as other, other.client() as elsewhere:
        paths = [
            start(elsewhere, encounter=ENDLESS, runs=100_000, max_rounds=1)
            for _ in range(MAX_JOBS_OF_A_CALLER)
        ]
        refused(elsewhere.post("/v1/simulations", json={"encounter": ENCOUNTER}), 429)
        eventually(lambda: ok(api.get(paths[0]))["done"])
        assert ok(api.get(paths[1]))["status"] == "queued"
        assert Combat(elsewhere).exchange()["state"]["seq"]

        first_crew = simulators(other)
        assert first_crew
        for path in paths[-2::-1]:
            assert ok(api.delete(path))["status"] == "cancelled"
        once(api, paths[-1], "running")
        assert all_ended(first_crew)

        last_crew = eventually(lambda: simulators(other))
        other.kill()
        eventually(lambda: all_ended(last_crew))
    with redis.Redis.from_url(redis_url) as store:
        store.delete(job_keys(paths[-1].rpartition("/")[2])[1])  # as if its lease had run out
    assert [ok(api.get(path))["status"] for path in paths] == ["cancelled"] * 3 + ["failed"]
