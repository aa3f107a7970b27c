"""The README's lines, run as a newcomer would paste them."""

import json
import re

from tests.support.guides import run_in_shell
from tests.support.service import ROOT


def test_the_first_fight(service, tmp_path):
    printed = run_in_shell(ROOT / "README.md", service, tmp_path)
    waiting, _, _, explanation, astrid, bjorn, contest, then, *report = printed.splitlines()
    assert json.loads(waiting) == ["bjorn"]
    assert re.search(r"Astrid.*M\d\d", explanation)
    assert [json.loads(line)["name"] for line in (astrid, bjorn)] == ["Astrid", "Björn"]
    assert json.loads(contest)["voided"] is True
    assert json.loads(then) == {"round": 1, "phase": 1, "waiting_for": ["astrid", "bjorn"]}
    assert "Björn meant to parry" in "\n".join(report)
