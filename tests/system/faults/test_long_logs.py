"""A log that is too long for one Redis script is forked or imported whole, or not at all."""

import gzip
import resource
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import count

import pytest

from events.store import PAGE, keys_of
from events.store.drafts import BATCH_BYTES, DRAFT_SECONDS
from service.admin.import_check import SHORT_BYTES
from tests.support.combat import ok, refused
from tests.support.fights import Evening, Forgery, verified
from tests.support.games import GAMES
from tests.support.service import Service, eventually, free_port
from tests.system.faults.servers import Server

_seeds = count(5000)


class LongFight(Evening):
    """Longer than a page, and so large that a process of its own verifies it."""

    def __init__(self):
        super().__init__(GAMES[0], next(_seeds))
        self.fork()
        self.id = self.combat.table.id
        self.path = f"/v1/combats/{self.id}"
        self.grow()
        assert len(self.export()) > SHORT_BYTES

    def grow(self):
        for _ in range(PAGE * 3 // 4):
            self.send("add_entropy", entropy="x" * 200)


def drafts(*servers):
    return [key for server in servers for key in server.client.keys(f"{keys_of('*').events}:*")]


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("redis"), "--repl-diskless-sync-delay", 0) as server:
        yield server


@pytest.fixture(scope="module")
def service(store, tmp_path_factory):
    with Service(tmp_path_factory.mktemp("service"), redis_url=store.url) as running:
        yield running


def import_extend_and_fork(api):
    fight = LongFight()
    assert ok(api.post("/v1/imports", content=gzip.compress(fight.export())))["outcome"] == "imported"
    assert ok(api.get(fight.path))["seq"] == fight.combat.seq
    fight.grow()
    assert ok(api.post("/v1/imports", content=fight.export()))["outcome"] == "extended"
    assert api.get(f"{fight.path}/export").content == fight.export()

    fork = f"/v1/combats/{ok(api.post(f'{fight.path}/fork'))['id']}"
    ok(api.post(f"{fork}/advance"))
    assert verified(api.get(f"{fork}/export").content, fight.receipt).sound
    return fight


def test_it_is_stored_for_good_by_scripts_that_each_write_little(api, store):
    with store.client.monitor() as monitor:
        fight = import_extend_and_fork(api)
        store("ECHO", "end")
        written = [0]
        while (seen := monitor.next_command())["command"] != "ECHO end":
            if seen["client_type"] != "lua":
                written.append(0)
            written[-1] += seen["command"].startswith("XADD")
    assert sum(written) > 2 * fight.combat.seq
    assert max(written) < BATCH_BYTES / 200
    assert (store("TTL", keys_of(fight.id).events), drafts(store)) == (-1, [])


def test_on_a_cluster_too(tmp_path):
    with ExitStack() as running:
        buses = [free_port(), free_port()]
        flags = ("--cluster-enabled", "yes", "--cluster-port")
        nodes = [running.enter_context(Server(tmp_path / str(bus), *flags, bus)) for bus in buses]
        nodes[0]("CLUSTER", "ADDSLOTSRANGE", 0, 8191)
        nodes[1]("CLUSTER", "ADDSLOTSRANGE", 8192, 16383)
        nodes[1]("CLUSTER", "MEET", "127.0.0.1", nodes[0].port, buses[0])
        eventually(lambda: all(b"cluster_state:ok" in node("CLUSTER", "INFO") for node in nodes))
        service = running.enter_context(Service(tmp_path, "--redis-cluster", redis_url=nodes[0].url))
        import_extend_and_fork(running.enter_context(service.client()))
        assert drafts(*nodes) == []


def test_of_the_same_request_made_at_once_by_two_workers_one_writes(api, store, tmp_path):
    fight, key = LongFight(), {"Idempotency-Key": "long"}
    with (
        Service(tmp_path, redis_url=store.url) as second,
        second.client() as other,
        ThreadPoolExecutor() as pool,
    ):
        imports = pool.map(lambda it: ok(it.post("/v1/imports", content=fight.export())), (api, other))
        assert sorted(answer["outcome"] for answer in imports) == ["imported", "unchanged"]
        first, *repeats = pool.map(
            lambda it: ok(it.post(f"{fight.path}/fork", headers=key)), (api, other) * 2
        )
    assert repeats == [first] * 3
    assert (store("XLEN", keys_of(first["id"]).events), drafts(store)) == (first["seq"], [])


def test_a_bad_long_file_is_refused_with_its_line(api, store):
    fight = LongFight()
    log = Forgery(fight.export())
    log.lines[-1]["event"]["round"] += 1
    line = f"Line {fight.combat.seq + 1}:"
    for data, status, code, words in [
        (log.as_edited(), 400, "damaged_log", line),
        (log.rechained(), 422, "unsound_log", line),
        (gzip.compress(b"a" * 2**20) * 127, 400, "line_too_long", "50,000,000 characters"),
    ]:
        answer = api.post("/v1/imports", content=data)
        refused(answer, status, code)
        assert words in answer.json()["detail"]
    assert store.client.keys(f"*{fight.id}*") == []


def test_a_store_that_fills_up_half_way_keeps_what_it_had_and_no_draft(api, store):
    fight = LongFight()
    before = fight.export()
    ok(api.post("/v1/imports", content=before))
    for _ in range(4):
        fight.grow()
    store("CONFIG", "SET", "maxmemory", store.client.info("memory")["used_memory"] + len(fight.export()) // 3)
    try:
        refused(api.post("/v1/imports", content=fight.export()), 503, "store_away")
    finally:
        store("CONFIG", "SET", "maxmemory", 0)
    assert (api.get(f"{fight.path}/export").content, drafts(store)) == (before, [])
    assert ok(api.post("/v1/imports", content=fight.export()))["outcome"] == "extended"


def test_a_worker_that_dies_half_way_leaves_only_a_draft_that_expires(api, store, tmp_path):
    fight, scratch = LongFight(), tmp_path / "scratch"
    scratch.mkdir()
    # With no replica to wait for, the worker stands still after its first batch.
    doomed = Service(tmp_path, "--wait-replicas", "1", redis_url=store.url, env={"TMPDIR": str(scratch)})
    with doomed, doomed.client() as client, ThreadPoolExecutor() as pool:
        pool.submit(client.post, "/v1/imports", content=fight.export())
        [draft] = eventually(lambda: drafts(store))
        doomed.kill()
    assert 0 < store("TTL", draft) <= DRAFT_SECONDS
    assert list(scratch.iterdir()) == []
    refused(api.get(fight.path), 404)
    assert ok(api.post("/v1/imports", content=fight.export()))["outcome"] == "imported"
    store("UNLINK", draft)


def test_with_wait_it_is_answered_only_once_a_replica_has_it(store, tmp_path):
    replica = Server(tmp_path / "replica", "--replicaof", "127.0.0.1", store.port)
    with replica, Service(tmp_path, "--wait-replicas", "1", redis_url=store.url) as it, it.client() as api:
        eventually(lambda: api.post("/v1/combats", json={"ruleset": "rogues"}).is_success)
        fight = import_extend_and_fork(api)
        assert replica("XLEN", keys_of(fight.id).events) == fight.combat.seq
        replica.kill()
        refused(api.post("/v1/imports", content=fight.export()), 503)  # not even as `unchanged`
        refused(api.post(f"{fight.path}/fork"), 503)
    assert drafts(store) == []


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux sets another process's limits")
@pytest.mark.parametrize("zipped", [False, True], ids=["for the upload", "for the spool"])
def test_a_lack_of_temporary_space_is_named(api, service, zipped):
    log = LongFight().export()
    before = resource.prlimit(service.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(service.pid, resource.RLIMIT_FSIZE, (len(log) // 2, before[1]))
    try:
        answer = api.post("/v1/imports", content=gzip.compress(log) if zipped else log)
    finally:
        resource.prlimit(service.pid, resource.RLIMIT_FSIZE, before)
    assert "TMPDIR" in refused(answer, 413, "no_room")["detail"]
