"""The application is plain ASGI, so Hypercorn runs it as uvicorn does."""

import socket
import subprocess
import sys

import httpx

from tests.support.combat import Combat, ok, refused
from tests.support.service import OPERATOR_KEY, ROOT

PROGRAM = """
import asyncio, sys
from hypercorn.asyncio import serve
from hypercorn.config import Config
from service.http.app import create_app
from service.runtime.settings import Settings

descriptor, redis_url, key = sys.argv[1:]
app = create_app(Settings(redis_url=redis_url, operator_keys=(key,)))
asyncio.run(serve(app, Config.from_mapping(bind=[f"fd://{descriptor}"], graceful_timeout=600)))
"""


def test_hypercorn_serves_commands_files_and_the_feed_and_stops(redis_url):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        command = [sys.executable, "-c", PROGRAM, str(listener.fileno()), redis_url, OPERATOR_KEY]
        server = subprocess.Popen(command, cwd=ROOT, pass_fds=[listener.fileno()])
    headers = {"Authorization": f"Bearer {OPERATOR_KEY}"}
    try:
        with httpx.Client(base_url=url, headers=headers, timeout=60, trust_env=False) as api:
            combat = Combat(api)
            refused(api.post(f"{combat.url}/retreat"), 404, "not_found")
            assert "<html" in api.get("/").text
            assert api.head(f"{combat.url}/stream").is_success
            with api.stream("GET", f"{combat.url}/stream") as feed:
                lines = feed.iter_lines()
                assert f"id: {ok(api.post(f'{combat.url}/advance'))['seq']}" in lines
                server.terminate()
                list(lines)  # the feed ends by itself
        assert server.wait(60) == 0
    finally:
        server.kill()
        server.wait()
