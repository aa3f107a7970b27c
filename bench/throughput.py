"""Commands a second, against a Litestar route that does nothing."""

import subprocess
import sys
from contextlib import suppress

import httpx
from litestar import Litestar, get

from bench.rig import HERE, MANY_TURNS, Row, duels_a_second, in_turns, service, wrk
from tests.support.service import eventually, free_port


@get("/")
async def nothing() -> dict[str, bool]:
    return {"ok": True}


app = Litestar([nothing], logging_config=None)


def _answers(url: str) -> bool:
    with suppress(httpx.TransportError):
        return httpx.get(url, trust_env=False).is_success
    return False


def run() -> list[Row]:
    port = free_port()
    url = f"http://127.0.0.1:{port}/"
    flags = f"--port {port} --loop uvloop --http httptools --no-access-log --log-level error"
    idle = subprocess.Popen(
        [sys.executable, "-m", "uvicorn", f"{__name__}:app", *flags.split()], cwd=HERE.parent
    )
    try:
        eventually(lambda: _answers(url))
        with service() as running:
            ours, no_op = in_turns(lambda: duels_a_second(running), lambda: wrk(url, 32), turns=MANY_TURNS)
    finally:
        idle.terminate()
        idle.wait()
    measured = f"{ours / no_op:.3f} ({ours:,.0f} against {no_op:,.0f} a second)"
    return [("Commands, 32 connections, against a no-op route", measured, "0.22 or more")]
