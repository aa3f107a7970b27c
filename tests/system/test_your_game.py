"""docs/your-game.md, run as a newcomer would paste it."""

import json
import re

from clashlog.testing import Fight, do
from tests.support.guides import blocks, run_in_shell
from tests.support.service import ROOT

GUIDE = ROOT / "docs/your-game.md"


def test_the_commands_run(service, tmp_path):
    printed = run_in_shell(GUIDE, service, tmp_path)
    assert re.search(r'{"name":"Wren","initiative":\d+}', printed)
    assert "\n351/400\n" in printed
    assert re.search(r"^Wren .* Troll with rapier", printed, re.MULTILINE)
    assert re.search(r'"expression":"1d20\+3","total":\d+,"success":', printed)


def test_each_example_of_an_action_can_be_played():
    actions = [json.loads(line) for line in blocks(GUIDE, "jsonl").splitlines()]
    stats = {"dex": 2, "might": 3, "skills": {"brawl": 50}}
    sheet = {"hp": 999, "stats": stats, "counters": {"spells": 1}, "actions": actions}
    fighters = [{"id": id, "name": id, "side": id, "sheet": sheet} for id in "ab"]
    fight = Fight("freeform", fighters, dice="server", turn_order="simultaneous")
    for action in actions:
        fight.phase(a=[do("act", "b", action=action["id"])], b=[])
    assert (len(actions), fight.play.round) == (6, 7)
