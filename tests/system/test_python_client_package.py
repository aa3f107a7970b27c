"""The Python client, built and installed outside the checkout, runs its guide and the chat bot.

These tests need the package index.
"""

import re
import shutil
import subprocess
import sys
import threading

import pytest

from tests.support.guides import blocks
from tests.support.needs import require_program
from tests.support.service import ROOT, environment

BOT = ROOT / "examples/chat_bot.py"


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """An interpreter that has the client's wheel, and nothing of the service."""
    uv = shutil.which("uv", path=ROOT / ".tools/bin") or require_program("uv")
    folder = tmp_path_factory.mktemp("client")
    subprocess.run([uv, "build", "--out-dir", folder, ROOT / "clients/python"], check=True)
    subprocess.run([uv, "venv", "--python", sys.executable, "venv"], cwd=folder, check=True)
    subprocess.run([uv, "pip", "install", "--python", "venv", *folder.glob("*.whl")], cwd=folder, check=True)
    assert list(folder.glob("venv/lib/*/site-packages/clashlog_client/py.typed"))
    return [folder / "venv/bin/python", "-I"]


@pytest.fixture
def options(service, tmp_path):
    env = environment({"CLASHLOG_URL": service.url, "CLASHLOG_API_KEY": service.key, "no_proxy": "*"})
    return {"cwd": tmp_path, "env": env, "text": True}


def test_the_guide_plays_a_fight_to_its_end(python, service, options):
    program = blocks(ROOT / "docs/integration.md", "python").replace("http://127.0.0.1:8000", service.url)
    printed = subprocess.check_output([*python, "-c", program], timeout=120, **options)
    assert re.fullmatch(r"(Astrid -?\d+ HP, Bandit -?\d+ HP\n){2,}(red|blue|nobody) wins\n", printed)


def test_the_chat_bot_runs_a_fight(python, options, api):
    assert len(BOT.read_text().splitlines()) < 60
    with subprocess.Popen([*python, BOT], stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options) as bot:
        watchdog = threading.Timer(120, bot.kill)
        watchdog.start()

        def say(message, awaited):
            print(message, file=bot.stdin, flush=True)
            return next(line for line in bot.stdout if re.search(awaited, line))

        try:
            say("anna: !join", "Anna")
            say("anna: !roll 1d1+40", "Anna.*41")
            say("anna: !roll", "Anna.*d20")
            say("Björn K: !help", "^@Björn_K ")
            say("anna: !roll a lot", "^@anna ")
            heard = say("anna: !start", "Your move")
            combat = api.get("/v1/combats").json()["items"][0]["id"]
            while "Your move" in heard:
                moves = re.findall(r"!\w+", say("anna: !help", "You can say"))
                heard = say(
                    f"anna: {'!attack' if '!attack' in moves else moves[0]}",
                    "Your move|decided|left standing",
                )
            bot.stdin.close()
            assert bot.wait() == 0
        finally:
            watchdog.cancel()
            bot.kill()
    assert api.get(f"/v1/combats/{combat}").json()["status"] == "decided"
