"""Three masters with a replica each, behind a password and TLS."""

import subprocess
from contextlib import ExitStack

import pytest
from redis.crc import key_slot

from events.store import keys_of
from tests.support.needs import require_program
from tests.support.service import Service, eventually, free_port
from tests.system.faults.servers import Server
from tests.system.faults.traffic import Traffic

PASSWORD = "a-password-for-tests"
SLOTS = [(0, 5460), (5461, 10922), (10923, 16383)]


@pytest.fixture
def certificate(tmp_path):
    require_program("openssl")
    pair = tmp_path / "cert.pem", tmp_path / "key.pem"
    request = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test"
    names = "-addext subjectAltName=IP:127.0.0.1"
    command = ["openssl", *f"{request} {names}".split(), "-out", pair[0], "-keyout", pair[1]]
    subprocess.run(command, check=True, capture_output=True)
    return pair


@pytest.fixture
def cluster(tmp_path, certificate):
    """The masters, then their replicas in the same order."""
    with ExitStack() as running:
        nodes = []
        for number in range(6):
            bus = free_port()
            flags = ["--cluster-enabled", "yes", "--cluster-port", bus, "--cluster-node-timeout", 2500]
            flags += ["--repl-diskless-sync-delay", 0, "--cluster-allow-replica-migration", "no"]
            node = running.enter_context(
                Server(tmp_path / f"n{number}", *flags, tls=certificate, password=PASSWORD)
            )
            node.id, node.bus = node("CLUSTER", "MYID"), bus
            node("CLUSTER", "SET-CONFIG-EPOCH", number + 1)
            nodes.append(node)
        for master, slots in zip(nodes, SLOTS, strict=False):
            master("CLUSTER", "ADDSLOTSRANGE", *slots)
        for node in nodes[1:]:
            node("CLUSTER", "MEET", "127.0.0.1", nodes[0].port, nodes[0].bus)
        eventually(lambda: all(other.id in node("CLUSTER", "NODES") for node in nodes for other in nodes))
        for master, replica in zip(nodes[:3], nodes[3:], strict=True):
            replica("CLUSTER", "REPLICATE", master.id)
        eventually(lambda: all(b"state=online" in master("INFO", "replication") for master in nodes[:3]))
        eventually(lambda: all(node("CLUSTER", "NODES").count(b"slave") == 3 for node in nodes))
        eventually(lambda: all(b"cluster_state:ok" in node("CLUSTER", "INFO") for node in nodes))
        yield nodes


def test_play_feed_listing_and_export_go_on_through_a_migration_and_a_failover(cluster, tmp_path):
    flags = ["--redis-cluster", "--wait-replicas", "1", "--workers", "2"]
    with Service(tmp_path, *flags, redis_url=cluster[0].url) as service, Traffic([service]) as traffic:
        keys = keys_of(traffic.combats[0].id)
        slot = key_slot(keys.events.encode())
        home = next(number for number, (first, last) in enumerate(SLOTS) if first <= slot <= last)
        away = (home + 1) % 3
        source, target, heir = cluster[home], cluster[away], cluster[away + 3]
        traffic.goes_on()

        target("CLUSTER", "SETSLOT", slot, "IMPORTING", source.id)
        source("CLUSTER", "SETSLOT", slot, "MIGRATING", target.id)
        traffic.goes_on()
        for key in source("CLUSTER", "GETKEYSINSLOT", slot, 100):
            source("MIGRATE", "127.0.0.1", target.port, key, 0, 5000, "AUTH", PASSWORD)
        traffic.goes_on()
        for master in (target, source):
            master("CLUSTER", "SETSLOT", slot, "NODE", target.id)
        traffic.goes_on()
        assert target("EXISTS", keys.events)

        target.kill()
        eventually(lambda: b"role:master" in heir("INFO", "replication"))
        target.start()  # It comes back as the replica that WAIT needs.
        traffic.goes_on()
        assert heir("EXISTS", keys.events)
        traffic.check_history()
