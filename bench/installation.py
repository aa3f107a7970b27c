"""The size of the environment that `make run` installs, beside the released version's."""

import subprocess
import tempfile
from pathlib import Path

from bench.release import RELEASE, install, installed
from bench.rig import Row
from tests.support.service import ROOT


def _megabytes(folder: Path) -> float:
    return int(subprocess.check_output(["du", "-sk", folder]).split()[0]) / 1024


def run() -> list[Row]:
    theirs = _megabytes(installed().parents[1])
    with tempfile.TemporaryDirectory() as scratch:
        install(ROOT, Path(scratch))
        ours = _megabytes(Path(scratch))
    return [
        (
            f"The installed environment, against {RELEASE}",
            f"{ours:.0f} against {theirs:.0f} MB",
            "under 330 MB",
        )
    ]
