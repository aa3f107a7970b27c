"""The data folder: its layout, its lock, and writing files in it safely."""

import fcntl
import hashlib
import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO
from urllib.parse import quote

from service.runtime.local import Unready

# The kernel's limit on a socket's path is 104 bytes on macOS and 108 on Linux.
LONGEST_SOCKET_PATH = 100


class FolderInUse(Unready):
    """Another process holds the folder's lock."""


def default_folder() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "clashlog"


class DataFolder:
    """The folder that holds the operator key and the private Redis's files."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self.key_file = self.path / "operator.key"
        self.redis = self.path / "redis"

    def create(self) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the folder's exclusive lock. The kernel releases it however this process ends."""
        self.create()
        with (self.path / "lock").open("a+") as lock:
            if not try_lock(lock):
                lock.seek(0)
                raise FolderInUse(
                    "data_folder_locked",
                    f"The data folder {self.path} is in use by process {lock.read().strip() or '?'}. "
                    "Stop that, or choose another folder with --data-dir.",
                )
            lock.truncate(0)
            with suppress(OSError):  # On a full disk the store can still be read and backed up.
                os.write(lock.fileno(), b"%d\n" % os.getpid())
            yield

    @property
    def socket(self) -> Path:
        """Where the private server listens: in the folder, unless that path is too long for a socket."""
        inside = self.redis / "socket"
        if len(bytes(inside)) <= LONGEST_SOCKET_PATH:
            return inside
        return _own_short_folder() / hashlib.sha256(bytes(inside)).hexdigest()[:24]

    @property
    def redis_url(self) -> str:
        return f"unix://{quote(str(self.socket))}"


def try_lock(file: IO[str]) -> bool:
    """Take an exclusive lock on a file without waiting, and return whether that worked."""
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write a file that only its owner can read, and that is either whole and on disk or not there."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
        _sync_folder(path.parent)
    finally:
        draft.unlink(missing_ok=True)


def _sync_folder(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _own_short_folder() -> Path:
    # Not $TMPDIR, which may be long itself, and may differ between the service and a command that calls it.
    folder = Path(f"/tmp/clashlog-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    found = folder.lstat()
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.getuid() or found.st_mode & 0o077:
        raise Unready(
            "socket_folder_shared",
            f"{folder} is not private to this user. Remove it, or choose a shorter --data-dir.",
        )
    return folder
