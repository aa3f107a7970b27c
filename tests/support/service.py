"""A real `clashlog serve`, in a process of its own."""

import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self, TypeVar

import httpx

ROOT = Path(__file__).parents[2]
CLASHLOG = (sys.executable, "-m", "service")
OPERATOR_KEY = "operator-key-for-tests"

T = TypeVar("T")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(check: Callable[[], T], seconds: float = 90) -> T:
    """The first true result of `check`. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, f"{check} never came true"
        time.sleep(0.03)
    return result


def environment(changes: Mapping[str, str] | None = None) -> dict[str, str]:
    """This process's environment without the developer's own Clashlog settings."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("CLASHLOG_")}
    return {**inherited, **(changes or {})}


def clashlog(*arguments: object, env: Mapping[str, str] | None = None) -> subprocess.CompletedProcess[str]:
    """Run a command to its end."""
    command = [*CLASHLOG, *map(str, arguments)]
    return subprocess.run(
        command, cwd=ROOT, env=environment(env), capture_output=True, text=True, timeout=120
    )


class Service:
    """All share one operator key, unless `env` sets CLASHLOG_API_KEY ("" has the service make its own).

    Started again, it keeps its port. `output` is what it has printed, and `log` what it has logged.
    """

    def __init__(
        self,
        data_dir: Path | str,
        *flags: str,
        redis_url: str | None = None,
        env: Mapping[str, str] | None = None,
        program: Sequence[str | Path] = CLASHLOG,
        cwd: Path = ROOT,
    ) -> None:
        self.data_dir = Path(data_dir)
        self.flags = [*flags, *(["--redis-url", redis_url] if redis_url else [])]
        self.env = {"CLASHLOG_API_KEY": OPERATOR_KEY, **(env or {})}
        self.port = 0
        self._program, self._cwd = program, cwd
        self._files = tempfile.TemporaryDirectory(prefix="clashlog-test-")
        self._output, self._log = Path(self._files.name, "output"), Path(self._files.name, "log")

    def start(self) -> Self:
        command = [
            *self._program,
            "serve",
            "--data-dir",
            self.data_dir,
            "--port",
            str(self.port),
            *self.flags,
        ]
        with self._output.open("w") as output, self._log.open("a") as log:
            self.process = subprocess.Popen(
                command, cwd=self._cwd, env=environment(self.env), stdout=output, stderr=log
            )
        try:
            greeting = eventually(self._greeting)
            self.url, self.port = greeting["url"], int(greeting["port"])
            self.key = self.env["CLASHLOG_API_KEY"].partition(",")[0] or greeting["key"]
            eventually(self._alive)
        except BaseException:
            self.kill()
            raise
        return self

    def stop(self) -> int:
        self.process.terminate()
        try:
            return self.process.wait(60)
        finally:
            self.kill()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def client(self, token: str | None = None) -> httpx.Client:
        headers = {"Authorization": f"Bearer {token or self.key}"}
        return httpx.Client(base_url=self.url, headers=headers, timeout=60, trust_env=False)

    @property
    def pid(self) -> int:
        return self.process.pid

    @property
    def output(self) -> str:
        return self._output.read_text()

    @property
    def log(self) -> str:
        return self._log.read_text()

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _greeting(self) -> re.Match[str] | None:
        assert self.process.poll() is None, f"The service ended:\n{self.log}"
        return re.search(r"(?P<url>http://\S+:(?P<port>\d+))\nOperator key: +(?P<key>.+)\n", self.output)

    def _alive(self) -> bool:
        assert self.process.poll() is None, f"The service ended:\n{self.log}"
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/healthz", trust_env=False).is_success
        return False
