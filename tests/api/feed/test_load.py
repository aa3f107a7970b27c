"""What readers cost a worker, and what it does when they cost too much."""

import socket
from collections.abc import Iterator
from contextlib import ExitStack

import pytest
from redis import Redis

from events.store import wake_channel
from tests.support.feed import Table
from tests.support.service import Service, eventually


@pytest.fixture
def redis(redis_url: str) -> Iterator[Redis]:
    with Redis.from_url(redis_url) as client:
        yield client


def subscribers(redis: Redis, table: Table) -> int:
    return redis.execute_command("PUBSUB", "SHARDNUMSUB", wake_channel(table.id))[1]


def test_readers_share_one_subscription_and_one_reading(service, api, redis):
    def reads() -> int:
        return redis.info("commandstats")["cmdstat_xrange"]["calls"]

    tables = [Table(service, api) for _ in range(2)]
    with ExitStack() as following:
        feeds = [following.enter_context(tables[n % 2].follow()) for n in range(60)]
        for feed in feeds:
            feed.until("state")
        eventually(lambda: [subscribers(redis, table) for table in tables] == [1, 1])
        # An earlier test's viewer may not have been let go yet.
        eventually(lambda: [client["ssub"] for client in redis.client_list(_type="pubsub")] == ["2"])
        before, seq = reads(), tables[0].stir()["seq"]
        for feed in feeds[::2]:
            feed.until("state", seq)
        assert reads() - before < 10
    eventually(lambda: [subscribers(redis, table) for table in tables] == [0, 0])


def test_a_reader_who_hangs_up_at_once_leaves_no_subscription(service, api, redis):
    tables = [Table(service, api) for _ in range(30)]
    for table in tables:
        with api.stream("GET", f"/v1/combats/{table.id}/stream") as feed:
            assert feed.is_success
    for table in tables:
        table.stir()
    eventually(lambda: not any(subscribers(redis, table) for table in tables))


def test_a_lost_subscription_loses_no_event_and_comes_back(table, redis):
    with table.follow() as feed:
        feed.until("state")
        eventually(lambda: subscribers(redis, table))
        redis.client_kill_filter(_type="pubsub")
        feed.until("state", table.stir()["seq"])
        eventually(lambda: subscribers(redis, table))
    assert feed.events == table.events()


def test_a_reader_that_stops_reading_is_dropped_and_others_go_on(service, api):
    crowd = [{"name": "x" * 200, "id": f"f{n}", "side": "red", "preset": "knight"} for n in range(100)]
    table = Table(service, api, combatants=crowd)
    dropped = service.log.count("feed_reader_dropped")
    with socket.socket() as stalled, table.follow() as feed:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        stalled.connect(("127.0.0.1", service.port))
        request = (
            f"GET /v1/combats/{table.id}/stream HTTP/1.1\r\nHost: here\r\n"
            f"Authorization: Bearer {table.gm_token}\r\n\r\n"
        )
        stalled.sendall(request.encode())
        for _ in range(500):
            feed.until("state", table.stir()["seq"])
            if service.log.count("feed_reader_dropped") > dropped:
                break
        else:
            pytest.fail("The stalled reader was never dropped.")
        feed.until("state", table.stir()["seq"])
        stalled.settimeout(60)
        while stalled.recv(1 << 20):  # It is hung up on once it has taken what was sent.
            pass


def test_a_full_worker_refuses_a_reader_and_still_takes_commands(neighbour):
    with neighbour.client() as api, ExitStack() as following:
        table = Table(neighbour, api)
        token = table.seat()["token"]
        for _ in range(24):
            following.enter_context(table.follow(token)).until("state")
        assert "This seat has 24 feeds" in table.send("GET", "stream", token).json()["detail"]
        for _ in range(72):
            following.enter_context(table.follow()).until("state")
        refused = table.send("GET", "stream")
        assert (refused.status_code, refused.json()["code"]) == (429, "too_many_viewers")
        assert refused.headers["retry-after"]
        table.stir()


def test_an_open_feed_does_not_hold_up_shutdown(tmp_path, redis_url):
    with Service(tmp_path, redis_url=redis_url) as service, service.client() as api:
        with Table(service, api).follow() as feed:
            feed.until("state")
            assert service.stop() == 0
        assert '"level":"error"' not in service.log  # uvicorn logs one when it gives up waiting
