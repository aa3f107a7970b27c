"""The Python client, built and installed outside the checkout, runs its guide.

These tests need the package index.
"""

import re
import shutil
import subprocess
import sys

import pytest

from tests.support.guides import blocks
from tests.support.needs import require_program
from tests.support.service import ROOT, environment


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
