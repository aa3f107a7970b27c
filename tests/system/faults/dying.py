"""A service that is killed the instant after each write to a log, and a client that starts it again."""

import multiprocessing
import os
import signal
import socket
from contextlib import suppress
from itertools import count

import httpx
import uvicorn

from events.store import Store
from service.http.app import create_app
from service.runtime.settings import Settings
from tests.support.service import OPERATOR_KEY


def serve(listener, redis_url):
    append = Store.append

    async def append_and_die(*arguments, **details):
        if (stored := await append(*arguments, **details)) is True:
            os.kill(os.getpid(), signal.SIGKILL)
        return stored

    Store.append = append_and_die
    app = create_app(Settings(redis_url=redis_url, operator_keys=(OPERATOR_KEY,)))
    uvicorn.Server(uvicorn.Config(app, log_level="critical")).run([listener])


class DyingService(httpx.HTTPTransport):
    """A transport that sends a request again, under one idempotency key, until it is answered.

    While `gives_up` is set, it sends a request once, and a lost answer is status 599.
    """

    def __init__(self, redis_url):
        super().__init__()
        self.deaths, self.gives_up = 0, False
        self._redis_url, self._keys = redis_url, count()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._processes = multiprocessing.get_context("forkserver")  # which imports only once
        self._processes.set_forkserver_preload(["service.http.app", "uvicorn", "httpx"])
        self._start()

    def client(self):
        url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        headers = {"Authorization": f"Bearer {OPERATOR_KEY}"}
        return httpx.Client(base_url=url, headers=headers, transport=self, timeout=60)

    def handle_request(self, request):
        request.headers.setdefault("Idempotency-Key", f"{self._process.pid}-{next(self._keys)}")
        for _ in range(10):
            with suppress(httpx.RemoteProtocolError, httpx.ReadError):
                return super().handle_request(request)
            self._process.join(60)
            assert self._process.exitcode == -signal.SIGKILL
            self.deaths += 1
            self._start()
            if self.gives_up:
                return httpx.Response(599)
        raise AssertionError(f"{request} writes again each time")

    def __exit__(self, *_):
        super().__exit__()
        self._process.kill()
        self._process.join()
        self._listener.close()

    def _start(self):
        self._process = self._processes.Process(target=serve, args=(self._listener, self._redis_url))
        self._process.start()
