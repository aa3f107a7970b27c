"""The code blocks of the manual, run as a reader would paste them."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.support.needs import require_program
from tests.support.service import environment


def blocks(page, language):
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL))


def run_in_shell(page, service, folder):
    """What the page's `bash` blocks print, with `URL` and `KEY` set. Every command must succeed."""
    require_program("curl")
    require_program("jq")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = environment({"URL": service.url, "KEY": service.key, "PATH": path, "no_proxy": "*"})
    command = ["bash", "-eo", "pipefail", "-c", blocks(page, "bash")]
    ran = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr + ran.stdout
    return ran.stdout
