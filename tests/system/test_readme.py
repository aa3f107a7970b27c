"""The README's lines, run as a newcomer would paste them."""

import json
import re

from tests.support.guides import run_in_shell
from tests.support.service import ROOT


def test_the_verified_roll_and_the_first_fight(service, tmp_path):
    printed = run_in_shell(ROOT / "README.md", service, tmp_path)
    roll, fight = printed.split('["bjorn"]\n')
    assert 3 <= int(roll.splitlines()[0]) <= 18
    assert re.search(r"dice +passed", roll)
    _, _, explanation, astrid, bjorn, contest, then, *report = fight.splitlines()
    assert re.search(r"Astrid.*M\d\d", explanation)
    assert [json.loads(line)["name"] for line in (astrid, bjorn)] == ["Astrid", "Björn"]
    assert json.loads(contest)["voided"] is True
    assert json.loads(then) == {"round": 1, "phase": 1, "waiting_for": ["astrid", "bjorn"]}
    assert "Björn meant to parry" in "\n".join(report)
