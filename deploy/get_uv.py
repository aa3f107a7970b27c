"""Install uv from PyPI into FOLDER/bin, with nothing but Python: `python3 get_uv.py FOLDER`."""

import hashlib
import io
import json
import platform
import subprocess
import sys
import urllib.request
import zipfile
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urljoin

VERSION = "0.13.15"
INDEX = "https://pypi.org/simple/uv/"


def with_pip(folder: Path) -> None:
    """The first choice, as pip knows the user's mirror, proxy and certificates."""
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin/python", "-m", "pip", "install", "-q", f"uv=={VERSION}"], check=True)


def without_pip(folder: Path) -> None:
    """Debian and Ubuntu ship Python without pip or ensurepip. uv's wheel is only a zip around one program."""
    system = "macosx" if sys.platform == "darwin" else "musllinux"  # The musl build is static.
    request = urllib.request.Request(INDEX, headers={"Accept": "application/vnd.pypi.simple.v1+json"})
    with urllib.request.urlopen(request, timeout=60) as answer:
        files = [file for file in json.load(answer)["files"] if file["filename"].startswith(f"uv-{VERSION}-")]
    fitting = [
        file for file in files if system in file["filename"] and platform.machine() in file["filename"]
    ]
    if not fitting:
        sys.exit(f"There is no uv for {platform.platform()}. Install uv yourself, then: make UV=$(which uv)")
    with urllib.request.urlopen(urljoin(INDEX, fitting[0]["url"]), timeout=60) as answer:
        wheel = answer.read()
    if hashlib.sha256(wheel).hexdigest() != fitting[0]["hashes"]["sha256"]:
        sys.exit("The download of uv is damaged. Try again.")
    program = folder / "bin/uv"
    program.parent.mkdir(parents=True, exist_ok=True)
    program.write_bytes(zipfile.ZipFile(io.BytesIO(wheel)).read(f"uv-{VERSION}.data/scripts/uv"))
    program.chmod(0o755)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Clashlog needs Python 3.11 or later. Name one with: make PYTHON=python3.11")
    try:
        (with_pip if find_spec("ensurepip") else without_pip)(Path(sys.argv[1]))
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"uv could not be installed from PyPI: {error}")
