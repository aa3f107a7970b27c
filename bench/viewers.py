"""What viewers cost those who play, and how soon they hear."""

import resource
import selectors
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from statistics import median, quantiles

from bench.rig import ENDLESS_DUEL, Line, Row, duels_a_second, first_choice, in_turns, service
from tests.support.service import Service

IDLE_COMBATS, VIEWERS_EACH = 100, 10
CROWD, SAMPLES = 100, 100


@contextmanager
def _viewers(running: Service, combats: list[str]) -> Iterator[list[socket.socket]]:
    """One on each of `combats`, caught up."""
    with ExitStack() as connected:
        viewers = []
        for id in combats:
            viewer = connected.enter_context(socket.create_connection(("127.0.0.1", running.port), 30))
            head = (
                f"GET /v1/combats/{id}/stream HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer {running.key}"
            )
            viewer.sendall(f"{head}\r\n\r\n".encode())
            heard = b""
            while b"event: state" not in heard:
                heard += (chunk := viewer.recv(1 << 20))
                assert chunk
                assert heard.startswith(b"HTTP/1.1 200"), heard
            viewers.append(viewer)
        yield viewers


def _delays(running: Service) -> list[float]:
    """From sending a command, which is before its append, to each viewer's having its state."""
    line = Line(running)
    state, delays = line.begin(ENDLESS_DUEL), []
    with _viewers(running, [state["id"]] * CROWD) as viewers, selectors.DefaultSelector() as selector:
        for _ in range(SAMPLES):
            for viewer in viewers:
                selector.register(viewer, selectors.EVENT_READ, bytearray())
            sent = time.perf_counter()
            state = line(f"/{state['id']}/declarations", first_choice(state["prompts"][0]))["state"]
            while selector.get_map():
                ready = selector.select(30)
                assert ready, "a viewer heard nothing"
                for key, _ in ready:
                    key.data.extend(key.fileobj.recv(1 << 20))  # type: ignore[union-attr]
                    if b'event: state\ndata: {"seq":%d,' % state["seq"] in key.data:
                        delays.append((time.perf_counter() - sent) * 1000)
                        selector.unregister(key.fileobj)
    return delays


def run() -> list[Row]:
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 8192), hard))
    with service() as running:
        line = Line(running)
        idle = [line.begin(ENDLESS_DUEL)["id"] for _ in range(IDLE_COMBATS)] * VIEWERS_EACH

        def watched() -> float:
            with _viewers(running, idle):
                return duels_a_second(running)

        alone, crowded = in_turns(lambda: duels_a_second(running), watched)
        delays = _delays(running)
    rate = f"{crowded / alone:.2f} ({crowded:,.0f} against {alone:,.0f} a second)"
    delay = f"median {median(delays):.0f} ms, 99th percentile {quantiles(delays, n=100)[98]:.0f} ms"
    return [
        (f"Commands with {len(idle):,} idle viewers, against none", rate, "0.8 or more"),
        (f"From command to viewer, {CROWD} on one combat", delay, "none"),
    ]
