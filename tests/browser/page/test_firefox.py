"""The page in Debian's Firefox."""

import os
import subprocess
from pathlib import Path

import httpx

from tests.support.combat import ok
from tests.support.needs import require_program
from tests.support.page.basics import DUEL
from tests.support.service import Service


def test_a_fight_is_played_reviewed_and_verified_in_firefox(service: Service, api: httpx.Client):
    astrid, bjorn = DUEL
    frail = {**bjorn, "bot": "sensible", "sheet": {"hp": 2, "armour": 0}}
    opened = ok(api.post("/v1/combats", json={"ruleset": "malleus", "combatants": [astrid, frail]}))
    fight = f"/v1/combats/{opened['id']}"
    seat = ok(api.post(f"{fight}/seats", json={"name": "Red", "combatants": ["astrid"]}))
    env = {
        "FIREFOX": require_program("firefox-esr"),
        "GM_LINK": f"{service.url}/#token={opened['gm_token']}",
        "PLAYER_LINK": f"{service.url}/#token={seat['token']}",
    }
    script = [require_program("node"), Path(__file__).with_name("firefox.mjs")]
    played = subprocess.run(script, env=os.environ | env, capture_output=True, text=True, check=False)
    assert played.returncode == 0, played.stderr
    state = api.get(fight).json()
    assert state["status"] == "closed"
    assert "down" in [fighter["health"] for fighter in state["combatants"]]
