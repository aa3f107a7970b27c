"""The feed on a real Redis Cluster of two shards."""

import asyncio
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, suppress

import pytest
from redis import ConnectionError, Redis
from redis.asyncio import RedisCluster
from redis.crc import key_slot

from events.store import Wakeups, wake_channel
from tests.support.feed import Table
from tests.support.needs import require_program
from tests.support.service import Service, eventually, free_port


def answers(node: Redis) -> bool:
    with suppress(ConnectionError):
        return node.ping()
    return False


@pytest.fixture(scope="module")
def shards(tmp_path_factory) -> Iterator[list[Redis]]:
    folder = tmp_path_factory.mktemp("cluster")
    program, nodes = require_program("redis-server"), []
    with ExitStack() as running:
        for slots in ((0, 8191), (8192, 16383)):
            port, bus = free_port(), free_port()
            flags = f"--bind 127.0.0.1 --port {port} --cluster-port {bus} --cluster-enabled yes"
            command = [program, *flags.split(), "--cluster-config-file", f"{port}.conf"]
            server = running.enter_context(subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL))
            running.callback(server.kill)
            nodes.append(running.enter_context(Redis("127.0.0.1", port)))
            eventually(lambda: answers(nodes[-1]))
            nodes[-1].execute_command("CLUSTER", "ADDSLOTSRANGE", *slots)
        nodes[0].execute_command("CLUSTER", "MEET", "127.0.0.1", port, bus)
        eventually(lambda: all(node.cluster("INFO")["cluster_state"] == "ok" for node in nodes))
        yield nodes


def test_each_shard_has_one_connection_and_rings_its_own_bells(shards):
    async def listen() -> None:
        bells = {f"combat{n}": asyncio.Event() for n in range(8)}
        async with RedisCluster("127.0.0.1", shards[0].get_connection_kwargs()["port"]) as cluster:
            wakeups = Wakeups(cluster)
            for combat, bell in bells.items():
                wakeups.listen(combat, bell)
            for bell in bells.values():
                await bell.wait()
                bell.clear()
            assert [len(shard.client_list(_type="pubsub")) for shard in shards] == [1, 1]
            for combat, bell in bells.items():
                channel = wake_channel(combat)
                assert shards[key_slot(channel.encode()) // 8192].spublish(channel, 1) == 1
                await bell.wait()
                assert [other for other in bells.values() if other.is_set()] == [bell]
                bell.clear()
            await wakeups.close()

    asyncio.run(asyncio.wait_for(listen(), 60))


def test_keys_tickets_and_feeds_work_across_shards(shards, tmp_path):
    url = f"redis://127.0.0.1:{shards[0].get_connection_kwargs()['port']}"
    with Service(tmp_path, "--redis-cluster", redis_url=url) as service, service.client() as api:
        asked = {"json": {"name": "Notebook", "scope": "read"}, "headers": {"Idempotency-Key": "once"}}
        key = api.post("/v1/keys", **asked).raise_for_status().json()
        for table in [Table(service, api) for _ in range(6)]:
            with table.follow(ticket=table.post("tickets", key["token"])["ticket"]) as feed:
                feed.until("state")
                feed.until("state", table.stir()["seq"])
            assert feed.events == table.events()
        assert "feed_" not in service.log
