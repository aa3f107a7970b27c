"""The released version, installed from git history beside this one, for benchmarks to compare with."""

import os
import subprocess
import sys
from pathlib import Path

from tests.support.service import ROOT

RELEASE = "b6d291c"
TOOLS = ROOT / ".tools"


def installed(commit: str = RELEASE) -> Path:
    """The `clashlog` command of a commit, with the libraries that it had locked. Kept for the next run."""
    folder = TOOLS / "releases" / commit
    folder.mkdir(parents=True, exist_ok=True)
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True)
    if archive.returncode:
        sys.exit(f"This benchmark needs a git clone with commit {commit}. Try `git fetch --unshallow`.")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    install(folder, folder / ".venv")
    return folder / ".venv/bin/clashlog"


def install(project: Path, environment: Path) -> None:
    """Install a project and its locked libraries into a virtual environment, as `make run` does."""
    flags = ["--frozen", "--no-dev", "--compile-bytecode", "--quiet", "--python", sys.executable]
    settings = os.environ | {"UV_PROJECT_ENVIRONMENT": str(environment)}
    subprocess.run([TOOLS / "bin/uv", "sync", *flags], cwd=project, env=settings, check=True)
