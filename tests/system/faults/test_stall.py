"""Requests that queue while Redis is silent do not each wait out a timeout of their own."""

import asyncio

import pytest
from redis import exceptions

from events.store import Store, connection
from service.combat.queue import WriteQueue
from tests.system.faults.servers import Server


def test_commands_that_wait_for_a_combat_fail_with_the_one_that_the_store_failed():
    turns, tried = WriteQueue(), []

    async def command(name, failure=None):
        async with turns:
            tried.append(name)
            await asyncio.sleep(0)
            if failure:
                raise failure

    async def queue(*commands):
        return await asyncio.gather(*commands, return_exceptions=True)

    async def play():
        silent, illegal = exceptions.TimeoutError(), ValueError()
        assert await queue(command("first", silent), command("second"), command("third")) == [silent] * 3
        assert await queue(command("refused", illegal), command("after")) == [illegal, None]

    asyncio.run(play())
    assert tried == ["first", "refused", "after"]


@pytest.mark.parametrize("cluster", [False, True])
def test_a_read_has_one_time_limit_for_all_that_it_waits_for(tmp_path, monkeypatch, cluster):
    """The client's own limits are set far past the pause, so only that one can end the reads."""

    async def read_while_paused(server):
        monkeypatch.setattr(connection, "TIMEOUT_SECONDS", 600)
        store = Store(server.url, cluster=cluster)
        monkeypatch.setattr(connection, "TIMEOUT_SECONDS", 0.1)
        server("CLIENT", "PAUSE", 30_000, "ALL")
        reads = [store.read("0" * 20, 1) for _ in range(2 * connection.MAX_CONNECTIONS)]
        failures = await asyncio.gather(*reads, return_exceptions=True)
        await store.close()
        return {type(failure) for failure in failures}

    with Server(tmp_path) as server:
        assert asyncio.run(read_while_paused(server)) == {exceptions.TimeoutError}
