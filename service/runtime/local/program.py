"""Finding a Redis server to run: the machine's own if it is new enough, else Valkey from conda-forge."""

import asyncio
import fcntl
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import structlog

from events.store import MIN_VERSION
from service.runtime.local import Unready

FETCH_SECONDS = 300


def server_program() -> Path:
    """The path of a Redis or Valkey server that is new enough, which is fetched if there is none."""
    for name in ("redis-server", "valkey-server"):
        if (found := shutil.which(name)) and _major_version(Path(found)) >= MIN_VERSION:
            return Path(found).absolute()
    return _fetched_valkey()


def _major_version(program: Path) -> int:
    """A server program's major version, or 0 if it does not run."""
    try:
        output = subprocess.run([program, "--version"], capture_output=True, timeout=30, check=False).stdout
    except (OSError, subprocess.TimeoutExpired):
        return 0
    version = re.search(rb"\bv=(\d+)", output)
    return int(version[1]) if version else 0


def _fetched_valkey() -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "clashlog"
    prefix = cache / "valkey"
    program = prefix / "bin/valkey-server"
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Of two first starts at once, one fetches and the other waits.
        if _major_version(program) < MIN_VERSION:
            shutil.rmtree(prefix, ignore_errors=True)  # What an interrupted fetch left.
            if sys.stderr.isatty():  # Someone is waiting for it.
                structlog.get_logger().info("fetching valkey-server from conda-forge")
            # rattler's threads can abort the process that they are in, if it exits soon after a failure.
            with ProcessPoolExecutor(1) as apart:
                cause = apart.submit(_fetch, prefix, cache / "downloads").result()
            if cause:
                raise Unready(
                    "no_server",
                    f"There is no redis-server or valkey-server {MIN_VERSION}+ on PATH, and fetching one "
                    f"failed ({cause}). Install either, or pass --redis-url.",
                )
            shutil.rmtree(cache / "downloads", ignore_errors=True)
            structlog.get_logger().info("fetched valkey-server from conda-forge", path=str(program))
    return program


def _fetch(prefix: Path, downloads: Path) -> str | None:
    """Install Valkey under `prefix`. Returns the cause if that fails."""
    try:
        asyncio.run(asyncio.wait_for(_install(prefix, downloads), FETCH_SECONDS))
    except Exception as error:  # rattler's errors share no narrower base.
        return str(error).partition("\n")[0] or type(error).__name__
    return None


async def _install(prefix: Path, downloads: Path) -> None:
    import rattler  # Large, and most starts never need it.

    records = await rattler.solve(
        [os.environ.get("CLASHLOG_CONDA_CHANNEL") or "conda-forge"],
        ["valkey-server >=7.2"],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)
