"""Programs that some tests need and a developer's machine may lack."""

import os
import shutil

import pytest


def require_program(name: str) -> str:
    """The program's path. Without it the test is skipped, except in CI, where nothing may go untested."""
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin:/sbin")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path
