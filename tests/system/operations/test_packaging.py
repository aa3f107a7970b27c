"""Installed in a new environment outside the checkout, Clashlog runs. These tests need the package index."""

import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.support.combat import Combat
from tests.support.needs import require_program
from tests.support.plug_ins import BRAWL, EXAMPLE
from tests.support.service import ROOT, Service, environment


@pytest.fixture
def uv():
    return shutil.which("uv", path=ROOT / ".tools/bin") or require_program("uv")


def assert_the_demo_runs(folder):
    installed = [folder / "venv/bin/clashlog"]
    env = {"PYTHONPATH": ""}
    with Service(folder / "data", "--demo", program=installed, cwd=folder, env=env) as service:
        assert "/#token=" in service.output
        with service.client() as api:
            assert [combat["status"] for combat in api.get("/v1/combats").json()["items"]] == ["running"]
            assert api.get("/").headers["Content-Type"].startswith("text/html")
            assert api.get("/openapi.json").json()["paths"]
    subprocess.run([*installed, "--help"], cwd=folder, check=True)  # It imports every command.
    shutil.rmtree(folder / "venv")  # Large, and pytest would keep it.


def test_a_wheel(uv, tmp_path):
    subprocess.run([uv, "build", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    [wheel] = tmp_path.glob("*.whl")
    assert not [name for name in zipfile.ZipFile(wheel).namelist() if "node_modules" in name]
    subprocess.run([uv, "venv", "--python", sys.executable, "venv"], cwd=tmp_path, check=True)
    subprocess.run([uv, "pip", "install", "--python", "venv", wheel], cwd=tmp_path, check=True)
    assert_the_demo_runs(tmp_path)


def test_the_example_game_passes_its_tests_and_is_served(uv, tmp_path):
    programs, env = tmp_path / "venv/bin", {"PYTHONPATH": ""}
    subprocess.run([uv, "venv", "--python", sys.executable, "venv"], cwd=tmp_path, check=True)
    install = [uv, "pip", "install", "--python", "venv", ROOT, EXAMPLE, "pytest"]
    subprocess.run(install, cwd=tmp_path, check=True)
    tests = shutil.copy(EXAMPLE / "test_skirmish.py", tmp_path)  # away from its source
    subprocess.run([programs / "pytest", tests], cwd=tmp_path, env=environment(env), check=True)
    service = Service(tmp_path / "data", program=[programs / "clashlog"], cwd=tmp_path, env=env)
    with service, service.client() as api:
        assert Combat(api, BRAWL, "skirmish").fighter("grub")["hp"] == 24
    shutil.rmtree(tmp_path / "venv")


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout")
def test_pip_install_from_git(uv, tmp_path):
    """This one installs the last commit, not the working tree."""
    require_program("git")
    subprocess.run([uv, "venv", "--seed", "--python", sys.executable, "venv"], cwd=tmp_path, check=True)
    pip = tmp_path / "venv/bin/pip"
    subprocess.run([pip, "install", "--no-compile", f"git+{ROOT.as_uri()}"], cwd=tmp_path, check=True)
    assert_the_demo_runs(tmp_path)
