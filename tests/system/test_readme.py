"""The README's lines, run as a newcomer would paste them."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from tests.support.needs import require_program
from tests.support.service import ROOT, environment


def test_the_first_fight(service, tmp_path):
    require_program("curl")
    require_program("jq")
    script = "\n".join(re.findall(r"```bash\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = environment({"URL": service.url, "KEY": service.key, "PATH": path, "no_proxy": "*"})
    ran = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script], cwd=tmp_path, env=env, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr

    waiting, _, _, explanation, astrid, bjorn, contest, then, *report = ran.stdout.splitlines()
    assert json.loads(waiting) == ["bjorn"]
    assert re.search(r"Astrid.*M\d\d", explanation)
    assert [json.loads(line)["name"] for line in (astrid, bjorn)] == ["Astrid", "Björn"]
    assert json.loads(contest)["voided"] is True
    assert json.loads(then) == {"round": 1, "phase": 1, "waiting_for": ["astrid", "bjorn"]}
    assert "Björn meant to parry" in "\n".join(report)
