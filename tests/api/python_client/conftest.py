"""Each test runs twice: with `Client`, and with `AsyncClient` behind a wrapper that waits for it."""

import asyncio
import inspect
from contextlib import ExitStack

import pytest
from clashlog_client import AsyncCampaign, AsyncClient, AsyncCombat, Client


class Waited:
    def __init__(self, wrapped, runner):
        self._wrapped, self._runner = wrapped, runner

    def __getattr__(self, name):
        member = getattr(self._wrapped, name)
        return (lambda *args, **kwargs: self._wait(member(*args, **kwargs))) if callable(member) else member

    def _wait(self, result):
        if isinstance(result, AsyncCombat | AsyncCampaign):
            return Waited(result, self._runner)
        return self._each(result) if inspect.isasyncgen(result) else self._runner.run(result)

    def _each(self, items):
        async def take():
            return await anext(items, None)

        return iter(lambda: self._runner.run(take()), None)


@pytest.fixture(params=["blocking", "async"])
def connect(request):
    """A function that takes what `Client` does."""
    with ExitStack() as stack:
        runner = stack.enter_context(asyncio.Runner())

        def connect(*args, **options):
            if request.param == "blocking":
                return stack.enter_context(Client(*args, **options))
            client = Waited(AsyncClient(*args, **options), runner)
            stack.callback(client.aclose)
            return client

        yield connect


@pytest.fixture
def client(connect, service):
    return connect(service.url, service.key)


@pytest.fixture
def pauses(monkeypatch):
    """The seconds of each pause between tries. None is waited for."""
    asked = []

    async def sleep(seconds):
        asked.append(seconds)

    monkeypatch.setattr("time.sleep", asked.append)
    monkeypatch.setattr("asyncio.sleep", sleep)
    return asked
