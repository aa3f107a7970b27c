"""Why the private Redis stopped, and what the operator can do about it."""

import shlex
import shutil
from pathlib import Path

MIN_FREE_BYTES = 2**20
_BLOCK_BYTES = 2**16


def diagnose(folder: Path, server_log: str) -> str:
    """The cause of a failure and its remedy, from the server's files in `folder` and its last run's log."""
    # The log is on the same disk, so the server may have been unable to say so.
    if "No space left" in server_log or "quota exceeded" in server_log or is_disk_full(folder):
        return full_disk_advice(folder)
    for aof in folder.rglob("*.incr.aof"):
        if (length := _length_before_zeros(aof)) < aof.stat().st_size:
            return (
                "Its append-only file ends in zeros, as after a power cut. Copy the data folder, cut them "
                f"off with `truncate -s {length} {shlex.quote(str(aof))}`, and start again."
            )
    last_line = server_log.strip().rpartition("\n")[2]
    cause = f"{folder / 'server.log'} ends: {last_line}"
    manifest = next(folder.rglob("*.manifest"), None)
    if manifest and "append only file" in server_log:
        return (
            f"{cause} Restore a backup into a new folder. Or copy this one and run `redis-check-aof --fix "
            f"{shlex.quote(str(manifest))}`, which drops all that follows the damage."
        )
    return cause


def is_disk_full(folder: Path) -> bool:
    return folder.is_dir() and shutil.disk_usage(folder).free < MIN_FREE_BYTES


def full_disk_advice(folder: Path) -> str:
    return f"The disk that holds {folder} is full. Free some space; nothing that was answered is lost."


def _length_before_zeros(path: Path) -> int:
    """The file's length without the zero bytes at its end. A sound one ends in a line break."""
    end = path.stat().st_size
    with path.open("rb") as file:
        while end:
            start = file.seek(max(0, end - _BLOCK_BYTES))
            if kept := file.read(end - start).rstrip(b"\0"):
                return start + len(kept)
            end = start
    return 0
