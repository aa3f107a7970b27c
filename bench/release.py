"""The released version, installed from git history beside this one, for benchmarks to compare with."""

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
    flags = ["--frozen", "--no-dev", "--compile-bytecode", "--quiet", "--python", sys.executable]
    subprocess.run([TOOLS / "bin/uv", "sync", *flags], cwd=folder, check=True)
    return folder / ".venv/bin/clashlog"
