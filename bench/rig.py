"""What the benchmarks share: a service on its own durable Redis, wrk, and taking turns."""

import json
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from typing import Any

from tests.support.service import CLASHLOG, Service

HERE = Path(__file__).parent
SECONDS = 4
TURNS = 3
MANY_TURNS = 9  # where the noise of a shared machine is wider than the distance to the target

Row = tuple[str, str, str]


def duel(**sheet: int) -> dict[str, Any]:
    fighters = [{"id": id, "side": id, "preset": "knight", "sheet": sheet} for id in "ab"]
    return {"ruleset": "malleus", "combatants": fighters}


# Blows are rolled and land as ever, and nobody falls.
ENDLESS_DUEL = duel(armour=90, stability=90) | {"options": {"ties_break_weapons": False}}


@contextmanager
def service(program: Sequence[str | Path] = CLASHLOG, *, workers: int = 1) -> Iterator[Service]:
    """Workers that log every request, on a private Redis with `appendfsync always`."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Service(folder, "--rate-limit", "1000000", "--workers", str(workers), program=program) as running,
    ):
        yield running


class Line:
    """One kept-alive connection, with as little as possible of the client's own time in it."""

    def __init__(self, running: Service, headers: dict[str, str] | None = None) -> None:
        self._connection = HTTPConnection("127.0.0.1", running.port)
        self._headers = {"Authorization": f"Bearer {running.key}", **(headers or {})}

    def raw(self, path: str, body: object = None) -> bytes:
        data = None if body is None else json.dumps(body).encode()
        self._connection.request("POST" if data else "GET", f"/v1/combats{path}", data, self._headers)
        answer = self._connection.getresponse()
        content = answer.read()
        assert answer.status < 300, content
        return content

    def __call__(self, path: str, body: object = None) -> Any:
        return json.loads(self.raw(path, body))

    def begin(self, encounter: dict[str, Any]) -> dict[str, Any]:
        """The state of a combat that has been opened and started."""
        state: dict[str, Any] = self(f"/{self('', encounter)['id']}/start", {})["state"]
        return state


def first_choice(prompt: dict[str, Any]) -> dict[str, Any]:
    """An attack, whenever that is legal."""
    legal = min(prompt["legal"], key=lambda legal: legal["type"] != "attack")
    return {"combatant": prompt["combatant"], "prompt": prompt["id"], "maneuvers": legal["example"]}


def wrk(url: str, connections: int, *script_arguments: str) -> float:
    """Requests a second. Each connection has a thread, so that a script's state is one player's."""
    command = ["wrk", f"-t{connections}", f"-c{connections}", f"-d{SECONDS}s", url]
    if script_arguments:
        command += ["-s", str(HERE / "duel.lua"), "--", *script_arguments]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "Non-2xx" not in report, report
    return float(re.findall(r"Requests/sec:\s+([\d.]+)", report)[0])


def duels_a_second(running: Service, connections: int = 32, combat: str = "") -> float:
    """Commands a second, as each connection plays duels to their end; or plays on in `combat`."""
    return wrk(running.url, connections, running.key, json.dumps(duel()), combat)


def in_turns(*measures: Callable[[], float], turns: int = TURNS) -> list[float]:
    """The median of each, taken turn about so that all meet the same noise."""
    taken = [[measure() for measure in measures] for _ in range(turns)]
    return [median(samples) for samples in zip(*taken, strict=True)]
