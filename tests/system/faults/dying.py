"""A service that is killed the instant after each write to a log, and a client that starts it again."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from uuid import uuid4

import httpx
import uvicorn

from events.store import Store
from service.http.app import create_app
from service.http.openapi.document import taken_schema_names
from service.runtime.settings import Settings
from tests.support.service import OPERATOR_KEY, ROOT


class DyingService(httpx.HTTPTransport):
    """A transport that sends a request again, under one idempotency key, until it is answered.

    While `gives_up` is set, it sends a request once, and a lost answer is status 599.
    """

    def __init__(self, redis_url):
        super().__init__()
        self.deaths, self.gives_up = 0, False
        self._listener = socket.create_server(("127.0.0.1", 0))
        descriptor = self._listener.fileno()
        self._parent = subprocess.Popen(
            [sys.executable, "-m", __name__, str(descriptor), redis_url],
            cwd=ROOT,
            pass_fds=[descriptor],
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )

    def client(self):
        url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        headers = {"Authorization": f"Bearer {OPERATOR_KEY}"}
        return httpx.Client(base_url=url, headers=headers, transport=self, timeout=120)

    def handle_request(self, request):
        request.headers.setdefault("Idempotency-Key", uuid4().hex)
        request.headers["Connection"] = "close"  # so that a broken connection is always a death
        for _ in range(10):
            with suppress(httpx.RemoteProtocolError, httpx.ReadError):
                return super().handle_request(request)
            self.deaths += 1
            if self.gives_up:
                return httpx.Response(599)
        raise AssertionError(f"{request} writes again each time")

    def __exit__(self, *_):
        super().__exit__()
        os.killpg(self._parent.pid, signal.SIGKILL)
        self._parent.wait()
        self._listener.close()


def serve(listener, redis_url):
    """Build the app once, which is slow, and serve a new copy of it after each death."""
    append = Store.append

    async def append_and_die(*arguments, **details):
        if (stored := await append(*arguments, **details)) is True:
            os.kill(os.getpid(), signal.SIGKILL)
        return stored

    Store.append = append_and_die
    app = create_app(Settings(redis_url=redis_url, operator_keys=(OPERATOR_KEY,)))
    taken_schema_names()  # what starting the app would import
    config = uvicorn.Config(app, log_level="critical")
    config.load()
    while os.fork():
        assert os.waitstatus_to_exitcode(os.wait()[1]) == -signal.SIGKILL
    uvicorn.Server(config).run([listener])


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])), sys.argv[2])
