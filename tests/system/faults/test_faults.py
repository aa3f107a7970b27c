from contextlib import ExitStack

import pytest

from tests.support.combat import RUN, Combat, ok, refused
from tests.support.service import Service, eventually, free_port
from tests.system.faults.servers import Relay, Server
from tests.system.faults.traffic import Traffic


def test_nothing_is_lost_or_doubled_while_workers_redis_replies_and_scripts_are(tmp_path):
    with ExitStack() as running:
        store = running.enter_context(Server(tmp_path / "redis"))
        relay = running.enter_context(Relay(store.port))
        workers = [running.enter_context(Service(tmp_path / f"w{n}", redis_url=relay.url)) for n in range(2)]
        traffic = running.enter_context(Traffic(workers))
        for worker in workers:
            for _ in range(3):
                relay.lose_a_reply()
                traffic.goes_on(2)
            store("SCRIPT", "FLUSH")
            traffic.goes_on()
            worker.kill()
            traffic.goes_on()
            worker.start()
            store.kill()
            store.start()
            traffic.goes_on()
        traffic.check_history()
        assert relay.lost == 6
        assert traffic.retries >= 6


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trouble")
    with Server(folder / "redis") as store, Service(folder, redis_url=store.url) as service:
        yield store, service


TROUBLES = {
    "away": (Server.kill, Server.start),
    "full": (lambda s: s("CONFIG", "SET", "maxmemory", 1), lambda s: s("CONFIG", "SET", "maxmemory", 0)),
    "read-only": (lambda s: s("REPLICAOF", "127.0.0.1", free_port()), lambda s: s("REPLICAOF", "NO", "ONE")),
    "silent": (lambda s: s("CLIENT", "PAUSE", 60_000, "WRITE"), lambda s: s("CLIENT", "UNPAUSE")),
}


@pytest.mark.parametrize("trouble", TROUBLES)
def test_a_troubled_store_is_a_503_and_the_service_recovers_by_itself(pair, trouble):
    store, service = pair
    begin, end = TROUBLES[trouble]
    with service.client() as api:
        combat = Combat(api)
        prompt = combat.prompt("astrid")
        begin(store)
        try:
            refused(combat.declare("astrid", RUN, key="again", prompt=prompt), 503, "store_away")
            assert api.get("/healthz").is_success
            assert (
                combat.get().status_code
                == api.get("/readyz").status_code
                == (503 if trouble == "away" else 200)
            )
        finally:
            end(store)
        ok(combat.declare("astrid", RUN, key="again", prompt=prompt))
        assert [event["type"] for event in combat.events()].count("declared") == 1


def test_with_wait_a_command_and_its_repeat_are_answered_only_once_a_replica_has_them(tmp_path):
    with Server(tmp_path / "master", "--repl-diskless-sync-delay", 0) as master:
        replica = Server(tmp_path / "replica", "--replicaof", "127.0.0.1", master.port)
        with (
            replica,
            Service(tmp_path, "--wait-replicas", "1", redis_url=master.url) as service,
            service.client() as api,
        ):
            eventually(lambda: b"state=online" in master("INFO", "replication"))
            opened = eventually(
                lambda: (r := api.post("/v1/combats", json={"ruleset": "rogues"})).is_success and r
            )
            combat = Combat(api, opened=opened.json())
            replica.kill()
            for _ in range(2):
                refused(combat.post("seats", key="anna", name="Anna"), 503)
            refused(combat.post("start", key="start"), 422, "no_opponents")  # it writes nothing
            replica.start()
            eventually(lambda: combat.post("seats", key="anna", name="Anna").is_success)
            assert len(combat.state()["seats"]) == 1
